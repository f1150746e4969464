"""Puts the phrases of phrases.txt together as labelled mails to train on."""

import random
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from pbmbot.games.words.lists import word_list
from pbmbot.replies.vocabulary import EVERYDAY, NUMBERS
from tests.support.batches import REPORT

PEOPLE = "Peter Carol Dave Sue Roger Brian Jean Keith Sally Nigel Tom Maureen Harry Geoff".split()
SPELT, ORDINALS = list(NUMBERS)[:12], [*list(NUMBERS)[12:], "11th", "12th"]
NAMES = (
    *["word {n}"] * 6, *["{n}"] * 5, "number {n}", "number {n}", "#{n}", "no. {n}", "target {n}",
    "word {spelt}", "number {spelt}", "{spelt}", "the {ordinal}", "the {ordinal} word", "the {n}",
)  # fmt: skip
MARKS = (
    *["{n}. ", "{n} "] * 5, *["{n}) ", "{n}: ", "{n} - ", "Word {n}: "] * 2, "#{n} ", "W{n} ",
    "({n}) ", "[{n}] ", "{n}=", "{n}–", "{n}.", "{n}\t", "{n}.\n", "Target {n}: ", "Game {n} - ",
    "No. {n} ", "word {n} ", "{n} ..... ", "Guess {n}: ", "{n} -> ", "Hole {n} ", "* {n} ",
)  # fmt: skip
CASES = (*[str.upper] * 6, *[str.lower] * 5, *[str.title] * 2, lambda w: f'"{w.lower()}"')


@cache
def phrases():
    blocks = Path(__file__).with_name("phrases.txt").read_text(encoding="utf-8").split("\n== ")[1:]
    return {kind: lines for kind, *lines in (block.strip().split("\n") for block in blocks)}


@cache
def pools():
    """The words to guess, most of them common, and those that differ from each by a letter."""
    lexicon, common = word_list("lexicon"), word_list("targets")
    everyday = sorted({word.upper() for word in EVERYDAY} & set(lexicon))
    alike = defaultdict(list)
    for word in common:
        for place in range(5):
            alike[f"{word[:place]}_{word[place + 1 :]}"].append(word)
    return [*common * 6, *lexicon[::4], *everyday], alike


@cache
def fillers():
    return re.findall(r"\b[a-z]{2,}\b", " ".join(phrases()["chat"]))


