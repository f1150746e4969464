"""Decides each target by itself: a sure guess, a likely one, a doubt, or nothing.

A mail that is a list and no more is read by rule. In any other the network finds the guesses, and
rules hold it to two promises: only a guess in a plain shape is sure, and no word beside a live
target's name is dropped in silence.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pbmbot.games.communal.reader.cues import OTHER_GAME
from pbmbot.games.communal.reader.doubts import Cause, Doubts
from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.sections import Section
from pbmbot.games.communal.reader.shapes import Shape, plain_guesses, shape_of
from pbmbot.games.communal.reader.tokens import Text, Token
from pbmbot.replies.shapes import is_entries
from pbmbot.replies.vocabulary import resembles

if TYPE_CHECKING:
    from pbmbot.games.communal.reader.network import View

# Probabilities.
SURE = 0.9
LIKELY = 0.3
WORTH_ASKING = 0.15
_PUT_OFF = re.compile(r"\W*(?:\w+ )?(?:orders|guesses) (?:to|will) (?:follow|come)")
_ORDER = re.compile(r"\W*(?:\w+\W+){0,3}(?:make|change|swap|switch)\b")
_NOTED_BY = {"asks", "past", "later", "they", "working", "keep"}
"""The cues of a question, of another round or person, and of working."""


@dataclass
class Choice:
    word: Token
    guess: str
    """The word, or else its reserve."""
    shape: Shape | None
    sure: bool


class Decision:
    def __init__(self, text: Text) -> None:
        self.text, self.live, self.lists = text, text.context.open_targets, Lists(text)
        self.doubts = Doubts()
        plain = plain_guesses(self.lists).items()
        self.choices = {t: Choice(word, word.word, shape, True) for t, (word, shape) in plain}
        if beyond := [c.word for t, c in self.choices.items() if t > text.context.targets]:
            self.ask(Cause.NO_TARGET, beyond)
            self.choices = {t: c for t, c in self.choices.items() if c.word not in beyond}
        elif not self.choices and any(not row.polite for row in text.rows):
            seen = self.weigh()
            self.unsettle()
            self.account_for_entries()
            self.account_for_odds({t: seen[t] for t in self.wanting})
            self.account_for_words()

    @property
    def wanting(self) -> list[int]:
        return [t for t in self.live if t not in self.choices and t not in self.doubts.targets]

    def unused(self) -> list[Token]:
        guesses = {*self.guesses, *(choice.word.word for choice in self.choices.values())}
        return [t for t in self.text.tokens if t.tag == "w" and t.known and t.word not in guesses]

    @property
    def guesses(self) -> list[str]:
        return [choice.guess for choice in self.choices.values()]

    def ask(self, cause: Cause, tokens: Iterable[Token], targets: Iterable[int] = ()) -> None:
        targets = list(targets)
        self.doubts.add(cause, [token.sentence for token in tokens], targets)
        for target in targets:
            self.choices.pop(target, None)

    def weigh(self) -> dict[int, "View"]:
        from pbmbot.games.communal.reader.network import views  # NumPy is slow to load.

        named = {*self.live, *(entry.name.number for entry in self.lists.entries if entry.word)}
        targets = [t for t in range(1, self.text.context.targets + 1) if t in named]
        seen = views(self.lists, targets) if targets else {}
        taken = {target: words for target, view in seen.items() if (words := _best(view))}
        chosen = [words[0] for words in taken.values()]
        for target, words in taken.items():
            # A guess may stand in a list, and be spoken of too.
            shapes = ((word, shape_of(self.lists, word, target, chosen)) for word in words[:5])
            word, shape = next((found for found in shapes if found[1]), (words[0], None))
            sure = _is_sure(seen[target], words, shape)
            if sure or (
                target in self.live and (word.tag == "w" or target not in self.lists.empty)
            ):
                self.choices[target] = Choice(word, word.word, shape, sure)
        for target, choice in [*self.choices.items()]:
            self.weigh_reserves(target, choice, seen[target].reserve)
        return seen

    def weigh_reserves(self, target: int, choice: Choice, odds: dict[Token, float]) -> None:
        first = choice.word
        spares = {w: p for w, p in odds.items() if w.known and w.word not in self.guesses}
        beside = [w for w in self.unused() if w.row is first.row and w.at > first.at]
        best = max(spares, key=spares.__getitem__, default=first)
        if not first.known and spares.get(best, 0) >= WORTH_ASKING:
            choice.guess = best.word
            choice.sure = choice.sure and best in beside and spares[best] >= SURE
        elif not first.known and beside and not is_a_note(beside[0]):
            choice.guess, choice.sure = beside[0].word, False
        elif beside and odds[beside[0]] < LIKELY:
            between = self.text.tokens[first.at + 1 : beside[0].at]
            if [token.text for token in between] == ["or"]:
                self.ask(Cause.UNCLEAR, [first], [target])

    def unsettle(self) -> None:
        """Whatever the odds: a guess is not sure if the words round it may replace or defer it."""
        for sentence in self.text.sentences:
            tokens = sentence.tokens
            above = {t: c.word for t, c in self.choices.items() if c.word.at < tokens[0].at}
            words = [t for t in tokens if t.known and t.word not in self.guesses]
            gives = any(choice.word.sentence is sentence for choice in self.choices.values())
            if _PUT_OFF.match(sentence.plain) and not above:
                unsettled = {*self.choices}
            elif (
                _ORDER.match(sentence.plain) and sum(t.tag == "t" for t in tokens) < 3 and not gives
            ):
                named = above.keys() & {token.number for token in tokens if token.text != "one"}
                unsettled = named or {*[*above][-1:] * bool(words)}
            else:
                rivals = [t for t in words if t.tag == "w" and not is_a_note(t)]
                pairs = ((t, word, rival) for t, word in above.items() for rival in rivals)
                unsettled = {
                    t for t, a, b in pairs if a.row is not b.row and resembles(a.word, b.word)
                }
            for target in unsettled:
                self.choices[target].sure = False

    def account_for_entries(self) -> None:
        """An item of a list that gave no guess, and did not say that there is none."""
        entries, rows, wanting = self.lists.entries, self.text.rows, self.wanting
        fits = {entry.name.number for entry in entries if entry.word} == {*self.live}
        for entry in (entry for entry in entries if entry.tokens[0] is rows[entry.name.row][0]):
            name, row = entry.name, entry.name.row
            marked = entry.tokens[-1].tag in "-.)" or len(rows[row]) <= 3
            among = len(rows) == 1 or any(c.shape is Shape.NUMBERED for c in self.choices.values())
            if row.section is Section.PERSON and entry.word:
                self.ask(Cause.ANOTHERS, [name])
            elif row.section is not Section.BODY or name.number in self.lists.empty:
                continue
            elif name.number > self.text.context.targets and is_entries(row.text):
                self.ask(Cause.NO_TARGET, [name])
            elif name.number in wanting and (fits if entry.word else marked and among):
                self.ask(Cause.UNCLEAR, [name], [name.number])

    def account_for_odds(self, wanting: dict[int, "View"]) -> None:
        """The targets with no guess, unless it is plain that none was meant."""
        tokens = self.text.tokens
        names = {t: [token for token in tokens if token.number == t] for t in wanting}
        other = any(OTHER_GAME.search(sentence.plain) for sentence in self.text.sentences)
        explained = self.doubts or any(names[t] and wanting[t].unclear > 0.5 for t in wanting)
        for target, view in wanting.items():
            word = max(view.guess, key=view.guess.__getitem__, default=tokens[0])
            checks = (
                word.row.section is Section.QUESTION or {"asks", "allowed"} <= word.sentence.cues
            )
            if checks or target in self.lists.empty or (other and word.row.set_aside):
                continue
            least = LIKELY if is_a_note(word) else WORTH_ASKING
            if not (names[target] or word.loud or self.choices or self.text.context.only_target):
                least = 0.5
            if view.unplaced > (0.5 if names[target] else LIKELY) and not explained:
                self.ask(Cause.UNPLACED, [word])
            elif 1 - view.none >= least and (names[target] or not explained):
                self.ask(Cause.UNCLEAR, names[target][-2:] or [word], [target])

    def account_for_words(self) -> None:
        """Whatever the odds: a word beside the name of a target with no guess, or in capitals."""
        text, unused = self.text, {word for word in self.unused() if not is_a_note(word)}
        faint = [t for t, c in self.choices.items() if not (c.sure or c.word.tag == "w")]
        wanting = {*self.wanting, *faint}
        for name in (token for token in text.tokens if token.number in wanting):
            labelled = text.tags[max(0, name.at - 2) : name.at].rstrip(".").endswith("l")
            for word in unused.intersection(name.sentence.tokens):
                gap = text.tags[min(word.at, name.at) + 1 : max(word.at, name.at)]
                # The plainer the name and the word, the more talk may stand between them.
                plainness = labelled + word.loud or (word.at < name.at and "p" in gap)
                if "w" not in gap and len(gap) < 8 and gap.count("t") < plainness:
                    self.ask(Cause.UNCLEAR, [word], [name.number])
        loud = [w for w in text.tokens if w in unused and w.loud and "offer" in w.sentence.cues]
        if loud and self.live and not (self.choices or self.doubts):
            self.ask(Cause.UNPLACED, loud)


def _best(view: "View") -> list[Token]:
    """Each place where the likeliest guess stands, the likeliest first, if it is likely enough."""
    totals = defaultdict[str, float](float)
    for token, share in view.guess.items():
        totals[token.word] += share
    guess = max(totals, key=totals.__getitem__, default="")
    words = sorted((t for t in view.guess if t.word == guess), key=lambda t: -view.guess[t])
    if not words or words[0].row.set_aside or words[0].row.section is Section.QUESTION:
        return []
    least = LIKELY if words[0].tag == "w" else 1 - LIKELY
    return words if totals[guess] >= max(least, view.unclear / 2, view.none) else []


def _is_sure(view: "View", words: list[Token], shape: Shape | None) -> bool:
    """A list needs only to have no serious rival."""
    share = sum(view.guess[word] for word in words)
    rivals = sum(p for t, p in view.guess.items() if t.tag == "w" and t not in words)
    if shape in (Shape.NUMBERED, Shape.PARALLEL, Shape.LIST) and words[0].tag == "w":
        return share > 0.5 and rivals + view.unclear < 0.3
    return bool(shape) and share >= SURE


def is_a_note(word: Token) -> bool:
    """Whether its heading or its sentence shows that it may be something else than a guess."""
    return word.row.section is not Section.BODY or bool(word.sentence.cues & _NOTED_BY)
