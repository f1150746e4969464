"""What is read by rule, whatever the networks believe."""

from unittest.mock import patch

import pytest

from pbmbot.games.communal.reader import network
from tests.support.beliefs import believing
from tests.support.readings import brief, typed

LIST = "1. bread\n2. nymph\n5. chair\n\n"
LISTED = {1: {"BREAD": 1}, 2: {"NYMPH": 1}, 5: {"CHAIR": 1}}


def read(text, odds=None):
    with patch.object(network, "views", believing(odds or {})):
        return typed(text, "Re: Holly, round 2: Communal Don't Wordle", live=(1, 2, 5))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("house for 1 and chair for 2", "1 HOUSE 2 CHAIR"),
        ("Word 1 is sound. Word 2 is TOUGH.", "1 SOUND 2 TOUGH"),
        (f"{LIST}Change nymph to house", "1 BREAD 2 HOUSE 5 CHAIR"),
        (f"{LIST}PS Actually make word 2 house please", "1 BREAD 2 HOUSE 5 CHAIR"),
        (f"{LIST}Change 2 to house. Change house to mouse.", "1 BREAD 2 MOUSE 5 CHAIR"),
        (f"{LIST}1) Who is winning?\n2) Are plurals allowed?", "1 BREAD 2 NYMPH 5 CHAIR"),
        (f"{LIST}Am I allowed QUAFF for 5?", "1 BREAD 2 NYMPH 5 CHAIR"),
        (f"{LIST}Not my orders - are these valid?\n1. glyph", "1 BREAD 2 NYMPH 5 CHAIR"),
    ],
)
def test_plain_sentences_are_sure_and_questions_leave_a_list_alone(text, expected):
    assert brief(read(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Word 1 is sound. Word 2 is tough.",
        "Word 1 is sound. Word 2 is tablx.",
        "Word 1 is sound. Word 3 is table.",
        "Word 1 is sound. Word 2 is table. Word 1 is house.",
        "Word 1 is sound? Word 2 is table?",
        "1. bread\nWord 2 is short",
        "Make 2 house",
        "1. bread\n2. nymph\nChange 2 to house?",
        "Last week:\nhouse for 1 and chair for 2",
        f"A crane flew by.\n{LIST}Are these allowed?",
        f"{LIST}Change pesto to house",
        f"Change nymph to house\n{LIST}",
        f"Make 2 house\n{LIST}",
        "1. bread\n1. nymph\nhouse for 2 and chair for 5",
        f"{LIST}Am I allowed QUAFF instead?",
        f"{LIST}Am I allowed CHAIR?",
        f"{LIST}Is that allowed?",
        f"{LIST}Who is that for?",
        f"{LIST}2) Who is winning, I wonder.",
        f"{LIST}2) Or was that really girth?",
        f"{LIST}2) No?",
    ],
)
def test_anything_more_is_left_to_the_networks(text):
    assert read(text).orders == {}


@pytest.mark.parametrize(
    ("text", "expected", "checks"),
    [
        ("Is FJORD allowed for word 2?", "", ("FJORD",)),
        ("Is FJORD allowed for word 2?\n\nThanks,\nAnn", "", ("FJORD",)),
        ("Is FJORD allowed for 2? If so, that.", "2 fjord", ()),
        ("Can I play FJORD for 2, if allowed?", "2 FJORD", ()),
        ("Would FJORD be OK for 2?", "", ("FJORD",)),
        ("pesto for 1. Is FJORD allowed for 2?", "1 PESTO", ("FJORD",)),
        ("pesto for 1. Is FJORD OK for 2?", "1 PESTO", ("FJORD",)),
    ],
)
def test_a_question_about_a_word_is_a_sure_guess_only_if_it_is_a_request(text, expected, checks):
    reading = read(text, {1: {"PESTO": 1}, 2: {"FJORD": 1}})
    assert (brief(reading), reading.checks) == (expected, checks)


