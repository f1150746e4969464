"""Dates and durations, as people write them and as the host spells them.

Every moment that leaves this module is aware and in UTC. Nothing here depends on the locale.
A general date parser settles 01/02/2027 by a flag and ignores a weekday that does not fit. A
deadline read wrongly costs players the game, so here every word must be understood, one way.
"""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from pbmbot.errors import PbmError

DAY = timedelta(days=1)
USUAL_HOUR = time(19)
JUST_PASSED = timedelta(days=60)
"""A date without a year that is no further back than this is a slip, and not next year's."""
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

_UNITS = {
    name: seconds
    for names, seconds in {
        ("s", "sec", "secs", "second", "seconds"): 1,
        ("m", "min", "mins", "minute", "minutes"): 60,
        ("h", "hr", "hrs", "hour", "hours"): 3600,
        ("d", "day", "days"): 86400,
        ("w", "wk", "wks", "week", "weeks"): 7 * 86400,
        ("fortnight", "fortnights"): 14 * 86400,
    }.items()
    for name in names
}
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_TERM = rf"(\d{{1,9}}(?:\.\d+)?|(?:{'|'.join(_COUNTS)})(?= )) ?({_UNIT})(?![a-z])"
_DURATION = rf"{_TERM}(?:,? ?(?:and )?{_TERM})*"
_LONGEST = timedelta(days=3660)

_ZONE_NAMES = {
    "Europe/London": "UK time",
    "Europe/Belfast": "UK time",
    "GB": "UK time",
    "Europe/Dublin": "Irish time",
    "NZ": "New Zealand time",
    "Pacific/Auckland": "New Zealand time",
}


class PassedError(PbmError):
    """A date that was understood, and is not one to come."""


def _abbreviated(names: tuple[str, ...]) -> dict[str, int]:
    """Each name's index, by every prefix of three letters or more: Thu, Thurs, Sept."""
    return {
        name[:length].lower(): index
        for index, name in enumerate(names)
        for length in range(3, len(name) + 1)
    }


_WEEKDAY_INDEX = _abbreviated(WEEKDAYS) | {"weds": 2}
_MONTH_INDEX = _abbreviated(MONTHS)
_MONTH = rf"(?P<month>{'|'.join(_MONTH_INDEX)})(?![a-z])\.?"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th|\.(?!\d))?"
_YEAR = r"(?:[ /-]*(?P<year>2[01]\d\d|(?<=[/-])\d\d)(?![\d:]|\.\d| ?hrs))?"
# What makes the number before it an hour, not a day.
_NOT_AN_HOUR = r"(?![\d:]|\.\d| ?[ap]\.?m\b)"


def parse_duration(text: str) -> timedelta:
    """`7d`, `48h`, `1d 12h`, `2 weeks`."""
    plain = _plain(text)
    if plain == "0":
        return timedelta(0)
    if not re.fullmatch(_DURATION, plain):
        raise PbmError(
            f"{text.strip()!r} is not a length of time. Give a number and s, m, h or d, as in 7d."
        )
    seconds = sum(
        float(_COUNTS.get(count, count)) * _UNITS[unit] for count, unit in re.findall(_TERM, plain)
    )
    if seconds > _LONGEST.total_seconds():
        raise PbmError(f"{text.strip()!r} is more than ten years.")
    return timedelta(seconds=round(seconds))


def format_duration(duration: timedelta) -> str:
    """In the largest unit that divides it."""
    seconds = round(duration.total_seconds())
    unit = next((unit for unit in "dhm" if seconds and seconds % _UNITS[unit] == 0), "s")
    return f"{seconds // _UNITS[unit]}{unit}"


def after(moment: datetime, interval: timedelta, zone: ZoneInfo) -> datetime:
    """Whole days keep the clock time when the clocks change. Anything else is elapsed time."""
    if not interval or interval % DAY:
        return moment.astimezone(UTC) + interval
    return (moment.astimezone(zone) + interval).astimezone(UTC)


