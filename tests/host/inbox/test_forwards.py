from datetime import timedelta

import pytest

from tests.support.club import ANN, BOB, CAT, DAY, EVE, GM, HOUR, MINUTE, kinds, only
from tests.support.forwards import STYLES, forward

LETTER = "Dear Pat,\n\nHope you're well.\n\n1. crane\n2. vivid\n\nEND\n\nLove, Ann"
ORDERS = {1: "CRANE", 2: "VIVID"}
PROSE = "Number 2 had me stumped, but in the end I went for boggy."


def pass_on(game, *letters, style="gmail", above="", sender=GM):
    game.clock.now += MINUTE
    game.deliver(forward(game, sender, letters, style, above))
    return game.run()


def to_pat(game, text=LETTER, sender=f"Ann <{ANN}>"):
    return game.mail(sender, text, subject="My orders")


def test_a_forward_in_any_style_is_shown_to_the_gm_and_filed_on_yes(game):
    words = iter(["crane", "slate", "mirth", "pesto", "fuzzy", "glyph", "toast", "grown"])
    for style in STYLES:
        before, word = game.on_file("Ann"), next(words)
        letter = to_pat(game, LETTER.replace("crane", word))
        question = only(pass_on(game, letter, style=style), GM, "question")
        assert f"For Ann in Holly: “{word.upper()} (word 1) and VIVID" in question.text, style
        assert game.on_file("Ann") == before
        mails = game.reply(question, "Yes please")
        assert kinds(mails) == [(ANN, "receipt"), (GM, "answer")], style
        assert game.on_file("Ann") == {1: word.upper(), 2: "VIVID"}, style
    assert game.status()["round"] == 1


@pytest.mark.parametrize("style", ["gmail", "attached", "apple"])
def test_several_at_a_time_need_no_yes_under_the_gms_own_key(game, style):
    key = game.gm_key()
    letters = to_pat(game), to_pat(game, "1 toast\n2 mummy", BOB)
    mails = pass_on(game, *letters, style=style, above=key)
    if question := next((mail for mail in mails if mail.kind == "question"), None):
        # Nothing marks where the first ends, so the second may be its writer's invention.
        assert style != "attached"
        game.reply(question, "YES")
    assert (game.on_file("Ann"), game.on_file("Bob")) == (ORDERS, {1: "TOAST", 2: "MUMMY"})


def test_a_key_or_a_thread_inside_the_forward_proves_nothing(game):
    letter = to_pat(game, f"1 crane\n2 vivid\n{game.gm_key()}\nEND")
    assert kinds(pass_on(game, letter)) == [(GM, "question")]
    mail = forward(game, GM, [letter], "gmail")
    mail["References"] = game.last(GM, "digest").id
    game.deliver(mail)
    assert kinds(game.run()) == [(GM, "question")] and game.on_file("Ann") == {}


def test_one_yes_settles_twenty_forwards_but_none_that_its_question_did_not_show(club):
    players = [f"player{letter}@example.org" for letter in "abcdefghijklmnopqrstu"]
    club.start(players=players)
    for address in players[:20]:
        question = only(pass_on(club, to_pat(club, "1 crane\n2 vivid", address)), GM)
    pass_on(club, to_pat(club, "1 crane\n2 vivid", players[20]))
    mails = club.reply(question, "YES")
    assert sorted(m.to for m in mails if m.kind == "receipt") == players[:20]
    assert len([mail for mail in mails if mail.kind == "answer"]) == 1
    assert "Playeru" in only(mails, GM, "question").text
    club.reply(club.last(GM, "question"), "NO")
    assert club.on_file("Playeru") == {} and club.on_file("Playert") == ORDERS


def test_an_old_forward_replaces_nothing_later_and_is_not_for_the_next_round(game):
    old = to_pat(game)
    game.wait(HOUR)
    game.order(ANN, "1 grown")
    answer = only(pass_on(game, old, above=game.gm_key()), GM)
    assert game.on_file("Ann") == {1: "GROWN", 2: "VIVID"} and "since sent" in answer.text
    game.play_round_one()
    game.clock.now += timedelta(hours=2)
    answer = only(pass_on(game, old, above=game.gm_key()))
    assert "for an earlier round" in answer.text and game.on_file("Ann") == {}


