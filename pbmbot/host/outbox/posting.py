"""Putting mail in the outbox. Nothing is sent from here, so a rollback takes the mail with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, insert, update
from sqlmodel import col

from pbmbot.games.communal.settings import TITLE
from pbmbot.host.desk import Desk
from pbmbot.host.keys import new_key, new_message_id
from pbmbot.reports.render import View
from pbmbot.reports.views import Form, Frame, Notice, Section
from pbmbot.store.queries import count, replies_since
from pbmbot.store.tables import Body, Delivery, Game, Gm, Outgoing, Player
from pbmbot.when import DAY

UNPROVEN_REPLIES = 5
QUESTIONS_ABOUT_FORWARDS = 60
UNSENT = col(Outgoing.state).in_((Delivery.QUEUED, Delivery.FAILED))


class Rank(IntEnum):
    """The order of sending. Somebody is waiting for an answer, so it overtakes a batch."""

    ANSWER = 0
    BATCH = 1
    STRANGER = 2
    EVIL = 3


class Allowance(StrEnum):
    """Daily allowances of replies to one address. None of them draws on another."""

    PLAYER = "player"
    GM = "gm"
    UNPROVEN = "unproven"
    FORWARDS = "forwards"
    """Questions about the orders that a GM has passed on, unproven."""
    STRANGER = "stranger"
    JOINER = "joiner"
    """A stranger who asks for a seat."""
    JUNK = "junk"
    """The same, in a mail that was taken for spam."""
    GUEST = "guest"
    """A stranger who has replied."""
    EVIL = "evil"


SHARED_ALLOWANCES = (Allowance.STRANGER, Allowance.JOINER, Allowance.JUNK, Allowance.GUEST)
"""Anyone can make addresses, so each of these also has a limit for all addresses together."""


class Addressee(NamedTuple):
    name: str
    address: str
    player_id: int | None = None
    key: str | None = None


@dataclass(frozen=True)
class Mail:
    kind: str
    subject: str
    view: View
    game: Game | None = None
    heading: str | None = None
    round: int | None = None
    form: Form | None = None
    mend: int | None = None
    template: str | None = None
    attachments: Sequence[tuple[str, str, str]] = ()


def notice(kind: str, game: Game | None, topic: str, *sections: Section | str) -> Mail:
    """A short mail about one thing. A string is a paragraph."""
    view = Notice([Section(paragraphs=[s]) if isinstance(s, str) else s for s in sections])
    if game is None:
        return Mail(kind, f"pbmbot: {topic}", view, heading=f"{topic.capitalize()}: pbmbot")
    heading = f"{game.name}, {topic}: {TITLE}"
    return Mail(kind, f"{game.name}: {topic}", view, game, heading, game.players_round)


def to_player(player: Player, address: str | None = None) -> Addressee | None:
    address = address or player.address
    return Addressee(player.name, address, player.id, player.key) if address else None


def to_gm(desk: Desk, address: str) -> Addressee | None:
    for gm in desk.config.host.gms:
        if address in gm.addresses:
            return Addressee(gm.name, address, key=gm_row(desk, gm.addresses[0]).key)
    return None


def gm_with_key(desk: Desk, address: str) -> Addressee | None:
    """As `to_gm`, but it writes nothing: a GM who has not been written to has no key yet."""
    for gm in desk.config.host.gms:
        if address in gm.addresses:
            row = desk.db.get(Gm, gm.addresses[0])
            return Addressee(gm.name, address, key=row.key if row else None)
    return None


def gm_row(desk: Desk, address: str) -> Gm:
    """A GM has one key, under their first address."""
    (first, *_) = (gm.addresses[0] for gm in desk.config.host.gms if address in gm.addresses)
    if (row := desk.db.get(Gm, first)) is None:
        desk.db.add(row := Gm(address=first, key=new_key(desk.host.random)))
    return row


def post(
    desk: Desk,
    to: Addressee | None,
    mail: Mail,
    *,
    rank: Rank = Rank.BATCH,
    references: Sequence[str] = (),
    allowance: Allowance | None = None,
) -> None:
    """A paper player is nobody to write to, and gets nothing."""
    if to is None:
        return
    host = desk.config.host
    shown_key = to.key if to.player_id else None
    frame = Frame(mail.heading or mail.subject, host.name, host.address, shown_key, mail.form)
    text, html = desk.host.renderer.mail(mail.view, frame, template=mail.template)
    # Rows and not objects: a round's reports go straight to the disk, and not into memory.
    connection = desk.db.connection()
    envelope = {
        "message_id": new_message_id(desk.host.random, host.address),
        "kind": mail.kind,
        "rank": rank,
        "created": desk.now,
        "recipient": to.address,
        "recipient_name": to.name,
        "subject": mail.subject,
        "references": list(references),
        "budget": allowance,
        "game_id": mail.game.id if mail.game else None,
        "player_id": to.player_id,
        "round": mail.round,
        "key": to.key,
        "mend": mail.mend,
        "state": Delivery.QUEUED,
        "attempts": 0,
        "next_try": desk.now,
    }
    id = connection.execute(_NEW_ENVELOPE, envelope).lastrowid
    body = {"outgoing_id": id, "text": text, "html": html, "attachments": list(mail.attachments)}
    connection.execute(_NEW_BODY, body)


_NEW_ENVELOPE, _NEW_BODY = insert(Outgoing), insert(Body)


def post_to_gms(desk: Desk, mail: Mail, rank: Rank = Rank.ANSWER) -> None:
    for gm in desk.config.host.gms:
        post(desk, to_gm(desk, gm.addresses[0]), mail, rank=rank)


def replies_left(desk: Desk, address: str, allowance: Allowance) -> int | None:
    """None when there is no limit."""
    yesterday, quota = desk.now - DAY, desk.config.limits.sends_per_day or 10_000
    if allowance in SHARED_ALLOWANCES:
        today = (Outgoing.budget == allowance, Outgoing.created > yesterday)
        if count(desk.db, Outgoing, *today) >= max(20, quota // 5):
            return 0
    each = desk.config.limits.replies_per_sender_per_day
    allowed = {
        Allowance.STRANGER: 1,
        Allowance.JOINER: 1,
        Allowance.JUNK: 1,
        Allowance.FORWARDS: QUESTIONS_ABOUT_FORWARDS,
        Allowance.UNPROVEN: UNPROVEN_REPLIES,
        Allowance.GM: 10 * each,
    }.get(allowance, each)
    if not allowed:
        return None
    return max(0, allowed - replies_since(desk.db, address, allowance, yesterday))


def cancel(desk: Desk, why: str, *which: ColumnElement[bool] | bool) -> int:
    """Drop mail that has not gone yet."""
    dropped = update(Outgoing).where(UNSENT, *which)  # type: ignore[arg-type]
    return desk.db.exec(dropped.values(state=Delivery.DROPPED, error=why)).rowcount
