"""Guesses that the reader gives as likely, from the receipt to the deadline."""

import pytest

from tests.support.club import ANN, BOB, DAY, EVE, GM, HOUR, MINUTE, kinds, only

PROSE = "Number 2 had me stumped, but in the end I went for boggy."
FIRST = "Number 1 had me stumped, but in the end I went for slate."
ASKED = "I read this as 2 BOGGY. Reply YES if that is right"


def counted(game, name="Ann"):
    return game.played().record.rounds[-1].get(name)


def test_it_fills_a_gap_is_shown_again_and_counts_at_the_deadline(game):
    game.order(ANN, "1 crane")
    assert ASKED in game.order(ANN, PROSE).text
    assert PROSE in game.digest().text
    reminder = only(game.wait(DAY - 2 * HOUR), ANN, "reminder")
    assert "BOGGY" in reminder.text and PROSE in reminder.text
    game.pass_deadline()
    assert counted(game) == {1: "CRANE", 2: "BOGGY"}


@pytest.mark.parametrize(
    "yes", ["YES", "Yes, thanks.\n\nAnn", "Hi Pat,\n\nyes that's right", "Perfect, thank you!\nAnn"]
)
def test_it_replaces_a_sound_guess_only_on_yes(game, yes):
    game.order(ANN, "1 crane\n2 vivid")
    receipt = game.order(ANN, PROSE)
    assert ASKED in receipt.text and game.on_file("Ann")[2] == "VIVID"
    assert "I read this as" not in only(game.reply(receipt, yes), ANN, "receipt").text
    assert game.on_file("Ann") == {1: "CRANE", 2: "BOGGY"}


def test_one_that_waits_never_counts_and_process_says_so(game):
    game.order(ANN, "1 crane\n2 vivid")
    game.order(ANN, PROSE)
    game.order(BOB, f"1 toast\n\n{PROSE.replace('boggy', 'mummy')}")
    answer = only(game.gm("PROCESS 1"), GM, "answer").text
    assert counted(game) == {1: "CRANE", 2: "VIVID"} and counted(game, "Bob")[2] == "MUMMY"
    assert "did not count: Ann (word 2)" in answer and "Bob (word 2)" in answer


def test_no_takes_it_back_and_may_bring_the_right_word(game):
    game.order(ANN, "1 crane")
    game.reply(game.order(ANN, PROSE), "NO")
    assert game.on_file("Ann") == {1: "CRANE"}
    game.reply(game.order(ANN, PROSE), "No, sorry.\n\n2 foggy")
    assert game.on_file("Ann") == {1: "CRANE", 2: "FOGGY"}


@pytest.mark.parametrize("reply", ["Lovely weather here.", "Thanks\nAnn", "OK, thanks"])
def test_our_own_question_quoted_back_confirms_nothing(game, reply):
    game.order(ANN, "1 crane\n2 vivid")
    game.reply(game.order(ANN, PROSE), reply)
    assert game.on_file("Ann")[2] == "VIVID"


def test_it_mends_a_fault_that_was_shown_and_is_warned_of_at_once(game):
    game.order(ANN, "1 crane\n2 bogyy")
    game.order(ANN, PROSE)
    assert game.on_file("Ann")[2] == "BOGGY"
    assert "not in the lexicon" in game.order(BOB, PROSE.replace("boggy", "BOGYY")).text


def test_a_receipt_does_not_give_away_an_inconsistency(game):
    game.play_round_one()
    receipts = []
    for guess in ("BUNCH", "VIVID"):
        game.order(ANN, f"1 stomp\n2 {guess}")
        receipts.append(game.order(ANN, PROSE).text.replace(guess, "?"))
        assert game.on_file("Ann")[2] == guess
    assert receipts[0] == receipts[1]


def test_it_never_makes_a_sure_guess_a_duplicate(game):
    game.order(ANN, "1 boggy")
    game.order(ANN, PROSE)
    game.order(BOB, "1 toast\n2 mummy")
    game.pass_deadline()
    assert counted(game)[1] == "BOGGY" and 1 in game.played().state.live["Ann"]


def test_a_yes_to_an_old_receipt_does_not_undo_a_later_guess(game):
    game.order(ANN, "1 crane\n2 vivid")
    old = game.order(ANN, PROSE)
    game.order(ANN, "2 fuzzy")
    game.reply(old, "YES")
    assert game.on_file("Ann")[2] == "FUZZY"


