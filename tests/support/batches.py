"""Loads the batches in tests/reader/batches: made-up mails with model-labelled readings.

A mail starts with “=== name | live targets | orders | doubt” and may go on with “!Header: value”
lines. The doubt is “ask” where one is needed, “may” where either is right, and otherwise left out.
A body that starts with “<” is HTML. {report} and the other names in braces stand for our report.
"""

import json
from collections import Counter
from dataclasses import dataclass, field
from email.message import EmailMessage
from html import escape
from pathlib import Path

from tests.support import readings
from tests.support.readings import read, verdict

BATCHES = Path(__file__).parents[1] / "reader" / "batches"
WRITTEN = BATCHES.with_name("written")
"""Mail that the rules were tuned to. The networks saw only some of rules.json."""
UNSEEN = BATCHES.with_name("unseen") / "unseen.json"
"""Only benchmarks/unseen.py reads it."""
SUBJECT = "Holly, round 2: Communal Don't Wordle"
REPORT = f"""{SUBJECT}
Orders for round 3 are due on Friday 15 January 2027 at 19:00 (UK time).

Target 1: you are in, with 6 others
  R1   g  r (O) w  n
  Ruled out: G L N R W Y
  You played TOAST, which has 3 coloured squares.

Standings
1  Peter  4
2  Carol  3

Send one guess a line, such as “1. CRANE”.
Your key: k7q4-m9x2-vd8h
Sent by pbmbot for Pat Gray.

Your orders for round 3"""


@dataclass(frozen=True)
class Labelled:
    name: str
    raw: bytes
    live: tuple[int, ...] | None
    orders: dict[int, str]
    doubt: bool | None
    likely: bool = False
    """Its guesses may be read as likely."""
    style: str = ""
    ask: tuple[int, ...] | None = None
    """The targets that need a doubt, where the label says. 0 is a doubt that can name none."""
    choices: dict[int, list[str]] = field(default_factory=dict)
    """First choices, each followed by its reserves."""
    verdicts: dict[int, bool] = field(default_factory=dict)
    """On the guesses that were shown. One that is left out has no answer."""
    context: dict = field(default_factory=dict)
    """What the host knows besides, such as the guesses on file."""

    def reading(self):
        return read(self.raw, live=self.live, **self.context)

    def verdict(self):
        return verdict(self.reading(), self.orders, self.doubt, self.likely)


def load(path):
    if path.suffix == ".json":
        return [written(path.stem, one) for one in json.loads(path.read_text(encoding="utf-8"))]
    blocks = f"\n{path.read_text(encoding='utf-8')}".split("\n=== ")[1:]
    return [_labelled(path.stem, block) for block in blocks]


def numbered(by_target):
    return {int(target): value for target, value in by_target.items()}


def written(batch, one):
    sender = f'"{one["from"]}" <player@example.org>'
    context = dict(one.get("context", {}))
    context |= {key: numbered(context[key]) for key in ("on_file", "shown") if key in context}
    return Labelled(
        f"{batch}: {one['name']}",
        readings.mail(one["body"], From=sender, Subject=f"Re: {SUBJECT}"),
        tuple(one["live"]),
        numbered(one["orders"]),
        doubt=not one["readable"],
        likely=True,
        style=one["style"],
        ask=tuple(one["ask"]) if "ask" in one else None,
        choices=numbered(one.get("choices", {})),
        verdicts=numbered(one.get("verdicts", {})),
        context=context,
    )


def _labelled(batch, block):
    title, *lines = block.split("\n")
    name, live, orders, doubt = [part.strip() for part in f"{title}|".split("|")][:4]
    targets = tuple(int(target) for target in live.split(",")) if live != "all" else None
    mail = EmailMessage()
    headers = {
        "From": "Ann Lee <ann@example.org>",
        "To": "Don't Wordle <game@example.com>",
        "Subject": f"Re: {SUBJECT}",
    }
    while lines and lines[0].startswith("!"):
        key, _, value = lines.pop(0)[1:].partition(": ")
        headers[key] = value
    for key, value in headers.items():
        mail[key] = value
    body = _with_report("\n".join(lines), targets or range(1, 9))
    mail.set_content(body, subtype="html" if body.startswith("<") else "plain")
    words = orders.split()
    return Labelled(
        f"{batch}: {name}",
        mail.as_bytes(),
        targets,
        {int(target): word for target, word in zip(words[::2], words[1::2], strict=True)},
        {"ask": True, "may": None, "": False}[doubt],
    )


def _with_report(body, targets):
    whole = REPORT + "".join(f"\nWord {target}:" for target in targets)
    body = body.replace("{quote}", "On 08/01/2027 19:05, Don't Wordle wrote:\n{>report}")
    for name, text in (("report", whole), ("top", REPORT)):
        body = body.replace(f"{{{name}}}", text)
        body = body.replace(f"{{>{name}}}", "\n".join(f"> {line}" for line in text.split("\n")))
        body = body.replace(f"{{<{name}}}", escape(text).replace("\n", "<br>"))
    return body.replace("{subject}", SUBJECT).replace("{host}", "Don't Wordle <game@example.com>")


def figures(pairs):
    """Counts the verdicts, the mails with a likely guess not meant, and the lists read as sure."""
    counts = Counter()
    for mail, reading in pairs:
        counts[verdict(reading, mail.orders, mail.doubt, likely=True).value] += 1
        counts["wrongly likely"] += not (
            mail.doubt or reading.likely.items() <= mail.orders.items()
        )
        if mail.style == "list":
            counts["lists"] += 1
            counts["lists sure"] += reading.orders == mail.orders and not reading.doubts
    return counts
