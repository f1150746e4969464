"""What the rules make of the network's odds. The odds are given, so no weights come into it."""

import re
from unittest.mock import patch

import pytest

from pbmbot.games.communal.reader import lone_word, network
from pbmbot.mail.incoming import parse
from tests.support.beliefs import believing
from tests.support.readings import brief, mail, typed


def by_target(odds):
    """From “1 PESTO 2 MIRTH:0.5”. A word with no figure is certain."""
    found = {}
    for target, word, share in re.findall(r"(\d) (\w+)(?::([\d.]+))?", odds):
        found.setdefault(int(target), {})[word] = float(share or 1)
    return found


def reading_of(text, odds, live=(1, 2), reserves="", **doubts):
    with patch.object(network, "views", believing(by_target(odds), by_target(reserves), **doubts)):
        return typed(
            f"{text}\n\nIt rained.", "Re: Holly, round 2: Communal Don't Wordle", live=live
        )


def read_as(*arguments, **options):
    return brief(reading_of(*arguments, **options))


BOTH = "1 PESTO 2 MIRTH"


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("1 pesto", "1 PESTO:0.96", "1 PESTO"),
        ("1 pesto", "1 PESTO:0.94", "1 pesto"),
        ("1 pesto\nThe house is cold.", "1 PESTO:0.52 1 HOUSE:0.48", "1 pesto"),
        ("1 pesto\nThe house is cold.", "1 PESTO:0.6 1 HOUSE:0.4", "1 PESTO"),
        ("1 pesto\nWe saw a crane.", "1 PESTO:0.6 1 CRANE:0.4", "1 pesto"),
        ("pesto for 1", "1 PESTO:0.8", "1 pesto"),
        ("1 house is it", "1 HOUSE:0.8", "1 house"),
        ("house for 1", "1 HOUSE", "1 HOUSE"),
        ("house for 1", "1 HOUSE:0.99", "1 house"),
        ("tough for 1", "1 TOUGH", "1 tough"),
        ("rosary for 1", "1 ROSARY", "1 rosary"),
        ("1 pesto\n3 prawn", "1 PESTO 3 PRAWN", "1 PESTO 3 prawn"),
        ("1 pesto\n2 same\n3 prawn", "1 PESTO 3 PRAWN", "1 PESTO 3 PRAWN"),
        ("3 prawn", "3 PRAWN", "3 PRAWN"),
        ("1 pesto\n3 prawn", "1 PESTO 3 PRAWN:0.5 3 PESTO:0.5", "1 PESTO"),
        ("1 pesto\n2 same, my friend, in haste", "1 PESTO 2 HASTE", "1 PESTO ?2"),
        ("1 / PESTO / 14 / CRANE", "1 PESTO", "1 pesto"),
        ("Are these allowed?\npesto, mirth", BOTH, ""),
        ("pesto, mirth, but not in that order", BOTH, "1 pesto 2 mirth"),
        ("Late but here: pesto, mirth", BOTH, BOTH),
        ("pesto, Terry", "1 PESTO 2 TERRY", "1 pesto 2 terry"),
        ("Pesto\nTerry", "1 PESTO 2 TERRY", "1 PESTO 2 TERRY"),
        ("pesto, mirth, Terry", BOTH, BOTH),
        ("pesto and house", "1 PESTO 2 HOUSE", "1 PESTO 2 HOUSE"),
        ("house pesto", "1 HOUSE 2 PESTO", "1 HOUSE 2 PESTO"),
        ("1 pesto\n2 mirth\nThe rest of my orders to follow", BOTH, BOTH),
        ("1 pesto\n2 mirth\nOrders to follow for chess", BOTH, BOTH),
        ("1 pesto\n2 mirth\nI like tea more than mirth", BOTH, BOTH),
        ("1 pesto\n2 mirth\nI like tea more than mirth", f"{BOTH}:0.92", "1 PESTO 2 mirth"),
        ("1 pesto\n2 mirth\nSo much for my girth", f"{BOTH}:0.92", "1 PESTO 2 mirth"),
        ("1 pesto\n2 mirth\nSo much for my mirtx", f"{BOTH}:0.92 2 MUCH:0.08", BOTH),
        ("1 pesto\n2 mirth\nSo much for my crane", f"{BOTH}:0.92 2 MUCH:0.08", "1 PESTO 2 mirth"),
        ("1 pesto\n2 mirth\nSo much for my crane", f"{BOTH}:0.96", BOTH),
        ("So much for my crane\n1 pesto\n2 mirth", f"{BOTH}:0.92 2 MUCH:0.08", BOTH),
        ("1 pesto\n2 mirth\nOh dear, flip them", f"{BOTH}:0.99", "1 PESTO 2 mirth"),
        ("Oh dear, flip them\n1 pesto\n2 mirth", f"{BOTH}:0.99", BOTH),
        ("1 pesto\n2 mirth\n\nQuiz:\nOh dear, flip a crane", f"{BOTH}:0.92 2 DEAR:0.08", BOTH),
        ("For 1 it is pesto and crane", "1 PESTO:0.99", "1 pesto"),
        ("For 1 it is pesto, not crane", "1 PESTO:0.6 1 CRANE:0.4", "1 PESTO"),
        ("1 crane\n2 mirth\nMake 1 pesto", "1 PESTO:0.6 1 CRANE:0.4 2 MIRTH", BOTH),
        ("2 crane\n1 pesto\n2 mirth", f"{BOTH}:0.92", "1 PESTO 2 mirth"),
        ("1 girth\n2 mirth", "1 GIRTH 2 MIRTH:0.92 2 GIRTH:0.08", "1 GIRTH 2 MIRTH"),
        ("1 pesto\n2 mirth (not girth)", f"{BOTH}:0.92", "1 PESTO 2 mirth"),
        ("1 pesto", "1 PESTO:0.53", "1 pesto"),
        ("1 pesto\n2 mirth\nChange mirth to crane", "1 CRANE 2 MIRTH", "1 crane 2 MIRTH"),
        ("1 (last week): pesto", "1 PESTO", "1 pesto"),
        ("1 (it's hard): pesto", "1 PESTO", "1 PESTO"),
        ("1 pesto\n2 same\n3 same\nOh, those two crane", "1 PESTO 2 CRANE", "1 PESTO 2 crane"),
        ("Word 1 is pesto, and 2 of us agree", "1 PESTO", "1 pesto"),
        ("1 pesto\n3. Oh dear, prawn", "1 PESTO 3 PRAWN", "1 PESTO"),
        ("1 PESTO\n3 kaput", "1 PESTO 3 KAPUT", "1 PESTO"),
        ("1 PESTO\n2 mirth\n3 PRAWN", f"{BOTH} 3 PRAWN", f"{BOTH} 3 PRAWN"),
        ("1 pesto\n2 dunno yet", "1 PESTO 2 DUNNO", "1 PESTO ?2"),
        ("1 pesto\n2 DUNNO", "1 PESTO 2 DUNNO", "1 PESTO 2 DUNNO"),
        ("1 pesto\n2 ditto", "1 PESTO 2 DITTO", "1 PESTO ?2"),
        ("1 pesto\nFor word 2 I choose the word ditto", "1 PESTO 2 DITTO", "1 PESTO 2 ditto"),
        ("1 pesto\n2 likewise", "1 PESTO 2 PESTO:0.6", "1 PESTO ?2"),
        ("1 pesto\nMake 2 mirth. No, wait.", BOTH, "1 PESTO 2 mirth"),
        ("1 pesto\nMake 2 mirth. Good night.", BOTH, BOTH),
        ("1 pesto\nTry mirth for 2. I had rather a cold.", BOTH, BOTH),
        ("Make 1 pesto. Make 2 mirth.", BOTH, BOTH),
        ("Make 1 pesto. Good night. I had rather a cold.", "1 PESTO", "1 PESTO"),
        ("1 pesto\n2 crane or mirth", BOTH, "1 PESTO ?2"),
        ("1 house is it", "1 HOUSE:0.6", "?1"),
        ("1 pesto\n2 mirth\nMake that one house", BOTH, "1 PESTO 2 mirth"),
        ("1 pesto\n2 mirth\nChange 1", BOTH, "1 pesto 2 MIRTH"),
        ("1 pesto\n3rd: prawn", "1 PESTO 3 PRAWN", "1 PESTO"),
        ("1 pesto\n2 mirth\nAre these allowed?", BOTH, "1 pesto 2 mirth"),
        ("1 pesto\n2 mirth\nIs crane allowed?", BOTH, BOTH),
        ("pesto for 1", "1 PESTO:0.92", "1 PESTO"),
        ("pesto for 1, by the crane", "1 PESTO:0.92", "1 pesto"),
        ("1 pesto, by the crane", "1 PESTO:0.96", "1 PESTO"),
        ("pesto for 1 and mirth for 2", "1 PESTO:0.92 2 MIRTH", BOTH),
        ("a) pesto\nb) mirth\nc) prawn", BOTH, BOTH),
        ("1 MOISXJ and 2 mirth", "1 MOISXJ 2 MIRTH", "1 MOISXJ 2 MIRTH"),
        ("Word 2 is a pig. Try pesto for 1", "1 PESTO", "1 PESTO"),
        ("Word 2 is a pig. Pesto for 1", "1 PESTO", "1 PESTO"),
        ("For word 1, replace brand by crane", "1 CRANE:0.8", "1 crane"),
        ("Frodo's my 1", "1 FRODO", ""),
        ("pesto at 1", "1 PESTO", "1 pesto"),
        ("1 pesto\n3 prawn", "1 PESTO 3 PRAWN:0.92", "1 PESTO"),
        ("Oh dear me, pesto, mirth", "2 MIRTH", "2 mirth"),
        ("For word 1, replace brand by grand", "1 GRAND", "1 grand"),
        ("For word 1, replace brand by grand", "1 GRAND:0.8", "?1"),
    ],
)  # fmt: skip
def test_a_guess_is_sure_only_in_a_plain_shape_with_no_rival(text, odds, expected):
    assert read_as(text, odds) == expected


