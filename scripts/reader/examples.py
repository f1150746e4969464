"""Turns labelled mail into examples to learn from, varying each in ways that keep its label."""

import random
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pbmbot.games.communal.reader import Context
from pbmbot.games.communal.reader.cues import CHAT
from pbmbot.games.communal.reader.features import Features, features
from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.reader import Reader
from pbmbot.games.words.lists import word_list
from pbmbot.lines import Label, Letter, Line
from pbmbot.replies.vocabulary import NUMBERS, resembles
from scripts.reader.composed import Composer
from tests.support.batches import Labelled, written
from tests.support.readings import letter_of

LONGEST = 260
"""Tokens. Longer mails would take much of the time."""
_TALK = re.compile(r"\b[A-Za-z][a-z]{3,9}\b(?!['’])")
_MAY_ANSWER = re.compile(
    r"(?i)\b(?:ye[spa]\w?|no|right|fine|correct|wrong|rest|others?|else|keep|stand\w*|same|ignore)\b"
)
_KEPT = (
    CHAT
    | NUMBERS.keys()
    | set(
        "latter former left what when they these those others rest both much very some from than "
        "with this have also even nothing anything everything already because though before "
        "reserve backup otherwise failing spare scrap ignore cancel withdraw".split()
    )
)


@dataclass
class Example:
    seen: Features
    guess: np.ndarray
    """By target: which of the tokens, "none" and "unclear" would be a right answer."""
    reserve: np.ndarray
    """By target: which of the tokens and "none" would be."""
    verdict: np.ndarray
    """By target: which of "yes", "no" and "neither" would be, to the guess that was shown."""
    unplaced: bool | None
    asks: bool
    """It needs some doubt, and the label does not say which."""
    offered: np.ndarray
    """By token: whether it is one of the guesses."""
    places: np.ndarray | None = None
    """Of its traits in the table of vectors, once that is known."""


def example(mail: Labelled, letter: Letter, context: Context) -> Example | None:
    """None if the reader's text does not hold the label's guesses."""
    text = Reader(letter, context).text()
    live, lists = context.open_targets, Lists(text)
    numbered = {e.name.number for e in lists.entries if e.word and e.name.number <= context.targets}
    targets = sorted({*live, *numbered})
    if not 0 < len(text.tokens) <= LONGEST:
        return None
    words = np.array([token.word for token in text.tokens])
    vague = mail.doubt is not False and mail.ask is None
    guess, reserve = [], []
    for target in targets:
        first, *spares = mail.choices.get(target) or [mail.orders.get(target, "?")]
        if first != "?" and first not in words:
            return None
        unclear, left = target in (mail.ask or ()), first == "?"
        loose = left and (vague or 0 in (mail.ask or ()))
        guess.append([*(words == first), left and not unclear, unclear or loose])
        if left and mail.style and mail.orders and target not in live:
            # Labels differ on whether a guess for a target that the writer is out of counts.
            guess[-1][:-2] = words != ""
        spare = words == next(filter(context.knows, spares), [*spares, "?"][0])
        unlabelled = mail.style == "fallback" and not mail.choices
        reserve.append([*(spare | (unlabelled & (words != ""))), not spare.any()])
    offered = np.isin(words, [mail.choices.get(t, [word])[0] for t, word in mail.orders.items()])
    unplaced = None if vague else 0 in (mail.ask or ())
    seen = features(lists, targets)
    asks = bool(vague and mail.doubt)
    verdict = [
        [t not in context.shown or mail.verdicts.get(t) is said for said in (True, False, None)]
        for t in targets
    ]
    return Example(seen, *map(np.array, (guess, reserve, verdict)), unplaced, asks, offered)


