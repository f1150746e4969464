"""The forms that docs/reading-mail.md lists: sure guesses, likely ones, reserves, notes, doubts."""

import pytest

from tests.support.readings import brief, mail, read, typed

LIVE = (1, 2, 5)


def guesses(text):
    words = text.split()
    return {int(target): word for target, word in zip(words[::2], words[1::2], strict=True)}


@pytest.mark.parametrize(
    "text",
    [
        "1 crane", "1. CRANE", "(1) crane", "#1 crane", "W1 crane", "Word one: crane",
        "1. C R A N E", "1st: crane", "CRANE (word 1)", "1.\ncrane", "1\tcrane", "1º crane",
        "one-crane",
        "1. crane (sorry!)", "1. CRANE (not CRATE)", "1 (the hard one): crane", "1 ..... crane",
        "1. Not much to go on. I'll try CRANE", "Could you make 1 CRANE instead?",
        "Word 1 is CRANE", "My answer for word 1 is CRANE.", "1\t4\tCRANE",
        "1. crane\n2.", "1. crane\n2. -", "1. crane\n2. same", "1. crane\n2. out",
        "1. crane\n2. n/a", "1. crane\n2. still thinking",
    ],
)  # fmt: skip
@pytest.mark.parametrize("live", [LIVE, None])
def test_a_plain_form_of_one_guess_is_sure(text, live):
    reading = typed(text, live=live)
    assert (reading.orders, reading.likely, reading.doubts) == ({1: "CRANE"}, {}, [])


@pytest.mark.parametrize(
    "text",
    [
        "1 pesto 2 mirth 5 cable", "pesto, mirth, cable", "Hello\npesto\nmirth\ncable\nThanks\nAnn",
        "pesto, mirth, -, -, cable, -, -, -", "PESTO-MIRTH-CABLE", "holly\n\npesto\nmirth\ncable",
        "pesto for 1 and mirth for 2 and cable for 5", "pesto 1 mirth 2 cable 5",
        "Word 1 is pesto, word 2 is mirth, word 5 is cable",
        "1. pesto\n2. girth\n5. cable\n\nPS Actually make 2 mirth",
        "1. pesto\n2. girth\n5. cable\n\nChange girth to mirth",
        "Game 1 - pesto\nGame 2 - mirth\nGame 5 - cable", "g1 pesto / g2 mirth / g5 cable",
        "1.\tpesto 2.\tmirth 5.\tcable", "1.\npesto, 2.\nmirth, 5.\ncable",
        "#1 pesto #2 mirth #5\ncable",
        "Game: Holly\nPlayer: Ann\nRound: 3\n1 pesto\n2 mirth\n5 cable",
        "Please check these are in the right boxes.\n1 pesto\n2 mirth\n5 cable",
        "For the last time this year:\n1 pesto\n2 mirth\n5 cable",
        "Hole 1 pesto\nHole 2 mirth\nHole 5 cable", "i. pesto\nii. mirth\nv. cable",
        "Ann Lee\nRound 3\n\n1 PESTO\n2 MIRTH\n5 CABLE",
        "What a month it has been.\n\nAnyway, Holly.\n\n1 PESTO\n2 MIRTH\n5 CABLE",
    ],
)  # fmt: skip
def test_a_plain_form_of_several_guesses_is_sure(text):
    reading = typed(text, "Re: Holly, round 2: Communal Don't Wordle", live=LIVE)
    assert (reading.orders, reading.doubts) == (guesses("1 PESTO 2 MIRTH 5 CABLE"), [])


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Word 2 is a pig, but I think STOMP is safe.", "2 STOMP"),
        ("I'm fairly sure 1 is FOUND, so I'll play BOUND.", "1 BOUND"),
        ("I was wearing a CLOAK (1) on top of a TOWER (2) by a WITCH (5).",
         "1 CLOAK 2 TOWER 5 WITCH"),
        ("I'll go for think in 1, their in 2 and about in 5.", "1 THINK 2 THEIR 5 ABOUT"),
        ("2 crimp no wait there's no P, crime", "2 CRIME"),
        ("Last Now\n1 MALMY TRUCE\n2 BOFFO WHINE\n5 AURAS POKED", "1 TRUCE 2 WHINE 5 POKED"),
        ("Guess Reserve\n1 ZIZIT VISIT\n2 KOOKS COOKS", "1 ZIZIT 2 KOOKS"),
        ("1: stunk, stung*, stuck\n2: power, lower, mower*", "1 STUNG 2 MOWER"),
        ("1-2: PESTO MIRTH\n5: CABLE", "1 PESTO 2 MIRTH 5 CABLE"),
        ("One's PESTO\nTwo's MIRTH", "1 PESTO 2 MIRTH"),
        ("Resending, as the first hit your Demon box.\n\n---------- Forwarded message ---------\n"
         "From: Ann Lee <ann@example.org>\nSubject: Holly\n\n1 PESTO\n2 MIRTH", "1 PESTO 2 MIRTH"),
        ("Number one plant\nNumber to ghost", "1 PLANT 2 GHOST"),
        ("Then I take GLOVE.\n\n> Your guess for word 5, GLOGX, is no word.", "5 GLOVE"),
        ("Answers below.\n\nOn 4 Mar 2027, Pat wrote:\n> Word 1: plump\n> Word 2: daddy",
         "1 PLUMP 2 DADDY"),
        ("1. pesto\n2. mirth\n-- \nAnn\n\nPS Would you make 2 GIRTH?", "1 PESTO 2 GIRTH"),
    ],
)  # fmt: skip
def test_a_guess_in_the_writers_own_words_is_read(text, meant):
    reading = typed(text, live=LIVE)
    assert (reading.guesses, reading.doubts) == (guesses(meant), [])
    assert reading.sentences.keys() == reading.likely.keys()


