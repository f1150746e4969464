"""Moving a deadline, and what the GM and the players are told. The clock starts on 8 January."""

import pytest

from tests.support.club import ANN, BOB, CAT, DAY, EVE, GM, HOUR, MINUTE, item_in, kinds, only


def deadline(club):
    return club.status()["deadline"][:16]


def test_extend_counts_from_the_deadline_and_an_earlier_one_is_pointed_out(club):
    club.start(every="28d")
    club.gm("DEADLINE 5 Feb")
    sent = club.gm("EXTEND 10d")
    assert deadline(club) == "2027-02-15T19:00"
    assert kinds(sent) == [(ANN, "notice"), (BOB, "notice"), (GM, "answer")]
    assert "forward" not in only(sent, GM).text
    club.gm("Extend the deadline by a month.")
    assert deadline(club) == "2027-03-15T19:00"
    assert "moved forward" in only(club.gm("DEADLINE +10d"), GM).text
    assert "has passed" in only(club.gm("DEADLINE 3 Jan")).text


def test_a_time_that_could_be_evening_is_spelt_out_and_a_bare_date_keeps_the_hour(game):
    assert "“7:30” was read as 07:30" in only(game.gm("DEADLINE sunday 7:30"), GM).text
    game.gm("DEADLINE 20 Jan")
    assert deadline(game) == "2027-01-20T07:30"
    game.order(ANN, "AWAY until next friday")
    assert "“next friday”, which is Friday 15 January 2027" in game.digest().text


def test_deadlines_follow_the_calendar(club):
    club.start(every="last friday")
    assert deadline(club) == "2027-01-29T19:00"
    club.order(ANN, "1 grown\n2 vivid")
    club.order(BOB, "1 toast\n2 mummy")
    club.gm("PROCESS 1")
    assert deadline(club) == "2027-02-26T19:00"
    club.gm("SET every=monthly")
    club.order(ANN, "1 polyp\n2 bless")
    club.gm("PROCESS 2")
    assert deadline(club) == "2027-03-26T19:00"


def test_a_deadline_beside_a_process_is_one_mail_in_either_order(game):
    game.order(ANN, "1 grown\n2 vivid")
    game.order(BOB, "1 toast\n2 mummy")
    sent = game.gm("DEADLINE 12 Jan\nPROCESS 1\nDEADLINE 20 Jan\nEXTEND 2d")
    assert "Friday 22 January" in only(sent, ANN, "report").text
    assert [m.kind for m in sent if m.to in (ANN, BOB)] == ["report", "report"]
    assert "Sunday 24 January" in only(game.gm("EXTEND 1d\nEXTEND 1d"), ANN).text


def test_a_reminder_that_is_turned_on_goes_in_the_open_round(club):
    club.start(reminder="0s")
    club.gm("SET reminder=6h")
    assert club.wait(17 * HOUR) == []
    assert kinds(club.wait(2 * HOUR)) == [(ANN, "reminder"), (BOB, "reminder")]
    club.gm("SET reminder=8h")
    assert club.wait(MINUTE) == []


def test_a_second_away_in_a_mail_replaces_the_first(game):
    game.order(ANN, "AWAY until 20 Jan\nAWAY until 25 Jan")
    digest = game.digest()
    assert digest.text.count("is away") == 1
    game.gm(f"ACCEPT {item_in(digest)}")
    assert deadline(game) > "2027-01-25"


def test_grace_names_who_is_about_to_go_out_with_lines_that_save_them(club):
    club.start(grace="12h")
    club.order(ANN, "1 grown\n2 vivid")
    club.order(BOB, "1 toast")
    club.pass_deadline()
    digest = club.last(GM, "digest")
    assert "About to go out" in digest.text and "Bob (of word 2)" in digest.text
    assert "ORDERS FOR Bob: 2 " in digest.text and "SET missing=hold" in digest.text
    assert "was not done" in only(club.gm("ORDERS FOR Bob: 2 .....")).text
    club.gm("SET missing=hold")
    club.wait(DAY)
    assert (club.status()["round"], club.status()["held"]) == (1, True)
    club.gm("SET missing=out")
    assert club.status()["round"] == 2


def test_process_says_what_it_passed_over(game):
    game.order(ANN, "1 grown\n2 vivid\n\nPRESS: Good luck all")
    game.send(BOB, "1 toast\n2 mummy")
    digest = game.last(GM)
    game.send(GM, "ORDERS FOR Ann: 1 silly")
    answer = only(game.reply(digest, "PROCESS 1"), GM, "answer").text
    assert "for want of your YES: Ann." in answer
    assert "Counted as missing: Bob (words 1 and 2)" in answer
    assert "waiting for a YES, and did not count: Bob" in answer
    assert "left out" in answer and "“Good luck all”" in answer


def test_a_player_who_is_out_is_never_asked_to_confirm(club):
    club.start(players=(ANN, BOB, CAT))
    opening = club.last(CAT)
    club.play_round_one()
    orders = "1 tacos\n2 stags"
    sent = [
        *club.send(CAT, orders),
        *club.reply(opening, orders),
        *club.send(EVE, orders, club.last(CAT, "report")),
    ]
    assert [mail.kind for mail in sent if mail.to == CAT] == ["receipt", "receipt"]
    assert "YES" not in club.digest().text


@pytest.mark.parametrize("when", ["3 Jan", "1 January 2020"])
def test_away_until_a_day_that_has_passed_is_refused(game, when):
    game.order(ANN, "AWAY until 20 Jan")
    answer = game.order(ANN, f"AWAY until {when}").text
    assert "was not done" in answer and "has passed" in answer
    digest = game.digest().text
    assert digest.count("is away") == 1 and "“20 Jan”" in digest


def test_away_until_today_has_not_passed(game):
    assert "has been asked" in game.order(ANN, "AWAY until today").text


def test_a_refused_away_in_a_pasted_letter_leaves_its_orders_filed(game):
    answer = only(game.gm("ORDERS FOR Ann\n1 crane\n2 vivid\nAWAY until 3 Jan"), GM).text
    assert "has passed" in answer and game.on_file("Ann") == {1: "CRANE", 2: "VIVID"}


def test_away_until_a_bare_date_means_the_games_hour(game):
    game.gm("DEADLINE 12 Jan 08:00")
    game.order(ANN, "AWAY until 14 Jan")
    digest = game.digest()
    assert "Thursday 14 January 2027 at 08:00" in digest.text
    game.gm(f"ACCEPT {item_in(digest)}")
    assert deadline(game) == "2027-01-15T08:00"
