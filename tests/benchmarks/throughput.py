"""Orders a second over HTTP, with many games at once."""

import secrets
import sys
from contextlib import ExitStack, closing
from functools import partial

from tests.benchmarks import boardgame, load
from tests.benchmarks.figures import Figure, interleaved
from tests.benchmarks.load import Exchange, Http, request, sending
from tests.benchmarks.servers import listening, serving
from tests.benchmarks.stock import TURNS, Stock, single_orders, whole_turns
from tests.support.postgres import Postgres

MOVES = 360
"""In one of a peer's games: about as many as there are orders in one of ours."""
QUARTER = TURNS // 4


def orders(size, folder):
    """Single orders beside boardgame.io's durable stores and a bare Flask route."""
    with ExitStack() as stack:
        enter = stack.enter_context
        postgres = enter(Postgres())
        sqlite = our_side(stack, size, folder / "sqlite")
        files = enter(boardgame.server(folder / "files"))
        database = enter(boardgame.server(enter(postgres.database())))
        bare = enter(listening(sys.executable, "-m", "tests.benchmarks.bare", folder / "bare.db"))
        sides = {
            "ours": sqlite,
            "boardgame.io, flat files": partial(_moves, size, files),
            "boardgame.io, PostgreSQL": partial(_moves, size, database),
            "bare route, SQLAlchemy Core": partial(_appends, size, bare, "core"),
            "bare route, sqlite3": partial(_appends, size, bare, "driver"),
            "keyed": partial(sqlite, keyed=True),
            "postgres": our_side(stack, size, folder / "postgres", enter(postgres.database())),
        }
        found = interleaved(sides, size.rounds)
    ours, what = found["ours"], f"single orders, {size.tables} games at once"
    for name, peer in found.items():
        if name.startswith("boardgame.io"):
            yield Figure(what, "/s", ours.rate, name, peer.rate, at_least=1)
            yield Figure("  p99", "ms", ours.p99, name, peer.p99, at_most=1)
            yield Figure("  load generator's CPU", "µs", ours.own_cost, name, peer.own_cost)
        elif name.startswith("bare"):
            yield Figure(what, "/s", ours.rate, name, peer.rate)
    yield Figure("single orders, each with an Idempotency-Key", "/s", found["keyed"].rate)
    yield Figure("single orders, on PostgreSQL", "/s", found["postgres"].rate)


def turns(size, folder):
    """Whole turns beside boardgame.io in memory."""
    with ExitStack() as stack:
        sides = {
            "ours": partial(our_side(stack, size, folder), whole_turns, TURNS),
            "peer": partial(_moves, size, stack.enter_context(boardgame.server())),
        }
        ours, peer = interleaved(sides, size.rounds).values()
    name = "boardgame.io, in memory"
    yield Figure("orders sent as whole turns", "/s", ours.rate, name, peer.rate, at_least=0.75)
    yield Figure("  load generator's CPU", "µs", ours.own_cost, name, peer.own_cost)


def our_side(stack, size, home, url=None):
    """A server that queues its mail but sends none, and a function that plays a round on it."""
    stock = stack.enter_context(closing(Stock(home, url)))
    server = stack.enter_context(serving(stock, "--no-worker"))
    return partial(play_round, size, stock, server)


def play_round(size, stock, server, script=single_orders, span=QUARTER, *, keyed=False):
    """Play `span` turns of each game. The games start at different stages, so all stages count."""
    stages, connections = range(0, TURNS, span)[: size.tables], []
    for played in stages:
        for table in stock.tables(size.tables // len(stages), played=played):
            part = [each for each in script(table.seed) if 0 < each.turn - played <= span]
            connections.append(Http(server.port, sending(table, part, keyed=keyed)))
    return load.run(connections)


def _moves(size, port):
    return load.run([boardgame.Match(port, MOVES) for _ in range(size.tables)], size.seconds)


def _appends(size, port, route):
    def connection(path):
        bodies = ({"orders": "build N2E1", "version": number} for number in range(MOVES))
        exchanges = [
            Exchange(request("POST", path, body), b'"stored":%d}' % body["version"])
            for body in bodies
        ]
        return Http(port, exchanges)

    paths = [f"/{route}/{secrets.token_hex(6)}" for _ in range(size.tables)]
    return load.run([connection(path) for path in paths], size.seconds)
