"""The scheduler's work: sending mail, and playing for people whose time is up."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from expacity_server.games import clocks
from expacity_server.games.match import Match
from expacity_server.store.tables import Delivery, Game, StoredNotice
from tests.benchmarks import load
from tests.benchmarks.figures import Figure, interleaved
from tests.benchmarks.load import Http, sending
from tests.benchmarks.servers import serving
from tests.benchmarks.stock import Stock, single_orders
from tests.support.outbox import send_due

PLAYED = 30
PLAYERS = 4
PAUSE = 0.2
"""Seconds for which each of those players thinks between two orders."""
LONGEST = 3600


def mail(size, folder):
    """Turn mails from the middle of a game, written and put in a Maildir."""
    with closing(Stock(folder)) as stock:

        def send():
            tables = stock.tables(size.tables, played=PLAYED)
            with stock.host.write() as tx:
                for table in tables:
                    clocks.announce_turn(Match.load(tx, table.game))
            start = time.perf_counter()
            while send_due(stock.host):
                pass
            elapsed = time.perf_counter() - start
            assert stock.count(Delivery, Delivery.status != "sent") == 0
            return len(tables) / elapsed

        rate = interleaved({"ours": send}, size.rounds)["ours"]
    yield Figure("turn mails, from one process", "/s", rate)


def deadlines(size, folder):
    """How long deadlines that fall due together take, mail and all, and how players fare."""
    with closing(Stock(folder)) as stock, ThreadPoolExecutor() as threads:
        stock.tables(size.deadlines, played=PLAYED)
        is_late = Game.turn == PLAYED + 1, Game.id.not_in(stock.models.values())
        with serving(stock) as server:
            calm = load.run(_players(stock, server, 1), 2 * size.seconds, pause=PAUSE)
            players = _players(stock, server, 16)
            with stock.host.write() as tx:
                tx.update_all(Game, *is_late, deadline=tx.now, timeout_at=tx.now)
            clearing = threads.submit(_seconds_until_clear, stock, is_late)
            busy = load.run(players, pause=PAUSE, stop=clearing.done)
            played, sent = clearing.result()
    yield Figure(f"{size.deadlines:,} deadlines played, and their mail sent", "s", sent)
    yield Figure("  played", "s", played)
    yield Figure("  a player's order meanwhile, median", "ms", busy.p50, "before", calm.p50)
    yield Figure("  p99", "ms", busy.p99, "before", calm.p99)
    yield Figure("  worst", "ms", busy.worst, "before", calm.worst)


def _players(stock, server, games):
    """Each plays the first turns of so many games, and stops short of those that are late."""
    players = [Http(server.port, []) for _ in range(PLAYERS)]
    for number, table in enumerate(stock.tables(PLAYERS * games)):
        script = [message for message in single_orders(table.seed) if message.turn < PLAYED]
        players[number % PLAYERS].exchanges += sending(table, script)
    return players


def _seconds_until_clear(stock, conditions):
    start = time.perf_counter()
    while stock.count(Game, Game.timeout_at <= time.time()) or stock.count(Game, Game.bot_at > 0):
        assert time.perf_counter() - start < LONGEST, "the deadlines do not clear"
        time.sleep(0.25)
    played = time.perf_counter() - start
    assert stock.count(Game, *conditions) == 0
    theirs = Delivery.notice_id == StoredNotice.id, StoredNotice.turn > PLAYED
    while stock.count(Delivery, Delivery.status == "queued", *theirs):
        time.sleep(1)
    sent = time.perf_counter() - start
    assert stock.count(Delivery, Delivery.status != "sent", *theirs) == 0
    return played, sent