def test_it_needs_the_same_proof_as_any_guess(game):
    question = only(game.send(ANN, PROSE), ANN, "question")
    game.send(EVE, PROSE)
    assert game.on_file("Ann") == {} and "BOGGY" in question.text
    game.reply(question, "YES")
    assert game.on_file("Ann") == {2: "BOGGY"}


@pytest.mark.parametrize(
    ("letter", "release"),
    [
        (f"1 crane\n\n{PROSE}", "YES"),
        ("1 crane\n2 boggy\n\nDon't process these yet.", "1 crane\n2 boggy"),
    ],
)
def test_the_round_does_not_go_ahead_early_until_the_player_is_sure(club, letter, release):
    club.start(early="yes")
    club.order(BOB, "1 toast\n2 mummy")
    receipt = club.order(ANN, letter)
    club.wait(3 * HOUR)
    assert club.status()["round"] == 1
    club.reply(receipt, release)
    club.wait(3 * HOUR)
    assert counted(club) == {1: "CRANE", 2: "BOGGY"}


def test_it_holds_the_round_where_missing_orders_would(club):
    club.start(missing="hold")
    club.order(BOB, "1 toast\n2 mummy")
    receipt = club.order(ANN, f"1 crane\n\n{PROSE}")
    club.pass_deadline()
    assert club.status()["round"] == 1
    club.reply(receipt, "YES")
    club.wait(HOUR + MINUTE)
    assert counted(club) == {1: "CRANE", 2: "BOGGY"}


def test_a_receipt_is_short_and_has_form_lines_only_for_words_that_need_one(game):
    clean = game.order(ANN, "1 crane\n2 vivid")
    assert len([line for line in clean.plain.splitlines() if line]) <= 12
    assert "Word 1:\n" not in clean.plain and "Word 2:\n" not in clean.plain
    faulty = game.order(BOB, "1 crane\n2 vivvd")
    assert "Word 1:\n" not in faulty.plain and "Word 2:\n" in faulty.plain


def test_a_question_is_a_check_and_chat_is_not_told_off(game):
    game.order(ANN, "1 crane\n2 vivid")
    answer = game.order(ANN, "Are these allowed?\n1. pesto\n2. mirtt").text
    assert "PESTO" in answer and "MIRTT" in answer
    assert game.on_file("Ann") == {1: "CRANE", 2: "VIVID"}
    mails = game.reply(game.last(BOB, "report"), "Thanks for running this. More on Sunday.")
    assert not [mail for mail in mails if "incomplete" in mail.subject + mail.text], kinds(mails)


def test_a_reserve_stands_in_for_a_word_outside_the_lexicon(game):
    receipt = game.order(ANN, "1 CRANE, or if that's not allowed CRATE\n2 FUZZI - reserve FUZZY")
    assert game.on_file("Ann") == {1: "CRANE", 2: "FUZZY"}
    assert "FUZZI (word 2) is not in the lexicon, so your reserve" in receipt.text


def test_a_yes_or_no_may_run_on(game):
    words = iter(["boggy", "fuzzy", "mummy", "jiffy", "pesto", "glyph", "slate", "dozen"])
    game.order(ANN, "1 grown\n2 vivid")
    for reply in ("Yes. Sorry I wasn't clear.", "Yes, {} is right", "{}", "Yes, {} for 2"):
        word = next(words)
        receipt = game.order(ANN, f"Second one has me stumped but {word} will have to do")
        assert game.on_file("Ann")[2] != word.upper()
        assert "confirmed" in only(game.reply(receipt, reply.format(word))).subject, reply
        assert game.on_file("Ann")[2] == word.upper()
    for reply in ("No, that's not what I meant at all", "No, not {}"):
        word = next(words)
        receipt = game.order(BOB, f"Second one has me stumped but {word} will have to do")
        assert game.on_file("Bob") == {2: word.upper()}
        assert "You said no" in only(game.reply(receipt, reply.format(word))).text, reply
        assert game.on_file("Bob") == {}, reply
    game.reply(only(game.send(BOB, "1 toast")), "Yes, that was me. Sorry, new laptop.")
    assert game.on_file("Bob") == {1: "TOAST"}


