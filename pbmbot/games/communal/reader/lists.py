"""Finds the lists in a text, numbered and not, by patterns over its tokens' tags."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pbmbot.games.communal.reader.cues import CHAT
from pbmbot.games.communal.reader.tokens import Text, Token
from pbmbot.replies.shapes import awaits_a_word
from pbmbot.replies.vocabulary import COURTESIES, GIVEN_NAMES, NO_GUESS, PLACEHOLDER

_ENTRY = re.compile(
    r"(?:^|(?<=[¶w,.)]))[-(]*(?:l\.?)*(n)[-.)]*(?:(?:\([^()¶]{0,12}\)-?|n-|¶)?(w)[-.,]*)?"
)
_RUN = re.compile(r"[w_](?:[-,.&¶]*(?:\([^()¶]{0,20}\))?[-,.&¶]*[w_])*")


@dataclass
class Entry:
    """A number, and the word straight after it if that is likelier a guess than talk."""

    name: Token
    word: Token | None
    tokens: list[Token]
    """With its label and its marks."""


class Lists:
    def __init__(self, text: Text) -> None:
        self.text, tokens = text, text.tokens
        self.entries = [
            Entry(
                tokens[f.start(1)], tokens[f.start(2)] if f[2] else None, tokens[slice(*f.span())]
            )
            for f in _ENTRY.finditer(text.tags)
        ]
        spoken = Counter(token.number for token in tokens if not token.is_a_note)
        self.empty = {e.name.number for e in self.entries if _is_empty(e, spoken[e.name.number])}
        """The targets whose entries say that there is no guess."""
        self.listed = {w: t for run in self._runs() for w, t in self._fit(run) if len(w.word) == 5}
        """The target of each word in the unnumbered lists that have an item for each target."""
        self.numbered = {entry.word: entry.name.number for entry in self.entries if entry.word}
        self.items = self.listed | self.numbered
        self.fits = {*self.numbered.values()} == {*text.context.open_targets}
        """The numbered words are for the live targets, all of them and no others."""

    def _fit(self, run: list[Token]) -> Iterator[tuple[Token, int]]:
        """A run against the targets, with or without a greeting or a name at its ends."""
        context = self.text.context
        kept = [at for at, item in enumerate(run) if not self._is_manners(item)] or [0]
        for items in (run[kept[0] : kept[-1] + 1], run[kept[0] :], run[: kept[-1] + 1], run):
            for targets in (context.open_targets, range(1, context.targets + 1), context.asked):
                if len(items) == len(targets) > 1:
                    return zip(items, targets, strict=True)
        return iter(())

    def _is_manners(self, word: Token) -> bool:
        signs = word.row.apart and word.row.text == word.typed and word.at > 0
        named = word.typed.istitle() and (signs or word.text in GIVEN_NAMES or word.text in CHAT)
        return (
            named or word.row.polite or word.text in {*COURTESIES, self.text.context.game.lower()}
        )

    def _runs(self) -> Iterator[list[Token]]:
        """Words that follow one another with only marks between, and dashes that hold places."""
        tokens = self.text.tokens
        tags = "".join(map(_as_item, tokens[-1:] + tokens, tokens, tokens[1:] + tokens[-1:]))
        for run in _RUN.finditer(tags):
            outside = re.sub(r"\([^()_]*\)", lambda aside: " " * len(aside[0]), run[0])
            yield [tokens[run.start() + at] for at, tag in enumerate(outside) if tag in "w_"]


def _is_empty(entry: Entry, mentions: int) -> bool:
    """“3.” and “3. same” are. Not so “3”, “3. same as word 1” or a blank that is spoken of."""
    name = entry.name
    rest = name.row.text[name.end :][:100]
    if NO_GUESS.match(rest):
        return not re.search(r"same (?:\w+ )?as (?!before|prev|sent|earlier)", rest, re.IGNORECASE)
    blank = awaits_a_word(name.row.text.rstrip("? ")) and not name.row.text.isdigit()
    return blank and not entry.word and mentions < 2


def _as_item(before: Token, token: Token, after: Token) -> str:
    """Its tag in an unnumbered list, where _ holds a place and & joins two items."""
    apart = before.tag in "¶,(" and after.tag in "¶,)"
    if apart and token.kind != "stop" and PLACEHOLDER.fullmatch(token.text):
        return "_"
    if token.text == "and" or token.kind == "marker":
        return "&"
    alone = all(t.kind != "word" or t.tag == "w" or t.text == "and" for t in (before, after))
    if len(token.word) == 5 and (alone or token.tag == "w"):
        return "w"
    return token.tag.replace("w", "t")