def test_orders_for_names_the_player_of_a_forward_or_a_pasted_letter(game):
    game.command("ADD", person="Pip by post")
    game.run()
    from_work = to_pat(game, sender="Ann <a.lee@work.example>")
    assert "ORDERS FOR Ann" in only(pass_on(game, from_work), GM).text
    pass_on(game, from_work, above=f"{game.gm_key()}\nORDERS FOR Ann")
    assert game.on_file("Ann") == ORDERS

    pasted = "Dear Pat,\n\nHere you are.\n1. toast\n2. mummy\n\nPRESS: Boo!\n\nEND\n\nYours, Pip"
    answer = only(game.gm(f"ORDERS FOR Pip\n{pasted}"))
    assert game.on_file("Pip") == {1: "TOAST", 2: "MUMMY"} and "“END” was not done" in answer.text
    assert game.status()["round"] == 1 and "Boo!" in game.digest().text
    game.gm("ORDERS FOR Bob:\n> Hi Pat\n> 1. glyph\n> 2. fuzzy\n> END")
    assert game.on_file("Bob") == {1: "GLYPH", 2: "FUZZY"} and game.status()["round"] == 1


def test_a_forwarded_reply_to_a_report_is_read_with_its_filled_form(game):
    report = game.last(ANN)
    letter = game.mail(f"Ann <{ANN}>", "Sent to you by mistake.", report)
    filled = letter.get_content().replace("> Word 1:", "> Word 1: crane")
    letter.set_content(filled.replace("> Word 2:", "> Word 2: vivid"))
    game.reply(only(pass_on(game, letter)), "YES")
    assert game.on_file("Ann") == ORDERS


@pytest.mark.parametrize("style", ["gmail", "attached"])
def test_a_forward_from_anyone_but_the_gm_files_nothing_for_another_player(game, style):
    for sender, proof in ((BOB, game.last(BOB).key), (EVE, ""), (CAT, game.last(BOB).key)):
        for above in (proof, f"{proof}\nORDERS FOR Ann"):
            for mail in pass_on(game, to_pat(game), style=style, above=above, sender=sender):
                if mail.kind == "question":
                    game.reply(mail, "YES")
        assert game.on_file("Ann") == {}
    game.wait(DAY / 2)
    assert game.on_file("Bob") == {}


def test_a_second_mail_in_outlooks_style_or_in_a_conversation_is_not_lost(game):
    letters = to_pat(game), to_pat(game, "1 toast\n2 mummy", f"Bob <{BOB}>")
    game.reply(only(pass_on(game, *letters, style="outlook")), "YES")
    assert (game.on_file("Ann"), game.on_file("Bob")) == (ORDERS, {1: "TOAST", 2: "MUMMY"})
    game.wait(HOUR)
    heading = f"From: Ann <{ANN}>\nDate: Fri, 8 Jan 2027 at {{}}\nTo: Pat <{GM}>"
    text = (
        f"Forwarded Conversation\nSubject: Orders\n{'-' * 24}\n\n{heading.format('19:20')}\n\n"
        f"1 glyph\n2 pesto\n\n{'-' * 10}\n{heading.format('19:40')}\n\n2 fuzzy"
    )
    game.reply(only(game.send(GM, text, subject="Fwd: Orders")), "YES")
    assert game.on_file("Ann") == {1: "GLYPH", 2: "FUZZY"}


def test_a_heading_that_has_lost_its_line_breaks_or_turned_its_name_round(club):
    club.start(players=[f"Ann Lee <{ANN}>", f"Bob Ray <{BOB}>"])
    sent = "Sent: Friday, 8 January 2027 at 19:00"
    for text in (
        f"----- Forwarded Message ----- From: Ann Lee <{ANN}>To: {GM} {sent}Subject: Mine\n"
        "1 crane\n2 vivid",
        f"{'_' * 32}\nFrom: Ray, Bob\n{sent}\nTo: Pat\nSubject: Mine\n\n1 crane\n2 vivid",
    ):
        club.send(GM, f"{club.gm_key()}\n\n{text}", subject="Fw: Mine")
    assert club.on_file("Ann Lee") == club.on_file("Bob Ray") == ORDERS


def test_a_forwards_notes_are_kept(game):
    for text in ("1 crane\n2 vivid\n\nCheque is in the post.", "My sub has run out."):
        pass_on(game, to_pat(game, text), above=game.gm_key())
    digest = game.digest().text
    assert "Cheque is in the post." in digest and "My sub has run out." in digest


