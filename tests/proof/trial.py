"""One run of the proof, from the first game to the verdict.

What runs (`site`, `tables`)
    Two `serve --no-worker` and two `worker` processes share one database, an SMTP server and a
    Dovecot, all on loopback. Whatever dies is started again. Twenty tables play one 10-tile game
    after another, some with a bot. Seventeen move only once their turn mail has come, and three
    wait for no mail. Six games in ten have turns of 5 seconds. Most requests are retried under
    their `Idempotency-Key`, and some are repeated after their answer. The rest, and all forms,
    carry a `version`, and are given up if no answer comes.

The faults (`storm`)
    - kill -9 of a web process: at any moment, during an order, and right after its answer.
    - kill -9 of a worker: at any moment, as the relay takes a mail, and before a reply is flagged.
    - Both web processes stay down for longer than a turn, while the workers run.
    - PostgreSQL stops at once and recovers, or is read-only for a spell.
    - SMTP and IMAP each hang, refuse and vanish. SMTP also defers, and runs out of quota.
    - The database's file system is filled until a request gets 503.
    - The servers' clock steps forward and back, by 20 seconds and by an hour.
    A quota or a full disk counts only if something was refused. The seed fixes the faults' order
    and the players' dice, but not the deal or the timing, so no two runs are alike.

What is checked (`audit`, `fairness`, `syncing`)
    - Each log is the players' own list of orders. An acknowledged message is there once, and one
      that got no answer is there once and whole, or not at all.
    - An acknowledged plan was played whole if it fitted, and no other plan was.
    - A repeated key gets the same answer, and no game exists that nobody was told of.
    - Every turn's mail and every result arrived, and every reply got one answer. A second copy of
      a mail has the same `Message-ID`, and each link that a player follows works.
    - Every game finishes, and its record verifies against its commitment and every fingerprint.
    - `admin check` is clean, no request got 500, and no log holds a traceback.
    - On SQLite, the write-ahead log is written, then synced, and only then does the answer leave.
    - From being told to being timed out, less the time in which no web process would write, each
      player had their turn's time. A run that judges no timeout fails. Doubt goes to the server:
      a slow answer counts as service, and a timeout may be seen late, so a turn that is only a
      little short can pass. The summary says how many were close.

`sabotage` has the ways to break the server, and `test_proof` expects a finding from each.
"""

import threading
import time
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from expacity_server.store.database import Database
from tests.proof import audit, fairness
from tests.proof.site import Site
from tests.proof.storm import KILLS, OUTAGES, Storm
from tests.proof.tables import Table
from tests.support.processes import until

STANDSTILL = 300
"""Seconds without progress, once the faults are over, after which something counts as stuck."""


@dataclass(frozen=True)
class Plan:
    """The defaults are the full form. Times are in seconds, and shares run from 0 to 1."""

    seed: int = 1
    postgresql: bool = False
    sabotage: str | None = None

    tables: int = 20
    patient_tables: int = 17
    tiles: int = 10
    thinking: float = 0.3
    bots: float = 0.3
    takes: float = 0.3
    by_mail: float = 0.4
    by_page: float = 0.4
    plans: float = 0.2
    repeats: float = 0.2
    without_key: float = 0.2

    short_turns: float = 0.6
    turn_time: int = 5
    """Of the games with short turns."""
    sleeps: float = 0.1
    """The chance before each order that its player sleeps through the rest of a short turn."""

    faults: int = 150
    """The storm goes on until there have been so many of all kinds, and so many `kills`."""
    kills: int = 0
    moments: tuple[str, ...] = KILLS
    between_kills: float = 2
    """At most; the next kill comes sooner once a dozen mails have gone."""
    lull: float = 8
    """After each round of kills. Every restart gives time back, so clocks hardly run among them."""
    aiming: float = 1
    """How long an aimed kill is awaited before another is made; it stays armed."""
    outages: tuple[str, ...] = OUTAGES
    outage: float = 2
    outages_recur: bool = True
    steps: tuple[int, ...] = (+20, -20, +3600, -3600)
    dozing: float = 2
    """How long an outage of the web, or a step of the clock, waits for a player to fall asleep."""
    long_hang: float = 35
    """Longer than the workers wait for a mail server, and with no kill to cut it short."""
    least: tuple[tuple[str, int], ...] = (
        ("orders acknowledged by mail", 1),
        ("orders acknowledged on a page", 1),
        ("plans acknowledged", 1),
        ("turns slept through", 1),
    )
    """The storm does not end before the tally has reached these numbers."""


