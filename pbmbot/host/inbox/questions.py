"""Asking for a YES. A question has a one-use code in its subject, and one address to answer it."""

from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import col, select

from pbmbot.games.communal.rules import Guesses
from pbmbot.host.desk import Desk
from pbmbot.host.inbox.arrival import Arrival
from pbmbot.host.inbox.senders import QUESTION_LASTS
from pbmbot.host.keys import new_code
from pbmbot.host.outbox.posting import Addressee, Allowance, cancel, notice
from pbmbot.reports.views import Section
from pbmbot.store.records import stored_guesses
from pbmbot.store.tables import Asking, Game, Outgoing, Player, Question

_FOR_SEATS = (Asking.PROOF, Asking.WHICH_SEAT)


def ask(
    arrival: Arrival,
    to: Addressee | None,
    kind: Asking,
    sections: Sequence[Section | str],
    game: Game | None = None,
    player: Player | None = None,
    round: int | None = None,
    orders: Guesses | None = None,
    allowance: Allowance | None = None,
) -> None:
    """With `round`, the player's orders for that round are taken to wait on the answer."""
    if to is not None:
        question = note(arrival, to.address, kind, player, round, orders)
        put(arrival, to, question, sections, game, allowance)


def note(
    arrival: Arrival,
    address: str,
    kind: Asking,
    player: Player | None = None,
    round: int | None = None,
    orders: Guesses | None = None,
) -> Question:
    """Record that a mail waits for a YES, without asking for one."""
    question = Question(
        code=new_code(arrival.desk.host.random),
        kind=kind,
        address=address,
        asked=arrival.desk.now,
        mail_id=arrival.stored.id,
        player_id=player.id if player else None,
        round=round,
        orders=stored_guesses(orders or {}),
    )
    arrival.desk.db.add(question)
    return question


def put(
    arrival: Arrival,
    to: Addressee | None,
    question: Question,
    sections: Sequence[Section | str],
    game: Game | None = None,
    allowance: Allowance | None = None,
) -> None:
    mail = notice("question", game, "please confirm", *sections)
    arrival.reply(to, replace(mail, subject=f"{mail.subject} [{question.code}]"), allowance)
    arrival.outcomes.append("asked for a YES")


def waiting_forwards(desk: Desk, address: str) -> Sequence[Question]:
    waiting = select(Question).where(
        Question.kind == Asking.FORWARDS,
        Question.address == address,
        col(Question.answer).is_(None),
        Question.asked >= desk.now - QUESTION_LASTS,
    )
    return desk.db.exec(waiting.order_by(col(Question.id))).all()


def unsend(desk: Desk, question: Question) -> None:
    """Stop its mail, if that has not gone yet."""
    its = col(Outgoing.subject).endswith(f"[{question.code}]")
    cancel(desk, "A later question includes it.", Outgoing.recipient == question.address, its)


def settled_with(desk: Desk, question: Question) -> Sequence[Question]:
    """All that its answer settles, itself included.

    A mail may wait for several seats, and a question about forwards lists the earlier ones.
    """
    if question.kind == Asking.FORWARDS:
        return [q for q in waiting_forwards(desk, question.address) if q.id <= question.id]
    if question.kind not in _FOR_SEATS or not question.player_id:
        return [question]
    same_mail = select(Question).where(
        Question.mail_id == question.mail_id,
        col(Question.kind).in_(_FOR_SEATS),
        col(Question.player_id).is_not(None),
        col(Question.answer).is_(None),
    )
    return desk.db.exec(same_mail).all()


def round_asked(arrival: Arrival, player: Player) -> int | None:
    """Of a mail that a YES has confirmed: the round that its orders were for when it came."""
    asked = select(Question.round).where(
        Question.mail_id == arrival.stored.id, Question.player_id == player.id
    )
    return arrival.desk.db.exec(asked).first()