@pytest.mark.parametrize(
    ("text", "live", "expected"),
    [
        ("2nd: mirth", (2, 3), "2 mirth"),
        ("2nd: mirth", (1, 2), "2 MIRTH"),
        ("2nd: mirth\n3 to come", (2, 3), "2 mirth"),
        ("It was mirth. MIRTH!", (2,), "2 mirth"),
        ("MIRTH!", (2,), "2 MIRTH"),
    ],
)
def test_a_guess_that_could_be_something_else_is_only_likely(text, live, expected):
    assert read_as(text, "2 MIRTH", live) == expected


@pytest.mark.parametrize(
    ("text", "reserves", "expected"),
    [
        ("1 cranx (res crate)", "1 CRATE", "1 CRATE"),
        ("1 cranx (res crate)", "1 CRATE:0.6", "1 crate"),
        ("1 cranx\nOr else crate", "1 CRATE", "1 crate"),
        ("Well, I am torn and so cranx, else crate", "1 CRATE", "1 crate"),
        ("1 cranx (res cratx)", "1 CRATX", "1 CRANX"),
        ("1 cranx (not quite xyzzy)", "", "1 CRANX"),
        ("1 cranx (res mirth)\n2 mirth", "1 MIRTH", "1 CRANX 2 MIRTH"),
        ("1 crane or crate", "1 CRATE", "1 CRANE"),
        ("1 crane or crate", "", "?1"),
        ("1 crane - or so. Crate to follow", "", "1 CRANE"),
    ],
)
def test_a_reserve_is_sure_only_beside_its_first_choice(text, reserves, expected):
    odds = "1 CRANX 1 CRANE 2 MIRTH"
    assert read_as(text, odds, reserves=reserves) == expected


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("1 pesto\n2. the usual please", "1 PESTO", "1 PESTO ?2"),
        ("1 pesto\n2 elephants", "1 PESTO", "1 PESTO ?2"),
        ("1 pesto\n2 of us came by bus", "1 PESTO", "1 PESTO"),
        ("1 pesto\n2 same as word 3\n3 prawn", "1 PESTO 3 PRAWN", "1 PESTO 3 prawn ?2"),
        ("2 of us came by bus\n1 pesto", "1 PESTO", "1 PESTO"),
        ("1 pesto\n2", "1 PESTO", "1 PESTO ?2"),
        ("2. the usual please", "", ""),
        ("1 pesto\n9 crane", "1 PESTO 2 CRANE:0.2", "1 PESTO ?"),
        ("Bob's:\n1 pesto", "1 PESTO:0.8", "?"),
        ("Mine: 1 pesto\nBob's: 1 crane", "1 PESTO", "1 PESTO ?"),
        ("1 pesto\n2.\nI am proud of 2", "1 PESTO", "1 PESTO ?2"),
        ("1 pesto\n2.\nI will send 2 tomorrow", "1 PESTO", "1 PESTO"),
        ("We had crane when 2 came", "2 CRANE:0.2", ""),
        ("I had hoped to get a crane when 2 came", "2 CRANE:0.02", "?2"),
        ("We saw a crane", "2 CRANE:0.2", ""),
        ("We saw a crane", "2 CRANE:0.5", ""),
        ("We saw a crane, then a heron", "2 CRANE:0.04", ""),
        ("We saw a crane, then a heron", "1 CRANE:0.03 2 HERON:0.03", "?"),
        ("Menu:\n1 pesto\n2 mirth", "1 PESTO:0.4 2 MIRTH:0.4", "?12"),
        ("Menu:\n1 pesto", "1 PESTO:0.4", ""),
        ("1 is PESTO and 2 is", "1 PESTO 2 PESTO:0.02", "1 PESTO ?2"),
        ("Keep 2 and put PESTO for 1", "1 PESTO 2 PESTO:0.02", "1 pesto"),
        ("Might I have toast for the second?", "", "?2"),
        ("Did they have toast for the second?", "", ""),
        ("Is there toast for the second?", "", ""),
        ("The last should be silky not milky", "", "?"),
        ("So pesto for 1", "1 PESTO 2 PESTO:0.2", "1 PESTO"),
        ("Holy round 3\n1. pesto", "1 PESTO:0.3", "?1"),
        ("Holy round 3\n1. pesto", "1 PESTO:0.2", ""),
        ("Chess:\nI had pesto", "1 PESTO:0.2 1 CHESS:0.1", ""),
        ("1 pesto, 2 of us came\n3 prawn", "1 PESTO 3 PRAWN", "1 PESTO 3 prawn"),
        ("Try 2 pesto CRANE", "1 PESTO", "1 pesto"),
        ("1 pesto\nWe saw a crane", "1 PESTO 2 CRANE:0.2", "1 PESTO ?2"),
        ("So crane for 2", "", "?2"),
        ("Oh my, word 2 hmm CRANE, old chap", "", "?2"),
        ("So crane for 2, old chap", "", "?2"),
        ("I had hoped to get a house when 2 came", "2 HOUSE:0.02", ""),
        ("I hope to see a house when 2 come", "2 HOUSE:0.02", ""),
        ("Bob played toast and Sue used crane", "2 CRANE:0.2", ""),
        ("We saw a CRANE", "2 CRANE:0.2", "?2"),
        ("Bob's:\nA good day", "", ""),
        ("Word 2 mirth crane", "2 MIRTH:0.2", "?2"),
        ("I sent you pedal when 2 had petal", "", "?"),
        ("Could I have pluck instead?", "", "?"),
        ("Is pluck allowed instead, or pluck instead?", "", ""),
        ("Menu:\npluck instead", "", ""),
    ],
)  # fmt: skip
def test_what_gives_no_guess_is_asked_about_unless_it_is_plainly_a_note(text, odds, expected):
    assert read_as(text, odds) == expected


