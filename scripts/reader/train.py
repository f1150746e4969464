"""Teaches the reader's networks from labelled mail, and writes weights.npz or answers.npz.

    python -m scripts.reader.train [--afresh] [--answers]

It learns from the mail in mail/ and in tests/reader/batches/, and from mail that composed.py makes
up. It goes on from the weights that are there, which takes an hour. After a change to the
networks' shape or to the ties in features.py, start afresh, for 40 rounds and not 16.

It needs PyTorch, and a core for each network. It keeps 3 GB of work in build/reader/ until it is
done, so a run that is cut off goes on from there.
"""

import gc
import multiprocessing
import os
import pickle
import random
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from pbmbot.games.communal.reader import network
from scripts.reader.examples import Example, Varier
from scripts.reader.model import Batch, Network
from tests.support.batches import BATCHES, load

MAIL = Path(__file__).with_name("mail")
WORK = Path("build/reader")
NETWORKS = 2
FILE = network.FOR_ANSWERS if "--answers" in sys.argv else network.FOR_ORDERS
AFRESH = "--afresh" in sys.argv
ROUNDS, RATE = (40, 0.004) if AFRESH else (16, 0.0015)
VARIATIONS = 10 if AFRESH else 8
"""Of the whole mail. A round of training goes through one."""
COMPOSED = 3000
"""Mails that are made up afresh for each variation."""
LEAST_USES = 5
BATCH = 1500
"""Tokens."""
DECAY = 0.15
STEP = 1 / 128
"""Weights are rounded to this, which halves the file."""


