"""A mail's commands, read once, and what is left of its letter without them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from sqlmodel import col, select

from pbmbot.commands import Who
from pbmbot.games.communal.reader import Context, read_orders
from pbmbot.games.communal.settings import MOST_TARGETS
from pbmbot.games.words import lists
from pbmbot.host.desk import Desk
from pbmbot.host.inbox.senders import Sender
from pbmbot.host.keys import letter_without_keys
from pbmbot.host.letters.receipts import shown_as_likely
from pbmbot.host.play.filing import Shown, likely_among
from pbmbot.lines import Label, Letter
from pbmbot.mail.incoming import Incoming
from pbmbot.replies import ours
from pbmbot.replies.commands import Candidate, Names, is_a_guess, read_commands, without
from pbmbot.replies.forwards import Forward, split_off
from pbmbot.replies.manners import Manners
from pbmbot.replies.verdicts import verdicts_in
from pbmbot.replies.vocabulary import TOKEN, resembles
from pbmbot.store.queries import folded, game_named, game_of, text_of
from pbmbot.store.tables import Asking, Nickname, Outgoing, Player, Question

_MAY_ASK = ("receipt", "status", "reminder", "grace", "question")
"""The kinds of mail that may ask a player for a YES."""
_LINES_OF_AN_ANSWER = 30
_CHANGES_IT = re.compile(r"\b(?:(?:change|make|swap) (?:it|that)|should be|meant)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Said:
    letter: Letter
    """The sender's own words. It has no key, and no subject if that is only ours coming back."""
    candidates: Sequence[Candidate]
    """The commands, and the lines that were probably meant as commands."""
    answered: str = ""
    """The text of our mail that it answers."""
    answer: str | None = None
    """YES or NO, to an open question or a likely guess. With both, NO. It is no candidate."""
    forwards: Sequence[Forward] = ()
    """The mails that a GM has forwarded inline."""
    rest: Letter = field(default_factory=Letter)
    """The letter without its commands: all that the reader of orders may see."""
    confirmed: Shown = field(default_factory=dict)
    """The likely guesses that it says YES to."""
    refused: Shown = field(default_factory=dict)
    """Those that it says NO to."""
    corrected: int | None = None
    """The target of the one that it corrects: “No, I meant crane”, or “Should be CREAK”."""

    @property
    def settled(self) -> Shown:
        return {**self.confirmed, **self.refused}


def read_said(desk: Desk, mail: Incoming, sender: Sender) -> Said:
    letter, forwards = split_off(mail.letter) if sender.gm else (mail.letter, [])
    answered = text_of(desk.db, sender.answered) if sender.answered else ""
    if sender.answered and mail.subject.endswith(sender.answered.subject):
        letter = replace(letter, subject="")
    letter = letter_without_keys(letter)
    letter = replace(letter, lines=tuple(ours.relabel(letter.lines, ours.Answered(answered))))

    if sender.gm:
        letter = replace(letter, writer=f"{letter.writer} {sender.gm.name}")
    plays = sender.player is not None and not sender.gm_proven
    found = read_commands(letter, names_at(desk), gm=sender.gm is not None, plays=plays)
    if found and (sender.seats or not sender.gm):
        knows = lexicon_of(desk, sender.seats)
        found = [c for c in found if _is_theirs(c, sender, knows, found)]
        found = [c for c in found if not is_a_guess(c, letter, knows)]
    # A command that only a GM may give is refused, and its line is left to be read as a note.
    refused = [c for c in found if not sender.gm and c.call and c.call.command.who is Who.GM]
    rest = without(letter, [c for c in found if c not in refused or _has_text(c)])

    answers = {c.name for c in found} & {"YES", "NO"}
    shown = _still_open(desk, sender, sender.answered, answered or mail.text)
    in_reply = sender.answered or sender.question or shown_as_likely(mail.text)
    if len(answers) == 1 and not in_reply and (last := _last_to_ask(desk, sender)):
        shown = _still_open(desk, sender, last, text_of(desk.db, last))
    question, said = sender.open_question, Said(letter, found, answered, None, forwards, rest)
    if len(answers) == 2 or not (question or shown):
        return said
    given = min(answers, default=None)
    heard = _with_answer(
        replace(said, candidates=[c for c in found if c.name not in answers]), shown, given
    )
    if given or not question or (heard.answer == "YES" and _may_run_on(question, sender)):
        return heard
    return said


def _has_text(candidate: Candidate) -> bool:
    return candidate.name == "ORDERS FOR" or bool(
        candidate.call and "text" in candidate.call.arguments
    )


def _may_run_on(question: Question, sender: Sender) -> bool:
    """What cannot be taken back needs a plain YES."""
    final = question.kind in (Asking.LEAVE, Asking.PROCESS)
    return not final and bool(question.player_id or not sender.gm)


