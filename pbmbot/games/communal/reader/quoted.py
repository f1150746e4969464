"""What the writer typed inside a quote: in our form, over our receipt, or under our boards."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pbmbot.games.communal.reader.cues import CHAT, POINTS_BELOW
from pbmbot.games.communal.reader.reading import Context
from pbmbot.games.communal.reader.sections import Origin, Row
from pbmbot.lines import Author, Label, Line
from pbmbot.replies.ours import FORM_LINE, Answered, Quoted
from pbmbot.replies.vocabulary import LETTER, TOKEN

_ABOUT = re.compile(r"\W{0,3}(?:(?:Word|Target) (\d\d?)\b|.{1,12} \(word (\d\d?)\))", re.IGNORECASE)
_NAMED = re.compile(r"^(\d)\W+[A-Z]{4}|\b(?:[Ww]ord|for|number) (\d)\b")
_ON_FILE = re.compile(rf"({LETTER}+)\W{{0,2}} \(word (\d\d?)\)")
_OWN_ORDER = re.compile(rf"\W*(?:word )?(\d\d?)\W{{1,3}}({LETTER}{{3,7}})\W*", re.IGNORECASE)
_REFUSED = re.compile(rf"Word (\d\d?): ({LETTER}+) is not")
_BOARD = re.compile(r"\W{0,3}(?:Word|Target) \d\d?: (?:you\b|closed|\w+ is not)", re.IGNORECASE)
_HEADING = re.compile(r"Your\s+orders\s+for\s+round\s+(\d{1,4})\W{0,3}?(?=\s*(?:\n|$|Word))")
_ASKED = re.compile(r"\s?Word\s(\d\d?) ?:")
_CITED = re.compile(r"[“\"][^“”\"]{0,300}[”\"]")


@dataclass
class Typed:
    rows: list[Row] = field(default_factory=list)
    round: int | None = None
    """That the form names."""
    shown: dict[int, str] = field(default_factory=dict)
    """The guesses that the quote shows to be on file."""


def typed_in(lines: Sequence[Line], quotes: list[Quoted], context: Context) -> Typed:
    typed = Typed()
    for quoted in quotes:
        quote, texts = quoted.quote, [(p, lines[p].text) for p in quoted.places if lines[p].text]
        if quote.depth > 1:
            continue
        blank = any(FORM_LINE.fullmatch(text) for _, text in texts)
        if quoted.ours or (quote.author is Author.UNKNOWN and blank):
            form = _form(texts, typed, Origin.ASTRAY if quote.forwarded else Origin.FORM)
            done = {place for row in form for place in row.places}
            rest = [(place, text) for place, text in texts if place not in done]
            typed.rows += [*_typed_over(rest, typed, context), *form]
        for _, text in texts[:200]:
            if found := (not quoted.ours and _OWN_ORDER.fullmatch(text)) or _REFUSED.match(text):
                typed.shown[int(found[1])] = found[2].upper()
    return typed


def _form(texts: list[tuple[int, str]], typed: Typed, origin: Origin) -> list[Row]:
    """The lines of the form that were filled in, however a client has wrapped them."""
    whole = "\n".join(text[:500] for _, text in texts[-300:])
    if headings := list(_HEADING.finditer(whole)):
        typed.round, whole = int(headings[-1][1]), whole[headings[-1].end() :]
        texts = texts[len(texts) - whole.count("\n") - 1 :]
        lines = _ASKED.sub(r"\nWord \1:", whole).split("\n")[:60]
        places = [place for place, _ in texts] + [texts[-1][0]] * len(lines)
        texts = list(zip(places, lines, strict=False))
    else:
        # Without its heading, the form is told from our boards by what follows the colon.
        texts = [(p, t) for p, t in texts if FORM_LINE.match(t) and not _BOARD.match(t)]
        texts = [(place, text[:500]) for place, text in texts[:60] if "“" not in text]
    rows: list[Row] = []
    last = max((i for i, (_, text) in enumerate(texts) if FORM_LINE.match(text)), default=0)
    for index, (place, text) in enumerate(texts):
        blank = rows and FORM_LINE.fullmatch(rows[-1].text)
        if index > last and len(text) > 50:
            break  # A server's small print.
        if (
            blank
            and not FORM_LINE.match(text)
            and (index < last or len(rows) == 1 or rows[0].answers)
        ):
            rows[-1].text, rows[-1].answers = f"{rows[-1].text} {text}", True
            rows[-1].places.append(place)
        elif any(map(str.isalnum, text)):
            rows.append(Row(text, [place], origin, apart=False))
    return [row for row in rows if not FORM_LINE.fullmatch(row.text)]


def _typed_over(texts: list[tuple[int, str]], typed: Typed, context: Context) -> Iterator[Row]:
    """Our receipt gives each guess in capitals, before its number. Any other word is theirs."""
    answered = Answered(context.answered)
    for place, text in texts:
        found = _ON_FILE.match(text.lstrip("*(!) ")[:200]) if "(word " in text else None
        about = found or (_ABOUT.match(text) if answered.squashed else None)
        if not about:
            continue
        target = int(about[2] or about[1])
        words = [w for w in TOKEN.findall(_CITED.sub("", text[:200])) if context.knows(w)]
        if answered.squashed:
            new = answered.lacks(" ".join(words))
            new = new or ([found[1]] if found and not answered.has(found[0]) else [])
        else:
            shown = typed.shown.setdefault(target, found[1].upper()) if found else ""
            ours = shown if "still needed" not in text else ""
            new = [w for w in words if w != ours and (w.isupper() or w.lower() not in CHAT)]
            new = new if len(text) < 60 else []
        if found and found[1] not in new:
            typed.shown[target] = found[1].upper()
        if new:
            yield Row(f"Word {target}: {' or '.join(new)}", [place], Origin.ASTRAY)


def place_under(rows: Sequence[Row], lines: Sequence[Line], quotes: list[Quoted]) -> None:
    """Tells each fresh row which target's board, or line of the form, it was typed under."""
    starts = {row.places[0]: row for row in rows}
    blank, asked, answered = False, 0, 0
    last = max((p for p, line in enumerate(lines) if line.label is Label.QUOTED), default=-1)
    theirs = {lines[p] for quoted in quotes if not quoted.ours for p in quoted.places[:20]}
    named = {int(found[1] or found[2]) for q in theirs for found in _NAMED.finditer(q.text[:200])}
    # A reply above somebody's query about one word is about that word.
    target = named.pop() if len(named) == 1 else 0
    for place, line in enumerate(lines[: max(starts, default=0) + 1] if last >= 0 else ()):
        if line.label is Label.QUOTED and line.text:
            blank = bool(FORM_LINE.fullmatch(line.text))
            asked += blank
            if about := _ABOUT.match(line.text) or (line in theirs and _NAMED.search(line.text)):
                target = int(about[1] or about[2])
            elif line.text.startswith(("Standings", "Sent by", "To order")):
                target = 0
        # What follows the whole form may be a list or a lone word, and no answer to its last line.
        elif (row := starts.get(place)) and (place < last or answered or asked <= 1):
            row.under, row.answers = 0 if POINTS_BELOW.search(row.text[:200]) else target, blank
            answered += bool(target)
            blank = False


def stray_rows(lines: Sequence[Line], quoted: Quoted, context: Context) -> list[Row]:
    """The lines of a quote that could be someone's guesses, and that we did not send."""
    answered = Answered(context.answered if quoted.quote.depth == 1 else "")
    rows = []
    for place in quoted.places:
        text = lines[place].text
        if not quoted.ours:
            suspect = len(text) < 200
        elif answered.squashed:
            suspect = any(map(context.knows, answered.lacks(text)))
        else:
            found = None if text.startswith("“") else _OWN_ORDER.fullmatch(text)
            suspect = bool(found and context.knows(found[2]))
        if suspect:
            rows.append(Row(text[:200], [place], apart=False))
    return rows[:60]
