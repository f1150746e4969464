"""A line that says YES or NO, as people write them."""

import re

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
    r"(?:(?:hi|hello|dear|oh|ah|ok|sorry|thanks)(?-i: [A-Z][a-z]+(?=[,.!]))??\W+)?\W?"
    r"(?:(?P<YES>yes+|yep|yeah?|yup|aye|y|confirm(?:ed)?"
    r"|i confirm|that(?:['’]s| is) (?:right|correct)|correct|spot on)|(?P<NO>no|nope|nah))"
)
_PLAIN = re.compile(_OPENING + _POLITE, re.IGNORECASE)
_DENIAL = re.compile(r"\b(?:not|wrong|mistake|(?:did|is|was|are|were)n['’]t)\b", re.IGNORECASE)
_CONTENT = re.compile(r"(?<!not )\b(?:right|correct|fine|ok|good|problem|worries)\b", re.I)


def plain_answer(text: str) -> str | None:
    """Of a line that says nothing else."""
    found = _PLAIN.fullmatch(text) if len(text) < 100 else None
    return _unless_contradicted(found, text[found.end(found.lastgroup or 0) :]) if found else None


def _unless_contradicted(found: re.Match[str], clause: str) -> str | None:
    """“No, that's right” and “Yes, that's wrong” are neither."""
    if found["YES"]:
        return None if _DENIAL.search(clause) else "YES"
    return None if _CONTENT.search(clause) and not _DENIAL.search(clause) else "NO"
