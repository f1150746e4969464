"""Says, for each target, how probable it is that each word of a text is its guess.

A few small recurrent networks each give a view, and their views are averaged. A network reads the
text once by itself, and then twice for each target. Between those two readings it sees what it made
of each word for the other targets, and where the word came earlier.

A reply to guesses that were shown has networks of its own, of the same shape. scripts/reader/
learns both sets from labelled mail, with a copy of `_view` that PyTorch can run.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pbmbot.games.communal.reader.features import Features, features
from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.tokens import Token

FOR_ORDERS, FOR_ANSWERS = (Path(__file__).with_name(f"{n}.npz") for n in ("weights", "answers"))
Array = NDArray[np.float32]
Weights = dict[str, Array]


@dataclass
class View:
    """Probabilities, for one target."""

    guess: dict[Token, float]
    none: float
    unclear: float
    """That a person would have to ask about this target."""
    unplaced: float
    """That they would have to ask, and could not say about which target."""
    reserve: dict[Token, float]
    yes: float
    """That the text confirms the guess that was shown for this target."""
    no: float


@cache
def shipped(path: Path = FOR_ORDERS) -> tuple[dict[str, int], Weights]:
    """Each trait's place in the table of vectors, and the weights, by way and by network."""
    stacks = defaultdict[str, list[Array]](list)
    with np.load(path) as file:
        for key in (key for key in file.files if key != "traits"):
            stacks[key.partition(" ")[2]].append(file[key].T)
        places = {trait: at for at, trait in enumerate(file["traits"].tolist())}
    weights = {name: np.array(stack, np.float32) for name, stack in stacks.items()}
    for name in [name for name in weights if name.endswith("_l0")]:
        weights[name] = np.stack([weights[name], weights.pop(f"{name}_reverse")])
    return places, weights


def views(lists: Lists, targets: Sequence[int]) -> dict[int, View]:
    places, weights = shipped(FOR_ANSWERS) if lists.text.context.shown else shipped()
    seen = features(lists, targets)
    traits = np.array([[places.get(trait, 0) for trait in own] for own in seen.traits])
    *parts, unplaced = (part.mean(0).tolist() for part in _view(weights, traits, seen))
    words = [token for token in lists.text.tokens if token.word]
    return {
        target: View(
            guess={word: guess[word.at] for word in words},
            none=guess[-2],
            unclear=guess[-1],
            unplaced=unplaced,
            reserve={word: spare[word.at] for word in words},
            yes=yes,
            no=no,
        )
        for target, guess, spare, (yes, no, _) in zip(targets, *parts, strict=True)
    }


def _view(weights: Weights, traits: NDArray[np.intp], seen: Features) -> tuple[Array, ...]:
    """Values are by network, by target and by token."""

    def layer(name: str, values: Array) -> Array:
        return values @ weights[f"{name}.weight"][:, None] + weights[f"{name}.bias"][:, None, None]

    vectors = weights["vectors.weight"][..., traits].sum(-1).swapaxes(1, 2)[:, None]
    read = _lstm(weights, "second", _lstm(weights, "first", vectors))
    # In an unnumbered list, a guess has as many guesses before it as its target has targets.
    offered = seen.words[:, None] * _sigmoid(layer("offered", read))
    sums = offered.cumsum(2)
    counts = np.concatenate([sums - offered, sums[:, :, -1:] - sums], -1)
    lag = (counts - seen.ranks[:, None]).clip(-2, 2)
    ties = np.concatenate([[seen.ties] * len(lag), lag, abs(lag)], -1, dtype=np.float32)
    given = layer("shared", read) + layer("ties", ties)
    draft = _lstm(weights, "draft", np.tanh(given))
    own = np.tanh(layer("message", draft))
    echoed = [own[:, :, at] * (at >= 0)[:, None] for at in seen.echoes.T]
    heard = np.concatenate([draft, own.sum(1, keepdims=True) - own, *echoed], -1)
    final = _lstm(weights, "final", np.tanh(given + layer("heard", heard)))
    scores = layer("point", np.concatenate([final, ties], -1))
    scores[:, :, ~seen.words] = -99
    whole = layer("whole", final.max(2, keepdims=True))[:, :, 0]
    return (
        _softmax(np.concatenate([scores[..., 0], whole[..., :2]], -1)),
        _softmax(np.concatenate([scores[..., 1], whole[..., 2:3]], -1)),
        _softmax(whole[..., 4:]),
        _sigmoid(whole[..., 3].mean(1)),
    )


def _lstm(weights: Weights, name: str, values: Array) -> Array:
    """A two-way LSTM, as PyTorch defines it. Both ways, and all the networks, go in step."""
    inward, around, bias, more = (
        weights[f"{name}.{part}_l0"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    steps = np.stack([values, values[:, :, ::-1]]) @ inward[:, :, None]
    steps += (bias + more)[:, :, None, None]
    size = around.shape[2]
    state = cell = np.zeros((*steps.shape[:3], size), np.float32)
    states = []
    for step in np.moveaxis(steps, 3, 0):
        gates = step + state @ around
        opened, fresh = _sigmoid(gates), np.tanh(gates[..., 2 * size : 3 * size])
        cell = opened[..., size : 2 * size] * cell + opened[..., :size] * fresh
        state = opened[..., 3 * size :] * np.tanh(cell)
        states.append(state)
    forward, backward = np.stack(states, 3)
    return np.concatenate([forward, backward[:, :, ::-1]], -1)


def _sigmoid(values: Array) -> Array:
    shares: Array = np.tanh(values * 0.5) * 0.5 + 0.5
    return shares


def _softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Array = odds / odds.sum(-1, keepdims=True)
    return shares
