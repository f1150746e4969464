"""Working out deadlines and reminders. They keep their clock time when the clocks change."""

from datetime import datetime, timedelta
from itertools import count

from pbmbot.errors import PbmError
from pbmbot.host.desk import Desk
from pbmbot.recurrence import Every, WeekdayOfMonth, parse_every, shortest, steps_after
from pbmbot.store.phases import Phase
from pbmbot.store.tables import Game
from pbmbot.when import DAY, USUAL_HOUR, parse_when, spell

_JUST_NOW = timedelta(minutes=1)


def read_dates(desk: Desk, game: Game, text: str) -> list[datetime]:
    """One or more times to come, with semicolons between. A bare date keeps the usual hour."""
    dates: list[datetime] = []
    for part in [part for part in text.split(";") if part.strip()] or [text]:
        dates.append(
            parse_when(
                part,
                now=desk.now,
                zone=game.zone,
                default_time=game.usual_hour,
                follows=dates[-1] if dates else None,
            )
        )
    if dates[0] < desk.now - _JUST_NOW:
        raise PbmError(f"{spell(dates[0], game.zone)} has passed. Give a time to come.")
    if dates != sorted(set(dates)):
        raise PbmError("Give the dates in order, each later than the one before.")
    return dates


def next_deadline(game: Game, now: datetime, *, went_early: bool = False) -> datetime:
    """The next of the game's dates, or else the next whole interval.

    A round that opens late still gets half of the time that it would have had.
    """
    every, last = parse_every(game.every), game.deadline or now
    if date := next_listed_date(game, last):
        return first_step(game, date, DAY, now + min(shortest(every), date - last) / 2)
    if (game.anchor is None or went_early) and not isinstance(every, WeekdayOfMonth):
        return _on_the_minute(steps_after(now, 1, every, game.zone), shortest(every))
    start = game.anchor or datetime.combine(now.astimezone(game.zone), USUAL_HOUR, game.zone)
    earliest = max(now + shortest(every) / 2, last + timedelta.resolution)
    return first_step(game, start, every, earliest)


def next_listed_date(game: Game, last: datetime) -> datetime | None:
    return next((date for date in map(datetime.fromisoformat, game.dates) if date > last), None)


def first_step(game: Game, start: datetime, step: Every, earliest: datetime) -> datetime:
    """The first of start, start + step, start + 2 steps... that is not before `earliest`."""
    # A change of the clocks can make up one step, so the count begins just short.
    passed = (earliest - start) // step - 1 if isinstance(step, timedelta) else 0
    times = (steps_after(start, n, step, game.zone) for n in count(max(0, passed)))
    return next(moment for moment in times if moment >= earliest)


def set_deadline(desk: Desk, game: Game, deadline: datetime) -> None:
    """A new deadline has its own reminder and grace, and ends the wait for a late player."""
    game.deadline, game.grace_until, game.causes = deadline, None, []
    game.remind_at = _reminder_time(game, deadline, told=desk.now)
    desk.stir(game)


def set_reminder(desk: Desk, game: Game, reminder: timedelta) -> None:
    """It holds for the open round too. One whose time has passed goes now, unless one has gone."""
    reminded = bool(game.reminder) and game.remind_at is None
    game.reminder = reminder
    if game.deadline and game.opened:
        due = _reminder_time(game, game.deadline, told=game.opened)
        game.remind_at = None if reminded and due and due <= desk.now else due


def set_grace(game: Game, grace: timedelta) -> None:
    """Grace that has begun can be made longer, but not shorter than the players were told."""
    if game.grace_until and game.phase in (Phase.GRACE, Phase.PAUSED) and grace > game.grace:
        game.grace_until += grace - game.grace
    game.grace = grace


def _reminder_time(game: Game, deadline: datetime, told: datetime) -> datetime | None:
    """A reminder on the heels of the mail that gave the deadline is none, so it goes half way."""
    if not game.reminder:
        return None
    due = deadline - game.reminder
    return due if due > told else told + (deadline - told) / 2


def _on_the_minute(moment: datetime, every: timedelta) -> datetime:
    """Players are told hours and minutes, so that is what a deadline is."""
    return moment.replace(second=0, microsecond=0) if every >= timedelta(hours=1) else moment
