"""What a reply says of each guess that it was asked about: YES, NO or neither."""

from collections.abc import Container, Mapping
from typing import TYPE_CHECKING

from pbmbot.games.communal.reader.cues import (
    AGREES,
    DISAGREES,
    IN_PASSING,
    NO,
    SECOND_THOUGHTS,
    YES,
)
from pbmbot.games.communal.reader.odds import CERTAIN, MOSTLY, PROBABLE
from pbmbot.games.communal.reader.sections import Section
from pbmbot.games.communal.reader.tokens import Text, Token
from pbmbot.replies.assent import plain_answer
from pbmbot.replies.manners import Manners

if TYPE_CHECKING:
    from pbmbot.games.communal.reader.network import View

_DENIALS = [{no, right} for no in ("not", "isn't") for right in ("right", "correct")]
_DISSENT = DISAGREES | SECOND_THOUGHTS | {"not", "but", "except", "only", "wait", "keep", "leave"}


def plain_verdicts(text: Text, listed: Container[int]) -> dict[int, bool] | None:
    """Of a reply that is one answer and no more, or has only a list besides. Otherwise None.

    `listed` has the targets of that list. A NO is to the guesses that it replaces, if any.
    """
    shown, outright = text.context.shown, _outright(text)
    rows = (row for row in text.rows if not (plain_answer(row.text) or Manners.greets(row.text)))
    said = {token.text for row in rows for token in text.rows[row] if token.tag not in ".,¶"}
    said -= {*IN_PASSING, *text.context.writer.lower().split()}
    if listed or not said:
        answers = outright
    elif said <= AGREES or said == {word.lower() for word in shown.values()}:
        answers = outright | {True}
    elif said <= DISAGREES or said in _DENIALS:
        answers = outright | {False}
    else:
        return None
    if answers == {False} and (replaced := [target for target in shown if target in listed]):
        return dict.fromkeys(replaced, False)
    return dict.fromkeys(shown, answers.pop()) if len(answers) == 1 else {}


def weighed_verdicts(text: Text, views: Mapping[int, "View"]) -> dict[int, bool]:
    """The less plainly a reply says yes or no, the more probable that answer has to be."""
    shown, outright = text.context.shown, _outright(text)
    rest = (t for t in text.tokens if not t.row.polite and t.row.section is Section.BODY)
    if len(outright) == 1 and not any(_may_qualify(token, shown) for token in rest):
        return dict.fromkeys(shown, outright.pop())
    opening = next((t.text for t in text.tokens if not t.row.polite), "")
    least = {
        verdict: MOSTLY if verdict in outright else PROBABLE if opening in words else CERTAIN
        for verdict, words in ((True, YES), (False, NO))
    }
    return {
        target: verdict
        for target in shown.keys() & views.keys()
        for verdict, odds in ((True, views[target].yes), (False, views[target].no))
        if odds >= least[verdict]
    }


def _may_qualify(token: Token, shown: Container[int]) -> bool:
    dissents = token.text in _DISSENT or token.text.endswith("n't")
    return dissents or token.tag == "w" or token.number in shown


def _outright(text: Text) -> set[bool]:
    """The answers that have a line to themselves."""
    return {answer == "YES" for row in text.rows if (answer := plain_answer(row.text))}
