"""Reads one letter: its fresh text and our form first, and failing those, wherever else it can."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbmbot.games.communal.reader.cues import POINTS_BELOW, PROVISIONAL
from pbmbot.games.communal.reader.deciding import Decision
from pbmbot.games.communal.reader.doubts import Cause
from pbmbot.games.communal.reader.leftovers import decide
from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.quoted import place_under, stray_rows, typed_in
from pbmbot.games.communal.reader.reading import Context, Reading
from pbmbot.games.communal.reader.remarks import account_of, checks_of, notes_of
from pbmbot.games.communal.reader.sections import Origin, Row, Section, divide, rows_of
from pbmbot.games.communal.reader.shapes import Shape
from pbmbot.games.communal.reader.tokens import Text, Token
from pbmbot.lines import Author, Label, Letter, Line, Passage, split_subject
from pbmbot.replies import ours
from pbmbot.replies.manners import Manners
from pbmbot.replies.ours import FORM_LINE
from pbmbot.replies.shapes import is_entries, passages
from pbmbot.replies.vocabulary import COURTESIES, TOKEN

_OUR_SUBJECT = re.compile(r"([^:,]{1,60})(?:, [^:]{1,40})?: ")
_OUR_TITLE = re.compile(r".*?: (?:Communal Don['’]t Wordle|Evil Wordle|pbmbot)")
_TYPED_IN = re.compile(r"(.*\d\D+\d.*?) Re: |[^:]+, round \d+: (.*\d\D+\d.*)")
"""Text in front of our subject or in place of its end. It has two numbers, unlike “1 doubt”."""
_NUMBERED = re.compile(r"\W{0,3}(?:\w{1,6} ?)?\d\d?\W{1,4}\w{5}\W*")
_ALONE = re.compile(r"\W*(?:please,? )?([^\W\d_]{3,7})(?:,? (?:please|thanks))?\W*", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"P\.?P?\.?S\b", re.IGNORECASE)
_LONGEST_NOTES = 10_000
_MOST_READ = 12_000
"""Characters. Of more text than this, the two ends are read, and the numbered lines between."""


def read_orders(letter: Letter, context: Context) -> Reading:
    """The letter has been through `ours.relabel`, and its commands have been taken out."""
    return Reader(letter, context).read()


def lone_word(letter: Letter) -> str | None:
    """The one word of a reply, in capitals, leaving aside its greeting and its sign-off."""
    lines = ours.relabel(letter.lines, ours.Answered(""))
    fresh = [line.text for line in lines if line.label is Label.FRESH and line.text]
    fresh = [text for text in fresh if not ours.KEY.fullmatch(text)]
    manners = Manners(letter.writer)
    closing = next((i for i, text in enumerate(fresh) if i and manners.closes(text)), None)
    # HELLO and the writer's own name are guesses too, when there is nothing else.
    said = [text for text in fresh[:closing] if not manners.is_polite(text)] or fresh[:1]
    alone = _ALONE.fullmatch(said[0]) if len(said) == 1 else None
    if alone and not manners.closes(said[0]):
        return alone[1].upper()
    reading = read_orders(Letter(tuple(lines), writer=letter.writer), Context(live=(1,), mend=1))
    word = reading.orders.get(1, "") if len(reading.guesses) == 1 else ""
    return word if word and not (reading.doubts or reading.courtesy) else None


class Reader:
    def __init__(self, letter: Letter, context: Context) -> None:
        self.letter = letter
        self.prefix, self.subject = split_subject(letter.subject)
        titled = _OUR_SUBJECT.match(self.subject) if self.prefix else None
        game, writer = (
            context.game or (titled[1] if titled else ""),
            f"{context.writer} {letter.writer}",
        )
        shown = context.answered.splitlines() or [line.text for line in letter.lines]
        asked = {
            int(re.sub(r"\D", "", text))
            for text in shown[-40:]
            if FORM_LINE.fullmatch(text.strip())
        }
        asked.discard(0)
        self.manners = Manners(writer)
        self.lines = _with_postscript(letter.lines)
        self.quotes = ours.quotes(self.lines)
        self.typed = typed_in(self.lines, self.quotes, context)
        on_file = self.typed.shown | dict(context.on_file)
        self.context = replace(
            context, game=game, writer=writer, asked=tuple(sorted(asked)), on_file=on_file
        )
        self.left_out = ""

    def text(self) -> Text:
        """The form as it was filled in, and then the fresh text, which may change it."""
        fresh = self.rows(self.lines)
        place_under(fresh, self.lines, self.quotes)
        return Text([*self.typed.rows[:200], *fresh], self.context)

    def rows(self, lines: Sequence[Line]) -> list[Row]:
        passages = self.passages(lines)
        rows = [row for passage in passages for row in rows_of(passage, self.context, self.manners)]
        divide(rows, self.context, self.manners)
        return rows

    def passages(self, lines: Sequence[Line]) -> Iterator[Passage]:
        """The runs of fresh lines, cut down to what there is time to read."""
        costs = [_cost(line.text) if line.label is Label.FRESH else 0 for line in lines]
        left, read, spare = sum(costs), 0, 50
        end = _MOST_READ if left <= _MOST_READ else _MOST_READ // 4
        for run in passages(lines):
            passage = []
            for index, text in run:
                start, read, left = read, read + costs[index], left - costs[index]
                if start < end or left < end:
                    head, tail = max(0, end - start), max(0, end - left)
                    if head + tail < len(text):
                        self.left_out = self.left_out or text[head : head + 100]
                        text = f"{text[:head]} {text[len(text) - tail :]}".strip()
                    passage.append((index, "" if ours.KEY.fullmatch(text) else text))
                elif spare and _NUMBERED.fullmatch(text):
                    passage.append((index, text))
                    spare -= 1
                else:
                    self.left_out = self.left_out or text[:100]
            yield passage

    def decide(self, rows: Sequence[Row]) -> Decision:
        return decide(Text(rows, self.context))

    def read(self) -> Reading:
        body = decide(self.text())
        self.check_plain_part(body)
        self.check_signature(body)
        notes = list(notes_of(body))
        if not (body.choices or body.verdicts):
            self.read_elsewhere(body, said=bool(notes))
        self.check_quotes(body, said=bool(notes or body.verdicts))
        if self.left_out:
            body.doubts.add(Cause.TOO_LONG, [self.left_out])
        choices = dict(sorted(body.choices.items()))
        sure = {target: choice for target, choice in choices.items() if choice.sure}
        likely = {target: choice for target, choice in choices.items() if not choice.sure}
        bare = [c.guess for c in sure.values() if c.shape in (Shape.LIST, Shape.LONE)]
        rows = [choice.word.row for choice in choices.values()]
        text = body.text
        said = [sentence.plain for sentence in text.sentences]
        said += [] if ":" in self.prefix else [self.subject[:300].lower().replace("’", "'")]
        return Reading(
            orders={target: choice.guess for target, choice in sure.items()},
            doubts=body.doubts.worded(),
            notes="\n".join(notes)[:_LONGEST_NOTES],
            tentative=0 < len(bare) <= 2,
            courtesy=len(bare) <= 2 and any(guess.lower() in COURTESIES for guess in bare),
            form_round=self.typed.round
            if any(row.origin is not Origin.FRESH or row.answers for row in rows)
            else None,
            likely={target: choice.guess for target, choice in likely.items()},
            sentences={t: choice.word.sentence.text[:300] for t, choice in likely.items()},
            passed_over={t: choice.word.word for t, choice in choices.items() if choice.reserve},
            checks=checks_of(body),
            provisional=any(map(PROVISIONAL.search, said)),
            verdicts=body.verdicts,
            elsewhere=tuple(
                self.lines[row.places[-1]] for row in text.rows if row.section is Section.GAME
            ),
            account=account_of(self.lines, body),
        )

    def numbered(self, rows: Sequence[Row]) -> dict[int, Token]:
        """The guesses that are plainly numbered, in text that is only to be asked about."""
        rows = [row for row in rows if is_entries(row.text)]
        found = Lists(Text(rows, self.context)).entries if rows else []
        live = self.context.open_targets
        return {e.name.number: e.word for e in found if e.word and e.name.number in live}

    def check_plain_part(self, body: Decision) -> None:
        """The two parts of a mail should say the same. Where they don't, neither is believed."""
        for target, word in self.numbered(
            [Row(t[:200]) for t in self.letter.plain_only[:50]]
        ).items():
            if not any(word.word.startswith(guess) for guess in body.guesses):
                body.ask(Cause.PLAIN_ONLY, [word], [target])

    def check_signature(self, body: Decision) -> None:
        signature = [line.text[:200] for line in self.lines if line.label is Label.SIGNATURE]
        for target, word in self.numbered([Row(text) for text in signature[:50]]).items():
            if target not in body.choices:
                body.ask(Cause.SIGNATURE, [word], [target])

    def read_elsewhere(self, body: Decision, *, said: bool) -> None:
        """With no guess in the body: the subject, and attached text."""
        others = [self.decide(self.subject_rows())]
        # Over talk, a subject that has been replied to may be left over from earlier orders.
        for choice in others[0].choices.values() if said and ":" in self.prefix else ():
            choice.sure = False
        for attachment in self.letter.attachments[:10]:
            lines = [Line(" ".join(text.split())) for text in (attachment.text or "").splitlines()]
            others.append(self.decide(self.rows(lines)))
        unread = [file.name for file in self.letter.attachments if file.text is None]
        if (unread or any(other.choices for other in others)) and len(body.unused()) < 2:
            # “Orders attached” is explained. A list that did not fit is not.
            body.doubts.withdraw(Cause.UNPLACED)
        for other in others:
            body.doubts.adopt(other.doubts)
            for target, choice in other.choices.items():
                if body.choices.setdefault(target, choice).guess != choice.guess:
                    both = (choice, body.choices[target])
                    body.doubts.add(Cause.UNCLEAR, [c.word.row.text for c in both], [target])
        for target in body.doubts.targets:
            body.choices.pop(target, None)
        if unread and not body.choices:
            body.doubts.add(Cause.ATTACHMENT, unread)

    def subject_rows(self) -> list[Row]:
        """Nothing of a subject that we wrote, or that headed the writer's earlier orders."""
        own = any(quoted.quote.author is Author.WRITER for quoted in self.quotes)
        typed = _TYPED_IN.match(self.subject[:300])
        if typed and not own and is_entries(entries := typed[1] or typed[2]):
            return [Row(entries)]
        subject = _OUR_TITLE.sub("", self.subject[:300], count=1).strip()
        old = ":" in self.prefix and (own or bool(_OUR_SUBJECT.match(subject)))
        # A game's name may be in the lexicon, so one or two words are not a list.
        title = len(TOKEN.findall(subject)) < 3 and not re.search(r"\d\W*\w{5}", subject)
        return [] if old or title else [Row(subject)]

    def check_quotes(self, body: Decision, *, said: bool) -> None:
        """Asks about guesses in a quote that may have been meant for orders."""
        # Old orders under a note are just old orders. With nothing said, why was the mail sent?
        points = any(POINTS_BELOW.search(text[:1000]) for text in self.letter.fresh[:50])
        only_points = points and not body.unused()
        read = {place for row in self.typed.rows for place in row.places}
        for quoted in self.quotes[:10]:
            quote = quoted.quote
            answered = (
                quote.depth == self.quotes[0].quote.depth and quote.author is not Author.WRITER
            )
            resent = points and quote.forwarded and quote.author is Author.WRITER
            places = [place for place in quoted.places[:2000] if place not in read]
            if body.choices:
                # Lines like the form's, in a quote that may be ours or may be old orders.
                places = [p for p in places if answered and FORM_LINE.match(self.lines[p].text)]
            elif (body.doubts and not (only_points or resent)) or not (
                quote.forwarded or answered or points or not said
            ):
                continue
            if not (rows := stray_rows(self.lines, replace(quoted, places=places), self.context)):
                continue
            stray = self.decide(rows).choices
            found = {t: c.word for t, c in stray.items() if t not in body.choices}
            texts = [word.row.text for word in found.values()]
            if found and not body.choices:
                # These were about the words that point to the quote.
                body.doubts.withdraw(Cause.UNPLACED)
                body.doubts.withdraw(Cause.UNCLEAR, found)
            filled = (
                points and answered and not quote.forwarded and all(map(FORM_LINE.match, texts))
            )
            if not found:
                if quoted.ours:
                    body.doubts.add(Cause.QUOTED, [rows[0].text])
            elif resent or filled:
                body.choices |= {target: replace(stray[target], sure=False) for target in found}
            else:
                body.doubts.add(Cause.QUOTED, texts, found)


def _cost(text: str) -> int:
    """A line takes about as long to read as twenty more characters would."""
    return len(text) + 20 if text else 1


def _with_postscript(lines: Sequence[Line]) -> Sequence[Line]:
    """A client calls all that follows “-- ” a signature, even a PS."""
    found, after = [], False
    for line in lines:
        after = line.label is Label.SIGNATURE and (after or bool(_POSTSCRIPT.match(line.text)))
        found.append(line._replace(label=Label.FRESH) if after else line)
    return found
