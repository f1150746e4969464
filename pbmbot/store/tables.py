"""The tables. Times are UTC. A JSON column is replaced whole: a change in place is not saved."""

import zlib
from datetime import datetime, time, timedelta
from enum import StrEnum
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import (
    JSON,
    Dialect,
    Enum,
    Index,
    LargeBinary,
    String,
    TypeDecorator,
    UniqueConstraint,
)
from sqlmodel import Field, SQLModel

from pbmbot.errors import PbmError
from pbmbot.recurrence import WeekdayOfMonth, parse_every
from pbmbot.store.phases import HELD, Event, Phase, phase_after, refusal
from pbmbot.when import USUAL_HOUR


class Packed(TypeDecorator[str]):
    """Text kept compressed: a round's reports would otherwise take 400 MB at 10,000 players."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes:
        return zlib.compress((value or "").encode(errors="replace"), 1)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> str:
        return zlib.decompress(value).decode() if value else ""


def _id() -> Any:
    return Field(default=None, primary_key=True)


def _json(empty: type) -> Any:
    return Field(default_factory=empty, sa_type=JSON)


def _part_of(table: str, *, primary_key: bool = False) -> Any:
    return Field(
        foreign_key=f"{table}.id",
        ondelete="CASCADE",
        primary_key=primary_key,
        index=not primary_key,
    )


def _about(table: str) -> Any:
    return Field(default=None, foreign_key=f"{table}.id", ondelete="SET NULL", index=True)


# Ids are quoted in mail and in adjudicated rounds, so a deleted row's is never given out again.
_FRESH_IDS = {"sqlite_autoincrement": True}
_PHASE: Any = Enum(Phase, native_enum=False, length=16)


class Status(SQLModel, table=True):
    """The host's own state, in one row."""

    id: int = _id()
    created: datetime
    read_at: datetime | None = None
    """The mailbox has been read to the end of what had arrived by this time."""
    digest_at: datetime | None = None
    news: bool = False
    """Something that belongs to no game waits for a digest."""
    imap_error: str | None = None
    smtp_error: str | None = None
    quota_reached: datetime | None = None
    restored: datetime | None = None
    limit_bounced: datetime | None = None
    """When the provider last took a mail, only to bounce it for the account's sending limit."""
    refused: list[int] = _json(list)
    """The mails refused since one was last accepted, with no word on whose fault that is."""
    unread_folders: dict[str, str] = _json(dict)
    """The folders that the last reading had to pass over, each with the cause."""


class Folder(SQLModel, table=True):
    """How far a folder of the mailbox has been fetched."""

    name: str = Field(primary_key=True)
    uidvalidity: int
    last_uid: int


class WithheldMail(SQLModel, table=True):
    """A mail that the server lists but does not hand over. Each reading asks for it again."""

    folder: str = Field(primary_key=True)
    uid: int = Field(primary_key=True)
    junk: bool
    sender: str
    """Empty if its headers are withheld too."""
    arrived: datetime


class Gm(SQLModel, table=True):
    address: str = Field(primary_key=True)
    key: str


class WordList(SQLModel, table=True):
    """A game's own copy of a list, which no upgrade changes. The id is the list's SHA-256."""

    id: str = Field(primary_key=True)
    words: str = Field(sa_type=Packed)


