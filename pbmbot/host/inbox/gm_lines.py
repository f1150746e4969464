"""Doing what a GM's mail asks, line by line, until one line fails or is not understood."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from sqlmodel import col

from pbmbot.commands import PASSED_ON, Call
from pbmbot.errors import PbmError
from pbmbot.host.agenda import LONGEST_NOTE, tell_gm
from pbmbot.host.desk import Desk
from pbmbot.host.gm.handlers import HANDLERS, perform
from pbmbot.host.gm.request import Request, UnconfirmedError
from pbmbot.host.inbox import open_commands, player_commands, questions
from pbmbot.host.inbox.arrival import Arrival
from pbmbot.host.inbox.orders import as_sure
from pbmbot.host.inbox.passed_on import Passed
from pbmbot.host.inbox.which_round import came_before
from pbmbot.host.letters.receipts import kept_ahead
from pbmbot.host.outbox.posting import Addressee, notice, post, to_gm, to_player
from pbmbot.host.play.filing import Stamp, keep, stamp_of
from pbmbot.host.play.setup import find_game
from pbmbot.host.wording import guesses_in_words
from pbmbot.lines import Label
from pbmbot.replies.commands import Candidate
from pbmbot.replies.manners import Manners
from pbmbot.reports.views import Section, quoted
from pbmbot.store.queries import count, running_games, status
from pbmbot.store.tables import Asking, Game, Matter, Outgoing, Player, Question
from pbmbot.when import DAY, spell

Line = Candidate | Passed
_IRREVERSIBLE = {"START", "PROCESS", "END"}
_NOT_TWICE = {*_IRREVERSIBLE, "RESUME", "UNDO", "ANNOUNCE", "TELL"}


def obey(arrival: Arrival, lines: Sequence[Line], remarks: Sequence[str]) -> None:
    gm = to_gm(arrival.desk, arrival.sender.address)
    assert gm is not None
    run = _Run(arrival, gm, arrival.game_meant(), bool(remarks) or any(map(_is_unclear, lines)))
    run.all(lines)
    remarks = list(remarks)
    if left := _after_free_text(arrival, lines):
        remarks.append(f"This was not taken as part of the text above it: {quoted(left, 200)}")
    if arrival.mail.kind == "refused":
        remarks.append(f"Your mail was not read. {arrival.mail.reason}")
    elif not lines and arrival.repeats_itself():
        return
    elif not (run.sections or run.has_answered):
        remarks += arrival.unanswered
        remarks.append("No command was found in your mail. Send “HELP” for the list.")
    run.answer(remarks)


def process_as_agreed(arrival: Arrival, question: Question) -> None:
    """Do the PROCESS that the GM was warned about, unless the round has been played since."""
    desk, gm = arrival.desk, to_gm(arrival.desk, arrival.sender.address)
    assert gm is not None
    game = desk.db.get_one(Game, question.game_id)
    run = _Run(arrival, gm, game, unclear=False)
    if game.frozen and game.opened and game.opened <= question.asked:
        request = replace(run.request({"round": str(question.round)}, game), agreed=True)
        answer = perform("PROCESS", request)
        run.sections += [Section(paragraphs=[answer.done]), *answer.details]
        run.answer([])
    else:
        run.answer([f"{game.name} has moved on since you were asked, so nothing was done."])


def _after_free_text(arrival: Arrival, lines: Sequence[Line]) -> str:
    """What the GM wrote below a command's text that is no command, and not only good manners."""
    calls = (line for line in lines if isinstance(line, Candidate) and line.call)
    ends = [c.places[-1] for c in calls if c.call and c.call.arguments.get("text")]
    if not ends or arrival.sender.player:
        return ""
    rest = arrival.said.rest
    manners, below = Manners(rest.writer), rest.lines[ends[0] + 1 :]
    fresh = (line.text for line in below if line.label is Label.FRESH and line.text)
    return " ".join(text for text in fresh if not manners.is_polite(text))


def _is_unclear(line: Line) -> bool:
    return bool(line.reading.doubts) if isinstance(line, Passed) else _is_a_slip(line)


def _is_a_slip(line: Candidate) -> bool:
    """Capitals that resemble no command stop what follows them, but may be only a signature."""
    return line.call is None and line.command is not None


