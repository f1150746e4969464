"""The forms in which a guess can be sure, as patterns over the tags of the tokens round it."""

import re
from collections.abc import Collection
from enum import Enum

from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.sections import Origin, Section
from pbmbot.games.communal.reader.tokens import Token
from pbmbot.replies.vocabulary import GIVEN_NAMES, GRAMMATICAL, ORDINAL, REMARKS

_THEN = r"[-.)]*(?:\([^()¶x]*\)-?|n-)?¶?"
_OPENERS = ("i'd", "i'll", "let's", "please", "could", "can", "change")
"""A plain clause may start with one of these, after other talk."""
_VERBS = "is isn't was wasn't has had would won't might looks seems".split()
"""A numbered word before one of these may only be spoken of: “5. LIVID is too risky”."""
_HEDGES = ("they", "later", "working", "allowed")


class Shape(Enum):
    """In a pattern, _ is the guess, N a name of its target, and c the guess for another target."""

    NUMBERED = rf"(?:¶[-(l.]*N,|[-¶c,.()][l.]*N){_THEN}_"
    PARALLEL = rf"N{_THEN}_.*n{_THEN}c|n{_THEN}c.*N{_THEN}_"
    REMARK = r"¶[-(l.]*N[-.()][^¶wx]*_[^¶w]*¶"
    SENTENCE = r"[-¶.,][plnwc()]*(?:N\.?[-plwn(),]*_|_(?:[-plw(,]|l\.)*N)"
    LONE = r"[-¶.,][pl]*_[pl]*[-¶.,(]"
    LIST = "told by its length"


def shape_of(lists: Lists, word: Token, target: int, chosen: Collection[Token]) -> Shape | None:
    text, row = lists.text, word.row
    if row.origin is Origin.ASTRAY or row.section is not Section.BODY:
        return None
    if _may_be_a_remark(lists, word):
        return None
    whole = {lists.listed.get(other) for other in chosen} >= {*lists.listed.values()}
    if whole and lists.listed.get(word) == target and row.origin is Origin.FRESH:
        # It may end in the writer's name, or be qualified.
        first, last = (end(lists.listed, key=lambda token: token.at) for end in (min, max))
        named = last.text in GIVEN_NAMES and last.row.apart
        signed = last.typed.istitle() and (named or not first.typed.istitle())
        but = "but" in last.sentence.plain.rpartition(last.text)[2].split()
        return None if signed or but else Shape.LIST
    if row.answers and row.under == target and word is text.rows[row][0]:
        return Shape.NUMBERED
    # “Change mirth to girth” names a target by the guess that was listed for it.
    given = {e.word.word: e.word for e in lists.entries[:50] if e.word and e.name.number == target}
    ordinals = {token.number for token in text.tokens[:400] if ORDINAL.fullmatch(token.text)} - {0}
    clear = text.context.is_clear_ordinal(target) or ordinals == {*text.context.open_targets}

    def tag(token: Token) -> str:
        if token is word or token in chosen:
            return "_" if token is word else "c"
        if token.number == target:
            # Not so “1st prize”, or “these two edits”.
            adjoins = token.at + 1 == word.at and text.tokens[token.at - 1].tag not in "l"
            ordinal = ORDINAL.fullmatch(token.text)
            listed = len(lists.entries) > 2 and any(entry.name is token for entry in lists.entries)
            counts = adjoins and token.kind != "digit" and not listed
            hour = text.tokens[token.at - 1].text == "at"
            return "n" if counts or hour or (ordinal and not clear) else "N"
        if given.get(token.word, token) is not token:
            return "N"
        if token.text in ("last", "old") or (
            token.typed[:1].isupper() and token.text.endswith("'s")
        ):
            return "x" if text.tokens[token.at - 1].tag == "(" else token.tag
        return (
            ","
            if token.text in _OPENERS or (token.text, token.at) == ("and", word.at + 1)
            else token.tag
        )

    tags = "¶" + "".join(map(tag, text.tokens[max(0, word.at - 60) : word.at + 60]))
    shape = next((shape for shape in Shape if re.search(shape.value, tags)), None)
    if re.search(r"¶[-l]*N-*_(?:[-n]+w|w)[-nw]*¶", tags):
        return None  # A row of a table.
    if shape in (Shape.NUMBERED, Shape.PARALLEL) and text.tokens[word.at + 1].text in _VERBS:
        return None
    if shape is Shape.LONE and text.context.only_target != target:
        return None
    return None if shape in (Shape.SENTENCE, Shape.LONE) and _is_hedged(lists, word) else shape


def _may_be_a_remark(lists: Lists, word: Token) -> bool:
    """It says that there is no guess, or is talk, and the one word of a list in small letters."""
    odd = word.text in GRAMMATICAL | REMARKS or len(word.word) != 5
    own = lists.numbered if word in lists.numbered else lists.listed
    quiet = {item for item in own if not item.typed.isupper()}
    return word.declines or (odd and len(own) > 1 and quiet == {word})


def _is_hedged(lists: Lists, word: Token) -> bool:
    """“Word 1 is pesto” needs capitals, or another like it, or to be called a guess."""
    tokens, said = lists.text.tokens, [t for t in word.sentence.tokens if t.at < word.at]
    stated = sum(t.text == "is" and tokens[t.at - 1].tag == "n" for t in tokens[:400])
    bare = tokens[word.at - 1].text == "is" and not word.loud and stated == 1
    remark = word.tag != "w" and (word.text in REMARKS or not word.known)
    talk = remark and sum(t.kind in ("word", "digit") for t in word.sentence.tokens) > 1
    clause = said[max((at for at, t in enumerate(said) if t.text in _OPENERS), default=0) :]
    return (
        talk
        or (bare and "offer" not in word.sentence.cues)
        or any(t.cue in _HEDGES for t in clause)
    )