def test_a_question_about_a_named_target_accounts_for_the_others():
    assert read_as("2 is a worry", "", unclear={1: 0.6, 2: 0.6}, unplaced=0.6) == "?2"
    assert read_as("2 is a worry", "", unclear={1: 0.6, 2: 0.1}) == "?12"
    assert read_as("2 is a worry", "", (2,), unplaced=0.4) == ""


def test_a_doubt_cites_the_sentence_that_names_its_target():
    reading = reading_of("Good crane. Remove number 2.", "2 CRANE:0.1", unclear={2: 0.9})
    assert reading.doubts[0].text.startswith("“Remove number 2.”")
    assert reading.notes == "Good crane. Remove number 2.\nIt rained."
    assert reading_of("1 crane or crate", "1 CRANE").notes == "It rained."


@pytest.mark.parametrize(
    "text",
    [
        "Menu:\nSoup and a roll\n\n1 pesto\n2 mirth",
        "Menu:\nSoup and a roll\nThanks\n1 pesto\n2 mirth",
        "Diplomacy:\nA Ven holds\nMy guesses:\n1 pesto\n2 mirth",
        "Diplomacy\nHolly\n1 pesto\n2 mirth",
        "I did all of these in the queue, while I was waiting for lunch\n1 pesto\n2 mirth",
        "Here is what I came up with on the long bus ride to my sister\npesto\nmirth",
        "That was lunch.\n1 pesto\n2 mirth",
        "1 pesto - for lunch\n2 mirth",
    ],
)
def test_a_section_ends_at_a_gap_a_greeting_or_a_heading(text):
    assert read_as(text, BOTH) == BOTH


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Menu:\n\n1 pesto\n2 mirth", "?12"),
        ("Diplomacy\nSpring moves:\n1 pesto\n2 mirth", ""),
        ("Diplomacy: A Ven holds\n1 pesto\n2 mirth", "1 pesto 2 mirth"),
        ("Holly:\nto follow\n\nIvy:\n1 pesto\n2 mirth", "?12"),
    ],
)
def test_a_list_in_another_section_is_never_sure(text, expected):
    assert read_as(text, BOTH) == expected


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("1 pesto\n2", ""),
        ("1 pesto, 2 mirth (sorry old chap, truly)", "1 pesto, 2 mirth (sorry old chap, truly)"),
        ("Pesto for 1, old chap", ""),
        ("1. Oh dear, pesto", ""),
    ],
)
def test_a_sentence_with_a_guess_is_a_note_only_if_it_says_much_more(text, notes):
    assert reading_of(text, BOTH).notes == f"{notes}\nIt rained.".strip()


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("1 pesto\n2 crane\nPS Make 2 mirth", ""),
        ("pesto\ncrane\nPS Make 2 mirth", ""),
        ("1 pesto\n2 crane, from my window\nPS Make 2 mirth", "2 crane, from my window"),
        ("Birds:\n2 crane\n\nMine:\n1 pesto\n2 mirth", "Birds:\n2 crane\nMine:"),
        ("Quiz:\n2 crane\n\n1 pesto\nMake 2 mirth", "Quiz:\n2 crane"),
    ],
)
def test_a_guess_that_was_replaced_does_not_reach_the_gm(text, notes):
    assert reading_of(text, BOTH).notes == f"{notes}\nIt rained.".strip()