def test_a_gateways_banner_hides_no_answer_and_is_no_note(game):
    banner = "CAUTION: This email originated from outside the organisation. Do not click links."
    game.order(ANN, "1 grown\n2 vivid")
    receipt = game.order(ANN, "Second one has me stumped but boggy will have to do")
    answer = only(game.reply(receipt, f"{banner}\n\nYes, boggy is right"))
    assert game.on_file("Ann")[2] == "BOGGY"
    assert "Your note" not in answer.text


def test_what_cannot_be_taken_back_needs_a_plain_yes(game):
    question = game.order(ANN, "LEAVE")
    answer = only(game.reply(question, "Yes, that was a typo. Keep me in!"))
    assert "The question still waits" in answer.text and "Ann" in game.status()["waiting_for"]
    game.reply(only(game.send(GM, "END")), "Yes, I see. Hold off for now.")
    assert not game.status()["finished"]


@pytest.mark.parametrize(
    ("reply", "said", "on_file"),
    [
        ("NO\n2 foggy", "BOGGY (word 2) will not count", {2: "FOGGY"}),
        ("NO\n1 crane", "BOGGY (word 2) will not count", {1: "CRANE"}),
        ("NO\n2 boggy", "Your orders have arrived", {2: "BOGGY"}),
        ("NO\nSTATUS", "BOGGY (word 2) will not count", {}),
        ("YES\n1 crane", "Your orders are confirmed", {1: "CRANE", 2: "BOGGY"}),
        ("YES\n\nCheque is in the post.", "Your note has gone", {2: "BOGGY"}),
    ],
)
def test_an_answer_with_more_under_it_draws_one_receipt(game, reply, said, on_file):
    receipt = only(game.reply(game.order(ANN, PROSE), reply))
    assert said in receipt.text and "I read this as" not in receipt.text
    assert game.on_file("Ann") == on_file


def test_a_no_above_a_new_guess_takes_back_only_the_guess_that_it_replaces(game):
    game.order(ANN, FIRST)
    receipt = only(game.reply(game.order(ANN, PROSE), "NO\n2 foggy"))
    assert game.on_file("Ann") == {1: "SLATE", 2: "FOGGY"}
    assert "I read this as 1 SLATE." in receipt.text


def test_an_answer_above_another_games_orders_has_its_own_games_receipt(game):
    receipt = game.order(ANN, PROSE)
    game.start("Ivy", (ANN,))
    holly, ivy = game.reply(receipt, "YES\n\nIvy:\n1 toast\n2 mummy")
    assert "are confirmed" in holly.text and "TOAST" in ivy.text
    assert "are confirmed" not in ivy.text


@pytest.mark.parametrize(("answer", "on_file"), [("YES", {2: "BOGGY"}), ("NO", {})])
def test_a_fresh_mail_with_the_key_answers_the_last_receipt(game, answer, on_file):
    key = game.order(ANN, PROSE).key
    game.gm("ANNOUNCE: Happy new year.")
    receipt = only(game.send(ANN, f"{answer}\n\n{key}"), ANN, "receipt")
    assert "I read this as" not in receipt.text and game.on_file("Ann") == on_file


def test_a_fresh_mail_settles_nothing_if_it_may_be_about_something_else(game):
    game.order(ANN, "1 crane\n2 vivid")
    key = game.order(ANN, PROSE).key
    game.send(ANN, "YES")
    game.send(ANN, f"Yes, I can come on Sunday.\n\n{key}")
    game.order(ANN, "LEAVE")
    assert "Reply to the mail that asked you" in only(game.send(ANN, f"YES\n\n{key}")).text
    assert game.on_file("Ann")[2] == "VIVID"


def test_it_is_still_marked_as_not_confirmed_while_a_second_waits_to_replace_it(game):
    game.order(ANN, PROSE)
    receipt = game.order(ANN, "Second one has me stumped but fuzzy will have to do")
    assert "FUZZY replaces BOGGY only if you say YES" in receipt.text
    assert "BOGGY (word 2): not confirmed" in receipt.text


def test_it_still_holds_the_round_while_a_second_waits_to_replace_it(club):
    club.start(missing="hold")
    club.order(BOB, "1 toast\n2 mummy")
    club.order(ANN, f"1 crane\n\n{PROSE}")
    club.order(ANN, "Second one has me stumped but fuzzy will have to do")
    club.pass_deadline()
    assert club.status()["round"] == 1


