"""ACCEPT and REJECT: the GM's word on the numbered items of a digest."""

import re
from collections.abc import Callable, Iterator

from pbmbot.errors import PbmError
from pbmbot.games.communal.reader import Reading
from pbmbot.host.agenda import back_on, person_in
from pbmbot.host.desk import Desk
from pbmbot.host.gm.deciding import enter_for
from pbmbot.host.gm.request import Answer, Request
from pbmbot.host.gm.seating import hand_over, welcome
from pbmbot.host.letters.decisions import TO_DECIDE
from pbmbot.host.letters.waiting import empty_seats
from pbmbot.host.outbox.posting import Addressee, notice, post, to_player
from pbmbot.host.play import press, schedule, seats
from pbmbot.host.play.deadlines import first_step
from pbmbot.host.wording import listed
from pbmbot.reports.views import Section, quoted
from pbmbot.store.queries import all_games, open_items
from pbmbot.store.tables import Decided, Game, Item, Matter, Player
from pbmbot.when import DAY

_RANGE = re.compile(r"#?([0-9]{1,9})(?:\s?(?:[-–—]|\.\.|to)\s?#?([0-9]{1,9}))?", re.IGNORECASE)
_ALL = re.compile(r"all(?:\s(?:the\s)?(press|doubt|statement|join)s?)?", re.IGNORECASE)
_REFUSALS = {
    Matter.JOIN: "There is no seat for you.",
    Matter.WAITING: "You are not on the waiting list any more.",
    Matter.AWAY: "The deadline will not be moved, so please send your orders now if you can.",
    Matter.PRESS: "Your press will not be printed.",
    Matter.STATEMENT: "Your statement will not be printed.",
}
_Act = Callable[[Request, Item], str]


def accept(request: Request) -> Answer:
    return _decide_each(request, Decided.ACCEPTED, _accept)


def reject(request: Request) -> Answer:
    return _decide_each(request, Decided.REJECTED, _reject)


def _decide_each(request: Request, decided: Decided, act: _Act) -> Answer:
    """An item named by its number must be done. One that a range or ALL takes in may be left."""
    desk, done, left = request.desk, [], []
    items, named, unseen = _meant(request)
    for item in items:
        # Deciding one item can settle another.
        if item.decided:
            continue
        try:
            with desk.all_or_nothing():
                item.decided = decided
                done.append(f"Item {item.id} is {decided}. {act(request, item)}")
        except PbmError as error:
            if item.id in named:
                raise
            left.append(f"Item {item.id} is left open. {error}")
    if unseen:
        which = listed(item.id for item in unseen)
        left.append(
            f"Left open, as newer than the mail that you answered: item {which}. Send “DIGEST”."
        )
    if not done:
        raise PbmError(" ".join(left) or "No item there waits for a decision.")
    games = [game for game in all_games(desk.db) if game.id in {item.game_id for item in items}]
    for game in games:
        desk.stir(game)
        if decided is Decided.ACCEPTED:
            press.circulate(desk, game, items)
    if len(games) == 1:
        request.chosen = request.chosen or games[0]
    return Answer(" ".join(done), [Section(points=left)] if left else [])


def _meant(request: Request) -> tuple[list[Item], set[int], list[Item]]:
    """The items, the ids of those named one by one, and those that the GM cannot have seen."""
    text = request.arguments["numbers"].strip()
    if everything := _ALL.fullmatch(text):
        matter, seen = (everything[1] or "").lower(), request.seen or request.desk.now
        items = [item for item in _open(request) if matter in ("", item.matter)]
        return (
            [i for i in items if i.created <= seen],
            set(),
            [i for i in items if i.created > seen],
        )
    if re.sub(r"[\s,]|and", "", _RANGE.sub("", text).lower()):
        raise PbmError(f"{quoted(text, 40)} is not a list of items. Give 3, or 3-7, or ALL.")
    found: dict[int, Item] = {}
    named = set()
    for first, last in _RANGE.findall(text):
        if last:
            low, high = sorted((int(first), int(last)))
            found |= {item.id: item for item in _open(request) if low <= item.id <= high}
        else:
            found[int(first)] = _numbered(request, int(first))
            named.add(int(first))
    return list(found.values()), named, []


