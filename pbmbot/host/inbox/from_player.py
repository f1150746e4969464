"""A mail from a registered player: find the seat, read the mail, act on it and answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pbmbot.commands import BY_NAME, Call, Who
from pbmbot.games.communal.reader import Doubt, Reading
from pbmbot.host.agenda import LONGEST_NOTE, tell_gm
from pbmbot.host.inbox import from_gm, orders, player_commands, questions
from pbmbot.host.inbox.arrival import Arrival, Step
from pbmbot.host.inbox.parts import Part, Writer, read_parts
from pbmbot.host.inbox.which_round import Timing, Verdict, timing
from pbmbot.host.letters.receipts import Filing, kept_ahead, receipt, short_receipt, too_late
from pbmbot.host.outbox.posting import Mail, notice, replies_left, to_player
from pbmbot.host.play.filing import Shown, hold_back
from pbmbot.host.wording import counted, guesses_in_words
from pbmbot.lines import split_subject
from pbmbot.replies.commands import Candidate
from pbmbot.reports.views import Section, quoted
from pbmbot.store.queries import game_named, game_of, orders_row
from pbmbot.store.tables import Asking, Game, Matter, Player

_NEED_PROOF = {"PRESS", "STATEMENT", "AWAY", "ADDRESS", "LEAVE", "JOIN"}


def read(arrival: Arrival) -> Step | None:
    sender, said = arrival.sender, arrival.said
    if not sender.seats or (arrival.confirmed and sender.gm_proven):
        return None
    own = [c for c in said.candidates if not from_gm.is_for_the_gm(arrival, c)]
    letter, commanding = said.rest, len(own) < len(said.candidates) or bool(said.forwards)
    if sender.gm and any(file.mail for file in letter.attachments):
        letter, commanding = replace(letter, attachments=()), True
    named = (game_named(arrival.desk.db, c.arguments.get("game", "")) for c in arrival.calls)
    game = None if commanding else next(filter(None, named), None)
    writer = Writer(
        sender.seats,
        sender.player,
        arrival.game_meant(),
        sender.answered,
        said.answered,
        shown=said.shown,
    )
    parts = read_parts(arrival.desk, writer, letter, own)
    if game and not any(part.reading.guesses for part in parts):
        parts = read_parts(arrival.desk, replace(writer, game=game), letter, own)
    if arrival.mail.kind == "refused":
        doubt = f"Your mail was not read. {arrival.mail.reason} Please send a short, plain one."
        parts = [replace(part, reading=Reading(doubts=[Doubt(doubt)])) for part in parts]
    if commanding:
        parts = [part for part in parts if part.reading.guesses or part.candidates]
    if sender.player and sender.proven_before:
        parts = [part for part in parts if part.seat == sender.player.id]
    answering = sender.player if said.settled else None
    if answering and not any(part.seat == answering.id and part.certain for part in parts):
        parts = [Part(answering.id, Reading()), *parts]
    return Step(partial(_apply, _with_subject_as_note(arrival, parts)))


def _with_subject_as_note(arrival: Arrival, parts: list[Part]) -> list[Part]:
    """A mail with nothing else in it may say it all in its subject."""
    said = arrival.said
    prefix, subject = split_subject(said.letter.subject)
    readings = [part.reading for part in parts]
    heard = any(r.guesses or r.doubts or r.notes or r.checks for r in readings)
    if heard or said.candidates or said.answer or prefix or len(subject.split()) < 2:
        return parts
    return [replace(part, reading=replace(part.reading, notes=subject)) for part in parts]


def _apply(parts: Sequence[Part], arrival: Arrival) -> None:
    mails = list(_for_each_seat(arrival, parts))
    waiting = [mail for mail in mails if mail.needs_proof and not mail.proven]
    # One YES settles the whole mail, so none of it is done before then.
    certain = [m for m in mails if m.certain and not m.proven] if waiting else []
    for mail in mails:
        if mail in waiting or mail in certain:
            mail.pass_on_notes()
        else:
            mail.act()
    for uncertain in (mail for mail in waiting if not mail.certain):
        _ask_for_proof(arrival, Asking.WHICH_SEAT, [uncertain, *certain])
    if certain and all(mail.certain for mail in waiting):
        _ask_for_proof(arrival, Asking.PROOF, certain)


def _for_each_seat(arrival: Arrival, parts: Sequence[Part]) -> Iterator["_SeatsMail"]:
    sender, answered_once = arrival.sender, False
    # A YES to LEAVE can take a seat away.
    seats = {seat.id: seat for seat in sender.seats if seat in arrival.desk.db}
    for part in (part for part in parts if part.seat in seats):
        player, candidates = seats[part.seat], part.candidates
        reading = part.reading
        game = game_of(arrival.desk.db, player)
        if reading.checks:
            call = Call(BY_NAME["CHECK"], {"words": " ".join(reading.checks)}, "CHECK")
            candidates = [
                *candidates,
                Candidate(" ".join(["CHECK", *reading.checks]), (), call, call.command),
            ]
        if not part.certain and answered_once:
            # What is not about a seat is answered once, and not for each seat.
            candidates = [c for c in candidates if c.call and c.call.command.who is Who.PLAYER]
            reading = replace(reading, notes="")
            if not (reading.guesses or reading.doubts or candidates):
                continue
        answered_once = answered_once or not part.certain
        arrival.stored.player_id = arrival.stored.player_id or player.id
        playing = game.round and not player.resigned
        when = timing(arrival, game, player, reading) if reading.guesses and playing else None
        # Guesses in a GM's thread are as likely to be some other player's.
        as_gm = when is not None and sender.gm_proven and not sender.player
        proven = part.certain and sender.owns_address and not as_gm
        yield _SeatsMail(arrival, game, player, reading, candidates, when, part.certain, proven)


def _ask_for_proof(arrival: Arrival, kind: Asking, mails: Sequence["_SeatsMail"]) -> None:
    """One question, to the first seat. The others' orders wait on it too."""
    first, address = mails[0], arrival.sender.address
    if arrival.sender.owns_address:
        why = "This came from your address, but the host cannot tell which seat it is for:"
    else:
        why = "This came from your address, but neither in reply to our mail nor with your key:"
    several = len(mails) > 1
    points = [f"For {m.seat}: {x}" if several else x for m in mails for x in m.contents]
    whose = "that is right" if several else f"it is from {first.seat}"
    whose += ", and has been read rightly" * bool(first.reading.likely and not several)
    then = f"Reply YES if {whose}. Until you do, it counts for nothing."
    sections: list[Section | str] = [Section(paragraphs=[why], points=points), then]
    to = to_player(first.player, address)
    questions.ask(arrival, to, kind, sections, first.game, first.player, first.round)
    for other in mails[1:]:
        questions.note(arrival, address, Asking.PROOF, other.player, other.round)