class Batcher:
    def __init__(self, examples: list[Example]) -> None:
        """A word that has been seen only as a guess gets no vector of its own."""
        counts = Counter(
            trait
            for one in examples
            for trait in {
                trait
                for own, offered in zip(one.seen.traits, one.offered, strict=True)
                for trait in own[int(offered) :]
            }
        )
        self.traits = ["<unknown>", *sorted(t for t, n in counts.items() if n >= LEAST_USES)]
        self.places = {trait: at for at, trait in enumerate(self.traits)}
        fives = {t[:3] for one in examples for t in one.seen.traits if t[3] == "<word 5 True>"}
        self.fives = self.placed(sorted(five for five in fives if five[0] in self.places))
        self.ties = examples[0].seen.ties.shape[-1]
        self.rarity = np.array([0.04 + 4 / (10 + counts[trait]) for trait in self.traits])

    def placed(self, traits: list[tuple[str, ...]]) -> np.ndarray:
        return np.array([[self.places.get(trait, 0) for trait in own] for own in traits])

    def variation(self, varier: Varier, seed: int) -> list[Example]:
        return [
            replace(one, places=self.placed(one.seen.traits), seen=replace(one.seen, traits=[]))
            for one in varier.examples(seed, COMPOSED)
        ]

    def blurred(self, one: Example, rng: np.random.Generator) -> np.ndarray:
        """Some words become unknown, and some guesses become words that are mostly talk."""
        traits = one.places.copy()
        lost = rng.random(len(traits)) < self.rarity[traits[:, 0]]
        traits[lost & one.seen.words, 0] = 0
        swapped = one.offered & (rng.random(len(traits)) < 0.12)
        traits[swapped, :3] = rng.choice(self.fives, swapped.sum())
        return traits

    def batches(self, examples: list[Example], seed: int) -> Iterator[Batch]:
        rng, groups = np.random.default_rng(seed), [[]]
        for one in sorted(examples, key=lambda one: len(one.offered) + rng.random()):
            if len(groups[-1]) * (len(one.offered) + 15) > BATCH:
                groups.append([])
            groups[-1].append(one)
        random.Random(seed).shuffle(groups)
        return (self.batch(group, [self.blurred(one, rng) for one in group]) for group in groups)

    def batch(self, group: list[Example], traits: list[np.ndarray]) -> Batch:
        length = -(-max(map(len, traits)) // 3) * 3

        def padded(rows: list[np.ndarray], kept: int = 0, filling: int = 0) -> torch.Tensor:
            """The last `kept` values of a row stay at its end."""
            whole = np.full((len(rows), length + kept, *rows[0].shape[1:]), filling, rows[0].dtype)
            for into, row in zip(whole, rows, strict=True):
                into[: len(row) - kept], into[length:] = np.split(row, [len(row) - kept])
            return torch.from_numpy(whole)

        return Batch(
            traits=padded(traits),
            echoes=padded([one.seen.echoes for one in group], filling=-1),
            words=padded([one.seen.words for one in group]),
            offered=padded([one.offered for one in group]),
            unplaced=torch.tensor(
                [-1 if o.unplaced is None else o.unplaced for o in group]
            ).float(),
            asks=torch.tensor([one.asks for one in group]),
            mail=torch.tensor([at for at, one in enumerate(group) for _ in one.guess]),
            ties=padded([row for one in group for row in one.seen.ties]).float(),
            ranks=torch.from_numpy(np.concatenate([one.seen.ranks for one in group])),
            guess=padded([row for one in group for row in one.guess], kept=2),
            reserve=padded([row for one in group for row in one.reserve], kept=1),
            verdict=torch.from_numpy(np.concatenate([one.verdict for one in group])),
        )


def keep(name: str, value: Any) -> None:
    (part := WORK / f"{name}.{os.getpid()}").write_bytes(pickle.dumps(value))
    part.replace(WORK / name)


def kept(name: str, make: Callable[[], Any]) -> Any:
    if not (WORK / name).exists():
        keep(name, make())
    return pickle.loads((WORK / name).read_bytes())


def load_shipped(learner: Network, number: int, batcher: Batcher) -> None:
    """A trait that is new starts with no effect, as an unknown one has."""
    state = learner.state_dict()
    with np.load(FILE) as file:
        own = (name for name in state if f"{number} {name}" in file)
        state |= {name: torch.from_numpy(file[f"{number} {name}"]) for name in own}
        places = {trait: at for at, trait in enumerate(file["traits"].tolist())}
    state["vectors.weight"] = state["vectors.weight"][[places.get(t, 0) for t in batcher.traits]]
    learner.load_state_dict(state)


def train(number: int, batcher: Batcher, varier: Varier) -> network.Weights:
    torch.set_num_threads(1)
    torch.manual_seed(number)
    learner = Network(len(batcher.traits), batcher.ties)
    if not AFRESH:
        load_shipped(learner, number, batcher)
    optimiser = torch.optim.AdamW(
        learner.parameters(), RATE, (0.9, 0.98), weight_decay=DECAY, fused=True
    )
    saved = f"network {number}"
    first, *states = kept(saved, lambda: (0, learner.state_dict(), optimiser.state_dict()))
    learner.load_state_dict(states[0])
    optimiser.load_state_dict(states[1])
    for turn in range(first, ROUNDS):
        # The networks start far apart, so that each makes its own share of the variations.
        seed = (turn + number * VARIATIONS // NETWORKS) % VARIATIONS
        examples = kept(f"variation {seed}", partial(batcher.variation, varier, seed))
        batches, total = list(batcher.batches(examples, number * ROUNDS + turn)), 0.0
        for step, batch in enumerate(batches):
            done = (turn + step / len(batches)) / ROUNDS
            optimiser.param_groups[0]["lr"] = RATE * min(done * 60 + 0.02, 1, 1.3 * (1 - done))
            loss = learner.loss(batch)
            optimiser.zero_grad()
            (loss / 100).backward()
            torch.nn.utils.clip_grad_norm_(learner.parameters(), 1)
            optimiser.step()
            total += loss.item()
        keep(saved, (turn + 1, learner.state_dict(), optimiser.state_dict()))
        print(f"Network {number}, round {turn + 1}: loss {total / len(examples):.3f}", flush=True)
    return {
        f"{number} {name}": (np.round(value.numpy() / STEP) * STEP).astype(np.float16)
        for name, value in learner.state_dict().items()
        if not name.startswith("hint")
    }


def main() -> None:
    os.environ["ONEDNN_PRIMITIVE_CACHE_CAPACITY"] = "8000"
    gc.set_threshold(200_000)
    paths = [*sorted(BATCHES.glob("*.txt")), *sorted(MAIL.glob("*.json"))]
    mails = [mail for path in paths for mail in load(path)]
    # Replies to a receipt are few and short, so they are gone through twice.
    varier = Varier([*mails, *(mail for mail in mails if mail.context)])
    WORK.mkdir(parents=True, exist_ok=True)
    batcher = kept("traits", lambda: Batcher(list(varier.examples(0, COMPOSED // 5))))
    with multiprocessing.Pool(NETWORKS) as pool:
        learnt = pool.map(partial(train, batcher=batcher, varier=varier), range(NETWORKS))
    weights = {name: value for one in learnt for name, value in one.items()}
    np.savez_compressed(FILE, traits=batcher.traits, **weights)
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
