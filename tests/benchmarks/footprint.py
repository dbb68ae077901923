"""What the service needs of memory and of disk."""

import sqlite3
from contextlib import closing

from expacity_server.store.tables import Delivery
from tests.benchmarks import load
from tests.benchmarks.figures import Figure
from tests.benchmarks.load import Http, sending
from tests.benchmarks.servers import processes, serving
from tests.benchmarks.stock import TURNS, Stock, whole_turns
from tests.benchmarks.throughput import play_round
from tests.support.processes import until

CROWD = 500
"""More games than any cache holds."""


def memory(size, folder):
    """`expacity serve` at rest, and under load with its caches full and mail going out."""
    with closing(Stock(folder)) as stock:
        crowd = stock.tables(min(size.many, CROWD), played=TURNS - 4)
        with serving(stock) as server:
            yield from _memory("at rest", server)
            turns = [sending(each, whole_turns(each.seed)[-4:-3])[0] for each in crowd]
            load.run([Http(server.port, turns[n :: size.tables]) for n in range(size.tables)])
            until(lambda: stock.count(Delivery, Delivery.status == "sent") >= len(crowd) // 2, 300)
            busy = play_round(size, stock, server)
            yield from _memory("under load", server)
    yield Figure("single orders, while mail is sent", "/s", busy.rate)


def disk(size, folder):
    """Bytes stored for a game that is played to its end, a turn at a time."""
    with closing(Stock(folder)) as stock, serving(stock, "--no-worker") as server:
        stock.tables(size.tables)  # The first copies bring their models, which must not count.
        before = _bytes(stock)
        play_round(size, stock, server, whole_turns, TURNS, keyed=True)
        grown = {table: now - before[table] for table, now in _bytes(stock).items()}
    games, answers = size.tables, grown.pop("idempotent_response")
    mail = sum(map(grown.pop, ("notice", "delivery", "reply_secret")))
    yield Figure("a finished game, for ever", "kB", sum(grown.values()) / games / 1000)
    yield Figure("  its outbox rows, until they are pruned", "kB", mail / games / 1000)
    yield Figure("  its stored answers, until they are pruned", "kB", answers / games / 1000)


def _memory(when, server):
    """PSS counts a page that the processes share once; RSS counts it in each of them."""
    lines = [
        line.split()
        for each in processes(server)
        for line in (each / "smaps_rollup").read_text().splitlines()
    ]
    for kind in "Pss", "Rss":
        total = sum(int(line[1]) for line in lines if line[0] == f"{kind}:") * 1024 / 1e6
        yield Figure(f"memory {when}, {kind.upper()}", "MB", total)


def _bytes(stock):
    """The size of each table with its indexes."""
    sizes = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY 1"
    with closing(sqlite3.connect(stock.host.database.file)) as connection:
        return dict(connection.execute(sizes))