def test_a_question_under_a_list_and_some_talk_takes_no_guess_away():
    reading = read(f"What a week.\n{LIST}Am I allowed QUAFF for 5?", LISTED | {5: {"QUAFF": 1}})
    assert (brief(reading), reading.checks) == ("1 BREAD 2 NYMPH 5 CHAIR", ("QUAFF",))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{LIST}Please swap 2 and 1", "1 nymph 2 bread 5 CHAIR"),
        (f"{LIST}PS ignore that last one", "1 BREAD 2 NYMPH ?5"),
        (f"Ignore that last one.\n{LIST}", "1 BREAD 2 NYMPH 5 CHAIR"),
        ("1. bread\n\nSwap 2 and 5", "1 BREAD"),
        ("Backwards this time:\nbread\nnymph\nchair", "?"),
        (f"I reversed the car.\n{LIST}So: smoke, flame, fumes", "1 BREAD 2 NYMPH 5 CHAIR"),
        ("5. chair\n\nQuiz:\n1. pesto\n2. mirth\nPlease swap 1 and 2", "5 CHAIR"),
        ("bread\nnymph\nchair\nThe car went backwards.", "1 BREAD 2 NYMPH 5 CHAIR"),
        (f"{LIST}PS 1 and 2 are the wrong way round", "1 nymph 2 bread 5 CHAIR"),
        (f"{LIST}PS Ignore 2, it was a slip", "1 BREAD 5 CHAIR ?2"),
        (f"{LIST}PS Ignore 3.", "1 BREAD 2 NYMPH 5 CHAIR"),
        (f"{LIST}No, leave it.", "1 BREAD 2 NYMPH ?5"),
        (f"{LIST}Is CHAIN a word?", "1 BREAD 2 NYMPH 5 CHAIR"),
        ("1. bread\nScratch that. Try nymph for 2", "1 BREAD 2 NYMPH"),
        ("bread\nnymph\nChair", "1 bread 2 nymph 5 chair"),
        (f"Curry night, I'll have\n{LIST}", "?125"),
    ],
)
def test_a_list_that_is_swapped_turned_round_or_cut_short(text, expected):
    assert brief(read(text, LISTED)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bread\nHOUSE - reserve WATER\nchair", "1 bread 2 house 5 chair"),
        ("bread\nBLORP, or if that's not allowed MONEY\nchair", "1 bread 2 money 5 chair"),
        ("bread\nI have nothing else today\nchair", ""),
        ("bread\nHouse has nothing else in it\nchair", ""),
        ("bread\nHouse and garden are under water\nchair", ""),
        ("think house water", "1 think 2 house 5 water"),
        ("sorry about today", ""),
        ("think of it", ""),
        ("think house xqzvk", ""),
        ("bread\n'\nhouse\nthink", "1 BREAD 2 HOUSE 5 THINK"),
        ("think\nblorp\nhouse", "1 THINK 2 BLORP 5 HOUSE"),
    ],
)
def test_rows_or_words_are_counted_off_against_the_live_targets(text, expected):
    assert brief(read(text)) == expected


@pytest.mark.parametrize(
    ("subject", "body", "expected"),
    [
        ("Re: Holly, round 3: 1 bread 2 nymph", "", "1 BREAD 2 NYMPH"),
        ("1 bread 2 nymph Re: Holly, round 3: Communal Don't Wordle", "", "1 BREAD 2 NYMPH"),
        ("Re: Holly, round 3: problem with your orders (1 doubt, 2 blank)", "", ""),
        ("Re: Holly, round 3: grumble about 1 and CRANE for 2", "", ""),
        ("Re: Holly, round 3: guesses taken back", "", ""),
        (
            "Re: Holly, round 3: 1 bread 2 nymph",
            "Hi\n\nOn 08/01/2027 19:05, Ann Lee wrote:\n> Hello",
            "",
        ),
    ],
)
def test_guesses_typed_into_our_subject_are_read(subject, body, expected):
    with patch.object(network, "views", believing({})):
        assert brief(typed(body, subject, live=(1, 2, 5))) == expected


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("Is CHAIN a word?", {5: {"CHAIN": 1}}, ""),
        ("What a week.\n2. nymph\nChange nymph to mirth", {2: {"MIRTH": 1}}, "2 MIRTH"),
        ("I'll have house for 1", {1: {"HOUSE": 0.8}}, "1 HOUSE"),
        ("1 pesto\nTry house for 2", {1: {"PESTO": 1}, 2: {"HOUSE": 0.8}}, "1 PESTO 2 HOUSE"),
        ("bread\n'\nmirth or girth\nchair", {}, "1 bread 5 chair ?2"),
    ],
)
def test_forms_beside_a_little_more_than_the_rules_take(text, odds, expected):
    assert brief(read(text, odds)) == expected
