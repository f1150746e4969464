"""What is due. It is all read from the database, so a restart or a missed wake changes nothing.

Time here is how far the mailbox has been read, not what the clock says: no round closes while a
mail that was in time could still be unread.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from sqlmodel import col, func, select

from pbmbot.games.communal.rules import Outcome
from pbmbot.host import holds
from pbmbot.host.agenda import tell_gm
from pbmbot.host.desk import Desk, Host, log, where_it_failed
from pbmbot.host.letters import deadline_news, digest
from pbmbot.host.letters.receipts import reminder
from pbmbot.host.outbox.posting import post, to_player
from pbmbot.host.play import rounds
from pbmbot.host.play.deadlines import first_step, set_deadline
from pbmbot.store.database import StoreError
from pbmbot.store.phases import SCHEDULED, Event, Phase
from pbmbot.store.queries import (
    awaiting_yes,
    count,
    open_items,
    orders_of,
    running_games,
    status,
)
from pbmbot.store.tables import Game, Handling, Matter, Outgoing, StoredMail
from pbmbot.when import DAY, spell

EARLY_AFTER = timedelta(hours=1)
TIME_TO_MEND = timedelta(hours=1)
OUTAGE = timedelta(hours=12)
LAST_DAYS = timedelta(days=2)
MOST_OUTAGES = 3
"""In one round. A host that is only run once a day would otherwise never reach a deadline."""
_PROMPTLY = timedelta(minutes=15)


def do_what_is_due(host: Host) -> None:
    with host.desk(write=False) as desk:
        read_to = status(desk.db).read_at
        due = [game.id for game in running_games(desk.db) if _wakes_by(game, read_to)]
        daily = digest.daily_is_due(desk)
    if read_to:
        _advance_each(host, due, read_to)
    if daily:
        with host.desk() as desk:
            digest.send_daily(desk)


def close_before(host: Host, moment: datetime) -> datetime | None:
    """Close the rounds whose time ran out before a mail came. Returns the next closing time."""
    with host.desk(write=False) as desk:
        due = [g.id for g in running_games(desk.db) if (c := _closing(g)) and c < moment]
    _advance_each(host, due, moment)
    with host.desk(write=False) as desk:
        return first_closing(desk)


def first_closing(desk: Desk) -> datetime | None:
    return min(filter(None, map(_closing, running_games(desk.db))), default=None)


def anything_due(desk: Desk) -> bool:
    """Whether the mailbox should be read now, so that the schedule can move on."""
    wake_at = desk.db.exec(select(func.min(Game.wake_at)).where(col(Game.round) > 0)).one()
    waiting = count(desk.db, StoredMail, StoredMail.state == Handling.WAITING)
    return bool(waiting or (wake_at and wake_at <= desk.now) or digest.daily_is_due(desk))


def guard_against_outage(desk: Desk) -> None:
    """Players who had no receipts in a round's last days get another day."""
    host = status(desk.db)
    for game in running_games(desk.db):
        closing = _closing(game)
        if not (closing and game.deadline and game.opened):
            continue
        counted_to = map(datetime.fromisoformat, game.outages)
        began = max(host.read_at or host.created, closing - LAST_DAYS, game.opened, *counted_to)
        if min(desk.now, closing) - began > OUTAGE and len(game.outages) < MOST_OUTAGES:
            game.outages = [*game.outages, desk.now.isoformat()]
            earliest = max(closing + OUTAGE, desk.now + OUTAGE / 2)
            why = "The host could not read its mail for more than 12 hours."
            text = move_deadline(desk, game, first_step(game, game.deadline, DAY, earliest), why)
            tell_gm(desk, Matter.NEWS, f"{why} {text}", game)
            digest.send_digest(desk, game, "the deadline has moved")


def move_deadline(desk: Desk, game: Game, deadline: datetime, why: str) -> str:
    """Tells everyone who is still playing."""
    game.move(Event.MOVE_DEADLINE)
    set_deadline(desk, game, deadline)
    text = f"Orders for round {game.round} are now due on {spell(deadline, game.zone)}."
    if not game.frozen:
        deadline_news.tell_players(desk, game, f"{why} {text}")
    desk.done.append(f"{game.name}: {text}")
    return text


def _wakes_by(game: Game, moment: datetime | None) -> bool:
    return bool(game.wake_at and moment and game.wake_at <= moment)


def _closing(game: Game) -> datetime | None:
    """None for a round that is held: anyone may order until it goes ahead."""
    return None if game.held else game.closing


def _advance_each(host: Host, games: Sequence[int], read_to: datetime) -> None:
    """A fault of our own in one game holds that game, and leaves the others running."""
    for id in games:
        try:
            with host.desk() as desk:
                _advance(desk, desk.db.get_one(Game, id), read_to)
        except StoreError:
            raise
        except Exception as error:
            with host.desk() as desk:
                game = desk.db.get_one(Game, id)
                game.move(Event.FAIL)
                game.wake_at, game.news = None, True
            log.error("%s is held after a fault: %s", game.name, where_it_failed(error))
            # If the fault is in the digest too, the daily one is tried in its turn.
            with suppress(Exception), host.desk() as desk:
                _tell_of_hold(desk, desk.db.get_one(Game, id))


