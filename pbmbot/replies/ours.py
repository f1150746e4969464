"""Knows the host's own mail when it comes back, whether or not a client marked it as a quote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pbmbot.lines import Author, Label, Line, Quote
from pbmbot.replies.vocabulary import LETTER, TOKEN

HEADING = re.compile(r": (?:Communal Don['’]t Wordle|Evil Wordle|pbmbot)\W{0,3}$")
FORM_HEADING = re.compile(r"\W{0,3}Your orders for round (\d{1,4})\W{0,3}(?=$|Word)")
FORM_LINE = re.compile(r"\W{0,3}Word \d{1,2} ?:")
FOOTER = re.compile(r"\W{0,3}Sent by pbmbot")
KEY = re.compile(r"\W{0,3}(?:(?:your |my )?key:? ?)?\w{4}-\w{4}-\w{4}\W{0,3}", re.IGNORECASE)
_GLUED = re.compile(r"(?=Your orders for round \d{1,4}\W{0,3}Word|Word \d{1,2}:)")


def _squash(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


# A round's reports share most of their lines, and a reply is compared with its report many times.
_squash_often = lru_cache(2000)(_squash)


@lru_cache(2)
def _squash_mail(text: str) -> str:
    return "".join(map(_squash_often, text.splitlines()))


class Answered:
    """The text of the mail being answered, to be compared however a client has laid it out."""

    def __init__(self, text: str) -> None:
        self.squashed = _squash_mail(text)

    @staticmethod
    def squash(text: str) -> str:
        return _squash_often(text) if len(text) < 200 else _squash(text)

    def has(self, text: str) -> bool:
        return bool(self.squashed) and self.squash(text) in self.squashed

    def lacks(self, text: str) -> list[str]:
        """The five-letter words that the writer must have added."""
        words = (word for word in TOKEN.findall(text) if len(word) == 5)
        return [word for word in words if self.squashed and not self.has(word)]


@dataclass
class Quoted:
    """The lines of one earlier mail."""

    quote: Quote
    places: list[int]
    ours: bool


def relabel(lines: Sequence[Line], answered: Answered) -> list[Line]:
    """Marks our mail where nobody did, and frees the text below it where its end was not marked."""
    result = _split_forms(lines)
    _mark_unmarked(result)
    _rejoin_wrapped(result, answered)
    for quoted in quotes(result):
        if quoted.ours and not quoted.quote.marked and quoted.quote.depth == 1:
            end = _end(result, quoted.places, answered)
            below = [place for place in quoted.places if end is not None and place > end]
            signed = False
            for place in below if not quoted.quote.forwarded else ():
                signed = signed or result[place].text == "--"
                result[place] = Line(result[place].text, Label.SIGNATURE if signed else Label.FRESH)
    return result


def quotes(lines: Sequence[Line]) -> list[Quoted]:
    places: dict[Quote, list[int]] = {}
    for place, line in enumerate(lines):
        if line.label is Label.QUOTED and line.quote:
            places.setdefault(line.quote, []).append(place)
    return [Quoted(quote, own, _is_ours(quote, lines, own)) for quote, own in places.items()]


def _is_ours(quote: Quote, lines: Sequence[Line], places: list[int]) -> bool:
    if quote.author is Author.HOST:
        return True
    texts = [lines[place].text for place in places if lines[place].text]
    if quote.author is Author.WRITER:
        return False
    if any(HEADING.search(text[-50:]) or FOOTER.match(text) for text in texts):
        return True
    # Players paste the form into their own mails, and may have sent those from another address.
    return quote.author is Author.UNKNOWN and any(map(FORM_HEADING.match, texts))


def _split_forms(lines: Sequence[Line]) -> list[Line]:
    """Gives each line of the form its own line again, where a client has run them together."""
    result = []
    for line in lines:
        text = line.text
        if line.label is Label.QUOTED and "Your orders for round" in text and "Word " in text:
            start = text.rindex("Your orders for round")
            pieces = [text[:start], *_GLUED.split(text[start:])]
            result += [line._replace(text=piece.strip()) for piece in pieces if piece.strip()]
        else:
            result.append(line)
    return result


def _mark_unmarked(lines: list[Line]) -> None:
    """Our heading starts a quote only if our footer or form follows: people borrow headings."""
    start = None
    for place, line in enumerate(lines):
        if line.quote:
            start = None
        elif start is None and HEADING.search(line.text[-50:]):
            start = place
        elif start is not None and (FOOTER.match(line.text) or FORM_HEADING.match(line.text)):
            quote = Quote(1, Author.HOST, marked=False)
            while start < len(lines) and not lines[start].quote:
                lines[start] = Line(lines[start].text, Label.QUOTED, quote)
                start += 1
            return


def _rejoin_wrapped(lines: list[Line], answered: Answered) -> None:
    """Old clients wrap a quote after marking it, which leaves the ends of its lines unmarked."""
    for place in range(1, len(lines)):
        above, line = lines[place - 1], lines[place]
        if line.quote or above.label is not Label.QUOTED or not line.text or len(above.text) < 55:
            continue
        below = lines[place + 1] if place + 1 < len(lines) else line
        mid_sentence = re.search(rf"(?:{LETTER}|[,\d])$", above.text) and not line.text[0].isdigit()
        if answered.squashed:
            wrapped = answered.has(above.text[-20:] + line.text)
        else:
            wrapped = bool(mid_sentence) and below.quote is above.quote and not line.text.isupper()
        if wrapped and len(above.text) + len(line.text.split()[0]) >= 66:
            lines[place] = Line(line.text, Label.QUOTED, above.quote)


def _answer_between(lines: list[Line], above: int, below: int) -> bool:
    blank = FORM_LINE.fullmatch(lines[above].text)
    return bool(blank) and any(line.text for line in lines[above + 1 : below])


def _end(lines: list[Line], places: list[int], answered: Answered) -> int | None:
    """The last line of our mail: that of the form, or else that of the footer."""
    end = None
    formed = spaced = False
    for place in places:
        text = lines[place].text
        if FOOTER.match(text) or FORM_HEADING.match(text):
            end, formed = place, not FOOTER.match(text)
        elif end is None or not text:
            continue
        elif formed:
            if FORM_LINE.match(text) and place - end <= 6:
                spaced = spaced or _answer_between(lines, end, place)
                end = place
            elif spaced and FORM_LINE.fullmatch(lines[end].text) and place - end <= 2:
                end = place
        elif place == end + 1:
            unfinished = not lines[end].text.endswith((".", ".”", ")"))
            if answered.has(text) or "“" in text or (unfinished and not text[0].isdigit()):
                end = place
    return end
