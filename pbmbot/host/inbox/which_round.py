"""Which round a player's orders are for.

Orders that miss a round were written without the new clues, and are never carried forward unasked.
"""

import re
from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from sqlmodel import select

from pbmbot.games.communal.faults import faults
from pbmbot.games.communal.reader import Reading
from pbmbot.host.desk import Desk
from pbmbot.host.inbox.arrival import Arrival
from pbmbot.host.inbox.questions import round_asked
from pbmbot.host.play.corrections import undone_round
from pbmbot.store.phases import Phase
from pbmbot.store.queries import guesses_of
from pbmbot.store.records import stored_guesses
from pbmbot.store.tables import Delivery, Game, Outgoing, Player, StoredMail
from pbmbot.when import DAY

_FORM = re.compile(r"Your orders for round (\d{1,4})")


class Verdict(Enum):
    COUNT = auto()
    LATE = auto()
    ASK = auto()
    AHEAD = auto()
    """They answer a report that the GM has since undone, or that a restored backup lacks."""


class Timing(NamedTuple):
    verdict: Verdict
    round: int
    """The round that the orders were written for, as far as can be told."""

    def counts_for(self, game: Game) -> int:
        return self.round if self.verdict is Verdict.AHEAD else game.round or 0


def timing(arrival: Arrival, game: Game, player: Player, reading: Reading) -> Timing:
    """Nobody is asked about guesses that could not count, since they are out of those targets."""
    when, now = _timing(arrival, game, player, reading), game.round or 0
    live = arrival.desk.state(game).live[player.name]
    if when.verdict is Verdict.ASK and reading.guesses.keys().isdisjoint(live):
        return Timing(Verdict.LATE, when.round) if when.round < now else Timing(Verdict.COUNT, now)
    return when


def _timing(arrival: Arrival, game: Game, player: Player, reading: Reading) -> Timing:
    now, meant = game.round or 0, _round_meant(arrival, game, player, reading)
    if game.frozen and _is_for_the_reopened_round(arrival.desk, game, player, reading):
        return Timing(Verdict.LATE, now)
    if meant and meant > now and meant not in game.undone:
        rewound = game.phase in (Phase.REOPENED, Phase.RESTORED)
        return Timing(Verdict.AHEAD if rewound else Verdict.ASK, meant)
    if game.frozen:
        return Timing(Verdict.LATE, meant or now)
    if meant == now:
        return Timing(Verdict.COUNT, now)
    if game.phase is Phase.RESTORED and game.closing and arrival.stored.arrived > game.closing:
        return Timing(Verdict.ASK, now)
    if now == 1:
        return Timing(Verdict.COUNT, now)

    stored, gone = arrival.stored, _report_gone(arrival, game, player)
    if gone is None or came_before(stored, gone):
        return Timing(Verdict.LATE, meant or now - 1)
    earlier = guesses_of(arrival.desk.db, player, meant or now - 1)
    repeats = reading.guesses.items() <= earlier.items()
    if repeats or (meant and stored.arrived < gone + DAY):
        return Timing(Verdict.ASK, meant or now - 1)
    return Timing(Verdict.COUNT, meant or now)


def came_before(mail: StoredMail, moment: datetime | None) -> bool:
    """For certain, that is: a mailbox keeps only whole seconds."""
    return moment is not None and (
        mail.stored < moment or mail.arrived < moment.replace(microsecond=0)
    )


def _is_for_the_reopened_round(desk: Desk, game: Game, player: Player, reading: Reading) -> bool:
    """The guesses repeat that round's, or are for a target that its gap or fault put them out of.

    A late player answers the newest mail that they have, so the thread says nothing.
    """
    state = desk.state(game)
    on_file = guesses_of(desk.db, player, state.round)
    undone = undone_round(desk, game)
    counted = undone.orders.get(str(player.id), {}) if undone else stored_guesses(on_file)
    lost = faults(state, player.name, {int(n): guess for n, guess in counted.items()})
    guesses = reading.guesses
    return bool(guesses) and (
        guesses.items() <= on_file.items() or not lost.keys().isdisjoint(guesses)
    )


def _round_meant(arrival: Arrival, game: Game, player: Player, reading: Reading) -> int | None:
    """By the form that was filled in, the mail that was answered, or the form that it quotes."""
    answered = arrival.sender.answered
    if arrival.confirmed and (asked := round_asked(arrival, player)):
        return asked
    if reading.form_round:
        return reading.form_round
    if answered and answered.game_id == game.id and answered.round:
        return answered.round
    keyed = arrival.sender.player or arrival.sender.borrowed
    theirs = not answered and (keyed is None or keyed.game_id == game.id)
    quoted = _FORM.search(arrival.mail.text) if theirs else None
    return int(quoted[1]) if quoted else None


def _report_gone(arrival: Arrival, game: Game, player: Player) -> datetime | None:
    """When the open round's report went to the player. None while it is still on its way."""
    reports = arrival.desk.db.exec(
        select(Outgoing.sent, Outgoing.state).where(
            Outgoing.player_id == player.id, Outgoing.round == game.round, Outgoing.kind == "report"
        )
    ).all()
    on_its_way = any(state == Delivery.QUEUED for _, state in reports)
    return min((sent for sent, _ in reports if sent), default=None if on_its_way else game.opened)