def test_a_gms_yes_beside_a_process_counts_and_confirms_nothing_of_the_next_round(club):
    club.start(players=[f"Pat <{GM}>", BOB])
    receipt = club.order(GM, f"1 crane\n\n{PROSE}")
    mails = club.reply(receipt, f"YES\nPROCESS 1\n\n{club.gm_key()}")
    assert counted(club, "Pat")[2] == "BOGGY" and (GM, "receipt") not in kinds(mails)


@pytest.mark.parametrize("reply", ["No, I meant pesto", "No, pesto", "NO\npesto"])
def test_a_bare_word_after_no_is_for_the_word_that_was_refused(game, reply):
    game.order(ANN, "1 crane")
    game.reply(game.order(ANN, PROSE), reply)
    assert game.on_file("Ann") == {1: "CRANE", 2: "PESTO"}


@pytest.mark.parametrize(
    ("reply", "on_file", "still_asked"),
    [
        ("1 is right, 2 is wrong", {1: "SLATE"}, ""),
        ("Yes to 1, no to 2", {1: "SLATE"}, ""),
        ("SLATE is wrong but boggy is fine", {2: "BOGGY"}, ""),
        ("No, 2 is wrong", {1: "SLATE"}, "1 SLATE"),
        ("No, not boggy, I am still thinking", {1: "SLATE"}, "1 SLATE"),
        ("Word 2 is right", {1: "SLATE", 2: "BOGGY"}, "1 SLATE"),
        ("2. RIGHT", {1: "SLATE", 2: "RIGHT"}, "1 SLATE"),
        ("Boggy is ok?", {1: "SLATE", 2: "BOGGY"}, "1 SLATE and 2 BOGGY"),
        ("1 and 2 are correct, thanks", {1: "SLATE", 2: "BOGGY"}, ""),
    ],
)
def test_each_likely_guess_may_have_its_own_answer(game, reply, on_file, still_asked):
    game.order(ANN, FIRST)
    receipt = only(game.reply(game.order(ANN, PROSE), reply))
    assert game.on_file("Ann") == on_file
    assert receipt.text.partition("I read this as ")[2].partition(".")[0] == still_asked


def test_where_a_missing_guess_holds_the_round_the_receipt_promises_nothing(club):
    club.start(missing="hold")
    assert "BOGGY will be left for the GM" in club.order(ANN, PROSE).text


@pytest.mark.parametrize(
    ("reply", "on_file"),
    [
        ("No, keep slate", {1: "SLATE", 2: "VIVID"}),
        ("1 yes\n2 no", {1: "SLATE", 2: "VIVID"}),
        ("Slate is OK. Word 2 is wrong, it should be VIVID.", {1: "SLATE", 2: "VIVID"}),
        ("Wrong", {2: "VIVID"}),
        ("No, stick with what I had", {2: "VIVID"}),
        ("No, for 2 I only went for boggy as a joke", {1: "SLATE", 2: "VIVID"}),
    ],
)
def test_a_refusal_leaves_nothing_to_ask_and_is_no_guess(game, reply, on_file):
    game.order(ANN, "2 vivid")
    game.order(ANN, FIRST)
    receipt = only(game.reply(game.order(ANN, PROSE), reply))
    assert game.on_file("Ann") == on_file and "I read this as 2" not in receipt.text


def test_a_yes_that_is_taken_back_below_replaces_nothing(game):
    game.order(ANN, "1 crane\n2 vivid")
    game.reply(game.order(ANN, PROSE), "Yes\n\nActually no, sorry.")
    assert game.on_file("Ann")[2] == "VIVID"


@pytest.mark.parametrize("answer", ["YES", "NO"])
def test_an_early_round_waits_its_hour_after_an_answer(club, answer):
    club.start(early="yes")
    club.order(BOB, "1 toast\n2 mummy")
    club.order(ANN, "1 crane\n2 vivid")
    receipt = club.order(ANN, PROSE)
    club.wait(2 * HOUR)
    club.reply(receipt, answer)
    club.wait(HOUR - MINUTE)
    assert club.status()["round"] == 1
    club.wait(2 * MINUTE)
    assert club.status()["round"] == 2