def _cited(line: Line) -> str:
    return line.line if isinstance(line, Passed) else quoted(line.line, 80)


def _is_forward(line: Line) -> bool:
    return isinstance(line, Passed) and line.forwarded


def _round_ahead(desk: Desk, game: Game, passed: Passed) -> int | None:
    """While a round is corrected: the next, for a forward that answers the withdrawn report."""
    if not (game.round and game.frozen and passed.forwarded) or passed.vouched:
        return None
    following = game.round + 1
    if passed.round:
        return passed.round if passed.round >= following else None
    theirs = (Outgoing.game_id == game.id, Outgoing.round == following, Outgoing.kind == "report")
    seen = passed.written and count(desk.db, Outgoing, *theirs, col(Outgoing.sent) < passed.written)
    return following if seen else None


@dataclass
class _Run:
    arrival: Arrival
    gm: Addressee
    game: Game | None
    """The one that the next line is about."""
    unclear: bool
    """Something in the mail was not understood."""
    sections: list[Section] = field(default_factory=list)
    has_answered: bool = False
    """A line has had a mail of its own in answer."""
    missed: list[tuple[int, int | None]] = field(default_factory=list)
    to_confirm: Game | None = None
    """The game of a PROCESS that is done only if the GM says YES."""

    def answer(self, remarks: Sequence[str]) -> None:
        # NEW KEY revokes the key that the mail came under, so the GM is looked up afresh.
        arrival, to = self.arrival, to_gm(self.arrival.desk, self.gm.address)
        said: list[Section | str] = [*self.sections, *remarks]
        if game := self.to_confirm:
            then = f"Reply YES to process round {game.round} all the same, or go on correcting it."
            question = questions.note(arrival, self.gm.address, Asking.PROCESS, round=game.round)
            question.game_id = game.id
            questions.put(arrival, to, question, [*said, then], game)
        elif arrival.gathered is not None:
            arrival.gathered.extend(said)
        elif said:
            arrival.reply(to, notice("answer", self.game, "your commands", *said))

    def all(self, lines: Sequence[Line]) -> None:
        """One forward that fails does not stop the others."""
        stored, running = self.arrival.stored, running_games(self.arrival.desk.db)
        self.missed = [
            (g.id, g.round) for g in running if g.round != 1 and came_before(stored, g.opened)
        ]
        failed: list[Line] = []
        left = []
        for line in lines:
            if failed and not all(map(_is_forward, [line, *failed])):
                left.append(_cited(line))
            elif not self.one(line):
                failed.append(line)
        if left:
            self.sections.append(Section(paragraphs=["Nor was what came after it:"], points=left))

    def one(self, line: Line) -> bool:
        name = "ORDERS FOR" if isinstance(line, Passed) else line.name
        try:
            with self.arrival.desk.all_or_nothing():
                self.sections += self.file(line) if isinstance(line, Passed) else self.do(line)
        except PbmError as error:
            self.sections.append(Section(paragraphs=[f"{_cited(line)} was not done. {error}"]))
            if isinstance(error, UnconfirmedError):
                self.to_confirm = error.game
            self.arrival.outcomes.append(f"{name or 'a line'} refused")
            return False
        self.arrival.outcomes.extend([name] * (name != "GAME"))
        return True

    def do(self, candidate: Candidate) -> list[Section]:
        desk, call = self.arrival.desk, candidate.call
        if candidate.in_a_letter:
            raise PbmError("It stands inside a player's letter. Send it in a mail of its own.")
        if call is None:
            raise PbmError(f"It is not a command: {candidate.advice}")
        if call.name == "GAME":
            self.game = find_game(desk, call.arguments["name"])
            return []
        if call.name not in HANDLERS:
            said = open_commands.run(self.arrival, self.gm, self.game, call)
            self.has_answered = self.has_answered or not said
            return said
        self.check(call)
        game = find_game(desk, call.arguments["game"]) if "game" in call.arguments else self.game
        request = self.request(call.arguments, game)
        answer = perform(call.name, request)
        self.game = request.chosen
        if answer.mail:
            self.has_answered = True
            self.arrival.reply(to_gm(desk, self.gm.address), answer.mail)
            return []
        return [Section(paragraphs=[answer.done]), *answer.details]

    def check(self, call: Call) -> None:
        if call.name in _IRREVERSIBLE and self.unclear:
            raise PbmError("It cannot be taken back, and a line of your mail was not understood.")
        restored = status(self.arrival.desk.db).restored
        if restored and self.arrival.stored.arrived < restored and call.name in _NOT_TWICE:
            raise PbmError(
                "You sent it before the backup was restored. Send it again if you want it."
            )

    def file(self, passed: Passed) -> list[Section]:
        if passed.problem:
            raise PbmError(passed.problem)
        desk = self.arrival.desk
        game = find_game(desk, passed.game) if passed.game else self.game
        request = self.request({"name": passed.player}, game)
        player, game, said = request.player, request.game, []
        self.game = self.game or game
        counted = [call for call in passed.calls if call.name in PASSED_ON]
        reading = as_sure(passed.reading) if self.arrival.confirmed else passed.reading
        if reading.notes:
            tell_gm(desk, Matter.NOTE, quoted(reading.notes, LONGEST_NOTE), game, player)
        if reading.guesses and (round := _round_ahead(desk, game, passed)):
            said = self.keep_ahead(game, player, round, replace(passed, reading=reading))
        elif reading.guesses or reading.doubts or not (counted or reading.notes):
            request.orders, request.stamp = reading, self.stamp(passed, game)
            answer = perform("ORDERS FOR", request)
            said = [Section(paragraphs=[answer.done]), *answer.details]
        elif not counted:
            self.unclear = True
            text = f"No guess was found for {player.name} in {game.name}. It is kept as a note."
            said = [Section(paragraphs=[text])]
        for call in passed.calls:
            fate = (
                "was not done: nothing in a player's letter is your command, so send it by itself."
            )
            if call in counted:
                try:
                    player_commands.do(self.arrival, game, player, call)
                    fate = "waits in the digest for your decision."
                except PbmError as error:
                    fate = f"was not done. {error}"
            said.append(Section(paragraphs=[f"{player.name}'s {quoted(call.line, 80)} {fate}"]))
        return said

    def keep_ahead(self, game: Game, player: Player, round: int, passed: Passed) -> list[Section]:
        desk, reading = self.arrival.desk, passed.reading
        warnings = [doubt.text for doubt in reading.doubts]
        keep(desk, player, round, reading, self.stamp(passed, game))
        post(desk, to_player(player), kept_ahead(game, player, round, reading.guesses, *warnings))
        if reading.likely:
            likely = quoted(guesses_in_words(reading.likely.items()))
            warnings.append(f"When it opens, {player.name} will be asked to confirm {likely}.")
        text = (
            f"{player.name}'s orders are kept for round {round} of {game.name}, since they were "
            f"written after the report that you undid. If they are for round {game.round}, forward "
            f"them again under “ORDERS FOR {player.name}”."
        )
        return [Section(paragraphs=[text], points=warnings)]

    def stamp(self, passed: Passed, game: Game) -> Stamp:
        """A forward counts from when it was written. One with no date only fills gaps."""
        stored, written = self.arrival.stored, passed.written
        if not (passed.forwarded or written):
            return stamp_of(stored)
        if game.opened and game.round != 1 and not (game.frozen or passed.vouched):
            early = written and written < game.opened - timedelta(minutes=1)
            stale = (passed.round or game.round) != game.round
            if early or (stale and (written or game.opened) < game.opened + DAY):
                when = f" on {spell(written, game.zone)}" if written else ""
                raise PbmError(
                    f"It was written{when} for an earlier round of {game.name}, it seems. If it is "
                    f"for round {game.round}, forward it again under “ORDERS FOR {passed.player}”."
                )
        return [int(written.timestamp()) if written else 0, stored.id]

    def request(self, arguments: Mapping[str, str], game: Game | None) -> Request:
        desk, stamp = self.arrival.desk, stamp_of(self.arrival.stored)
        answered = self.arrival.sender.answered
        seen = answered.created if answered else self.arrival.stored.arrived
        return Request(
            desk,
            arguments,
            game,
            self.attached,
            self.gm,
            stamp=stamp,
            seen=seen,
            missed=self.missed,
        )

    def attached(self, name: str) -> str:
        for attachment in self.arrival.said.letter.attachments:
            if attachment.name.casefold() == name.casefold() and attachment.text is not None:
                return attachment.text
        raise PbmError(f"No text file called {quoted(name, 80)} is attached.")
