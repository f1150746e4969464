"""Labels each row as fresh, signature, attribution or quoted, and drops none.

A quote that its client marked ends where the marks end. One that has only an attribution runs to
the end of the mail, and says so, since a reader that knows the quoted text may know better.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbmbot.lines import Author, Label, Line, Quote
from pbmbot.mail.attribution import (
    Attribution,
    Parties,
    attribution_at,
    next_text,
    stands_out_in_our_mail,
)
from pbmbot.mail.plain import Row

_ADVERTISEMENT = re.compile(
    r"(?:sent (?:from|with|via|using)|get outlook|von meinem|gesendet (?:von|mit)|envoyé (?:de|"
    r"depuis|avec)|enviado (?:desde|do|de)|inviato da|ver(?:stuurd|zonden) (?:vanaf|met)|skickat "
    r"från|sendt fra|wysłane z|lähetetty|отправлено (?:с|из))\b.{0,40}?(?:phone|ipad|galaxy|android"
    r"|ios|mail|mobil|device|tablet|outlook|samsung|pixel|huawei|blackberry|proton|aol|tuta)"
    r"[^\d<]{0,40}(?:1[01])?\s?(?:<\S{0,200}>)?",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"(?:\w{1,6} ?)?[(#]?\d{1,2}\W{1,3}\w+\W?")
_GLUED = re.compile(
    r"(?!(?:On|Am|Le|Op|El|Il|Em|Den|W dniu|Dne) )(.{2,200}?)(?:(?<=[^\W\d])(?=\d{4}-\d\d-\d\d )"
    r"| ?(?=(?:On|Am|Le|Op|El|Il|Em|Den|W dniu|Dne) (?:[^\W\d]{2,9}\.?,? ){0,2}\d))"
)
"""What was typed straight before an attribution, by someone whose cursor started there."""
_GLUED_ENTRY = re.compile(
    r"((?:(?:word )?\d\d?[.):]? ?[a-z]{5}[,;]? ?)+)"
    r"(?!\w*\W{0,2}(?:\w{1,3} )?(?:\d{4}|\d\d?[:.]\d\d))",
    re.IGNORECASE,
)
"""Numbered guesses, before an attribution of any form. “8 March 2027” is none."""
_END_OF_FORWARD = re.compile(r"-{2,} ?end (?:of )?(?:forwarded|original) message ?-{2,}", re.I)


@dataclass
class _Open:
    quote: Quote
    marks: int
    """It ends at the first row with fewer marks than this."""


def label(rows: Sequence[Row], parties: Parties, *, forwarded: bool = False) -> list[Line]:
    """`forwarded` is what the subject says: some clients forward just as they quote."""
    rows = list(rows)
    return _signed(_Labeller(rows, parties, forwarded).run(), rows)


class _Labeller:
    def __init__(self, rows: list[Row], parties: Parties, forwarded: bool) -> None:
        self.rows = rows
        self.parties = parties
        self.forwarded = forwarded
        self.lines: list[Line] = []
        self.open: list[_Open] = []
        self.paused: dict[int, Quote] = {}
        """By their marks, the quotes that an answer has broken into."""

    def run(self) -> list[Line]:
        while (index := len(self.lines)) < len(self.rows):
            row = self.rows[index]
            if row.text:
                while self.open and self.open[-1].marks > row.marks:
                    closed = self.open.pop()
                    if closed.quote.marked:
                        self.paused[closed.marks] = closed.quote
                # The host's mail is long, and full of lines that only look like header fields.
                passed_over = self.in_our_mail and not stands_out_in_our_mail(row)
                if not passed_over and (found := attribution_at(self.rows, index, self.parties)):
                    if glued := _GLUED.match(row.text) or _GLUED_ENTRY.match(row.text):
                        pieces = (glued[1], row.text[glued.end() :])
                        self.rows[index : index + 1] = [row._replace(text=text) for text in pieces]
                    else:
                        self.introduce(index, found)
                    continue
                if row.marks > self.marks:
                    self.open.append(_Open(self.resumed(row.marks), row.marks))
            self.emit(row)
        return self.lines

    @property
    def marks(self) -> int:
        return self.open[-1].marks if self.open else 0

    @property
    def in_our_mail(self) -> bool:
        quote = self.open[-1].quote if self.open else None
        return quote is not None and quote.marked and quote.author is Author.HOST

    def emit(self, row: Row) -> None:
        if not self.open or (not row.text and not row.marks and self.open[0].marks):
            self.lines.append(Line(row.text))
            return
        self.lines.append(Line(row.text, Label.QUOTED, self.open[-1].quote))
        if not self.open[-1].quote.marked and _END_OF_FORWARD.fullmatch(row.text):
            self.open.pop()

    def resumed(self, marks: int) -> Quote:
        # The host quotes nobody, so further marks inside its mail are the client's doing.
        if self.open and self.open[-1].quote.author is Author.HOST:
            return self.open[-1].quote
        return self.paused.get(marks) or self.quote(Author.UNKNOWN, steps=marks - self.marks)

    def quote(self, author: Author, *, forwarded: bool = False, steps: int = 1) -> Quote:
        outer = self.open[-1].quote if self.open else Quote(0, forwarded=self.forwarded)
        return Quote(outer.depth + steps, author, forwarded or outer.forwarded)

    def introduce(self, start: int, found: Attribution) -> None:
        rows, here = self.rows, self.rows[start].marks
        quote = self.quote(found.author, forwarded=found.forwarded)
        below = next_text(rows, found.end)
        if below is not None and rows[below].hint == "indented" != rows[start].hint:
            self.mark_indented(below)
        marks = max(here, rows[below].marks if below is not None else 0)
        self.paused = {level: old for level, old in self.paused.items() if level < marks}
        if marks > here + 1 and found.author is not Author.HOST:
            marks = here + 1
        if marks > self.marks:
            self.open.append(_Open(quote, marks))
        elif found.sentence and self.marks_come_later(found.end, here):
            self.paused[here + 1] = quote
        else:
            quote = replace(quote, marked=False)
            self.open.append(_Open(quote, marks))
        self.lines += [Line(row.text, Label.ATTRIBUTION, quote) for row in rows[start : found.end]]
        if found.end == start:  # The attribution shares its line with the quote.
            self.emit(rows[start])

    def mark_indented(self, start: int) -> None:
        """Under an attribution, a bare blockquote is a quote and no mere indent."""
        for index in range(start, len(self.rows)):
            row = self.rows[index]
            if row.hint != "indented" and row.text and not row.marks:
                break
            self.rows[index] = Row(row.text, row.marks + 1)

    def marks_come_later(self, start: int, marks: int) -> bool:
        """Whether the writer has typed between an attribution and its marked quote."""
        for index in range(start, min(start + 60, len(self.rows))):
            row = self.rows[index]
            if row.text and (row.marks < marks or attribution_at(self.rows, index, self.parties)):
                return False
            if row.text and row.marks > marks:
                return True
        return False


def _signed(lines: list[Line], rows: Sequence[Row]) -> list[Line]:
    """Relabels signatures, each of which runs to the next quote."""
    # On a phone the cursor often lands inside the signature's element, and the whole mail with it.
    boxes_count = any(
        line.label is Label.FRESH and line.text and row.hint != "signature"
        for line, row in zip(lines, rows, strict=True)
    )
    dashes = [i for i, line in enumerate(lines) if line.text == "--" and line.label is Label.FRESH]
    signing = False
    for index, line in enumerate(lines):
        if line.label is not Label.FRESH:
            signing = False
            continue
        if dashes and index == dashes[-1]:
            signing = _starts_signature(rows, index, only=len(dashes) == 1)
        boxed = boxes_count and rows[index].hint == "signature"
        if line.text and (signing or boxed or _ADVERTISEMENT.fullmatch(line.text)):
            lines[index] = Line(line.text, Label.SIGNATURE)
    return lines


def _starts_signature(rows: Sequence[Row], index: int, *, only: bool) -> bool:
    """Two dashes may also be a rule above a list, or an entry in one."""
    below = next_text(rows, index + 1)
    if below is None or rows[below].marks:
        return False
    return (only or not rows[index - 1].text) and not _LIST_ITEM.fullmatch(rows[below].text)
