"""The log, group commit, and the cache of states."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import get_type_hints

import pytest
import sqlalchemy as sa

from expacity_server.games import turns
from expacity_server.games.match import Match
from expacity_server.host import open_host
from expacity_server.settings import Settings
from expacity_server.store import changes
from expacity_server.store.tables import Alias, Game, Heartbeat, IdempotentResponse, Player, Seat
from tests.support.club import Club, Member
from tests.support.hamlet import HAMLET, turn_at
from tests.support.processes import until


def test_rows_are_equal_when_their_columns_are(club):
    game = club.game("ann", "bob")
    (first, second), again = club.match(game).seats, club.match(game).seats
    assert (again.index(first), again.index(second)) == (0, 1)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE game_event SET actor = 'bot'",
        "DELETE FROM game_event",
        "INSERT INTO game_event SELECT * FROM game_event",
    ],
)
def test_the_database_itself_refuses_to_rewrite_the_log(club, statement):
    club.game("ann", "bob")
    with pytest.raises(sa.exc.DBAPIError, match=r"append-only|duplicate"), club.host.write() as tx:
        tx.connection.exec_driver_sql(statement)


def test_a_transaction_that_raises_leaves_nothing(club):
    def fail(tx):
        tx.insert(Heartbeat, id=1, at=0)
        raise KeyError

    with pytest.raises(KeyError):
        club.host.write_with_retry(fail)
    assert beats(club.host) == []


def test_transactions_that_deadlock_both_get_through(club):
    halfway = threading.Barrier(1 if club.host.database.is_sqlite else 2)  # SQLite has one writer.
    with club.host.write() as tx:
        for number in (1, 2):
            tx.insert(Heartbeat, id=number, at=0)

    def add_to_both(order):
        meetings = [halfway]

        def work(tx):
            for number in order:
                tx.session.get_one(Heartbeat, number, with_for_update=True).at += 1
                if meetings:
                    meetings.pop().wait(30)

        club.host.write_with_retry(work)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(add_to_both, [(1, 2), (2, 1)]))
    with club.host.read() as tx:
        assert [beat.at for beat in tx.all(Heartbeat)] == [2, 2]


def beats(host):
    with host.read() as tx:
        return [beat.id for beat in tx.all(Heartbeat)]


@pytest.fixture
def sqlite(tmp_path):
    with closing(open_host(Settings(home=tmp_path))) as host:
        yield host


def in_one_batch(host, *works):
    """Each waits for the next to queue up behind it. Gives its error, or what it then reads."""
    inside = [threading.Event() for _ in works]

    def member(number):
        if number:
            inside[number - 1].wait(30)
        try:
            with host.write() as tx:
                inside[number].set()
                tx.insert(Heartbeat, id=number, at=0)
                if number < len(works) - 1:
                    until(lambda: host.database._writer._waiting)
                works[number](tx)
        except Exception as error:
            return type(error)
        return beats(host)

    with ThreadPoolExecutor(len(works)) as pool:
        return list(pool.map(member, range(len(works))))


def nothing(tx):
    pass


def test_no_member_of_a_batch_is_answered_before_its_one_commit(sqlite):
    def sees_nothing_committed(tx):
        assert beats(sqlite) == []

    assert in_one_batch(sqlite, nothing, nothing, sees_nothing_committed) == [[0, 1, 2]] * 3


def test_one_members_failure_spares_the_others(sqlite):
    def collide(tx):
        tx.insert(Heartbeat, id=0, at=0)

    outcomes = in_one_batch(sqlite, nothing, collide, nothing)
    assert outcomes == [[0, 2], sa.exc.IntegrityError, [0, 2]]


def spoil_the_commit(tx):
    tx.connection.exec_driver_sql("PRAGMA defer_foreign_keys = ON")
    tx.insert(Alias, player_id=99, address="nobody@example.org")


def fill_the_disk(tx):
    tx.connection.exec_driver_sql("PRAGMA max_page_count = 1")
    tx.insert(Player, name="x" * 100_000, name_key="x", created_at=0)


@pytest.mark.parametrize(
    ("fault", "error"),
    [(spoil_the_commit, sa.exc.IntegrityError), (fill_the_disk, sa.exc.OperationalError)],
)
def test_a_batch_that_cannot_be_stored_fails_all_and_the_next_works(sqlite, fault, error):
    assert in_one_batch(sqlite, nothing, fault) == [error] * 2
    assert beats(sqlite) == []
    assert in_one_batch(sqlite, nothing) == [[0]]


def places(member, game):
    return [tile["at"] for tile in member.view(game)["tiles"]]


def test_the_cache_forgets_a_move_that_was_rolled_back(club):
    game = club.game("ann", "bob", rules=HAMLET)
    mover = club.mover(game)

    def move_and_fail(tx):
        assert turns.submit(Match.load(tx, game), tx.one(Player, name=mover.name), "zone R N1")
        raise KeyError

    with pytest.raises(KeyError):
        club.host.write_with_retry(move_and_fail)
    # Another process brings the game to the very version that the cache holds.
    with closing(Club(**club.settings)) as other:
        Member(other, mover.name, mover.token).play(game, "zone R S1")
    assert places(mover, game) == ["0", "S1"]


def test_two_hosts_on_one_database_see_each_others_moves_at_once(club):
    game = club.game("ann", "bob", rules=HAMLET)
    here, rival = club.mover(game), club.waiter(game)
    with closing(Club(**club.settings)) as other:
        there = Member(other, rival.name, rival.token)
        for step in (1, 2, 3):
            assert here.play(game, turn_at(f"N{step}")).status_code == 200
            assert there.play(game, turn_at(f"S{step}")).status_code == 200
            assert places(here, game) == places(there, game)
        twin = Member(other, here.name, here.token)
        with ThreadPoolExecutor(8) as pool:
            answers = pool.map(lambda each: each.play(game, turn_at("N4")), [here, twin] * 4)
        assert sorted(answer.status_code for answer in answers) == [200] + [409] * 7


def test_a_session_shares_its_transaction_and_its_savepoints(club):
    with club.host.write() as tx:
        tx.session.add(kept := Heartbeat(id=1, at=0))
        with pytest.raises(KeyError), tx.savepoint():  # noqa: PT012
            kept.at = 5
            tx.session.add(Heartbeat(id=2, at=0))
            assert len(tx.all(Heartbeat)) == 2
            raise KeyError
        assert kept.at == 0
        tx.session.add(Heartbeat(id=3, at=0))
    with pytest.raises(KeyError), club.host.write() as tx:  # noqa: PT012
        with tx.savepoint():
            tx.session.add(Heartbeat(id=4, at=0))
        raise KeyError
    assert beats(club.host) == [1, 3]


def test_a_failed_flush_takes_back_only_its_own_part(club):
    with club.host.write() as tx:
        tx.insert(Heartbeat, id=1, at=0)
        with pytest.raises(sa.exc.IntegrityError), tx.savepoint():
            tx.session.add(Heartbeat(id=1, at=0))
        tx.session.add(Heartbeat(id=2, at=0))
    assert beats(club.host) == [1, 2]


@pytest.mark.parametrize(
    ("table", "typed"),
    [
        (Player, changes.PlayerChanges),
        (Game, changes.GameChanges),
        (Seat, changes.SeatChanges),
        (IdempotentResponse, changes.ResponseChanges),
    ],
)
def test_an_update_is_typed_by_the_columns_of_its_table(table, typed):
    columns, changed = get_type_hints(table), get_type_hints(typed)
    assert changed == {name: columns[name] for name in changed}


def test_a_row_that_belongs_to_no_session_cannot_be_changed_in_silence(club):
    club.member("ann")
    with club.host.write() as tx:
        ann = tx.one(Player, name="ann")
        with pytest.raises(AttributeError, match="would not be stored"):
            ann.timezone = "Europe/Budapest"
        assert ann == tx.one(Player, id=ann.id)
        tx.update(tx.one(Player, id=ann.id), timezone="Europe/Budapest")
        assert ann != tx.one(Player, id=ann.id)
