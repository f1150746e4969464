"""The command line. Its modules parse, call and print, and import what is heavy when called."""

import os
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from pbmbot.cli import (
    evil,
    evil_serve,
    game,
    game_files,
    imports,
    league,
    offline,
    operating,
    player,
    read,
    running,
    setup,
)
from pbmbot.cli.common import group
from pbmbot.errors import PbmError

app = group("A play-by-mail host for word games.")
app.add_typer(setup.app)
app.add_typer(running.app)
app.add_typer(offline.app)
app.add_typer(read.app)
app.add_typer(league.app)
app.add_typer(operating.app)
game.app.add_typer(game_files.app)
game.app.add_typer(imports.games_app)
player.app.add_typer(imports.players_app)
app.add_typer(game.app, name="game")
app.add_typer(player.app, name="player")
app.add_typer(operating.outbox, name="outbox")
app.add_typer(operating.mail, name="mail")
evil.app.add_typer(evil_serve.app)
app.add_typer(evil.app, name="evil")


@app.callback()
def options(
    context: typer.Context,
    config: Annotated[
        Path,
        typer.Option(envvar="PBMBOT_CONFIG", metavar="FILE", help="The configuration."),
    ] = Path("pbmbot.toml"),
) -> None:
    context.obj = config


def main() -> None:
    """Run a command, and turn whatever a user can cause into one line."""
    # No matrix here is big enough for NumPy's threads, which take time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal's encoding lacks is no reason to fail.
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="pbmbot")
    except PbmError as error:
        sys.exit(" ".join(str(error).split()))
    except BrokenPipeError:
        # Keeps the interpreter from complaining as it flushes the closed pipe on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}." if error.filename else str(error))
