"""A round's turning points: opening, adjudication, undoing, and the end of the game.

Each is one transaction, with its mail. So no round is recorded without its reports.
"""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import delete
from sqlmodel import col

from pbmbot.errors import PbmError
from pbmbot.games.communal.record import Record
from pbmbot.games.communal.rules import Guesses
from pbmbot.host.desk import Desk
from pbmbot.host.letters import deadline_news
from pbmbot.host.letters.digest import cancel_digests, send_digest
from pbmbot.host.letters.receipts import Filing, receipt
from pbmbot.host.letters.reports import send_reports
from pbmbot.host.outbox.posting import Addressee, cancel, notice, post, to_player
from pbmbot.host.play import corrections
from pbmbot.host.play.deadlines import next_deadline, next_listed_date, set_deadline
from pbmbot.store.phases import Event, Phase
from pbmbot.store.queries import open_items, orders_of, players_of
from pbmbot.store.records import record_changed, stored_guesses
from pbmbot.store.tables import Decided, Game, Matter, Outgoing, Player, Round, UndoneRound


def open_round_of(game: Game) -> int:
    if game.round is None:
        raise game.refusal(Event.NEXT_ROUND)
    return game.round


def start(desk: Desk, game: Game, deadline: datetime | None) -> None:
    game.move(Event.START)
    if not (players := players_of(desk.db, game)):
        raise PbmError(f"{game.name} has no players yet.")
    _open(desk, game, deadline or next_deadline(game, desk.now))
    game.anchor = game.deadline
    send_reports(desk, game, [player for player in players if not player.resigned])
    send_digest(desk, game, "the game has started")
    desk.done.append(f"{game.name}: opened round {game.round}")


def adjudicate(desk: Desk, game: Game, *, early: bool = False) -> None:
    number = open_round_of(game)
    _record(desk, game, number)
    _close(desk, game)
    if desk.state(game).finished:
        _finish(desk, game)
    else:
        _go_on(desk, game, number + 1, early)
    players = [p for p in players_of(desk.db, game) if not p.resigned or p.resigned >= number]
    send_reports(desk, game, players)
    _check_orders_again(desk, game, players)
    send_digest(desk, game, f"round {number} is adjudicated", result_of=number)
    desk.done.append(f"{game.name}: adjudicated round {number}, and queued its reports")


def as_if_adjudicated(desk: Desk, game: Game) -> Record:
    record = desk.played(game).record
    orders = {player.name: guesses for player, guesses in _collect(desk, game)}
    return replace(record, rounds=(*record.rounds, orders))


def undo(desk: Desk, game: Game, reason: str) -> int:
    """Reopen the last round. Returns how many mails about it were stopped in time."""
    number = desk.state(game).round - 1
    last = desk.db.get_one(Round, (game.id, number))
    after_it = (col(Outgoing.round) > number) | col(Outgoing.round).is_(None)
    stale, why = (Outgoing.game_id == game.id, after_it), "The round was undone."
    stopped = cancel(desk, why, *stale, col(Outgoing.kind).in_(("report", "paper")))
    stopped += cancel_digests(desk, why, *stale) + deadline_news.cancel_unsent(desk, game, why)
    corrections.withdraw(desk, game, last, reason)
    if not game.frozen:
        game.resume_deadline, game.resume_paused = game.deadline, game.phase is Phase.PAUSED
    game.move(Event.REOPEN)
    game.ended, game.undone = False, [*game.undone, number]
    record_changed(game)
    _open(desk, game, last.deadline or desk.now)
    game.anchor = last.anchor or game.anchor
    desk.done.append(f"{game.name}: reopened round {number}")
    return stopped


def end(desk: Desk, game: Game) -> None:
    """Stop the game without adjudicating the open round."""
    started = game.phase is not Phase.NEW
    _finish(desk, game)
    _close(desk, game)
    game.ended = True
    record_changed(game)
    if started:
        send_reports(desk, game, [p for p in players_of(desk.db, game) if not p.resigned])
        send_digest(desk, game, "the game is over")
    desk.done.append(f"{game.name}: ended by the GM")


