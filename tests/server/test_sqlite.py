"""What we assume of SQLite, and what we do so that it holds."""

import fcntl
import os
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from expacity_server.host import Host, open_host
from expacity_server.operations.backups import back_up
from expacity_server.refusals import CannotStart
from expacity_server.settings import Settings
from expacity_server.store import patience, prepared
from expacity_server.store.database import FAILURES
from expacity_server.store.faults import Busy
from expacity_server.store.schema import migrate
from expacity_server.store.tables import Heartbeat
from tests.server.operations.tools import sql

MORE_THAN_THE_LOG_HOLDS = "INSERT INTO handled_mail VALUES ('large', 0, zeroblob(5000000))"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(patience, "WAIT_SECONDS", 0.01)
    monkeypatch.setattr(patience, "SHORT_SECONDS", 0.01)


@pytest.fixture
def host(tmp_path):
    with closing(open_host(Settings(home=tmp_path))) as host:
        yield host


@pytest.fixture
def other(tmp_path):
    """Another process, as far as locks go."""
    with closing(Host(Settings(home=tmp_path))) as host:
        yield host


def can_write(host):
    try:
        with host.write():
            return True
    except Busy:
        return False


def after_commits(monkeypatch, host, look):
    """What `look` gives as each COMMIT returns, when SQLite has let go of its own lock."""
    seen, execute = [], prepared.execute

    def noting(connection, statement, *values):
        rows = execute(connection, statement, *values)
        if statement == "COMMIT" and connection.engine is host.database.engine:
            seen.append(look())
        return rows

    monkeypatch.setattr(prepared, "execute", noting)
    return seen


def test_nobody_can_write_until_the_checkpoint_of_a_commit_is_over(host, other, monkeypatch):
    file = host.database.file
    seen = after_commits(
        monkeypatch, host, lambda: (file.stat().st_size > 5_000_000, can_write(other))
    )
    sql(host, MORE_THAN_THE_LOG_HOLDS)
    assert (seen, can_write(other)) == ([(True, False)], True)


def test_nor_until_that_of_a_migration_is(tmp_path, other, monkeypatch):
    with closing(Host(Settings(home=tmp_path))) as host:
        seen = after_commits(monkeypatch, host, lambda: can_write(other))
        migrate(host.database)
    assert seen == [False]


def test_reading_backing_up_and_closing_make_no_checkpoint_beside_a_writer(host, other, tmp_path):
    changed_at = host.database.file.stat().st_mtime_ns
    with host.read() as tx:  # An old snapshot holds this commit's checkpoint back.
        tx.all(Heartbeat)
        sql(other, MORE_THAN_THE_LOG_HOLDS)
    with other.write():
        assert not host.database.is_damaged(0)
        back_up(host, tmp_path / "backup.db")
        host.close()
        assert host.database.file.stat().st_mtime_ns == changed_at


def test_a_thread_that_gives_up_waiting_leaves_the_commit_to_the_writer(host):
    with ThreadPoolExecutor(1) as pool, host.write() as tx:
        tx.insert(Heartbeat, id=1, at=0)
        assert not pool.submit(can_write, host).result(30)
    assert sql(host, "SELECT id FROM heartbeat") == [(1,)]


def test_a_process_that_hangs_in_the_turnstile_holds_nobody_for_ever(host):
    with open(f"{host.database.file}-turnstile") as turnstile:
        fcntl.flock(turnstile, fcntl.LOCK_EX)
        assert not can_write(host)
    assert can_write(host)


def test_nothing_is_written_without_the_writers_lock(host, tmp_path):
    (lock := tmp_path / "expacity.db-writer").unlink()
    lock.symlink_to(lock)
    with pytest.raises(FAILURES, match="db-writer"):
        can_write(host)


def test_an_old_sqlite_is_refused_before_anything_is_made(monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(CannotStart, match=r"needs 3\.35 or later"):
        open_host(Settings(home=tmp_path))
    assert not list(tmp_path.iterdir())


def test_macos_is_asked_to_empty_the_drives_cache(host, monkeypatch, tmp_path):
    for pragma in ("fullfsync", "checkpoint_fullfsync"):
        assert sql(host, f"PRAGMA {pragma}") == [(1,)]
    flushed = []
    with monkeypatch.context() as macos:
        macos.setattr(sys, "platform", "darwin")
        macos.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        macos.setattr(
            fcntl, "fcntl", lambda file, how: flushed.append((os.fstat(file).st_ino, how))
        )
        backup = back_up(host, tmp_path / "backup.db")
    assert flushed == [(path.stat().st_ino, 51) for path in (backup, tmp_path)]