def spell(moment: datetime, zone: ZoneInfo) -> str:
    """Friday 15 January 2027 at 19:00 (UK time)."""
    local = moment.astimezone(zone)
    return f"{_spell_date(local)} at {local:%H:%M} ({zone_name(zone)})"


def spell_short(moment: datetime, zone: ZoneInfo) -> str:
    """Fri 15 Jan 19:00."""
    local = moment.astimezone(zone)
    weekday, month = WEEKDAYS[local.weekday()][:3], MONTHS[local.month - 1][:3]
    return f"{weekday} {local.day} {month} {local:%H:%M}"


def zone_name(zone: ZoneInfo) -> str:
    """A name that holds all year: "New York time", not EST."""
    if zone.key in _ZONE_NAMES:
        return _ZONE_NAMES[zone.key]
    region, _, place = zone.key.rpartition("/")
    if region == "Etc" or place in ("UTC", "UCT", "GMT", "Universal", "Zulu"):
        # Spelt from the offset, since Etc/GMT+5 is five hours behind.
        return str(timezone(zone.utcoffset(None) or timedelta(0)))
    prefix = f"{region} " if region in ("US", "Canada") else ""
    return f"{prefix}{place.replace('_', ' ')} time"


def parse_clock(text: str) -> time:
    """A time of day alone: `08:00`, `8am`, `noon`."""
    phrase = _Phrase(text)
    clock = phrase.clock(has_date=True)
    if clock is None or phrase.rest():
        raise PbmError(f"{text.strip()!r} is not a time of day. Write it as 08:00 or 8am.")
    return (datetime.combine(date.min, time()) + clock).time()


def parse_when(
    text: str,
    *,
    now: datetime,
    zone: ZoneInfo,
    default_time: time = USUAL_HOUR,
    follows: datetime | None = None,
) -> datetime:
    """The moment that a person means. What is left unsaid is the next to come.

    In a list of dates, one without a year is the first such date after the one that it `follows`.
    """
    phrase = _Phrase(text, follows.astimezone(zone).date() if follows else None)
    try:
        moment = _moment(phrase, now.astimezone(zone), zone, default_time).astimezone(UTC)
    except (ValueError, OverflowError):
        raise phrase.error("is not a day in the calendar.") from None
    if abs(moment - now) > 10 * _LONGEST:
        raise phrase.error("is more than a century away. Check the year.")
    return moment


def how_it_was_read(text: str) -> list[str]:
    """A sentence for each time such as 7:30, which a person may have meant for the evening."""
    times = re.finditer(
        r"(?<![\d:./+-])([1-9]|1[01])[:.h]([0-5]\d)(?![\d:/-]|\.\d| ?[ap]\.?m\b)", _plain(text)
    )
    return [
        f"“{found[0]}” was read as {int(found[1]):02}:{found[2]}, in the morning. For the "
        f"evening, write {int(found[1]) + 12}:{found[2]} or {found[1]}:{found[2]}pm."
        for found in times
    ]


def _moment(phrase: "_Phrase", now: datetime, zone: ZoneInfo, default_time: time) -> datetime:
    if phrase.take("^now$"):
        return now
    if iso := phrase.iso():
        return iso if iso.tzinfo else _on_the_clock(phrase, iso, zone)

    interval = phrase.interval()
    if interval is not None and not phrase.rest():
        return after(now, interval, zone)
    if interval is not None and interval % DAY:
        raise phrase.unclear()

    weekday, not_today = phrase.weekday()
    day = phrase.day(now.date(), weekday) if interval is None else now.date() + interval
    clocks = phrase.zone(zone, now.year)
    clock = phrase.clock(has_date=day is not None or weekday is not None)
    if phrase.rest() or (day is None and weekday is None and clock is None):
        raise phrase.unclear()
    if clock is None:
        clock = timedelta(hours=default_time.hour, minutes=default_time.minute)

    if day is None:
        here = now.astimezone(clocks).replace(tzinfo=None)
        days = (here.date() + ahead * DAY for ahead in range(not_today, 8))
        day = next(
            day
            for day in days
            if weekday in (None, day.weekday()) and datetime.combine(day, time()) + clock > here
        )
    elif weekday not in (None, day.weekday()):
        raise phrase.error(f"contradicts itself: that is {_spell_date(day)}. Give one day only.")
    return _on_the_clock(phrase, datetime.combine(day, time()) + clock, clocks)


