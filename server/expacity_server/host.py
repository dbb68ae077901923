"""The one place that wires settings, clock and store together."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import sqlalchemy as sa

from expacity_engine.languages import find_language
from expacity_engine.phrase import ENGLISH, Language

from .refusals import Refusal
from .settings import Settings, load_settings
from .store.database import Database, lost_a_race
from .store.log import States
from .store.rows import Rows
from .store.schema import migrate, require_current
from .store.thoughts import Interlude, Thoughts

RACES = 4

Result = TypeVar("Result")


class Wishes(NamedTuple):
    """The language that a request's browser or shell has, and one that it insists on."""

    accepted: Language | None = None
    insisted: Language | None = None


class Host:
    """One process's handle on the service."""

    def __init__(
        self,
        settings: Settings,
        clock: Callable[[], float] = time.time,
        language: Language | None = None,
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.language = language or find_language(settings.language) or ENGLISH
        self.database = Database(settings.database_url)
        self.states = States()

    @contextmanager
    def read(self) -> Iterator["Transaction"]:
        with self.database.read() as connection, Transaction(self, connection, writing=False) as tx:
            yield tx

    @contextmanager
    def write(self) -> Iterator["Transaction"]:
        """All or nothing, and on disk once the block is left. Do no slow work inside."""
        with self.database.write() as connection, Transaction(self, connection, writing=True) as tx:
            yield tx

    def write_with_retry(self, work: Callable[["Transaction"], Result]) -> Result:
        """Do `work` in a write transaction, and in a new one if that loses a race.

        It also runs anew after a pause for `tx.thoughts`. Only the last run thinks under the lock.
        """
        thoughts = Thoughts(may_pause=True)
        for _ in range(RACES - 1):
            try:
                with self.write() as tx:
                    tx.thoughts = thoughts
                    return work(tx)
            except Interlude as pause:
                thoughts.think(pause)
            except sa.exc.SQLAlchemyError as error:
                if not lost_a_race(error):
                    raise
        with self.write() as tx:
            tx.thoughts, thoughts.may_pause = thoughts, False
            return work(tx)

    def close(self) -> None:
        self.database.close()


class Transaction(Rows):
    """All that a use case may touch: rows, settings, cached states and one reading of the clock."""

    def __init__(self, host: Host, connection: sa.Connection, *, writing: bool) -> None:
        super().__init__(connection, writing=writing)
        self.settings = host.settings
        self.language = host.language
        self.wishes = Wishes()
        self.states = host.states
        self.now = host.clock()
        self.thoughts = Thoughts(may_pause=False)
        self.lasting: list[Callable[[], object]] = []
        """Writes that a refusal must not take back, so that `attempt` makes them again."""

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """A door's call of a use case. A `Refusal` takes back its work, and passes on."""
        known = len(self.lasting)
        try:
            with self.savepoint():
                yield
        except Refusal:
            for write in self.lasting[known:]:
                write()
            raise


def open_host(
    settings: Settings | None = None,
    clock: Callable[[], float] = time.time,
    *,
    as_it_is: bool = False,
    language: Language | None = None,
) -> Host:
    """A host whose database has this version's schema. `as_it_is` forbids making it so."""
    host = Host(settings or load_settings(), clock, language)
    try:
        (require_current if as_it_is else migrate)(host.database)
    except BaseException:
        host.close()
        raise
    return host
