"""What a whole reply says of the guesses that it was asked about, clause by clause.

A clause is *plain* if it has only the guesses' names, words of verdict and fillers, as in “2 is
wrong”. Only such a clause gives a verdict. Any clause can keep a YES from counting.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pbmbot.replies.assent import leading_answer
from pbmbot.replies.shapes import awaits_a_word, is_entries

_AFFIRMS = {"yes", "right", "correct"}
_AGREES = _AFFIRMS | {"fine", "ok", "okay", "good"}
_PICKS = {"keep", "only", "just", "meant", "use"}
"""These agree only with a guess that they name."""
_DISAGREES = {"no", "not", "n't", "wrong", "incorrect", "mistake"}
_FILLERS = set(
    "word number is are was 's to for on and a i it that this they way quite at all please thanks "
    "sorry actually wait oh".split()
)
_WORD = re.compile(r"n't|'s|\w+?(?=n't)|\w+")
_CLAUSE = re.compile(r"\S.*?(?:[,.;:!?]+|\s[–—-]|(?=\s(?:and|but)\b)|$)\s*", re.IGNORECASE)
_KEEPS_THE_OLD = re.compile(
    r"\W*(?:just |please )?(?:keep|leave|stick (?:with|to)) (?:(?:it )?as it was|what (?:i|you) had"
    r"|(?:the|my) (?:old|original|earlier|previous)(?: \w+)?)(?: please)?\W*"
)
_LONGEST = 1000


@dataclass(frozen=True)
class Verdicts:
    overall: str | None
    """YES or NO, where the reply says one without naming a guess."""
    each: dict[int, str]
    """YES or NO, by target. A guess that is left out has had no answer."""
    rest: list[str]
    """Each line, less what gave the verdicts."""


@dataclass(frozen=True)
class _Clause:
    text: str
    words: set[str]
    names: set[int]
    plain: bool

    @property
    def verdict(self) -> str | None:
        if self.words & _DISAGREES:
            return "NO"
        return "YES" if self.words & (_AGREES | _PICKS) else None


def verdicts_in(lines: Sequence[str], asked: Mapping[int, str], given: str | None) -> Verdicts:
    """`given` is a YES or NO that had a line to itself. Neither it nor a greeting is in `lines`."""
    rest = list(lines)
    if rest and not given and (opened := leading_answer(_without_the_replaced(rest[0], asked))):
        given, rest[0] = opened[0], re.sub(r"(?i)^please\W*", "", opened[1])
    clauses = [list(_clauses(text, asked)) for text in rest]
    said = [clause for own in clauses for clause in own]
    overall = _overall(said, given, asked)

    each: dict[int, str] = {}
    for at, own in enumerate(clauses):
        # In talk, a clause may look plain by chance.
        answers = (overall and at == 0) or all(clause.plain for clause in own)
        if answers and not awaits_a_word(lines[at]):
            for clause in (clause for clause in own if clause.plain):
                if verdict := clause.verdict or overall:
                    each |= dict.fromkeys(clause.names, verdict)
            rest[at] = "".join(clause.text for clause in own if not clause.plain).strip()
    if overall and overall not in each.values():
        # “No, keep SLATE” is a NO to the others, and “No, not SLATE” says nothing of them.
        denied = {n for clause in said if clause.verdict == "NO" for n in clause.names}
        others = asked.keys() - denied if overall == "YES" else denied or asked.keys()
        each = dict.fromkeys(others, overall) | each
    return Verdicts(overall, each, rest)


def _overall(said: list[_Clause], given: str | None, asked: Mapping[int, str]) -> str | None:
    """None if the reply contradicts itself, as “Yes... actually no” does."""
    unnamed = [clause for clause in said if clause.plain and not clause.names]
    verdicts = {clause.verdict for clause in unnamed}
    if given:
        return None if given == "YES" and "NO" in verdicts else given
    if "NO" in verdicts:
        return "NO" if said[0] in unnamed and "YES" not in verdicts else None
    # To repeat all the guesses is to say YES. A mere OK is not.
    words = {word for clause in said for word in clause.words}
    repeats = words and words == {word.lower() for word in asked.values()}
    affirms = repeats or any(clause.words & _AFFIRMS for clause in unnamed)
    return "YES" if affirms and all(clause.plain for clause in said) else None


def _clauses(text: str, asked: Mapping[int, str]) -> Iterator[_Clause]:
    if is_entries(text) or len(text) > _LONGEST:  # RIGHT and WRONG are guesses too.
        yield _Clause(text, set(), set(), plain=False)
        return
    names = {name.lower() for number, word in asked.items() for name in (str(number), word)}
    pieces: list[str] = []
    for before, piece in pairwise(["", *_CLAUSE.findall(text)]):
        pieces.append(pieces.pop() + piece if _goes_on(before, piece, names) else piece)
    for piece in pieces:
        lower = piece.lower().replace("’", "'")
        words = {"no"} if _KEEPS_THE_OLD.fullmatch(lower) else set(_WORD.findall(lower)) - {"but"}
        by_number = {n for n in asked if str(n) in words}
        by_word = {n for n, word in asked.items() if word.lower() in words}
        known = names | _AGREES | _DISAGREES | _FILLERS | (_PICKS if words & names else set())
        # “BOGGY for 1” moves a guess, if it was shown for 2.
        moves = by_number and by_word and by_number != by_word
        plain = words <= known and "?" not in piece and not moves
        yield _Clause(piece, words, by_number | by_word, plain)


def _goes_on(before: str, piece: str, names: set[str]) -> bool:
    """“1 and 2 are right” is one clause, and so is “2. Foggy, please”."""
    left, right = _WORD.findall(before.lower()), _WORD.findall(piece.lower())
    if not left or left[-1] not in names:
        return False
    if right[:1] == ["and"] and names.issuperset(right[1:2]):
        return True
    return (names | _FILLERS).issuperset(left) and (left[-1].isdigit() or "." not in before)


def _without_the_replaced(text: str, asked: Mapping[int, str]) -> str:
    """In “Yes, BOGGY not VIVID” the denial is of the old guess."""
    shown = "|".join(asked.values()) or "(?!)"
    replaced = rf"\b({shown}),? (?:not|instead of|rather than) (?!{shown}|right|quite)[a-z]{{5}}\b"
    return re.sub(replaced, r"\1", text, flags=re.IGNORECASE)
