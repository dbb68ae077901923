"""Work does not grow with the number of games, and a busy process starves no other."""

import fcntl
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa

from expacity_engine.notation import write
from expacity_server.app import create_app
from expacity_server.host import Host
from tests.benchmarks.clubs import Rated
from tests.benchmarks.growth import tick
from tests.benchmarks.stock import Stock, whole_turns
from tests.support.processes import until


def sqlite_steps(home, games):
    """How many instructions SQLite runs for a tick, a list and a turn, with so many games."""
    with closing(Stock(home)) as stock:
        for _ in range(games):
            (table,) = stock.tables(1, played=2)
    turn, steps = whole_turns(table.seed)[2], []
    headers = {"Authorization": f"Bearer {table.tokens[turn.seat]}"}
    with closing(Host(stock.host.settings, lambda: 0)) as host:

        @sa.event.listens_for(host.database.engine, "connect")
        def count(connection, _record):
            connection.set_progress_handler(lambda: steps.append(1), 1)

        tick(host, host)()
        client, orders = create_app(host).test_client(), {"orders": write(turn.orders)}
        assert client.get("/api/v1/games", headers=headers).json["games"]
        assert client.get("/api/v1/pulse", headers=headers).json["pulse"]
        answer = client.post(f"/api/v1/games/{table.game}/orders", json=orders, headers=headers)
        assert answer.status_code == 200
    return len(steps)


def test_a_tick_a_list_and_a_turn_read_no_other_games(tmp_path):
    assert sqlite_steps(tmp_path / "many", 100) < sqlite_steps(tmp_path / "few", 1) + 100


def test_whoever_waits_for_the_write_lock_is_next(tmp_path):
    served = []

    def take_a_turn(host, name):
        with host.write():
            served.append(name)

    def is_anyone_waiting():
        with (tmp_path / "expacity.db-turnstile").open() as turnstile:
            try:
                fcntl.flock(turnstile, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    with closing(Stock(tmp_path)) as stock, closing(Host(stock.host.settings)) as other:
        waiting = threading.Thread(target=take_a_turn, args=(other, "waiting"))
        with stock.host.write():
            waiting.start()
            until(is_anyone_waiting)
        take_a_turn(stock.host, "busy")
        waiting.join()
    assert served == ["waiting", "busy"]


def test_standings_and_a_rating_read_no_other_games(tmp_path):
    def steps_with(games):
        steps = []
        with closing(Rated(tmp_path / str(games), games)) as rated:
            for work in rated.standings, rated.rate:
                steps.append(0)

                def count():
                    steps[-1] += 1

                with rated.host.write() as tx:
                    tx.connection.connection.driver_connection.set_progress_handler(count, 1)
                    work(tx)
                    tx.connection.connection.driver_connection.set_progress_handler(None, 1)
        return steps

    few, many = steps_with(30), steps_with(300)
    assert min(few) > 100
    assert many == pytest.approx(few, abs=30)
