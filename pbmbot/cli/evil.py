"""`pbmbot evil`: the second game, and its solver."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from pbmbot.cli.common import Json, group
from pbmbot.errors import PbmError, nearest

app = group("Evil Wordle, after evilwordle.com: play it or solve it.")

Fresh = Annotated[
    bool, typer.Option("--fresh", help="Work it all out, without the shipped opener table.")
]


@app.command()
def play(
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Makes the host's choices repeatable.")
    ] = None,
) -> None:
    """Play against a host that drags the game out, and see where you lost a turn."""
    from pbmbot.cli.evil_play import play_game

    _load_solver()
    play_game(seed)


@app.command()
def analyse(
    rows: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GUESS:MARKS]...",
            help="The rows so far, such as METER:.GY.. (G green, Y yellow, a full stop grey).",
        ),
    ] = None,
    guess: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="A guess to value. May be repeated.")
    ] = None,
    every_guess: Annotated[bool, typer.Option("--all", help="Value every legal guess.")] = False,
    odds: Annotated[
        bool, typer.Option("--odds", help="Add the odds against a random answer.")
    ] = False,
    fresh: Fresh = False,
    as_json: Json = False,
) -> None:
    """Value a position, or guesses in it."""
    from pbmbot.cli.evil_output import print_analysis, progress_report
    from pbmbot.games.evil.positions import read_position

    position = read_position(rows or ())
    _load_solver()
    from pbmbot.games.evil import analysis

    guesses = [word.strip().upper() for word in guess or ()]
    question = analysis.Question(position, guesses, every_guess, odds, fresh)
    with progress_report() as progress:
        found = analysis.analyse(question, progress)
    if as_json:
        print(json.dumps(found.as_json()))
    else:
        print_analysis(found)


@app.command()
def tree(
    opener: Annotated[str, typer.Argument(metavar="OPENER", help="The first guess.")],
    as_json: Json = False,
) -> None:
    """Print a whole strategy that achieves an opener's worst case."""
    from pbmbot.cli.evil_output import print_strategy
    from pbmbot.games.evil.rules import refusal
    from pbmbot.games.evil.strategy import strategy_for

    opener = opener.strip().upper()
    if reason := refusal(opener, ()):
        raise PbmError(reason)
    _load_solver()
    from pbmbot.games.evil.solver import Solver

    strategy = strategy_for(Solver.standard().position(), opener)
    if as_json:
        print(json.dumps(strategy.as_json()))
    else:
        print_strategy(strategy)


@app.command()
def openers(
    within: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only those sure to win within N turns.")
    ] = None,
    answers: Annotated[bool, typer.Option("--answers", help="Only possible answers.")] = False,
    sort: Annotated[
        str,
        typer.Option(
            metavar="KEY",
            help="turns, word, exact2 to exact4, estimate2 to estimate4, "
            "site (estimate3 + 2 x estimate4) or site-stated (2 x estimate3 + estimate4).",
        ),
    ] = "turns",
    top: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N.")] = None,
    fresh: Fresh = False,
    restart: Annotated[
        bool, typer.Option("--restart", help="With --fresh: drop an interrupted run's results.")
    ] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV alone.")] = False,
    as_json: Json = False,
) -> None:
    """List the openers, with their worst cases and their odds."""
    from pbmbot.cli.evil_output import print_openers, progress_report
    from pbmbot.games.evil import openers as table
    from pbmbot.games.evil.adversary import require_solver
    from pbmbot.games.words.lists import word_list

    if as_csv and as_json:
        raise typer.BadParameter("Choose either --csv or --json.")
    if restart and not fresh:
        raise typer.BadParameter("--restart goes with --fresh.")
    if sort not in table.ORDERS:
        raise PbmError(f"Openers cannot be sorted by {sort!r}.{nearest(sort, table.ORDERS)}")
    require_solver()
    words = word_list("evil-answers" if answers else "evil-guesses")
    if fresh:
        _load_solver()
        from pbmbot.games.evil.census import Census

        census = Census(within, odds=within is None or sort in table.ODDS_ORDERS)
        with progress_report() as progress:
            found = census.take(words, progress, restart)
    else:
        found = [table.shipped()[word] for word in words]
    found = table.ranked((o for o in found if within is None or o.turns <= within), sort)[:top]
    if as_json:
        print(json.dumps([opener.as_json() for opener in found]))
    elif as_csv:
        print(table.HEADER, *map(table.to_line, found), sep="\n")
    else:
        print_openers(found, estimates=sort.startswith(("site", "estimate")))


def _load_solver() -> None:
    from pbmbot.games.evil.adversary import require_solver

    require_solver()
    with _out_of_the_collectors_way():
        import pbmbot.games.evil.solver  # noqa: F401


@contextmanager
def _out_of_the_collectors_way() -> Iterator[None]:
    """Numba's objects last until exit, and sifting them for garbage costs more than a search."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
