"""A guess at who will lead the goals."""

from math import exp, sqrt

from ..cards import Goal, Measure
from ..goals import shares
from .sketch import HOME, LOWEST, OFFICE, Estate, Land
from .weights import Weights


class Races:
    """One player's prospects in the goals, against rivals who stand still."""

    def __init__(
        self, goals: list[Goal], land: Land, rivals: list[Estate], weights: Weights, turns: int
    ) -> None:
        self._part, self._turns, self._stake = weights.goal_works, turns, weights.goals
        swings = {"tallest": weights.swing_tallest, "floors": weights.swing_floors}
        self._races = [
            (
                goal,
                swings.get(goal.counts, weights.swing_count) * sqrt(turns + 0.3),
                [self.standing(land, rival, goal.counts) for rival in rivals],
            )
            for goal in goals
        ]
        self._counts_claims = any(goal.counts == "contracts" for goal in goals)
        self._values: dict[object, float] = {}
        """A search comes to the same buildings again, with its tile laid elsewhere."""

    def value(self, land: Land, own: Estate, claims: float) -> float:
        """Each goal's points times the chance of leading it, with so many claims still to come.

        In its last turn a player takes the counts as they stand, and the award that they give.
        """
        claims *= self._counts_claims
        homes = own.roofed & land.lots_of(HOME)
        case = own.roofed, homes, own.works, own.tallest, own.floors, own.claimed, claims
        if case not in self._values:
            self._values[case] = self._value(land, own, claims)
        return self._values[case]

    def _value(self, land: Land, own: Estate, claims: float) -> float:
        value = 0.0
        for goal, swing, rivals in self._races:
            counts = goal.counts
            standing = self.standing(land, own, counts) + (claims if counts == "contracts" else 0)
            if self._turns:
                against = 0.0
                for rival in rivals:
                    against += exp(min((rival - standing) / swing, 50))
                value += goal.points * self._stake / (1 + against)
            else:
                value += shares(goal, dict(enumerate(map(round, [standing, *rivals])))).get(0, 0)
        return value

    def standing(self, land: Land, own: Estate, counts: Measure) -> float:
        """A player's count, with the buildings that can still be roofed counted in part."""
        turns, part = self._turns, self._part
        works = [site for site in own.works if turns and site.floors + turns >= LOWEST[site.kind]]
        match counts:
            case "tallest":
                tallest = max(own.tallest)
                return tallest + part * max([0] + [site.floors - tallest for site in works])
            case "homes" | "offices":
                kind = OFFICE if counts == "offices" else HOME
                roofed = (own.roofed & land.lots_of(kind)).bit_count()
                return roofed + part * sum([site.kind == kind for site in works])
            case "floors":
                return own.floors + part * sum([site.floors for site in works])
            case "contracts":
                return own.claimed
            case "district":
                roofed = land.grid.largest_group(own.roofed)
                planned = own.roofed | sum([1 << site.cell for site in works])
                return roofed + part * (land.grid.largest_group(planned) - roofed if works else 0)
