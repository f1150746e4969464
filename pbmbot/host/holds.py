"""Who is not ready, and what stops a round from going ahead."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlmodel import col, select

from pbmbot.games.communal.faults import Fault, faults
from pbmbot.games.communal.rules import Outcome, State
from pbmbot.host.desk import Desk
from pbmbot.store.queries import awaiting_yes, open_items, orders_of, players_of, seats_at
from pbmbot.store.tables import (
    Delivery,
    Game,
    Likely,
    Matter,
    Orders,
    Outgoing,
    Player,
    WithheldMail,
)


class Readiness(NamedTuple):
    """One player's orders for the open round."""

    player: Player
    guesses: Mapping[int, str]
    faults: Mapping[int, Fault]
    likely: Mapping[int, Likely]
    """The latest for each target."""
    unconfirmed: Sequence[int]
    """The targets for which a likely guess counts even without a YES."""
    holds: bool
    """In this game, such a guess holds the round."""

    @classmethod
    def of(cls, state: State, player: Player, row: Orders | None) -> "Readiness":
        live, guesses = state.live[player.name], row.by_target if row else {}
        likely = {n: guess for n, guess in row.likely.items() if n in live} if row else {}
        unconfirmed = [n for n in row.unsure if n in live] if row else []
        found = faults(state, player.name, guesses)
        return cls(player, guesses, found, likely, unconfirmed, state.settings.missing == "hold")

    @property
    def ordered(self) -> bool:
        return bool(self.guesses)

    @property
    def waiting(self) -> list[int]:
        """The targets whose latest likely guess counts only after a YES."""
        return [n for n, likely in self.likely.items() if self.guesses.get(n) != likely.word]

    @property
    def gaps(self) -> list[int]:
        """The live targets that have no guess."""
        return [n for n, fault in self.faults.items() if fault.outcome is Outcome.MISSING]


@dataclass(frozen=True)
class Cause:
    key: str
    """The same for as long as the cause is, so that the GM is told once and can waive it."""
    sentence: str
    timed: bool = False
    """It comes of unproven mail, which can be forged, so it holds for one day, once a round."""


def readiness(desk: Desk, game: Game) -> list[Readiness]:
    """For the players whom the open round waits for."""
    state = desk.state(game)
    rows = orders_of(desk.db, game, state.round)
    return [
        Readiness.of(state, player, rows.get(player.id))
        for player in players_of(desk.db, game)
        if game.round and state.live[player.name] and not player.resigned
    ]


def causes(desk: Desk, game: Game, playing: list[Readiness]) -> list[Cause]:
    """What would hold the round if it closed now."""
    waited = game.wait_until is not None and game.wait_until <= desk.now
    wanting = {seat.player.id: seat for seat in playing if seat.faults}
    found = [
        *_undecided(desk, game, wanting),
        *_never_got_the_report(desk, game, wanting),
        *_withheld(desk, game, playing),
        *_unconfirmed(desk, game, wanting),
        *_missing(desk, game, playing),
    ]
    waived = set(game.waived)
    return [cause for cause in found if cause.key not in waived and not (cause.timed and waited)]


def _undecided(desk: Desk, game: Game, wanting: Mapping[int, Readiness]) -> Iterator[Cause]:
    for item in open_items(desk.db, game, Matter.AWAY, Matter.DOUBT, Matter.JOIN):
        key = f"item {item.id}"
        if item.matter == Matter.AWAY:
            yield Cause(key, f"A request for time is undecided (item {item.id}).")
        elif item.matter == Matter.JOIN:
            yield Cause(key, f"A request to join is undecided (item {item.id}).", timed=True)
        elif item.details["aside"] and item.proven:
            # Nobody knows what is in it, and it may correct orders that look sound.
            yield Cause(key, f"A player's mail was set aside unread (item {item.id}).")
        elif item.player_id and item.player_id in wanting:
            name = wanting[item.player_id].player.name
            sentence = f"{name} has an open doubt (item {item.id}), and orders that are not sound."
            yield Cause(key, sentence, timed=not item.proven)


def _never_got_the_report(
    desk: Desk, game: Game, wanting: Mapping[int, Readiness]
) -> Iterator[Cause]:
    """Players without orders whose report was not sent by the deadline.

    Only a seat's last report counts: earlier ones went to another player or address, or were wrong.
    """
    reports = select(Outgoing.player_id, Outgoing.state, Outgoing.sent).where(
        Outgoing.game_id == game.id,
        Outgoing.round == game.round,
        Outgoing.kind == "report",
        col(Outgoing.budget).is_(None),
    )
    in_time = {
        player_id: state == Delivery.SENT and sent and game.deadline and sent <= game.deadline
        for player_id, state, sent in desk.db.exec(reports.order_by(col(Outgoing.id)))
    }
    for player, guesses, *_ in wanting.values():
        if not guesses and not in_time.get(player.id, True):
            sentence = f"{player.name} has not ordered, and the report did not reach them in time."
            yield Cause(f"report {player.id}", sentence)


def _withheld(desk: Desk, game: Game, playing: list[Readiness]) -> Iterator[Cause]:
    """Mail of this round that the server has not handed over, and that may hold orders."""
    names = {seat.player.id: seat.player.name for seat in playing}
    closing = game.grace_until or game.deadline
    for mail in desk.db.exec(select(WithheldMail)):
        if not (game.opened and closing and game.opened <= mail.arrived <= closing):
            continue
        if mail.sender:
            seats = [seat.id for seat in seats_at(desk.db, mail.sender) if seat.id in names]
            whose = f"from {names[seats[0]]}" if seats else None
        else:
            may_be_orders = not mail.junk and any(seat.faults for seat in playing)
            whose = "that may hold missing orders" if may_be_orders else None
        if whose:
            sentence = f"The server does not hand over a mail {whose}, in {mail.folder}."
            yield Cause(f"withheld {mail.folder} {mail.uid}", sentence, timed=True)


def _unconfirmed(desk: Desk, game: Game, wanting: Mapping[int, Readiness]) -> Iterator[Cause]:
    for player in awaiting_yes(desk.db, game):
        if player.id in wanting:
            sentence = f"{player.name} has orders that wait for their YES."
            yield Cause(f"yes {player.id}", sentence, timed=True)


def _missing(desk: Desk, game: Game, playing: list[Readiness]) -> Iterator[Cause]:
    for seat in playing if desk.state(game).settings.missing == "hold" else ():
        if seat.gaps or seat.unconfirmed:
            what = "a guess missing" if seat.gaps else "a guess that they have not confirmed"
            sentence = f"{seat.player.name} has {what}, and this game waits for those."
            yield Cause(f"missing {seat.player.id}", sentence)
