"""The reader's rules that depend on who is writing, and on what."""

import pytest

from pbmbot.games.communal.reader import lone_word
from pbmbot.mail.incoming import parse
from tests.support.batches import REPORT
from tests.support.readings import brief, mail, read, typed

RECEIPT = """Holly, orders for round 3: Communal Don't Wordle
PESOO (word 3) is not in the lexicon. Send another, as in “3.
CRANE”.
Sent by pbmbot for Pat Gray."""


def is_accounted_for(target, reading):
    return target in reading.guesses or any(target in doubt.targets for doubt in reading.doubts)


def quoting(text, quoted):
    marked = "\n".join(f"> {line}" for line in quoted.splitlines())
    return f"{text}\n\nOn 08/01/2027 19:05, game@example.com wrote:\n{marked}"


@pytest.mark.parametrize(
    "text", ["pesos", "Hello\nPESOS\n\nThanks\nAnn", "Sorry, I meant pesos.", "Sorry!\n\nPESOS"]
)
def test_one_word_mends_the_one_faulty_target(text):
    reading = typed(quoting(text, RECEIPT), mend=3)
    assert (reading.orders, reading.doubts) == ({3: "PESOS"}, [])
    assert reading.tentative and not reading.courtesy


@pytest.mark.parametrize("context", [{"mend": 3}, {"live": (3,)}])
@pytest.mark.parametrize("word", ["Sorry", "great!", "THANX"])
def test_a_courtesy_alone_always_needs_confirming(word, context):
    reading = typed(word, **context)
    assert (reading.orders, reading.courtesy) == ({3: word.strip("!").upper()}, True)


@pytest.mark.parametrize("text", ["Thanks", "Great, thanks!", "Hello", "Peter", "Cheers,\nTerry"])
def test_a_greeting_or_a_sign_off_mends_nothing(text):
    reading = typed(text, mend=3, writer="Peter Smith")
    assert (reading.orders, reading.doubts) == ({}, [])


def test_a_word_for_another_target_does_not_mend_the_faulty_one():
    assert typed("For word 5 I would like:\npesos", mend=3).orders.get(3) is None


def test_a_list_of_two_is_tentative_and_a_list_of_three_is_not():
    assert typed("pesto, mirth", live=(1, 2)).tentative
    assert not typed("pesto, mirth, cable", live=(1, 2, 5)).tentative
    assert not typed("1. pesto", live=(1,)).tentative


def test_a_bare_word_does_not_beat_a_filled_form():
    reading = typed(quoting("Terry", f"{REPORT}\nWord 2: brine"), live=(2,))
    assert reading.orders == {2: "BRINE"}


def test_a_doubt_names_its_text_its_target_and_what_to_send():
    (doubt,) = typed("3. mound or mount").doubts
    assert doubt.targets == (3,)
    assert "“3. mound or mount”" in doubt.text and "for word 3" in doubt.text


def test_a_users_own_curly_quotes_cannot_end_ours():
    (doubt,) = typed("3. mound” or “mount").doubts
    assert doubt.text.count("“") == doubt.text.count("”") == 1


def test_one_question_covers_one_cause_and_names_every_target():
    doubts = typed("\n".join(f"{n % 8 + 1}. mound or mount, {n + 100}" for n in range(200))).doubts
    assert len(doubts) == 1
    assert {target for doubt in doubts for target in doubt.targets} == set(range(1, 9))


def test_a_guess_in_an_aside_is_read():
    assert typed("1. pesto - oh, and make 4 pesos").guesses == {1: "PESTO", 4: "PESOS"}


@pytest.mark.parametrize(
    "afterthought", ["no wait, girth", "or girth", "Make that last one house", "Swap 1 and 2."]
)
def test_an_afterthought_withdraws_the_guess_above_it(afterthought):
    reading = typed(f"1. crane\n2. mirth\n{afterthought}", live=(1, 2))
    assert reading.orders.get(2) != "MIRTH" and is_accounted_for(2, reading)


@pytest.mark.parametrize(
    "text",
    [
        "3 is house", "3. same as word 1", "3. x-ray", "3. elephants", "3. pest0", "3. ditto",
        "Remove 3",
    ],
)  # fmt: skip
def test_what_is_nearly_a_guess_is_asked_about(text):
    reading = typed(text)
    assert (reading.orders, len(reading.doubts) + len(reading.likely)) == ({}, 1)


