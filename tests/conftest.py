"""Fixtures for every test. They store games in SQLite, unless an option says otherwise."""

import gc
import os
import secrets
import shutil
from contextlib import ExitStack, closing
from itertools import count
from random import Random

import pytest

from expacity_cli import speech, terminal
from expacity_engine.phrase import ENGLISH
from expacity_server.store.database import Database
from expacity_server.store.schema import migrate
from tests.support import quick_apps, selection
from tests.support.chat import Chat
from tests.support.club import Club
from tests.support.dovecot import Dovecot
from tests.support.postgres import Postgres
from tests.support.processes import Server
from tests.support.smtp import Smtp


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="store games in a real PostgreSQL")
    parser.addoption(
        "--both-databases", action="store_true", help="repeat the store's tests on PostgreSQL"
    )
    parser.addoption("--no-skips", action="store_true", help="fail if a program is missing")


def pytest_generate_tests(metafunc):
    if (
        metafunc.config.getoption("--both-databases")
        and "on_postgresql" in metafunc.fixturenames
        and selection.is_on_both_databases(metafunc.definition.nodeid)
    ):
        # A test's name decides its deals, so on SQLite it keeps the name that it always has.
        names = [pytest.HIDDEN_PARAM, "postgresql"]
        metafunc.parametrize("on_postgresql", [False, True], ids=names, indirect=True)


def is_repeat(item):
    return hasattr(item, "callspec") and item.callspec.params.get("on_postgresql", False)


def pytest_itemcollected(item):
    if selection.matches(item.nodeid, selection.IN_ONE_PROCESS):
        item.add_marker(pytest.mark.xdist_group("repeats" if is_repeat(item) else "firsts"))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (selection.rank(item.nodeid), is_repeat(item)))


def pytest_collection_finish():
    gc.freeze()  # Or each sweep for garbage would walk through every module and test.
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def shared_compiling():
    with pytest.MonkeyPatch.context() as monkeypatch:
        quick_apps.install(monkeypatch)
        yield


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    """No test sees the settings, the language or the stored login of whoever runs it."""
    for name in list(os.environ):
        if name.startswith("EXPACITY_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LANGUAGE", "C")
    monkeypatch.setattr(terminal, "language", ENGLISH)
    monkeypatch.setattr(speech, "_insisted", None)
    monkeypatch.setattr(speech, "_preferred", None)
    monkeypatch.setenv("EXPACITY_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")


@pytest.fixture(autouse=True)
def own_deals(monkeypatch, request):
    """Games made in this process are dealt alike in every run, so a failure can be repeated."""
    dice = Random(request.node.name)
    monkeypatch.setattr(secrets, "token_hex", lambda size=32: dice.randbytes(size).hex())


@pytest.fixture(scope="session")
def require(pytestconfig):
    """`require(found, "Dovecot")` skips a test whose program is not installed."""

    def check(found, program):
        if not found:
            stop = pytest.fail if pytestconfig.getoption("--no-skips") else pytest.skip
            stop(f"{program} is not installed")
        return found

    return check


@pytest.fixture(scope="session")
def postgres(require):
    require(Postgres.programs(), "PostgreSQL")
    with Postgres(durable=False) as cluster:  # The proof, which crashes one, has its own.
        yield cluster


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    file = tmp_path_factory.mktemp("template") / "expacity.db"
    migrated(f"sqlite:///{file}")
    return file


@pytest.fixture(scope="session")
def migrated_postgresql(postgres):
    with postgres.database() as url:
        yield migrated(url)


def migrated(url):
    with closing(Database(url)) as database:
        migrate(database)
    return url


@pytest.fixture(scope="module")
def on_postgresql(request):
    return getattr(request, "param", request.config.getoption("--postgresql"))


@pytest.fixture
def new_database(request, on_postgresql, tmp_path):
    """`new_database()` is the URL of an empty database, of the kind that the test runs on."""
    fixture, made = request.getfixturevalue, count()

    def make(*, with_tables=False):
        if on_postgresql:
            template = fixture("migrated_postgresql") if with_tables else None
            return stack.enter_context(fixture("postgres").database(like=template))
        number = next(made)
        file = (tmp_path / f"other{number}" if number else tmp_path) / "expacity.db"
        if with_tables:
            file.parent.mkdir(exist_ok=True)
            shutil.copy(fixture("migrated_sqlite"), file)
        return f"sqlite:///{file}"

    with ExitStack() as stack:
        yield make


@pytest.fixture
def database_url(request, new_database):
    """Empty, unless the test has a `club` or a `server`: copying is quicker than migrating."""
    return new_database(with_tables=bool({"club", "server"} & {*request.fixturenames}))


@pytest.fixture
def club(database_url, tmp_path):
    """The whole service in this process, with a clock that the test moves."""
    with closing(Club(tmp_path, database_url=database_url)) as service:
        yield service


@pytest.fixture
def smtp():
    with Smtp() as relay:
        yield relay


@pytest.fixture
def dovecot(require):
    require(Dovecot.program(), "Dovecot, with IMAP and LMTP,")
    with Dovecot() as mailboxes:
        yield mailboxes


@pytest.fixture
def server(database_url, tmp_path):
    """`expacity serve` as a process. Add to its `env`, then `start()` it."""
    with closing(Server(tmp_path / "server", EXPACITY_DATABASE_URL=database_url)) as process:
        yield process


@pytest.fixture
def chat(club):
    """A stand-in for the hooks' services, and the only host that the club's hooks may name."""
    with closing(Chat()) as services:
        club.restart(hook_hosts=services.origin)
        yield services
