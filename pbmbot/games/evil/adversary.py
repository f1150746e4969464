"""The host's side of a game. It can be imported without Numba."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pbmbot.errors import PbmError
from pbmbot.games.evil import openers, rules
from pbmbot.games.evil.review import Review, ReviewedRow
from pbmbot.games.words.marking import Marked

if TYPE_CHECKING:
    from pbmbot.games.evil.solver import Solver


def installed() -> bool:
    return bool(find_spec("numba"))


def require_solver() -> None:
    if not installed():
        raise PbmError("Evil Wordle needs Numba: run pip install '.[evil]' in the pbmbot checkout.")


def warm_up() -> None:
    """Compile or load the solver now, so that no reply has to wait for it."""
    _solver()
    openers.shipped()


def worst_replies(rows: Sequence[Marked], guess: str) -> list[str]:
    """Every set of marks after which a perfect player needs the most turns, sorted."""
    if reason := rules.refusal(guess, rows):
        raise PbmError(reason)
    value = _solver().position(rows).value_of(guess) if rows else openers.shipped()[guess]
    return list(value.worst)


def review(rows: Sequence[Marked]) -> Review:
    """Judge each guess of a game, finished or not, against perfect play."""
    reviewed = (_review_row(rows[:played], row) for played, row in enumerate(rows))
    return Review(tuple(reviewed), rules.won(rows))


def _review_row(before: Sequence[Marked], row: Marked) -> ReviewedRow:
    position = _solver().position(before)
    if before:
        turns, guess_turns = position.turns(), position.value_of(row.word).turns
        better = position.best() if guess_turns > turns else None
    else:
        best = openers.best()
        turns, guess_turns = best.turns, openers.shipped()[row.word].turns
        better = best.word if guess_turns > turns else None
    return ReviewedRow(
        number=len(before) + 1,
        word=row.word,
        marks=row.marks,
        answers=position.answer_count,
        best_score=len(before) + turns,
        score_after=len(before) + guess_turns,
        better=better,
    )


@cache
def _solver() -> "Solver":
    require_solver()
    from pbmbot.games.evil.solver import Solver

    return Solver.standard()