class Composer:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.live = sorted(rng.sample(range(1, 9), rng.choice([1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8])))
        self.case, self.naming, self.mark = rng.choice(CASES), rng.choice(NAMES), rng.choice(MARKS)
        self.writer = rng.choice(PEOPLE)
        self.orders, self.choices, self.ask, self.context = {}, {}, [], {}
        if self.some(0.05):
            self.context["targets"] = 12
            self.live = sorted(rng.sample(range(1, 13), rng.randint(2, 12)))

    def some(self, chance):
        return self.rng.random() < chance

    def word(self, like=None):
        words, alike = pools()
        near = [w for p in range(5) for w in alike[f"{like[:p]}_{like[p + 1 :]}"]] if like else []
        near = [word for word in near if word != like and self.some(0.5)]
        again = [*self.orders.values()] if self.some(0.03) and not like else []
        word = self.rng.choice(near or again or words)
        return word if self.some(0.96) else word[:4] + self.rng.choice(["X", "O", "I", "", "ES"])

    def name(self, target):
        form = self.naming if self.some(0.7) else self.rng.choice(NAMES)
        return form.format(n=target, spelt=SPELT[target - 1], ordinal=ORDINALS[target - 1])

    def say(self, kind, target=None, old=None):
        """A phrase. If it is given a target, its guess becomes the order for that target."""
        return self.fill(self.rng.choice(phrases()[kind]), target, old, kind)

    def fill(self, text, target=None, old=None, kind=""):
        rng = self.rng
        text = re.sub(r"<((?:[-=]>|[^<>])*)>", lambda found: rng.choice(found[1].split("|")), text)
        guess = self.orders[target] if kind == "reserve" else self.word(old)
        spare = self.word(guess)
        if kind.startswith("unclear"):
            self.ask.append(target or 0)
            self.orders.pop(target, None)
        elif target and kind != "kept":
            self.orders[target] = guess
        self.choices.pop(target, None)
        if kind.endswith("reserve"):
            self.choices[target] = [guess, spare]
        slots = {
            "W": lambda: self.case(guess),
            "O": lambda: self.case(old or self.word(guess)),
            "X": lambda: self.case(spare),
            "Y": lambda: self.case(self.word(guess)),
            "N": lambda: self.name(target),
            "n": lambda: str(target),
            "M": lambda: self.name(rng.choice(self.live) if self.some(0.5) else rng.randint(1, 8)),
            "F": lambda: " ".join(rng.choices(fillers(), k=rng.randint(1, 4))),
            "d": lambda: str(rng.randint(2, 9)),
            "P": lambda: self.writer if kind == "farewell" else rng.choice(PEOPLE),
        }
        return re.sub(r"\{(\w)\}", lambda found: slots[found[1]](), text).replace("¶", "\n")

    def sentence(self, text):
        text = text[0].upper() + text[1:] if self.some(0.9) else text
        return text if text[-1] in ".?!" or self.some(0.08) else f"{text}."

    def asides(self, *kinds):
        count = self.rng.choice([0, 0, 1, 1, 2])
        return " ".join(self.sentence(self.say(self.rng.choice(kinds))) for _ in range(count))

    def entry(self, target, remarks):
        mark = self.mark.format(n=target)
        if self.some(remarks / 3):
            return mark + self.say("slip", target)
        if self.some(0.1):
            return mark + self.say(self.rng.choice(["kept", "kept", "unclear entry"]), target)
        self.orders[target] = self.word()
        after = f" {self.say('remark')}" if self.some(remarks) else ""
        if self.some(remarks / 4):
            self.orders[target] = self.orders[target][:4] + self.rng.choice("AEIXYS")
            after = f" {self.say('reserve', target)}"
        return mark + self.case(self.orders[target]) + after

    def numbered(self):
        remarks = self.rng.choice([0, 0, 0.3, 0.7])
        joiner = "\n" if remarks else self.rng.choice(["\n", "\n", "\n", "\n\n", ", ", " "])
        targets = [target for target in self.live if self.some(0.95)] or self.live
        if self.some(0.06) and self.live != list(range(1, len(self.live) + 1)):
            # A mail program numbers the lines, whichever targets they are for.
            self.orders = {target: self.word() for target in self.live}
            lines = enumerate(map(self.case, self.orders.values()), start=1)
            return ["\n".join([self.mark.format(n=n) + word for n, word in lines])]
        if self.some(0.06):
            self.orders = {target: self.word() for target in targets}
            after = self.rng.choice([" {n}", " {n}", " ({n})", " - {n}", " (word {n})", " #{n}"])
            return [joiner.join(self.case(w) + after.format(n=t) for t, w in self.orders.items())]
        if self.some(0.06):
            targets = sorted({*targets, self.rng.randint(1, 8)})
        elif self.some(0.15):
            targets = self.rng.sample(targets, self.rng.randint(1, len(targets)))
        entries = joiner.join(self.entry(target, remarks) for target in targets)
        if self.some(0.06) and self.orders and not self.choices:
            self.choices = {t: [word, self.word()] for t, word in self.orders.items()}
            entries = "\n".join(
                self.mark.format(n=t) + self.case(w) for t, w in self.orders.items()
            )
            self.ask, mark = [], self.mark if self.some(0.5) else ""
            spares = (mark.format(n=t) + self.case(own[1]) for t, own in self.choices.items())
            entries += "\n".join(["\n", self.say("spares"), *spares])
        return [self.headed(entries)]

    def headed(self, entries):
        gap = self.rng.choice(["\n", "\n\n"])
        return self.say("heading") + gap + entries if self.some(0.45) else entries

    def unnumbered(self):
        self.orders = {target: self.word() for target in self.live}
        joiner = self.rng.choice(["\n", "\n", ", ", ", ", " ", " / "])
        items = [self.case(word) for word in self.orders.values()]
        if self.some(0.15) and "targets" not in self.context:
            gap, joiner = self.rng.choice(["-", "-", "x", "out"]), self.rng.choice(["\n", ", "])
            items = [self.case(self.orders[t]) if t in self.live else gap for t in range(1, 9)]
        elif self.some(0.2) and len(self.live) < 7:
            items = items[1:] if self.some(0.5) and items[1:] else [*items, self.case(self.word())]
            self.orders, self.ask = {}, [0]
        words = joiner.join(items)
        if self.some(0.06) and len(items) > 2:
            return [self.say("unclear order") + "\n" + words, self.orders.clear()]
        return [self.headed(words)]

    def amended(self):
        parts = self.numbered() if self.some(0.8) else self.prose()
        if not self.orders:
            return parts
        target = self.rng.choice(list(self.orders))
        kind = self.rng.choice(["afterthought", "change"] * 3 + ["unclear change"])
        if self.some(0.05):
            kind = "unclear withdrawal"
        elif target == list(self.orders)[-1] and self.some(0.3):
            kind = "last change"
        change = self.say(kind, target, self.orders[target])
        if self.some(0.04) and kind != "last change":
            # The number is given again, and nothing says that it is a change.
            again = self.mark.format(n=target) + self.fill("{X}", target, kind="unclear")
            return [*parts, self.rng.choice(["", "And to be sure:\n"]) + again]
        if self.some(0.07):
            change, self.ask = self.say("taking back"), [*self.orders, *self.ask]
            self.orders, self.choices = {}, {}
        return [
            *parts,
            self.rng.choice(["", "", "", "PS ", f"{self.writer}\n\n", f"{self.writer}\n\nP.S. "])
            + self.sentence(change),
        ]

    def prose(self):
        sentences = []
        for target in self.live:
            said = self.say("offer", target)
            said += self.say("reserve", target) if self.some(0.04) else ""
            if sentences and len(sentences[-1]) < 90 and self.some(0.5):
                sentences[-1] += self.rng.choice([", ", ", ", " and ", ", and ", "; "]) + said
            else:
                sentences.append(said)
        return [self.rng.choice([" ", " ", " ", "\n", "\n\n"]).join(map(self.sentence, sentences))]

    def shared(self):
        """One word for several targets, and perhaps another for the last."""
        word, (*others, last) = self.word(), self.live
        self.orders = dict.fromkeys(self.live, word)
        if len(others) > 1 and self.some(0.3):
            named = self.rng.sample(self.live, self.rng.randint(1, min(2, len(others) - 1)))
            said = [*(self.say("offer", target) for target in named), self.say("rest", old=word)]
            return [self.sentence(self.rng.choice([", ", " and ", ". "]).join(said))]
        if len(others) > 1 and self.some(0.25):
            some = self.say("several", old=word).replace("§", SPELT[len(others) - 1])
            return [self.sentence(f"{some}, {self.say('offer', last)}")]
        said = [self.say("everything", old=word)]
        if others and self.some(0.6):
            kind = self.rng.choice(["exception", "exception", "afterthought"])
            said.append(self.say(kind, self.rng.choice(self.live), word))
        return [" ".join(map(self.sentence, said))]

    def swapped(self):
        """Two guesses are told to change places, and are named only by where they stand."""
        parts = self.rng.choice([self.numbered, self.prose, self.unnumbered])()
        if len(self.orders) < 2 or self.choices or self.ask or [*self.orders] != self.live:
            return parts
        ends = self.rng.choice(["first", "last", "last"])
        one, two = self.live[:2] if ends == "first" else self.live[-2:]
        self.orders |= {one: self.orders[two], two: self.orders[one]}
        which = "<those|the|them|these> two" if len(self.live) == 2 else f"<the|those> {ends} two"
        return [*parts, self.sentence(self.say("swap").replace("§", self.fill(which)))]

    def story(self):
        """Guesses in capitals, among words that mean nothing."""
        self.case = str.upper
        return [" ".join(self.sentence(self.say("story", target)) for target in self.live)]

    def worked(self):
        """A table, or a shortlist for each target, with one way of showing the choice."""
        heading, row = self.rng.choice(phrases()["table"]).split(" ¶ ")
        kind = "row with reserve" if heading.startswith("<Guess Reserve") else ""
        rows = [self.mark.format(n=t) + self.fill(row, t, kind=kind) for t in self.live]
        return ["\n".join([self.fill(heading), *rows])]

    def only(self):
        target = self.rng.choice(self.live)
        if self.some(0.5):
            self.context["mend"] = target
        else:
            self.live = [target]
        other = self.rng.choice(self.live)
        if self.some(0.25):
            return [self.sentence(self.say("offer", other))]
        return [self.sentence(self.say("only", target))]

    def refiled(self):
        """A change that names its target only by the guess on file."""
        filed = self.context["on_file"] = {target: self.word() for target in self.live}
        target = self.rng.choice(self.live)
        return [self.sentence(self.say("change by word", target, filed[target]))]

    def form(self):
        """Our form, filled in inside the quote. Fresh text may change it."""
        self.mark = "> Word {n}: "
        lines = [self.entry(t, self.rng.choice([0, 0, 0.3])).replace("\n", " ") for t in self.live]
        if self.some(0.3) and not (self.ask or self.choices):
            lines = [f"> Word {t}:\n{self.case(word)}" for t, word in self.orders.items()]
            above = ""
        else:
            target, self.mark = self.rng.choice(self.live), self.rng.choice(MARKS)
            changes = self.some(0.3) and target in self.orders and target not in self.choices
            above = self.mark.format(n=target) + self.fill("{W}", target) if changes else ""
        report = [f"> {line}" for line in REPORT.splitlines()[-2:]]
        self.quote = "\n".join(["On 08/01/2027, game@example.com wrote:", *report, *lines])
        return [above]

    def changed(self):
        targets = self.rng.sample(self.live, 2 if len(self.live) > 2 and self.some(0.2) else 1)
        changes = [self.sentence(self.say("change", target)) for target in targets]
        return [" ".join([*changes, self.asides("unchanged")])]

    def puzzling(self):
        target = self.rng.choice(self.live)
        said = self.say("unclear change", target) if self.some(0.5) else self.say("unclear mail")
        return [self.sentence(said)]

    def chat(self):
        if self.some(0.2):
            self.context["mend"] = self.rng.choice(self.live)
        said = [
            self.say(self.rng.choice(["talk", "talk", "chat"]))
            for _ in range(self.rng.randint(1, 2))
        ]
        return [" ".join(map(self.sentence, said + [self.say("deferral")] * self.some(0.4)))]

    def other_list(self):
        ours = self.numbered() if self.some(0.5) else []
        numbers = self.live if self.some(0.3) else range(1, self.rng.randint(3, 6))
        things = {n: self.case(self.word()) if self.some(0.9) else "Some other" for n in numbers}
        theirs = [
            self.say("other heading"),
            *(self.mark.format(n=n) + t for n, t in things.items()),
        ]
        return [
            *ours,
            "\n".join(theirs),
            self.sentence(self.say("deferral")) * (not ours and self.some(0.5)),
        ]

    def mail(self):
        recipes = {
            self.numbered: 5, self.unnumbered: 2, self.amended: 4, self.prose: 3, self.only: 2,
            self.refiled: 1, self.form: 1, self.puzzling: 0.9, self.shared: 1, self.swapped: 0.5,
            self.changed: 2, self.chat: 3, self.other_list: 2, self.story: 0.7, self.worked: 1,
        }  # fmt: skip
        (recipe,) = self.rng.choices(list(recipes), list(recipes.values()))
        self.quote = ""
        core, asides = recipe(), ("chat", "chat", "talk")
        if self.some(0.65):
            parts = [self.asides(*asides), *core, self.asides(*asides)]
            body = (" " if len(core) == 1 and self.some(0.5) else "\n\n").join(filter(None, parts))
            hello, bye = self.say("greeting"), self.say("farewell")
            core = [hello * self.some(0.5), body, bye * self.some(0.8)]
        body = "\n\n".join(filter(None, [*core, self.quote]))
        return {
            "name": "", "from": self.writer, "body": body, "live": self.live, "style": "",
            "orders": self.orders, "choices": self.choices, "readable": not self.ask,
            "ask": self.ask, "context": self.context,
        }  # fmt: skip