@pytest.mark.parametrize(
    "text",
    [
        "3. out of ideas so crane",
        "Game 3: crane",
        "crane please for word 3, cheers",
        "3. ~~crate~~ crane",
    ],
)
def test_a_guess_in_an_unusual_form_is_read(text):
    reading = typed(text)
    assert (reading.guesses, reading.doubts) == ({3: "CRANE"}, [])


@pytest.mark.parametrize("name", ["Harry", "Annie"])
def test_a_name_that_the_from_line_lacks_is_not_a_guess(name):
    assert typed(f"Sorry about this.\n\n{name}", mend=3).orders == {}
    assert typed(f"Sorry about this.\n\n{name}").doubts == []


@pytest.mark.parametrize(
    "text",
    [
        "It came down to me and Bob for 3. Drama!",
        "Agony on 3.",
        "I see from the report that my old friend and rival Bob has played\nTOAST for 3.",
        "I see from the report that my old friend and rival Bob is out of\nword 3. Shame.",
    ],
)
def test_talk_in_the_shape_of_a_guess_is_not_taken(text):
    assert typed(text).orders == {}


@pytest.mark.parametrize("signed", ["", "Ann\n\n"])
@pytest.mark.parametrize(
    "second_thought",
    [
        "bunch would be better for 2", "2 is bunch not mirth", "Damn, M is ruled out. Bunch then.",
        "On reflection I'd be happier with bunch", "The second was supposed to be bunch, I fear",
        "Please don't use mirth", "Take out 2 for now", "*girth",
        "Sent in error, please disregard", "Swap them round",
        "Nein, doch lieber BUNCH", "Bob said make 2 bunch", "Next round, make 2 bunch",
        "Is it allowed? In that case make 2 bunch", "Make 2 toxic", "Scrap number 2",
    ],
)  # fmt: skip
def test_a_real_sign_of_a_change_withdraws_a_clear_guess(second_thought, signed):
    reading = typed(f"1. pesto\n2. mirth\n\n{signed}{second_thought}", live=(1, 2))
    assert reading.orders.get(2) != "MIRTH" and is_accounted_for(2, reading)


@pytest.mark.parametrize("context", [{"mend": 3}, {"live": (3,)}])
@pytest.mark.parametrize(
    "text",
    [
        "I was thinking knelt", "Pencil in knelt for now", "House will do", "I think house",
        "I'll go with brave", "Sorry about that.\n\nLet me try,\nPesos",
    ],
)  # fmt: skip
def test_a_word_offered_for_the_only_target_is_never_dropped(text, context):
    reading = typed(text, **context)
    assert is_accounted_for(3, reading)


@pytest.mark.parametrize(
    "text", ["And the other can be MIRTH I suppose, what the hell.", "So that leaves mirth for 2."]
)
def test_a_guess_in_prose_beside_a_numbered_one_is_never_dropped(text):
    assert typed(f"1. pesto\n\n{text}", live=(1, 2)).guesses == {1: "PESTO", 2: "MIRTH"}


@pytest.mark.parametrize(
    "text",
    [
        "Word 1 is pesto.", "Word 1 is agony, word 2 is chaos", "1st prize\n2nd prize",
        "Results:\n1st Spain\n2nd Japan", "My prediction, pesto for 1, mirth for 2",
        "1 (last week): pesto", "1 (Bob's): pesto",
    ],
)  # fmt: skip
def test_a_plain_form_that_may_be_talk_is_not_taken(text):
    assert typed(text, live=(1, 2)).orders == {}


@pytest.mark.parametrize("word", ["ABOUT", "FEWER", "ELBOW"])
def test_the_last_of_some_spaced_letters_is_not_a_label(word):
    assert typed(f"1. {' '.join(word)} 2. C A B L E").orders == {1: word, 2: "CABLE"}


def test_a_house_number_under_the_writers_name_is_not_taken():
    assert typed("1. CRANE\n\nAnn Lee\n7 Beech\nLeeds").orders == {1: "CRANE"}


