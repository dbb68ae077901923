"""Taking turns between the processes that write to one SQLite file, by two locks of our own.

The writer's lock is held until COMMIT has returned. SQLite lets go of its own lock earlier, before
the checkpoint that a commit may set off. Up to 3.51.2, a write that meets a checkpoint can corrupt
the file (sqlite.org/wal.html#walresetbug), and this keeps the two apart. Our only other checkpoint
comes as the last connection closes, and for that SQLite shuts all others out itself.

The turnstile makes it fair. Whoever finds a lock taken sleeps and tries again, and a busy process
has always taken it anew by then. Here the one who waits holds the turnstile, so they are next.
"""

import os
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import sqlalchemy as sa

from .disk import try_lock
from .faults import Busy

POLL_SECONDS = 0.001


def sole_writer(database: Path, deadline: float) -> ExitStack:
    """Hold this from before BEGIN until after COMMIT. The deadline is by `time.monotonic`."""
    with ExitStack() as writing, ExitStack() as waiting:
        with suppress(OSError):  # It is only a courtesy.
            _lock(waiting, database, "turnstile", deadline)
        try:
            _lock(writing, database, "writer", deadline)
        except OSError as error:
            raise sa.exc.OperationalError(None, None, error) from error
        return writing.pop_all()


def _lock(holder: ExitStack, database: Path, name: str, deadline: float) -> None:
    file = _open(f"{database}-{name}", like=database)
    holder.callback(os.close, file)
    while not try_lock(holder, file):
        if time.monotonic() > deadline:
            raise Busy.with_a_writer()
        time.sleep(POLL_SECONDS)


def _open(path: str, like: Path) -> int:
    with suppress(FileNotFoundError):
        return os.open(path, os.O_RDONLY)
    file = os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
    if sys.platform != "win32":
        with suppress(OSError):  # A command run as root must not shut the server out.
            os.fchown(file, like.stat().st_uid, -1)
    return file