def _on_the_clock(phrase: "_Phrase", wall: datetime, zone: tzinfo) -> datetime:
    """Of a time that the clocks show twice, the later: nobody is late by misreading it."""
    moment = wall.replace(tzinfo=zone, fold=1)
    if moment.astimezone(UTC).astimezone(zone).replace(tzinfo=None) != wall:
        later = wall.replace(tzinfo=zone).astimezone(UTC).astimezone(zone)
        raise phrase.error(f"is skipped when the clocks go forward. Give {later:%H:%M} instead.")
    return moment


def _spell_date(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1]} {day.year}"


def _plain(text: str) -> str:
    text = re.sub("[‐-―−]", "-", unicodedata.normalize("NFKC", text))
    return " ".join(text.lower().split()).strip("\"'“”‘’")


class _Phrase:
    """A date in words. Each method takes its own part out, and what is left was not understood."""

    def __init__(self, text: str, follows: date | None = None) -> None:
        self._follows = follows
        self._typed = " ".join(text.split())
        self._left = " ".join(re.sub(r",(?!\d)|(?<!\d),", " ", _plain(text)).split())

    def take(self, pattern: str) -> re.Match[str] | None:
        if match := re.search(pattern, self._left):
            self._left = f"{self._left[: match.start()]} {self._left[match.end() :]}".strip()
        return match

    def rest(self) -> str:
        return re.sub(r"\b(?:at|on|the|by|of|this)\b|[\s.,!@()-]", "", self._left)

    def error(self, cause: str, kind: type[PbmError] = PbmError) -> PbmError:
        return kind(f"{self._typed[:80]!r} {cause}")

    def unclear(self) -> PbmError:
        return self.error(
            "is not a date that I can read. "
            "Write it as 2027-01-15 19:00, 15 Jan 7pm, fri 19:00 or +3d."
        )

    def iso(self) -> datetime | None:
        """ISO 8601 with a time. A date alone is left to `day`, and gets the default time."""
        if not re.fullmatch(r"\d{4}-?(\d\d-?\d\d|w\d\d-?\d)(t\d\d| \d\d:)[\d:.,z+-]*", self._left):
            return None
        try:
            moment = datetime.fromisoformat(self._left.upper())
        except ValueError:
            return None
        # No place is further from UTC: 19:00-20:00 is a range of times.
        return None if abs(moment.utcoffset() or timedelta(0)) > timedelta(hours=14) else moment

    def interval(self) -> timedelta | None:
        match = self.take(rf"^(?:\+ ?|in )({_DURATION})") or self.take(
            rf"^({_DURATION})(?: from now)?$"
        )
        return parse_duration(match[1]) if match else None

    def day(self, today: date, weekday: int | None) -> date | None:
        if self.take(r"\b(?:today|tonight)\b"):
            return today
        if self.take(r"\btomorrow\b"):
            return today + DAY
        if match := self.take(r"\b(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:t(?=\d)|\b)") or self.take(
            r"\b(2\d{3})(\d\d)(\d\d)\b"
        ):
            return date(int(match[1]), int(match[2]), int(match[3]))
        if match := (
            self.take(rf"(?<!\d\.){_DAY}[ /-]*(?:of )?{_MONTH}(?! \d\d?(?:st|nd|rd|th)){_YEAR}")
            or self.take(rf"\b{_MONTH}[ /-]*(?:the )?{_DAY}{_NOT_AN_HOUR}{_YEAR}")
        ):
            month = _MONTH_INDEX[match["month"]] + 1
            return self._dated(int(match["day"]), month, match["year"], today, weekday)
        if match := (
            self.take(r"\b(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b")
            or self.take(r"\b(\d\d?)/(\d\d?)\b()")
            or self.take(r"\b(\d\d?)\.(0?[1-9]|1[0-2])\.(?= \d)()")
        ):
            first, second = int(match[1]), int(match[2])
            if first != second and {first, second} <= set(range(1, 13)):
                raise self.error(
                    f"could be {first} {MONTHS[second - 1]} or {second} {MONTHS[first - 1]}. "
                    "Write the month's name."
                )
            day, month = (second, first) if second > 12 else (first, second)
            return self._dated(day, month, match[3], today, weekday)
        return None

    def _dated(
        self, day: int, month: int, year: str | None, today: date, weekday: int | None
    ) -> date:
        """With no year, a date just gone is refused, unless the weekday shows next year's."""
        if year:
            return date(int(year) if len(year) == 4 else 2000 + int(year), month, day)
        since = self._follows or today
        coming = date(since.year + ((month, day) < (since.month, since.day)), month, day)
        past = coming - relativedelta(years=1)
        if past >= since - JUST_PASSED and weekday != coming.weekday():
            gone = "is before the date that it follows" if self._follows else "has passed"
            raise self.error(
                f"{gone}: it is {_spell_date(past)}. If you mean {coming.year}, give the year.",
                PassedError,
            )
        return coming

    def zone(self, default: ZoneInfo, year: int) -> tzinfo:
        if match := (
            self.take(r"\b(?:utc|gmt) ?([+-])(0?\d|1[0-4]):?([0-5]\d)?\)?$")
            # Without a space before it, a minus is a range of times.
            or self.take(r"(?<=[\dm])(?: |(?=\+))([+-])(0\d|1[0-4]):?([0-5]\d)$")
        ):
            offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
            return timezone(offset if match[1] == "+" else -offset)
        if self.take(r"\b(?:utc|gmt)\b|(?<=\d)z\b"):
            return UTC
        if self.take(rf"\b(?:{re.escape(zone_name(default))}|{re.escape(default.key)})".lower()):
            return default
        for month in (1, 7):
            season = datetime(year, month, 1, tzinfo=default)
            if self.take(rf"\b{re.escape(str(season.tzname()).lower())}\b"):
                return timezone(season.utcoffset() or timedelta(0))
        return default

    def weekday(self) -> tuple[int | None, bool]:
        """The weekday, and whether "next" rules today out."""
        match = self.take(rf"\b(next )?({'|'.join(_WEEKDAY_INDEX)})\b")
        return (_WEEKDAY_INDEX[match[2]], bool(match[1])) if match else (None, False)

    def clock(self, *, has_date: bool) -> timedelta | None:
        """The time since the day began. A day's midnight is its end."""
        if self.take(r"\b(?:12(?::00)? ?)?(?:noon|midday)\b"):
            return timedelta(hours=12)
        if self.take(r"\b(?:12(?::00)? ?)?midnight\b"):
            return DAY
        if match := self.take(r"\b(0?[1-9]|1[0-2])(?:[:.]([0-5]\d))?(?::00)? ?([ap])\.?m\b"):
            hour = int(match[1]) % 12 + (12 if match[3] == "p" else 0)
            return timedelta(hours=hour, minutes=int(match[2] or 0))
        if not has_date and re.fullmatch(r"\d\d?\.(0[1-9]|1[0-2])\.?", self._left):
            raise self.error("could be a date or a time. Write the month's name, or use a colon.")
        match = (
            self.take(r"\b(\d\d?)[:.h]([0-5]\d)(?::([0-5]\d))?(?: ?(?:hrs|h|uhr))?\b")
            or self.take(r"\b([01]\d|2[0-3])([0-5]\d)()(?: ?hrs)?\b")
            or self.take(r"\bat (1[3-9]|2[0-3])()()h?\b")
        )
        if not match:
            return None
        hours, minutes, seconds = (int(part or 0) for part in match.groups())
        clock = timedelta(hours=hours, minutes=minutes, seconds=seconds)
        if clock > DAY:
            raise self.error("is not a time of day. Write it as 19:00 or 7pm.")
        return clock
