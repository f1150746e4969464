"""The commands by which a GM enters orders and adjusts scores."""

import re

from pbmbot.errors import PbmError
from pbmbot.games.communal.reader import Reading
from pbmbot.host.desk import Desk
from pbmbot.host.gm.request import Answer, Request
from pbmbot.host.holds import Readiness
from pbmbot.host.letters.digest import likely_guesses
from pbmbot.host.letters.receipts import receipt
from pbmbot.host.outbox.posting import post, to_player
from pbmbot.host.play import rounds
from pbmbot.host.play.filing import Stamp, enter, stamp_for_now
from pbmbot.host.wording import counted, words
from pbmbot.reports.views import Section, quoted
from pbmbot.store.queries import orders_row
from pbmbot.store.records import record_changed
from pbmbot.store.tables import Game, Player

MOST_POINTS = 9999


def orders_for(request: Request) -> Answer:
    desk, player, game = request.desk, request.player, request.game
    doubts = [doubt.text for doubt in request.orders.doubts]
    if not request.orders.guesses:
        how = "Give each with its number, as in “1 crane, 2 pesos”."
        raise PbmError(" ".join(["No guess was found.", *(doubts or [how])]))
    if (game.id, game.round) in request.missed and not game.frozen:
        raise PbmError(
            f"Your mail came before round {game.round} opened, so they may be for the last one. "
            "Undo that, or send them again."
        )
    done = enter_for(desk, game, player, request.orders, request.stamp or stamp_for_now(desk))
    state = desk.state(game)
    seat = Readiness.of(state, player, orders_row(desk.db, player, state.round))
    warnings = [*doubts, *(quoted(fault.sentence) for fault in seat.faults.values())]
    if likely := list(likely_guesses(seat)):
        sure = ", ".join(f"{number} {guess.word}" for number, guess in seat.likely.items())
        warnings += [
            *likely,
            f"Sending {quoted(f'ORDERS FOR {player.name}: {sure}')} says YES for them.",
        ]
    return Answer(done, [Section("Warnings", points=warnings)] if warnings else [])


def adjust(request: Request) -> Answer:
    desk, player, game = request.desk, request.player, request.game
    points = int(re.sub("[−–]", "-", request.arguments["points"]))
    if abs(points) > MOST_POINTS:
        raise PbmError(f"An adjustment can be of {MOST_POINTS:,} points at most.")
    if not request.arguments["text"].strip():
        raise PbmError("Give a reason: the report prints it.")
    round = max(1, desk.state(game).round - game.finished)
    player.adjustments = [*player.adjustments, (points, request.arguments["text"], round)]
    record_changed(game)
    reason = request.arguments["text"]
    printed = Section(
        paragraphs=[f"The report will give the reason: {quoted(reason, len(reason))}"]
    )
    return Answer(f"{player.name}'s score in {game.name} changes by {points:+}.", [printed])


def enter_for(desk: Desk, game: Game, player: Player, reading: Reading, stamp: Stamp) -> str:
    guesses = reading.guesses
    number = rounds.open_round_of(game)
    if player.resigned and player.resigned <= number:
        raise PbmError(f"{player.name} has resigned.")
    out = sorted(guesses.keys() - set(desk.state(game).live[player.name]))
    if len(out) == len(guesses):
        raise PbmError(f"{player.name} is not in {words(out)}.")
    filing = enter(desk, game, player, reading, stamp)
    lead = "The GM has entered orders for you."
    doubts = [doubt.text for doubt in reading.doubts]
    topic = "orders entered by the GM"
    mail = receipt(desk, game, player, filing, lead=lead, topic=topic, doubts=doubts)
    post(desk, to_player(player), mail)
    waiting = orders_row(desk.db, player, number).waiting
    entered = counted(sum(str(n) not in waiting for n in filing.taken), "order")
    done = f"{entered} entered for {player.name} in round {number} of {game.name}."
    if overtaken := sorted(guesses.keys() - {*out, *filing.taken}):
        why = "they have since sent a guess" if stamp[0] else "they may since have sent a guess"
        done += f" For {words(overtaken)} {why}, which stands."
    return f"{done} They are not in {words(out)}." if out else done
