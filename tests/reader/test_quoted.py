"""What is typed inside a quote, or under one."""

import pytest

from tests.reader.test_rules import quoting
from tests.support.batches import REPORT
from tests.support.readings import typed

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
