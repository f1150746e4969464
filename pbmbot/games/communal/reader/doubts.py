"""Words the questions to the writer: one for each cause, however many guesses it touches."""

from collections.abc import Iterable
from enum import Enum

from pbmbot.games.communal.reader.reading import Doubt
from pbmbot.games.communal.reader.tokens import Sentence

_LONGEST_CITATION = 80


class Cause(Enum):
    UNCLEAR = "{} does not give one clear guess"
    NO_TARGET = "{} was not taken, as the game has no such word"
    UNPLACED = "{} was not taken, as it is not clear which guess is meant for which word"
    ANOTHERS = "{} was not taken, as it seems to be somebody else's"
    SIGNATURE = "{} was not taken, as it stands in your signature"
    QUOTED = "{} was not taken, as it stands in quoted or forwarded text"
    PLAIN_ONLY = "{} is in your mail's plain text but not in its HTML"
    ATTACHMENT = "The attachment {} was not read"
    TOO_LONG = "Your mail is too long to read in full, and the part from {} was left out"


def cite(text: str) -> str:
    """A user's text in the curly quotes that keep it from being read when it comes back."""
    text = " ".join(text[: 4 * _LONGEST_CITATION].replace("“", '"').replace("”", '"').split())
    return f"“{text}”" if len(text) <= _LONGEST_CITATION else f"“{text[:_LONGEST_CITATION]}...”"


class Doubts:
    def __init__(self) -> None:
        self.sentences: set[Sentence] = set()
        self._causes: dict[Cause, tuple[dict[str, None], set[int]]] = {}

    def __bool__(self) -> bool:
        return bool(self._causes)

    def add(
        self, cause: Cause, said: Iterable[Sentence | str], targets: Iterable[int] = ()
    ) -> None:
        texts, about = self._causes.setdefault(cause, ({}, set()))
        for one in said:
            texts[one if isinstance(one, str) else one.text] = None
            if isinstance(one, Sentence):
                self.sentences.add(one)
        about.update(targets)

    @property
    def targets(self) -> set[int]:
        return {target for _, about in self._causes.values() for target in about}

    def withdraw(self, cause: Cause, explained: Iterable[int] = ()) -> None:
        """It stays if it is about any target but those that are explained."""
        if cause in self._causes and self._causes[cause][1] <= set(explained):
            del self._causes[cause]

    def adopt(self, other: "Doubts") -> None:
        for cause, (texts, targets) in other._causes.items():
            self.add(cause, texts, targets)

    def worded(self) -> list[Doubt]:
        return [
            Doubt(f"{cause.value.format(cite(' / '.join(texts)))}: {_advice(about)}.", about)
            for cause, (texts, targets) in self._causes.items()
            for about in [tuple(sorted(targets))]
        ]


def _advice(targets: tuple[int, ...]) -> str:
    """It has no example, which a player might copy over a good guess."""
    if not targets:
        return "send each guess on a line of its own, after the number of its word"
    *others, last = map(str, targets)
    if not others:
        return f"send your guess for word {last} on a line of its own, after its number"
    return f"send your guesses for words {', '.join(others)} and {last}, each after its number"
