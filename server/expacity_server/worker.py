"""The scheduler. Due times live in rows; APScheduler only says when to look."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.interval import IntervalTrigger

from .delivery import pauses, sender
from .hooks.channel import HookChannel
from .host import Host
from .inbox.poller import Poller
from .jobs import bot_turns, pruning, recovery, reminders, reviewing
from .jobs.deadlines import Timekeeper
from .mail.channel import MailChannel
from .store.database import FAILURES

CHANNELS = (MailChannel, HookChannel)
"""Each has a thread of its own, so one that fails delays no other."""
BOT_TICK = 0.25
"""Bots look this often however slow the tick is, since someone may be waiting at a prompt."""
REVIEW_TICK = 1
OVERDUE_TICK = 0.5
OVERDUE_AT_ONCE = 16
"""So an awaited message leaves within ten seconds, while fewer than this hang ahead of it."""
OVERDUE_NEWS_TICK = 2
"""Slow enough that a mere backlog takes one more connection, and not many."""
REARM_EVERY = 0.5
"""Seconds for which a step back of the system clock can hold up a job."""

Job = Callable[[Host], bool | None]
"""Does one piece of due work, and says whether there may be more."""

logger = logging.getLogger(__name__)


class _FromNow(IntervalTrigger):  # type: ignore[misc]
    """APScheduler's own would list every run that a step forward of the clock has skipped."""

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + timedelta(seconds=self.interval_length)


class Worker:
    """Runs each job on its own thread, so that a slow mail server delays no bot."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.stopping = threading.Event()
        self.scheduler = BackgroundScheduler(timezone=UTC)
        self._rearming = threading.Thread(target=self._rearm, daemon=True)

    def every(self, seconds: float, job: Job, at_once: int = 1) -> None:
        """`at_once` lets a tick start the job again while earlier runs still go on."""
        name = f"job {len(self.scheduler.get_jobs())}"
        self.scheduler.add_executor(ThreadPoolExecutor(at_once), name)
        self.scheduler.add_job(
            self._drain,
            _FromNow(seconds=seconds, timezone=UTC),
            args=[job],
            next_run_time=datetime.now(UTC),
            executor=name,
            max_instances=at_once,
            coalesce=True,
            misfire_grace_time=None,
        )

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run the jobs for the length of the block. Each then finishes the piece that it is on."""
        # A job that outlasts its tick is normal, and APScheduler would warn of each.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        self.scheduler.start()
        self._rearming.start()
        try:
            yield
        finally:
            self.stopping.set()
            self._rearming.join()
            self.scheduler.shutdown()

    def _rearm(self) -> None:
        """APScheduler goes by the system clock, and would sit out a step back."""
        while not self.stopping.wait(REARM_EVERY):
            for job in self.scheduler.get_jobs():
                if job.next_run_time - job.trigger.interval > (now := datetime.now(UTC)):
                    job.modify(next_run_time=now)

    def _drain(self, job: Job) -> None:
        try:
            while not self.stopping.is_set() and job(self.host):
                pass
        except FAILURES as error:
            logger.warning("the database is not available: %s", str(error).splitlines()[0])


@contextmanager
def working(host: Host) -> Iterator[None]:
    """Run the scheduler and the mail in the background for the length of the block."""
    # A thinking bot must hand the interpreter over quickly to a thread that holds the write lock.
    sys.setswitchinterval(0.0005)
    worker, timekeeper, tick = Worker(host), Timekeeper(host), host.settings.tick
    with suppress(*FAILURES), host.write() as tx:
        pauses.cut_short(tx)
    with ExitStack() as stack:
        worker.every(min(tick, BOT_TICK), bot_turns.move_one)
        worker.every(tick, reminders.remind_one)
        worker.every(tick, reminders.attend_to_league)
        worker.every(min(tick, REVIEW_TICK), partial(reviewing.make_one, stopping=worker.stopping))
        worker.every(recovery.EVERY, recovery.retry_all)
        worker.every(pruning.EVERY, pruning.prune_some)
        for channel in CHANNELS:
            worker.every(tick, partial(sender.send_due, kind=channel))
            overdue = partial(sender.send_overdue, kind=channel)
            worker.every(OVERDUE_TICK, overdue, OVERDUE_AT_ONCE)
            worker.every(OVERDUE_NEWS_TICK, partial(overdue, news=True), OVERDUE_AT_ONCE)
        if host.settings.inbox_url:
            poller = Poller(host, host.settings.inbox_url, timekeeper)
            stack.callback(poller.door.close)
            worker.every(poller.tick, poller.attend)
        else:
            worker.every(tick, lambda host: timekeeper.beat(host.clock()))
        stack.enter_context(worker.running())
        yield
