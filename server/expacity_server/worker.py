"""The scheduler. Due times live in rows; APScheduler only says when to look."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from functools import partial

from apscheduler.schedulers.background import BackgroundScheduler

from .delivery import sender
from .host import Host
from .inbox.poller import Poller
from .jobs import bot_turns, pruning, recovery, reminders
from .jobs.deadlines import Timekeeper
from .mail.channel import MailChannel
from .store.database import FAILURES

CHANNELS = (MailChannel,)
"""Each has a thread of its own, so one that fails delays no other."""
BOT_TICK = 0.25
"""Bots look this often however slow the tick is, since someone may be waiting at a prompt."""

Job = Callable[[Host], bool | None]
"""Does one piece of due work, and says whether there may be more."""

logger = logging.getLogger(__name__)


class Worker:
    """Runs each job on its own thread, so that a slow mail server delays no bot."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.stopping = threading.Event()
        self.scheduler = BackgroundScheduler(timezone=UTC)

    def every(self, seconds: float, job: Job) -> None:
        self.scheduler.add_job(
            self._drain,
            "interval",
            args=[job],
            seconds=seconds,
            next_run_time=datetime.now(UTC),
            coalesce=True,
            misfire_grace_time=None,
        )

    def stop(self) -> None:
        """Let each job finish the piece that it is on."""
        self.stopping.set()
        self.scheduler.shutdown()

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
    # A job that outlasts its tick is normal, and APScheduler would warn of each.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    worker, timekeeper, tick = Worker(host), Timekeeper(host), host.settings.tick
    with ExitStack() as stack:
        worker.every(min(tick, BOT_TICK), bot_turns.move_one)
        worker.every(tick, reminders.remind_one)
        worker.every(recovery.EVERY, recovery.retry_all)
        worker.every(pruning.EVERY, pruning.prune_some)
        for channel in CHANNELS:
            worker.every(tick, partial(sender.send_due, kind=channel))
        if host.settings.inbox_url:
            poller = Poller(host, host.settings.inbox_url, timekeeper)
            stack.callback(poller.door.close)
            worker.every(poller.tick, poller.attend)
        else:
            worker.every(tick, lambda host: timekeeper.beat(host.clock()))
        worker.scheduler.start()
        stack.callback(worker.stop)
        yield
