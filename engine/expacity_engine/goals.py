"""Who leads a goal, and what each player gets for it."""

from .cards import COMMERCIAL, RESIDENTIAL, Goal
from .city import City, largest_group
from .state import Player, Table


def standings(table: Table, goal: Goal) -> dict[int, int]:
    """Each seat's count in what the goal measures."""
    roofed: dict[int | None, City] = {seat: {} for seat in table.order}
    for at, site in table.city.items():
        if site.roofed and site.owner in roofed:
            roofed[site.owner][at] = site
    return {seat: measure(goal, table.players[seat], roofed[seat]) for seat in table.order}


def shares(goal: Goal, counts: dict[int, int]) -> dict[int, int]:
    """The leaders' points. Ties split them, rounded down, and a count of zero leads nothing."""
    best = max(counts.values(), default=0)
    leaders = [seat for seat, count in counts.items() if count == best > 0]
    return {seat: goal.points // len(leaders) for seat in leaders}


def measure(goal: Goal, player: Player, roofed: City) -> int:
    match goal.counts:
        case "tallest":
            return max((site.floors for site in roofed.values()), default=0)
        case "homes":
            return sum(site.tile == RESIDENTIAL for site in roofed.values())
        case "offices":
            return sum(site.tile == COMMERCIAL for site in roofed.values())
        case "floors":
            return sum(site.floors for site in roofed.values())
        case "contracts":
            return len(player.claimed)
        case "district":
            return largest_group(roofed)
