"""A line that says YES or NO, as people write them."""

import re

YES = "yes+|yep|yeah?|yup|aye"
NO = "no|nope|nah"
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
    rf"(?:(?P<YES>(?P<outright>{YES})|y|confirm(?:ed)?"
    rf"|i confirm|that(?:['’]s| is) (?:right|correct)|correct|spot on)|(?P<NO>{NO}))"
)
_PLAIN = re.compile(_OPENING + _POLITE, re.IGNORECASE)
_LEADING = re.compile(
    _OPENING + r"(?:\s?[,.!;:]+\s*|\s[–—-]+\s*"
    r"|\s(?(outright)(?!(?:to|on|for)\b)"
    r"|(?=(?:i|that|it|they|those|these|please|thanks|sorry|not)\b)))(?P<rest>.*)",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(?:but|except|although|however|if|unless|apart|only|instead)\b|^[^.!]*\?", re.IGNORECASE
)
_DENIAL = re.compile(r"\b(?:not|wrong|mistake|(?:did|is|was|are|were)n['’]t)\b", re.IGNORECASE)
_CONTENT = re.compile(r"(?<!not )\b(?:right|correct|fine|ok|good|problem|worries)\b", re.I)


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


def _unless_contradicted(found: re.Match[str], clause: str) -> str | None:
    """“No, that's right” and “Yes, that's wrong” are neither."""
    if found["YES"]:
        return None if _DENIAL.search(clause) else "YES"
    return None if _CONTENT.search(clause) and not _DENIAL.search(clause) else "NO"
