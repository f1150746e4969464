import pytest

from pbmbot.replies.verdicts import verdicts_in

ASKED = {1: "SLATE", 2: "BOGGY"}


def heard(text, given=None):
    said = verdicts_in(text.splitlines(), ASKED, given)
    return " ".join(said.each.get(number, "-") for number in ASKED), said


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
        ("NO NO", "No, slate was only an example"),
        ("NO NO", "No, I meant boggy for 1"),
        ("YES NO", "No, keep slate"),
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
        ("- -", "Yes... actually no, keep vivid"),
        ("- -", "No, that's fine"),
        ("- -", "Yes. I've just looked, and no, I prefer the old ones"),
        ("- -", "Right, here are my orders"),
        ("- -", "Right word, wrong target"),
        ("- -", "Good. I didn't send those, though."),
        ("- -", "Yes to the curry"),
        ("- -", "Did the zine come? Yes."),
        ("- -", "Lovely holiday. Perfect."),
        ("- -", "We had a fine day out.\nShe offered tea and I said, yes."),
        ("- -", "OK"),
        ("- -", "Thanks"),
        ("- -", "boggy"),
        ("- -", "Is 2 right?"),
        ("- -", "2. WRONG"),
        ("- -", "crane\nright"),
        ("- -", "crane\nwrong"),
        ("- -", "We ate at 1, not 2, as the pub was shut"),
    ],
)
def test_a_reply_gives_each_guess_its_verdict(expected, text):
    assert heard(text)[0] == expected


def test_a_yes_on_its_own_line_can_be_taken_back_below():
    assert heard("The cheque is in the post.", "YES")[0] == "YES YES"
    assert heard("Actually no, keep VIVID", "YES")[0] == "- -"


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Yes, boggy is right. The cheque is in the post.", "The cheque is in the post."),
        ("Yes. 2. Foggy would be better", "2. Foggy would be better"),
        ("That's wrong, I meant pesto", "I meant pesto"),
        ("No, stick with what I had", ""),
        ("Yes.\nWord 2:\nfoggy", "\nWord 2:\nfoggy"),
    ],
)
def test_what_else_was_said_is_left_to_be_read(text, rest):
    assert heard(text)[1].rest == rest.split("\n")
