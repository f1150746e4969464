"""What a line looks like, whatever it says: an item of a list, or part of a wrapped paragraph."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pbmbot.lines import Label, Line, Passage
from pbmbot.replies.vocabulary import PLACEHOLDER

_NUMBER = r"(?:(?:word|target|no\.?|guess) ?#?|[#w(])?(\d{1,2})(?:st|nd|rd|th)?"
_NUMBERED = re.compile(rf"{_NUMBER}(?:\s?[.):=–—-]+\s*|\s+)(?=\W?[^\W\d_])", re.IGNORECASE)
_ENTRY = rf"{_NUMBER}[\s.):=–—-]*+[*\"']?[a-z]{{4,6}}[*\"']?(?: \([^()]*\))?"
_ENTRIES = re.compile(rf"{_ENTRY}(?:[\s,;/]++(?:and )?{_ENTRY})*+[,;]?", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*•·–—+]|\(?[a-h][.)])\s+(?=\S)")
_BETWEEN = re.compile(r"\s(?:and|&)\s|[\s,;/|]+")
_END_OF_SENTENCE = re.compile(r"[.!?:…][\"'”’)]*$")
_PASTED = re.compile(r"“([^“”]+)”\.?")
_LONGEST = 400
USUAL_WIDTH = 60
"""Mail programs wrap at this width or a greater one."""


def passages(lines: Sequence[Line]) -> Iterator[Passage]:
    """The runs of fresh lines."""
    for label, run in groupby(enumerate(lines), lambda pair: pair[1].label):
        if label is Label.FRESH:
            yield [(place, line.text) for place, line in run]


def unquoted(text: str) -> str:
    """A line pasted from our mail, without its curly quotes."""
    pasted = _PASTED.fullmatch(text)
    return pasted[1].strip() if pasted else text


def number_of(text: str) -> int | None:
    """The number in front of an item of a numbered list."""
    found = _NUMBERED.match(text)
    return int(found[1]) if found else None


def is_item(text: str) -> bool:
    return bool(_NUMBERED.match(text) or _BULLET.match(text))


def without_marker(text: str) -> str:
    """An item of a list, less its bullet or its number."""
    found = _NUMBERED.match(text) or _BULLET.match(text)
    return text[found.end() :] if found else text


def is_entries(text: str) -> bool:
    """Numbered words and nothing else, as in “1 crane, 2 pesos”."""
    return len(text) < _LONGEST and bool(_ENTRIES.fullmatch(text))


def bare_words(text: str) -> list[str]:
    """The words of a line that has only words of about five letters. A dash or “out” is ""."""
    if len(text) > _LONGEST:
        return []
    bullet = _BULLET.match(text)
    tokens = filter(None, _BETWEEN.split(text[bullet.end() if bullet else 0 :]))
    words = ["" if PLACEHOLDER.fullmatch(t) else t.strip("*_\"'“”‘’`.!") for t in tokens]
    real = [word for word in words if word]
    slips = sum(len(word) != 5 for word in real)
    if (
        all(word.isalpha() and 4 <= len(word) <= 6 for word in real)
        and slips <= (len(real) + 2) // 4
    ):
        return words
    return []


def is_listed(text: str) -> bool:
    """Whether the line could be part of a list of guesses."""
    return bool(is_item(text) or is_entries(text) or bare_words(text) or awaits_a_word(text))


def awaits_a_word(text: str) -> bool:
    """A number with nothing after it, as on the form."""
    return bool(re.fullmatch(rf"{_NUMBER}[\s.):=–—-]*", text, re.IGNORECASE))


def ends_a_sentence(text: str) -> bool:
    return bool(_END_OF_SENTENCE.search(text[-10:]))


def was_pushed_down(text: str, above: str, width: int) -> bool:
    """Whether the line's first word had no room on the line above."""
    return bool(above and text) and len(above) + 1 + len(text.split(maxsplit=1)[0]) > width
