"""Which seats a letter is for, and what it says for each.

A heading sends what follows to another game, or to another player. It only ever chooses among the
seats at the writer's own address.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pbmbot.games.communal.reader import Context, Doubt, Reading, read_orders
from pbmbot.host.desk import Desk
from pbmbot.host.inbox.arrival import Arrival
from pbmbot.host.inbox.said import context_of, lexicon_of, names_at
from pbmbot.host.play.filing import Shown
from pbmbot.host.play.members import nicknames_of
from pbmbot.lines import Letter
from pbmbot.replies import shapes
from pbmbot.replies.commands import Candidate
from pbmbot.replies.headings import Headings, Section
from pbmbot.replies.manners import Manners, signers
from pbmbot.reports.views import quoted
from pbmbot.store.queries import all_games, folded, game_of, seats_at
from pbmbot.store.tables import Game, Outgoing, Player

MOST_SECTIONS = 30
_MINE = "mine"
_FOR_PRINT = ("PRESS", "STATEMENT")


@dataclass(frozen=True)
class Writer:
    """What is known of a letter's writer, apart from its headings."""

    seats: Sequence[Player]
    seat: Player | None = None
    """The one that the thread or a key points to."""
    game: Game | None = None
    """The one that the subject or the thread points to."""
    answered: Outgoing | None = None
    answered_text: str = ""
    member: int | None = None
    """Whom the GM says that it is from."""
    shown: Shown = field(default_factory=dict)
    """The guesses that `seat` was asked about."""


@dataclass(frozen=True)
class Part:
    """What a letter says for one seat."""

    seat: int
    reading: Reading
    candidates: Sequence[Candidate] = ()
    certain: bool = True
    """Otherwise it is one of several seats that the same words could be for."""
    refused: str = ""
    """The game that it was written for, if the writer has no seat there."""


def read_parts(
    desk: Desk, writer: Writer, letter: Letter, candidates: Sequence[Candidate]
) -> list[Part]:
    """`letter` is without the candidates' lines. There is always at least one part."""
    return _Sorter(desk, writer, candidates, letter).parts()


def read_for(arrival: Arrival, player: Player) -> dict[int, Reading]:
    """By seat: what the mail would say if it came from that player's address."""
    desk, said = arrival.desk, arrival.said
    seats = seats_at(desk.db, player.address) if player.address else [player]
    writer = Writer(seats, player, None, arrival.sender.answered, said.answered)
    parts = read_parts(desk, writer, said.rest, ())
    return {part.seat: part.reading for part in parts if part.certain}


def _context_for(desk: Desk, player: Player, writer: Writer) -> Context:
    answered, round = writer.answered, game_of(desk.db, player).round
    own = answered and answered.player_id == player.id and answered.round == round
    return replace(
        context_of(desk, player),
        mend=answered.mend if answered and own else None,
        shown=writer.shown if player is writer.seat else {},
        answered=writer.answered_text,
    )


