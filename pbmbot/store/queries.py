"""Questions that several parts of the host ask of the database."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import BindParameter, ColumnElement, bindparam, func
from sqlmodel import Session, SQLModel, col, or_, select

from pbmbot.store.tables import Alias, Body, Game, Item, Orders, Outgoing, Player, Question, Status

# These are asked for every mail, and building a statement takes longer than running it.
_ALIASED = select(Alias.player_id).where(Alias.address == bindparam("address"))
_SEATS_AT = (
    select(Player)
    .where(or_(Player.address == bindparam("address"), col(Player.id).in_(_ALIASED)))
    .order_by(col(Player.id))
)
_IDS: BindParameter[Sequence[str]] = bindparam("ids", expanding=True)
_MAILS_CITED = select(Outgoing).where(
    col(Outgoing.message_id).in_(_IDS) | col(Outgoing.providers_id).in_(_IDS)
)
_TEXT_OF = select(Body.text).where(Body.outgoing_id == bindparam("id"))
_REPLIES_SINCE = select(func.count()).where(
    Outgoing.recipient == bindparam("address"),
    Outgoing.budget == bindparam("budget"),
    col(Outgoing.created) > bindparam("since"),
)
_ALL_GAMES = select(Game).order_by(col(Game.id))
_ITEMS_OF = select(Item).where(Item.player_id == bindparam("player"))
_ORDERS_ROW = select(Orders).where(
    Orders.player_id == bindparam("player"), Orders.round == bindparam("round")
)


def count(db: Session, table: type[SQLModel], *conditions: ColumnElement[Any] | bool) -> int:
    return db.exec(select(func.count()).select_from(table).where(*conditions)).one()


def status(db: Session) -> Status:
    return db.get_one(Status, 1)


def all_games(db: Session) -> Sequence[Game]:
    """The session holds on to them, so that `game_of` has no need to ask again.

    In a transaction that only reads they cannot change, so they are fetched once.
    """
    if not (db.info.get("fixed") and "games" in db.info):
        db.info["games"] = db.exec(_ALL_GAMES).all()
    games: Sequence[Game] = db.info["games"]
    return games


def running_games(db: Session) -> list[Game]:
    return [game for game in all_games(db) if game.round]


def game_of(db: Session, player: Player) -> Game:
    return db.get_one(Game, player.game_id)


def game_named(db: Session, name: str) -> Game | None:
    return db.exec(select(Game).where(Game.folded == folded(name))).first()


def players_of(db: Session, game: Game) -> Sequence[Player]:
    """In seating order."""
    return db.exec(select(Player).where(Player.game_id == game.id).order_by(col(Player.id))).all()


def player_named(db: Session, game: Game, name: str) -> Player | None:
    named = select(Player).where(Player.game_id == game.id, Player.folded == folded(name))
    return db.exec(named).first()


def seats_at(db: Session, address: str) -> Sequence[Player]:
    return db.exec(_SEATS_AT, params={"address": address}).all()


def seats_of(db: Session, member: int) -> Sequence[Player]:
    """In every game, oldest first."""
    return db.exec(select(Player).where(Player.member_id == member).order_by(col(Player.id))).all()


def game_names(db: Session, seats: Iterable[Player]) -> list[str]:
    return list(dict.fromkeys(game_of(db, seat).name for seat in seats))


def mails_cited(db: Session, message_ids: Sequence[str]) -> Sequence[Outgoing]:
    """Our mails that have any of these IDs, in the order in which they are cited."""
    found = db.exec(_MAILS_CITED, params={"ids": list(message_ids)}).all() if message_ids else ()
    by_id = {id: mail for mail in found for id in mail.ids}
    return list({by_id[id].id: by_id[id] for id in message_ids if id in by_id}.values())


def text_of(db: Session, mail: Outgoing) -> str:
    return str(db.connection().execute(_TEXT_OF, {"id": mail.id}).scalar_one())


def replies_since(db: Session, address: str, budget: str, since: datetime) -> int:
    asked = {"address": address, "budget": budget, "since": since}
    return int(db.connection().execute(_REPLIES_SINCE, asked).scalar_one())


def open_items_of(db: Session, player: Player, *matters: str) -> list[Item]:
    items = db.exec(_ITEMS_OF, params={"player": player.id})
    return [item for item in items if item.matter in matters and item.decided is None]


def addresses_of(db: Session, player: Player) -> list[str]:
    aliases = db.exec(select(Alias.address).where(Alias.player_id == player.id))
    return [player.address, *aliases] if player.address else []


def orders_row(db: Session, player: Player, round: int) -> Orders:
    """A new row is not yet in the session."""
    if (row := _orders_on_file(db, player, round)) is None:
        row = Orders(player_id=player.id, round=round, game_id=player.game_id)
        db.info["orders"][player.id, round] = row
    return row


def guesses_of(db: Session, player: Player, round: int) -> dict[int, str]:
    row = _orders_on_file(db, player, round)
    return row.by_target if row else {}


def _orders_on_file(db: Session, player: Player, round: int) -> Orders | None:
    """Each is fetched once a transaction."""
    rows: dict[tuple[int, int], Orders | None] = db.info.setdefault("orders", {})
    key = player.id, round
    if key not in rows:
        rows[key] = db.exec(_ORDERS_ROW, params={"player": player.id, "round": round}).first()
    return rows[key]


def orders_of(db: Session, game: Game, round: int) -> dict[int, Orders]:
    """By player's id."""
    rows = db.exec(select(Orders).where(Orders.game_id == game.id, Orders.round == round))
    return {orders.player_id: orders for orders in rows}


def open_items(db: Session, game: Game | None, *matters: str) -> Sequence[Item]:
    items = select(Item).where(
        col(Item.decided).is_(None), Item.game_id == (game.id if game else None)
    )
    found = db.exec(items.where(col(Item.matter).in_(matters)).order_by(col(Item.id)))
    return [item for item in found if not (game and item.waits_beyond(game))]


def awaiting_yes(db: Session, game: Game) -> Sequence[Player]:
    """The players with orders for the open round that they have yet to confirm."""
    asked = select(Question.player_id).where(
        Question.round == game.round, col(Question.answer).is_(None)
    )
    return db.exec(select(Player).where(Player.game_id == game.id, col(Player.id).in_(asked))).all()


def folded(name: str) -> str:
    """A name as it is compared: case, spacing and the shape of an apostrophe are nothing."""
    return " ".join(name.encode(errors="replace").decode().replace("’", "'").split()).casefold()
