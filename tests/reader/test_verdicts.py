"""What a reply says of the guesses that it was asked about."""

from unittest.mock import patch

import pytest

from pbmbot.games.communal.reader import network
from tests.support.beliefs import believing
from tests.support.readings import brief, typed

SHOWN = {1: "SLATE", 2: "BOGGY"}


def reply(text, **context):
    return typed(text, "", **{"live": (1, 2, 3), "shown": SHOWN, "on_file": {2: "VIVID"}} | context)


def verdicts(reading):
    return " ".join({True: "YES", False: "NO", None: "-"}[reading.verdicts.get(n)] for n in SHOWN)


@pytest.mark.parametrize(
    ("expected", "text"),
    [
        ("YES YES", "Right"),
        ("YES YES", "Yes yes"),
        ("YES YES", "Hi Pat, yes that's right"),
        ("YES YES", "slate, boggy"),
        ("YES YES", "Yes to 1 and 2"),
        ("YES YES", "1, and 2, are fine"),
        ("YES YES", "Yes. Sorry I wasn't clear."),
        ("YES YES", "yep both good"),
        ("YES YES", "Yes to both."),
        ("YES YES", "yeah thats right"),
        ("YES YES", "yes pls"),
        ("YES YES", "Looks good to me."),
        ("YES YES", "No changes, that's fine."),
        ("YES YES", "Yes.\nIf you are not the intended recipient, please delete it."),
        ("YES YES", "Yes, that was me. Sorry, new laptop."),
        ("YES YES", "Yes please, I can't wait"),
        ("YES YES", "Yes, I sent them. Did you get my cheque?"),
        ("YES YES", "No, you've got it right"),
        ("YES YES", "Yeah why not"),
        ("YES YES", "YES\n\nThe cheque is in the post."),
        ("NO NO", "No - I was just musing"),
        ("NO NO", "Nope, ignore that"),
        ("NO NO", "That is not what I said"),
        ("- -", "No-one else uses this address"),
        ("- -", "Yes, I sent it by mistake"),
        ("- -", "No idea"),
        ("- -", "Yesterday was busy"),
        ("NO NO", "No to both, sorry. I'll send new ones tonight."),
        ("NO NO", "Oops, no. Please ignore that one."),
        ("NO NO", "That's not what I meant. Cancel it."),
        ("YES YES", "Checked against my notebook and they match, so yes."),
        ("NO NO", "Goodness, no, that was just part of the sentence."),
        ("NO NO", "That's not right"),
        ("NO NO", "That isn’t right"),
        ("NO NO", "Wrong"),
        ("NO NO", "Incorrect"),
        ("NO NO", "No way"),
        ("NO NO", "No, stick with what I had"),
        ("NO NO", "Please keep the old ones"),
        ("NO -", "No, slate was only an example"),
        ("NO NO", "No, I meant boggy for 1"),
        ("- NO", "No, keep slate"),
        ("YES NO", "No, I'll stick with SLATE"),
        ("YES NO", "Keep SLATE, drop BOGGY."),
        ("YES NO", "All good except BOGGY"),
        ("YES NO", "The first is right, the second isn't."),
        ("YES NO", "SLATE yes. BOGGY no, I've gone off it."),
        ("YES NO", "No, I only meant SLATE"),
        ("YES NO", "No, slate is right"),
        ("YES NO", "Yes, slate. Boggy was a mistake"),
        ("YES NO", "Yes, but boggy is wrong"),
        ("YES NO", "Yes to 1\nNo to 2"),
        ("YES NO", "1. yes\n2. no"),
        ("YES NO", "SLATE yes\nBOGGY no"),
        ("YES NO", "Yes to 1 and no to 2"),
        ("YES NO", "Yes, I got your mail. BOGGY is wrong."),
        ("YES -", "Yes, 1 is right. I haven't decided on 2"),
        ("YES -", "Yes. I am not so sure of boggy"),
        ("- YES", "Yes, BOGGY not VIVID"),
        ("- YES", "Yes, please use BOGGY instead of VIVID"),
        ("- NO", "No, not boggy"),
        ("- NO", "No, boggy is not what my wife said"),
        ("- NO", "Yes... actually no, keep vivid"),
        ("- -", "No, that's fine"),
        ("- NO", "Yes. I've just looked, and no, I prefer the old ones"),
        ("- -", "Right, here are my orders"),
        ("- NO", "Right word, wrong target"),
        ("- NO", "Good. I didn't send those, though."),
        ("- -", "Yes to the curry"),
        ("- -", "Did the zine come? Yes."),
        ("- -", "Lovely holiday. Perfect."),
        ("- -", "We had a fine day out.\nShe offered tea and I said, yes."),
        ("- -", "OK"),
        ("- -", "Thanks"),
        ("- YES", "boggy"),
        ("- -", "Is 2 right?"),
        ("- -", "2. WRONG"),
        ("- -", "crane\nright"),
        ("- -", "crane\nwrong"),
        ("- -", "We ate at 1, not 2, as the pub was shut"),
    ],
)
def test_a_reply_gives_each_guess_its_verdict(expected, text):
    assert verdicts(reply(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected", "guesses"),
    [
        ("YES", "YES YES", ""),
        ("Hi Pat,\n\nNo, sorry.\n\nAnn", "NO NO", ""),
        ("YES\n3 crane", "YES YES", "3 CRANE"),
        ("NO\n3 crane", "NO NO", "3 CRANE"),
        ("NO\n2 foggy", "- NO", "2 FOGGY"),
        ("3 crane", "- -", "3 CRANE"),
        ("Perfect, thank you!\nAnn", "YES YES", ""),
        ("slate, boggy", "YES YES", ""),
        ("That's wrong", "NO NO", ""),
        ("OK, thanks.\nAnn", "- -", ""),
        ("", "- -", ""),
    ],
)
def test_a_plain_answer_and_a_plain_list_need_no_network(text, expected, guesses):
    with patch.object(network, "views", side_effect=AssertionError):
        reading = reply(text)
    assert (verdicts(reading), brief(reading), reading.notes) == (expected, guesses, "")


def weighed(text, guesses=(), yes=(), no=(), unclear=(), **context):
    views = believing(dict(guesses), unclear=dict(unclear), yes=dict(yes), no=dict(no))
    with patch.object(network, "views", views):
        return reply(text, **context)


@pytest.mark.parametrize(
    ("text", "yes", "no", "expected"),
    [
        ("Quite so", {1: 0.96, 2: 0.94}, {}, "YES -"),
        ("Hardly", {}, {1: 0.96, 2: 0.94}, "NO -"),
        ("Hello\nYes, it rained", {1: 0.75, 2: 0.65}, {}, "YES -"),
        ("No, it rained", {}, {1: 0.75, 2: 0.65}, "NO -"),
        ("YES\nIt rained", {}, {}, "YES YES"),
        ("NO\nIt rained", {}, {}, "NO NO"),
        ("YES\n\nDiplomacy:\nA Ven does not move", {}, {}, "YES YES"),
        ("YES\nBut it rained", {1: 0.6, 2: 0.5}, {}, "YES -"),
        ("YES\nIt didn't rain", {}, {1: 0.96, 2: 0.94}, "NO -"),
        ("NO\nIt rained on 2", {}, {1: 0.6, 2: 0.5}, "NO -"),
        ("YES\nOK\nIt was boggy", {}, {}, "- -"),
        ("YES\nWrong", {1: 1}, {}, "- -"),
        ("YES\nNO\nIt rained", {}, {}, "- -"),
        ("Lovely, thank you!", {1: 1, 2: 1}, {}, "YES YES"),
    ],
)
def test_an_answer_in_other_words_must_be_more_probable(text, yes, no, expected):
    assert verdicts(weighed(text, yes=yes, no=no)) == expected


@pytest.mark.parametrize(
    ("text", "guesses", "expected"),
    [
        ("Not boggy for word 2", {2: {"BOGGY": 1}}, ""),
        ("Leave word 2 as VIVID", {2: {"VIVID": 1}}, ""),
        ("Not BOGGY for word 2", {}, ""),
        ("Boggy was for 3", {3: {"BOGGY": 1}}, "3 BOGGY"),
        ("Leave vivid alone", {}, ""),
        ("No, I meant foggy", {2: {"FOGGY": 1}}, "2 foggy"),
    ],
)
def test_a_word_that_a_refusal_cites_is_not_given_afresh(text, guesses, expected):
    assert brief(weighed(text, guesses, no={2: 1}, mend=2)) == expected


@pytest.mark.parametrize(
    ("text", "shown", "odds", "expected"),
    [
        ("NO\npesto", SHOWN, {"no": {2: 1}}, "- NO 2 pesto"),
        ("NO\npesto", SHOWN, {"no": {1: 1, 2: 1}}, "NO NO"),
        ("Change it to pesto", {2: "BOGGY"}, {}, "- NO 2 pesto"),
        ("Change it to pesto", SHOWN, {"yes": {1: 1}}, "YES NO 2 pesto"),
        ("Change it to pesto", SHOWN, {}, "- -"),
        ("No, not 2.\nMarge", SHOWN, {"no": {2: 1}}, "- NO"),
        ("I like pesto", {2: "BOGGY"}, {}, "- -"),
        ("No, we ate pesto", SHOWN, {"no": {2: 1}}, "- NO"),
    ],
)
def test_a_correction_is_for_the_one_guess_that_it_can_be_for(text, shown, odds, expected):
    reading = weighed(text, shown=shown, **odds)
    assert f"{verdicts(reading)} {brief(reading)}".strip() == expected


def test_only_a_target_whose_guess_was_refused_is_asked_about():
    text, unclear = "Oh dear, 1 and 2", {1: 0.9, 2: 0.9}
    assert brief(weighed(text, unclear=unclear, yes={1: 1}, no={2: 1})) == "?2"
    assert brief(weighed(text, unclear=unclear)) == ""


def test_a_list_of_three_in_a_reply_is_sure():
    guesses = {1: {"PESTO": 1}, 2: {"MIRTH": 1}, 3: {"CABLE": 1}}
    assert brief(weighed("pesto\nmirth\ncable", guesses)) == "1 PESTO 2 MIRTH 3 CABLE"


@pytest.mark.parametrize(
    ("text", "yes", "notes"),
    [
        ("Yes, BOGGY is right. The cheque is in the post.", 1, "The cheque is in the post."),
        ("Word 2 is fine", 1, ""),
        ("Word 2 is fine", 0, "Word 2 is fine"),
    ],
)
def test_what_is_more_than_an_answer_is_a_note(text, yes, notes):
    assert weighed(text, yes={2: yes}).notes == notes


def test_an_answer_is_all_that_a_mail_needs_to_have_in_it():
    quote = "On 08/01/2027 19:05, Ann Lee <ann@example.org> wrote:\n> 1. CRANE\n> 3. MOIST"
    reading = typed(f"YES\n\n{quote}", "1 pesto 3 cable", live=(1, 2, 3), shown=SHOWN)
    assert (verdicts(reading), brief(reading)) == ("YES YES", "")


def test_a_guess_that_is_given_again_with_no_verdict_is_read():
    assert weighed("So it is VIVID for word 2", {2: {"VIVID": 1}}).guesses == {2: "VIVID"}


def test_an_answer_may_have_orders_beside_it_that_fill_the_gaps():
    text, guesses = "Quite so. 1 pesto, and JIFFY for the rest", {1: {"PESTO": 1}}
    reading = weighed(text, guesses, yes={2: 1}, shown={2: "BOGGY"})
    assert reading.guesses == {1: "PESTO", 3: "JIFFY"}


def test_a_correction_is_never_for_a_target_that_the_writer_is_out_of():
    assert weighed("Change it to pesto", shown={2: "BOGGY"}, live=(1, 3)).guesses == {}


def test_a_mail_that_was_shown_nothing_has_no_verdicts():
    assert typed("1 pesto").verdicts == {}
