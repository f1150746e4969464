"""Tom and Una share an address, and play in Holly and Ivy. The GM is Pat, or may be Holly."""

import pytest

from pbmbot.lines import Letter, Line
from pbmbot.replies.headings import Headings


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Tom, Holly:", {"tom", "holly"}),
        ("Tom, for Holly", {"tom", "holly"}),
        ("Holly (Una)", {"una", "holly"}),
        ("Tom's Ivy orders", {"tom", "ivy"}),
        ("Pat, Ivy orders", {"ivy"}),
        ("Pat, orders for Ivy please.", {"ivy"}),
        ("Holly, these are for Ivy.", {"ivy"}),
        ("Hi Holly, these are for Ivy", {"ivy"}),
        ("Hi, Ivy orders:", {"ivy"}),
        ("Dear Holly,", set()),
        ("Hi Holly", set()),
        ("Holly, here are my words:", set()),
    ],
)
def test_a_heading_names_games_and_players_but_not_whoever_is_spoken_to(line, names):
    letter = Letter((Line(line), Line("1 crane"), Line("2 vivid")))
    sections = Headings({"holly", "ivy", "tom", "una"}).sections(letter, {})
    assert {name for section in sections for name in section.names} == names


@pytest.mark.parametrize(
    ("line", "elsewhere"),
    [
        ("These are for Jotto.", True),
        ("Pat, those were meant for Railway Rivals:", True),
        ("The following are for the Quiz", True),
        ("These are for Ivy.", False),
        ("These are for Don’t Wordle.", False),
        ("These are for Round Two:", False),
        ("These are for next week.", False),
        ("These are my Christmas Guesses:", False),
    ],
)
def test_a_line_may_point_to_a_game_that_is_not_hosted(line, elsewhere):
    assert Headings({"holly", "ivy"}).points_elsewhere(line) == elsewhere
