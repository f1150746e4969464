"""The commands that a player may send."""

from collections.abc import Callable, Sequence

from pbmbot.commands import Call, Who
from pbmbot.errors import PbmError
from pbmbot.host.agenda import back_on, tell_gm
from pbmbot.host.inbox import open_commands
from pbmbot.host.inbox.arrival import Arrival
from pbmbot.host.inbox.questions import ask
from pbmbot.host.letters.reports import latest_reports, report_for
from pbmbot.host.outbox.posting import Addressee, Allowance, to_player
from pbmbot.host.play import press
from pbmbot.host.play.seats import games_played_by
from pbmbot.host.wording import in_the_lexicon
from pbmbot.people import clean_address
from pbmbot.replies.commands import Candidate
from pbmbot.reports.views import Section, quoted
from pbmbot.store.queries import open_items_of
from pbmbot.store.tables import Asking, Decided, Game, Matter, Player
from pbmbot.when import PassedError


def answer(
    arrival: Arrival, game: Game, player: Player, candidates: Sequence[Candidate]
) -> list[Section]:
    """Do each command. What comes back goes in the one reply to the mail."""
    to = to_player(player, arrival.sender.address)
    assert to is not None

    def run(call: Call) -> list[Section]:
        if call.name in _HANDLERS:
            return [Section(paragraphs=[text]) for text in do(arrival, game, player, call)]
        if call.command.who is Who.GM and call.name != "ORDERS FOR" and "text" in call.arguments:
            proven = arrival.sender.owns_address
            tell_gm(arrival.desk, Matter.NOTE, quoted(call.line, 2000), game, player, proven=proven)
        # STATUS is answered by the receipt.
        return [] if call.name == "STATUS" else open_commands.run(arrival, to, game, call)

    return open_commands.run_each(arrival, candidates, run)


def do(arrival: Arrival, game: Game, player: Player, call: Call) -> list[str]:
    return _HANDLERS[call.name](arrival, game, player, call)


def _resend(arrival: Arrival, game: Game, player: Player, call: Call) -> list[str]:
    if not (game.round or game.finished) or game.frozen:
        raise PbmError(f"{game.name} has no report to send just now.")
    report = report_for(arrival.desk, game, latest_reports(arrival.desk, game), player)
    arrival.reply(to_player(player, arrival.sender.address), report)
    return []


def _check(arrival: Arrival, game: Game, player: Player, call: Call) -> list[str]:
    return in_the_lexicon(arrival.desk.state(game).lexicon, call.arguments["words"])


def _press(arrival: Arrival, game: Game, player: Player, call: Call) -> list[str]:
    text, pen = call.arguments["text"], call.arguments.get("pen")
    item = press.offer(arrival.desk, game, Matter.PRESS, text, player, pen)
    signed = f", signed {quoted(item.details['pen'])}" if pen else ""
    return [f"Your press goes in the next report{signed}, if the GM passes it: {quoted(text)}"]


def _statement(arrival: Arrival, game: Game, player: Player, call: Call) -> list[str]:
    text = call.arguments["text"]
    press.offer(arrival.desk, game, Matter.STATEMENT, text, player)
    lead = f"Your statement goes in the final report of {game.name}, if the GM passes it:"
    return [lead, *press.paragraphs(text)]


def _away(arrival: Arrival, game: Game, player: Player, call: Call) -> list[str]:
    if not game.round or player.resigned:
        raise PbmError("No round is open for you, so there is no deadline to move.")
    try:
        back_on(game, call.arguments["when"], arrival.desk.now)
    except PassedError:
        raise
    except PbmError:
        pass  # The GM can read “after Easter”.
    for earlier in open_items_of(arrival.desk.db, player, Matter.AWAY):
        earlier.decided = Decided.LAPSED
    tell_gm(arrival.desk, Matter.AWAY, call.arguments["when"], game, player)
    arrival.desk.stir(game)
    return ["The GM has been asked for more time. The round will wait until they decide."]


def _address(arrival: Arrival, game: Game, player: Player, call: Call) -> list[str]:
    address = clean_address(call.arguments["address"])
    if address == arrival.desk.config.host.address:
        raise PbmError("That is the game's own address.")
    ask_to_move(arrival, game, player, address)
    return [f"A question has gone to {address}. Reply YES to it, and your mail will move there."]


def ask_to_move(arrival: Arrival, game: Game, player: Player, address: str) -> None:
    games = games_played_by(arrival.desk, player)
    text = (
        f"Should {player.name}'s mail for {games} come to this address from now on? If that "
        "is you, and it should, reply YES. If not, there is nothing that you need to do."
    )
    # The address is not the player's yet, so the question carries no key.
    to = Addressee(player.name, address)
    ask(arrival, to, Asking.ADDRESS, [text], game, player, allowance=Allowance.UNPROVEN)


def _leave(arrival: Arrival, game: Game, player: Player, call: Call) -> list[str]:
    if game.finished or player.resigned:
        raise PbmError(f"You are not playing in {game.name} any more.")
    text = (
        f"Reply YES to leave {game.name} for good. If you meant that word as a guess, reply with "
        "its number in front."
    )
    ask(arrival, to_player(player, arrival.sender.address), Asking.LEAVE, [text], game, player)
    return []


_HANDLERS: dict[str, Callable[[Arrival, Game, Player, Call], list[str]]] = {
    "RESEND": _resend,
    "CHECK": _check,
    "PRESS": _press,
    "STATEMENT": _statement,
    "AWAY": _away,
    "ADDRESS": _address,
    "LEAVE": _leave,
}