class Verdict(NamedTuple):
    findings: list[str]
    faults: Counter
    tally: Counter


def prove(plan, launcher, logs):
    """Play through a storm, finish the games in peace, and check everything."""
    calm, stopping = threading.Event(), threading.Event()
    with closing(Site(launcher, logs, postgresql=plan.postgresql, sabotage=plan.sabotage)) as site:
        until(lambda: all(service.is_up() for service in (*site.webs, *site.workers)), 120)
        tables = [Table(site, plan, number, calm, stopping) for number in range(plan.tables)]
        for table in tables:
            table.start()
        try:
            Storm(site, plan).blow()
            _while_moving(lambda: [what for what, n in plan.least if site.tally[what] < n])
            site.mend()
            calm.set()
            _while_moving(lambda: any(t.is_alive() for t in tables) and site.tally.total())
        finally:
            stopping.set()
            for table in tables:
                table.join()
        return Verdict(list(_findings(site, plan, tables)), site.faults, site.tally)


def _while_moving(work_left):
    """Wait until there is no work left, or it has stopped changing."""
    last, since = None, time.monotonic()
    while (left := work_left()) and time.monotonic() - since < STANDSTILL:
        if left != last:
            last, since = left, time.monotonic()
        time.sleep(0.1)


_MAILS = """
SELECT delivery.id, game_id, secret, kind, turn, status FROM delivery
JOIN notice ON notice.id = notice_id LEFT JOIN reply_secret ON delivery_id = delivery.id
"""


def _findings(site, plan, tables):
    ledgers = [ledger for table in tables for ledger in table.ledgers]
    outbox = defaultdict(list)
    with closing(Database(site.database_url)) as database:

        def rows(query):
            with database.read() as connection:
                return connection.execute(sa.text(query)).all()

        _while_moving(lambda: rows("SELECT id FROM delivery WHERE status = 'queued' ORDER BY id"))
        for row in rows(_MAILS):
            outbox[row.game_id].append(row)
        games = {row.id for row in rows("SELECT id FROM game")}
    for table in tables:
        yield from table.client.complaints
    for game in games - {ledger.game for ledger in ledgers}:
        yield f"{game}: nobody was told of this game"
    outages = site.lookout.outages()
    for ledger in ledgers:
        findings = list(audit.check_game(ledger, site.post, outbox[ledger.game]))
        if ledger.record:
            timeouts = list(fairness.timeouts(ledger, site.post, outages))
            findings += fairness.check_timeouts(timeouts)
            _count(site, ledger, timeouts)
        yield from (f"{ledger.game}: {finding}" for finding in findings)
    if plan.short_turns and not site.tally["timeouts judged"]:
        yield "nobody was timed out, so no timeout could be judged"
    status, output = site.command("admin", "check")
    if status:
        yield f"admin check: {output}"
    yield from audit.check_logs(site.logs)


def _count(site, ledger, timeouts):
    mails = site.post.by_game[ledger.game]
    site.count("games finished")
    site.count("timeouts judged", len(timeouts))
    site.count("timeouts judged across an outage", sum(each.lost > 0 for each in timeouts))
    spare = [each.had - each.turn_time for each in timeouts]
    site.count("timeouts judged with under 2 s to spare", sum(seconds < 2 for seconds in spare))
    for turn in ledger.turns():
        site.count(f"turns finished by a {turn.events[-1]['by']}")
    site.count("turns announced by mail", len(site.post.distinct(ledger.game, "turn")))
    site.count("mails delivered", len(mails))
    site.count("mails that were a second copy", len(mails) - len({mail.id for mail in mails}))
