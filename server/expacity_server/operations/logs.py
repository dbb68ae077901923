"""The host's log: one line to an event, on standard error, with nobody's secrets in it."""

import logging
import re
import time
from contextvars import ContextVar

request_id: ContextVar[str] = ContextVar("request_id", default="-")
"""Stands in every line that is written while a request is served."""

requests = logging.getLogger("expacity_server.requests")
"""Its lines are made of our own words alone, so they are spared the search for secrets."""

_PRIVATE = (
    (re.compile(r"(?<=://)[^\s/]*@"), ""),
    (re.compile(r"(?<![^\s<>()])[^\s<>()]+@[^\s<>(),'\"]+"), "[address]"),
    (re.compile(r"(?<![a-z0-9])[a-z2-7]{26}(?![a-z0-9])", re.IGNORECASE), "[secret]"),
    (re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"), "?"),
)


def start_logging() -> None:
    """Libraries may only warn: at lower levels they tell of peers and envelopes."""
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    handler = logging.StreamHandler()
    handler.setFormatter(Lines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("expacity_server").setLevel(logging.INFO)


class Lines(logging.Formatter):
    """Time, level, request id, message. An error may quote anything, so it is searched."""

    def format(self, record: logging.LogRecord) -> str:
        if record.name == requests.name:
            text = record.getMessage()
        else:
            text = super().format(record)
            for pattern, stand_in in _PRIVATE:
                text = pattern.sub(stand_in, text)
            text = text.replace("\n", "\n    ")  # So that no quoted text can pass for a line.
        moment = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(record.created))
        return f"{moment}.{int(record.msecs):03}Z {record.levelname} {request_id.get()} {text}"