@pytest.mark.parametrize(
    "text",
    [
        "1 pesto\n2 mirth\n3.",
        "pesto, mirth",
        "2 house\n1 peso",
        "Here are mine:\n1 pesto\n2 mirth",
        "1st: pesto (sorry!)\nWord two mirth",
    ],
)
def test_a_list_and_no_more_needs_no_network(text):
    with patch.object(network, "views", side_effect=AssertionError):
        assert typed(text, live=(1, 2)).orders.keys() == {1, 2}


@pytest.mark.parametrize(
    "text",
    [
        "1 pesto\n1 crane",
        "one pesto",
        "1-2: pesto",
        "Not these:\n1 pesto",
        "This is the time\n1 pesto",
        "1 pesto, sorry",
        "1 pesto (not)",
        "2 hours",
        "1st prize",
        "hmmm",
    ],
)
def test_what_only_looks_like_a_list_is_weighed(text):
    with patch.object(network, "views", believing({})):
        assert typed(text, live=(1, 2), mend=2).orders == {}


def test_the_words_asked_about_are_checked_but_not_the_guesses():
    text = "1 pesto\n\nAre pesto and crane allowed?\n\nAre these allowed?\n1 xyzzy\n2 peso"
    assert reading_of(text, "1 PESTO").checks == ("CRANE", "XYZZY", "PESO")


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("Terry, pesto, mirth", BOTH, BOTH),
        ("pesto, mirth, terry", BOTH, "1 pesto 2 mirth"),
        ("pesto\nTerry", "1 PESTO 2 TERRY", "1 pesto 2 terry"),
        ("Pesto\n\nTerry", "1 PESTO 2 TERRY", "1 pesto 2 terry"),
        ("1 pesto\nSo XYZZY for 2", "1 PESTO", "1 PESTO"),
        ("1 pesto\nMy EXAM for 2 hours", "1 PESTO", "1 PESTO"),
        ("2. crane\n1. pesto", "1 PESTO", "1 PESTO 2 crane"),
        ("1 pesto\n2. crane\n3. table", "1 PESTO", "1 PESTO"),
    ],
)
def test_names_and_made_up_words_round_a_list(text, odds, expected):
    assert read_as(text, odds) == expected


