"""Finds each target's guess, and says whether it is sure or only likely.

A mail that has only plain forms is read by rule. In any other the network finds the guesses,
and a guess is sure only if it has a plain shape and nothing after it may replace it.
"""

import re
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
from pbmbot.games.communal.reader.tokens import NEARLY_NONE, Sentence, Text, Token
from pbmbot.replies.shapes import is_item
from pbmbot.replies.vocabulary import NO_GUESS

if TYPE_CHECKING:
    from pbmbot.games.communal.reader.network import View

_PUT_OFF = re.compile(r"\W*(?:\w+ )?(?:orders|guesses) (?:to|will) (?:follow|come)")
_NOT_ORDERS = re.compile(
    r"(?:n't| not) (?:(?:my |the )?(?:orders|guesses)\b|(?:enter|record) (?:any|th[eo]se|them))"
)
_WOULD_IT_DO = re.compile(r"(?:is|would|will) \w{5} (?:be |do ).*\?|is \w{5} .*\?")
_ORDER = re.compile(r"\W*(?:\w+\W+){0,3}(?:make|change|swap|switch)\b")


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
        if not self.choices and any(not row.polite for row in text.rows):
            self.weigh()
            for target in [t for sentence in text.sentences for t in self.unsettled_by(sentence)]:
                self.choices[target].sure = False

    @property
    def guesses(self) -> list[str]:
        return [choice.guess for choice in self.choices.values()]

    @property
    def wanting(self) -> list[int]:
        return [target for target in self.live if target not in self.choices]

    def unused(self, tags: str = "w") -> list[Token]:
        guesses = {*self.guesses, *(choice.word.word for choice in self.choices.values())}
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
        taken: dict[int, list[Token]] = {}
        asked = _only_asked_about(self.text)
        for target, view in self.views.items():
            own = [word for word, number in numbered.items() if number == target]
            if own and self.is_settled(own, target):
                view.guess[own[-1]] += view.unclear
                view.unclear = 0
            _fold_reserves(view)
            _fold_questions(view, asked, own)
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
        for target, choice in [*self.choices.items()]:
            self.weigh_reserves(target, choice, self.views[target].reserve)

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

    def unsettled_by(self, sentence: Sentence) -> set[int]:
        """Whatever the odds: the targets whose guesses it may disown, put off, replace or query."""
        tokens, chosen = sentence.tokens, {t: choice.word for t, choice in self.choices.items()}
        above = {target: word for target, word in chosen.items() if word.at < tokens[0].at}
        if _NOT_ORDERS.search(sentence.plain) or (_PUT_OFF.match(sentence.plain) and not above):
            return {*chosen}
        if _WOULD_IT_DO.match(sentence.plain):
            return {t for t, word in chosen.items() if word.sentence is sentence}
        if tokens[0].is_a_check and "w" not in self.text.tags[tokens[0].at :]:
            return {*above}
        plain = sum(token.tag == "t" for token in tokens) < 3
        if _ORDER.match(sentence.plain) and plain and not {*chosen.values()} & {*tokens}:
            named = above.keys() & {token.number for token in tokens if token.text != "one"}
            return named or {*[*above][-1:] * any(token.known for token in tokens)}
        # As in “Make 8 dazed. No, wait.”
        before = self.text.tokens[tokens[0].at - 1].sentence
        retracts = "change" in sentence.cues and {*chosen.values()}.isdisjoint(tokens)
        return {
            target
            for target, word in above.items()
            if retracts and word.sentence is before and "change" in before.cues
        }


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


def _fold_questions(view: "View", asked: set[Token], listed: list[Token]) -> None:
    """The odds on such a word go to the guess in the list, or else to there being none."""
    for word in asked:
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
    declines = words[0].text in NEARLY_NONE or NO_GUESS.match(words[0].text)
    if declines and is_item(words[0].row.text) and not words[0].typed.isupper():
        return []
    plausible = words[0].tag == "w" or view.none < 1 - SURE
    least = LIKELY if plausible and words[0] not in others else PROBABLE
    # Where it is a toss-up whether there is a guess at all, none is filed.
    return words if totals[guess] >= max(least, view.unclear / 3, view.none * 1.05) else []
