"""What a text says besides its guesses: its notes, the words that it asks about, and an account."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from pbmbot.games.communal.reader.cues import AGREES, DISAGREES, IN_PASSING
from pbmbot.games.communal.reader.deciding import Choice, Decision
from pbmbot.games.communal.reader.sections import Origin, Row, Section
from pbmbot.games.communal.reader.tokens import Sentence
from pbmbot.lines import Line
from pbmbot.replies.shapes import awaits_a_word, is_entries, is_item

_ASIDE = re.compile(r"\([^()]*\)")


def checks_of(body: Decision) -> tuple[str, ...]:
    """The words of “Are these allowed?” and “Is PESOS in the lexicon?”."""
    asked = [
        token.word
        for token in body.text.tokens
        if token.word not in body.guesses
        if token.tag == "w" or (len(token.word) == 5 and is_entries(token.row.text))
        if token.is_a_check
    ]
    return tuple(dict.fromkeys(asked))[:20]


def notes_of(body: Decision) -> Iterator[str]:
    """What the fresh text says besides its guesses, its manners and its signature."""
    taken: defaultdict[Sentence, dict[int, Choice]] = defaultdict(dict)
    for target, choice in body.choices.items():
        taken[choice.word.sentence][target] = choice
    # A sentence with no possible guess in it may be news for the GM, even if it is asked about.
    cited = {s for s in body.doubts.sentences if any(token.tag == "w" for token in s.tokens)}
    unsaid = cited | _replaced(body) | _answers(body)
    for row, sentences in groupby(body.text.sentences, lambda s: s.tokens[0].row):
        unasked = [sentence for sentence in sentences if sentence not in unsaid]
        said = [_remarks(s, taken[s]) if s in taken else s.text for s in unasked]
        manners = row.polite or row.section is Section.SIGNATURE
        if any(said) and not (manners or awaits_a_word(row.text)):
            yield " ".join(filter(None, said))


def _answers(body: Decision) -> set[Sentence]:
    """The sentences of a YES or NO that have nothing else in them."""
    context = body.text.context
    guesses = (word.lower() for word in (*context.shown.values(), *context.on_file.values()))
    known = {*guesses, *AGREES, *DISAGREES, *IN_PASSING}
    return {
        sentence
        for sentence in (body.text.sentences if body.verdicts else ())
        if all(token.tag not in "tw" or token.text in known for token in sentence.tokens)
    }


def _replaced(body: Decision) -> set[Sentence]:
    """The bare items of a list that a change has replaced. The GM may be playing too."""
    changed = {t for t, choice in body.choices.items() if "change" in choice.word.sentence.cues}
    return {
        word.sentence
        for word, target in body.lists.items.items()
        if target in changed and not word.is_a_note
        if all(token.tag != "t" for token in word.sentence.tokens)
    }


def _remarks(sentence: Sentence, taken: dict[int, Choice]) -> str:
    """What a sentence that gives guesses says as well, if it is worth passing on."""
    # An order runs from the first choice to the reserve that was used.
    ends = {t: c.reserve if c.reserve in sentence.tokens else None for t, c in taken.items()}
    orders = {at for t, c in taken.items() for at in range(c.word.at, (ends[t] or c.word).at + 1)}
    said = [token for token in sentence.tokens if token.tag in "tw" and token.at not in orders]
    (target, choice), *others = taken.items()
    word = ends[target] or choice.word
    if said and not others and said[0].at > word.at and is_item(sentence.text):
        remark = word.row.text[word.end : sentence.tokens[-1].end].strip(' \t-–—,;:*_"”')
        return f"Word {target}: {remark[1:-1] if _ASIDE.fullmatch(remark) else remark}"
    return sentence.text if len(said) > 2 else ""


def account_of(lines: Sequence[Line], body: Decision) -> list[tuple[Line, str]]:
    made: defaultdict[Row, list[str]] = defaultdict(list)
    for target, choice in sorted(body.choices.items()):
        likely = "" if choice.sure else "likely "
        made[choice.word.row].append(f"{likely}{choice.guess} for word {target}")
    for row in {sentence.tokens[0].row for sentence in body.doubts.sentences}:
        made[row].append("doubt")
    remarks: dict[int, str] = {}
    for row in body.text.rows:
        plain = row.section is Section.BODY
        otherwise = "note" if plain else f"note ({row.section.value})"
        otherwise = "greeting or sign-off" if row.polite else otherwise
        remark = "; ".join(made[row]) or (otherwise if row.origin is Origin.FRESH else "not taken")
        remarks |= dict.fromkeys(row.places, remark)
    return [(line, remarks.get(place, "")) for place, line in enumerate(lines)]