def test_an_answer_under_a_form_line_for_no_target_is_a_doubt():
    reading = typed(quoting("", "Word 9:") + "\npesto\n> Word 2:\nmirth")
    assert reading.orders == {2: "MIRTH"} and "“pesto”" in reading.doubts[0].text


def test_a_slip_after_a_bare_number_is_kept_as_typed():
    assert typed("3 peso").orders == {3: "PESO"}


def test_everyday_words_between_commas_are_a_list():
    assert typed("house, world, party", live=(1, 2, 5)).orders == {
        1: "HOUSE",
        2: "WORLD",
        5: "PARTY",
    }


def test_the_number_of_targets_is_the_games():
    assert typed("10. pesto", targets=12).orders == {10: "PESTO"}
    assert typed("4. pesto", targets=3).doubts[0].targets == ()


def test_notes_leave_out_guesses_manners_and_signatures():
    text = "Hi Pat,\nSorry it's late!\n1. pesto (a long shot)\nThanks\nAnn\n-- \n4 Mill Lane"
    assert typed(text).notes == "Sorry it's late!\nWord 1: a long shot"


def test_a_guess_in_a_signature_is_a_doubt():
    reading = typed("Here you are.\n-- \nAnn\n1. pesto")
    assert (reading.orders, reading.doubts[0].targets) == ({}, (1,))


def test_a_line_pasted_from_our_mail_is_read_without_its_quotes():
    assert typed("“3. CRANE”").orders == {3: "CRANE"}


def test_a_word_typed_into_a_line_of_our_mail_is_likely():
    edited = REPORT.replace("6 others", "6 others pesto")
    assert typed(quoting("", edited), answered=REPORT).likely == {1: "PESTO"}
    untouched = typed(quoting("", REPORT), answered=REPORT)
    assert (untouched.guesses, untouched.doubts) == ({}, [])


def test_the_form_names_its_round_only_when_it_gave_orders():
    assert typed(quoting("", f"{REPORT}\nWord 2: brine")).form_round == 3
    assert typed(quoting("2. brine", f"{REPORT}\nWord 2:")).form_round is None


def test_parts_that_disagree_are_not_believed():
    parts = "--b\n\n1. pesto\n2. mirth\n--b\nContent-Type: text/html\n\n1. pesto<br>2. girth\n--b--"
    reading = read(mail(parts, "multipart/alternative; boundary=b"))
    assert (reading.orders, reading.doubts[0].targets) == ({1: "PESTO"}, (2,))


@pytest.mark.parametrize(
    "subject",
    [
        "Re: Holly, round 3: 2 problems with your orders",
        "Re: Holly, round 3: 1 doubt",
        "AW: Holly: please confirm [K7Q4M9]",
        "Re: Holly 2, round 3: 3 words still needed",
        "Re: Rules: please confirm [K7Q4M9]",
        "Holly",
        "Round 3 orders",
    ],
)
def test_a_subject_of_ours_or_a_title_says_nothing(subject):
    reading = typed("", subject)
    assert (reading.orders, reading.doubts) == ({}, [])


def test_orders_added_to_our_subject_are_read():
    subject = "Re: Holly, round 2: Communal Don't Wordle 1 pesto 2 mirth"
    assert typed("", subject).orders == {1: "PESTO", 2: "MIRTH"}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("crane", "CRANE"),
        ("Hello\n\nCrane!\n\nCheers,\nTerry", "CRANE"),
        ("hello", "HELLO"),
        ("xyzzy", "XYZZY"),
        ("I'll try crane\n\nSent from my iPhone", "CRANE"),
        ("Hello\npeso", "PESO"),
        ("Cheers\npeso", "PESO"),
        ("peso\nk7q4-m9x2-vd8h", "PESO"),
        ("1. crane\n9. slate", None),
        ("Sorry\nSorry", None),
        ("crane\nslate", None),
        ("Thanks", None),
        ("That was hard work.", None),
        ("", None),
    ],
)
def test_the_lone_word_of_a_reply(text, word):
    board = "Guess 2: Evil Wordle\nSLATE\nSent by pbmbot for Pat Gray."
    assert lone_word(parse(mail(quoting(text, board))).letter) == word


