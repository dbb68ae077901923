"""A time for which clocks have stood still, and where it puts the moments that they wait for."""

from dataclasses import dataclass

from ..people.calendar import EVERY_HOUR, Calendar


@dataclass(frozen=True)
class Gap:
    """Clocks stopped at `start` and go on at `end`, which is earlier if the system clock fell back.

    A clock that began between `new_since` and `end` began after the others had stopped.
    """

    start: float
    end: float
    new_since: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def carry(self, moment: float, calendar: Calendar) -> float:
        """The new time of something that was due at `moment`, with as long to go as it had."""
        if self.seconds > 0:  # A vacation may have begun at any time since, so it is left out.
            return calendar.carry(moment, self.start, self.end)
        return calendar.carry(moment, calendar.back(self.start), calendar.back(self.end))

    def carry_end(self, moment: float, length: float, calendar: Calendar = EVERY_HOUR) -> float:
        """Like `carry`, for the end of a time of some length, which may have begun in the gap."""
        whole = calendar.after(self.end, length)
        if self.seconds > 0:
            return max(moment, min(self.carry(moment, calendar), whole))
        is_new = calendar.after(self.new_since, length) <= moment <= whole
        return moment if is_new else self.carry(moment, calendar)
