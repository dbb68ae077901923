"""Servers to measure, as processes on loopback."""

import os
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support.processes import Server, free_port, until


@contextmanager
def serving(stock, *flags):
    """`expacity serve` on a stock of games, with the settings that a host gets unasked."""
    server = Server(stock.home, EXPACITY_DATABASE_URL=stock.url, EXPACITY_TICK="")
    with closing(server):
        yield server.start(*flags)


@contextmanager
def listening(*command, **env):
    """The port of a peer's process, which is told it as `PORT`."""
    port = free_port()
    with subprocess.Popen(command, env=os.environ | env | {"PORT": str(port)}) as process:

        def answers():
            assert process.poll() is None, f"{command} has stopped"
            with socket.socket() as trial:
                return trial.connect_ex(("127.0.0.1", port)) == 0

        try:
            until(answers)
            yield port
        finally:
            process.terminate()


def processes(server):
    """The folders in /proc of `serve` and its web processes."""
    pid = server.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [Path(f"/proc/{each}") for each in (pid, *children)]


def processor_seconds(server):
    """What they have used so far, by the clocks that `clock_getcpuclockid` would name."""
    return sum(time.clock_gettime(~int(it.name) << 3 | 2) for it in processes(server))
