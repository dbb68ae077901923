"""A season's standings. They are worked out from its games' rows each time, and never stored."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from expacity_engine.club_documents import StandingDoc

from ..games import results
from ..games.results import Result
from ..people.names import key
from ..store.tables import Member
from .season import Season

_COLUMNS = ("rank", "name", "points", "played", "share", "division")
_NOT_TEXT = re.compile(
    r"[^\w]|\d|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ .-]*\d",
    re.IGNORECASE,
)
"""How a name starts that a spreadsheet could take for a formula, a number or a date."""


@dataclass
class Line:
    member: Member
    name: str
    points: float = 0
    shares: list[Fraction] = field(default_factory=list)

    @property
    def share(self) -> Fraction:
        return sum(self.shares, Fraction()) / (len(self.shares) or 1)

    @property
    def order(self) -> tuple[int, float, Fraction]:
        return self.member.division, -self.points, -self.share


def ranked(season: Season) -> list[Line]:
    """By division, best first. A game counts for whoever began the seat, and only if it ends."""
    lines = {member.number: Line(member, season.name_of(member)) for member in season.joined}
    for game, seats in season.games:
        table = results.of(game, seats) if game.status == "finished" else []
        for result in table:
            line = lines[result.seat.member or 0]
            line.points += result.points
            line.shares.append(_share(result, table))
    return sorted(lines.values(), key=lambda line: (line.order, key(line.name)))


def describe(season: Season) -> Iterator[StandingDoc]:
    """Those who are level in both points and share have one rank."""
    before, place, rank = None, 0, 0
    for line in ranked(season):
        place = place + 1 if before and before.member.division == line.member.division else 1
        rank, before = rank if before and before.order == line.order else place, line
        yield {
            "rank": rank,
            "name": line.name,
            "division": line.member.division,
            "points": line.points,
            "played": len(line.shares),
            "share": round(float(line.share), 4),
        }


def as_csv(season: Season) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""
    writer = csv.DictWriter(text := io.StringIO(), _COLUMNS)
    writer.writeheader()
    for row in describe(season):
        name = f"'{row['name']}" if _NOT_TEXT.match(row["name"]) else row["name"]
        writer.writerow({**row, "name": name, "points": f"{row['points']:g}"})
    return text.getvalue().encode("utf-8-sig")


def _share(result: Result, table: Sequence[Result]) -> Fraction:
    """A score as a fraction of the winner's. If that is 0 or less, winners get 1 and others 0."""
    if result.seat.forfeited:
        return Fraction(0)
    best = min(table, key=lambda each: each.place).score
    return Fraction(result.score, best) if best > 0 else Fraction(result.place == 1)