class Game(SQLModel, table=True):
    id: int = _id()
    name: str
    folded: str = Field(unique=True)

    variants: list[str] = _json(list)
    settings: dict[str, Any] = _json(dict)
    targets: list[str] = _json(list)
    drawn: bool = False
    salt: str = ""
    lexicon_id: str = Field(foreign_key="wordlist.id")
    target_list_id: str | None = Field(default=None, foreign_key="wordlist.id")
    ended: bool = False
    imported_rounds: int = 0
    """How many rounds were played by hand before the host took over."""
    revision: str = ""
    """Changes whenever the record does, so that a replay can be kept until then."""

    timezone: str
    every: str
    """As `parse_every` reads it."""
    reminder: timedelta
    grace: timedelta
    early: bool = False
    dates: list[str] = _json(list)
    issues: dict[str, int] = _json(dict)
    """The zine's issue that has a round's report, by round, where the GM has given it."""

    phase: Phase = Field(default=Phase.NEW, sa_type=_PHASE)
    round: int | None = None
    """The open round: None before the start and after the end."""
    opened: datetime | None = None
    deadline: datetime | None = None
    anchor: datetime | None = None
    """Later deadlines are whole intervals after this one, whatever an outage does to it."""
    remind_at: datetime | None = None
    grace_until: datetime | None = None
    wait_until: datetime | None = None
    """The end of the one day for which unproven mail may hold the round."""
    outages: list[str] = _json(list)
    """When each outage that moved this round's deadline ended."""
    causes: list[str] = _json(list)
    """What the round is waiting for, as the GM was last told."""
    waived: list[str] = _json(list)
    """The causes that RESUME has lifted."""
    undone: list[int] = _json(list)
    """Rounds whose next report is a correction."""
    resume_deadline: datetime | None = None
    resume_paused: bool = False
    """The deadline of the round that was open before the undoing, and whether the GM held it."""
    wake_at: datetime | None = None
    """Nothing falls due before this."""
    news: bool = False

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def usual_hour(self) -> time:
        """What a date without a time means."""
        if self.anchor:
            return self.anchor.astimezone(self.zone).time()
        every = parse_every(self.every)
        return every.clock if isinstance(every, WeekdayOfMonth) and every.clock else USUAL_HOUR

    def move(self, event: Event) -> None:
        """Go to the phase that follows an event, or raise the reason why it cannot happen."""
        if (phase := phase_after(event, self.phase)) is None:
            raise self.refusal(event)
        self.phase = phase

    def refusal(self, event: Event) -> PbmError:
        return PbmError(refusal(event, self.phase, self.name, self.round))

    @property
    def finished(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def held(self) -> bool:
        return self.phase in HELD

    @property
    def frozen(self) -> bool:
        """The open round has had its report, so only the GM may change its orders."""
        return self.phase is Phase.REOPENED

    @property
    def closing(self) -> datetime | None:
        """When the open round's time is up: at its deadline, or as grace ends once it has begun."""
        return self.grace_until or self.deadline

    @property
    def players_round(self) -> int | None:
        """The round that the players last had a report for: a later one while frozen."""
        return max(self.undone) + 1 if self.undone else self.round

    @property
    def takes_players(self) -> bool:
        """Until round 1 is adjudicated. Undoing it does not unsay its clues."""
        return not (self.finished or self.imported_rounds) and (self.players_round or 1) == 1


class Member(SQLModel, table=True):
    """A person, who outlasts a game."""

    id: int = _id()
    name: str


class Nickname(SQLModel, table=True):
    """Another name by which a member is found. No report prints it."""

    member_id: int = _part_of("member", primary_key=True)
    folded: str = Field(primary_key=True, index=True)
    name: str


class Player(SQLModel, table=True):
    """A seat in one game. A paper player has no address."""

    __table_args__ = (UniqueConstraint("game_id", "folded", name="one_name_a_game"), _FRESH_IDS)

    id: int = _id()
    game_id: int = _part_of("game")
    member_id: int = Field(foreign_key="member.id", index=True)
    name: str
    folded: str = Field(index=True)
    address: str | None = Field(default=None, index=True)
    key: str = Field(unique=True)
    resigned: int | None = None
    replaced: list[tuple[str, int]] = _json(list)
    """Who had the seat before, and the round in which they gave it up."""
    adjustments: list[tuple[int, str, int]] = _json(list)
    """Points, reason and round."""


class Alias(SQLModel, table=True):
    """A further address that a player writes from."""

    player_id: int = _part_of("player", primary_key=True)
    address: str = Field(primary_key=True, index=True)


class Likely(NamedTuple):
    """A guess that the host is not sure it has read rightly."""

    word: str
    sentence: str
    """The player's own."""
    stamp: list[int]


class Orders(SQLModel, table=True):
    """The guesses on file for one player and round."""

    __table_args__ = (Index("orders_by_round", "game_id", "round"),)

    player_id: int = _part_of("player", primary_key=True)
    round: int = Field(primary_key=True)
    game_id: int = Field(foreign_key="game.id")
    guesses: dict[str, str] = _json(dict)
    stamps: dict[str, list[int]] = _json(dict)
    """For each guess, when its mail arrived and that mail's id: the later one stands."""

    unconfirmed: dict[str, Likely] = _json(dict)
    """Likely guesses that fill a gap or stand in for a faulty guess. They count without a YES."""
    waiting: dict[str, Likely] = _json(dict)
    """Likely guesses that would replace a sound one. They count only after a YES."""
    provisional: bool = False
    """The player has asked that the round should not go ahead early."""

    @property
    def by_target(self) -> dict[int, str]:
        """What counts. An unconfirmed guess does not, if it would make a sure one a duplicate."""
        sure = set(self.guesses.values())
        counting = {n: word for n, (word, *_) in self.unconfirmed.items() if word not in sure}
        return {int(number): guess for number, guess in (self.guesses | counting).items()}

    @property
    def unsure(self) -> list[int]:
        """The targets whose guess counts although it has not been confirmed."""
        return sorted(n for n, word in self.by_target.items() if self.guesses.get(str(n)) != word)

    @property
    def likely(self) -> dict[int, Likely]:
        """The latest for each target."""
        both = self.unconfirmed | self.waiting
        return dict(sorted((int(number), Likely(*entry)) for number, entry in both.items()))

    def stamp_of(self, target: int) -> list[int]:
        """That of the latest guess for a target, sure or likely."""
        likely = self.likely.get(target)
        return likely.stamp if likely else self.stamps.get(str(target), [0, 0])


class Round(SQLModel, table=True):
    """An adjudicated round. Its key is what lets a round be adjudicated only once."""

    game_id: int = _part_of("game", primary_key=True)
    number: int = Field(primary_key=True)
    orders: dict[str, dict[str, str]] = _json(dict)
    """By player's id, then by target."""
    deadline: datetime | None = None
    anchor: datetime | None = None
    adjudicated: datetime | None = None
    correction: bool = False
    corrections: list[str] = _json(list)
    """Why the round was corrected and what changed, as its report says it."""


class UndoneRound(SQLModel, table=True):
    """What an undone round's report said, kept until the round is adjudicated again."""

    game_id: int = _part_of("game", primary_key=True)
    number: int = Field(primary_key=True)
    reason: str = ""
    orders: dict[str, dict[str, str]] = _json(dict)
    """By player's id, then by target."""
    models: dict[str, str] = _json(dict)
    """The model word of each target that stayed open."""
    live: dict[str, list[int]] = _json(dict)
    """By player's id, the targets that they were still in."""
    scores: dict[str, int] = _json(dict)
    revealed: list[int] = _json(list)
    """The targets that it was the first to show."""


class Handling(StrEnum):
    WAITING = "waiting"
    HANDLED = "handled"
    ASIDE = "aside"
    FORGOTTEN = "forgotten"


class StoredMail(SQLModel, table=True):
    """A mail that came in. Its fingerprint is what lets it take effect only once."""

    __table_args__ = (Index("mail_by_state", "state", "arrived"), _FRESH_IDS)

    id: int = _id()
    fingerprint: str = Field(unique=True)
    size: int
    arrived: datetime
    stored: datetime
    state: str = Field(default=Handling.WAITING, sa_type=String)
    attempts: int = 0
    sender: str = Field(default="", index=True)
    subject: str = ""
    gist: str = ""
    """A hash of a mail with nothing to act on, by which a robot is seen to repeat itself."""
    player_id: int | None = _about("player")
    outcome: str = ""
    junk: bool = False
    """It came from a Junk folder."""
    stranger: bool = False
    """Its headers show nobody that the host knows, so it waits behind the mail of those it does."""
    ignored: bool = False
    """It changed nothing, so there is no need to keep it."""
    pruned: bool = False
    """Its attachments are gone, or all its bytes if it was ignored."""


class RawMail(SQLModel, table=True):
    """A stored mail's bytes, kept apart so that a change of its state does not rewrite them."""

    mail_id: int = _part_of("storedmail", primary_key=True)
    raw: bytes


class Delivery(StrEnum):
    QUEUED = "queued"
    SENT = "sent"
    FAILED = "failed"
    BOUNCED = "bounced"
    DROPPED = "dropped"


class Outgoing(SQLModel, table=True):
    """A mail in the outbox, or one that has left it. Its Message-ID never changes."""

    __table_args__ = (
        Index("outgoing_in_turn", "state", "rank", "next_try"),
        Index("outgoing_by_kind", "state", "kind"),
        Index("outgoing_by_recipient", "recipient", "created"),
        _FRESH_IDS,
    )

    id: int = _id()
    message_id: str = Field(unique=True)
    kind: str
    rank: int
    created: datetime
    recipient: str
    recipient_name: str
    subject: str
    references: list[str] = _json(list)
    budget: str | None = None
    """The allowance of replies that it was counted against."""
    game_id: int | None = _about("game")
    player_id: int | None = _about("player")
    round: int | None = None
    """The round that orders in reply to it are for."""
    key: str | None = None
    """A reply proves the player or GM whose key this is, for as long as it is theirs."""
    mend: int | None = None
    """The one faulty target of a receipt, which one word in reply mends."""
    state: str = Field(default=Delivery.QUEUED, sa_type=String)
    attempts: int = 0
    next_try: datetime
    sent: datetime | None = Field(default=None, index=True)
    error: str | None = None
    providers_id: str | None = Field(default=None, index=True)
    """The Message-ID that the provider said it would put in the place of ours."""

    @property
    def ids(self) -> tuple[str, ...]:
        """What a reply or a bounce may cite it by."""
        return (self.message_id, self.providers_id) if self.providers_id else (self.message_id,)


class Body(SQLModel, table=True):
    """What an outgoing mail says."""

    outgoing_id: int = _part_of("outgoing", primary_key=True)
    text: str = Field(sa_type=Packed)
    html: str = Field(sa_type=Packed)
    attachments: list[tuple[str, str, str]] = _json(list)
    """Name, MIME type and text."""


class Asking(StrEnum):
    PROOF = "proof"
    """Did you send this mail? A YES has it handled again, as proven."""
    WHICH_SEAT = "which seat"
    """The same, of a mail that could be for several seats. Each has a question."""
    FORWARDS = "forwards"
    """The same, of orders that a GM passed on. A YES settles all that its question lists."""
    OTHER_ADDRESS = "other address"
    """The same, of a mail with the player's key from an address that is not theirs."""
    ORDERS = "orders"
    ADDRESS = "address"
    LEAVE = "leave"
    PROCESS = "process"
    """Is the round to be adjudicated, although that brings a revealed target back into play?"""


class Question(SQLModel, table=True):
    """Something that waits for a YES from one address."""

    id: int = _id()
    code: str = Field(unique=True)
    kind: str
    address: str
    asked: datetime
    mail_id: int = _part_of("storedmail")
    game_id: int | None = _about("game")
    player_id: int | None = _about("player")
    round: int | None = None
    """Set when the player's orders for that round wait on the answer, or its adjudication does."""
    orders: dict[str, str] = _json(dict)
    answer: str | None = None
    shown: list[str] = _json(list)
    """What a mail of forwards would file, a line for each."""


class Matter(StrEnum):
    DOUBT = "doubt"
    JOIN = "join"
    AWAY = "away"
    PRESS = "press"
    STATEMENT = "statement"
    """A player's last word on a game, for its final report."""
    WAITING = "waiting"
    """Somebody on the waiting list."""
    NOTE = "note"
    BOUNCE = "bounce"
    NEWS = "news"
    STRANGER = "stranger"
    """A short letter from an unknown address. Only the few most promising are kept."""
    IGNORED = "ignored"
    """A count of the mails that got no answer."""


class Decided(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    LAPSED = "lapsed"
    SHOWN = "shown"


class Item(SQLModel, table=True):
    """Something for the GM's digest. It stays there until it is decided, or merely shown."""

    __table_args__ = (Index("item_by_state", "decided", "game_id"), _FRESH_IDS)

    id: int = _id()
    matter: str
    created: datetime
    game_id: int | None = _about("game")
    player_id: int | None = _about("player")
    round: int | None = None
    text: str
    proven: bool = True
    details: dict[str, Any] = _json(dict)
    decided: str | None = None

    def waits_beyond(self, game: Game) -> bool:
        """It is about a round that will open again once an earlier one has been corrected."""
        about_a_round = self.matter in (Matter.DOUBT, Matter.AWAY)
        return about_a_round and game.frozen and (self.round or 0) > (game.round or 0)


class Action(SQLModel, table=True):
    """The log of what the GMs did."""

    id: int = _id()
    at: datetime
    actor: str
    game_id: int | None = _about("game")
    command: str
    result: str


class EvilGame(SQLModel, table=True):
    id: int = _id()
    address: str = Field(index=True)
    rows: list[tuple[str, str]] = _json(list)
    finished: bool = False


class EvilTurn(SQLModel, table=True):
    """A mail of Evil Wordle that waits for the solver."""

    __table_args__ = (_FRESH_IDS,)

    id: int = _id()
    address: str = Field(index=True)
    name: str
    references: list[str] = _json(list)
    request: str
    word: str | None = None
    proven: bool = True
    attempts: int = 0