@pytest.mark.parametrize(
    ("live", "text", "doubts"), [((1, 2), "2. the usual please", 1), ((), "I play CRANE", 0)]
)
def test_a_mail_of_one_line_that_gives_nothing(live, text, doubts):
    with patch.object(network, "views", believing({})):
        assert len(typed(text, live=live).doubts) == doubts


@pytest.mark.parametrize(
    ("below", "notes"),
    [
        ("and so we went home", "{} and so we went home"),
        ("Kind regards", "{}"),
        ("- and a bullet", "{}\n- and a bullet"),
        ("tomorrow", "{}\ntomorrow"),
    ],
)
def test_a_wrapped_line_is_joined_only_to_more_of_its_sentence(below, notes):
    long = "It poured all day on the coast and we did not see a soul there"
    assert typed(f"{long}\n{below}").notes == notes.format(long)
    assert typed(f"{long}.\nSo we went home").notes == f"{long}.\nSo we went home"


@pytest.mark.parametrize(
    ("line", "answer", "odds", "expected"),
    [
        ("Word 1:", "pesto", "1 PESTO", "1 PESTO"),
        ("Word 1:", "pesto, old chap", "2 PESTO", "2 pesto"),
        ("Word 1:", "I am torn, pesto", "1 PESTO", "1 pesto"),
        ("Target 1: you are in", "pesto", "1 PESTO", "1 pesto"),
    ],
)
def test_a_word_under_the_quote_is_sure_only_as_the_answer_to_its_line(
    line, answer, odds, expected
):
    text = f"On 08/01/2027 19:05, game@example.com wrote:\n> {line}\n{answer}\n> Standings"
    with patch.object(network, "views", believing(by_target(odds))):
        assert brief(typed(text, live=(1, 2))) == expected


def test_two_guesses_for_one_target_are_weighed_even_if_one_is_repeated():
    with patch.object(network, "views", believing({})):
        assert typed("1 pesto\n1 crane\n2 mirth", live=(1, 2)).orders == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [("1 pesto\n1 pesto", "1 PESTO"), ("1 crane\n1 pesto", "?1"), ("1 pesto", "?1")],
)
def test_a_guess_that_is_given_twice_is_not_unclear(text, expected):
    assert read_as(text, "1 PESTO:0.1", unclear={1: 0.9}) == expected


