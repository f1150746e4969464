"""Accounts for what gave no guess: it is a doubt, unless it is plainly a note."""

import re
from itertools import groupby

from pbmbot.games.communal.reader.afterthoughts import heed_afterthoughts
from pbmbot.games.communal.reader.cues import NOTED_BY
from pbmbot.games.communal.reader.deciding import Decision
from pbmbot.games.communal.reader.doubts import Cause
from pbmbot.games.communal.reader.gaps import fill_gaps
from pbmbot.games.communal.reader.odds import FAINT, LIKELY, MOSTLY, PROBABLE, SURE, WORTH_ASKING
from pbmbot.games.communal.reader.sections import Section
from pbmbot.games.communal.reader.shapes import Shape
from pbmbot.games.communal.reader.tokens import Text, Token
from pbmbot.replies.shapes import is_entries
from pbmbot.replies.vocabulary import resembles

_BACKWARDS = re.compile(r"\b(?:reversed?|backwards|bottom.up|last (?:\w+ )?first)\b")


def decide(text: Text) -> Decision:
    body = Decision(text)
    for target in [target for target in body.choices if target > text.context.targets]:
        body.ask(Cause.NO_TARGET, [body.choices.pop(target).word])
    _weigh_lost_targets(body)
    if backwards := _said_to_be_backwards(body):
        body.choices = {}
        body.ask(Cause.UNPLACED, backwards)
    elif body.views:
        fill_gaps(body)
        heed_afterthoughts(body)
        if theirs := [t for t in text.tokens if t.tag == "w" and t.row.section is Section.PERSON]:
            body.ask(Cause.ANOTHERS, theirs)
        _ask_about_entries(body)
        _ask_by_the_odds(body)
        _ask_about_words(body)
        if not body.doubts:
            _ask_about_the_rest(body)
    return body


def _weigh_lost_targets(body: Decision) -> None:
    """Guesses for targets that the writer is out of."""
    loud = any(choice.word.typed.isupper() for choice in body.choices.values())
    has_a_gap = {*body.wanting} - body.lists.empty and body.choices.keys() & body.live
    for target in body.choices.keys() - body.live:
        if loud and not body.choices[target].word.typed.isupper():
            del body.choices[target]  # It is a remark, such as “kaput”.
        elif has_a_gap:
            body.choices[target].sure = False  # Its number may be a slip.


def _said_to_be_backwards(body: Decision) -> list[Token]:
    """Where an unnumbered list is headed so."""
    listed = body.lists.listed
    if any(choice.word not in listed for choice in body.choices.values()):
        return []
    start = min((word.at for word in listed), default=0)
    above = (sentence for sentence in body.text.sentences if sentence.tokens[0].at < start)
    return [sentence.tokens[0] for sentence in above if _BACKWARDS.search(sentence.plain)]


def _ask_about_entries(body: Decision) -> None:
    """An item of a list that gave no guess, and did not say that there is none."""
    entries, rows, wanting = body.lists.entries, body.text.rows, body.wanting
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
        elif name.number in wanting and (body.lists.fits if entry.word else marked and among):
            body.ask(Cause.UNCLEAR, [name], [name.number])


def _ask_by_the_odds(body: Decision) -> None:
    """A question about a target that the mail names may account for those that it does not."""
    text, unused = body.text, body.unused()
    names = {t: [token for token in text.tokens if token.number == t] for t in body.wanting}
    explained = body.doubts or any(names[t] and body.views[t].unclear > 0.5 for t in names)
    for target, own in names.items():
        view = body.views[target]
        word = max(view.guess, key=view.guess.__getitem__, default=text.tokens[0])
        theirs = word.row.section is Section.PERSON or (
            text.names_another_game and word.row.set_aside
        )
        spare = view.guess.get(word, 0) >= FAINT and word.word not in body.guesses
        if word.is_a_check or theirs or (explained and not (own or (spare and view.none < MOSTLY))):
            continue
        if view.unplaced > 0.4 and not explained and (unused or not body.choices):
            body.ask(Cause.UNPLACED, [word])
        elif 1 - view.none >= _worth_asking(body, target, word, own, spare=spare):
            body.ask(Cause.UNCLEAR, own[-2:] or [word], [target])


