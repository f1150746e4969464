"""YES and NO, as people write them."""

import re
from collections.abc import Mapping

from pbmbot.replies.shapes import is_entries

_POLITE = (
    r"(?:[\s,.!;:)–—-]+(?:(?:please|thanks?(?: you)?|many thanks|cheers|sorry)(?-i:,? [A-Z][a-z]+)?"
    r"|indeed|of course|spot on|exactly|perfect|both|all good|(?:that['’]s )?what i meant|do"
    r"(?: it)?|go ahead|that(?:['’]s| is| was) (?:right|correct|fine|me|it|mine)|(?:all )?correct"
    r"|confirmed|i (?:confirm|agree|do|did)|it (?:is|was)(?: me)?|(?:they|those|these)(?: are"
    r"|['’]re) (?:right|correct|mine|my orders)|(?:that|it) (?:was not|wasn['’]t|isn['’]t) me"
    r"|that(?:['’]s| is) (?:wrong|not right)|to all|all of them|not (?:me|mine)|don['’]t"
    r"|(?-i:J)))*+\W*"
)
_OPENING = (
    r"(?:(?:hi|hello|oh|ah|ok|sorry|thanks)\W+)?\W?(?:(?P<YES>yes|yep|yeah|yup|y|confirm(?:ed)?"
    r"|i confirm|that(?:['’]s| is) (?:right|correct)|correct|spot on)|(?P<NO>no|nope))"
)
_PLAIN = re.compile(_OPENING + _POLITE, re.IGNORECASE)
_LEADING = re.compile(
    _OPENING + r"(?:\s?[,.!;:]+\s*|\s[–—-]+\s*"
    r"|\s(?=(?:i|that|it|they|those|these|please|thanks|sorry|not)\b))(?P<rest>.*)",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(?:but|except|although|however|if|unless|apart|only|instead)\b|^[^.!]*\?", re.IGNORECASE
)
_DENIAL = re.compile(r"\b(?:not|wrong|mistake|(?:did|is|was|are|were)n['’]t)\b", re.IGNORECASE)
_CONTENT = re.compile(r"(?<!not )\b(?:right|correct|fine|ok|good|problem|worries)\b", re.I)
_AGREES = {"yes", "right", "correct", "fine", "ok", "good"}
_DISAGREES = {"no", "not", "wrong", "isn"}
_FILLERS = {"word", "number", "is", "are", "s", "t", "to", "for", "on", "please", "thanks", "sorry"}


def plain_answer(text: str) -> str | None:
    """Of a line that says nothing else."""
    found = _PLAIN.fullmatch(text) if len(text) < 100 else None
    return _unless_contradicted(found, text[found.end(found.lastgroup or 0) :]) if found else None


def leading_answer(text: str) -> tuple[str, str] | None:
    """Of a line that begins with one and goes on, with the rest of that line."""
    if not (found := _LEADING.fullmatch(text[:1000])) or (found["YES"] and _HEDGE.search(text)):
        return None
    clause = re.split(r"[.!]|\bsorry\b", text[found.end("YES" if found["YES"] else "NO") :])[0]
    answer = _unless_contradicted(found, clause)
    return (answer, text[found.start("rest") :]) if answer else None


def answers_one_by_one(text: str, asked: Mapping[int, str]) -> dict[int, str]:
    """Of a line that says only such things as “Yes to 2, but BOGGY is wrong”."""
    if "?" in text or is_entries(text):
        return {}  # RIGHT and WRONG are guesses too.
    names = {name.lower(): n for n, word in asked.items() for name in (str(n), word)}
    answers: dict[int, str] = {}
    named: list[int] = []
    for clause in re.split(r"[,.;]|\b(?:and|but)\b", text[:200].lower()):
        words = set(re.findall(r"\w+", clause))
        verdict = words - names.keys() - _FILLERS
        if not verdict <= _AGREES | _DISAGREES:
            return {}
        # In “2 and 3 are right” a name waits for its verdict.
        named += [names[word] for word in words & names.keys()]
        if verdict and named:
            answers |= dict.fromkeys(named, "NO" if verdict & _DISAGREES else "YES")
            named = []
    return {} if named else answers


def _unless_contradicted(found: re.Match[str], clause: str) -> str | None:
    """“No, that's right” and “Yes, that's wrong” are neither."""
    if found["YES"]:
        return None if _DENIAL.search(clause) else "YES"
    return None if _CONTENT.search(clause) and not _DENIAL.search(clause) else "NO"