def test_fresh_text_beats_the_form_however_unclear_the_two_seem():
    text = "1 pesto\n\nOn 08/01/2027 19:05, game@example.com wrote:\n> Word 1: crane"
    with patch.object(network, "views", believing({1: {"PESTO": 0.1}}, unclear={1: 0.9})):
        assert brief(typed(text, live=(1, 2))) == "1 PESTO"


def test_a_plain_sentence_with_a_name_and_a_word_is_asked_about_whatever_the_odds():
    assert read_as("2 is shirt", "") == "?2"


def test_a_guess_in_a_list_is_only_likely_if_it_may_be_unclear():
    assert read_as("1 pesto", "1 PESTO:0.7", unclear={1: 0.3}) == "1 pesto"


def test_a_target_that_nothing_points_to_needs_better_odds_to_be_asked_about():
    assert read_as("1 pesto", "1 PESTO", unclear={2: 0.1}) == "1 PESTO"


def test_beside_a_guess_only_a_word_that_is_left_over_can_be_unplaced():
    assert read_as("1 pesto", "1 PESTO", unplaced=0.6) == "1 pesto"
    assert read_as("1 pesto\nAlso crane", "1 PESTO", unplaced=0.6) == "1 pesto ?"


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("crane\nmoist\nvivid, honest", "1 CRANE 2 MOIST 3 VIVID", "1 CRANE 2 MOIST 3 VIVID"),
        ("crane\n3 moist\nvivid", "3 MOIST", "3 MOIST"),
    ],
)
def test_rows_are_not_counted_off_where_a_list_or_a_number_places_them(text, odds, expected):
    with patch.object(network, "views", believing(by_target(odds))):
        assert brief(typed(text, live=(1, 2, 3))) == expected


def test_a_word_under_each_board_is_a_list_and_needs_no_network():
    boards = "> Target 1: you are in\npesto\n> Target 2: you are in\nmirth\n> Standings"
    with patch.object(network, "views", side_effect=AssertionError):
        reading = typed(f"On 08/01/2027 19:05, game@example.com wrote:\n{boards}", live=(1, 2))
    assert brief(reading) == BOTH


def test_a_courtesy_is_not_the_lone_word_of_a_reply():
    with patch.object(network, "views", believing(by_target("1 GREAT 1 CRANE"))):
        words = [lone_word(parse(mail(f"Oh well, {word}")).letter) for word in ("GREAT", "CRANE")]
    assert words == [None, "CRANE"]


def test_a_reserve_does_not_contest_its_first_choice():
    assert (
        read_as("1 crane (res crate)", "1 CRANE:0.92 1 RES:0.08", reserves="1 CRATE") == "1 CRANE"
    )


def test_a_rounds_number_names_no_target():
    assert read_as("So much for 2", "", unclear={2: 0.2}) == "?2"
    assert read_as("So much for round 2", "", unclear={2: 0.2}) == ""


@pytest.mark.parametrize(
    ("text", "odds", "unclear", "expected"),
    [
        ("1 pesto\n2 mirth\n3 prawn", BOTH, 0, f"{BOTH} 3 prawn"),
        ("pesto, mirth, prawn", BOTH, 0, "1 pesto 2 mirth 3 prawn"),
        ("1 pesto\n2 mirth\n3 prawn", BOTH, 0.5, f"{BOTH} ?3"),
        ("1 pesto\n2 mirth\n3 prawn soup", BOTH, 0, f"{BOTH} ?3"),
        ("1 pesto\n2 mirth\n\nMenu:\n3 prawn", BOTH, 0, BOTH),
        ("1 pesto\n2 mirth\n3 prawn", "1 PESTO", 0, "1 PESTO 2 mirth 3 prawn"),
        ("pesto\nmirth\nprawn", "", 0, "1 pesto 2 mirth 3 prawn"),
        ("I ate pesto, mirth, prawn", "", 0, ""),
        ("1 pesto\n2 mirth", "", 0, ""),
    ],
)
def test_the_items_of_a_list_vouch_for_each_other(text, odds, unclear, expected):
    assert read_as(text, odds, (1, 2, 3), unclear={3: unclear}) == expected


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("So QUEUE x 4", "", "1 queue 2 queue 3 queue 4 queue"),
        ("1 pesto. And jiffy for the rest.", "1 PESTO", "1 PESTO 2 jiffy 3 jiffy 4 jiffy"),
        ("Change all four to MAMMA", "4 MAMMA", "1 mamma 2 mamma 3 mamma 4 mamma"),
        ("I played JIFFY for the rest", "", ""),
        ("It is a blast for all", "", ""),
        ("Crane for 1, and thanks for everything", "1 CRANE", "1 CRANE"),
        ("1 pesto\n2. same\nJiffy for the rest", "1 PESTO", "1 PESTO 3 jiffy 4 jiffy"),
        ("1 crane or crate\nI say JIFFY for the rest", "1 CRANE", "2 jiffy 3 jiffy 4 jiffy ?1"),
        ("1-3: mezzo", "1 MEZZO 3 MEZZO", "1 MEZZO 2 mezzo 3 MEZZO"),
        ("Fluff for words two to four", "4 FLUFF", "2 fluff 3 fluff 4 fluff"),
        ("Fluff, and go to four", "4 FLUFF", "4 FLUFF"),
        ("1, 3: mezzo", "1 MEZZO 3 MEZZO", "1 MEZZO 3 MEZZO"),
        ("3 mezzo\nI am away from 1 to 3", "3 MEZZO", "3 MEZZO"),
        ("pesto 1 - 3 mezzo", "1 PESTO 3 MEZZO", "1 PESTO 3 MEZZO"),
    ],
)
def test_one_word_may_be_for_several_targets(text, odds, expected):
    assert read_as(text, odds, (1, 2, 3, 4)) == expected


