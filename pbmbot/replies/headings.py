"""Cuts a letter at the headings that name a game or a player: “Holly:”, “These are for Ivy.”"""

import re
from collections.abc import Callable, Collection, Container, Iterator, Sequence
from dataclasses import dataclass, replace

from pbmbot.lines import Label, Letter, Line
from pbmbot.replies import shapes
from pbmbot.replies.commands import SUBJECT
from pbmbot.replies.manners import Manners

_FILLER_WORDS = (
    "a also and are as communal dont don t dw finally first follow follows following for from game "
    "games go goes guess guesses here in is it its lastly lot meanwhile mine month my next now of "
    "ok on one ones onto order orders our over picks please r re right round s second so the then "
    "these they this those time to turn word wordle words actually below new nd rd st th were "
    "cdw issue zine"
)
_FILLERS = frozenset(_FILLER_WORDS.split())
# Whoever is spoken to may have a game's name. In “Tom, Holly:” nobody is spoken to.
_OPENING = (
    r"(?:hi|hello|dear)\b[\s,.:-]*(?:\w+(?:, |\W*$))?"
    r"|(?:(?:sorry|ps|p\.s\.|oh)\b[\s,.:-]*)?"
    r"(?:(?!NAME, )\w+, |\w+, (?=(?:these|those|they|this|here)\b))?"
)
_CLAUSE_END = re.compile(r"(?<=[.!?]) |(?<=:)|(?<= [-–—]) (?=\d)|(?<=[^\W\d]) (?=\d\W{1,3}\w{5}\b)")
_THESE_ARE = (
    r"\b(?:these|those|they|this lot|above|below|following)(?: \w+)?(?: are|['’]re| is| were)"
    r"(?: all| meant| really| actually)?"
)
_POINTING = (
    rf"{_THESE_ARE} (?:for|my(?: \w+ for)?)(?: game| the)? NAME"
    r"|(?:orders|guesses|words) (?:for|in) NAME.*:$|NAME (?:orders|guesses|words).*:$"
)
_POINTING_TO_A_TITLE = re.compile(
    rf"(?i:{_THESE_ARE} for(?: game| the)?)((?: [A-Z][\w'’]+){{1,3}})[.:]?$"
)
_NOT_HERE = re.compile(
    r"\b(?:to (?:follow|come)|next (?:time|week|month)|later|no (?:change|orders)|nothing|none"
    r"|same as|i'm out)\b|^not\b"
)
"""A line that names a game only to say that no guesses for it follow."""
_POINTS_BACK = re.compile(r"^\(|\b(?:these|those|they|this lot|above)\b", re.IGNORECASE)
_MID_LINE = (
    r"(?<=[^\W\d]{3}[.;!]) +(?=(?:(?:and|now|for|in) ){0,3}NAME ?[:–—-])"
    r"|(?<=\d\W[^\W\d]{5},) +(?=(?:(?:and|now|for|in) ){0,3}NAME ?:)"
)
_TRIMMINGS = re.compile(r"^[ *_=#–—.,!-]+|(?:[ *_=#–—.,!-]|\bx+\b)+$")
"""Around a name that stands alone: rules, stops and kisses."""
_LONGEST = 300


@dataclass(frozen=True)
class Section:
    """Its letter has the lines of the whole, with all but its own left blank."""

    letter: Letter
    names: tuple[str, ...] = ()
    """What its heading names. The first section has no heading."""
    places: range = range(0)
    in_passing: bool = False
    """Its heading may be about what stands above it, if no guess follows."""


