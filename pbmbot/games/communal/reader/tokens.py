"""The lexer: rows of text to tokens, each of which knows its row, its sentence and its span."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from pbmbot.games.communal.reader.cues import CHAT, CUES, NOTED_BY, OTHER_GAME, PLAIN, PROVISIONAL
from pbmbot.games.communal.reader.reading import Context
from pbmbot.games.communal.reader.sections import Row, Section
from pbmbot.replies.shapes import awaits_a_word, is_entries
from pbmbot.replies.vocabulary import (
    COUNTED,
    GIVEN_NAMES,
    GRAMMATICAL,
    LETTER,
    NO_GUESS,
    NUMBER_NAMES,
    NUMBERS,
    REMARKS,
    stands_out,
)

_TOKEN = re.compile(
    rf"""(?P<marker>^\(?(?:[a-h]|[ivx]{{1,4}})(?:\)|[.:](?=\s)))
    |(?P<link>(?:https?://|www\.|mailto:)\S+|<[^\s<>]{{6,300}}>|[\w.+-]{{1,64}}@[a-z][\w.-]+
        |[\w-]{{1,40}}\.(?:com|org|net|co\.uk)\b\S*|\b\w{{4}}-\w{{4}}-\w{{4}}\b|~~\w+~~)
    |(?P<spaced>(?<![\w'’])(?<!\b{LETTER}[ .-]){LETTER}(?P<gap>[-.]|\ ?\t|\ )
        (?:{LETTER}(?P=gap)){{3}}{LETTER}(?![\w'’]|(?P=gap){LETTER}\b))
    |(?P<ordinal>\d\d?(?:st|nd|rd|th)\b)
    |(?P<figure>[£$€]\d[\d.,]*|(?!(?:[1-8]-|\b[1-8]/)[2-9]\b(?![.:/-]\d))\d+(?:[.:/-]\d+)+|\d{{3,}}|\d+%)
    |(?P<digit>\d\d?(?:[oa]\b)?)
    |(?P<word>\#|n/a|(?:word|wd|no|nr|target|game|round|[wtnqgr])(?=°?\d)
        |[a-z](?=\d\W{{1,3}}{LETTER}{{5}}\b)|(?:{NUMBER_NAMES})(?=-{LETTER}{{5}}\b)
        |{LETTER}{{5}}(?=-{LETTER}{{5}}\b|_(?!\w)|[1-9])
        |(?-i:[A-Za-z][a-z]{{4,9}}(?=[A-Z][a-z])|[A-Z]{{5}}(?=[A-Z][a-z]{{2}}))
        |{LETTER}+(?:(?:['’-]|_+|\d){LETTER}+)*(?:\d\b(?![.):]\ ?{LETTER}))?)
    |(?P<sep>[-=–—]*>|\.\.+|[-–—=:|\t~]+|/|(?<!\S)["_]+(?!\S)|[^\w\s,;&.!?()\[\]'"“”‘’„«»*`#]+)
    |(?P<comma>[,;&])|(?P<stop>[.!?]+)|(?P<open>[(\[])|(?P<close>[)\]])""",
    re.IGNORECASE | re.VERBOSE,
)
_RULE = re.compile(r"\W{20,}")
"""Of so many marks together, only the first few are read."""
_GOES_ON = re.compile(r"^[l(-]*n\..$|l\.n$|n\.w$|\([^)]*.$|¶")
"""The dot of “1. crane” or “No. 2” ends no sentence, nor does one inside brackets."""
_IS_IT_ALLOWED = re.compile(
    r"\ba (?:\w+ )?word\?|^(?:is|would|will) \w{5} (?:be )?(?:ok|okay|al+ ?right|any good|do)\b"
)
_ROMAN = {name: n for n, name in enumerate("ii iii iv v vi vii viii ix".split(), start=2)}
_MARKERS = {name: n for n, name in enumerate("abcdefgh", start=1)} | _ROMAN | {"i": 1, "x": 10}
_HEARD = {"won": 1, "to": 2, "too": 2, "for": 4, "ate": 8}
"""Numbers as dictation spells them."""
_NEARLY_NONE = ("ditto", "blank", "later")
"""In the lexicon, but in small letters likelier to say that there is no guess."""
_NO_GUESSES = GRAMMATICAL | REMARKS
_NOT_SHORTENED = CHAT | GIVEN_NAMES
"""“Bison's my 2” gives a guess, but “there's” and “Peter's” do not."""
_MARKS = {"sep": "-", "comma": ",", "stop": ".", "open": "(", "close": ")", "end": "¶"}


@dataclass(slots=True, eq=False)
class Token:
    kind: str
    """A group of the pattern above, or "end" for the end of a row."""
    text: str
    """In small letters."""
    row: Row
    start: int
    end: int
    at: int = 0
    sentence: "Sentence" = field(init=False, repr=False)
    number: int = 0
    word: str = ""
    """In capitals, if it is near enough to five letters to be meant for a guess."""
    known: bool = False
    loud: bool = False
    tag: str = "t"
    """How it stands in a shape: w for a word that is likelier a guess than talk, n a number,
    l a label, p another plain word, t talk, and one sign for each kind of mark."""

    @property
    def typed(self) -> str:
        return self.row.text[self.start : self.end]

    @property
    def cue(self) -> str:
        return "" if self.tag == "w" else CUES.get(self.text, "")

    @property
    def declines(self) -> bool:
        """In a guess's place it says that there is none, as “ditto” does."""
        says_so = self.text in _NEARLY_NONE or NO_GUESS.match(self.text)
        return bool(says_so) and not (self.typed.isupper() and self.known)

    @property
    def is_a_note(self) -> bool:
        """Its heading or its sentence shows that it may be something else than a guess."""
        return self.row.section is not Section.BODY or bool(self.sentence.cues & NOTED_BY)

    @property
    def is_a_check(self) -> bool:
        """The writer asks whether it is allowed."""
        return self.row.section is Section.QUESTION or {"asks", "allowed"} <= self.sentence.cues


@dataclass(eq=False)
class Sentence:
    tokens: list[Token]
    text: str

    @cached_property
    def plain(self) -> str:
        return self.text.lower().replace("’", "'")

    @cached_property
    def cues(self) -> set[str]:
        said = {token.cue for token in self.tokens}
        said |= {"allowed"} if _IS_IT_ALLOWED.search(self.plain) else set()
        return said | {"asks"} if "?" in self.text[-3:] else said


class Text:
    def __init__(self, rows: Sequence[Row], context: Context) -> None:
        self.context = context
        self.rows = {
            row: _without_requests(row, list(_lex(row, above, context)))
            for above, row in pairwise([Row(""), *rows])
        }
        self.tokens = [token for tokens in self.rows.values() for token in tokens]
        self.tags = "".join(token.tag for token in self.tokens)
        self.sentences: list[Sentence] = []
        start = opening = 0
        for at, token in enumerate(self.tokens):
            token.at = at
            stops = token.tag == "." and not _GOES_ON.search(self.tags[start : at + 2])
            if stops or token.kind == "end" or at - start == 100:
                own, start = self.tokens[start : at + 1], at + 1
                end = len(token.row.text) - len(token.row.text[token.end :].lstrip("\"'”’*"))
                self.sentences.append(Sentence(own, token.row.text[opening:end].strip()))
                opening = 0 if token.kind == "end" else end
                for member in own:
                    member.sentence = self.sentences[-1]

    @cached_property
    def names_another_game(self) -> bool:
        return any(OTHER_GAME.search(sentence.plain) for sentence in self.sentences)


def _without_requests(row: Row, tokens: list[Token]) -> list[Token]:
    """“Don't process these yet” must cast no doubt on the guesses, so its words are left out."""
    plain = row.text.lower().replace("’", "'")
    for clause in (c for c in re.finditer(r"[^.,;:!?]+", plain) if PROVISIONAL.search(c[0])):
        own = [t for t in tokens if clause.start() <= t.start < clause.end()]
        if not any(t.tag in "wn" or (t.known and t.text not in _NO_GUESSES) for t in own):
            tokens = [token for token in tokens if token not in own]
    return tokens


def _lex(row: Row, above: Row, context: Context) -> Iterator[Token]:
    fills = awaits_a_word(above.text) and context.knows(row.text) and not (row.apart or row.polite)
    before, entries = "", fills or is_entries(row.text)
    for found in _TOKEN.finditer(_RULE.sub(lambda rule: rule[0][:4].ljust(len(rule[0])), row.text)):
        kind, text = found.lastgroup or "", found[0].lower().replace("’", "'")
        token = Token(kind, text, row, found.start(), found.end(), tag=_MARKS.get(kind, "t"))
        if kind in ("digit", "ordinal") and before != "round":
            token.number = int(text.rstrip("stndrhoa"))
        elif kind == "marker":
            token.text = text.strip("().:")
            token.number = _MARKERS.get(token.text, 0)
        elif kind in ("word", "spaced"):
            heard = _HEARD.get(text, 0) if before in ("word", "number") else 0
            token.number = NUMBERS.get(text.removesuffix("'s")) or _ROMAN.get(text, heard)
            _describe(token, context, among_entries=entries)
        if token.number and token.tag != "w":
            token.tag = "n"
        before = "" if token.tag == "w" else text
        yield token
    yield Token("end", "¶", row, len(row.text), len(row.text), tag="¶")


def _describe(token: Token, context: Context, *, among_entries: bool) -> None:
    if token.kind == "spaced":
        token.kind, token.text, token.loud = "word", re.sub(r"\W", "", token.text), True
    stem = token.text[:5]
    if token.typed[5:] == "J" and context.knows(stem):
        token.text = stem  # Word's smiley, without its font.
    elif token.text[5:] in ("'s", "'ll") and context.knows(stem) and stem not in _NOT_SHORTENED:
        token.text = stem
    text = token.text
    if text.isalpha() and 3 <= len(text) <= 7:
        token.word, token.known = text.upper(), context.knows(text)
        token.loud = token.loud or stands_out(token.typed, token.row.text, token.start)
    rare = token.known and text not in CHAT
    if (len(token.word) == 5 and (token.loud or rare)) or (
        among_entries and _fills_an_entry(token)
    ):
        token.tag = "w"
    elif text in PLAIN:
        token.tag = "l" if CUES.get(text) == "label" else "p"


def _fills_an_entry(token: Token) -> bool:
    """In “1 fuzzy, 2 house, 3 peso” each is a guess, but not in “2 hours” or “3. ditto”."""
    row = token.row.text
    if "(" in row[1 : token.start]:
        return False
    talk = token.declines or (token.text in COUNTED and not (token.typed.isupper() and token.known))
    label = re.match(r"\W*\d", row[token.end :]) and not re.search(r"\d\W*$", row[: token.start])
    return not (label or talk)
