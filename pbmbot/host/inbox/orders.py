"""Putting a player's guesses on file, or saying why not."""

from collections.abc import Sequence
from dataclasses import replace

from pbmbot.games.communal.faults import faults
from pbmbot.games.communal.reader import Doubt, Reading
from pbmbot.games.communal.rules import Guesses
from pbmbot.host.agenda import tell_gm
from pbmbot.host.desk import Desk
from pbmbot.host.inbox.arrival import Arrival
from pbmbot.host.inbox.questions import ask
from pbmbot.host.inbox.which_round import Timing, Verdict, timing
from pbmbot.host.letters.receipts import Filing
from pbmbot.host.outbox.posting import to_player
from pbmbot.host.play.filing import enter, hold_back, keep, stamp_of
from pbmbot.host.wording import counted, guesses_in_words
from pbmbot.reports.views import quoted
from pbmbot.store.queries import guesses_of, open_items_of
from pbmbot.store.records import stored_guesses
from pbmbot.store.tables import Asking, Decided, Game, Handling, Matter, Player


def take(arrival: Arrival, game: Game, player: Player, reading: Reading, when: Timing) -> Filing:
    """Proven orders that are not too late. Those that need a YES are asked about instead."""
    desk, round = arrival.desk, when.counts_for(game)
    if arrival.confirmed:
        reading = as_sure(reading)
    elif desk.state(game).live[player.name] and (
        why := _why_to_ask(desk, game, player, reading, when)
    ):
        given = guesses_in_words(reading.guesses.items())
        paragraphs = [
            f"You sent {quoted(given)}. {why}",
            f"Reply YES to have that count for round {round}, or reply with the orders that "
            "you mean. Until then, what is on file stands.",
        ]
        to = to_player(player, arrival.sender.address)
        ask(arrival, to, Asking.ORDERS, paragraphs, game, player, round, reading.guesses)
        return Filing(asked=True)
    if when.verdict is Verdict.AHEAD:
        keep(desk, player, round, reading, stamp_of(arrival.stored))
        arrival.outcomes.append(f"orders kept for round {round}")
        return Filing(ahead=True)

    filing = enter(desk, game, player, reading, stamp_of(arrival.stored))
    arrival.outcomes.append(f"{counted(len(filing.taken), 'order')} for round {round}")
    answered = arrival.sender.answered
    answered = answered if answered and answered.game_id == game.id else None
    if when.round != round:
        filing.remarks.append(
            f"You answered a mail about round {when.round}. These orders count for round {round}."
        )
    elif answered and answered.round == round and game.opened and answered.created < game.opened:
        filing.cautions.append(
            "You answered a mail from before the last report was corrected, and the clues may "
            "have changed. Check your guesses against the corrected report."
        )
    return filing


def as_sure(reading: Reading) -> Reading:
    """A question has shown its likely guesses, and the answer was YES."""
    return replace(reading, orders=reading.guesses, likely={})


def offer(arrival: Arrival, game: Game, player: Player, reading: Reading, source: str) -> None:
    """Put to the GM a mail that may be the player's, but that the host cannot take by itself."""
    text, offered = source, {}
    if reading.guesses:
        when = timing(arrival, game, player, reading)
        text += f", with {quoted(guesses_in_words(reading.guesses.items()))}"
        if when.verdict is Verdict.COUNT:
            offered = reading.guesses
        else:
            text += f", which may have been for round {when.round}"
    raise_doubt(arrival, game, player, f"{text}. Nothing was taken.", offered=offered)


def pass_on_doubt(
    arrival: Arrival, game: Game, player: Player, doubt: Doubt, *, proven: bool
) -> None:
    """One about words that all have a sound guess is only news: there is nothing to decide."""
    desk, state = arrival.desk, arrival.desk.state(game)
    live = state.live[player.name]
    wanting = faults(state, player.name, guesses_of(desk.db, player, state.round))
    about = [number for number in doubt.targets if number in live] or live
    news = f"{player.name} was told: {quoted(doubt.text)} What is on file stands."
    for earlier in open_items_of(desk.db, player, Matter.DOUBT, Matter.NEWS):
        if earlier.text in (doubt.text, news) and earlier.proven <= proven:
            earlier.decided = Decided.LAPSED
    # While a round is being corrected, the guesses on file are not those that the player means.
    # A mail that was set aside unread may correct any of them.
    unsure = game.frozen or arrival.stored.state == Handling.ASIDE
    if targets := [number for number in about if number in wanting or unsure]:
        raise_doubt(arrival, game, player, doubt.text, targets, proven=proven)
        return
    tell_gm(desk, Matter.NEWS, news, game, player, proven=proven, news=False)
    if proven and live:
        # They may have meant a change, and are owed the time to send it again.
        hold_back(desk, game, player)


def raise_doubt(
    arrival: Arrival,
    game: Game,
    player: Player,
    text: str,
    targets: Sequence[int] = (),
    *,
    offered: Guesses | None = None,
    proven: bool = True,
) -> None:
    """A doubt that names no target is about whichever still want a guess."""
    desk, state = arrival.desk, arrival.desk.state(game)
    named = [number for number in targets or offered or () if number in state.live[player.name]]
    wanting = faults(state, player.name, guesses_of(desk.db, player, state.round))
    tell_gm(
        desk,
        Matter.DOUBT,
        text,
        game,
        player,
        proven=proven,
        targets=named or list(wanting),
        orders=stored_guesses(offered or {}),
        stamp=stamp_of(arrival.stored),
        aside=arrival.stored.state == Handling.ASIDE,
    )
    desk.stir(game)


def _why_to_ask(desk: Desk, game: Game, player: Player, reading: Reading, when: Timing) -> str:
    if when.verdict is Verdict.ASK and when.round != game.round:
        return f"It may have been meant for round {when.round}, and round {game.round} is open now."
    if when.verdict is Verdict.ASK:
        return "The host has had to go back to a backup, and cannot tell which round it is for."
    if reading.courtesy:
        return "That could be a guess, or only good manners."
    if (reading.tentative or reading.likely) and when.verdict is Verdict.AHEAD:
        return "That may not be what you meant, and the GM is correcting the last round."
    if reading.tentative:
        state = desk.state(game)
        on_file = guesses_of(desk.db, player, state.round)
        sound = on_file.keys() - faults(state, player.name, on_file).keys()
        if any(on_file[n] != guess for n, guess in reading.orders.items() if n in sound):
            return "It had no number, and would replace a guess that is on file."
    return ""
