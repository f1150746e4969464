"""Putting guesses on file. Each has a stamp, so that the one sent last stands."""

from collections.abc import Callable, Collection, Container, Mapping

from sqlmodel import func, select

from pbmbot.games.communal.faults import faults
from pbmbot.games.communal.reader import Reading
from pbmbot.games.communal.rules import Guesses
from pbmbot.host.agenda import settle_doubts
from pbmbot.host.desk import Desk
from pbmbot.host.letters.receipts import Filing
from pbmbot.host.wording import words
from pbmbot.store.queries import orders_row
from pbmbot.store.records import stored_guesses
from pbmbot.store.tables import Game, Likely, Orders, Player, StoredMail

Stamp = list[int]
Shown = Mapping[int, str]
"""The likely guesses that a mail of ours showed the player."""


def enter(desk: Desk, game: Game, player: Player, reading: Reading, stamp: Stamp) -> Filing:
    """File guesses for the open round. They replace only the targets that they name."""
    state, filing, guesses = desk.state(game), Filing(), reading.guesses
    live = guesses.keys() & set(state.live[player.name])
    sure = {n: guess for n, guess in reading.orders.items() if n in live}
    likely = {n: guess for n, guess in _likely_in(reading, stamp).items() if n in live}
    taken = file(desk, player, state.round, sure, stamp)
    row = orders_row(desk.db, player, state.round)
    # Only a warning that the player is shown makes a guess faulty, so this gives nothing away.
    wanting = faults(state, player.name, row.by_target) if likely else {}
    filing.taken = taken | _file_likely(desk, row, likely, wanting)
    for number in sorted(guesses.keys() - live):
        why = "you are out of that word" if number in state.targets else "there is no such word"
        filing.remarks.append(f"{guesses[number]} (word {number}) does not count: {why}.")
    if overtaken := sorted(live - filing.taken):
        filing.remarks.append(f"For {words(overtaken)} you have since sent a guess, which stands.")
    filing.remarks += [
        f"{first} (word {number}) is not in the lexicon, so your reserve takes its place."
        for number, first in reading.passed_over.items()
        if number in filing.taken
    ]
    if filing.taken:
        row.provisional = reading.provisional or (row.provisional and not taken)
        _after_a_change(desk, game, player, taken)
    return filing


def keep(desk: Desk, player: Player, round: int, reading: Reading, stamp: Stamp) -> None:
    """File guesses for a later round. Its clues are not known, so none on file is faulty."""
    file(desk, player, round, reading.orders, stamp)
    row = orders_row(desk.db, player, round)
    gaps = reading.likely.keys() - row.by_target.keys()
    _file_likely(desk, row, _likely_in(reading, stamp), gaps)


def hold_back(desk: Desk, game: Game, player: Player) -> None:
    """The round is not to go ahead early, until the player sends orders again."""
    row = orders_row(desk.db, player, desk.state(game).round)
    row.provisional = True
    desk.db.add(row)


def likely_among(desk: Desk, game: Game, player: Player, shown: Shown) -> dict[int, Likely]:
    """Those of the guesses that are still unconfirmed, or waiting."""
    row = orders_row(desk.db, player, desk.state(game).round)
    both = ((int(n), Likely(*e)) for n, e in (*row.unconfirmed.items(), *row.waiting.items()))
    return {number: likely for number, likely in both if shown.get(number) == likely.word}


def confirm(desk: Desk, game: Game, player: Player, shown: Shown) -> None:
    """Make likely guesses sure. They count from when they first arrived."""
    taken, round = set(), desk.state(game).round
    for number, likely in likely_among(desk, game, player, shown).items():
        taken |= file(desk, player, round, {number: likely.word}, likely.stamp)
    _after_a_change(desk, game, player, taken)


def take_back(desk: Desk, game: Game, player: Player, shown: Shown) -> None:
    row = orders_row(desk.db, player, desk.state(game).round)
    _drop_likely(row, lambda number, likely: shown.get(number) == likely.word)
    _after_a_change(desk, game, player, ())


def stamp_of(mail: StoredMail) -> Stamp:
    return [int(mail.arrived.timestamp()), mail.id]


def stamp_for_now(desk: Desk) -> Stamp:
    """Later than every mail so far, and earlier than the next."""
    return [int(desk.now.timestamp()), desk.db.exec(select(func.max(StoredMail.id))).one() or 0]


def file(desk: Desk, player: Player, round: int, guesses: Guesses, stamp: Stamp) -> set[int]:
    """Mail is not always handled in the order in which it came, so each guess has a stamp."""
    row = orders_row(desk.db, player, round)
    newer = {n: guess for n, guess in guesses.items() if row.stamps.get(str(n), stamp) <= stamp}
    if newer:
        row.guesses = row.guesses | stored_guesses(newer)
        row.stamps = {**row.stamps, **{str(number): stamp for number in newer}}
        _drop_likely(row, lambda number, likely: number in newer and likely.stamp <= stamp)
        desk.db.add(row)
    return set(newer)


def _likely_in(reading: Reading, stamp: Stamp) -> dict[int, Likely]:
    return {n: Likely(x, reading.sentences.get(n, x), stamp) for n, x in reading.likely.items()}


def _file_likely(
    desk: Desk, row: Orders, likely: Mapping[int, Likely], wanting: Container[int]
) -> set[int]:
    """Those for the targets in `wanting` count at once, and the rest wait for a YES."""
    newer = {n: guess for n, guess in likely.items() if row.stamp_of(n) <= guess.stamp}
    counting = row.by_target
    for number, guess in newer.items():
        key = str(number)
        row.waiting = {n: other for n, other in row.waiting.items() if n != key}
        if counting.get(number) == guess.word:
            continue
        if number in wanting and row.guesses.get(key) != guess.word:
            row.unconfirmed = row.unconfirmed | {key: guess}
        else:
            row.waiting = row.waiting | {key: guess}
        desk.db.add(row)
    return set(newer)


def _drop_likely(row: Orders, goes: Callable[[int, Likely], bool]) -> None:
    row.unconfirmed, row.waiting = (
        {number: entry for number, entry in kind.items() if not goes(int(number), Likely(*entry))}
        for kind in (row.unconfirmed, row.waiting)
    )


def _after_a_change(desk: Desk, game: Game, player: Player, sure: Collection[int]) -> None:
    settle_doubts(desk, game, player, sure)
    game.news = True
    if game.held or game.early:
        desk.stir(game)