def _worth_asking(
    body: Decision, target: int, word: Token, names: list[Token], *, spare: bool
) -> float:
    """How probable it must be that a target was meant. `word` is the likeliest for it."""
    if (word.row.section is Section.GAME and not body.text.names_another_game) or body.lists.fits:
        return LIKELY  # Its heading may be this game's name misspelt, or a joke.
    if word.row.set_aside or target in body.lists.empty or _was_played(word, body.text):
        return PROBABLE
    offered = word.tag == "w" and (word in body.unused() or not word.is_a_note)
    if offered and any(name.sentence is word.sentence for name in names):
        return FAINT
    pointed = names or (spare and (word.loud or body.choices)) or body.text.context.only_target
    return WORTH_ASKING if pointed else MOSTLY


def _was_played(word: Token, text: Text) -> bool:
    return text.tokens[word.at - 1].cue == "past"


def _ask_about_words(body: Decision) -> None:
    """Whatever the odds: a word beside the name of a target with no guess."""
    text, unused = body.text, body.unused()
    faint = [
        target
        for target, choice in body.choices.items()
        if choice.word.tag != "w" and body.views[target].guess[choice.word] < SURE
    ]
    wanting = {*body.wanting, *faint}
    free = {word for word in unused if not word.is_a_note or _is_requested(word, text)}
    for name in (token for token in text.tokens if token.number in wanting):
        labelled = text.tags[max(0, name.at - 2) : name.at].rstrip(".").endswith("l")
        bare = "t" not in (token.tag for token in name.sentence.tokens)
        for word in free.intersection(name.sentence.tokens):
            gap = text.tags[min(word.at, name.at) + 1 : max(word.at, name.at)]
            # The plainer the name and the word, the more talk may stand between them.
            plainness = labelled + word.loud or ("p" in gap and (bare or word.at < name.at))
            if "w" not in gap and gap.count("t") < plainness:
                body.ask(Cause.UNCLEAR, [word], [name.number])


def _is_requested(word: Token, text: Text) -> bool:
    """“Might I have toast for the second?” is only worded as a question."""
    asked = word.sentence.cues & NOTED_BY - {"working"} == {"asks"} and not word.is_a_check
    return asked and text.tokens[word.at - 1].cue == "offer"


def _ask_about_the_rest(body: Decision) -> None:
    """Words that are put forward, or that the odds give to some target but none in particular."""
    left = [
        word
        for word in body.unused("wtpl")
        if word.tag == "w" or "change" in word.sentence.cues
        if word.row.section is Section.BODY and not word.is_a_check
    ]
    fresh = (word for word in left if not _was_played(word, body.text))
    said = groupby(fresh, lambda word: word.sentence)
    if meant := [sentence for sentence, words in said if _may_be_meant([*words], body)]:
        body.doubts.add(Cause.UNPLACED, meant)
    elif not body.choices and (offered := [w for w in left[:50] if _is_put_forward(w, body.text)]):
        body.ask(Cause.UNPLACED, offered)


def _may_be_meant(words: list[Token], body: Decision) -> bool:
    """Of one sentence's words. One word by itself, in talk with no change in it, is chat."""
    odds = sum(body.views[target].guess[word] for target in body.wanting for word in words)
    return odds >= WORTH_ASKING and (len(words) > 1 or "change" in words[0].sentence.cues)


def _is_put_forward(word: Token, text: Text) -> bool:
    """It is offered in capitals, or instead of something, or in the place of a like word."""
    said = word.sentence.tokens
    named = any(token.number in text.context.open_targets for token in said)
    if word.loud and "offer" in word.sentence.cues and not word.is_a_note:
        return True
    if word.loud and named and any("change" in sentence.cues for sentence in text.sentences):
        return True
    like = any(token.tag == "w" and resembles(token.word, word.word) for token in said)
    after = text.tokens[word.at + 1].text
    return after == "instead" or (like and (named or after == "not"))
