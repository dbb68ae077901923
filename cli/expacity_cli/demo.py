"""A first game against a bot, on a real server that only this machine can reach."""

from __future__ import annotations

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from expacity_engine.phrase import Phrase

from . import logins, screens, speech, terminal, turns
from .api import Api
from .commands.options import entropy
from .failures import Failure, NotReached, NotSignedIn
from .files import once_closed, write_private
from .session import RUNNING, Session

if TYPE_CHECKING:
    from expacity_engine.api_documents import GamesDoc, SignedInDoc


START_SECONDS = 120


def demo(
    bot: Annotated[str, typer.Option(metavar="LEVEL", help="easy, normal or hard.")] = "easy",
    new: Annotated[bool, typer.Option("--new", help="Give up the unfinished demo game.")] = False,
) -> None:
    """Learn the game against a bot, with no account and no set-up.

    \b
      expacity demo                   start a game, or go on with the last
      expacity demo --new --bot hard  start again, against a stronger bot

    With no terminal, bots play a whole game and the final board is printed.
    """
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if not terminal.attended():
        with _scratch_folder() as home, _session(home, bot, new) as session:
            terminal.tell(Phrase("There is no terminal to ask you at, so bots play both seats."))
            _play_out(session)
        return
    with _session(logins.folder() / "demo", bot, new) as session:
        from .prompt import Walk  # The help loads this module, and needs no prompt_toolkit.

        if Walk(session, teach=True).run():
            terminal.tell(Phrase("For a game with friends, see 'expacity new --help'."))
        else:
            terminal.tell(Phrase("Your game is kept. 'expacity demo' goes on with it."))


def _play_out(session: Session) -> None:
    while not turns.is_over(view := turns.await_turn(session)):
        turns.send(session, turns.hints(session)["hints"][0]["orders"])
    terminal.say(*screens.whole(view))


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """Windows ends the server at a stroke, and its web process has the files a moment longer."""
    folder = tempfile.mkdtemp(prefix="expacity-demo-")
    try:
        yield Path(folder)
    finally:
        once_closed(lambda: shutil.rmtree(folder))


@contextmanager
def _session(home: Path, bot: str, new: bool) -> Iterator[Session]:
    """A seat in the unfinished game under `home`, or in a new one."""
    speech.insist()  # The demo's account may be from before the shell's language was changed.
    terminal.tell(Phrase("Starting a server for the demo ..."))
    with _server(home) as url, closing(Api(url)) as api:
        _sign_in(api, home / "token")
        listed: GamesDoc = api.get("/games")
        game = next((game["id"] for game in listed["games"] if RUNNING(game)), None)
        if new or not game:
            wanted = {"invite": [f"bot:{bot}"], "on_timeout": "wait", "turn_time": "30d"}
            old, game = game, api.send("POST", "/games", wanted | {"entropy": entropy()})["id"]
            if old:
                api.send("POST", f"/games/{old}/cancel")
        yield Session(api, game)


def _sign_in(api: Api, file: Path) -> None:
    """The demo's player has no address, so no mail is ever written."""
    try:
        api.token = file.read_text(encoding="ascii", errors="ignore").strip()
        api.get("/me")
    except (FileNotFoundError, NotSignedIn):
        try:
            player: SignedInDoc = api.send(
                "POST", "/players", {"name": terminal.words(Phrase("player"))}
            )
        except Failure:
            raise Failure(
                Phrase("The demo has lost its token. Delete {home} to reset it.", home=file.parent)
            ) from None
        api.token = player["token"]
        write_private(file, player["token"])


@contextmanager
def _server(home: Path) -> Iterator[str]:
    """`expacity serve`, with none of the user's own settings."""
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    with socket.create_server(("127.0.0.1", 0)) as trial:
        port = trial.getsockname()[1]
    env = {
        key: value for key, value in os.environ.items() if not key.upper().startswith("EXPACITY_")
    }
    env |= {"EXPACITY_HOME": str(home), "EXPACITY_RATE_LIMITS": "off", "EXPACITY_TICK": "0.1"}
    command = [sys.executable, "-P", "-m", "expacity_cli", "serve", "--port", str(port)]
    log = home / "server.log"
    with log.open("wb") as out:
        process = subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=out
        )
    try:
        _await_start(process, port, log)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


def _await_start(process: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    said = log.read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
    raise NotReached(Phrase("The demo's server did not start. {said}", said=said))