def test_a_forward_keeps_to_the_round_that_it_was_written_for(game):
    game.play_round_one()
    game.wait(HOUR)
    for subject, text in (("Re: Holly, round 1 opens, orders wanted", ""), ("Hi", "Round 1:\n")):
        late = game.mail(ANN, f"{text}1 slate\n2 fuzzy", subject=subject)
        assert "for an earlier round" in only(pass_on(game, late, above=game.gm_key())).text
    for_round_two = to_pat(game, "1 slate\n2 fuzzy")
    game.gm("UNDO 1")
    assert "kept for round 2" in only(pass_on(game, for_round_two, above=game.gm_key()), GM).text
    assert game.on_file("Ann") == {1: "GROWN", 2: "VIVID"}
    game.gm("PROCESS 1")
    assert game.on_file("Ann") == {1: "SLATE", 2: "FUZZY"}


def test_the_gms_game_line_outweighs_a_forwards_subject(game):
    game.start("Ivy", (ANN,))
    letter = game.mail(ANN, "1 crane\n2 vivid", subject="Re: Holly orders")
    answer = only(pass_on(game, letter, above=f"{game.gm_key()}\nGAME Ivy"), GM)
    assert (game.on_file("Ann"), game.on_file("Ann", "Ivy")) == ({}, ORDERS)
    assert "in round 1 of Ivy" in answer.text


def test_an_old_mail_that_is_quoted_under_orders_for_replaces_nothing_later(game):
    game.wait(HOUR)
    game.order(ANN, "1 grown")
    game.gm(
        f"ORDERS FOR Ann\nOn Fri, 8 Jan 2027 at 19:30, Ann <{ANN}> wrote:\n> 1 toast\n> 2 mummy"
    )
    assert game.on_file("Ann") == {1: "GROWN", 2: "MUMMY"}


def test_a_letter_that_a_playing_gm_pastes_into_their_own_thread_is_not_theirs(club):
    club.start(players=[f"Pat Gray <{GM}>", ANN])
    mails = club.reply(club.last(GM, "report"), f"ORDERS FOR Ann\n{LETTER}")
    club.reply(only(mails, GM, "question"), "YES")
    assert (club.on_file("Pat Gray"), club.on_file("Ann")) == ({}, ORDERS)
    mails = club.reply(club.last(GM, "report"), "GAME Holly\nADD Gus Tan")
    assert "ADD Gus Tan" in only(mails).text


@pytest.mark.parametrize("keyed", [True, False])
def test_a_forwards_likely_guess_is_kept_while_a_round_is_undone(game, keyed):
    game.play_round_one()
    game.wait(HOUR)
    letter = to_pat(game, f"1 slate\n\n{PROSE}")
    game.gm("UNDO 1")
    mails = pass_on(game, letter, above=game.gm_key() if keyed else "")
    if not keyed:
        mails = game.reply(only(mails), "YES")
    assert "BOGGY (word 2)" in only(mails, ANN).text
    assert ("asked to confirm “BOGGY" in only(mails, GM).text) == keyed
    receipt = only(game.gm("PROCESS 1"), ANN, "receipt")
    assert game.on_file("Ann") == {1: "SLATE", 2: "BOGGY"}
    assert ("I read this as 2 BOGGY" in receipt.text) == keyed


def test_a_likely_guess_that_was_kept_replaces_another_only_on_yes(game):
    game.play_round_one()
    game.order(ANN, "1 slate\n2 fuzzy")
    game.wait(HOUR)
    letter = to_pat(game, PROSE)
    game.gm("UNDO 1")
    pass_on(game, letter, above=game.gm_key())
    receipt = only(game.gm("PROCESS 1"), ANN, "receipt")
    assert game.on_file("Ann")[2] == "FUZZY"
    game.reply(receipt, "YES")
    assert game.on_file("Ann")[2] == "BOGGY"


def test_a_kept_guess_for_a_word_that_the_correction_takes_away_is_not_asked_about(game):
    game.play_round_one()
    game.wait(HOUR)
    letter = to_pat(game, PROSE)
    game.gm("UNDO 1")
    pass_on(game, letter, above=game.gm_key())
    game.command("ORDERS FOR", name="Ann", orders={2: "VIVVD"})
    assert "BOGGY" not in only(game.gm("PROCESS 1"), GM, "digest").text
