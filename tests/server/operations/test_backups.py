import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest

from expacity_server.operations import backups
from expacity_server.settings import Settings
from expacity_server.times import DAY
from tests.server.operations.tools import contents, play_a_turn, sql
from tests.support.club import Club


@pytest.fixture
def game(club):
    game = club.game("ann", "bob")
    play_a_turn(club, game)
    return game


@pytest.fixture
def backup(admin, game, tmp_path):
    file = tmp_path / "a 100% backup?.db"
    assert admin("backup", file) == 0
    return file


def test_a_restored_host_has_every_row_and_plays_on(admin, club, game, backup, new_database):
    before = contents(club.host)
    admin.use(other_url := new_database())
    assert admin("restore", backup) == 0
    club.restart(database_url=other_url)
    assert contents(club.host) == before
    play_a_turn(club, game)
    club.member("cat")
    assert admin("check") == 0


def test_a_backup_from_either_database_restores_into_sqlite(admin, club, backup, tmp_path):
    admin.use(url := f"sqlite:///{tmp_path / 'laptop.db'}")
    assert admin("restore", backup) == 0
    assert stat.S_IMODE((tmp_path / "laptop.db").stat().st_mode) == 0o600
    with closing(Club(tmp_path, database_url=url)) as laptop:
        assert contents(laptop.host) == contents(club.host)


def test_a_backup_is_one_private_file_named_by_the_time(admin, game, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    assert admin("backup", folder) == 0
    (file,) = folder.iterdir()
    assert Path(admin.out.strip()) == file
    assert file.match("expacity-2*T*Z.db")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_backup_taken_during_play_is_of_one_moment(admin, club, tmp_path):
    stop = Event()

    def keep_playing():
        while not stop.is_set():
            play_a_turn(club, club.game("ann", "bob"))

    club.game("ann", "bob")
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(keep_playing)
        try:
            files = [backups.back_up(club.host, tmp_path / f"{number}.db") for number in range(3)]
        finally:
            stop.set()
        playing.result()
    for file in files:
        admin.use(f"sqlite:///{file}")
        assert admin("check") == 0, admin.out


def test_a_backup_overwrites_nothing(admin, backup):
    before = backup.read_bytes()
    assert "exists" in admin.refusal("backup", backup)
    assert backup.read_bytes() == before


def test_a_backup_needs_its_folder(admin, game, tmp_path):
    assert "no folder" in admin.refusal("backup", tmp_path / "nowhere" / "backup.db")
    assert "no folder" in admin.refusal("backup", f"{tmp_path}/nowhere/")
    assert not (tmp_path / "nowhere").exists()


@pytest.mark.parametrize("words", [["backup", "."], ["check"], ["rebuild"]])
def test_the_wrong_database_is_not_taken_for_an_empty_host(admin, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "is empty; set EXPACITY_HOME" in admin.refusal(*words)


def test_live_data_is_replaced_only_when_asked(admin, club, game, backup):
    then = contents(club.host)
    play_a_turn(club, game)
    now = contents(club.host)
    club.close()
    assert "add --replace" in admin.refusal("restore", backup)
    club.restart()
    assert contents(club.host) == now
    club.close()
    assert admin("restore", backup, "--replace") == 0
    club.restart()
    assert contents(club.host) == then
    with pytest.raises(Exception, match="append-only"):
        sql(club.host, "DELETE FROM game_event")


def test_nothing_is_restored_under_a_running_server(admin, club, backup):
    assert "is in use" in admin.refusal("restore", backup, "--replace")


def test_a_ruined_sqlite_file_is_replaced_and_kept(admin, backup, tmp_path):
    (ruined := tmp_path / "ruined.db").write_bytes(b"rubble" * 1000)
    admin.use(f"sqlite:///{ruined}")
    assert "add --replace" in admin.refusal("restore", backup)
    assert admin("restore", backup, "--replace") == 0
    (kept,) = tmp_path.glob("ruined.db.replaced-*Z")
    assert str(kept) in admin.err
    assert kept.read_bytes() == b"rubble" * 1000
    assert admin("check") == 0


@pytest.mark.parametrize("length", [0, 50, 20_000])
def test_a_backup_that_was_cut_off_replaces_nothing(admin, club, backup, length):
    before = contents(club.host)
    club.close()
    backup.write_bytes(backup.read_bytes()[:length])
    assert "is damaged" in admin.refusal("restore", backup, "--replace")
    club.restart()
    assert contents(club.host) == before


def test_a_missing_backup_is_named(admin):
    assert "gone.db cannot be used: No such file" in admin.refusal("restore", "gone.db")


def test_a_newer_versions_backup_replaces_nothing(admin, club, backup):
    before = contents(club.host)
    club.close()
    with closing(sqlite3.connect(backup)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer Expacity" in admin.refusal("restore", backup, "--replace")
    club.restart()
    assert contents(club.host) == before


def test_the_time_since_a_backup_is_given_back(club, game, new_database, tmp_path):
    other_url = new_database()
    club.send_mail()
    club.wait("1d")
    before = club.match(game).game
    file = backups.back_up(club.host, tmp_path / "backup.db")
    club.now += 10 * DAY
    backups.restore(Settings(database_url=other_url), file, replace=False, clock=lambda: club.now)
    club.restart(database_url=other_url)
    club.tick()
    after = club.match(game).game
    assert (after.version, after.deadline) == (before.version, club.now + 2 * DAY)
    assert [mail.address for mail in club.mails(kind="reminder")] == [club.mover(game).email]
