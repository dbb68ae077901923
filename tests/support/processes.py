"""Real processes on loopback."""

import io
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import requests

from expacity_cli.main import run

EXPACITY = str(Path(sys.executable).with_name("expacity"))


def free_port():
    """A port that the system gives to nobody else for a minute, though a server can ask for it.

    A connection that has just ended holds it. Or tests that run side by side could get the same.
    """
    with socket.create_server(("127.0.0.1", 0)) as trial:
        with socket.create_connection(trial.getsockname()):
            trial.accept()[0].close()
        return trial.getsockname()[1]


def until(condition, seconds=60):
    """Wait for another process to make something true, and give what `condition` gave."""
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "it did not happen in time"
        time.sleep(0.05)
    return result


def together(count, act):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(act, range(count)))


class Server:
    """`expacity serve`, which keeps its port and its home through restarts."""

    def __init__(self, home, **env):
        self.home, self.port, self.process = home, free_port(), None
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {"EXPACITY_HOME": str(home), "EXPACITY_TICK": "0.1", **env}
        self.log = home / "server.log"
        home.mkdir(parents=True, exist_ok=True)

    def start(self, *flags, own_group=False):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [EXPACITY, "serve", "--port", str(self.port), *flags],
                env=os.environ | self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=own_group,
            )
        until(self._has_started)
        return self

    def kill(self):
        """kill -9, with no chance to tidy up."""
        self.process.kill()
        self.process.wait()
        until(lambda: not self.is_healthy())

    def close(self):
        if self.process and self.process.poll() is None:
            self.process.terminate()
            self.process.wait()

    def admin(self, *words):
        """Run `expacity admin ...` with this server's settings."""
        command = [EXPACITY, "admin", *words]
        return subprocess.run(command, env=os.environ | self.env, capture_output=True, text=True)

    def add_player(self, name):
        """The token of a new player at NAME@example.org. A process would take a second to start."""
        with patch.dict(os.environ, self.env), redirect_stdout(io.StringIO()) as out:
            assert run(["admin", "add-player", name, f"{name}@example.org"]) == 0
        return out.getvalue().strip()

    def call(self, token, method, path, headers=(), **body):
        headers = dict(headers, Authorization=f"Bearer {token}")
        url = f"{self.url}/api/v1{path}"
        return requests.request(method, url, json=body or None, headers=headers, timeout=60)

    def is_healthy(self):
        try:
            return requests.get(f"{self.url}/healthz", timeout=10).ok
        except requests.RequestException:
            return False

    def _has_started(self):
        assert self.process.poll() is None, self.log.read_text()
        return self.is_healthy()
