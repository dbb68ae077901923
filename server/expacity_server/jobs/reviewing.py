"""Making the reviews that were asked for, one at a time, behind all live play.

Each runs in a process of its own, at a low priority. In a thread it would hold the interpreter
for ten seconds against every bot and mail.
"""

import json
import logging
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile

from sqlmodel import col

from expacity_engine.review.findings import METHOD, Finding

from ..games.match import Match
from ..host import Host, Transaction
from ..notices.kinds import ReviewMade
from ..store.log import DamagedLog
from ..store.tables import Player, Review
from ..times import DAY, MINUTE
from .due import RETRY_AFTER, next_due

COMMAND = (sys.executable, "-P", "-m", "expacity_engine.review")
LEASE = 30
"""Seconds for which other workers leave a review alone. The one that is on it renews that."""
YIELDS_FOR = 2 * MINUTE
"""How long a review gives way to waiting bots. A server may always have some."""
LONGEST = 15 * MINUTE
_LOOK_EVERY = 0.2

logger = logging.getLogger(__name__)


class _Failed(Exception):
    pass


def make_one(host: Host, stopping: threading.Event | None = None) -> bool:
    """Make the review that has waited longest. False when there is none, or no time for it."""
    with host.read() as tx:
        if not _next(tx):
            return False
    with host.write() as tx:
        if not (review := _next(tx)):
            return False
        _put_off(tx, review.game_id, LEASE)
    try:
        with host.read() as tx:
            bodies = [entry.body for entry in Match.load(tx, review.game_id).entries()]
        findings = _assessed(host, review.game_id, bodies, stopping or threading.Event())
        with host.write() as tx:
            if findings is None:
                _put_off(tx, review.game_id, 0)
            else:
                _finish(Match.load(tx, review.game_id), findings)
    except (_Failed, DamagedLog, OSError) as why:
        logger.error(
            "the review of game %s failed and will be tried again: %s", review.game_id, why
        )
        with host.write() as tx:
            wait = min(RETRY_AFTER * 2**review.failures, DAY)
            _put_off(tx, review.game_id, wait, failures=review.failures + 1)
    return True


def _next(tx: Transaction) -> Review | None:
    due = col(Review.due_at) <= tx.now
    found = tx.select(Review, due, order_by=[Review.due_at], limit=1, claim=tx.writing)
    gives_way = found and tx.now < found[0].asked_at + YIELDS_FOR and next_due(tx, "bot_at")
    return found[0] if found and not gives_way else None


def _put_off(tx: Transaction, game: str, seconds: float, **changes: int) -> None:
    is_unmade = col(Review.due_at).is_not(None)
    tx.update_all(Review, Review.game_id == game, is_unmade, due_at=tx.now + seconds, **changes)


def _assessed(
    host: Host, game: str, bodies: Sequence[str], stopping: threading.Event
) -> list[Finding] | None:
    """Run the review's process on a log. None if the worker stops first.

    It writes to files, since a pipe that is not read meanwhile would fill up and block it.
    """
    with TemporaryFile() as log, TemporaryFile() as found, TemporaryFile() as errors:
        log.write("\n".join(bodies).encode())
        log.seek(0)
        # In a session of its own, Ctrl-C reaches only us, and is not taken for its failure.
        process = subprocess.Popen(
            COMMAND, stdin=log, stdout=found, stderr=errors, start_new_session=True
        )
        try:
            if not _wait_for(host, game, process, stopping):
                return None
        finally:
            process.kill()
            process.wait()
        found.seek(0)
        errors.seek(0)
        if process.returncode:
            said = errors.read().decode(errors="replace")[-2000:]
            raise _Failed(f"its process ended with status {process.returncode}. {said}")
        findings: list[Finding] = json.load(found)
        return findings


def _wait_for(
    host: Host, game: str, process: subprocess.Popen[bytes], stopping: threading.Event
) -> bool:
    """Renew the lease until the process ends. False if the worker stops first."""
    renewed = host.clock()
    for _ in range(round(LONGEST / _LOOK_EVERY)):
        with suppress(subprocess.TimeoutExpired):
            process.wait(_LOOK_EVERY)
            return True
        if stopping.is_set():
            return False
        if abs(host.clock() - renewed) > LEASE / 3:
            with host.write() as tx:
                _put_off(tx, game, LEASE)
                renewed = tx.now
    raise _Failed(f"it took more than {LONGEST} seconds")


def _finish(match: Match, findings: list[Finding]) -> None:
    """If two workers have made it, the second finds no readers left."""
    tx = match.tx
    row = tx.get(Review, game_id=match.id)
    for reader in (tx.get(Player, id=each) for each in (row.readers if row else ())):
        if reader and reader.email:
            match.notify(reader, ReviewMade())
    made = {"method": METHOD, "findings": findings, "due_at": None, "failures": 0, "readers": []}
    tx.update_all(Review, Review.game_id == match.id, **made)
