"""What a whole reply says of the guesses that it was asked about, clause by clause.

A clause is *plain* if it has only the guesses' names, words of verdict and fillers, as in “2 is
wrong”. In talk a clause may be plain by chance, so one *counts* only if it opens a sentence,
follows one that counts, or has an outright yes or no.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, takewhile

from pbmbot.replies.assent import NO, YES, leading_answer
from pbmbot.replies.shapes import awaits_a_word, ends_a_sentence, is_entries

_AGREES = set(
    "yes right correct fine good perfect perfectly grand exactly absolutely indeed agreed "
    "definitely precisely confirm confirmed approved agree happy".split()
)
_PICKS = {"keep", "only", "just", "meant", "use", "want", "stick", "ok", "okay"}
"""These agree only with a guess that they name."""
_DISAGREES = set(
    "no not n't wrong incorrect mistake neither except cancel withdraw scratch scrap undo drop "
    "ignore remove delete forget retract disregard strike none".split()
)
_FILLERS = set(
    "word words number guess guesses is are was were 's 're 'll to for on and but a the i me my "
    "you it that thats this they them those these both all of as by one have has read got looks "
    "sounds seems way quite please pls thanks thank many ta cheers sorry actually wait oh ah ha "
    "lol oops there ok okay well then mate dear x hmm haha omg whoops so with kindly "
    "everything".split()
)
_IDIOMS = {
    YES: "yes",
    NO: "no",
    r"spot on|what i (?:meant|wanted)|as intended|go ahead|no (?:chang|correction)\w+(?: needed)?"
    r"|nothing wrong": "right",
    r"take (?:it|th\w+)(?: one)? (?:back|off|out)|(?:just )?(?:keep|leave|stick (?:with|to)) "
    r"(?:(?:it )?as it was|what (?:i|you) had|(?:the|my) (?:old|original|earlier|previous)"
    r"(?: \w+)?)": "no",
    r"(?:all|those) (?:two|three)": "all",
    r"no (?:problem|worries)|on second thoughts?": "",
}
_PLACES = ("first", "second", "third")
_WORD = re.compile(r"n't|'s|'re|'ll|\w+?(?=n't)|\w+")
_CLAUSE = re.compile(r"\S.*?(?:[,.;:!?]+|\s[–—-]|(?=\s(?:and|but|except)\b)|$)\s*", re.IGNORECASE)
_LONGEST = 1000


@dataclass(frozen=True)
class Verdicts:
    overall: str | None
    """YES or NO, where the reply says one without naming a guess."""
    each: dict[int, str]
    """YES or NO, by target. A guess that is left out has had no answer."""
    rest: list[str]
    """Each line, less what gave the verdicts."""


@dataclass(frozen=True, eq=False)
class _Clause:
    text: str
    names: frozenset[int] = frozenset()
    verdict: str | None = None
    plain: bool = False
    counts: bool = False


def verdicts_in(lines: Sequence[str], asked: Mapping[int, str], given: str | None) -> Verdicts:
    """`given` is a YES or NO that had a line to itself. Neither it nor a greeting is in `lines`."""
    texts = list(lines)
    if texts and not given and (opened := leading_answer(_without_the_replaced(texts[0], asked))):
        given, texts[0] = opened[0], re.sub(r"(?i)^please\W*", "", opened[1])
    clauses = [
        [_Clause(text)] if awaits_a_word(line) else list(_clauses(text, asked))
        for line, text in zip(lines, texts, strict=True)
    ]
    said = [clause for own in clauses for clause in own]
    overall = _overall(clauses, given, asked)
    each = {
        number: verdict
        for clause in said
        if clause.counts and (verdict := clause.verdict or overall)
        for number in clause.names
    }
    if overall and overall not in each.values():
        # “No, keep SLATE” is a NO to the others, and “No, not SLATE” says nothing of them.
        denied = {n for clause in said if clause.verdict == "NO" for n in clause.names}
        others = asked.keys() - denied if overall == "YES" else denied or asked.keys()
        each = dict.fromkeys(others, overall) | each
    # Further down, a clause that names no guess may be one, in a list.
    rest = [
        "".join(c.text for c in own if not c.counts).strip()
        if at == 0 or any(clause.names for clause in own)
        else lines[at]
        for at, own in enumerate(clauses)
    ]
    return Verdicts(overall, each, rest)


def _overall(lines: list[list[_Clause]], given: str | None, asked: Mapping[int, str]) -> str | None:
    """None if the reply contradicts itself, as “Yes... actually no” does."""
    said = [clause for own in lines for clause in own]
    unnamed = {clause.verdict for clause in said if clause.counts and not clause.names}
    if given:
        return None if given == "YES" and "NO" in unnamed else given
    words = _WORD.findall(" ".join(clause.text for clause in said).upper())
    if words and sorted(words) == sorted(asked.values()):
        return "YES"
    # After talk, only an outright yes or no is an answer, and not one to the writer's own question.
    unasked = list(takewhile(lambda clause: "?" not in clause.text, chain(*lines[:1])))
    opening = (clause for clause in takewhile(lambda c: c.plain, said) if clause.verdict)
    outright = (c for c in unasked if c.plain and {"yes", "no"} & {*_words(c.text)})
    first = next(chain(opening, outright), None)
    if not first or first.names or {"YES", "NO"} <= unnamed:
        return None
    # “Right, here are my orders” is no YES, nor “Good. I didn't mean it.”
    after = said[said.index(first) + 1 :]
    talks_on = after and not (after[0].plain or ends_a_sentence(first.text.strip()))
    denies = any(clause.verdict == "NO" and not clause.plain for clause in said)
    return None if first.verdict == "YES" and (talks_on or denies) else first.verdict


def _clauses(text: str, asked: Mapping[int, str]) -> Iterator[_Clause]:
    if is_entries(text) or len(text) > _LONGEST:  # RIGHT and WRONG are guesses too.
        yield _Clause(text)
        return
    guesses = {word.lower(): number for number, word in asked.items()}
    # “The second” is the second of those asked about, unless word 2 is among them.
    numbers = {str(number): number for number in asked} | {
        name: place if place in asked else number
        for place, (name, number) in enumerate(zip(_PLACES, sorted(asked), strict=False), start=1)
    }
    names, pieces = {*guesses, *numbers}, list[str]()
    for before, piece in pairwise(["", *_CLAUSE.findall(text)]):
        pieces.append(pieces.pop() + piece if _goes_on(before, piece, names) else piece)
    opens = True
    for piece in pieces:
        words = set(_words(piece))
        by_word = {guesses[word] for word in words if word in guesses}
        words -= guesses.keys()
        by_number = {numbers[word] for word in words if word in numbers}
        agrees = _AGREES | _PICKS if by_word or by_number else _AGREES
        # “BOGGY for 1” moves a guess, if it was shown for 2.
        moves = by_number and by_word and by_number != by_word
        plain = words <= names | agrees | _DISAGREES | _FILLERS and not (moves or "?" in piece)
        verdict = "NO" if words & _DISAGREES else "YES" if words & agrees else None
        counts = plain and (opens or not words.isdisjoint(("yes", "no")))
        yield _Clause(piece, frozenset(by_word | by_number), verdict, plain, counts)
        opens = counts or ends_a_sentence(piece.strip())


def _words(text: str) -> list[str]:
    text = text.lower().replace("’", "'")
    for idiom, meaning in _IDIOMS.items():
        text = re.sub(rf"\b(?:{idiom})\b", meaning, text)
    return _WORD.findall(text)


def _goes_on(before: str, piece: str, names: set[str]) -> bool:
    """“1 and 2 are right” is one clause, and so is “2. Foggy, please”."""
    left, right = _words(before), _words(piece)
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
