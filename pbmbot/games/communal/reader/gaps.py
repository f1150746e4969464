"""Gives likely guesses to targets that have none, where the rest of the mail implies them."""

import re
from collections.abc import Container

from pbmbot.games.communal.reader.deciding import Choice, Decision
from pbmbot.games.communal.reader.doubts import Cause
from pbmbot.games.communal.reader.odds import LIKELY, SURE, WORTH_ASKING
from pbmbot.games.communal.reader.tokens import Token
from pbmbot.replies.vocabulary import COUNTED, COURTESIES

_UP_TO = ("-", "–", "to", "thru", "through", "until")
_PAIR = re.compile(r"n[-,.)]?[wtpl]")
_RESERVE = re.compile(
    r"\b(?:res|reserve|back.?up|spare|otherwise|else|failing|not allowed|invalid)\b"
)
_EVERY = r"(?:all(?: \w+)?|each|every\w*|the (?:lot|rest|others))"
_FOR_ALL = re.compile(rf"_ (?:[x×] ?\d|(?:for|on) {_EVERY})\b|\b{_EVERY} (?:to|get|are) _")
"""_ is the guess."""


def fill_gaps(body: Decision) -> None:
    _correct_what_was_shown(body)
    if body.verdicts and not body.choices:
        return  # It is only an answer.
    _place_by_rows(body)
    _complete_the_list(body)
    _pair_in_parallel(body)
    _share_over_ranges(body)
    _share_with_all(body)
    _pair_the_last(body)


def _correct_what_was_shown(body: Decision) -> None:
    """In “No, pesto” and “Change it to pesto” there is only one target that it could be for."""
    shown = body.text.context.shown.keys() - body.choices.keys()
    refused = shown.intersection(body.wanting)
    match [*(refused or shown - body.verdicts.keys())], body.unused():
        case [target], [word] if target in body.live and not word.typed.istitle():
            plain = all(token.tag not in "tn" for token in word.sentence.tokens)
            if plain and (refused or "change" in word.sentence.cues):
                body.choices[target], body.verdicts[target] = Choice(word, None, False), False


def _fill(body: Decision, word: Token, targets: Container[int]) -> None:
    """A target is left alone if the mail has something else to say of it."""
    spoken_of = body.lists.empty | body.doubts.targets
    for target in body.wanting:
        if target in targets and target not in spoken_of and body.views[target].unclear < LIKELY:
            body.choices[target] = Choice(word, None, False)


def _place_by_rows(body: Decision) -> None:
    """A list has a row for each target, and one row that is not one word spoils only itself."""
    rows = [tokens[:-1] for row, tokens in body.text.rows.items() if not row.polite and tokens[1:]]
    if len(rows) == 1 and all(token.known for token in rows[0]):
        rows = [[token] for token in rows[0]]  # Everyday words, with only spaces between.
    if len(rows) != len(body.live) or len(rows) < 3 or body.lists.entries:
        return
    placed = dict(zip(body.live, rows, strict=True))
    guesses = {target: Choice(own[0], None, False) for target, own in placed.items()}
    odd = [(t, own) for t, own in placed.items() if len(own) != 1 or len(own[0].word) != 5]
    match odd:
        case [] if body.wanting and not any(word.text in COURTESIES for (word,) in rows):
            body.choices = guesses
        case [(target, [first, *_, last])] if _has_a_reserve(first, last):
            guesses[target].reserve = None if first.known else last
            body.choices = guesses
        case [(target, own)] if len(own) <= 3 and not body.lists.listed:
            body.choices = guesses
            body.ask(Cause.UNCLEAR, own, [target])


def _has_a_reserve(first: Token, last: Token) -> bool:
    return len(first.word) == 5 and last.known and bool(_RESERVE.search(last.sentence.plain))


def _complete_the_list(body: Decision) -> None:
    """The items of a list vouch for each other: two that were taken, or one for every target."""
    items, text = body.lists.items, body.text
    taken = [t for t, choice in body.choices.items() if items.get(choice.word) == t]
    rows = {word.row for word in items}
    said = {token for row in rows for token in text.rows[row] if token.tag in "tpw"}
    alone = not (body.choices or body.lists.entries) and said == body.lists.listed.keys()
    if len(taken) > 1 or alone:
        _fill_items(body, items)


def _pair_in_parallel(body: Decision) -> None:
    """A word follows each live target's number, as in “Hole 1 board, hole 4 diced”."""
    text = body.text
    found = (text.tokens[slice(*pair.span())] for pair in _PAIR.finditer(text.tags))
    pairs = {word: name.number for name, *_, word in found if _may_follow(name, word)}
    if len(pairs) > 1 and sorted(pairs.values()) == [*body.live] and not text.names_another_game:
        _fill_items(body, pairs)


def _fill_items(body: Decision, items: dict[Token, int]) -> None:
    for word, target in items.items():
        if not word.is_a_note and body.text.tags[word.at + 1] != "t":
            _fill(body, word, [target])


def _may_follow(name: Token, word: Token) -> bool:
    talk = word.text in COUNTED or word.declines
    return name.kind == "digit" and word.known and not talk


def _share_over_ranges(body: Decision) -> None:
    """In “1-4: MEZZO” the guess for an end of the range is for all of it."""
    tokens = body.text.tokens
    for first, link, last in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if link.text not in _UP_TO:
            continue
        ends = [body.choices[t.number].word for t in (first, last) if t.number in body.choices]
        if len({*ends}) == 1 and ends[0].sentence is link.sentence:
            _fill(body, ends[0], range(first.number or last.number, last.number + 1))


def _share_with_all(body: Decision) -> None:
    """“QUEUE x 8”, “jiffy for the rest”. In a mail with no guess, “a blast for all” is chat."""
    for word in (t for t in body.text.tokens if t.tag == "w" and (t.loud or body.choices)):
        if not word.is_a_note and _FOR_ALL.search(word.sentence.plain.replace(word.text, "_")):
            _fill(body, word, body.live)


def _pair_the_last(body: Decision) -> None:
    """One word in capitals is left over, and one target that the mail surely speaks of."""
    unasked = (target for target in body.wanting if target not in body.doubts.targets)
    targets = [target for target in unasked if body.views[target].none < 1 - SURE]
    match targets, body.unused():
        case [target], [word] if word.typed.isupper():
            if body.views[target].guess[word] >= WORTH_ASKING:
                body.choices[target] = Choice(word, None, False)
