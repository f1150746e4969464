import pytest

from pbmbot.replies.manners import Manners

BANNER = "CAUTION: This email originated from outside of the organization."


@pytest.mark.parametrize(
    "text",
    [
        f"{BANNER} Do not click links or open attachments unless you recognize the sender.",
        "[EXTERNAL] This message was sent from outside the University. Think before clicking!",
        "*** This e-mail is from an external sender ***",
        "You don't often get email from ann@example.org. Learn why this is important",
        "[You don't often get email from a@example.org. Learn why this is important at a.example ]",
    ],
)
def test_a_gateways_banner_is_not_the_writers(text):
    assert Manners().is_polite(text)


@pytest.mark.parametrize(
    "text",
    [
        f"{BANNER} Please use PESTO",
        f"{BANNER} Do not click links. pesto",
        "This email is from outside so make it pesto",
        "This email is from outside 1 pesto",
        "Caution",
    ],
)
def test_a_line_that_says_more_than_a_banner_is_read(text):
    assert not Manners().is_polite(text)
