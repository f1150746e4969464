"""What a sentence does to the guesses above it, whatever the odds.

It may swap two, take one back, or leave some only likely. Under another game's name it does not.
"""

import re

from pbmbot.games.communal.reader.deciding import Choice, Decision
from pbmbot.games.communal.reader.doubts import Cause
from pbmbot.games.communal.reader.sections import Section
from pbmbot.games.communal.reader.tokens import Sentence, Token

_SWAP = re.compile(
    r"(?<!n't )\b(?:swap|switch|exchange) (?:\w+ )?(\d) (?:and|with|&) (?:\w+ )?(\d)(?: \w+)?\W*$"
    r"|(\d) (?:and|&) (\d) (?:are |should be )?(?:the (?:wrong|other) way a?round|back to front)"
)
_TAKEN_BACK = re.compile(
    r"\b(?:ignore|scratch|scrap|cancel|forget|disregard) (?:(?:word )?(?P<target>\d)"
    r"|(?:that|the last)(?: last)?(?: one| word)?|the p+s)(?:[,.!]|$)"
    r"|^no, (?:leave|don't|keep)|thoughts,? (?:don't|no)\W*$"
)
_PUT_OFF = re.compile(r"\W*(?:\w+ )?(?:orders|guesses) (?:to|will) (?:follow|come)")
_NOT_ORDERS = re.compile(
    r"(?:n't| not) (?:(?:my |the )?(?:orders|guesses)\b|(?:enter|record) (?:any|th[eo]se|them))"
)
_ORDER = re.compile(r"\W*(?:\w+\W+){0,3}(?:make|change|swap|switch)\b")


def heed_afterthoughts(body: Decision) -> None:
    for sentence in body.text.sentences:
        if sentence.tokens[0].row.section is not Section.GAME:
            _swap(body, sentence)
            chosen = {target: choice.word for target, choice in body.choices.items()}
            for target in _unsettled(body, sentence, chosen):
                body.choices[target].sure = False
            if targets := _taken_back(sentence, chosen):
                body.ask(Cause.UNCLEAR, sentence.tokens[:1], targets)


def _swap(body: Decision, sentence: Sentence) -> None:
    """“Swap 3 and 4”, under a list that has both."""
    if found := _SWAP.search(sentence.plain):
        words = {target: word for word, target in body.lists.items.items() if not word.is_a_note}
        one, other = map(int, filter(None, found.groups()))
        if words.keys() & body.live >= {one, other}:
            body.choices[one] = Choice(words[other], None, False)
            body.choices[other] = Choice(words[one], None, False)


def _taken_back(sentence: Sentence, chosen: dict[int, Token]) -> set[int]:
    """“Scratch that”, with no word in its place, is about the last guess above it."""
    found = _TAKEN_BACK.search(sentence.plain)
    if not found or any(word.at >= sentence.tokens[0].at for word in chosen.values()):
        return set()
    last = sorted(chosen, key=lambda target: chosen[target].at)[-1:]
    return chosen.keys() & ([int(found["target"])] if found["target"] else last)


def _unsettled(body: Decision, sentence: Sentence, chosen: dict[int, Token]) -> set[int]:
    """The targets whose guesses it may disown, put off, replace or query."""
    text, tokens = body.text, sentence.tokens
    above = {target: word for target, word in chosen.items() if word.at < tokens[0].at}
    if _NOT_ORDERS.search(sentence.plain) or (_PUT_OFF.match(sentence.plain) and not above):
        return {*chosen}
    if tokens[0].is_a_check and "w" not in text.tags[tokens[0].at :]:
        return {*above}
    if not {*chosen.values()}.isdisjoint(tokens):
        return set()
    if _ORDER.match(sentence.plain) and sum(token.tag == "t" for token in tokens) < 3:
        named = above.keys() & {token.number for token in tokens if token.text != "one"}
        return named or {*[*above][-1:] * any(token.known for token in tokens)}
    # As in “Make 8 dazed. No, wait.”
    before = text.tokens[tokens[0].at - 1].sentence
    retracts = "change" in sentence.cues & before.cues
    return {target for target, word in above.items() if retracts and word.sentence is before}
