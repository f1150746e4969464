"""How a text is tagged, and split into sentences and lists."""

import pytest

from pbmbot.games.communal.reader import Context
from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.sections import Row
from pbmbot.games.communal.reader.tokens import Text


def lexed(text):
    return Text([Row(text)], Context())


@pytest.mark.parametrize(
    ("text", "guesses"),
    [
        ("A crane by the house", "CRANE"),
        ("A crane by the HOUSE", "CRANE HOUSE"),
        ("It was a cranx", ""),
        ("A new BICYCLE", ""),
        ("1 house 2 peso", "HOUSE PESO"),
        ("1 pesto 2 hours", "PESTO"),
        ("1 pesto 2 HOURS", "PESTO HOURS"),
        ("1 pesto 2 DAYS", "PESTO"),
        ("word 1 house", "HOUSE"),
        ("guess 1 house guess 2 guess", "HOUSE GUESS"),
        ("1st house", "HOUSE"),
        ("#1 house target 2 house", "HOUSE HOUSE"),
        ("5brief7terse", "BRIEF TERSE"),
        ("Camel1 Horse2", "CAMEL HORSE"),
        ("1 pest0", ""),
        ("1 house and 2 peso", "HOUSE PESO"),
        ("MOISTJ", "MOIST"),
        ("Ask MANOJJ", ""),
        ("Provisionally CRANX", "CRANX"),
        ("Bison's my 2 and yokel'll do for 3", "BISON YOKEL"),
        ("There's Peter's, and Sarah's", ""),
        ("funky@2 disco@6 crane@example.org", "FUNKY DISCO"),
    ],
)
def test_the_words_that_are_likelier_guesses_than_talk(text, guesses):
    assert [token.word for token in lexed(text).tokens if token.tag == "w"] == guesses.split()


@pytest.mark.parametrize(
    ("above", "row", "tag"),
    [
        ("2.", Row("house", apart=False), "w"),
        ("2.", Row("house", apart=True), "t"),
        ("2.", Row("hello", apart=False, polite=True), "t"),
        ("Our old", Row("house", apart=False), "t"),
    ],
)
def test_an_everyday_word_straight_under_a_number_is_a_guess(above, row, tag):
    assert Text([Row(above), row], Context()).rows[row][0].tag == tag


def test_a_word_in_a_guesss_place_is_no_cue():
    assert "later" in lexed("I will send it later").sentences[0].cues
    assert "later" not in lexed("I will send LATER").sentences[0].cues


def test_a_sentence_keeps_its_quotation_marks():
    said = [sentence.text for sentence in lexed('"Oh dear." It rained').sentences]
    assert said == ['"Oh dear."', "It rained"]


def test_a_sentence_that_never_ends_is_cut():
    assert max(len(sentence.tokens) for sentence in lexed("so " * 1000).sentences) <= 101


def test_a_number_above_its_word_is_no_empty_entry():
    rows = [Row("1."), Row("pesto"), Row("2.")]
    assert Lists(Text(rows, Context())).empty == {2}


@pytest.mark.parametrize(("middle", "targets"), [("blank", [1, 3]), ("BLANK", [1, 2, 3])])
def test_a_word_in_capitals_holds_no_place_in_a_list(middle, targets):
    text = Text([Row(f"pesto, {middle}, mirth")], Context(live=(1, 2, 3)))
    assert [target for word, target in Lists(text).listed.items() if word.tag == "w"] == targets


@pytest.mark.parametrize(
    "text", ["pesto -, mirth", "pesto\nmirth\ncable\nSpike", "Spike\npesto\nmirth\ncable"]
)
def test_a_list_with_an_item_too_many_or_too_few_is_not_placed(text):
    rows = [Row(line, apart=not at) for at, line in enumerate(text.split("\n"))]
    assert Lists(Text(rows, Context(live=(1, 2, 3)))).listed == {}


def test_only_a_word_of_about_five_letters_may_be_a_guess():
    assert [token.word for token in lexed("an old elephant limped").tokens if token.word] == [
        "OLD",
        "LIMPED",
    ]
