"""The client's login to the server on this machine. `init` makes it, and `serve` updates it."""

import os
from contextlib import closing
from urllib.parse import urlsplit

from expacity_server.host import open_host
from expacity_server.operations import founding
from expacity_server.settings import Settings

from .. import logins, terminal
from ..failures import Failure
from .opening import warn


def keep(server: str, token: str, name: str) -> None:
    former, former_token = logins.latest()
    logins.remember(server, token)
    terminal.tell(f"\nYou are signed in to {server} as {name}.")
    if former_token and former != server:
        terminal.tell(f"Your login to {former} is kept; EXPACITY_SERVER={former} uses it.")
    given = filter(os.environ.get, ("EXPACITY_SERVER", "EXPACITY_TOKEN"))
    warn(f"{each} is set, and is used in place of this login" for each in given)


def follow(settings: Settings, address: str, port: int) -> None:
    """Send the client here, if it is signed in to this very database at another port."""
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    try:
        _move(
            settings, f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        )
    except (Failure, OSError) as error:
        terminal.tell(f"Your 'expacity' commands may not find this server: {error}")


def _move(settings: Settings, url: str) -> None:
    server, token = logins.latest()
    if not token or server == url or urlsplit(server).scheme != "http":
        return
    with closing(open_host(settings)) as host, host.read() as tx:
        is_ours = founding.holder(tx, token) is not None
    if is_ours:
        logins.remember(url, token)
        logins.forget(server, token)
        terminal.tell(f"Your 'expacity' commands now go to {url}.")
