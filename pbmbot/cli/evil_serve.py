"""`pbmbot evil serve`: Evil Wordle in the browser."""

import socket
import sys
from contextlib import suppress
from importlib.util import find_spec
from typing import Annotated

import typer

from pbmbot.cli.common import group
from pbmbot.errors import PbmError

app = group()

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@app.command()
def serve(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="With 0, any port that is free.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="H", help="The address to listen on. 0.0.0.0 lets others in.")
    ] = "127.0.0.1",
    no_analysis: Annotated[
        bool,
        typer.Option("--no-analysis", help="Serve nothing that would solve the communal game."),
    ] = False,
    open_browser: Annotated[bool, typer.Option("--open", help="Open it in a browser.")] = False,
) -> None:
    """Serve the game, the analysis and the openers as web pages."""
    if not all(map(find_spec, ("numba", "starlette", "uvicorn"))):
        raise PbmError(
            "The web pages need Starlette, Uvicorn and Numba: "
            "run pip install '.[web]' in the pbmbot checkout."
        )
    from pbmbot.host.worker import WorkerError
    from pbmbot.web import app as web
    from pbmbot.web.site import Site

    site = Site(analysis=not no_analysis)
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        try:
            print("Loading the solver. The first time, it has to be compiled.", file=sys.stderr)
            site.warm_up()
            address = _address(listener)
            print(f"Evil Wordle is at {address} until you press Ctrl-C.", flush=True)
            if open_browser:
                _open(address)
            web.serve(site, listener)
        except WorkerError as error:
            raise PbmError(f"The solver did not load. {error} Try pbmbot evil play.") from None
        finally:
            site.stop()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]") or "127.0.0.1", port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise PbmError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host."
        ) from None


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = _EVERY_ADDRESS.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _open(address: str) -> None:
    """In a thread, because opening some browsers lasts until they are closed."""
    import threading
    import webbrowser

    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