@pytest.mark.parametrize("word", ["house", "party", "waste", "clear", "trust"])
@pytest.mark.parametrize(
    "text",
    ["1 pesto\n2.\n{}", "pesto for 1 and {} for 2", "1. pesto\n2. girth\nPS Actually make 2 {}"],
)
def test_an_everyday_word_is_sure_in_a_plain_form(text, word):
    assert typed(text.format(word), live=LIVE).orders == {1: "PESTO", 2: word.upper()}


@pytest.mark.parametrize("word", ["table", "issue", "round"])
def test_a_guess_that_could_label_the_next_number_is_a_guess(word):
    assert typed(f"1 pesto 2 {word} 5 cable", live=LIVE).guesses[2] == word.upper()


def test_a_postscript_about_one_word_leaves_the_others_sure():
    reading = typed("1. pesto\n2. mirth\n5. cable\n\nPS Not sure about 2. Girth?", live=LIVE)
    assert reading.orders == guesses("1 PESTO 5 CABLE")
    assert 2 in reading.likely or reading.doubts[0].targets == (2,)


@pytest.mark.parametrize(
    "text",
    [
        "1. {}, or if that's not allowed CRATE", "1. {} - reserve CRATE",
        "1 {} (if invalid, CRATE)",
        "For word 1, {}, or failing that CRATE.", "1 {}\n\nIf that isn't a word please use CRATE.",
        "Word 1: first choice {}, second choice CRATE", "1 {}\n\nSpares:\nCRATE",
    ],
)  # fmt: skip
def test_a_reserve_stands_in_only_for_a_word_that_is_not_in_the_lexicon(text):
    sound, faulty = (typed(text.format(word), live=(1,)) for word in ("CRANE", "CRANX"))
    assert (sound.guesses, sound.doubts, sound.passed_over) == ({1: "CRANE"}, [], {})
    assert (faulty.guesses, faulty.doubts, faulty.passed_over) == ({1: "CRATE"}, [], {1: "CRANX"})


@pytest.mark.parametrize("text", ["the rest stand", "with respect", "alter nothing else"])
def test_a_word_that_only_starts_like_a_reserves_cue_is_none(text):
    assert typed(f"Hi, {text}: 1 CRANX, and CRATE for 2", live=LIVE).passed_over == {}


