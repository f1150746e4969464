"""What the reader is told about a mail, and what it makes of it."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

from pbmbot.games.words import lists
from pbmbot.lines import Line


@dataclass(frozen=True)
class Context:
    targets: int = 8
    live: tuple[int, ...] | None = None
    """The writer's live targets. None is all of them."""
    lexicon: Container[str] = field(default_factory=lists.lexicon, repr=False)
    mend: int | None = None
    """The one faulty or empty target of the receipt being answered."""
    asked: tuple[int, ...] = ()
    """The targets that have a line in the form being answered."""
    on_file: Mapping[int, str] = field(default_factory=dict)
    """The writer's guesses so far this round, by which “change mirth to girth” finds its target."""
    shown: Mapping[int, str] = field(default_factory=dict)
    """The guesses that the mail being answered asked for a YES to."""
    writer: str = ""
    answered: str = ""
    """The plain text of our own mail being answered, where it is known."""
    game: str = ""
    """The game's name, so that “Orders for Holly” is known for a heading."""

    @property
    def open_targets(self) -> tuple[int, ...]:
        return tuple(range(1, self.targets + 1)) if self.live is None else tuple(sorted(self.live))

    @property
    def only_target(self) -> int | None:
        """The target that a guess without a number must be for."""
        return self.mend or (self.open_targets[0] if len(self.open_targets) == 1 else None)

    def is_clear_ordinal(self, number: int) -> bool:
        """“The second” may be target 2, or the second of those that the writer is still in."""
        live = self.open_targets
        return number in live and (number > len(live) or live[number - 1] == number)

    def knows(self, word: str) -> bool:
        return word.upper() in self.lexicon


@dataclass(frozen=True)
class Doubt:
    text: str
    """One sentence: what was not taken, and what to send."""
    targets: tuple[int, ...] = ()


@dataclass(frozen=True)
class Reading:
    orders: dict[int, str] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    notes: str = ""
    tentative: bool = False
    """The orders are one or two bare words, which may not replace a good guess unconfirmed."""
    courtesy: bool = False
    """A word of them is a courtesy, which always needs confirming."""
    form_round: int | None = None
    likely: dict[int, str] = field(default_factory=dict)
    """The best reading where the words leave room for another. No target is in `orders` too."""
    sentences: dict[int, str] = field(default_factory=dict)
    """For each likely guess, the writer's own words."""
    passed_over: dict[int, str] = field(default_factory=dict)
    """First choices that are not in the lexicon, so that the guess is the writer's reserve."""
    checks: tuple[str, ...] = ()
    """Words that the writer asks about, to be answered as CHECK would."""
    provisional: bool = False
    """The writer asks that the round should not go ahead early on these orders."""
    verdicts: dict[int, bool] = field(default_factory=dict)
    """YES or NO, for each guess that was shown and has had an answer."""
    elsewhere: tuple[Line, ...] = ()
    """The last line of each row that stands under another game's name."""
    account: Sequence[tuple[Line, str]] = field(default=(), compare=False, repr=False)
    """Each line as it was finally labelled, and what was made of it."""

    @property
    def guesses(self) -> dict[int, str]:
        """Sure or likely."""
        return dict(sorted((self.likely | self.orders).items()))
