"""What it costs to ask whether anything has happened."""

from contextlib import closing
from functools import partial
from urllib.parse import urlsplit

import requests

from expacity_server.people import links, tokens
from tests.benchmarks import load
from tests.benchmarks.figures import Figure, interleaved
from tests.benchmarks.load import Exchange, Http, request
from tests.benchmarks.servers import processor_seconds, serving
from tests.benchmarks.stock import TURNS, Stock

LOOKS = 50


def pulse(size, folder):
    """The question of an open page, and that of `wait`, beside the whole view of each."""
    with closing(Stock(folder)) as stock, serving(stock, "--no-worker") as server:
        tables = stock.tables(size.tables, played=TURNS // 2)
        shell = [{"Authorization": f"Bearer {table.tokens[0]}"} for table in tables]
        browser = [{"Cookie": _cookies(stock, server, table)} for table in tables]

        def asking(path, headers, expected):
            exchanges = [
                Exchange(request("GET", path.format(table.game), **its), expected)
                for table, its in zip(tables, headers, strict=True)
            ]
            return partial(_cost, server, exchanges * LOOKS)

        sides = {
            "page's pulse": asking("/games/{}/pulse", browser, b"."),
            "page": asking("/games/{}", browser, b"data-pulse"),
            "pulse": asking("/api/v1/pulse", shell, b'"pulse"'),
            "view": asking("/api/v1/games/{}", shell, b'"tiles"'),
        }
        found = interleaved(sides, size.rounds)
    yield Figure(
        "an open page asks", "ms", found["page's pulse"], "the page", found["page"], at_most=0.2
    )
    yield Figure("`wait` asks", "ms", found["pulse"], "the view", found["view"], at_most=0.2)


def _cost(server, exchanges):
    """Milliseconds of the server's processor time for each."""
    before = processor_seconds(server)
    load.run([Http(server.port, exchanges)])
    return 1000 * (processor_seconds(server) - before) / len(exchanges)


def _cookies(stock, server, table):
    """Those of a browser that has followed the link in a turn's mail."""
    with stock.host.write() as tx:
        link = links.game(tx, tokens.bearer(tx, table.tokens[0]), table.game)
    with requests.Session() as browser:
        browser.get(server.url + urlsplit(link).path, timeout=60).raise_for_status()
        return "; ".join(f"{name}={value}" for name, value in browser.cookies.items())
