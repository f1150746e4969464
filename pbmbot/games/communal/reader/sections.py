"""Splits what was written into rows, and says which section of the mail each row is in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise

from pbmbot.games.communal.reader.cues import CHAT, OTHER_GAME
from pbmbot.games.communal.reader.reading import Context
from pbmbot.lines import Passage
from pbmbot.replies.assent import plain_answer
from pbmbot.replies.closing import closing
from pbmbot.replies.manners import Manners
from pbmbot.replies.shapes import awaits_a_word, is_entries, is_item
from pbmbot.replies.vocabulary import NUMBERS, TOKEN


class Section(Enum):
    BODY = "body"
    """Only here can a guess be sure."""
    SIGNATURE = "signature"
    GAME = "another game"
    ROUND = "another round"
    PERSON = "another person"
    WORKING = "working"
    QUESTION = "a question"


class Origin(Enum):
    FRESH = "fresh"
    FORM = "form"
    """Our form, filled in inside the quote."""
    ASTRAY = "astray"
    """Typed elsewhere in our mail, or in a forwarded form. It is never sure."""


@dataclass(eq=False)
class Row:
    """A line, or the lines of a wrapped paragraph."""

    text: str
    places: list[int] = field(default_factory=list)
    """Of its lines in the letter."""
    origin: Origin = Origin.FRESH
    under: int = 0
    """The target of the quoted board, or line of the form, that it was typed under."""
    answers: bool = False
    """It is straight under a blank line of the form."""
    apart: bool = True
    """It starts a paragraph."""
    polite: bool = False
    """It is a greeting, a sign-off, or a plain YES or NO to guesses that were shown."""
    section: Section = Section.BODY
    set_aside: bool = False
    """It is in a numbered list straight under a heading such as “Menu”."""


_VALID = (
    r"(?:allowed|valid|legal|ok|okay|acceptable|accepted|permitted|words|lexicon|dictionary|list)"
)
_HEADINGS = {
    Section.QUESTION: r"^(?!.*\b(?:(?<!not )my (?:guess|order|word)|here|if not|hope))"
    r"(?:.*\b(?:are|is|would|which|whether|if)\b.{0,25}\b(?:these|following|them|those)\b.{0,25}"
    rf"\b{_VALID}\b"
    r".{0,30}\?|.*\b(?:check|tell me) (?:if |whether )?(?:these|the following)"
    rf"(?! (?:are|have|go)\b(?!.*\b{_VALID}\b)))",
    Section.ROUND: r"^(?!.*\b(?:this (?:week|round|time|turn|month|year)|here|same|ignore"
    r"|instead|now)).*\b(?:last|previous) (?:week|round|time|turn|month|game)",
    Section.WORKING: r"^(?!.*\b(?:wordle|guess|words|round|time|break|no|not)).*\b(?:workings?"
    r"|rough|shortlist|candidates|possib\w+s|predictions?|notes|considered|rejected|to.?do|shopping|menu"
    r"|lunch|dinner|supper|takeaway|agenda|questions|queries)(?: lists?| orders?)?(?: for .*)?\W*$"
    r"|^(?!.*\b(?:wordle|guess|word|round|break))(?:lunch|supper|curry|chinese|indian|takeaway)\b",
}
_OWNER = re.compile(r"(?:(?i:and|for|from) )*([A-Z][a-z]+)['’]s(?: \w+)?\W*")
_TITLE = re.compile(
    r"\W*(?:(?i:and|for|now|orders|in|the|game) )*[\"“']?"
    r"([A-Z][A-Za-z'’]+(?: [A-Z][\w'’]+){0,3})\W*(?P<tag>(?i:game|round|turn|r\d)\b.*)?"
)
_OURS = (
    CHAT
    | NUMBERS.keys()
    | {*"wordle cdw dw orders mine don't communal revised final player name".split()}
)
_LEAD = re.compile(r"(.{2,100}?)(?::| [-–—]) (?=\S)")


def rows_of(passage: Passage, context: Context, manners: Manners) -> list[Row]:
    """The rows of one run of fresh lines, with its greeting, sign-off and signature marked."""
    # A name above a list of guesses is a heading, and no signature.
    filled = [(at, is_entries(t) or awaits_a_word(t)) for at, (_, t) in enumerate(passage) if t]
    start = max((at for (_, one), (at, two) in pairwise(filled) if one and two), default=0)
    signed = closing(passage[start:], context.knows, manners)
    rows: list[Row] = []
    for (_, above), (index, text) in pairwise([(0, ""), *passage]):
        answers = bool(context.shown and plain_answer(text))
        polite = answers or index in signed.sign_off or manners.is_polite(text)
        wrapped = 55 <= len(above) <= 80 and above[-1] not in ".!?:" and " " in text
        if wrapped and not (polite or is_item(text)):
            rows[-1].text += f" {text}"
            rows[-1].places.append(index)
        elif text:
            section = Section.SIGNATURE if index in signed.signature else Section.BODY
            rows.append(Row(text, [index], apart=not above, polite=polite, section=section))
    return rows


def divide(rows: Sequence[Row], context: Context, manners: Manners) -> None:
    """Puts each row in the section of the heading above it, or at the start of its own line.

    A section ends at the first gap after it has had something in it.
    """
    headings = {row: _heading(row, context) for row in rows}
    named = any(_names_this_game(text, context) for text in headings.values())
    section, filled, aside = Section.BODY, False, False
    for row, heading in headings.items():
        if row.polite or (row.apart and filled):
            section = Section.BODY
        # Inside a section, a short line with no colon is only more of it.
        follows = filled and (section is Section.BODY or ":" in row.text)
        heads = heading and (row.apart or follows or _names_this_game(heading, context))
        if heads:
            section = _kind(heading, context, manners, named=named)
        aside = (aside or not filled) and is_item(row.text)
        filled = not (row.text.endswith(":") or (heads and row.text.endswith(heading)))
        if section is not Section.BODY:
            row.section, row.set_aside = section, aside


def _heading(row: Row, context: Context) -> str:
    """The words that introduce what follows them, in this row or the next."""
    text = row.text
    if row.polite or is_item(text) or awaits_a_word(text) or is_entries(text):
        return ""
    last = re.split(r"(?<=[a-z]{2}[.!?]) ", text[-200:])[-1]
    if last.endswith(":") or re.search(_HEADINGS[Section.QUESTION], last.lower()):
        return last
    if lead := _LEAD.match(text):
        return re.split(r"[.!?] ", lead[1])[-1]
    listed = all(map(context.knows, TOKEN.findall(text))) and not _names_this_game(text, context)
    return "" if listed or len(text) >= 50 or text[-1] in ".!?," else text


def _names_this_game(heading: str, context: Context) -> bool:
    names = rf"\b(?<!evil )(?:wordle|{re.escape(context.game or 'wordle')})\b"
    return bool(re.search(names, heading, re.IGNORECASE))


def _kind(heading: str, context: Context, manners: Manners, *, named: bool) -> Section:
    """`named` says that some heading in the mail names this game."""
    plain = heading.lower().replace("’", "'")
    for section, pattern in _HEADINGS.items():
        if re.search(pattern, plain):
            return section
    if _names_this_game(heading, context):
        return Section.BODY
    if found := OTHER_GAME.search(plain):
        # “Between Scrabble matches” is no title.
        titled = set(TOKEN.findall(plain[: found.start()])) <= {"and", "for", "my", "the", "now"}
        return Section.GAME if titled else Section.BODY
    if not (title := _OWNER.fullmatch(heading) or _TITLE.fullmatch(heading)):
        return Section.BODY
    name = title[1]
    if manners.is_writer(name) or _OURS.intersection(name.lower().replace("’", "'").split()):
        return Section.BODY
    if title.re is _OWNER:
        return Section.PERSON
    return Section.GAME if named or title["tag"] else Section.BODY