class _Sorter:
    def __init__(
        self, desk: Desk, writer: Writer, candidates: Sequence[Candidate], letter: Letter
    ) -> None:
        self.desk, self.writer, self.candidates, self.letter = desk, writer, candidates, letter
        self.games = {game.folded: game for game in all_games(desk.db)}
        self.people = _people(desk, writer.seats)
        signed = signers(letter.fresh, self.people) if self.people and not writer.member else []
        signer = next(filter(None, (self.people.get(folded(name)) for name in signed[::-1])), None)
        self.member = writer.member or (writer.seat.member_id if writer.seat else signer)
        self.usual = self.seats_for(writer.game, None) or self.seats_for(None, None)
        """The seats that the letter is for where it has no heading."""
        if signer and signer != self.member:
            # One of a couple has answered the other's mail, with guesses for either.
            self.usual = [*self.usual, *self.seats_for(writer.game, signer, hint=False)]
            self.usual = list({seat.id: seat for seat in self.usual}.values())
        names = {*self.games, *self.people, *([_MINE] if self.people else [])}
        writers = " ".join([letter.writer, *(seat.name for seat in writer.seats)])
        self.headings = Headings(names, lexicon_of(desk, writer.seats), writers)

    def parts(self) -> list[Part]:
        letter = self.letter
        given = {
            c.places[0]: folded(c.call.arguments["name"])
            for c in self.candidates
            if c.call and c.name == "GAME"
        }
        choice = given or len(self.games) > 1 or self.people
        press = {c.places[0] for c in self.candidates if c.name in _FOR_PRINT}
        first, *headed = (
            self.headings.sections(letter, given, press) if choice else [Section(letter)]
        )
        addressed = list(self.addressed(headed[:MOST_SECTIONS]))
        if not addressed:
            return self.give(self.unheaded(letter), self.candidates)
        if all(seats == self.usual for _, seats, _ in addressed):
            return self.give(self.read(letter, self.usual), self.candidates)

        parts: list[Part] = []
        for section, seats, name in addressed:
            found = self.read(section.letter, seats) or self.refused(section.letter, name)
            if section is headed[0] and section.in_passing and not _has_guesses(found):
                whole = replace(first.letter, lines=first.letter.lines + section.letter.lines)
                found = self.read_all(whole, seats) or self.refused(whole, name)
                if len(headed) == 1:
                    return self.give(found, self.candidates)
                first = Section(Letter())
            parts += self.give(found, [c for c in self.candidates if c.places[0] in section.places])
        placed = {place for section, _, _ in addressed for place in section.places}
        above = [c for c in self.candidates if c.places[0] not in placed]
        # What stands above the headings is for the seats that none of them names.
        named = {seat.id for _, seats, _ in addressed for seat in seats}
        self.usual = [seat for seat in self.usual if seat.id not in named] or self.usual
        opening = self.give(self.unheaded(first.letter), above)
        parts = [part for part in parts if part.candidates or _says_something(part)] or parts[:1]
        if not _has_guesses(opening):
            # Greetings and talk above the first heading need no receipt of their own.
            wanted = above or any(part.seat == opening[0].seat for part in parts)
            to = opening[0] if wanted and opening[0].certain else parts[0]
            opening = [replace(opening[0], seat=to.seat, certain=to.certain)]
        return _merged([*opening, *parts])

    def addressed(self, sections: Sequence[Section]) -> Iterator[tuple[Section, list[Player], str]]:
        """Each with its seats and its game's name. A heading holds until another of its kind."""
        game, person = self.writer.game.folded if self.writer.game else "", None
        named = {self.people.get(name) for section in sections for name in section.names}
        others = set(self.people.values()) - named
        mine = others.pop() if len(others) == 1 else self.member
        for section in sections:
            people = {self.people[name] for name in section.names if name in self.people}
            games = {n for n in section.names if n in self.games or not (people or n == _MINE)}
            if _MINE in section.names and not people:
                people, person = {mine} if mine else set(), None
            game = next(iter(games)) if len(games) == 1 else "" if games else game
            person = next(iter(people)) if len(people) == 1 else None if people else person
            if game and game not in self.games:
                yield section, [], game
                continue
            seats = self.seats_for(
                self.games.get(game),
                person,
                hint=len(games | people) < 2 or len(games) == len(people),
            )
            if people and not games and not any(seat.member_id == person for seat in seats):
                seats = self.seats_for(None, person)
            yield section, seats, self.games[game].name if game else ""

    def seats_for(
        self, game: Game | None, person: int | None, *, hint: bool = True
    ) -> list[Player]:
        """One seat, unless nothing tells several apart. `hint` lets the thread choose."""
        db, known = self.desk.db, self.writer.seat if hint else None
        seats = [seat for seat in self.writer.seats if game is None or seat.game_id == game.id]
        named = [s for s in seats if s.member_id == (person or (hint and self.member))]
        seats = named or seats
        if known and known in seats:
            return [known]
        current = [s for s in seats if not (s.resigned or game_of(db, s).finished)]
        running = [seat for seat in current if game_of(db, seat).round]
        return running or current[-1:] or seats[-1:]

    def read(self, letter: Letter, seats: Sequence[Player]) -> list[Part]:
        return [
            Part(
                seat.id,
                read_orders(letter, _context_for(self.desk, seat, self.writer)),
                certain=len(seats) == 1,
            )
            for seat in seats
        ]

    def read_all(self, letter: Letter, seats: list[Player]) -> list[Part]:
        """“These are for Ivy” may stand below the guesses, or above another game's filled form."""
        found = self.read(letter, seats)
        return [replace(p, reading=replace(p.reading, form_round=None)) for p in found]

    def unheaded(self, letter: Letter) -> list[Part]:
        game, parts = self.writer.game, self.read(letter, self.usual)
        if game and not self.writer.seat and not self.seats_for(game, None):
            return self.refused(letter, game.name) if _has_guesses(parts) else parts
        if _has_guesses(parts) and (mention := self.sign_of_another_seat(letter)):
            return [replace(p, reading=_unsure(p.reading, mention)) for p in parts]
        return parts

    def sign_of_another_seat(self, letter: Letter) -> str | None:
        """A line above the guesses that names another of the writer's games, or another player."""
        db, fresh = self.desk.db, letter.fresh
        games = {game_of(db, seat).folded for seat in self.writer.seats if game_of(db, seat).round}
        games -= {game_of(db, seat).folded for seat in self.usual}
        manners = Manners(letter.writer, *(seat.name for seat in self.usual))
        last = max((at for at, text in enumerate(fresh) if shapes.is_listed(text)), default=None)
        for text in fresh[:last][:MOST_SECTIONS]:
            if manners.is_polite(text) or shapes.is_entries(text):
                continue
            if text.endswith(":") and len(text) < 40 and text[:-1] in names_at(self.desk).players:
                return text
            if self.headings.points_elsewhere(text):
                return text
            if not shapes.is_listed(text) and games.intersection(self.headings.named_in(text)):
                return text
        return None

    def refused(self, letter: Letter, name: str) -> list[Part]:
        """Words for a game in which the writer has no seat go to the GM, whole."""
        (part,) = self.read(letter, self.usual[:1])
        why = f"Your guesses were not taken, since this address has no seat in {quoted(name, 60)}."
        doubts = [Doubt(why)] if part.reading.guesses else []
        notes = "\n".join([f"{name}:", *letter.fresh]) if letter.fresh else ""
        return [replace(part, reading=Reading(doubts=doubts, notes=notes), refused=name)]

    def give(self, parts: list[Part], candidates: Sequence[Candidate]) -> list[Part]:
        """Each part with the commands. Another game's press is a note, as all its section is."""
        given = []
        for part in parts:
            theirs = [c for c in candidates if c.name in _FOR_PRINT and self.is_astray(c, part)]
            if theirs:
                notes = [part.reading.notes or f"{part.refused}:", *(c.line for c in theirs)]
                part = replace(part, reading=replace(part.reading, notes="\n".join(notes)))
            given.append(replace(part, candidates=[c for c in candidates if c not in theirs]))
        return given

    def is_astray(self, candidate: Candidate, part: Part) -> bool:
        """Whether it stands in the section of a game that is not the part's."""
        lines = self.letter.lines[: max(0, candidate.places[0])]
        above = next((line for line in reversed(lines) if line.text), None)
        return bool(part.refused) or above in part.reading.elsewhere


