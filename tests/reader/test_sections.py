"""Which section of a mail each row is put in."""

import pytest

from pbmbot.games.communal.reader import Context
from pbmbot.games.communal.reader.sections import Section, divide, rows_of
from pbmbot.replies.manners import Manners


def rows(text):
    context, manners = Context(game="Holly"), Manners("Ann Lee")
    found = rows_of(list(enumerate(text.split("\n"))), context, manners)
    divide(found, context, manners)
    return found


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Dear Pat:\n1 pesto\n\nHolly was fun:\n\nMorning Pat\n2 mirth", Section.BODY),
        ("Diplomacy:\nA Ven holds\nWord 1:\npesto", Section.GAME),
        ("Diplomacy:\nA Ven holds\n1:pesto 2: mirth", Section.GAME),
        ("Holly:\n1 pesto\n\nBob's:\n1 crane", Section.PERSON),
        ("Holly:\n1 pesto\nRailway Rivals\n1 crane", Section.GAME),
        ("Ivy (round 1)\n1 crane", Section.GAME),
        ("Ivy\n1 crane", Section.BODY),
        ("Bob's guesses:\n1 crane", Section.PERSON),
        ("Diplomacy:\nA Ven holds\n1pesto 2: mirth", Section.GAME),
        ("Ann Lee\n\nWord 1:\npesto\nWord 2:\nWord 3:\nmirth", Section.BODY),
        ("It rained.\nAnn Lee\n1 pesto\n\n2 mirth", Section.BODY),
        ("It rained.\nAnn Lee\nWord 1:\n2 pesto", Section.BODY),
        ("It rained.\nAnn Lee\n2 Mount", Section.SIGNATURE),
    ],
)
def test_the_section_of_the_last_row(text, section):
    assert rows(text)[-1].section is section


def test_a_list_is_set_aside_only_under_a_heading_of_something_else():
    assert [row.set_aside for row in rows("Menu:\n1 pesto\n2 pasta")] == [False, True, True]
    assert not any(row.set_aside for row in rows("Holly:\n1 pesto\nMenu: soup"))
