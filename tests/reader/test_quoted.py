"""What is typed inside a quote, or under one."""

from unittest.mock import patch

import pytest

from pbmbot.games.communal.reader import Context, network
from pbmbot.games.communal.reader.reader import Reader
from tests.reader.test_rules import quoting
from tests.support.batches import REPORT
from tests.support.beliefs import believing
from tests.support.readings import brief, letter_of, mail, typed

RECEIPT = """Holly, orders for round 3: Communal Don't Wordle
PESTO (word 1)
MIRTH (word 2)
Sent by pbmbot for Pat Gray."""


@pytest.mark.parametrize("answered", ["", RECEIPT])
@pytest.mark.parametrize("word", ["GIRTH", "girth", "HOUSE"])
def test_a_word_typed_beside_a_guess_in_our_receipt_is_likely(word, answered):
    edited = RECEIPT.replace("(word 2)", f"(word 2) {word}")
    reading = typed(quoting("", edited), answered=answered)
    assert (reading.orders, reading.likely) == ({}, {2: word.upper()})


def test_a_word_typed_over_a_guess_is_likely_even_if_the_receipt_has_it_elsewhere():
    edited = RECEIPT.replace("MIRTH", "PESTO")
    assert typed(quoting("", edited), answered=RECEIPT).likely == {2: "PESTO"}


def test_a_misspelt_word_typed_over_a_guess_is_not_dropped():
    reading = typed(quoting("", RECEIPT.replace("MIRTH", "GIRTX")), answered=RECEIPT)
    assert reading.likely == {2: "GIRTX"}


@pytest.mark.parametrize(
    "remark", ["is right", "was a crane, or so I had always thought until today"]
)
def test_talk_beside_a_guess_in_our_receipt_is_no_guess(remark):
    edited = RECEIPT.replace("(word 2)", f"(word 2) {remark}")
    assert typed(quoting("", edited)).guesses == {}


def test_a_guess_that_our_receipt_refused_names_its_target():
    refused = RECEIPT.replace("MIRTH (word 2)", "Word 2: MIRTX is not in the lexicon.")
    assert typed(quoting("Change mirtx to mirth", refused)).guesses == {2: "MIRTH"}


def test_a_form_in_a_quote_of_unknown_origin_is_known_by_its_blank_line():
    assert typed("> Word 1: pesto\n> Word 2:").orders == {1: "PESTO"}
    assert typed("> Word 1: pesto\n> Word 2: mirth").orders == {}


def test_a_servers_small_print_under_the_form_is_no_guess():
    small_print = "Crane Mills Limited takes no blame for this mail or its contents"
    reading = typed(quoting("", f"{REPORT}\nWord 1:\n{small_print}"), live=(1,))
    assert (reading.guesses, reading.doubts) == ({}, [])


def test_a_word_inside_the_quote_under_a_line_of_the_form_answers_it():
    assert typed(quoting("", f"{REPORT}\nWord 1:\npesto\nWord 2:")).orders == {1: "PESTO"}
    assert typed(quoting("", f"{REPORT}\nWord 2:\npesto")).orders == {2: "PESTO"}


def test_a_word_under_a_line_of_the_form_names_the_forms_round():
    assert typed(quoting("", f"{REPORT}\nWord 2:") + "\npesto", live=(2,)).form_round == 3


def test_the_writers_old_orders_are_asked_about_only_if_nothing_else_explains_the_mail():
    old = "\n\nOn 08/01/2027 19:05, Ann Lee wrote:\n> 1. pesto\n> 2. mirth"
    assert typed(f"Lovely weather here.{old}").doubts == []
    for said in ("", "Corrected below."):
        reading = typed(f"{said}{old}")
        assert (reading.guesses, len(reading.doubts)) == ({}, 1)


def quoted_from(who, text, said="", depth=1):
    marked = "\n".join(f"{'>' * depth} {line}" for line in text.split("\n"))
    return f"{said}\n\nOn 08/01/2027 19:05, {who} wrote:\n{marked}"


def forwarding(who, text, said):
    head = f"From: {who}\nDate: 8 Jan 2027 19:05\nSubject: Holly"
    return f"{said}\n\n---------- Forwarded message ----------\n{head}\n\n{text}"


def outcome(text, **context):
    return brief(typed(text, live=(1, 2), **context))