@pytest.mark.parametrize(
    ("text", "odds", "unclear", "expected"),
    [
        ("1 pesto\nThe other is MIRTH I suppose", "2 MIRTH:0.1", 0.9, "1 PESTO 2 mirth"),
        ("1 pesto\nThe other is MIRTH I suppose", "2 MIRTH:0.1", 0.5, "1 PESTO ?2"),
        ("1 pesto\nThe other is not MIRTH", "", 1, "1 PESTO ?2"),
        ("1 pesto\n2 mirth\nFor 2 it was either that or crane", "2 MIRTH:0.2", 0.8, BOTH),
        ("1 pesto\n2 mirth\n2 was a slip", "2 MIRTH:0.2", 0.8, "1 PESTO ?2"),
        ("1 pesto\nFor 2 I fancy a house", "2 HOUSE:0.6", 0.4, "1 PESTO 2 house"),
    ],
)
def test_a_best_reading_is_given_in_place_of_a_needless_doubt(text, odds, unclear, expected):
    assert read_as(text, f"1 PESTO {odds}", unclear={2: unclear}) == expected


def test_a_remark_after_a_reserve_is_a_note_without_it():
    reading = reading_of("1 cranx, reserve crate - my old favourite", "1 CRANX", reserves="1 CRATE")
    assert reading.notes == "Word 1: my old favourite\nIt rained."


def test_a_word_that_nothing_points_to_is_not_asked_about_for_being_in_the_mail():
    assert read_as("1 pesto\nA crane", "1 PESTO 2 CRANE:0.005", unclear={2: 0.1}) == "1 PESTO"


def test_a_reserve_is_no_rival_to_the_first_choice_before_it():
    odds = "1 CRANE:0.55 1 CRATE:0.45"
    assert read_as("1 crane, else crate", odds, reserves="1 CRATE") == "1 CRANE"
    assert read_as("1 crane, else crate", odds, reserves="1 CRATE:0.6") == "1 crane"
    assert read_as("If need be crate, but 1 crane", odds, reserves="1 CRATE") == "1 crane"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So hole 1 board, hole 2 diced", "1 board 2 diced"),
        ("H1 board, H2 diced", "1 board 2 diced"),
        ("So hole 1 board", ""),
        ("So I did 1 crane in 2 hours", ""),
        ("So hole 1 board, hole 2 blank", ""),
        ("So hole 1 board, hole 2 elbows", ""),
        ("So one board, two diced", ""),
        ("I had hole 1 board, hole 2 diced", ""),
        ("For the quiz, hole 1 board, hole 2 diced", ""),
    ],
)
def test_a_word_after_every_live_targets_number_is_likely_whatever_the_odds(text, expected):
    assert read_as(text, "") == expected


def test_one_number_and_a_word_is_no_list():
    assert read_as("So hole 1 board", "", (1,)) == ""


def test_an_unnumbered_list_is_sure_only_as_a_whole():
    assert read_as("Mixed up:\npesto\nmirth", "1 PESTO:0.8 2 MIRTH") == "1 pesto 2 mirth"


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("The last one. Change it to point", "2 POINT:0.3", "?"),
        ("The last one. I see your point", "2 POINT:0.3", ""),
        ("I said 1 for WALTZ but I meant another", "", "?"),
        ("I said 1 for WALTZ, as you know", "", ""),
        ("I said 1 for waltz but I meant another", "", ""),
        ("I said WALTZ but I meant another", "", ""),
        ("1 pesto\nCould I have pluck instead?", "1 PESTO", "1 PESTO"),
    ],
)
def test_a_change_that_fits_no_target_is_asked_about(text, odds, expected):
    assert read_as(text, odds) == expected


