"""Finds each target's guess, and says whether it is sure or only likely.

A mail that has only plain forms is read by rule. In any other the network finds the guesses,
and a guess is sure only if it has a plain shape and nothing after it may replace it.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pbmbot.games.communal.reader.doubts import Cause, Doubts
from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.odds import LIKELY, PROBABLE, SURE
from pbmbot.games.communal.reader.plain import plain_guesses
from pbmbot.games.communal.reader.sections import Origin, Section
from pbmbot.games.communal.reader.shapes import Shape, shape_of
from pbmbot.games.communal.reader.sureness import is_sure
from pbmbot.games.communal.reader.tokens import Text, Token
from pbmbot.games.communal.reader.verdicts import plain_verdicts, weighed_verdicts
from pbmbot.replies.shapes import is_item

if TYPE_CHECKING:
    from pbmbot.games.communal.reader.network import View


@dataclass
class Choice:
    word: Token
    shape: Shape | None
    sure: bool
    reserve: Token | None = None
    """Where it takes the word's place."""

    @property
    def guess(self) -> str:
        return (self.reserve or self.word).word


class Decision:
    def __init__(self, text: Text) -> None:
        self.text, self.live, self.lists = text, text.context.open_targets, Lists(text)
        self.doubts = Doubts()
        self.views: dict[int, View] = {}
        """Empty if the text was read by rule."""
        plain = plain_guesses(self.lists).items()
        self.choices = {t: Choice(word, shape, True) for t, (word, shape) in plain}
        answers = plain_verdicts(text, self.choices) if text.context.shown else None
        self.verdicts = {} if answers is None else answers
        # “Lovely, thank you!” is a sign-off, and may be an answer too.
        says_more = text.context.shown or any(not row.polite for row in text.rows)
        if says_more and not self.choices and answers is None:
            self.weigh()

    @property
    def guesses(self) -> list[str]:
        return [choice.guess for choice in self.choices.values()]

    @property
    def wanting(self) -> list[int]:
        """The live targets that have no guess, here or in what was shown."""
        standing = {target for target in self.text.context.shown if self.verdicts.get(target, True)}
        return [t for t in self.live if t not in self.choices and t not in standing]

    def unused(self, tags: str = "w") -> list[Token]:
        guesses = {*self.guesses, *(choice.word.word for choice in self.choices.values())}
        if shown := self.text.context.shown:
            guesses |= {*shown.values(), *self.text.context.on_file.values()}
        return [t for t in self.text.tokens if t.tag in tags and t.known and t.word not in guesses]

    def ask(self, cause: Cause, tokens: Iterable[Token], targets: Iterable[int] = ()) -> None:
        targets = list(targets)
        self.doubts.add(cause, [token.sentence for token in tokens], targets)
        for target in targets:
            self.choices.pop(target, None)

    def weigh(self) -> None:
        from pbmbot.games.communal.reader.network import views  # NumPy is slow to load.

        numbered = self.lists.numbered
        named = {*self.live, *numbered.values()}
        if targets := [t for t in range(1, self.text.context.targets + 1) if t in named]:
            self.views = views(self.lists, targets)
        self.verdicts = weighed_verdicts(self.text, self.views)
        taken: dict[int, list[Token]] = {}
        asked = _only_asked_about(self.text)
        for target, view in self.views.items():
            own = [word for word, number in numbered.items() if number == target]
            if own and self.is_settled(own, target):
                view.guess[own[-1]] += view.unclear
                view.unclear = 0
            _fold_reserves(view)
            _fold_mentions(view, asked | self.echoes(target), own)
            if words := _best(view, numbered.keys() - own):
                taken[target] = words
        chosen = [words[0] for words in taken.values()]
        for target, words in taken.items():
            # A guess may stand in a list, and be spoken of too.
            shapes = ((word, shape_of(self.lists, word, target, chosen)) for word in words[:5])
            word, shape = next((found for found in shapes if found[1]), (words[0], None))
            view = self.views[target]
            vague = view.unplaced > 1 - SURE or (shape is Shape.LONE and len(words) > 1)
            sure = bool(
                shape and not vague and is_sure(self.lists, target, view, word, shape, chosen)
            )
            talk = word.tag != "w" and target in self.lists.empty
            if sure or (target in self.live and not talk):
                self.choices[target] = Choice(word, shape, sure)
        counted = [choice for choice in self.choices.values() if choice.shape is Shape.LIST]
        all_sure = all(choice.sure for choice in counted)
        for choice in counted:  # In an unnumbered list, each word's target hangs on the others.
            choice.sure = all_sure
        bare = [c for c in self.choices.values() if c.shape in (Shape.LIST, Shape.LONE)]
        for choice in bare if self.text.context.shown and len(bare) <= 2 else ():
            choice.sure = False  # The receipt for the answer asks about them, and no second mail.
        for target, choice in [*self.choices.items()]:
            self.weigh_reserves(target, choice, self.views[target].reserve)

    def echoes(self, target: int) -> set[Token]:
        """In “No, not BOGGY. Keep VIVID” neither word is given afresh."""
        context = self.text.context
        known = (context.shown.get(target), context.on_file.get(target))
        return {t for t in self.text.tokens if target in self.verdicts and t.word in known}

    def is_settled(self, entries: list[Token], target: int) -> bool:
        """Whatever the odds, a target's numbered words leave nothing to ask about."""
        *earlier, last = entries
        if earlier:  # They are one word, or the last is over a filled form.
            return all(w.word == last.word or w.row.origin is not last.row.origin for w in earlier)
        names = [t for t in self.text.tokens if t.number == target and t.row is not last.row]
        if not names:
            return last.row.origin is Origin.FORM
        # “For 3 it was either that or LYMPH” tells how the guess was chosen.
        return all({"past", "working"} <= name.sentence.cues for name in names)

    def weigh_reserves(self, target: int, choice: Choice, odds: dict[Token, float]) -> None:
        first = choice.word
        spares = {w: p for w, p in odds.items() if w.known and w.word not in self.guesses}
        beside = [w for w in self.unused() if w.row is first.row and w.at > first.at]
        best = max(spares, key=spares.__getitem__, default=first)
        if not first.known and spares.get(best, 0) >= LIKELY / 2:
            choice.reserve = best
            choice.sure = choice.sure and best in beside and spares[best] >= SURE
        elif not first.known and beside and not beside[0].is_a_note:
            choice.reserve, choice.sure = beside[0], False
        elif any(
            self.text.tokens[(word.at + first.at) // 2].text == "or" and odds[word] < LIKELY
            for word in self.unused()
            if abs(word.at - first.at) == 2
        ):
            self.ask(Cause.UNCLEAR, [first], [target])


def _fold_reserves(view: "View") -> None:
    """What is plainly a reserve is no rival to the first choice before it."""
    for spare in (word for word, share in view.reserve.items() if share >= SURE):
        first = max(view.guess, key=view.guess.__getitem__)
        if first.at < spare.at:
            view.guess[first] += view.guess[spare]
            view.guess[spare] = 0


def _only_asked_about(text: Text) -> set[Token]:
    """“Is FJORD allowed for 2?” is no order, unless more follows, such as “If so, use it”."""
    said = [token for token in text.tokens if token.word and not token.row.polite]
    asks = said and said[-1].is_a_check and "offer" not in said[-1].sentence.cues
    return {token for token in said if asks and token.sentence is said[-1].sentence}


def _fold_mentions(view: "View", mentioned: set[Token], listed: list[Token]) -> None:
    """The odds on a word that is only mentioned go to the listed guess, or to there being none."""
    for word in mentioned:
        share, view.guess[word] = view.guess[word], 0
        if listed:
            view.guess[listed[-1]] += share
        else:
            view.none += share


def _best(view: "View", others: Container[Token]) -> list[Token]:
    """Each place where the likeliest guess stands, the likeliest first, if it is likely enough.

    `others` are the words that stand straight after other targets' numbers.
    """
    totals = defaultdict[str, float](float)
    for token, share in view.guess.items():
        totals[token.word] += share
    guess = max(totals, key=totals.__getitem__, default="")
    words = sorted((t for t in view.guess if t.word == guess), key=lambda t: -view.guess[t])
    if not words or words[0].row.set_aside or words[0].row.section is Section.QUESTION:
        return []
    if words[0].declines and is_item(words[0].row.text):
        return []
    plausible = words[0].tag == "w" or view.none < 1 - SURE
    least = LIKELY if plausible and words[0] not in others else PROBABLE
    # Where it is a toss-up whether there is a guess at all, none is filed.
    return words if totals[guess] >= max(least, view.unclear / 3, view.none * 1.05) else []