def _with_answer(said: Said, shown: Shown, given: str | None) -> Said:
    """Takes out of `rest` what it says to a question, or of the likely guesses that were shown."""
    manners, lines = Manners(said.rest.writer), list(said.rest.lines)
    fresh = (n for n, line in enumerate(lines) if line.label is Label.FRESH and line.text)
    opening = list(islice(fresh, _LINES_OF_AN_ANSWER))
    places = [n for n in opening if not manners.is_polite(lines[n].text)]
    if shown and not (places or given):  # “Perfect, thank you!” is a sign-off and an answer.
        places = [n for n in opening if manners.closes(lines[n].text)][:1]
    verdicts = verdicts_in([lines[n].text for n in places], shown, given)
    if answer := min(verdicts.each.values(), default=None) if shown else verdicts.overall:
        for place, text in zip(places, verdicts.rest, strict=True):
            lines[place] = lines[place]._replace(text=text)
    rest = replace(said.rest, lines=tuple(lines))
    confirmed, refused = (
        {n: word for n, word in shown.items() if verdicts.each.get(n) == verdict}
        for verdict in ("YES", "NO")
    )
    if len(refused) > 1:
        # A NO with a new guess takes back only the guess that it replaces.
        new = read_orders(rest, Context(MOST_TARGETS)).guesses
        refused = {n: word for n, word in refused.items() if new.get(n, word) != word} or refused
    fives = [word for word in TOKEN.findall(" ".join(verdicts.rest)[:2000]) if len(word) == 5]
    like = [n for n in shown.keys() - confirmed if any(resembles(w, shown[n]) for w in fives)]
    changed = [*shown.keys() - confirmed] if _CHANGES_IT.search(" ".join(verdicts.rest)) else []
    about = like or [*refused] or changed
    corrected = about[0] if len(about) == 1 else None
    return replace(
        said, answer=answer, rest=rest, confirmed=confirmed, refused=refused, corrected=corrected
    )


def names_at(desk: Desk) -> Names:
    """Each is looked up only when a line seems to name it."""

    def is_player(name: str) -> object:
        either = (Player.folded == name) | Player.folded.startswith(f"{name} ", autoescape=True)  # type: ignore[call-arg]
        nicknamed = select(Nickname.member_id).where(Nickname.folded == name)
        return (
            desk.db.exec(select(Player.id).where(either)).first() or desk.db.exec(nicknamed).first()
        )

    return Names(_Asked(lambda name: game_named(desk.db, name)), _Asked(is_player))


def lexicon_of(desk: Desk, seats: Sequence[Player]) -> Callable[[str], bool]:
    """Says whether a word could be a guess from any of these seats."""
    games = [game_of(desk.db, seat) for seat in seats]
    lexicons = [desk.state(game).lexicon for game in games if game.round] or [lists.lexicon()]
    return lambda word: any(word.upper() in lexicon for lexicon in lexicons)


def _last_to_ask(desk: Desk, sender: Sender) -> Outgoing | None:
    """The mail that a YES or NO must be about, if it has a player's key and no thread."""
    if sender.player is None:
        return None
    theirs = select(Outgoing).where(
        Outgoing.player_id == sender.player.id,
        col(Outgoing.kind).in_(_MAY_ASK),
        col(Outgoing.sent).is_not(None),
    )
    return desk.db.exec(theirs.order_by(col(Outgoing.id).desc()).limit(1)).first()


def _still_open(desk: Desk, sender: Sender, answered: Outgoing | None, text: str) -> Shown:
    player = sender.player
    if player is None or sender.open_question or not (shown := shown_as_likely(text)):
        return {}
    game = game_of(desk.db, player)
    if not game.round or game.frozen or (answered and answered.round != game.round):
        return {}
    return {n: x.word for n, x in likely_among(desk, game, player, shown).items()}


def _is_theirs(
    candidate: Candidate, sender: Sender, knows: Callable[[str], bool], found: Sequence[Candidate]
) -> bool:
    """Only in capitals is a GM's command from anyone else taken for one, to be refused."""
    if candidate.command and candidate.command.who is not Who.GM:
        return True
    if not sender.gm and candidate.call and candidate.name == "ORDERS FOR":
        # Of somebody at the same address, it is a heading.
        name = folded(candidate.call.arguments["name"])
        return not any(name in (seat.folded, seat.folded.split()[0]) for seat in sender.seats)
    if not sender.gm:
        return candidate.typed and not knows(candidate.line)
    # In the orders of a GM who plays, a sentence that starts like a command is only talk.
    commanding = sender.gm_proven or any(c.call and c.call.command.who is Who.GM for c in found)
    return bool(candidate.call or commanding or (candidate.command and candidate.typed))


@dataclass(frozen=True)
class _Asked:
    ask: Callable[[str], object]

    def __contains__(self, name: object) -> bool:
        return bool(self.ask(folded(str(name))))