def test_a_request_to_wait_outlasts_the_question_about_its_guesses(club):
    club.start(early="yes")
    club.order(BOB, "1 toast\n2 mummy")
    club.order(ANN, "1 crane\n2 vivid")
    question = club.order(ANN, "slate\nboggy\n\nDon't process these yet.")
    club.reply(question, "YES")
    club.wait(3 * HOUR)
    assert club.status()["round"] == 1 and club.on_file("Ann") == {1: "SLATE", 2: "BOGGY"}


@pytest.mark.parametrize(("reply", "waits"), [("2 foggy", True), ("1 crane\n2 foggy", False)])
def test_a_reply_that_mends_part_of_an_unproven_mail_is_told_that_the_rest_waits(
    game, reply, waits
):
    question = only(game.send(ANN, f"1 crane\n\n{PROSE}"))
    assert ("The question still waits" in only(game.reply(question, reply)).text) == waits


def test_a_bare_word_like_the_guess_that_was_shown_is_not_for_the_empty_target(game):
    question = only(game.reply(game.order(ANN, PROSE), "Sorry, I meant foggy"))
    game.reply(question, "YES")
    assert game.on_file("Ann") == {2: "FOGGY"}


@pytest.mark.parametrize("reply", ["Change it to GROAN", "That should be groan, please"])
def test_a_change_that_names_no_target_is_for_the_one_guess_that_was_shown(game, reply):
    game.order(ANN, "1 crane")
    game.reply(only(game.reply(game.order(ANN, PROSE), reply)), "YES")
    assert game.on_file("Ann") == {1: "CRANE", 2: "GROAN"}


@pytest.mark.parametrize(
    "reply", ["No. Leave vivid alone", "No, leave vivid there", "No.\nAnnie", "No, don't change it"]
)
def test_a_refusal_in_five_letter_words_changes_nothing_and_asks_nothing(club, reply):
    club.start(targets="PATIO,CHUMP,WALTZ")
    club.order(ANN, "1 crane\n2 vivid\n3 mummy")
    receipt = only(club.reply(club.order(ANN, PROSE), reply))
    assert receipt.subject.endswith("guesses taken back")
    assert club.on_file("Ann") == {1: "CRANE", 2: "VIVID", 3: "MUMMY"}


def test_the_first_and_the_second_are_of_the_guesses_that_were_shown(club):
    club.start(targets="PATIO,CHUMP,WALTZ")
    club.order(ANN, PROSE)
    receipt = club.order(ANN, "Number 3 had me stumped, but in the end I went for clasp.")
    club.reply(receipt, "Yes to the first, no to the second")
    assert club.on_file("Ann") == {2: "BOGGY"}


def test_a_correction_counts_in_place_of_the_unconfirmed_guess_that_it_disowns(game):
    only(game.reply(game.order(ANN, PROSE), "Sorry, I meant foggy"))
    assert game.on_file("Ann") == {2: "FOGGY"}


def test_a_correction_draws_one_receipt_and_a_yes_to_that_settles_it(game):
    game.order(ANN, "1 crane\n2 vivid")
    receipt = only(game.reply(game.order(ANN, PROSE), "Not boggy, buggy!"), ANN)
    assert game.on_file("Ann")[2] == "VIVID"
    game.reply(receipt, "YES")
    assert game.on_file("Ann")[2] == "BUGGY"


def test_a_yes_that_answers_nothing_is_told_what_still_waits(game):
    game.order(ANN, "1 crane\n2 vivid")
    game.order(ANN, PROSE)
    assert ASKED in only(game.reply(game.order(ANN, "CHECK soggy"), "yes")).text


def test_orders_are_not_called_confirmed_while_one_waits(game):
    game.order(ANN, FIRST)
    receipt = only(game.reply(game.order(ANN, PROSE), "Word 2 is right"))
    assert "confirmed" not in receipt.subject and "are confirmed" not in receipt.text


def test_the_digest_does_not_say_that_a_guess_which_holds_the_round_counts(club):
    club.start(missing="hold")
    club.order(ANN, PROSE)
    assert "It holds the round without a YES" in club.digest().text


@pytest.mark.parametrize(("answer", "on_file"), [("YES", {2: "BOGGY"}), ("NO", {})])
def test_an_answer_may_be_the_subject(game, answer, on_file):
    receipt = only(game.reply(game.order(ANN, PROSE), "", subject=answer, quote=False))
    assert game.on_file("Ann") == on_file and "I read this as" not in receipt.text