class Varier:
    def __init__(self, mails: list[Labelled]) -> None:
        self.letters = [(mail, letter_of(mail.raw, Context(**mail.context))) for mail in mails]
        self.talk = [
            letter.lines
            for mail, letter in self.letters
            if mail.style == "chat" and not (mail.doubt or mail.orders or mail.context)
            if len(letter.lines) < 6 and all(line.label is Label.FRESH for line in letter.lines)
            if not re.search(r"(?i)order|guess|word|follow|later|holly", " ".join(letter.fresh))
        ]

    def examples(self, seed: int, composed: int) -> Iterator[Example]:
        """One of each mail, and so many that are made up."""
        self.rng = random.Random(seed)
        made = [written("composed", Composer(f"{seed} {n}").mail()) for n in range(composed)]
        for mail, letter in [*self.letters, *((m, letter_of(m.raw, Context())) for m in made)]:
            context = Context(live=mail.live, **mail.context)
            if mail.style and seed:
                if not mail.context:
                    mail, letter, context = self.recast(mail, letter, context)
                letter = self.reword(mail, letter, context)
            if found := example(mail, letter, context):
                yield found

    def some(self, chance: float) -> bool:
        return self.rng.random() < chance

    def recast(
        self, mail: Labelled, letter: Letter, context: Context
    ) -> tuple[Labelled, Letter, Context]:
        """The same words, from a player who stands otherwise."""
        rng, lines, body = self.rng, letter.lines, " ".join(letter.fresh)
        named = all(re.search(rf"\b{target}\b", body) for target in mail.orders)
        named = named and not mail.doubt
        old = [w.upper() for w in re.findall(r"\b[A-Za-z]{5}\b", body) if context.knows(w)]
        filed = {t: w for w in old for t, guess in mail.orders.items() if resembles(w, guess)}
        if mail.style == "change" and named and len(mail.orders) == 1 and self.some(0.3):
            # The change becomes a postscript to the list that it changes.
            composer = Composer(str(rng.random()))
            was = {target: filed.get(target) or composer.word() for target in mail.live or ()}
            listing = [Line(composer.mark.format(n=t) + composer.case(w)) for t, w in was.items()]
            lines, mail = (*listing, Line(""), *lines), replace(mail, orders=was | mail.orders)
        elif self.some(0.2):
            context = replace(context, on_file=filed if self.some(0.8) else mail.orders)
        if len(context.open_targets) == 1 and self.some(0.3):
            context = replace(context, live=self.more(context), mend=context.open_targets[0])
        elif named and not re.search(r"(?i)\b(?:all|both|rest|last|others?|each|first)\b", body):
            context = replace(context, live=self.more(context)) if self.some(0.15) else context
        if not (mail.doubt or _MAY_ANSWER.search(body)) and self.some(0.1):
            # It comes in reply to a likely guess, which it replaces or passes over.
            target = rng.choice(context.open_targets)
            if target in mail.orders or str(target) not in body:
                context = replace(context, shown={target: rng.choice(word_list("targets"))})
                mail = replace(mail, verdicts={target: False} if target in mail.orders else {})
        return mail, replace(letter, lines=lines), context

    def reword(self, mail: Labelled, letter: Letter, context: Context) -> Letter:
        rng, lines, answers = self.rng, letter.lines, "shown" in mail.context
        if self.some(0.12):
            talk, above = rng.choice(self.talk), not answers and self.some(0.5)
            lines = (*talk[:3], Line(""), *lines) if above else (*lines, Line(""), *talk)
        guesses = {*mail.orders.values(), *(w for own in mail.choices.values() for w in own)}

        def disguised(found: re.Match[str]) -> str:
            """A word must be known by how it is used, so words of the lexicon join the talk."""
            word = found[0]
            if len(word) == 5 or word.lower() in _KEPT or word.upper() in guesses or self.some(0.8):
                return word
            other = rng.choice(word_list("targets"))
            return other.title() if word.istitle() else other.lower()

        # Where one word may decide between a mail and its look-alike, that word must not go.
        delicate = mail.style == "pair" or answers
        quieten = rng.choice([str.lower, str.lower, str.lower, str.title])
        edits = {
            lambda text: _TALK.sub(disguised, text) if text.count(" ") > 3 else text: (
                0.05 if delicate else 0.4
            ),
            lambda text: re.sub(r"\b[A-Z]{5}\b", lambda word: quieten(word[0]), text): 0.35,
            lambda text: re.sub(r"(?<=[A-Za-z])[,.]( |$)", r"\1", text).lower(): 0.06,
            str.upper: 0.02,
            lambda text: textwrap.fill(text, 72) if len(text) > 72 else text: 0.15,
        }
        for edit in [edit for edit, chance in edits.items() if self.some(chance)]:
            lines = tuple(
                line._replace(text=text)
                for line in lines
                for text in (line.text if line.quote else edit(line.text)).split("\n")
            )
        subject = letter.subject if self.some(0.8) else ""
        return replace(letter, lines=lines, subject=subject)

    def more(self, context: Context) -> tuple[int, ...]:
        others = self.rng.sample(range(1, 9), self.rng.choice([2, 4, 8, 8]))
        return tuple(sorted({*context.open_targets, *others}))
