"""Scores the reader on mail that it was neither trained nor tuned on, and prints only the totals.

    python -m benchmarks.unseen

The figure means something only while nobody who changes the reader looks at those mails, or at
which of them fail. It exits with 1 if a goal is missed.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import follow_ups
from tests.support.batches import UNSEEN, figures, load


def main() -> int:
    mails = load(UNSEEN)
    counts = figures((mail, mail.reading()) for mail in mails)
    replies = follow_ups.load(UNSEEN.with_name("follow-ups.json"))
    with TemporaryDirectory() as folder:
        outcomes = follow_ups.outcomes(replies, Path(folder))
    heard = Counter(verdict.value for verdict in map(follow_ups.verdict, replies, outcomes))
    goals = [
        ("Right, as sure or likely", counts["right"], len(mails), 0.85, 1),
        ("Misread", counts["misread"], len(mails), 0, 0),
        ("With a likely guess that was not meant", counts["wrongly likely"], len(mails), 0, 0.05),
        ("Lists read as sure", counts["lists sure"], counts["lists"], 0.9, 1),
        ("Replies to a receipt: right", heard["right"], len(replies), 0.85, 1),
        ("Replies to a receipt: misread", heard["misread"], len(replies), 0, 0),
    ]
    missed = False
    for what, count, total, least, most in goals:
        met = least <= count / total <= most
        print(f"{what:<40}{count:>4} of {total:<4}{count / total:7.1%}{'' if met else '  MISSED'}")
        missed |= not met
    return missed


if __name__ == "__main__":
    sys.exit(main())