def _open(request: Request) -> Iterator[Item]:
    """Numbers run across games, so a range keeps to the game that the command is about."""
    db = request.desk.db
    for game in [request.chosen] if request.chosen else all_games(db):
        yield from open_items(db, game, *TO_DECIDE)


def _numbered(request: Request, number: int) -> Item:
    item = request.desk.db.get(Item, number)
    if item is None or item.matter not in (*TO_DECIDE, Matter.WAITING):
        raise PbmError(f"There is no item {number} to decide.")
    if item.decided:
        raise PbmError(f"Item {number} is closed: it was {item.decided}.")
    if item.matter != Matter.WAITING:
        game = request.desk.db.get_one(Game, item.game_id)
        # A reply may decide any game's items, but at the terminal the GM has named one.
        if not request.gm and request.chosen and request.chosen is not game:
            raise PbmError(f"Item {number} belongs to {game.name}.")
        if item.waits_beyond(game):
            raise PbmError(f"Item {number} is about round {item.round}, which is not open.")
    return item


def _accept(request: Request, item: Item) -> str:
    desk = request.desk
    if item.matter == Matter.WAITING:
        return _seat(desk, request.game, item)
    game = desk.db.get_one(Game, item.game_id)
    if item.matter == Matter.JOIN:
        return _seat(desk, game, item)
    if item.matter in (Matter.PRESS, Matter.STATEMENT):
        return press.pass_for_print(desk, game, item)
    player = desk.db.get_one(Player, item.player_id)
    if item.matter == Matter.AWAY:
        return _give_time(desk, game, item, player)
    if not (offered := {int(n): guess for n, guess in item.details["orders"].items()}):
        raise PbmError("It has no guess to take. Enter the orders, or reject it.")
    return enter_for(desk, game, player, Reading(offered), item.details["stamp"])


def _reject(request: Request, item: Item) -> str:
    if item.matter == Matter.DOUBT:
        return "What is on file stands."
    db = request.desk.db
    game = db.get(Game, item.game_id) if item.game_id else None
    if item.player_id:
        to = to_player(db.get_one(Player, item.player_id))
    else:
        address = item.details.get("address")
        to = Addressee(item.details.get("by", item.text), address) if address else None
    text = f"The GM has said no. {_REFUSALS[Matter(item.matter)]}"
    post(request.desk, to, notice("notice", game, "the GM's answer", text))
    return "They have been told." if to else "They have no address, so they have not been told."


def _seat(desk: Desk, game: Game, item: Item) -> str:
    if not game.takes_players and (empty := empty_seats(desk, game)):
        return hand_over(desk, game, empty[0], person_in(item)).done
    player = seats.seat(desk, game, person_in(item))
    if not game.round:
        text = f"You have a seat in {game.name}. You will get the rules when it starts."
        post(desk, to_player(player), notice("notice", game, "you have a seat", text))
    welcome(desk, game, [player])
    return f"{player.name} has a seat in {game.name}."


def _give_time(desk: Desk, game: Game, item: Item, player: Player) -> str:
    """The deadline keeps its hour, on the first day that leaves the player one to order in."""
    try:
        back = back_on(game, item.text, item.created)
    except PbmError:
        raise PbmError(
            f"{quoted(item.text)} is not a date that the host can read. Move the deadline "
            f"yourself, which settles item {item.id}."
        ) from None
    old = game.deadline or desk.now
    deadline = first_step(game, old, DAY, max(back + DAY, desk.now))
    if deadline > old:
        return schedule.move_deadline(desk, game, deadline, "A player has been given more time.")
    text = "The deadline is a day or more after your return, so it stays as it is."
    post(desk, to_player(player), notice("notice", game, "the GM's answer", text))
    return "The deadline is late enough already."
