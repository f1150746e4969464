"""Mail from machines: it is never answered, and no loop is possible."""

import pytest

from tests.support.club import ANN, BOB, GM, HOST, item_in, only
from tests.support.data import outside_data


def bounce_of(mail, action="failed"):
    return (
        (
            f"Return-Path: <>\r\nFrom: MAILER-DAEMON@example.org\r\nTo: {HOST}\r\n"
            'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\r\n\r\n'
            "--b\r\nContent-Type: message/delivery-status\r\n\r\n"
            f"Final-Recipient: rfc822; {mail.to}\r\nAction: {action}\r\n\r\n"
            "--b\r\nContent-Type: message/rfc822\r\n\r\n"
        ).encode()
        + mail.raw
        + b"\r\n--b--\r\n"
    )


def test_no_real_bounce_is_answered(game):
    bounces = sorted(outside_data("bounces").glob("*.eml"))
    for path in bounces:
        game.deliver(path.read_bytes())
    assert bounces and game.run() == []


def test_our_own_mail_and_an_out_of_office_go_unanswered(game):
    game.deliver(game.last(ANN).raw)
    assert (
        game.reply(game.last(ANN), "I am away until Monday.", Auto_Submitted="auto-replied") == []
    )


def test_orders_in_proven_automatic_mail_are_put_to_the_gm(game):
    assert game.reply(game.last(ANN), "1 crane\n2 vivid", Precedence="bulk") == []
    assert game.on_file("Ann") == {}
    game.gm(f"ACCEPT {item_in(game.digest())}")
    assert game.on_file("Ann") == {1: "CRANE", 2: "VIVID"}


def test_a_bounced_report_is_traced_and_holds_the_round(game):
    game.order(BOB, "1 toast\n2 mummy")
    game.deliver(bounce_of(game.last(ANN)))
    game.pass_deadline()
    text = " ".join(mail.text for mail in game.sent if mail.to == GM)
    assert f"The report to Ann ({ANN}) bounced" in text and "did not reach them" in text
    assert game.status()["held"]


@pytest.mark.parametrize("what", ["a delay", "a receipt", "a forgery"])
def test_other_bounces_hold_nothing(game, what):
    game.order(BOB, "1 toast\n2 mummy")
    report = game.last(ANN)
    if what == "a forgery":
        game.deliver(bounce_of(report).replace(report.id.encode(), b"<guess@example.com>"))
    else:
        game.deliver(
            bounce_of(report, "delayed")
            if what == "a delay"
            else bounce_of(game.order(ANN, "HELP"))
        )
    game.pass_deadline()
    assert game.status()["round"] == 2


@pytest.mark.parametrize("address", [ANN, GM, "robot@example.net"])
@pytest.mark.parametrize(
    ("says", "most"), [("Your ticket is number {n}. We value your mail.", 3), ("HELP", 21)]
)
def test_a_robot_that_sets_no_header_cannot_keep_a_loop_going(game, address, says, most):
    game.restart(limits={"replies_per_sender_per_day": 2})
    mails, n = game.send(address, "Is anybody there?"), 0
    while mails:
        n += 1
        assert n <= most + 1
        mails = game.reply(only(mails), says.format(n=n))
    assert n > 0


def test_a_form_filled_in_a_mail_that_looks_automatic_is_put_to_the_gm(game):
    mail = game.mail(ANN, "", game.last(ANN), Precedence="bulk")
    mail.set_content(mail.get_content().replace("Word 1:", "Word 1: crane"))
    game.deliver(mail)
    assert game.run() == []
    assert "CRANE (word 1)" in game.digest().text


INBOX_RULE = {"Auto_Submitted": "auto-generated", "X_MS_Exchange_Inbox_Rules_Loop": ANN}


def test_orders_that_an_exchange_rule_passed_on_are_taken_if_proven(game):
    report = game.last(ANN)
    assert game.send(ANN, "1 crane\n2 vivid", **INBOX_RULE) == []
    assert game.reply(report, "Away until Friday", **INBOX_RULE) == []
    assert game.on_file("Ann") == {}
    only(game.reply(report, "1 crane\n2 vivid", **INBOX_RULE), ANN, "receipt")
    assert game.on_file("Ann") == {1: "CRANE", 2: "VIVID"}


def test_a_player_may_be_a_postmaster_whose_server_still_bounces_mail(game):
    address = "postmaster@example.net"
    game.start("Ivy", players=(f"Cy <{address}>", BOB))
    report = game.last(address)
    only(game.reply(report, "1 crane\n2 vivid", Return_Path=f"<{address}>"), address, "receipt")
    only(game.reply(report, "STATUS"), address)
    assert game.reply(report, "1 toast\n2 mummy", Return_Path="<>") == []
    assert game.send("postmaster@example.com", "1 toast\n2 mummy", report) == []
    assert game.on_file("Cy", "Ivy") == {1: "CRANE", 2: "VIVID"}


POSTMASTER = "postmaster@example.net"
PROSE = "Number 2 had me stumped, but in the end I went for boggy."


@pytest.mark.parametrize(("address", "headers"), [(ANN, INBOX_RULE), (POSTMASTER, {})])
def test_a_player_whose_mail_looks_like_a_machines_is_heard_out(club, address, headers):
    club.start(players=(f"Cy <{address}>", BOB))
    report = club.last(address)
    receipt = only(club.reply(report, PROSE, **headers), address)
    assert "You said no" in only(club.reply(receipt, "NO", **headers)).text
    assert club.on_file("Cy") == {}
    assert "one clear guess" in only(club.reply(report, "2. mirth or girth", **headers)).text
    assert "PESTO" in only(club.reply(report, "Are these allowed?\npesto", **headers)).text
    assert only(club.reply(report, "Don't process the round yet.", **headers), address)


def test_a_postmasters_chat_is_no_bounce(club):
    club.start(players=(f"Cy <{POSTMASTER}>", BOB))
    only(club.reply(club.last(POSTMASTER), "Lovely weather here."), POSTMASTER)
    digest = club.digest().text
    assert "Lovely weather" in digest and "bounced" not in digest
