"""Backups. One is always a single SQLite file, and can be restored into either database."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import sqlalchemy as sa

from ..games.match import Match
from ..host import Host, open_host
from ..notices.kinds import TurnReminder
from ..settings import Settings, sqlite_url
from ..store.database import Database
from ..store.disk import sync_file, sync_folder
from ..store.engines import require_sqlite
from ..store.log import DamagedLog
from ..store.schema import migrate
from ..store.tables import Game
from .copying import copy_rows, holds_data, require_unused
from .failures import NotDone


def back_up(host: Host, target: str | Path) -> Path:
    """Write one moment of the database, while play goes on. In a folder, the time is its name."""
    file = Path(target)
    if file.is_dir() or str(target).endswith(("/", os.sep)):
        file /= f"expacity-{_timestamp(host.clock())}.db"
    if file.exists():
        raise NotDone(f"{file} exists; name a new file, or a folder.")
    if not file.parent.is_dir():
        raise NotDone(f"There is no folder {file.parent}; make it first.")
    with _draft(file.parent) as draft:
        if host.database.is_sqlite:
            _copy_file(host.database.file, draft)
        else:
            _export(host.database, draft)
        _publish(draft, file)
    return file


def restore(
    settings: Settings, file: Path, *, replace: bool, clock: Callable[[], float] = time.time
) -> Path | None:
    """Make a backup the host's database. Gives where a replaced SQLite file was put.

    Its heartbeat is as old as the backup, so the next worker gives the time since then back.
    """
    require_sqlite()
    _require_backup(file)
    with closing(Database(settings.database_url)) as target:
        require_unused(target)
        is_used = _is_used(target)
        if is_used and not replace:
            raise NotDone(f"{target} is not empty; add --replace to put the backup in its place.")
        with _draft(target.file.parent if target.is_sqlite else None) as draft:
            _copy_file(file, draft)
            staged = settings.model_copy(update={"database_url": sqlite_url(draft)})
            with closing(open_host(staged, clock)) as host:
                _remind_movers(host)
                if not target.is_sqlite:
                    migrate(target)
                    with host.database.read() as reading, target.write() as writing:
                        copy_rows(reading, writing)
                    return None
            target.close()
            kept = _put_aside(target.file, clock()) if is_used else None
            _publish(draft, target.file)
            return kept


def _require_backup(file: Path) -> None:
    file.open("rb").close()
    try:
        with closing(_read_only(file)) as backup:
            backup.execute("SELECT 1 FROM alembic_version, game_event LIMIT 1")
            is_sound = backup.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        is_sound = False
    if not is_sound:
        raise NotDone(f"{file} is damaged, or was not made by 'expacity admin backup'.")


def _is_used(database: Database) -> bool:
    """A SQLite file that cannot be read may still be worth something to its owner."""
    try:
        with database.read() as connection:
            return bool(sa.inspect(connection).get_table_names()) and holds_data(connection)
    except sa.exc.DBAPIError:
        if database.is_sqlite:
            return True
        raise


def _remind_movers(host: Host) -> None:
    """Their last mail may be about a move that is now undone, and their clock will run."""
    with host.write() as tx:
        for game in tx.all(Game, status="running", clock_runs=True):
            with suppress(DamagedLog):
                match = Match(tx, game)
                match.notify(match.player_at(match.mover), TurnReminder())


def _export(database: Database, draft: Path) -> None:
    with closing(Database(sqlite_url(draft))) as copy:
        migrate(copy)
        with database.read() as reading, copy.write() as writing:
            copy_rows(reading, writing)
    with closing(sqlite3.connect(draft)) as connection:
        connection.execute("PRAGMA journal_mode = DELETE")  # Readable in a read-only folder too.


def _copy_file(source: Path, draft: Path) -> None:
    with closing(_read_only(source)) as connection:
        connection.execute("VACUUM INTO ?", [str(draft)])


def _read_only(file: Path) -> sqlite3.Connection:
    """`as_uri` would make a host of the server in a Windows network path, which SQLite refuses."""
    return sqlite3.connect(f"file:{quote(bytes(file.absolute()), safe='')}?mode=ro", uri=True)


@contextmanager
def _draft(folder: Path | None) -> Iterator[Path]:
    """A private file to work in, so that a failure leaves nothing that looks finished."""
    with TemporaryDirectory(prefix=".expacity-", dir=folder) as scratch:
        draft = Path(scratch, "draft.db").absolute()
        draft.touch(mode=0o600)
        yield draft


def _put_aside(file: Path, now: float) -> Path:
    kept = file.with_name(f"{file.name}.replaced-{_timestamp(now)}")
    if kept.exists():
        raise NotDone(f"{kept} exists; move it away, or try again in a second.")
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            os.rename(f"{file}{suffix}", f"{kept}{suffix}")
    return kept


def _publish(draft: Path, file: Path) -> None:
    for suffix in ("-wal", "-shm"):  # SQLite would take another file's leftovers for this one's.
        Path(f"{file}{suffix}").unlink(missing_ok=True)
    sync_file(draft)
    draft.replace(file)
    sync_folder(file.parent)


def _timestamp(moment: float) -> str:
    return time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(moment))
