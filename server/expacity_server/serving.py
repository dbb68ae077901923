"""Running as processes: granian's web workers, with the scheduler in their parent."""

import ctypes
import gc
import logging
import mimetypes
import multiprocessing
import os
import platform
import signal
import socket
import sys
import threading
import time
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPConnection, HTTPException
from tempfile import TemporaryDirectory
from typing import Any

from flask import Flask
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import MPServer

from .app import create_app
from .host import Host, open_host
from .jobs.deadlines import WebWatch
from .operations.logs import start_logging
from .refusals import CannotStart
from .settings import Settings, load_settings
from .worker import Worker, working

THREADS = 16
"""Requests that one web process handles at once, and so can cover with one sync."""
STOP_SECONDS = 10
PROBE_SECONDS = 5

_M_ARENA_MAX = -8
_STOP_SIGNALS = ("SIGTERM", "SIGINT", "SIGBREAK")
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
"""On Windows, Python asks the registry, where any program may have made `.js` plain text."""

logger = logging.getLogger(__name__)


def serve(address: str, port: int, workers: int, *, with_worker: bool) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    start_logging()
    if sys.platform == "win32" and workers > 1:
        raise CannotStart("On Windows there can be only one web process; leave out --workers.")
    address, port = free_address(address, port)
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    url = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
    settings = load_settings(public_url=url)
    open_host(settings).close()  # No connection may be carried into a forked process.
    gc.freeze()  # The collector would write to every object, and so copy what the processes share.
    _share_one_heap()
    with ExitStack() as stack:
        if settings.metrics_token:
            shared = stack.enter_context(TemporaryDirectory(prefix="expacity-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared

        class Server(MPServer):
            """granian has no hook after it has forked, and none for a signal."""

            def startup(self, *args: Any) -> None:
                super().startup(*args)  # type: ignore[no-untyped-call]
                # Threads start only now that the web processes have been forked.
                try:
                    host = stack.enter_context(closing(Host(settings)))
                    stack.enter_context(_watcher(host, shown, port).running())
                    if with_worker:
                        stack.enter_context(working(host))
                except BaseException:
                    self.shutdown()  # type: ignore[no-untyped-call]
                    raise
                logger.info("serving at %s", url)
                _await_signal(self.main_loop_interrupt)

            def signal_handler_interrupt(self, *args: Any) -> None:
                """Ctrl-C reaches the web processes too, and their leaving is then no crash."""
                for process in self.wrks:
                    process.interrupt_by_parent = True
                self.interrupt_children.clear()
                super().signal_handler_interrupt(*args)  # type: ignore[no-untyped-call]

        server = Server(
            "expacity",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=workers,
            blocking_threads=THREADS,
            websockets=False,
            workers_kill_timeout=STOP_SECONDS,
            log_level=LogLevels.error,
        )
        server.on_startup(_stop_on_hang_up)
        server.serve(target_loader=partial(_web_process, settings), wrap_loader=False)
    logger.info("stopped")


def work() -> None:
    """Run the scheduler and the mail alone, until SIGTERM or Ctrl-C."""
    start_logging()
    stop = threading.Event()
    for number in signal.Signals:
        if number.name in _STOP_SIGNALS:
            signal.signal(number, lambda *_: stop.set())
    with closing(open_host()) as host, working(host):
        logger.info("working")
        if "public_url" not in host.settings.model_fields_set:
            url = host.settings.public_url
            logger.warning(
                "links in mail start with %s; set EXPACITY_PUBLIC_URL if that is wrong", url
            )
        _await_signal(stop)
    logger.info("stopped")


def _watcher(host: Host, address: str, port: int) -> Worker:
    """Lets clocks run for as long as our own port answers."""
    worker, watch = Worker(host), WebWatch(host)
    worker.every(
        watch.every, lambda _: watch.answered() if _is_healthy(address, port) else watch.missed()
    )
    return worker


def _is_healthy(address: str, port: int) -> bool:
    try:
        with closing(HTTPConnection(address, port, timeout=PROBE_SECONDS)) as connection:
            connection.request("GET", "/healthz")
            with connection.getresponse() as answer:
                answer.read()
                return answer.status == 200
    except (OSError, HTTPException):
        return False


def _share_one_heap() -> None:
    """glibc would give each thread its own, though Python's threads only run by turns."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _stop_on_hang_up() -> None:
    """granian would fork again, which is not safe with threads running."""
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))


def _await_signal(event: threading.Event) -> None:
    """`event.wait()` sleeps through a signal that comes just before it, or to another thread."""
    while not event.is_set():
        time.sleep(0.1)


def _web_process(settings: Settings) -> Flask:
    """Only Linux forks, so this takes nothing for granted but its argument."""
    start_logging()
    for suffix, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, suffix)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    return create_app(Host(settings))


def _die_with_parent() -> None:
    """An orphan would keep the port, and answer with no scheduler behind it."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def free_address(address: str, port: int) -> tuple[str, int]:
    """The numeric address and port to listen on.

    granian shares a port with whoever already listens there, so this tries it first.
    """
    try:
        family, _, _, _, where = socket.getaddrinfo(address, port, type=socket.SOCK_STREAM)[0]
        with socket.create_server(where, family=family) as trial:
            return trial.getsockname()[0], trial.getsockname()[1]
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise CannotStart(
            f"Cannot listen on {address} port {port} ({reason}); pick another --host or --port."
        ) from None
