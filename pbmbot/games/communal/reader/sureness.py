"""Whether the network's choice is sure. The more else the mail says, the likelier it has to be."""

from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from pbmbot.games.communal.reader.cues import SECOND_THOUGHTS
from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.odds import (
    BEYOND_DOUBT,
    CERTAIN,
    LIKELY,
    MOSTLY,
    PROBABLE,
    SURE,
    WORTH_ASKING,
)
from pbmbot.games.communal.reader.sections import Section
from pbmbot.games.communal.reader.shapes import Shape
from pbmbot.games.communal.reader.tokens import Sentence, Token
from pbmbot.replies.vocabulary import resembles

if TYPE_CHECKING:
    from pbmbot.games.communal.reader.network import View

_BEFORE_THE_OLD = ("not", "from", "change", "replace", "than")


def is_sure(
    lists: Lists, target: int, view: "View", guess: Token, shape: Shape, chosen: Collection[Token]
) -> bool:
    """`chosen` has the word that was picked for each target."""
    text, prose = lists.text, shape in (Shape.SENTENCE, Shape.LONE)
    old = _replaced(lists, target, guess.sentence)
    own = {token for token in view.guess if token.word == guess.word or token in old}
    share = sum(view.guess[token] for token in own)
    taken = {*chosen, *old, *(token for token, p in view.reserve.items() if p >= LIKELY)}
    rivalled = any(_may_replace(t, guess) for t in view.guess if t not in taken)
    talk = [*_talk(lists, taken)]
    if any(token.at > guess.at and token.text in SECOND_THOUGHTS for token in talk):
        return share >= BEYOND_DOUBT
    if prose and talk and (rivalled or guess.tag != "w"):
        return share >= BEYOND_DOUBT
    if rivalled or target not in text.context.open_targets:
        return share >= CERTAIN
    if prose or shape is Shape.REMARK or guess.tag != "w":
        return share >= (SURE if talk else PROBABLE)
    # An item of a list may look odd, so long as the list is orders and it has no serious rival.
    others = sum(p for t, p in view.guess.items() if t.tag == "w" and t not in own)
    is_ordered = view.none < WORTH_ASKING and view.unclear < LIKELY
    return is_ordered and share >= MOSTLY and others < 1 - SURE


def _replaced(lists: Lists, target: int, sentence: Sentence) -> set[Token]:
    """Old guesses: in “PESOS, not PESTO”, or in the list above a sentence that changes it."""
    changes = any(token.text in SECOND_THOUGHTS for token in sentence.tokens)
    start = sentence.tokens[0].at if changes else 0
    old = {word for word, own in lists.items.items() if own == target and word.at < start}
    pairs = pairwise(lists.text.tokens)
    return old | {word for before, word in pairs if before.text in _BEFORE_THE_OLD}


def _talk(lists: Lists, taken: Collection[Token]) -> Iterator[Token]:
    """What is left of each sentence that has more than guesses, their names and plain words."""
    for sentence in lists.text.sentences:
        rest = [token for token in sentence.tokens if token not in taken]
        if any(token.tag == "t" for token in rest) and _is_in_the_body(rest[0]):
            yield from rest


def _is_in_the_body(token: Token) -> bool:
    return token.row.section is Section.BODY and not token.row.polite


def _may_replace(token: Token, guess: Token) -> bool:
    """It is like the guess, or is a possible guess beside it or after it."""
    if not (token.known and _is_in_the_body(token)):
        return False
    near = token.at > guess.at or token.sentence is guess.sentence
    like = token.word == guess.word or resembles(token.word, guess.word)
    return like or (near and token.tag == "w")
