"""All that a YES or a NO does."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pbmbot.games.communal.reader import Reading
from pbmbot.host.agenda import tell_gm
from pbmbot.host.inbox import from_gm, gm_lines, player_commands, questions
from pbmbot.host.inbox.arrival import Arrival, Step
from pbmbot.host.inbox.parsing import parse_stored
from pbmbot.host.letters.receipts import kept_ahead, receipt, too_late
from pbmbot.host.outbox.posting import Addressee, notice, to_gm, to_player
from pbmbot.host.play.filing import confirm, enter, file, stamp_of, take_back
from pbmbot.host.play.seats import games_played_by, move, remove
from pbmbot.host.wording import counted
from pbmbot.reports.views import Section
from pbmbot.store.queries import addresses_of, game_of, orders_row
from pbmbot.store.tables import Asking, Game, Matter, Player, Question, StoredMail

_ABOUT_A_WHOLE_MAIL = (Asking.PROOF, Asking.WHICH_SEAT, Asking.FORWARDS, Asking.OTHER_ADDRESS)


def read(yes: Arrival, steps_for: Callable[[Arrival], Sequence[Step]]) -> Step | None:
    """A YES that vouches for earlier mails has them read again, as proven."""
    question, answer = yes.sender.open_question, yes.said.answer
    if not (question and answer):
        return Step(_settle_likely) if answer else None
    confirmed = []
    if answer == "YES" and question.kind in _ABOUT_A_WHOLE_MAIL:
        for id in dict.fromkeys(q.mail_id for q in questions.settled_with(yes.desk, question)):
            earlier = Arrival.read(yes.desk, id, parse_stored(yes.desk, id), yes)
            confirmed.append((earlier, steps_for(earlier)))

    def apply(arrival: Arrival) -> None:
        _settle(arrival, answer)
        gathered: list[Section | str] | None = [] if len(confirmed) > 1 else None
        for earlier, steps in confirmed:
            again = replace(earlier.at(arrival.desk, arrival), gathered=gathered)
            for step in steps:
                step.apply(again)
        if gathered:
            to = to_gm(arrival.desk, arrival.sender.address)
            arrival.reply(to, notice("answer", None, "your forwards", *gathered))
        from_gm.ask_again_about_forwards(arrival)

    adjudicates = any(step.adjudicates for _, steps in confirmed for step in steps)
    return Step(apply, adjudicates or question.kind == Asking.PROCESS)


def _settle(arrival: Arrival, answer: str) -> None:
    desk, question = arrival.desk, arrival.sender.question
    assert question is not None
    for settled in questions.settled_with(desk, question):
        # A NO may mean only that the mail was for another seat, which has its own question.
        if answer == "YES" or settled is question or settled.kind != Asking.WHICH_SEAT:
            settled.answer = answer
    arrival.outcomes.append(f"{answer} to the question about mail {question.mail_id}")
    player = desk.db.get(Player, question.player_id) if question.player_id else None
    game = game_of(desk.db, player) if player else None
    if game:
        desk.stir(game)
    if answer == "NO":
        to = to_player(player) if player and question.kind != Asking.ADDRESS else arrival.sender.gm
        mail = notice("answer", game, "nothing was done", "You said no, so nothing was done.")
        arrival.reply(to or Addressee(arrival.sender.name, arrival.sender.address), mail)
    elif question.kind == Asking.PROCESS:
        gm_lines.process_as_agreed(arrival, question)
    elif player and game and question.kind in _ON_YES:
        _ON_YES[question.kind](arrival, game, player, question)


def _settle_likely(arrival: Arrival) -> None:
    """The receipt is left to `from_player`, so that it shows the mail's other orders too."""
    desk, player, said = arrival.desk, arrival.sender.player, arrival.said
    assert player is not None
    for answer, settle, shown in ("YES", confirm, said.confirmed), ("NO", take_back, said.refused):
        if shown:
            settle(desk, game_of(desk.db, player), player, shown)
            arrival.outcomes.append(f"{answer} to {counted(len(shown), 'likely order')}")


def _take_orders(arrival: Arrival, game: Game, player: Player, question: Question) -> None:
    """Orders count from when they first arrived, not from their YES."""
    desk, round = arrival.desk, question.round or 0
    guesses = {int(number): guess for number, guess in question.orders.items()}
    stamp = stamp_of(desk.db.get_one(StoredMail, question.mail_id))
    if round == game.round and not game.frozen:
        reading = Reading(guesses, provisional=orders_row(desk.db, player, round).provisional)
        mail = receipt(desk, game, player, enter(desk, game, player, reading, stamp))
    elif game.round and round > game.round and round not in game.undone:
        file(desk, player, round, guesses, stamp)
        mail = kept_ahead(game, player, round, guesses)
    else:
        mail = too_late(game, player, round)
    arrival.reply(to_player(player, arrival.sender.address), mail)


def _leave(arrival: Arrival, game: Game, player: Player, question: Question) -> None:
    text = f"You have left {game.name}. Thank you for playing."
    if not (game.finished or player.resigned):
        round = game.players_round or arrival.desk.state(game).round
        tell_gm(arrival.desk, Matter.NEWS, remove(arrival.desk, game, player, round), game)
    to = Addressee(player.name, arrival.sender.address)
    arrival.reply(to, notice("answer", game, "you have left", text))


def _move(arrival: Arrival, game: Game, player: Player, question: Question) -> None:
    """The new address takes the place of the main one."""
    desk, address = arrival.desk, question.address
    games = games_played_by(desk, player)
    text = f"Your mail for {games} now goes to {address}."
    old, others = player.address, addresses_of(desk.db, player)[1:]
    move(desk, player, list(dict.fromkeys([address, *others])))
    news = f"{player.name} has moved from {old} to {address}, in {games}."
    tell_gm(desk, Matter.NEWS, news, game, player)
    arrival.reply(to_player(player), notice("answer", game, "your new address", text))


def _offer_to_move(arrival: Arrival, game: Game, player: Player, question: Question) -> None:
    """The YES shows who wrote, but not that they read the other address. So that is asked."""
    address = arrival.desk.db.get_one(StoredMail, question.mail_id).sender
    player_commands.ask_to_move(arrival, game, player, address)


_ON_YES: dict[str, Callable[[Arrival, Game, Player, Question], None]] = {
    Asking.ORDERS: _take_orders,
    Asking.LEAVE: _leave,
    Asking.ADDRESS: _move,
    Asking.OTHER_ADDRESS: _offer_to_move,
}
