"""A lock that stays is answered with 503, by every request and soon."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import requests

from expacity_server.games.clocks import WEB
from expacity_server.serving import THREADS
from expacity_server.store.database import Database
from tests.server.operations.tools import contents, sql
from tests.support.processes import until


@contextmanager
def locked(url):
    """As by someone who began a transaction in the database's own shell, and went to lunch."""
    with closing(Database(url)) as database, database.engine.connect() as shell:
        shell.exec_driver_sql("BEGIN IMMEDIATE" if database.is_sqlite else "BEGIN; LOCK TABLE game")
        yield


def await_heartbeat(host):
    """Even with no worker, `serve` writes one whenever its own /healthz answers."""
    newer, now = "SELECT 1 FROM heartbeat WHERE id = :web AND at > :now", time.time()
    until(lambda: sql(host, newer, web=WEB, now=now))


def test_far_more_requests_than_threads_all_get_503_and_change_nothing(club, server, database_url):
    game = club.game("ann", "bob")
    mover = club.mover(game)
    orders, before = mover.plain_turn(game), contents(club.host, but=["heartbeat"])
    server.env["EXPACITY_RATE_LIMITS"] = "off"
    server.start("--no-worker", "--workers", "1")

    def play(number):
        key = {"Idempotency-Key": str(number)}
        return server.call(mover.token, "POST", f"/games/{game}/orders", key, orders=orders)

    # If each waited in full, the last would wait for longer than `call` does.
    crowd = 14 * THREADS
    with locked(database_url), ThreadPoolExecutor(crowd) as pool:
        answers = pool.map(play, range(crowd))
        health = requests.get(f"{server.url}/healthz", timeout=60)
        assert {(each.status_code, each.headers["Retry-After"]) for each in answers} == {(503, "5")}
    assert health.status_code == (503 if club.host.database.is_sqlite else 200)
    await_heartbeat(club.host)  # The server writes again, so a late order would be in by now.
    assert contents(club.host, but=["heartbeat"]) == before
    assert (play(0).status_code, server.is_healthy()) == (200, True)
