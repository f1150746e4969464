"""Mails that were written and labelled, by a model, before the reader was tried on them."""

import pytest

from tests.support.batches import BATCHES, WRITTEN, figures, load
from tests.support.readings import Verdict

MAILS = [mail for path in sorted(BATCHES.glob("*.txt")) for mail in load(path)]


@pytest.mark.parametrize("mail", MAILS, ids=lambda mail: mail.name)
def test_a_mail_is_read_rightly(mail):
    # Where the label allows a doubt, asking is right too.
    allowed = {Verdict.RIGHT, Verdict.ASKED} if mail.doubt is not False else {Verdict.RIGHT}
    assert mail.verdict() in allowed, mail.reading()


@pytest.mark.parametrize("mail", load(WRITTEN / "rules.json"), ids=lambda mail: mail.name)
def test_a_mail_that_needs_one_of_the_rules_is_read_rightly(mail):
    reading = mail.reading()
    assert mail.verdict() is Verdict.RIGHT, reading
    assert not (mail.style == "list" and reading.likely)


@pytest.mark.parametrize(
    ("name", "misread", "right", "sure"),
    [
        ("everyday", 0, 0.98, 0.95),
        ("inbox", 0, 0.95, 0.9),
        ("quirky", 0, 0.95, 0.9),
        ("tricky", 2, 0.93, 0.87),
    ],
)
def test_mail_that_the_networks_were_not_trained_on_is_read_no_worse(name, misread, right, sure):
    mails = load(WRITTEN / f"{name}.json")
    counts = figures((mail, mail.reading()) for mail in mails)
    assert counts["misread"] <= misread
    assert counts["right"] >= right * len(mails)
    assert counts["wrongly likely"] < 0.03 * len(mails)
    assert counts["lists sure"] >= sure * counts["lists"]
