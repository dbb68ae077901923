"""Calling time, which is fair only while players can reach us.

Clocks have run as far as the heartbeat: the last moment at which a worker had read the whole inbox
and the web answered. Only deadlines up to there are called, so a reply that arrived in time is
always read first, and an outage stops the clocks before anyone has noticed it. Whoever comes back
from a break, or sees the system clock step, lets all clocks go on from where they stood.
"""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from sqlmodel import col

from ..games import extra_time
from ..games.clocks import CLOCKS, INBOX, WEB, patience
from ..games.gaps import Gap
from ..host import Host, Transaction
from ..store.tables import Game, Heartbeat
from . import waits
from .due import is_due

RECORD_EVERY = 5
"""Ticks, of a second at most, between the beats that are written down while nothing is due."""
HICCUP = 1
"""Seconds by which the web or the database may be late before that is an outage."""
SMALLEST_STEP = 0.5
"""A smaller step of the system clock cannot be told from a thread that was held up."""
WARN_AFTER = 10
"""Seconds of the web's silence that the host is not told of, since a restart takes a few."""

_ANY_DUE = sa.select(col(Game.id)).where(is_due("timeout_at") | is_due("remind_at")).limit(1)

logger = logging.getLogger(__name__)


def is_time_kept(tx: Transaction) -> bool:
    """False during a long outage, and after it until its time is given back and its mail read.

    The two can be far apart: on a laptop that wakes, the web answers before the network is back.
    """
    beats = tx.select(Heartbeat, Heartbeat.id != WEB)
    return all(abs(tx.now - beat.at) <= patience(tx) for beat in beats)


class Witness:
    """Knows whether there was a break in what one process vouches for.

    `steady` is a clock that never steps, against which a step of the host's clock shows.
    """

    def __init__(self, host: Host, steady: Callable[[], float] = time.monotonic) -> None:
        self._host = host
        self._steady = steady
        self._offset = host.clock() - steady()
        self._was_down = True
        self._seen = -math.inf

    def missed(self) -> None:
        """Players could not reach us."""
        self._was_down = True

    def _has_stepped(self) -> bool:
        return abs(self._host.clock() - self._steady() - self._offset) > SMALLEST_STEP

    @contextmanager
    def _writing(self) -> Iterator[tuple[Transaction, Heartbeat]]:
        """The heartbeat, locked. A database that fails or keeps us waiting is a break."""
        began, offset = self._steady(), self._host.clock() - self._steady()
        try:
            with self._host.write() as tx:
                tx.insert_new(Heartbeat, id=CLOCKS, at=tx.now)
                heartbeat = tx.session.get_one(Heartbeat, CLOCKS, with_for_update=True)
                tx.now = self._host.clock()
                self._was_down |= self._steady() - began > HICCUP
                yield tx, heartbeat
        except BaseException:
            self._was_down = True
            raise
        self._was_down, self._offset, self._seen = False, offset, heartbeat.at

    def _mend(self, tx: Transaction, heartbeat: Heartbeat, *, is_late: bool) -> None:
        """After a break, move the clocks and the heartbeat to the present.

        A heartbeat that lies a little ahead is another machine's, unless our own clock fell back.
        """
        stood, now, has_stepped = heartbeat.at, tx.now, self._has_stepped()
        is_break = is_late or self._was_down or has_stepped or stood < self._seen
        if now > stood and is_break:
            logger.info("giving back %.0f seconds of downtime to running clocks", now - stood)
            extra_time.bridge(tx, Gap(stood, now, new_since=stood))
            if now - stood > patience(tx):
                waits.pass_over(tx, now - stood)
            heartbeat.at = now
        elif stood - now > (0 if has_stepped else patience(tx)):
            logger.warning(
                "the system clock fell back by %.0f seconds, and all that is due moves with it;"
                " if this goes on, bring the machines' clocks into step",
                stood - now,
            )
            extra_time.bridge(tx, Gap(stood, now, new_since=now - patience(tx)))
            waits.bring_forward(tx, stood - now)
            tx.update_all(Heartbeat, col(Heartbeat.at) > now, at=now)
            heartbeat.at = now


class WebWatch(Witness):
    """One `serve`'s word that its pages and API answer."""

    @property
    def every(self) -> float:
        """Seconds between two looks."""
        return min(max(self._host.settings.tick, 0.25), 1)

    def answered(self) -> None:
        with self._writing() as (tx, heartbeat):
            tx.insert_new(Heartbeat, id=WEB, at=tx.now)
            silence = tx.now - tx.one(Heartbeat, id=WEB).at
            self._mend(tx, heartbeat, is_late=silence > self.every + HICCUP)
            tx.update_all(Heartbeat, Heartbeat.id == WEB, Heartbeat.at < tx.now, at=tx.now)


class Timekeeper(Witness):
    """One worker's beats."""

    _recorded = -math.inf
    _web_heard = (-math.inf, 0.0)
    """The web's last word, and when by the steady clock we first saw it."""
    _has_warned = False

    def beat(self, moment: float) -> None:
        """All mail that reached the inbox before `moment` has been handled."""
        if not self._is_worth_writing(moment):
            return
        with self._writing() as (tx, heartbeat):
            web = tx.get(Heartbeat, id=WEB)
            reached = min(moment, tx.now, web.at if web else math.inf)
            self._mend(tx, heartbeat, is_late=reached - heartbeat.at > patience(tx))
            heartbeat.at = max(heartbeat.at, reached)
            tx.session.merge(Heartbeat(id=INBOX, at=min(moment, tx.now)))
            overdue = col(Game.timeout_at) <= min(heartbeat.at, reached)
            tx.update_all(Game, overdue, bot_at=tx.now, timeout_at=None, remind_at=None)
        self._recorded = self._steady()
        if web:
            self._tell_host(web.at, tx.now)

    def _is_worth_writing(self, moment: float) -> bool:
        pause = RECORD_EVERY * min(self._host.settings.tick, 1)
        if self._was_down or self._has_stepped() or self._steady() - self._recorded >= pause:
            return True
        self._was_down = True  # It stays so if the database fails.
        with self._host.read() as tx:
            found = tx.run(_ANY_DUE, {"now": moment})
        self._was_down = False
        return bool(found)

    def _tell_host(self, web_at: float, now: float) -> None:
        if web_at != self._web_heard[0]:  # A word that is new only looks old by another clock.
            self._web_heard = web_at, self._steady()
        is_stuck = self._steady() - self._web_heard[1] > 2 * HICCUP
        is_web_silent = is_stuck and now - web_at > WARN_AFTER
        if is_web_silent and not self._has_warned:
            logger.warning(
                "no 'expacity serve' answers on this database, so all clocks stand still;"
                " start one, or see why its /healthz fails"
            )
        elif self._has_warned and not is_web_silent:
            logger.info("the web answers again, and clocks run")
        self._has_warned = is_web_silent
