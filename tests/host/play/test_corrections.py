"""While a round is reopened, the round after it loses nothing."""

import pytest

from pbmbot.errors import PbmError
from tests.support.club import ANN, BOB, EVE, GM, item_in, only


@pytest.fixture
def second_round(game):
    game.play_round_one()
    return game


def test_doubts_requests_the_deadline_and_a_hold_outlast_the_correction(second_round):
    club = second_round
    club.gm("DEADLINE 19 Jan\nHOLD")
    club.send(EVE, "1 polyp\n2 bless", club.last(ANN, "report"))
    doubt = item_in(club.digest())
    club.order(BOB, "AWAY until 25 Jan")
    club.gm("UNDO 1")
    with pytest.raises(PbmError, match="about round 2"):
        club.command("ACCEPT", numbers=doubt)
    club.gm("ORDERS FOR Ann: 1 grown 2 vivid\nPROCESS 1")
    assert (club.status()["deadline"], club.status()["held"]) == ("2027-01-19T19:00:00+00:00", True)
    assert "Bob is away" in club.digest().text
    club.gm(f"ACCEPT {doubt}")
    assert club.on_file("Ann") == {1: "POLYP", 2: "BLESS"}


def test_a_short_list_for_the_next_round_is_still_asked_about(second_round):
    club = second_round
    club.order(ANN, "1 polyp\n2 bless")
    club.gm("UNDO 1")
    assert club.order(ANN, "tacos, stags").kind == "question"
    club.gm("PROCESS 1")
    assert club.on_file("Ann") == {1: "POLYP", 2: "BLESS"}


@pytest.mark.parametrize("proven", [True, False])
def test_a_yes_during_the_correction_keeps_the_orders(second_round, proven):
    club = second_round
    club.order(ANN, "1 polyp\n2 bless")
    question = (
        club.order(ANN, "tacos, stags") if proven else only(club.send(ANN, "1 tacos\n2 stags"))
    )
    club.gm("UNDO 1")
    assert "are kept" in only(club.reply(question, "YES")).text
    club.gm("PROCESS 1")
    assert club.on_file("Ann") == {1: "TACOS", 2: "STAGS"}


def test_leaving_during_the_correction_does_not_change_the_reopened_round(second_round):
    club = second_round
    question, played = club.order(BOB, "LEAVE"), club.played().record.rounds
    club.gm("UNDO 1")
    club.reply(question, "YES")
    club.gm("PROCESS 1")
    assert (club.played().record.rounds, club.played().record.resignations) == (
        played,
        (("Bob", 2),),
    )


def test_orders_in_answer_to_the_uncorrected_report_carry_a_warning(second_round):
    club = second_round
    wrong = club.last(ANN, "report")
    club.gm("UNDO 1\nORDERS FOR Bob: 1 silly\nPROCESS 1")
    assert "before the last report was corrected" in only(club.reply(wrong, "1 polyp")).text
    assert "corrected" not in club.order(ANN, "1 stoic").text


def test_nobody_is_offered_a_seat_in_a_reopened_first_round(second_round):
    club = second_round
    club.gm("UNDO 1")
    assert "“JOIN Holly” puts you on the waiting list" in only(club.send(EVE, "GAMES")).text
    assert "can only replace a player" in only(club.gm(f"ADD Eve <{EVE}>")).text


def test_a_late_players_words_are_not_filed_for_the_next_round(game):
    game.order(ANN, "1 grown\n2 vivid")
    game.pass_deadline()
    game.gm("UNDO 1")
    assert "too late for round 1" in game.order(BOB, "1 toast\n2 mummy").text
    assert "“ORDERS FOR Bob: 1 TOAST, 2 MUMMY”" in game.digest().text
    game.gm("ORDERS FOR Bob: 1 TOAST, 2 MUMMY")
    game.order(BOB, "1 toast\n2 muddy")
    game.order(ANN, "1 grown\n2 vivid")
    game.gm("PROCESS 1")
    assert game.played().record.rounds[0]["Bob"] == {1: "TOAST", 2: "MUMMY"}
    assert game.on_file("Ann") == game.on_file("Bob") == {}


def test_process_asks_before_a_revealed_target_comes_back_into_play(game):
    game.order(ANN, "1 patio\n2 vivid")
    game.pass_deadline()
    assert "the report revealed word 1" in only(game.gm("UNDO 1")).text
    question = only(game.gm("ORDERS FOR Bob: 1 toast 2 mummy\nPROCESS 1"), GM, "question")
    assert "brings word 1 back into play" in question.text and "PATIO" not in question.text
    assert game.status()["round"] == 1
    again = only(game.gm("PROCESS 1"), GM, "question")
    assert only(game.reply(question, "YES"), BOB, "report")
    assert "has moved on" in only(game.reply(again, "YES")).text
    assert game.status()["round"] == 2


def test_the_corrected_report_gives_the_reason_and_what_changed(game):
    game.order(ANN, "1 toast\n2 vivid")
    game.pass_deadline()
    game.gm("UNDO 1: Bob's <letter> was lost")
    report = only(game.gm("ORDERS FOR Bob: 1 grown 2 mummy\nPROCESS 1"), ANN, "report")
    assert "“Bob's <letter> was lost”" in report.text
    assert "The model word of word 1 is now GROWN, and not TOAST." in report.text
    assert "Bob has corrected orders for words 1 and 2; is back in words 1 and 2" in report.text
    assert "&lt;letter&gt;" in report.message.get_body("html").get_content()
    files = list(only(game.gm("REPORT 1"), GM).message.iter_attachments())
    assert ["was lost" in file.get_content() for file in files] == [True] * 3


@pytest.mark.parametrize("last_round", [False, True])
def test_undo_stops_the_rounds_unsent_digest_and_keeps_its_news(game, last_round):
    game.order(ANN, "1 patio\n2 chump" if last_round else "1 grown\n2 vivid")
    game.order(BOB, "Cheque is in the post.")
    assert only(game.gm("PROCESS 1\nUNDO 1")).kind == "answer"
    assert "Cheque is in the post." in game.digest().text


def test_undo_does_not_repeat_the_news_of_a_digest_that_has_gone(game):
    game.order(ANN, "1 grown\n2 vivid\n\nCheque is in the post.")
    assert "Cheque" in only(game.gm("PROCESS 1"), GM, "digest").text
    game.gm("UNDO 1")
    assert "Cheque" not in game.digest().text
