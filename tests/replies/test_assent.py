import pytest

from pbmbot.replies.assent import plain_answer


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Yes, they are right", "YES"),
        ("Hi Pat, yes that's right", "YES"),
        ("No, that's not right", "NO"),
        ("No-one else uses this address", None),
        ("Yes, but not the second", None),
        ("Yes, that's wrong", None),
        ("No, that's fine", None),
        ("No problem at all", None),
        ("No idea", None),
        ("Yesterday was busy", None),
    ],
)
def test_an_outright_answer_says_nothing_else(text, answer):
    assert plain_answer(text) == answer