ANN, PAT = "Ann Lee <ann@example.org>", "Pat Gray <pat@example.net>"
FORM = "Your orders for round 3"
FILLED, LISTED = "Word 1: pesto\nWord 2: mirth", "1. pesto\n2. mirth"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (quoted_from(PAT, FILLED, "Filled in below."), "1 pesto 2 mirth"),
        (quoted_from(PAT, FILLED, "Lovely weather."), "?12"),
        (quoted_from(PAT, LISTED, "Filled in below."), "?12"),
        (quoted_from(ANN, FILLED, "Filled in below."), "?12"),
        (forwarding(PAT, FILLED, "Filled in below."), "?12"),
        (forwarding(ANN, LISTED, "Lovely weather."), "?12"),
        ("It came back to me.\n\n>> 1. pesto\n>> 2. mirth", "?12"),
        (quoted_from(PAT, f"{FILLED}\nWord 3:", "Lovely weather."), "?12"),
        (quoted_from(PAT, "I am away on Friday.", "Lovely weather."), ""),
    ],
)
def test_guesses_in_a_quote_that_is_not_ours_are_never_sure(text, expected):
    assert outcome(text) == expected


def test_a_doubt_cites_the_guesses_in_a_quote_and_not_its_talk():
    (doubt,) = typed(quoted_from(PAT, f"Lovely weather.\n{LISTED}")).doubts
    assert doubt.text.startswith("“1. pesto / 2. mirth”")


def test_the_writers_old_orders_name_a_target_whoever_quotes_them():
    assert outcome(quoted_from(ANN, LISTED, "Change mirth to girth")) == "2 girth"


def test_a_postscript_in_a_quote_is_not_fresh():
    assert outcome(quoted_from(ANN, "PS 2. girth", "1. pesto")) == "1 PESTO"


@pytest.mark.parametrize(
    ("old", "new", "fresh", "expected"),
    [
        ("Standings", "Standings skiff", "", "?"),
        ("Standings", "Standings skiff", "1. pesto", "1 PESTO"),
        ("Standings", "Standings xyzzy", "", ""),
        ("Word 1:", "Word 1: pesto\nWord 9 is crane", "", "1 PESTO"),
        ("with 6 others", "with 6 others skiff", "", "1 skiff"),
        ("Ruled out", "Ruled out skiff", "", "?"),
    ],
)
def test_what_is_typed_into_the_mail_that_we_know_we_sent(old, new, fresh, expected):
    sent = f"{REPORT}\nWord 1:\nWord 2:"
    assert outcome(quoting(fresh, sent.replace(old, new)), answered=sent) == expected


@pytest.mark.parametrize(
    ("line", "expected"), [("2. mirth", "?2"), ("“2. mirth”", ""), ("2. xyzzy", "")]
)
def test_a_numbered_guess_inside_a_mail_of_ours_that_we_do_not_have(line, expected):
    assert outcome(quoting("", RECEIPT.replace("MIRTH (word 2)", line))) == expected


def test_a_numbered_line_in_our_mail_is_not_the_writers_guess():
    report = REPORT.replace("2  Carol  3", "2  Carol")
    reader = Reader(letter_of(mail(quoting("", report)), Context()), Context())
    assert reader.context.on_file == {}


def test_a_guess_typed_over_our_receipt_is_not_the_one_on_file():
    context = Context(answered=RECEIPT)
    edited = mail(quoting("", RECEIPT.replace("MIRTH", "GIRTH")))
    assert Reader(letter_of(edited, context), context).context.on_file == {1: "PESTO"}


def test_the_form_that_we_sent_says_which_targets_a_list_is_for():
    sent = f"{REPORT}\nWord 1:\nWord 2:\nWord 5:"
    reading = typed("pesto, mirth, cable", live=(1, 5), answered=sent)
    assert reading.orders == {1: "PESTO", 2: "MIRTH", 5: "CABLE"}


@pytest.mark.parametrize(
    ("form", "rows"),
    [
        (f"{FORM}\nWord 1: pesto\nso there\nWord 2:", ["Word 1: pesto", "so there"]),
        (f"{FORM}\nWord 1:\nWord 2:\nPat", ["Pat"]),
        (f"{FORM}\nWord 1: x\nWord 2:\nmirth\nWord 3:", ["Word 1: x", "Word 2: mirth"]),
        (f"{FORM}\nWord 1: pesto, {'la ' * 15}la", [f"Word 1: pesto, {'la ' * 15}la"]),
        (f"{FORM}\nWord 1:\n\n\npesto", ["Word 1: pesto"]),
        ("Word 1: you are in\nWord 2: send “2. CRANE”\nWord 3: cable", ["Word 3: cable"]),
    ],
)
def test_the_rows_of_a_form(form, rows):
    letter = letter_of(mail(quoting("", form)), Context())
    assert [row.text for row in Reader(letter, Context()).typed.rows] == rows


