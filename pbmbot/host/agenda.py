"""What the GM is to be told, or to decide. Items wait here for the next digest."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlmodel import col, select

from pbmbot.errors import PbmError
from pbmbot.host.desk import Desk
from pbmbot.host.keys import without_keys
from pbmbot.people import Person
from pbmbot.store.queries import folded, open_items, open_items_of, status
from pbmbot.store.tables import Decided, Game, Item, Matter, Player
from pbmbot.when import PassedError, parse_when, spell

LONGEST_NOTE = 10_000
STRANGERS_LETTERS = 5
MOST_WAITING_AT_AN_ADDRESS = 4


def tell_gm(
    desk: Desk,
    matter: Matter,
    text: str,
    game: Game | None,
    player: Player | None = None,
    *,
    proven: bool = True,
    news: bool = True,
    **details: Any,
) -> Item:
    """Without `news`, the item goes in the next digest but does not cause one."""
    desk.db.add(
        item := Item(
            matter=matter,
            created=desk.now,
            game_id=game.id if game else None,
            player_id=player.id if player else None,
            round=game.players_round if game else None,
            text=without_keys(text),
            proven=proven,
            details=details,
        )
    )
    if news:
        (game or status(desk.db)).news = True
    return item


def count_ignored(desk: Desk) -> None:
    if tally := next(iter(open_items(desk.db, None, Matter.IGNORED)), None):
        tally.details = {"count": tally.details["count"] + 1}
    else:
        tell_gm(desk, Matter.IGNORED, "", None, news=False, count=1)


def show_letter(desk: Desk, text: str, promise: int, *, news: bool) -> None:
    """A stranger's letter takes the place of the least promising one, once there are enough."""
    kept = open_items(desk.db, None, Matter.STRANGER)
    if len(kept) >= STRANGERS_LETTERS:
        least = min(reversed(kept), key=lambda item: item.details["promise"])
        if least.details["promise"] >= promise:
            return
        desk.db.delete(least)
    tell_gm(desk, Matter.STRANGER, text, None, news=news, promise=promise)


def settle_doubts(desk: Desk, game: Game, player: Player, clear: Collection[int]) -> None:
    """A doubt is settled once each target that it touched has had a clear guess."""
    for doubt in open_items_of(desk.db, player, Matter.DOUBT):
        if doubt.waits_beyond(game):
            continue
        targets = [number for number in doubt.details["targets"] if number not in clear]
        doubt.details = {**doubt.details, "targets": targets}
        if not targets:
            doubt.decided = Decided.LAPSED


def settle_unread(desk: Desk, stamp: list[int]) -> None:
    """A mail that was set aside is to be read again, so the doubt over what it holds is gone."""
    doubts = select(Item).where(col(Item.decided).is_(None), Item.matter == Matter.DOUBT)
    for doubt in desk.db.exec(doubts).all():
        if doubt.details.get("aside") and doubt.details["stamp"] == stamp:
            doubt.decided = Decided.LAPSED
            desk.stir(desk.db.get_one(Game, doubt.game_id))


def leave_with_writer(desk: Desk, player: Player) -> None:
    """What a player wrote stays theirs when their seat goes, or passes to somebody else."""
    words = col(Item.matter).in_((Matter.NOTE, Matter.PRESS, Matter.STATEMENT))
    for item in desk.db.exec(select(Item).where(Item.player_id == player.id, words)).all():
        item.details = {**item.details, "by": player.name, "address": player.address}
        item.player_id = None


def writer_of(desk: Desk, item: Item) -> str | None:
    player = desk.db.get(Player, item.player_id) if item.player_id else None
    return player.name if player else item.details.get("by")


def back_on(game: Game, away: str, written: datetime) -> datetime:
    """When a player returns, by their AWAY as it was meant on the day that they wrote it."""
    back = parse_when(away, now=written, zone=game.zone, default_time=game.usual_hour)
    if back.astimezone(game.zone).date() < written.astimezone(game.zone).date():
        raise PassedError(f"{spell(back, game.zone)} has passed. Give the day when you are back.")
    return back


def waiting_list(desk: Desk) -> list[Item]:
    """Of all games, the longest waiting first."""
    waiting = select(Item).where(col(Item.decided).is_(None), Item.matter == Matter.WAITING)
    return list(desk.db.exec(waiting.order_by(col(Item.id))))


def wait_for_seat(desk: Desk, game: Game | None, person: Person) -> int:
    """Returns their place. Asking again keeps it, and an address can hold only a few places."""
    address, waiting = next(iter(person.addresses), None), waiting_list(desk)
    there = [item for item in waiting if item.details["address"] == address]
    for item in there:
        if folded(item.text) == folded(person.name):
            item.game_id = game.id if game else item.game_id
            return waiting.index(item) + 1
    if address and len(there) >= MOST_WAITING_AT_AN_ADDRESS:
        raise PbmError(f"{len(there)} people at that address are on the waiting list already.")
    tell_gm(desk, Matter.WAITING, person.name, game, news=False, address=address)
    return len(waiting) + 1


def person_in(item: Item) -> Person:
    """Who asks for a seat."""
    return Person(item.text, tuple(filter(None, [item.details["address"]])))