def test_another_word_beside_one_that_is_not_in_the_lexicon_is_likely():
    assert typed("1 JALDI / JOLLY", live=LIVE).likely == {1: "JOLLY"}


@pytest.mark.parametrize(
    "text", ["Are these allowed?\n1. pesto\n2. mirth", "Are PESTO and MIRTH in the lexicon?"]
)
def test_a_question_about_words_is_a_check(text):
    reading = typed(text, live=LIVE)
    assert (reading.guesses, reading.doubts, reading.checks) == ({}, [], ("PESTO", "MIRTH"))


@pytest.mark.parametrize(
    "text",
    [
        "Two questions:\n1. Which round is it?\n2. Where is the report?",
        "Lunch order:\n1. salad\n2. pizza\n5. pasta", "Menu\n1. salad\n2. pizza",
        "To do:\n1. fence\n2. drain", "Rough working:\n1. pesto\n2. mirth",
        "Railway Rivals:\n1. Derby\n2. Stoke", "Last week I had:\n1. pesto\n2. mirth",
        "See https://example.org/1/pesto", "2 words were hard", "Page 2 made me laugh",
        "4 Mill Lane",
        "Bob played TOAST for 2", "Orders to follow.\n\nAnn\n'Tiger' Lee, No. 1 Fan",
    ],
)  # fmt: skip
def test_what_is_not_an_order_is_a_note(text):
    reading = typed(text, live=LIVE)
    assert (reading.guesses, reading.doubts) == ({}, [])
    assert reading.notes


@pytest.mark.parametrize(
    "heading",
    [
        "Sorry, lunch overran:", "Next round:", "My answers are:", "Not many options:",
        "Between Scrabble matches:",
    ],
)  # fmt: skip
@pytest.mark.parametrize("live", [(1, 2, 3), LIVE])
def test_a_heading_that_only_mentions_something_else_loses_no_guess(heading, live):
    meant = dict(zip(live, ("PESTO", "MIRTH", "CABLE"), strict=True))
    reading = typed(
        "\n".join([heading, *(f"{n}. {w.lower()}" for n, w in meant.items())]), live=live
    )
    assert reading.guesses == meant or (live != LIVE and reading.doubts[0].targets == live)


def test_a_guess_that_the_writer_waives_if_out_of_its_word_is_dropped():
    text = "1 pesto\n2 mirth\n3 prawn\n5 cable"
    assert typed(text, live=LIVE).orders[3] == "PRAWN"
    assert 3 not in typed(f"{text}\n\nIgnore 3 if I am out of it.", live=LIVE).guesses


def test_orders_that_ask_the_round_to_wait_are_still_orders():
    reading = typed("Don't process these yet\n1. pesto\n2. mirth", live=LIVE)
    assert (reading.orders, reading.provisional) == (guesses("1 PESTO 2 MIRTH"), True)
    assert not typed("1. pesto\n2. mirth", live=LIVE).provisional


def test_a_list_in_a_mail_that_puts_off_its_orders_is_not_sure():
    assert typed("Orders to follow tomorrow.\n\n1 BREAD\n2 CHESS\n5 QUEEN", live=LIVE).orders == {}


@pytest.mark.parametrize(
    ("text", "sure", "asked"),
    [
        ("1. pesto\n2. champ\n2. chomp", "1 PESTO", (2,)),
        ("1. pesto\n2. mirth or girth", "1 PESTO", (2,)),
        ("1 pesto 2 mirth 5 sh", "1 PESTO 2 MIRTH", (5,)),
        ('1 pesto\n2 "', "1 PESTO", (2,)),
        ("1. pesto\n9. crane", "1 PESTO", ()),
        ("pesto, mirth, cable, crane", "", ()),
        ("In reverse order:\npesto, mirth, cable", "", ()),
        ("Swap 1 and 2", "", (1, 2)),
        ("PESTO for word 1, CABLE for word 5, and for word 2 the usual.", "1 PESTO 5 CABLE", (2,)),
        ("Please use the ones I told you in the pub.", "", ()),
        ("My guesses are attached.", "", ()),
    ],
)
def test_what_a_person_would_ask_about_is_one_doubt(text, sure, asked):
    reading = typed(text, live=LIVE)
    assert reading.guesses == guesses(sure)
    assert [doubt.targets for doubt in reading.doubts] == [asked]


