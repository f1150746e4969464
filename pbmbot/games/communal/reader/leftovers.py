"""Accounts for what gave no guess: it is a doubt, unless it is plainly a note."""

from pbmbot.games.communal.reader.cues import OTHER_GAME
from pbmbot.games.communal.reader.deciding import (
    LIKELY,
    MOSTLY,
    PROBABLE,
    SURE,
    WORTH_ASKING,
    Decision,
)
from pbmbot.games.communal.reader.doubts import Cause
from pbmbot.games.communal.reader.gaps import fill_gaps
from pbmbot.games.communal.reader.sections import Section
from pbmbot.games.communal.reader.shapes import Shape
from pbmbot.games.communal.reader.tokens import Text, Token
from pbmbot.replies.shapes import is_entries
from pbmbot.replies.vocabulary import resembles

FAINT = 0.01
"""A probability that something was meant."""


def decide(text: Text) -> Decision:
    body = Decision(text)
    for target in [target for target in body.choices if target > text.context.targets]:
        body.ask(Cause.NO_TARGET, [body.choices.pop(target).word])
    # Beside a target that they are out of, people write such things as “kaput”.
    if any(choice.word.typed.isupper() for choice in body.choices.values()):
        body.choices = {
            t: c for t, c in body.choices.items() if t in body.live or c.word.typed.isupper()
        }
    if body.views:
        fill_gaps(body)
        if theirs := [t for t in text.tokens if t.tag == "w" and t.row.section is Section.PERSON]:
            body.ask(Cause.ANOTHERS, theirs)
        _ask_about_entries(body)
        _ask_by_the_odds(body)
        _ask_about_words(body)
    return body


def _ask_about_entries(body: Decision) -> None:
    """An item of a list that gave no guess, and did not say that there is none."""
    entries, rows, wanting = body.lists.entries, body.text.rows, body.wanting
    fits = {*body.lists.numbered.values()} == {*body.live}
    among = len(rows) == 1 or any(c.shape is Shape.NUMBERED for c in body.choices.values())
    places = sorted(choice.word.at for choice in body.choices.values()) or [0]
    for entry in (entry for entry in entries if entry.tokens[0] is rows[entry.name.row][0]):
        name, row = entry.name, entry.name.row
        between = places[0] < name.at < places[-1]
        marked = between or entry.tokens[-1].tag in "-.)" or len(rows[row]) <= 3
        if row.section is not Section.BODY or name.number in body.lists.empty:
            continue
        if name.number > body.text.context.targets and is_entries(row.text):
            body.ask(Cause.NO_TARGET, [name])
        elif name.number in wanting and (fits if entry.word else marked and among):
            body.ask(Cause.UNCLEAR, [name], [name.number])


def _ask_by_the_odds(body: Decision) -> None:
    """A question about a target that the mail names may account for those that it does not."""
    text, unused = body.text, body.unused()
    names = {t: [token for token in text.tokens if token.number == t] for t in body.wanting}
    other = any(OTHER_GAME.search(sentence.plain) for sentence in text.sentences)
    explained = body.doubts or any(names[t] and body.views[t].unclear > 0.5 for t in names)
    for target, own in names.items():
        view = body.views[target]
        word = max(view.guess, key=view.guess.__getitem__, default=text.tokens[0])
        theirs = word.row.section is Section.PERSON or (other and word.row.set_aside)
        if word.is_a_check or theirs or (explained and not own):
            continue
        if word.row.section is Section.GAME and not other:
            least = LIKELY  # Its heading may be this game's name, misspelt.
        elif (
            word.row.set_aside
            or target in body.lists.empty
            or text.tokens[word.at - 1].cue == "past"
        ):
            least = PROBABLE
        elif word in unused and any(name.sentence is word.sentence for name in own):
            least = FAINT
        else:
            spare = view.guess.get(word, 0) >= FAINT and word.word not in body.guesses
            pointed = own or (spare and (word.loud or body.choices)) or text.context.only_target
            least = WORTH_ASKING if pointed else MOSTLY
        if view.unplaced > 0.4 and not explained and (unused or not body.choices):
            body.ask(Cause.UNPLACED, [word])
        elif 1 - view.none >= least:
            body.ask(Cause.UNCLEAR, own[-2:] or [word], [target])


def _ask_about_words(body: Decision) -> None:
    """Whatever the odds: a word beside the name of a target with no guess, or put forward."""
    text, unused = body.text, body.unused()
    faint = [
        target
        for target, choice in body.choices.items()
        if choice.word.tag != "w" and body.views[target].guess[choice.word] < SURE
    ]
    wanting, free = {*body.wanting, *faint}, {word for word in unused if not word.is_a_note}
    for name in (token for token in text.tokens if token.number in wanting):
        labelled = text.tags[max(0, name.at - 2) : name.at].rstrip(".").endswith("l")
        bare = "t" not in (token.tag for token in name.sentence.tokens)
        for word in free.intersection(name.sentence.tokens):
            gap = text.tags[min(word.at, name.at) + 1 : max(word.at, name.at)]
            # The plainer the name and the word, the more talk may stand between them.
            plainness = labelled + word.loud or ("p" in gap and (bare or word.at < name.at))
            if "w" not in gap and gap.count("t") < plainness:
                body.ask(Cause.UNCLEAR, [word], [name.number])
    offered = [word for word in unused[:50] if _is_put_forward(word, text)]
    if offered and not (body.choices or body.doubts):
        body.ask(Cause.UNPLACED, offered)


def _is_put_forward(word: Token, text: Text) -> bool:
    """It is offered in capitals, or instead of something, or in the place of a like word."""
    said = word.sentence.tokens
    if word.row.section is not Section.BODY or word.is_a_check:
        return False
    if word.loud and "offer" in word.sentence.cues and not word.is_a_note:
        return True
    like = any(token.tag == "w" and resembles(token.word, word.word) for token in said)
    named = any(token.number in text.context.open_targets for token in said)
    after = text.tokens[word.at + 1].text
    return after == "instead" or (like and (named or after == "not"))