def test_a_line_of_the_form_is_read_once():
    context = Context(answered=f"{REPORT}\nWord 1:")
    letter = letter_of(mail(quoting("", f"{REPORT}\nWord 1: pesto")), context)
    assert [row.text for row in Reader(letter, context).typed.rows] == ["Word 1: pesto"]


@pytest.mark.parametrize(
    ("text", "under"),
    [
        (quoting("", "Target 1: you are in") + "\npesto", 1),
        (quoting("", "Target 1: you are in\nStandings") + "\npesto", 0),
        (quoting("", "Target 1: you are in") + "\nMine are below", 0),
        (quoting("pesto", "Your guess for 2 is in"), 0),
        (quoting("", "Your guess for 2 is in") + "\npesto", 0),
        (quoted_from(PAT, "Your guess for 2 is no word", "pesto"), 2),
        (quoting("", "Word 1:\nWord 2:") + "\npesto", 0),
        (quoting("", "Word 1:\nWord 2:") + "\npesto\n> Word 3:", 2),
        (quoting("", "Word 1:\nWord 2:") + "\npesto\n\n-- \nAnn", 0),
    ],
)
def test_the_target_that_a_fresh_line_stands_under(text, under):
    rows = Reader(letter_of(mail(text), Context()), Context()).text().rows
    assert [row.under for row in rows] == [under]


def test_a_blank_line_in_the_quote_does_not_part_an_answer_from_its_line_of_the_form():
    text = quoting("", f"{REPORT}\nWord 1:") + "\n>\npesto\n> Word 2:"
    assert outcome(text) == "1 PESTO"


def test_a_line_of_the_form_that_gives_no_guess_is_not_asked_about_as_a_stray():
    sent = f"{REPORT}\nWord 1:"
    with patch.object(network, "views", believing({})):
        assert outcome(quoting("", f"{sent} no change today"), answered=sent) == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (quoted_from(PAT, FILLED, "Word 2 is below."), "1 pesto 2 mirth"),
        (quoted_from(PAT, "I am away on Friday.", "Word 2 is below."), "?2"),
        (quoted_from(PAT, FILLED, "Word 2 is a worry."), "?2"),
        (quoted_from(PAT, FILLED, "Word 2 is below, or else crane."), "?2"),
        (quoted_from(PAT, "Word 1: pesto", "9. skiff\nWord 2 is below."), "? ?2"),
    ],
)
def test_a_doubt_about_words_that_only_point_to_a_quote_gives_way_to_its_guesses(text, expected):
    with patch.object(network, "views", believing({}, unclear={2: 0.9})):
        assert outcome(text) == expected


def test_a_fresh_guess_and_a_fresh_doubt_both_stand_above_a_filled_quote():
    with patch.object(network, "views", believing({1: {"SKIFF": 1}})):
        assert outcome(quoted_from(PAT, FILLED, "1. skiff\n9. crane")) == "1 SKIFF ? ?2"


def test_guesses_in_a_forwarded_sentence_are_asked_about():
    assert outcome(forwarding(ANN, "Try PESTO for 1 and MIRTH for 2", "")) == "?12"


def test_an_older_mail_of_ours_is_not_compared_with_the_one_being_answered():
    older = quoted_from("game@example.com", REPORT).strip()
    assert outcome(quoted_from(ANN, f"Thank you.\n\n{older}"), answered=RECEIPT) == ""


def test_guesses_in_a_quote_withdraw_only_the_doubts_that_they_explain():
    with patch.object(network, "views", believing({}, unclear={2: 0.9})):
        assert outcome(quoted_from(PAT, "Word 1: pesto", "Word 2 is below.")) == "1 pesto ?2"


def test_guesses_in_two_quotes_are_both_asked_about():
    second = quoted_from(PAT, "2. mirth", depth=2)
    assert outcome(quoted_from(ANN, "1. pesto", "Corrected below.") + second) == "?12"


@pytest.mark.parametrize(
    ("quoted", "said", "expected"),
    [
        ("2. mirth or girth", "Mine are below.", "?"),
        ("Word 2: mirth", "1 pesto\nAnd crane somewhere", "1 pesto ? ?2"),
    ],
)
def test_a_quote_that_does_not_explain_a_doubt_leaves_it(quoted, said, expected):
    with patch.object(network, "views", believing({1: {"PESTO": 1}}, unplaced=0.9)):
        assert outcome(quoted_from(PAT, quoted, said)) == expected
