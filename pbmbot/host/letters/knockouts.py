"""Telling the GM who is about to go out, and what an adjudication leaves behind."""

from collections.abc import Iterable, Sequence

from pbmbot.games.communal.rules import Outcome, Result
from pbmbot.host import holds
from pbmbot.host.desk import Desk
from pbmbot.host.wording import LONGEST_LIST, listed, words
from pbmbot.reports.views import Decision, Section, quoted
from pbmbot.store.phases import Phase
from pbmbot.store.queries import awaiting_yes, open_items
from pbmbot.store.tables import Game, Matter, Player
from pbmbot.when import spell

AWAITS_THE_GM = "Orders for them from a GM's address wait for a YES."
"""The doubt that such orders raise."""
_MOST_ORDER_LINES = 10


def about_to_go_out(desk: Desk, game: Game, playing: Sequence[holds.Readiness]) -> list[Decision]:
    """In grace: who goes out when it ends, with the lines that would save them."""
    if game.phase is not Phase.GRACE or game.closing is None:
        return []
    waits = desk.state(game).settings.missing == "hold"
    at_risk = {
        seat.player.name: targets
        for seat in playing
        if (targets := [n for n in seat.faults if not (waits and n in seat.gaps)])
    }
    if not at_risk:
        return []
    who = listed(f"{name} (of {words(targets)})" for name, targets in at_risk.items())
    matter = f"About to go out, unless they order by {spell(game.closing, game.zone)}: {who}."
    choices = [orders_to_fill_in(*each) for each in list(at_risk.items())[:_MOST_ORDER_LINES]]
    choices.append((f"EXTEND {game.grace.days + 3}d", "gives everyone longer"))
    if not waits and any(seat.gaps for seat in playing):
        choices.append(("SET missing=hold", "waits for missing guesses, in this round and later"))
    return [Decision(matter, [*choices, ("HOLD", "stops the round until you resume it")])]


def orders_to_fill_in(name: str, targets: Iterable[int]) -> tuple[str, str]:
    """With blanks and not a word, which would be entered if the line were sent as it stands."""
    blanks = ", ".join(f"{number} ....." for number in targets)
    return f"ORDERS FOR {name}: {blanks}", "enters their orders, once you fill it in"


def counted_as_missing(result: Result) -> list[str]:
    """A sentence that names those who went out of a target for want of a guess, if any did."""
    gaps: dict[str, list[int]] = {}
    for number, target in result.items():
        for name, ruling in target.rulings.items():
            if ruling.outcome is Outcome.MISSING:
                gaps.setdefault(name, []).append(number)
    who = listed(f"{name} ({words(targets)})" for name, targets in gaps.items())
    return [f"Counted as missing: {who}."] if gaps else []


def unsettled(desk: Desk, game: Game) -> list[str]:
    """What adjudicating the open round now would pass over, in the past tense."""
    doubts = open_items(desk.db, game, Matter.DOUBT, Matter.AWAY, Matter.JOIN)
    press = open_items(desk.db, game, Matter.PRESS)[:LONGEST_LIST]
    playing = holds.readiness(desk, game)
    return [
        *_line(
            "Orders that were waiting for a YES, and did not count",
            (player.name for player in awaiting_yes(desk.db, game)),
        ),
        *_line(
            "Guesses that were never confirmed, and counted",
            (f"{s.player.name} ({words(s.unconfirmed)})" for s in playing if s.unconfirmed),
        ),
        *_line(
            "Changes that were waiting for a YES, and did not count",
            (f"{s.player.name} ({words(s.waiting)})" for s in playing if s.waiting),
        ),
        *_line("Undecided, and now lapsed", (f"item {item.id} ({item.matter})" for item in doubts)),
        *_line(
            "Press that was left out, since you had not passed it",
            (f"item {i.id} from {i.details['by']}, {quoted(i.text, 40)}" for i in press),
        ),
        *_line(
            "Orders that were passed on, and did not count for want of your YES",
            _passed_on_for(desk, game),
        ),
    ]


def _passed_on_for(desk: Desk, game: Game) -> Iterable[str]:
    """The players whose forwarded orders the GM has yet to confirm."""
    ids = [i.player_id for i in open_items(desk.db, game, Matter.DOUBT) if i.text == AWAITS_THE_GM]
    return (desk.db.get_one(Player, id).name for id in dict.fromkeys(ids) if id)


def passed_over(result: Result, unsettled: Sequence[str]) -> Section:
    """For the answer to PROCESS."""
    missing = counted_as_missing(result) or ["Nobody was counted as missing."]
    return Section(points=[*missing, *unsettled])


def _line(label: str, things: Iterable[str]) -> list[str]:
    return [f"{label}: {found}."] if (found := listed(things)) else []
