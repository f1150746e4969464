"""What the network is told about a text. Retrain it after any change to what comes out of here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pbmbot.games.communal.reader.cues import CHAT, CUES
from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.tokens import Text, Token
from pbmbot.games.words.lists import word_list
from pbmbot.replies.vocabulary import GIVEN_NAMES, resembles


@dataclass
class Features:
    traits: list[tuple[str, ...]]
    """By token. The network has learnt a vector for each trait that it met often enough."""
    ties: NDArray[np.bool_]
    """By target and token: how the one bears on the other."""
    echoes: NDArray[np.intp]
    """By token: an earlier token that is the same word, and one that is like it, or else -1."""
    words: NDArray[np.bool_]
    """By token: whether it could be a guess."""
    ranks: NDArray[np.intp]
    """By target: how many live targets come before it, and how many after."""


def features(lists: Lists, targets: Sequence[int]) -> Features:
    text, listed = lists.text, lists.listed
    context, tokens = text.context, text.tokens
    live, shown = context.open_targets, context.shown
    number, under, place = np.array([(t.number, t.row.under, listed.get(t, 0)) for t in tokens]).T
    ranks = [(sum(t < target for t in live), sum(t > target for t in live)) for target in targets]
    words = np.array([token.word for token in tokens])
    entry = np.zeros_like(number)
    for found in lists.entries:
        entry[found.word.at if found.word else []] = found.name.number
    starts = [s.tokens[0].at for s in text.sentences]
    sentence = np.repeat(starts, np.diff([*starts, len(tokens)]))
    latest = number[np.maximum.accumulate(np.where(number, np.arange(len(tokens)), 0))]
    ties = np.zeros((len(targets), len(tokens), 34), bool)
    for into, target, (before, after) in zip(ties, targets, ranks, strict=True):
        spanned = (number > 0) & (number < target) & (np.roll(number, -2) > target)
        named = np.bincount(sentence, number == target)[sentence] > 0
        into.T[:12] = (
            *(number == target, number > target, spanned, number == before + 1),
            *(number > before, number > after, under == target, place == target),
            *(entry == target, entry > 0, named, latest == target),
        )
        filed, asked = context.on_file.get(target), shown.get(target)
        if filed and filed != asked:
            into.T[12:14] = _likeness(tokens, filed)
        into[:, 14:24] = (
            *(target in live, target == context.only_target, target in number, target in entry),
            *(before == 0, after == 0, before == after, len(live) > 2, len(live) > 5, target % 2),
        )
        if shown:
            into.T[24] = np.isin(words, [*shown.values()])
            into[:, 25:27] = True, filed not in (None, asked)
        if asked:
            turn = sorted(shown).index(target) + 1
            into.T[27:30] = *_likeness(tokens, asked), number == turn
            into[:, 30:] = True, turn == 1, turn == len(shown), len(shown) > 2
    echoes = _echoes(tokens)
    traits = [_traits(token, text, echoes[token.at]) for token in tokens]
    return Features(traits, ties, np.array(echoes), words != "", np.array(ranks))


def _likeness(tokens: list[Token], guess: str) -> tuple[list[bool], list[bool]]:
    """Which tokens are the guess, and which are like it."""
    return [t.word == guess for t in tokens], [resembles(t.word, guess) for t in tokens]


def _echoes(tokens: list[Token]) -> list[tuple[int, int]]:
    """A change cites the guess that it replaces, or is mostly like it."""
    found: list[tuple[int, int]] = [(-1, -1)] * len(tokens)
    fives = [token for token in tokens if len(token.word) == 5]
    for place, token in enumerate(fives):
        earlier = fives[max(0, place - 24) : place]
        same = (t.at for t in earlier if t.word == token.word)
        like = (t.at for t in reversed(earlier) if resembles(t.word, token.word))
        found[token.at] = (next(same, -1), next(like, -1))
    return found


def _traits(token: Token, text: Text, echoes: tuple[int, int]) -> tuple[str, ...]:
    """The first three say which word it is, so that training can put another in its place."""
    context, row, said, typed = text.context, token.row, token.text, token.typed
    person = "writer" if said in context.writer.lower().split() else said in GIVEN_NAMES
    stem = said[:4] if len(said) > 5 or len(said) == 4 else ""
    stars = row.text[token.start - 1 : token.start] == "*", row.text[token.end :][:1] == "*"
    return (
        "<game>" if said == context.game.lower() else said[:12] if token.kind != "link" else "",
        f"<sort {CUES.get(said)} {said in CHAT} {token.word in _common()} {person}>",
        f"<stem {stem if token.kind == 'word' else ''}>",
        f"<{token.kind} {len(token.word)} {token.known}>",
        f"<case {typed.isupper()} {typed.istitle()} {token.loud} {len(token.word) == 5}>",
        f"<number {token.number and token.number in context.open_targets} stars {stars}>",
        f"<row {row.section.value} {row.polite} {row.apart and token is text.rows[row][0]}>",
        f"<from {row.origin.value} {row.answers} echoes {echoes[0] < 0} {echoes[1] < 0}>",
    )


@cache
def _common() -> frozenset[str]:
    return frozenset(word_list("targets"))
