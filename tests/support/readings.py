"""Scores a reading against its label."""

from dataclasses import replace
from enum import Enum

from pbmbot.games.communal.reader import Context, read_orders
from pbmbot.lines import Letter
from pbmbot.mail.incoming import parse
from pbmbot.replies.commands import Names, players_commands, without
from pbmbot.replies.ours import Answered, relabel

HOST = "game@example.com"


class Verdict(Enum):
    RIGHT = "right"
    ASKED = "asked"
    """Nothing wrong is taken as sure, but the writer has more to do than they should."""
    MISREAD = "misread"


def letter_of(raw, context):
    """As the host hands it to the reader."""
    parsed = parse(raw, HOST)
    letter = parsed.letter if parsed.kind == "message" else Letter()
    letter = replace(letter, lines=tuple(relabel(letter.lines, Answered(context.answered))))
    commands = players_commands(letter, Names(), context.knows)
    return without(letter, [c for c in commands if not (context.shown and c.name in ("YES", "NO"))])


def read(raw, **context):
    context = Context(**context)
    return read_orders(letter_of(raw, context), context)


def mail(body, kind="text/plain; charset=utf-8", **headers):
    """A mail's bytes. In the names of its headers an underscore stands for a hyphen."""
    headers = {"From": "Ann Lee <ann@example.org>", "To": HOST, "Content_Type": kind} | headers
    head = "".join(f"{k.replace('_', '-')}: {v}\n" for k, v in headers.items() if v is not None)
    return f"{head}\n".encode() + (body if isinstance(body, bytes) else body.encode())


def typed(text, subject="Orders", **context):
    """The reading of a plain mail."""
    return read(mail(text, Subject=subject), **context)


def brief(reading):
    """Sure guesses in capitals, likely ones in small letters, and then the doubts' targets."""
    given = reading.orders | {target: word.lower() for target, word in reading.likely.items()}
    asked = ["?" + "".join(map(str, doubt.targets)) for doubt in reading.doubts]
    return " ".join([*(f"{target} {word}" for target, word in sorted(given.items())), *asked])


def verdict(reading, orders, doubt, likely=False):
    """A misreading takes a wrong guess as sure, or drops a guess or a needed doubt in silence.

    `doubt` is whether one is needed; None allows either. `likely` lets guesses be likely. A doubt
    excuses only the words that it names. One that names none is about all that have no guess.
    """
    named = {target for asked in reading.doubts for target in asked.targets or orders}
    given = reading.likely | reading.orders
    if not reading.orders.items() <= orders.items() or not orders.keys() <= given.keys() | named:
        return Verdict.MISREAD
    if doubt:
        if not (reading.doubts or reading.likely):
            return Verdict.MISREAD
        return Verdict.RIGHT if likely or reading.orders == orders else Verdict.ASKED
    understood = given == orders and (likely or not reading.likely)
    return Verdict.RIGHT if understood and (doubt is None or not reading.doubts) else Verdict.ASKED