def test_a_doubt_names_a_target_that_has_a_word_of_its_own_in_the_mail():
    odds, unclear = "1 LODGE:0.1", {1: 0.7, 2: 0.9}
    assert read_as("My 2 words are lodge and so on", odds, unclear=unclear) == "?12"


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("1 pesto\n2 mirth\n3 prawn", f"{BOTH} 3 PRAWN:0.92 3 RAINED:0.08", BOTH),
        ("1. Oh dear, pesto", "1 PESTO:0.8 1 DEAR:0.2", "1 pesto"),
        ("1 house is it", "1 HOUSE:0.85 1 RAINED:0.15", "1 house"),
        ("Make 1 TOUGH", "1 TOUGH", "1 TOUGH"),
        ("A crane, and pesto for 1", "1 PESTO:0.99", "1 pesto"),
        ("I like pesto.\n1 pesto", "1 PESTO:0.92 1 LIKE:0.08", "1 pesto"),
        ("1 house\nThe house is cold", "1 HOUSE:0.92 1 COLD:0.08", "1 house"),
        ("1 pesto\nDon't enter any of that", "1 PESTO", "1 pesto"),
        ("I like pasta.\n1 pesto", "1 PESTO:0.92 1 LIKE:0.08", "1 pesto"),
        ("1 pesto\nCheers, Robin", "1 PESTO:0.92 1 CHEERS:0.08", "1 PESTO"),
        ("1 prawn\n2 crane\nMake 1 pesto", "1 PESTO:0.6 1 CRANE:0.4 2 CRANE", "1 pesto 2 CRANE"),
    ],
)
def test_what_else_the_mail_says_decides_how_probable_a_sure_guess_must_be(text, odds, expected):
    assert read_as(text, odds) == expected


def test_a_polite_question_about_the_lexicon_is_no_request():
    assert read_as("May I use toast for the second, if it is allowed?", "") == ""


def test_a_bare_list_is_not_filled_in_round_a_guess_that_stands_elsewhere():
    assert read_as("pesto\nmirth\nI choose CRANE for 1", "1 CRANE") == "1 CRANE"


def test_a_target_that_is_asked_about_gets_no_leftover_word():
    with patch.object(network, "views", believing({2: {"MOIST": 0.1}}, unclear={2: 0.9})):
        assert brief(typed("crane\nMOIST or so\nvivid", live=(1, 2, 3))) == "1 crane 3 vivid ?2"


@pytest.mark.parametrize(
    ("text", "odds", "expected"),
    [
        ("1 pesto\n2 mirth is too risky", BOTH, "1 PESTO 2 mirth"),
        ("1 PESTO\n2 stuck", "1 PESTO 2 STUCK", "1 PESTO 2 stuck"),
        ("1 PESTO\n2 resign", "1 PESTO 2 RESIGN", "1 PESTO 2 resign"),
        ("1 pesto\n2 stuck", "1 PESTO 2 STUCK", "1 PESTO 2 STUCK"),
        ("1 PESTO\n2 STUCK", "1 PESTO 2 STUCK", "1 PESTO 2 STUCK"),
        ("1 PESTO\n2 mirth", BOTH, BOTH),
        ("PESTO\nmaybe", "1 PESTO 2 MAYBE", "1 PESTO 2 maybe"),
        ("pesto\nditto", "1 PESTO 2 DITTO", "1 PESTO 2 ditto"),
    ],
)
def test_a_word_that_may_be_a_remark_or_only_spoken_of_is_never_sure(text, odds, expected):
    assert read_as(text, odds) == expected


@pytest.mark.parametrize("line", ["Scratch that.", "Swap 1 and 2", "Change 2"])
def test_an_afterthought_in_another_games_section_is_not_about_the_guesses(line):
    assert read_as(f"1 pesto\n2 mirth\n\nDiplomacy:\nA Ven holds\n{line}", BOTH) == BOTH


def test_only_guesses_are_swapped():
    assert read_as("1 pesto\n\nQuiz:\n2 mirth\n\nSwap 1 and 2", "1 PESTO").startswith("1 pesto")


def test_talk_in_capitals_is_a_guess_if_it_is_in_the_lexicon():
    with patch.object(network, "views", side_effect=AssertionError):
        assert brief(typed("1 PESTO\n2 HOURS", live=(1, 2))) == "1 PESTO 2 HOURS"
    assert reading_of("1 PESTO\n2 SAME", "1 PESTO 2 SAME").guesses == {1: "PESTO"}


def test_a_no_that_answers_nothing_is_part_of_its_sentence():
    long = "They asked me to captain the darts team again and I had to say"
    assert typed(f"{long}\nno, sorry.").notes == f"{long} no, sorry."
