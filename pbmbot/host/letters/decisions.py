"""What waits for the GM's decision, each with the lines to send back."""

from collections.abc import Iterator

from pbmbot.errors import PbmError
from pbmbot.host import holds
from pbmbot.host.agenda import back_on, writer_of
from pbmbot.host.desk import Desk
from pbmbot.host.letters.knockouts import AWAITS_THE_GM, about_to_go_out, orders_to_fill_in
from pbmbot.host.letters.waiting import offers
from pbmbot.host.wording import LONGEST_LIST, counted, shortened
from pbmbot.reports.views import Decision, quoted
from pbmbot.store.phases import Phase
from pbmbot.store.queries import count, open_items
from pbmbot.store.tables import Delivery, Game, Item, Matter, Outgoing
from pbmbot.when import spell

TO_DECIDE = (Matter.AWAY, Matter.DOUBT, Matter.JOIN, Matter.PRESS, Matter.STATEMENT)
_WHY_HELD = {
    Phase.PAUSED: "You asked for it to be held.",
    Phase.EMPTY: "Nobody had ordered when it closed.",
    Phase.REOPENED: "You reopened it, and only you can change its orders.",
    Phase.FAULT: "The host failed while running it, and changed nothing. Its log says where.",
    Phase.RESTORED: (
        "The database was restored from a backup. If the players have had this round's report "
        "already, adjudicating it sends them another."
    ),
}


def decisions(desk: Desk, game: Game | None, playing: list[holds.Readiness]) -> list[Decision]:
    items = open_items(desk.db, game, *TO_DECIDE) if game else []
    found = [
        *([_hold(desk, game, playing)] if game and game.held else []),
        *(about_to_go_out(desk, game, playing) if game else []),
        *(offers(desk, game) if game else []),
        *(_item(desk, item) for item in items[:LONGEST_LIST]),
        *_failed_mail(desk),
    ]
    if more := items[LONGEST_LIST:]:
        matter = f"{counted(len(more), 'more item')} will be listed once these are decided."
        found.append(Decision(matter, [("DIGEST", "sends the list again")]))
    return found


def _hold(desk: Desk, game: Game, playing: list[holds.Readiness]) -> Decision:
    causes = holds.causes(desk, game, playing) if game.causes else []
    waiting = game.phase is Phase.WAITING
    why = [] if waiting else [_WHY_HELD[game.phase]]
    why += shortened([cause.sentence for cause in causes])
    if not why:
        why.append("What held it is settled, and it goes ahead within the hour.")
    if waiting and game.wait_until and causes and all(cause.timed for cause in causes):
        why.append(f"It goes ahead by itself on {spell(game.wait_until, game.zone)}.")
    choices = [(f"PROCESS {game.round}", "adjudicates it now, as it stands")]
    if game.frozen:
        choices.append(("PREVIEW", "shows the result first"))
    elif game.deadline and game.deadline > desk.now:
        choices.append(("EXTEND 3d", "puts the deadline back by three days"))
    else:
        choices.append(("DEADLINE +3d", "gives everyone three days from now"))
    if game.phase in (Phase.PAUSED, Phase.FAULT, Phase.RESTORED):
        choices.append(("RESUME", "lets the schedule go on"))
    return Decision(" ".join([f"Round {game.round} is held.", *why]), choices)


def _item(desk: Desk, item: Item) -> Decision:
    name = writer_of(desk, item) or "A former player"
    accept, reject = f"ACCEPT {item.id}", f"REJECT {item.id}"
    match item.matter:
        case Matter.JOIN:
            matter = f"{quoted(item.text)} ({item.details['address']}) asks to join."
            choices = [(accept, "seats them"), (reject, "tells them no")]
        case Matter.AWAY:
            matter = f"{name} is away until {_return_date(desk, item)}, and asks for time."
            choices = [(accept, "moves the deadline to a day after that"), (reject, "keeps it")]
        case Matter.PRESS:
            pen = f", to be signed {quoted(pen)}" if (pen := item.details.get("pen")) else ""
            matter = f"{name} offers press{pen}: {quoted(item.text)}"
            report = "final" if desk.db.get_one(Game, item.game_id).finished else "next"
            choices = [(accept, f"prints it in the {report} report"), (reject, "leaves it out")]
        case Matter.STATEMENT:
            matter = f"{name} sends an end-game statement: {quoted(item.text, len(item.text))}"
            choices = [(accept, "prints it in the final report"), (reject, "leaves it out")]
        case _ if item.text == AWAITS_THE_GM:
            matter = f"Orders for {name} were passed on. Answer the question that you were sent."
            choices = [(reject, "stops waiting for them")]
        case _:
            source = name if item.proven else f"{name}'s address, not proven"
            matter = f"A doubt about mail from {source}: {quoted(item.text)}"
            choices = [
                *([(accept, "takes those guesses")] if item.details["orders"] else []),
                orders_to_fill_in(name, item.details["targets"] or [1]),
                (reject, "dismisses it"),
            ]
    return Decision(f"Item {item.id}. {matter}", choices)


def _return_date(desk: Desk, away: Item) -> str:
    """As the player wrote it, and as it was read on the day that they did."""
    game = desk.db.get_one(Game, away.game_id)
    try:
        back = back_on(game, away.text, away.created)
    except PbmError:
        return f"{quoted(away.text)}, which is not a date to come that the host can read"
    return f"{quoted(away.text)}, which is {spell(back, game.zone)}"


def _failed_mail(desk: Desk) -> Iterator[Decision]:
    if failed := count(desk.db, Outgoing, Outgoing.state == Delivery.FAILED):
        choices = [
            ("RETRY", "tries again"),
            ("ADDRESS FOR player: address", "mends an address, and sends the report there"),
        ]
        yield Decision(f"{counted(failed, 'mail')} could not be sent.", choices)