@pytest.mark.parametrize(
    "heading",
    ["Lunch order for Friday:", "My choices for the club dinner:", "Here is my shopping list:"],
)
def test_a_list_of_errands_is_a_note(heading):
    reading = read(mail(f"{heading}\n1. pasta\n2. salad\n3. bread"))
    assert (reading.guesses, reading.doubts) == ({}, []) and "pasta" in reading.notes


@pytest.mark.parametrize("heading", ["Done in my lunch break:", "Just in time for supper:"])
def test_guesses_that_were_made_over_a_meal_are_guesses(heading):
    assert read(mail(f"{heading}\n1. fuzzy\n2. mummy"), live=(1, 2)).guesses == {
        1: "FUZZY",
        2: "MUMMY",
    }


@pytest.mark.parametrize("word", ["BOARD", "DITTO", "THREE", "FIRST"])
def test_a_guess_in_a_row_of_capitals_may_be_a_word_that_the_reader_knows(word):
    reading = read(mail(f"1 FUZZY, 2 {word}, 3 MUMMY"), live=(1, 2, 3))
    assert (reading.orders, reading.doubts) == ({1: "FUZZY", 2: word, 3: "MUMMY"}, [])


@pytest.mark.parametrize("gap", ["\n", "\n\n", ". "])
@pytest.mark.parametrize(
    "request_", ["Don't process these yet.", "Please don't go ahead early", "Provisional!"]
)
def test_a_request_to_wait_leaves_a_list_sure(request_, gap):
    reading = typed(f"1 crane\n2 moist\n3 vivid{gap}{request_}")
    assert (brief(reading), reading.provisional) == ("1 CRANE 2 MOIST 3 VIVID", True)


@pytest.mark.parametrize(
    "text", ["My provisional guess is house", "Provisionally PESO", "Provisional for word 1 pesto"]
)
def test_a_guess_inside_a_request_to_wait_is_not_lost(text):
    reading = typed(text, live=(1,))
    assert reading.guesses or reading.doubts


def test_orders_that_are_no_longer_provisional_are_not():
    assert not typed("1 crane\nThese aren't provisional any more.").provisional


@pytest.mark.parametrize("text", ["CRANE\nMOISTJ\nVIVID", "1 CRANE 2 MOISTJ 3 VIVID"])
def test_a_smiley_that_has_lost_its_font_is_no_letter_of_a_guess(text):
    assert brief(typed(text, live=(1, 2, 3))) == "1 CRANE 2 MOIST 3 VIVID"


@pytest.mark.parametrize("middle", ["moist or hoist", "m0ist"])
def test_one_unclear_row_of_an_unnumbered_list_leaves_the_others(middle):
    reading = typed(f"Hi Pat,\ncrane\n{middle}\nvivid", live=(1, 2, 5))
    assert brief(reading) == "1 crane 5 vivid ?2" and middle in reading.doubts[0].text


def test_a_nickname_that_stands_apart_is_no_part_of_an_unnumbered_list():
    reading = typed("crane\nmoist\nvivid\n\nSpike", live=(1, 2, 3))
    assert (reading.guesses, reading.doubts) == ({1: "CRANE", 2: "MOIST", 3: "VIVID"}, [])


@pytest.mark.parametrize("text", ["1. crane (sorry!)", "1. FUZZI - reserve FUZZY"])
def test_neither_a_bracket_nor_a_reserve_that_was_used_is_a_note(text):
    assert typed(text).notes == ""


@pytest.mark.parametrize(
    "text",
    [
        "1. FUZZI - reserve FUZZY - my address changes next month",
        "1. CRANE, since a crane fell on the house and my address changes next month",
    ],
)
def test_news_in_the_sentence_of_a_guess_is_a_note(text):
    reading = typed(text, live=(1,))
    assert reading.guesses and reading.notes.endswith("my address changes next month")
