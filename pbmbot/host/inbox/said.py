"""A mail's commands, read once, and what is left of its letter without them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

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
from pbmbot.lines import Letter
from pbmbot.mail.incoming import Incoming
from pbmbot.replies import ours
from pbmbot.replies.commands import SUBJECT, Candidate, Names, is_a_guess, read_commands, without
from pbmbot.replies.forwards import Forward, split_off
from pbmbot.store.queries import folded, game_named, game_of, guesses_of, text_of
from pbmbot.store.tables import Asking, Nickname, Outgoing, Player, Question

_ANSWERS = ("YES", "NO")
_MAY_ASK = ("receipt", "status", "reminder", "grace", "question")
"""The kinds of mail that may ask a player for a YES."""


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
    """All that the reader of orders may see: no command, but a YES or NO to likely guesses."""
    confirmed: Shown = field(default_factory=dict)
    """The likely guesses that it says YES to."""
    refused: Shown = field(default_factory=dict)
    """Those that it says NO to."""
    shown: Shown = field(default_factory=dict)
    """What it is read as an answer to."""

    @property
    def settled(self) -> Shown:
        return {**self.confirmed, **self.refused}

    @property
    def outright(self) -> str | None:
        """The YES or NO among the candidates, unless there are both."""
        answers = {candidate.name for candidate in self.candidates if candidate.name in _ANSWERS}
        return answers.pop() if len(answers) == 1 else None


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
    taken = [c for c in found if c not in refused or _has_text(c)]

    said = Said(letter, found, answered, None, forwards, without(letter, taken))
    # The reader weighs a YES or NO against whatever else the mail says.
    whole = without(letter, [c for c in taken if c.name not in _ANSWERS])
    if sender.open_question:
        return _answering_a_question(said, whole, sender.open_question, sender)
    if sender.player is None:
        return said
    shown = _still_open(desk, sender.player, sender.answered, answered or mail.text)
    in_reply = sender.answered or sender.question or shown_as_likely(mail.text)
    if said.outright and not in_reply and (last := _last_to_ask(desk, sender.player)):
        shown = _still_open(desk, sender.player, last, text_of(desk.db, last))
    if not shown:
        return said
    context = replace(context_of(desk, sender.player), shown=shown, answered=answered)
    verdicts = _verdicts(said, whole, context)
    yes = {target: shown[target] for target, verdict in verdicts.items() if verdict}
    no = {target: shown[target] for target, verdict in verdicts.items() if not verdict}
    said = _with_answer(said, "NO" if no else "YES" if yes else None)
    return replace(said, rest=whole, shown=shown, confirmed=yes, refused=no)


def _answering_a_question(said: Said, whole: Letter, question: Question, sender: Sender) -> Said:
    """It takes one answer for all that it asks, and is read as if it showed at least one guess."""
    if said.outright == "NO":
        return _with_answer(said, "NO")
    shown = {int(target): guess for target, guess in question.orders.items()} or {1: "?"}
    if not (said.outright or _may_run_on(question, sender)):
        return said
    verdicts = _verdicts(said, whole, Context(MOST_TARGETS, shown=shown))
    if not all(map(verdicts.get, shown)):
        return said
    return replace(_with_answer(said, "YES"), shown={} if said.outright else shown)


def _with_answer(said: Said, answer: str | None) -> Said:
    others = [candidate for candidate in said.candidates if candidate.name not in _ANSWERS]
    return replace(said, answer=answer, candidates=others)


def _verdicts(said: Said, whole: Letter, context: Context) -> dict[int, bool]:
    if any(c.name == said.outright and SUBJECT in c.places for c in said.candidates):
        return dict.fromkeys(context.shown, said.outright == "YES")
    return read_orders(whole, context).verdicts


def _has_text(candidate: Candidate) -> bool:
    return candidate.name == "ORDERS FOR" or bool(
        candidate.call and "text" in candidate.call.arguments
    )


def _may_run_on(question: Question, sender: Sender) -> bool:
    """What cannot be taken back needs a plain YES."""
    final = question.kind in (Asking.LEAVE, Asking.PROCESS)
    return not final and bool(question.player_id or not sender.gm)


def context_of(desk: Desk, player: Player) -> Context:
    """What the reader is told of a seat, whatever the mail."""
    game = game_of(desk.db, player)
    state = desk.state(game)
    return Context(
        targets=len(state.targets),
        live=state.live[player.name],
        lexicon=state.lexicon,
        on_file=guesses_of(desk.db, player, state.round),
        writer=player.name,
        game=game.name,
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


def _last_to_ask(desk: Desk, player: Player) -> Outgoing | None:
    """The mail that a YES or NO must be about, if it has a player's key and no thread."""
    theirs = select(Outgoing).where(
        Outgoing.player_id == player.id,
        col(Outgoing.kind).in_(_MAY_ASK),
        col(Outgoing.sent).is_not(None),
    )
    return desk.db.exec(theirs.order_by(col(Outgoing.id).desc()).limit(1)).first()


def _still_open(desk: Desk, player: Player, answered: Outgoing | None, text: str) -> Shown:
    if not (shown := shown_as_likely(text)):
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
