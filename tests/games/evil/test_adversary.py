import pickle
import subprocess
import sys

import pytest

from pbmbot.errors import PbmError
from pbmbot.games.evil import adversary, rules
from pbmbot.games.words.lists import slurs
from pbmbot.games.words.marking import Marked


def game(*guesses):
    rows = []
    for guess in guesses:
        rows.append(Marked(guess, adversary.worst_replies(rows, guess)[0]))
    return rows


def test_the_host_looks_further_ahead_than_the_largest_class(solver):
    position = solver.position()
    replies = adversary.worst_replies([], "SOARE")
    assert replies == list(position.value_of("SOARE").worst)
    largest = len(rules.answers_left([Marked("SOARE", ".....")]))
    assert all(len(rules.answers_left([Marked("SOARE", marks)])) < largest for marks in replies)


def test_the_host_replies_in_mid_game():
    replies = adversary.worst_replies([Marked("FREER", "G....")], "FLAPS")
    assert replies == ["G....", "GG...", "GY..."]


def test_an_illegal_guess_gets_no_reply():
    with pytest.raises(PbmError, match="T is ruled out"):
        adversary.worst_replies([Marked("METER", ".G...")], "TEACH")


def test_perfect_play_wins_in_five(solver):
    rows = game("LEAPT")
    while not rules.won(rows):
        rows = game(*(row.word for row in rows), solver.position(rows).best())
    review = adversary.review(rows)

    assert review.summary == "Won in 5 guesses: perfect play."
    assert [row.better for row in review.rows] == [None] * 5
    assert review.rows[0].sentence == "LEAPT kept a win in 5."
    assert review.rows[-1].sentence == f"{rows[-1].word} won."


@pytest.mark.parametrize("opener", ["TRACE", "CRANE", "SCALD"])
def test_a_review_accounts_for_every_turn_over_five(solver, opener):
    rows = game(opener)
    while not rules.won(rows):
        rows = game(*(row.word for row in rows), rules.guesses_left(rows)[-1])
    review = pickle.loads(pickle.dumps(adversary.review(rows)))

    assert review.won
    assert review.score == len(rows) == 5 + review.lost > 5
    for played, row in enumerate(review.rows):
        assert row.answers == len(rules.answers_left(rows[:played]))
        assert bool(row.better) == bool(row.lost)
        if row.better:
            assert played + solver.position(rows[:played]).turns_with(row.better) == row.best_score


def test_a_review_says_what_would_have_kept_the_turn():
    review = adversary.review(game("TRACE"))
    assert review.rows[0].sentence == "TRACE lost 3 turns: LEAPT would have kept a win in 5."
    assert review.summary == "Stopped after 1 guess, with 3 turns lost. Perfect play wins in 5."


def test_a_game_with_no_guess_can_be_reviewed():
    assert adversary.review([]).summary == "No guess was played."


def test_no_slur_is_there_to_be_suggested(solver):
    assert slurs().isdisjoint(solver.words)


def test_the_host_can_import_all_that_it_needs_without_the_extra():
    script = (
        "import sys; sys.modules['numpy'] = sys.modules['numba'] = None\n"
        "from pbmbot.games.evil import adversary, review, rules\n"
        "print(adversary.installed()); adversary.warm_up()"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout == "False\n"
    assert "PbmError: Evil Wordle needs Numba" in ran.stderr