def _people(desk: Desk, seats: Sequence[Player]) -> dict[str, int]:
    """Where several people share an address: the member whom each name stands for.

    A first name or a nickname counts if only one of them has it.
    """
    members = {seat.member_id for seat in seats}
    if len(members) < 2:
        return {}
    short = {(seat.folded.split()[0], seat.member_id) for seat in seats}
    short |= {(folded(name), member) for member in members for name in nicknames_of(desk, member)}
    owners = Counter(name for name, _ in short)
    whole = {seat.folded: seat.member_id for seat in seats}
    return {name: member for name, member in short if owners[name] == 1} | whole


def _has_guesses(parts: Sequence[Part]) -> bool:
    return any(p.reading.guesses or p.reading.doubts for p in parts)


def _says_something(part: Part) -> bool:
    return bool(_has_guesses([part]) or part.reading.notes or part.reading.checks)


def _unsure(reading: Reading, sentence: str) -> Reading:
    sentences = dict.fromkeys(reading.orders, sentence) | reading.sentences
    return replace(reading, orders={}, likely=reading.orders | reading.likely, sentences=sentences)


def _merged(parts: Sequence[Part]) -> list[Part]:
    """One part for each seat. For any one target, the later section stands."""
    merged: dict[tuple[int, bool], Part] = {}
    for part in parts:
        if earlier := merged.get(key := (part.seat, part.certain)):
            candidates = [*earlier.candidates, *part.candidates]
            part = replace(
                part, reading=_joined(earlier.reading, part.reading), candidates=candidates
            )
        merged[key] = part
    return list(merged.values())


def _joined(first: Reading, then: Reading) -> Reading:
    given = then.orders.keys() | then.likely.keys()
    return Reading(
        orders={n: g for n, g in first.orders.items() if n not in given} | then.orders,
        likely={n: g for n, g in first.likely.items() if n not in given} | then.likely,
        sentences=first.sentences | then.sentences,
        passed_over=first.passed_over | then.passed_over,
        doubts=[*first.doubts, *then.doubts],
        checks=(*first.checks, *then.checks),
        notes=f"{first.notes}\n{then.notes}".strip(),
        provisional=first.provisional or then.provisional,
        tentative=first.tentative or then.tentative,
        courtesy=first.courtesy or then.courtesy,
        form_round=first.form_round,
    )