@dataclass(eq=False)
class _SeatsMail:
    """A mail, as read for one seat."""

    arrival: Arrival
    game: Game
    player: Player
    reading: Reading
    candidates: Sequence[Candidate]
    when: Timing | None
    """None unless it has orders and the seat has a round open."""
    certain: bool
    proven: bool

    @property
    def in_time(self) -> Timing | None:
        return self.when if self.when and self.when.verdict is not Verdict.LATE else None

    @property
    def needs_proof(self) -> bool:
        """The rest only earns an answer, which goes to the registered address."""
        still_in = self.in_time and self.arrival.desk.state(self.game).live[self.player.name]
        return bool(still_in) or any(map(self._has, _NEED_PROOF))

    @property
    def settled(self) -> Shown:
        """The seat's likely guesses that the mail has confirmed or taken back."""
        own = self.certain and self.player is self.arrival.sender.player
        # A GM who plays may have processed the round in the same mail.
        same_round = self.game.opened and self.game.opened < self.arrival.stored.stored
        return self.arrival.said.settled if own and same_round else {}

    @property
    def round(self) -> int | None:
        return self.in_time.counts_for(self.game) if self.in_time else None

    @property
    def seat(self) -> str:
        round = f", round {self.round}" if self.round else ""
        return f"{self.player.name} in {self.game.name}{round}"

    @property
    def contents(self) -> list[str]:
        given = [guesses_in_words(self.reading.guesses.items())] if self.reading.guesses else []
        return [quoted(line) for line in (*given, *(c.line for c in self.candidates if c.call))]

    def act(self) -> None:
        arrival, game, player, reading = self.arrival, self.game, self.player, self.reading
        called = any(candidate.call for candidate in self.candidates)
        empty = not (reading.guesses or reading.doubts or called or arrival.said.answer)
        if empty and arrival.repeats_itself():
            return
        when = self.in_time
        filing = orders.take(arrival, game, player, reading, when) if when else Filing()
        if reading.provisional and self.proven and game.round and not filing.taken:
            hold_back(arrival.desk, game, player)
        self._pass_on_troubles()
        self.pass_on_notes()

        answers = player_commands.answer(arrival, game, player, self.candidates)
        if self.when and not when:
            mail = too_late(game, player, self.when.round, *answers)
        elif when and filing.ahead:
            doubts = (doubt.text for doubt in self.reading.doubts)
            mail = kept_ahead(game, player, when.round, reading.guesses, *doubts, *answers)
        elif (
            empty
            or self.settled
            or self.reading.doubts
            or any(map(self._has, ("STATUS", "YES", "NO")))
            or (reading.guesses and not filing.asked)
        ):
            mail = self._how_things_stand(filing, answers)
        elif answers:
            mail = notice("answer", game, "your answer", *answers)
        else:
            return
        arrival.reply(to_player(player, arrival.sender.address), mail)

    def _has(self, command: str) -> bool:
        return any(candidate.name == command for candidate in self.candidates)

    @property
    def _reaches_the_gm(self) -> bool:
        """Past its allowance of replies, unproven mail cannot fill the digest either."""
        arrival = self.arrival
        return (
            self.proven
            or replies_left(arrival.desk, arrival.sender.address, arrival.allowance) != 0
        )

    def _pass_on_troubles(self) -> None:
        arrival, game, player, proven = self.arrival, self.game, self.player, self.proven
        if not self._reaches_the_gm:
            return
        if self.when and not self.in_time:
            arrival.outcomes.append(f"too late for round {self.when.round}")
            text = f"{player.name}'s orders for round {self.when.round} came too late."
            if game.frozen and self.when.round == game.round and self.reading.guesses:
                typed = ", ".join(f"{n} {guess}" for n, guess in self.reading.guesses.items())
                text += f" Sending {quoted(f'ORDERS FOR {player.name}: {typed}')} counts them."
            tell_gm(arrival.desk, Matter.NEWS, text, game, player, proven=proven)
        elif self.reading.doubts and game.round and not player.resigned:
            arrival.outcomes.append(counted(len(self.reading.doubts), "doubt"))
            for doubt in self.reading.doubts:
                orders.pass_on_doubt(arrival, game, player, doubt, proven=proven)

    def pass_on_notes(self) -> None:
        """They go when the mail comes, whether or not a YES follows."""
        arrival, notes = self.arrival, self.reading.notes
        if notes and not arrival.confirmed and self._reaches_the_gm:
            arrival.outcomes.append("a note for the GM")
            text = quoted(notes, LONGEST_NOTE)
            tell_gm(arrival.desk, Matter.NOTE, text, self.game, self.player, proven=self.proven)

    @property
    def _replaces_the_question(self) -> bool:
        """It gives a guess for each target that an open question may be about."""
        question = self.arrival.sender.open_question
        live = self.arrival.desk.state(self.game).live[self.player.name]
        about = map(int, question.orders) if question and question.orders else live
        return bool(self.reading.guesses) and self.reading.guesses.keys() >= set(about)

    def _how_things_stand(self, filing: Filing, answers: Sequence[Section]) -> Mail:
        game, player, tried = self.game, self.player, self.reading.guesses or self.reading.doubts
        passed_on = ["Your note has gone to the GM."] if self.reading.notes else []
        if not game.round or player.resigned:
            if player.resigned:
                text = f"You have left {game.name}"
            else:
                text = f"{game.name} {'is over' if game.finished else 'has not started yet'}"
            text += ", so no orders can be taken." if tried else "."
            return short_receipt(
                game, player, "no round is open for you", text, *passed_on, *answers
            )

        talk = bool(passed_on) and not (tried or self.candidates or self.settled)
        desk, said = self.arrival.desk, self.arrival.said
        refused = self.settled.items() - said.confirmed.items()
        filing.taken = {*filing.taken, *(self.settled.keys() - said.refused.keys())}
        if self.settled and not (refused or orders_row(desk.db, player, game.round).likely):
            kind, topic = "receipt", "orders confirmed"
            lead = "Thank you. Your orders are confirmed."
        elif gone := sorted(refused - self.reading.guesses.items()):
            kind, topic = "receipt", "orders received" if filing.taken else "guesses taken back"
            lead = f"You said no, so {guesses_in_words(gone)} will not count."
        elif talk:
            kind, topic = "receipt", "your note has gone to the GM"
            lead = f"{passed_on.pop()} No orders were taken from it, so nothing has changed."
        elif filing.taken:
            kind, topic, lead = "receipt", "orders received", "Your orders have arrived."
        elif self._has("STATUS") and not tried:
            kind, topic, lead = "status", "how you stand", "This is how you stand."
        else:
            kind, topic = "receipt", "no orders found"
            lead = "No orders were taken from your mail, so what is on file has not changed."
        filing.remarks += passed_on
        filing.cautions += [] if self._replaces_the_question else self.arrival.unanswered
        return receipt(
            desk,
            game,
            player,
            filing,
            kind=kind,
            topic=topic,
            lead=lead,
            doubts=[doubt.text for doubt in self.reading.doubts],
            answers=answers,
            boards=self._has("STATUS"),
            urging=not talk,
        )