def attaching(body, *files):
    part = '--b\nContent-Type: {}\nContent-Disposition: attachment; filename="{}"\n\n{}\n'
    parts = "".join(part.format(*file) for file in files)
    return read(mail(f"--b\n\n{body}\n{parts}--b--", "multipart/mixed; boundary=b"))


def test_attachments_that_disagree_are_a_doubt():
    files = ("text/plain", "a.txt", "1. pesto\n2. mirth"), ("text/plain", "b.txt", "2. girth")
    reading = attaching("", *files)
    assert (reading.guesses, reading.doubts[0].targets) == ({1: "PESTO"}, (2,))


@pytest.mark.parametrize("attached", ["My article for the zine.", "1. skiff"])
def test_an_attachment_does_not_excuse_a_list_that_does_not_fit(attached):
    reading = attaching("pesto, mirth, cable, glyph", ("text/plain", "a.txt", attached))
    assert "pesto, mirth" in reading.doubts[0].text


def test_an_unread_attachment_is_no_doubt_beside_one_with_orders():
    reading = attaching("", ("text/plain", "a.txt", "1. pesto"), ("application/pdf", "b.pdf", "x"))
    assert (reading.orders, reading.doubts) == ({1: "PESTO"}, [])


def test_the_subject_of_the_writers_earlier_orders_is_not_read_again():
    text = "Did these arrive?\n\nOn 08/01/2027 19:05, Ann Lee wrote:\n> See the subject"
    assert typed(text, "Re: 1 pesto 2 mirth").guesses == {}


def test_words_typed_into_our_mail_for_no_target_are_a_doubt():
    edited = REPORT.replace("Standings", "Standings pesto")
    assert "pesto" in typed(quoting("", edited), answered=REPORT).doubts[0].text


def test_a_postscript_below_a_signature_mark_may_run_to_several_lines():
    assert typed("1. pesto\n-- \nAnn\n\nPS I forgot:\n2. mirth").guesses[2] == "MIRTH"


def test_a_list_that_may_end_in_a_first_name_is_not_sure():
    assert typed("pesto\nmirth\nTerry", live=(1, 2, 5)).orders == {}


@pytest.mark.parametrize("text", ["#1 pesto #2 vague #5 cable", "W1 Pesto W2 Vague W5 Cable"])
def test_an_everyday_word_before_a_label_is_a_guess(text):
    assert typed(text).orders == {1: "PESTO", 2: "VAGUE", 5: "CABLE"}


def test_a_target_that_is_said_to_be_unchanged_is_not_asked_about():
    reading = typed("Ignore my email, 4 should have been LATCH. 6 is unchanged.", live=(4, 6))
    assert (reading.guesses, reading.doubts) == ({4: "LATCH"}, [])


def test_the_last_names_no_target_for_a_writer_who_is_out_of_all():
    assert typed("Put pesto for the last", live=()).guesses == {}


def test_a_form_line_for_word_0_takes_no_guess():
    assert 0 not in typed(quoting("FRIED TRUCK", "Word 0:\nWord 5:")).guesses
    assert 0 not in typed(quoting("", "Word 0:") + "\npesto").guesses


def test_the_second_one_is_not_word_one():
    assert typed("Second one has me stumped but boggy will have to do").guesses == {2: "BOGGY"}


def test_a_query_in_brackets_holds_no_place_in_a_list():
    reading = typed("pesto (?), mirth, cable", live=(1, 2, 5))
    assert reading.guesses == {1: "PESTO", 2: "MIRTH", 5: "CABLE"}


def test_a_reserve_is_not_used_twice():
    reading = typed("1 CRANX\n2 MIRTX\n\nSpares:\nFUZZY\nMUMMY", live=(1, 2))
    assert reading.guesses == {1: "FUZZY", 2: "MUMMY"}


def test_a_guess_for_a_later_round_does_not_replace_this_rounds():
    text = "1 SLOTH\n2 TAPIR\n\nIn case I miss round 4, please use CLOTH for 1 next time."
    assert typed(text, live=(1, 2)).guesses == {1: "SLOTH", 2: "TAPIR"}


