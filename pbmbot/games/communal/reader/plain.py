"""Reads by rule a text that has nothing in it but plain forms, manners and questions aside."""

import re

from pbmbot.games.communal.reader.cues import LEAD_IN, SECOND_THOUGHTS
from pbmbot.games.communal.reader.lists import Lists
from pbmbot.games.communal.reader.sections import Row
from pbmbot.games.communal.reader.shapes import Shape, shape_of
from pbmbot.games.communal.reader.tokens import Sentence, Text, Token
from pbmbot.replies.shapes import is_item
from pbmbot.replies.vocabulary import COURTESIES, GIVEN_NAMES, GRAMMATICAL, REMARKS

Guesses = dict[int, tuple[Token, Shape]]

_RANGE = re.compile(r"\d ?[-–] ?\d")
_TALK = GRAMMATICAL | REMARKS
_LETTERS = {"for": "f", "on": "f", "is": "i", "to": "t", "make": "m", "change": "c"}
_LETTERS |= dict.fromkeys(("ps", "actually", "please", "instead"), "p")
_STATEMENT = re.compile(r"p*(?:wfl?n|l?niw|(?P<change>ml?nw|c(?:l?n|w)tw))p*")
"""w is a word of the lexicon, n a number in figures, l a label, and the rest are as above."""


def plain_guesses(lists: Lists) -> Guesses:
    """Of one list, one word or some plain sentences. Nothing, if the text says more."""
    text = lists.text
    aside = _questions_aside(lists)
    said = [t for row in text.rows for t in _said_in(row, text) if t.sentence not in aside]
    numbered = [e for e in lists.entries if e.word or e.name.number in lists.empty]
    # Not so “1-8: crane”, “1st prize” or “two edits”.
    numbered = [e for e in numbered if not _RANGE.match(e.name.row.text, e.name.start)]
    numbered = [e for e in numbered if e.name.kind == "digit" or e.tokens[:2] != [e.name, e.word]]
    given = {e.word: e.name.number for e in numbered if e.word and e.word.sentence not in aside}
    entered = {token for entry in numbered for token in entry.tokens}
    found, rest = _shaped(lists, given), [token for token in said if token not in entered]
    if not rest:
        return found
    if len(found) == len(given) and len(stated := _with_statements(found, rest, text)) > 1:
        return stated
    if text.context.shown:
        return {}  # “Leave vivid alone” has a word for each of three targets.
    only, under = text.context.only_target, {t: t.row.under for t in said if t.row.under}
    given = under or lists.listed or {t: only for t in said if only and len(t.word) == 5}
    if {*said} != given.keys() or any(token.text in GIVEN_NAMES for token in said):
        return {}
    return _shaped(lists, given)


def _shaped(lists: Lists, given: dict[Token, int]) -> Guesses:
    """All of them or none."""
    targets, live = [*given.values()], lists.text.context.open_targets
    # A mail program's own numbering counts the lines, whichever targets they are for.
    if targets == [*range(1, len(live) + 1)] != [*live]:
        return {}
    shapes = ((target, w, shape_of(lists, w, target, given)) for w, target in given.items())
    found = {target: (word, shape) for target, word, shape in shapes if shape}
    return found if len(found) == len(given) else {}


def _with_statements(listed: Guesses, rest: list[Token], text: Text) -> Guesses:
    """“Pesto for 1 and 2 is mirth”, and changes to what stands above them."""
    letters, found = "".join(map(_letter, rest)), dict(listed)
    statements = [*_STATEMENT.finditer(letters)]
    # One sentence such as “Word 2 is short” may be a remark.
    if _STATEMENT.sub("", letters) or sum(not s["change"] for s in statements) == 1:
        return {}
    for statement in statements:
        own = [*zip(statement[0], rest[slice(*statement.span())], strict=True)]
        *old, word = (token for letter, token in own if letter == "w")
        above = {t: w.word for t, (w, _) in found.items() if w.at < word.at}
        targets = [token.number for letter, token in own if letter == "n"]
        targets += [t for t, guess in above.items() for cited in old if cited.word == guess]
        if len(targets) != 1 or targets[0] not in text.context.open_targets or word.is_a_note:
            return {}
        replaces = statement["change"] and targets[0] in above
        if targets[0] in found and not replaces:
            return {}
        found[targets[0]] = word, Shape.SENTENCE
    return found


def _letter(token: Token) -> str:
    if token.kind == "digit":
        return "n"
    if token.tag == "l":
        return "l"
    is_a_guess = token.known and (token.loud or token.text not in _TALK)
    return "w" if is_a_guess else _LETTERS.get(token.text, "?")


def _questions_aside(lists: Lists) -> set[Sentence]:
    """Questions about other words than the guesses, and numbered questions about no word."""
    text = lists.text
    listed = {word.word for word in lists.items if not word.is_a_check}
    checks = any(t.tag == "w" and t.word not in listed for t in text.tokens)
    return {
        sentence
        for sentence in text.sentences
        if (checks and sentence.tokens[0].is_a_check) or _is_a_numbered_question(sentence)
        if not any(token.text in SECOND_THOUGHTS for token in sentence.tokens)
    }


def _is_a_numbered_question(sentence: Sentence) -> bool:
    tags = "".join(token.tag for token in sentence.tokens)
    return is_item(sentence.text) and "asks" in sentence.cues and "w" not in tags and len(tags) > 5


def _said_in(row: Row, text: Text) -> list[Token]:
    """Its words and numbers, but for manners, as in “Here are mine:” and “1. crane (sorry!)”."""
    if row.polite:
        return []
    said = [token for token in text.rows[row] if token.tag in "wnlpt" and token.text != "and"]
    colon = row.text.find(":")
    heading = [token for token in said if token.start < colon]
    if all(token.text in LEAD_IN for token in heading):
        said = said[len(heading) :]
    return [t for t in said if not (t.text in COURTESIES and text.tags[t.at - 1] == "(")]
