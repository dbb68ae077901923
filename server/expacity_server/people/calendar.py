"""Which of a player's hours count: not their quiet hours, and not their vacation."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from expacity_engine.phrase import Phrase

from ..refusals import BadValue
from ..store.tables import Player

MAX_QUIET_HOURS = 12
DIGEST_TIME = time(8)

_TIME = r"([01]?[0-9]|2[0-4])(?:[:.]([0-5][0-9]))?(?: ?([ap])\.?m\.?)?"
_QUIET = re.compile(rf"{_TIME} ?(?:-|–|to) ?{_TIME}")


def read_quiet(text: str) -> tuple[time, time] | None:
    """The start and end in `22:00-07:00`, `22-7` or `10pm-7am`, or None. Raises `BadValue`."""
    if text.lower() == "off":
        return None
    match = _QUIET.fullmatch(text.lower())
    if not match or bool(match[3]) != bool(match[6]):  # `1-3pm` could start at either 1.
        raise BadValue(Phrase("write quiet hours as 22:00-07:00 or 10pm-7am, or off"))
    start, end = _time(*match.group(1, 2, 3)), _time(*match.group(4, 5, 6))
    minutes = ((end.hour - start.hour) * 60 + end.minute - start.minute) % (24 * 60)
    if not 0 < minutes <= MAX_QUIET_HOURS * 60:
        raise BadValue(
            Phrase("quiet hours last from a minute to {most} hours a day", most=MAX_QUIET_HOURS)
        )
    return start, end


def _time(hour: str, minute: str | None, half: str | None) -> time:
    hours = int(hour) % 12 + 12 * (half == "p") if half and int(hour) <= 12 else int(hour) % 24
    return time(hours, int(minute or 0))


@dataclass(frozen=True)
class Calendar:
    """Quiet hours follow the wall clock; all else is in real seconds, whatever the season."""

    zone: ZoneInfo
    quiet: tuple[time, time] | None = None
    vacation_until: float = 0

    @classmethod
    def of(cls, player: Player) -> "Calendar":
        return cls(ZoneInfo(player.timezone), read_quiet(player.quiet), player.vacation_until)

    def awake(self, moment: float) -> float:
        """The first moment from this one on that lies outside quiet hours."""
        return next(self._waking(moment))[0]

    def back(self, moment: float) -> float:
        """The first moment from this one on that lies outside the vacation."""
        return max(moment, self.vacation_until)

    def next_digest(self, moment: float) -> float:
        """When the next daily digest goes out."""
        times = (self.awake(self._at(day, DIGEST_TIME)) for day in self._days(moment))
        return next(each for each in times if each > moment)

    def after(self, moment: float, seconds: float) -> float:
        """When so many seconds that count will have passed."""
        spans = self._waking(self.back(moment))
        start, end = next(spans)
        while seconds > end - start:
            seconds -= end - start
            start, end = next(spans)
        return start + seconds

    def between(self, moment: float, later: float) -> float:
        """How many seconds count between two moments."""
        seconds = 0.0
        for start, end in self._waking(self.back(moment)):
            if start >= later:
                break
            seconds += min(end, later) - start
        return seconds

    def carry(self, moment: float, old: float, new: float) -> float:
        """Where a moment comes to lie if its clock stops at `old` and goes on at `new`.

        It may have been set under other quiet hours than these, so neither the real time that is
        left nor the waking time may shrink.
        """
        hours = replace(self, vacation_until=0)
        waking = hours.between(old, moment)
        return max(moment + (new - old), hours.after(new, waking) if waking > 0 else -math.inf)

    def _waking(self, moment: float) -> Iterator[tuple[float, float]]:
        if self.quiet is None:
            yield moment, math.inf
            return
        sleep, wake = self.quiet
        for day in self._days(moment):
            if moment < (start := self._at(day, sleep)):
                yield moment, start
            moment = max(moment, self._at(day + timedelta(days=wake < sleep), wake))

    def _days(self, moment: float) -> Iterator[date]:
        day = datetime.fromtimestamp(moment, self.zone).date() - timedelta(days=1)
        while True:
            yield day
            day += timedelta(days=1)

    def _at(self, day: date, wall: time) -> float:
        return datetime.combine(day, wall, self.zone).timestamp()


EVERY_HOUR = Calendar(ZoneInfo("UTC"))