@pytest.mark.parametrize("heading", ["Ann's:", "Here's mine:", "Ann Lee round 3", "Next round:"])
def test_the_writers_own_heading_disowns_nothing(heading):
    assert typed(f"{heading}\n1. pesto\n2. mirth", live=(1, 2)).orders == {1: "PESTO", 2: "MIRTH"}


def test_a_list_that_fits_under_an_unknown_title_is_asked_about():
    reading = typed("Holy round 3\n1. pesto\n2. mirth", live=(1, 2), game="Holly")
    assert (reading.guesses, reading.doubts[0].targets) == ({}, (1, 2))


def test_a_list_for_evil_wordle_is_a_note():
    reading = typed("Evil Wordle:\n1. pesto\n2. mirth", live=(1, 2))
    assert (reading.guesses, reading.doubts) == ({}, [])


def test_a_key_is_neither_a_note_nor_a_second_word():
    assert typed("1. pesto\nMy key: k7q4-m9x2-vd8h").notes == ""
    assert lone_word(parse(mail("xyzzy\nk7q4-m9x2-vd8h")).letter) == "XYZZY"


def test_a_signature_is_no_note_and_its_numbers_name_only_live_targets():
    assert typed("1. pesto\n\nAnn Lee\nClerk to the Parish").notes == ""
    assert typed("1. pesto\n-- \n7 Beech", live=(1, 2)).doubts == []


def test_beside_a_heading_with_the_games_name_any_other_title_is_another_game():
    reading = typed("Alder:\n1 pesto\n\nIvy:\n1 crane", game="Alder")
    assert [line.text for line in reading.elsewhere] == ["Ivy:", "1 crane"]


def test_a_courtesy_among_three_words_is_a_guess():
    assert not typed("pesto, great, mirth", live=(1, 2, 3)).courtesy


def test_an_attached_text_with_no_orders_is_no_doubt():
    assert attaching("", ("text/plain", "a.txt", "It rained.")).doubts == []


def test_a_doubt_in_the_body_leaves_the_subjects_other_guesses():
    assert brief(typed("2. mirth or girth", "1 pesto 2 mirth", live=(1, 2))) == "1 PESTO ?2"


@pytest.mark.parametrize("line", ["2 hours", "7 crane"])
def test_what_is_no_guess_for_a_live_target_is_no_doubt_in_a_signature(line):
    assert typed(f"1. pesto\n-- \nAnn\n{line}", live=(1, 2)).doubts == []


def test_only_a_word_that_is_asked_about_is_checked():
    assert typed("1. pesto\n\nWe saw a crane today.").checks == ()


def test_the_account_says_what_was_made_of_each_line():
    reading = typed("Dear Pat,\n1. pesto\n\nDiplomacy:\nA Ven holds")
    assert [made for _, made in reading.account if made] == [
        "greeting or sign-off",
        "PESTO for word 1",
        *["note (another game)"] * 2,
    ]
    assert [line.text for line in reading.elsewhere] == ["Diplomacy:", "A Ven holds"]


def test_talk_typed_into_the_form_reaches_the_gm():
    form = f"{REPORT}\nWord 1: pesto\nWord 2: no idea, I have mislaid my notes"
    assert "mislaid my notes" in typed(quoting("", form), live=(1, 2)).notes


def test_guesses_in_a_subject_that_may_be_inherited_are_only_likely():
    subject = "Holly round 1 - 2 boggy"
    assert brief(typed("Happy new year!", f"Re: {subject}")) == "2 boggy"
    assert brief(typed("Happy new year!", subject)) == "2 BOGGY"
    assert brief(typed("", f"Re: {subject}")) == "2 BOGGY"


def test_a_request_to_wait_may_be_in_a_subject_that_is_not_inherited():
    assert typed("1 pesto", "Orders - don’t process yet").provisional
    assert not typed("1 pesto", "Re: Orders - don’t process yet").provisional


@pytest.mark.parametrize("text", ["Did you get these?", "This bounced the first time."])
def test_the_writers_own_orders_under_a_worry_about_them_are_asked_about(text):
    quote = "On 08/01/2027 19:05, Ann Lee <ann@example.org> wrote:\n> 1. CRANE\n> 2. MOIST"
    assert brief(typed(f"{text}\n\n{quote}", live=(1, 2))) == "?12"
