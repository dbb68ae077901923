"""Durations and moments in writing. Inside the server, both are seconds, and moments are UTC."""

import re
import time
from datetime import datetime
from zoneinfo import ZoneInfo

from expacity_engine.phrase import Moment, Phrase

from .refusals import BadValue

MINUTE, HOUR, DAY = 60, 3600, 86400

_UNITS = {"w": 7 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "s": 1}
DURATION = r"^([0-9]{1,7}) ?([wdhmsWDHMS]|(?:week|day|hour|minute|second)s?)$"


def read_duration(text: str) -> int:
    """The seconds in `30s`, `12h`, `3d` or `3 days`. Raises `BadValue`."""
    if not (found := re.fullmatch(DURATION, text)):
        raise BadValue(
            Phrase("write a duration as a whole number and one unit, such as 30s, 12h or 3d")
        )
    return int(found[1]) * _UNITS[found[2][0].lower()]


def write_duration(seconds: int) -> str:
    """A duration in the largest unit, up to days, that holds it exactly."""
    unit = next(unit for unit in "dhms" if seconds % _UNITS[unit] == 0)
    return f"{seconds // _UNITS[unit]}{unit}"


def stamp(moment: float) -> str:
    """A moment for programs: `2027-01-03T18:00:00Z`."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))


def read_stamp(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def in_zone(moment: float, zone: str) -> Moment:
    """A moment for a person."""
    return Moment(datetime.fromtimestamp(moment, ZoneInfo(zone)))