def _record(desk: Desk, game: Game, number: int) -> None:
    """Add the open round to the record, with the orders that are on file."""
    played = Round(
        game_id=game.id,
        number=number,
        orders={str(p.id): stored_guesses(guesses) for p, guesses in _collect(desk, game)},
        deadline=game.deadline,
        anchor=game.anchor,
        adjudicated=desk.now,
        correction=game.frozen,
    )
    desk.db.add(played)
    record_changed(game)
    if undone := corrections.undone_round(desk, game):
        played.corrections = corrections.what_changed(desk, game, undone, played)
        desk.db.delete(undone)


def _collect(desk: Desk, game: Game) -> list[tuple[Player, Guesses]]:
    """Each player's guesses for their live targets."""
    state = desk.state(game)
    on_file = orders_of(desk.db, game, state.round)
    return [
        (player, {n: g for n, g in on_file[player.id].by_target.items() if n in live})
        for player in players_of(desk.db, game)
        if player.id in on_file and (live := state.live[player.name])
    ]


def _go_on(desk: Desk, game: Game, number: int, early: bool) -> None:
    """Open the round that follows an adjudicated one. It may have been undone as well."""
    game.undone = [later for later in game.undone if later >= number]
    game.move(Event.REOPEN if game.undone else Event.NEXT_ROUND)
    listed = game.deadline and next_listed_date(game, game.deadline)
    _open(desk, game, next_deadline(game, desk.now, went_early=early))
    if listed or early:
        game.anchor = game.deadline
    if not game.frozen:
        _resume(desk, game)


def _open(desk: Desk, game: Game, deadline: datetime) -> None:
    game.round, game.opened = desk.state(game).round, desk.now
    game.waived, game.outages, game.wait_until = [], [], None
    set_deadline(desk, game, deadline)


def _resume(desk: Desk, game: Game) -> None:
    """A correction takes neither time nor a hold from the round that it interrupted."""
    if game.resume_deadline and game.deadline and game.resume_deadline > game.deadline:
        set_deadline(desk, game, game.resume_deadline)
        game.anchor = game.deadline
    if game.resume_paused:
        game.move(Event.HOLD)
    game.resume_deadline, game.resume_paused = None, False


def _close(desk: Desk, game: Game) -> None:
    """Drop the mail and the requests that were waiting on the open round."""
    deadline_news.cancel_unsent(desk, game, "The round is over.")
    for item in open_items(desk.db, game, Matter.DOUBT, Matter.AWAY, Matter.JOIN):
        item.decided = Decided.LAPSED
        if item.matter == Matter.JOIN:
            item.matter, item.decided = Matter.WAITING, None
            text = (
                f"{game.name} has gone ahead without you, and takes no new players now. You are on "
                "the waiting list, and the GM may offer you a seat."
            )
            to = Addressee(item.text, item.details["address"])
            post(desk, to, notice("notice", game, "no seat this time", text))


def _finish(desk: Desk, game: Game) -> None:
    game.move(Event.FINISH)
    game.round = game.deadline = game.grace_until = game.remind_at = game.wake_at = None
    game.causes, game.undone = [], []
    desk.db.exec(delete(UndoneRound).where(col(UndoneRound.game_id) == game.id))
    for item in open_items(desk.db, game, Matter.DOUBT, Matter.AWAY):
        item.decided = Decided.LAPSED


def _check_orders_again(desk: Desk, game: Game, players: list[Player]) -> None:
    """Orders that are in before their round opens were written for a report since corrected."""
    early = orders_of(desk.db, game, game.round) if game.round and not game.frozen else {}
    lead = "The orders that you sent for this round still stand. Check them against the new report."
    for player in players:
        if player.id in early and not player.resigned and desk.state(game).live[player.name]:
            mail = receipt(desk, game, player, Filing(), lead=lead, topic="orders checked again")
            post(desk, to_player(player), mail)