class Headings:
    def __init__(
        self, names: Collection[str], knows: Callable[[str], bool] = bool, writers: str = ""
    ) -> None:
        """`names` are case-folded. `knows` says whether a word could be a guess.

        `writers` has the names that the writer may put beside a game's.
        """
        self._fillers = _FILLERS | Manners(writers).names
        either = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        self._name = re.compile(rf"(?<!\w)(?:{either})(?!\w)")
        self._knows = knows
        self._opening = re.compile(_OPENING.replace("NAME", f"(?:{either})"), re.IGNORECASE)
        self._mid_line = re.compile(_MID_LINE.replace("NAME", f"(?:{either})"), re.IGNORECASE)
        self._pointing = re.compile(_POINTING.replace("NAME", rf"(?<!\w)({either})(?!\w)"))

    def named_in(self, text: str) -> list[str]:
        """Holly 2 is not also a mention of Holly."""
        return self._name.findall(_folded(text))

    def points_elsewhere(self, text: str) -> bool:
        """“These are for Jotto”, where that is none of the names."""
        found = _POINTING_TO_A_TITLE.search(text)
        title = _folded(found[1]) if found else ""
        return bool(title) and not (self.named_in(title) or re.search(r"wordle|^ round\b", title))

    def sections(
        self, letter: Letter, given: dict[int, str], press: Container[int] = ()
    ) -> list[Section]:
        """`given` has the headings that are known already, by place: the GAME lines.

        `press` has the places from which press was taken out, since a heading may have no more.

        A section ends at the next heading or quote. All else belongs to the first.
        """
        pieces = [
            (place, line._replace(text=text))
            for place, line in enumerate(letter.lines)
            for text in (self._mid_line.split(line.text) if line.quote is None else [line.text])
        ]
        whole = [line for _, line in pieces]
        found = {at: ([given[place]], "") for at, (place, _) in enumerate(pieces) if place in given}
        over_press = {at for at, (place, _) in enumerate(pieces) if place + 1 in press}
        found |= dict(self._headings(replace(letter, lines=tuple(whole)), over_press))
        first, sections = list(whole), []
        if SUBJECT in given:
            own = Letter(writer=letter.writer)
            sections.append(Section(own, (given[SUBJECT],), range(SUBJECT, 0), in_passing=True))
        for start, (named, rest) in sorted(found.items()):
            end = start + 1
            while end < len(whole) and end not in found and not whole[end].quote:
                end += 1
            nothing_above = not any(shapes.is_listed(x.text) for x in first[:start] if not x.quote)
            passing = pieces[start][0] in given or _POINTS_BACK.search(whole[start].text)
            own = Letter((Line(rest), *whole[start + 1 : end]), writer=letter.writer)
            places = range(pieces[start][0], pieces[end - 1][0] + 1)
            sections.append(Section(own, tuple(named), places, bool(passing or nothing_above)))
            first[start:end] = [Line("")] * (end - start)
        return [Section(replace(letter, lines=tuple(first)) if sections else letter), *sections]

    def _headings(
        self, letter: Letter, over_press: Container[int]
    ) -> Iterator[tuple[int, tuple[list[str], str]]]:
        manners = Manners(letter.writer)
        fresh = [
            (n, x.text) for n, x in enumerate(letter.lines) if x.label is Label.FRESH and x.text
        ]
        for at, (place, text) in enumerate(fresh):
            signs = manners.closes(text) and not text.endswith(":")
            if signs or not self._name.search(_folded(text[:_LONGEST])):
                continue
            below = fresh[at + 1 : at + 13]
            if shapes.number_of(text) and self._is_a_numbered_heading(text, below):
                yield place, (self.named_in(text), "")
            elif self._name.fullmatch(_TRIMMINGS.sub("", _folded(text[:_LONGEST]))):
                above = fresh[at - 1][1] if at and fresh[at - 1][0] == place - 1 else ""
                if self._is_a_bare_heading(text, above, below, manners, place in over_press):
                    yield place, (self.named_in(text), "")
            elif heading := self._in_sentence(text):
                yield place, heading

    def _is_a_numbered_heading(self, text: str, below: Sequence[tuple[int, str]]) -> bool:
        """“2. Ivy” is no guess, and nor is “1. Holly” above a list that begins again."""
        name = shapes.without_marker(text)
        if not (below and self._name.fullmatch(_folded(name).rstrip(":"))):
            return False
        begins_again = (shapes.number_of(below[0][1]) or 99) <= (shapes.number_of(text) or 0)
        return name.endswith(":") or begins_again or len(name) != 5

    def _is_a_bare_heading(
        self,
        text: str,
        above: str,
        below: Sequence[tuple[int, str]],
        manners: Manners,
        over_press: bool,
    ) -> bool:
        """A name alone may be a greeting, a signature, or a guess."""
        signs = manners.closes(above) or text.endswith((",", " x"))
        if over_press and not (signs or self._knows(text) or manners.is_writer(text)):
            return True
        if signs or not any(shapes.is_listed(t) or any(map(str.isdigit, t)) for _, t in below):
            return False
        if not self._knows(text):
            return True
        if shapes.awaits_a_word(above) or len(shapes.bare_words(above)) == 1:
            return False
        following = below[0][1]
        same_case = (text.istitle(), text.isupper()) == (following.istitle(), following.isupper())
        headed = any(self._name.fullmatch(_folded(other).rstrip(":")) for _, other in below)
        return headed or not (same_case and len(shapes.bare_words(following)) == 1)

    def _in_sentence(self, text: str) -> tuple[list[str], str] | None:
        """The names in a clause that says nothing else, and what follows it on the line."""
        if shapes.is_item(text) and not self._name.match(_folded(text).lstrip("-*•· ")):
            return None
        absent = _NOT_HERE.search(_folded(text)) and not re.search(r"\d\W{1,3}\w{5}\b", text)
        end = 0
        for clause in _CLAUSE_END.split(text[:_LONGEST]):
            end = text.index(clause, end) + len(clause)
            said = _folded(self._opening.sub("", clause, count=1))
            greeted = said != _folded(clause)
            names = self._name.findall(said)
            words = re.findall(r"[^\W\d_]+", self._name.sub(" ", said))
            plain = words or not clause.endswith((".", "!", "?"))
            label = clause.endswith(":") and len(words) < 3 and not greeted
            if names and plain and not absent and (self._fillers.issuperset(words) or label):
                return names, text[end:].strip()
            pointed = self._pointing.search(said) if names else None
            if pointed and (len(set(names)) == 1 or pointed[1]):
                return [next(filter(None, pointed.groups()))], text[end:].strip()
            if shapes.is_entries(clause.strip(" .")):
                break
        return None


def _folded(text: str) -> str:
    return text.replace("’", "'").casefold()