def _advance(desk: Desk, game: Game, read_to: datetime) -> None:
    """The game is looked at afresh under the write lock, so what is decided is what is done."""
    if count(
        desk.db, StoredMail, StoredMail.state == Handling.WAITING, col(StoredMail.arrived) < read_to
    ):
        return
    game.wake_at = None
    if game.phase not in SCHEDULED or game.closing is None:
        return
    if read_to > game.closing:
        _when_time_is_up(desk, game, game.closing, read_to)
    elif game.phase is Phase.OPEN:
        _before_the_deadline(desk, game, game.closing, read_to)
    else:
        game.wake_at = game.closing


def _before_the_deadline(desk: Desk, game: Game, deadline: datetime, read_to: datetime) -> None:
    if game.remind_at and game.remind_at <= read_to:
        game.remind_at = None
        _remind(desk, game, holds.readiness(desk, game))
    early = _early_closing(desk, game) if game.early else None
    if early and early <= read_to:
        rounds.adjudicate(desk, game, early=True)
    else:
        game.wake_at = min(filter(None, (game.remind_at, early, deadline)))


def _when_time_is_up(desk: Desk, game: Game, closing: datetime, read_to: datetime) -> None:
    playing = holds.readiness(desk, game)
    if game.grace and not game.grace_until and any(seat.faults for seat in playing):
        _begin_grace(desk, game, closing, playing)
    elif playing and not any(seat.ordered for seat in playing):
        game.move(Event.FIND_NO_ORDERS)
        _tell_of_hold(desk, game)
    elif causes := holds.causes(desk, game, playing):
        _wait(desk, game, causes)
    elif game.phase is Phase.WAITING and (mended := _time_to_mend(desk, game, playing)) > read_to:
        game.wake_at = mended
    else:
        rounds.adjudicate(desk, game)


def _begin_grace(
    desk: Desk, game: Game, deadline: datetime, playing: list[holds.Readiness]
) -> None:
    """Grace runs its full length from when the players can know of it."""
    game.move(Event.BEGIN_GRACE)
    on_time = desk.now - deadline <= min(_PROMPTLY, game.grace / 10)
    game.wake_at = game.grace_until = (deadline if on_time else desk.now) + game.grace
    game.causes = []
    _remind(desk, game, playing)
    digest.send_digest(desk, game, "grace has begun")


def _wait(desk: Desk, game: Game, causes: list[holds.Cause]) -> None:
    game.move(Event.WAIT)
    if any(cause.timed for cause in causes):
        game.wake_at = game.wait_until = game.wait_until or desk.now + DAY
    told, game.causes = set(game.causes), [cause.key for cause in causes]
    # Once the GM knows of a hold, a forger's further mail is no reason to write again.
    if not told or any(cause.key not in told and not cause.timed for cause in causes):
        _tell_of_hold(desk, game)


def _time_to_mend(desk: Desk, game: Game, playing: list[holds.Readiness]) -> datetime:
    """Orders that end a hold may carry a warning, which would come with the report."""
    on_file = orders_of(desk.db, game, game.round or 0)
    warned = (
        on_file[seat.player.id].stamp_of(number)[0]
        for seat in playing
        for number, fault in seat.faults.items()
        if fault.outcome is not Outcome.MISSING
    )
    return datetime.fromtimestamp(max(warned, default=0), UTC) + TIME_TO_MEND


def _early_closing(desk: Desk, game: Game) -> datetime | None:
    playing = holds.readiness(desk, game)
    unsettled = open_items(desk.db, game, Matter.DOUBT, Matter.AWAY, Matter.JOIN)
    if not playing or unsettled or awaiting_yes(desk.db, game) or any(s.faults for s in playing):
        return None
    orders = orders_of(desk.db, game, game.round or 0).values()
    if any(seat.likely for seat in playing) or any(row.provisional for row in orders):
        return None
    last = max(seconds for row in orders for seconds, _ in row.stamps.values())
    # Orders may be completed by a YES or a NO, which leaves their stamps as they were.
    receipts = select(func.max(Outgoing.created)).where(
        Outgoing.game_id == game.id, Outgoing.kind == "receipt"
    )
    times = datetime.fromtimestamp(last, UTC), game.opened, desk.db.exec(receipts).one()
    return max(filter(None, times)) + EARLY_AFTER


def _remind(desk: Desk, game: Game, playing: list[holds.Readiness]) -> None:
    unsure = game.phase is not Phase.GRACE
    wanting = [
        s.player for s in playing if (s.faults or (unsure and s.likely)) and s.player.address
    ]
    for player in wanting:
        post(desk, to_player(player), reminder(desk, game, player))
    what = "grace has begun" if game.phase is Phase.GRACE else "the deadline is near"
    desk.done.append(f"{game.name}: {what} in round {game.round}; reminded {len(wanting)}")


def _tell_of_hold(desk: Desk, game: Game) -> None:
    digest.send_digest(desk, game, f"round {game.round} is held")
    desk.done.append(f"{game.name}: round {game.round} is held")
