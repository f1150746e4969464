"""Scores a host on replies to its receipts: made-up mails, with model-labelled outcomes.

A mail's label gives the guesses that were `on_file`, those `shown` for a YES, and all that are
`wanted` on file after it. It is not `readable` if a person would have to ask.
"""

import json
from random import Random
from typing import NamedTuple

from sqlmodel import select

from pbmbot import config
from pbmbot.games.communal.reader import Reading
from pbmbot.games.communal.record import Record
from pbmbot.host.desk import Host
from pbmbot.host.inbox import intake
from pbmbot.host.letters.receipts import receipt
from pbmbot.host.outbox.posting import post, to_player
from pbmbot.host.play import rounds, seats, setup
from pbmbot.host.play.filing import enter
from pbmbot.mail.imap import Batch, Fetched, Position
from pbmbot.people import Person
from pbmbot.store.queries import open_items_of, orders_row, players_of, text_of
from pbmbot.store.tables import Matter, Outgoing, Question
from tests.support import readings
from tests.support.batches import numbered
from tests.support.configs import write_config
from tests.support.readings import Verdict

TARGETS = ("PATIO", "CHUMP", "WALTZ", "GLYPH", "DOZEN", "BRISK", "FJORD", "NYMPH")
SAFE = ("QUEUE", "VIVID", "MAMMA", "KAYAK", "PUPPY", "EERIE", "COCOA", "TATTY")


class Outcome(NamedTuple):
    sure: dict
    asked: dict
    """The guesses that the host now asks about."""
    doubt: bool
    replies: list


def load(path):
    mails = json.loads(path.read_text(encoding="utf-8"))
    for mail in mails:
        for key in ("on_file", "shown", "wanted"):
            mail[key] = numbered(mail[key])
    return mails


def outcomes(mails, folder):
    """Each mail is from a player of its own, in round 2 of one game."""
    host = Host(config.load(write_config(folder / "pbmbot.toml")), random=Random(1))
    with host.desk() as desk:
        players = _seated(desk, mails)
        raws = [_reply(desk, *pair) for pair in zip(players, mails, strict=True)]
    with host.desk() as desk:
        fetched = [Fetched(raw, desk.now, len(raw)) for raw in raws]
        intake.store(desk, "INBOX", Batch(fetched, Position(1, 1)))
    for _ in intake.handle_waiting(host):
        pass
    with host.desk(write=False) as desk:
        found = [_outcome(desk, player) for player in players]
    host.parser.stop()
    host.database.close()
    return found


def _seated(desk, mails):
    first = {f"P{at}": {n: SAFE[n - 1] for n in mail["live"]} for at, mail in enumerate(mails)}
    game = setup.take_over(desk, "Holly", Record(TARGETS, tuple(first), rounds=(first,)))
    for name in first:
        seats.seat(desk, game, Person(name, (f"{name.lower()}@example.org",)))
    rounds.start(desk, game, None)
    return players_of(desk.db, game)


def _mails_to(desk, player):
    theirs = select(Outgoing).where(Outgoing.player_id == player.id)
    return desk.db.exec(theirs.order_by(Outgoing.id)).all()


def _reply(desk, player, mail):
    game = setup.find_game(desk, "Holly")
    enter(desk, game, player, Reading(mail["on_file"]), [0, 0])
    filing = enter(desk, game, player, Reading(likely=mail["shown"]), [0, 1])
    post(desk, to_player(player), receipt(desk, game, player, filing))
    sent = _mails_to(desk, player)[-1]
    quote = "".join(f"> {line}\n" for line in text_of(desk.db, sent).splitlines())
    return readings.mail(
        f"{mail['body']}\nOn Friday, Don't Wordle <{readings.HOST}> wrote:\n{quote}",
        From=f'"{mail["from"]}" <{player.address}>',
        Subject=f"Re: {sent.subject}",
        In_Reply_To=sent.message_id,
    )


def _outcome(desk, player):
    row = orders_row(desk.db, player, 2)
    asked = {target: likely.word for target, likely in row.likely.items()}
    for question in desk.db.exec(select(Question).where(Question.player_id == player.id)):
        asked |= numbered(question.orders)
    doubt = row.provisional or bool(open_items_of(desk.db, player, Matter.DOUBT))
    replies = [text_of(desk.db, sent) for sent in _mails_to(desk, player)[2:]]
    return Outcome(numbered(row.guesses), asked, doubt, replies)


def verdict(mail, outcome):
    """A misreading makes sure what was not wanted, or drops what was with nothing asked."""
    wanted, offered = mail["wanted"], outcome.sure | outcome.asked
    if not outcome.sure.items() <= {*wanted.items(), *mail["on_file"].items()}:
        return Verdict.MISREAD
    if not mail["readable"]:
        return Verdict.RIGHT if outcome.asked or outcome.doubt else Verdict.ASKED
    if offered != wanted and not (outcome.asked or outcome.doubt):
        return Verdict.MISREAD
    again = outcome.asked.items() & mail["shown"].items()
    return Verdict.RIGHT if offered == wanted and not again else Verdict.ASKED
