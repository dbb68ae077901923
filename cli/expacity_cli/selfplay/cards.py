"""The balance of a rule set: what became of each contract, goal and seat in many games."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import TypedDict

from expacity_engine.cards import Contract, HeightCap, RuleSet
from expacity_engine.deal import MIN_SEATS
from expacity_engine.rulebook import MAX_SEATS

from .. import terminal
from .estimates import Estimate, as_percent, as_points, average, rate
from .games import Fixture, Result

TABLES = range(MIN_SEATS, MAX_SEATS + 1)
FAIR = (0.2, 0.8)
"""A contract kept from fewer of its offers is dead, and one kept from more is automatic."""

Share = float | None
"""None where there was nothing to count."""


class ContractRow(TypedDict):
    """`scored` is points for each keep. `edge` is the holder's final lead above the usual one."""

    id: str
    points: int
    offers: int
    kept: Share
    kept_by_players: dict[str, Share]
    claimed: Share
    scored: float | None
    edge: Estimate | None


class GoalRow(TypedDict):
    """`decisive` is how often the winners would have been others without this goal."""

    id: str
    games: int
    tied: Share
    decisive: Share


class Balance(TypedDict):
    """`seats` has, for each number of players, the wins by place in the order of turns."""

    rules: str
    games: int
    contracts: list[ContractRow]
    unbalanced: list[str]
    goals: list[GoalRow]
    seats: dict[str, list[Estimate]]


def fixtures(
    player: str, games: int, seed: str, rules: RuleSet, height_cap: HeightCap
) -> list[Fixture]:
    """At least so many games, as many at each size of table, and each with its own deal."""
    return [
        Fixture((player,) * seats, f"{seed} deal {name}", f"{seed} game {name}", rules, height_cap)
        for game in range(-(-games // len(TABLES)))
        for seats in TABLES
        for name in [f"{game} of {seats}"]
    ]


def balance(rules: RuleSet, results: Sequence[Result]) -> Balance:
    tables = {seats: [each for each in results if len(each.order) == seats] for seats in TABLES}
    tally = _Tally(tables)
    contracts = [tally.row(card) for card in rules.contracts.values()]
    return {
        "rules": rules.name,
        "games": len(results),
        "contracts": contracts,
        "unbalanced": [
            row["id"]
            for row in contracts
            if row["kept"] is not None and not FAIR[0] <= row["kept"] <= FAIR[1]
        ],
        "goals": [_goal(goal, results) for goal in rules.goals],
        "seats": {
            str(seats): [rate([game.win(game.order[n]) for game in games]) for n in range(seats)]
            for seats, games in tables.items()
        },
    }


def lines(report: Balance) -> list[str]:
    sizes = [f"at {seats}" for seats in TABLES]
    contracts: list[tuple[str | int, ...]] = [
        (
            row["id"],
            row["points"],
            *map(_percent, [row["kept"], *row["kept_by_players"].values(), row["claimed"]]),
            "-" if row["scored"] is None else f"{row['scored']:.1f}",
            as_points(row["edge"]),
        )
        for row in report["contracts"]
    ]
    goals = [(g["id"], _percent(g["tied"]), _percent(g["decisive"])) for g in report["goals"]]
    seats = [
        (players, place, as_percent(wins))
        for players, places in report["seats"].items()
        for place, wins in enumerate(places, 1)
    ]
    heads = ("contract", "points", "kept", *sizes, "claimed", "scored", "edge")
    return [
        f"{report['rules']}: {report['games']} games. Intervals are 95%.",
        "",
        *terminal.table([heads, *contracts]),
        f"Kept from under {FAIR[0]:.0%} or over {FAIR[1]:.0%} of offers:"
        f" {', '.join(report['unbalanced']) or 'none'}",
        "",
        *terminal.table([("goal", "tied", "decisive"), *goals]),
        "",
        *terminal.table([("players", "seat", "wins"), *seats]),
    ]


class _Tally:
    """Every offer and keep of a contract, by its id and the size of the table."""

    def __init__(self, tables: dict[int, list[Result]]) -> None:
        self.offers: Counter[tuple[str, int]] = Counter()
        self.keeps: Counter[tuple[str, int]] = Counter()
        self.claims: Counter[str] = Counter()
        self.edges: dict[str, list[float]] = defaultdict(list)
        for seats, games in tables.items():
            keeps = [(game, keep) for game in games for keep in game.keeps]
            # Whoever roofs more both draws more and leads, so a card is set against the others.
            usual = fmean([game.lead(keep.seat) for game, keep in keeps] or [0])
            for game, keep in keeps:
                self.offers.update((card, seats) for card in keep.offer)
                self.keeps[keep.kept, seats] += 1
                self.claims[keep.kept] += keep.kept in game.claimed[keep.seat]
                self.edges[keep.kept].append(game.lead(keep.seat) - usual)

    def row(self, card: Contract) -> ContractRow:
        offers = {seats: self.offers[card.id, seats] for seats in TABLES}
        keeps = {seats: self.keeps[card.id, seats] for seats in TABLES}
        kept = sum(keeps.values())
        return {
            "id": card.id,
            "points": card.points,
            "offers": sum(offers.values()),
            "kept": _share(kept, sum(offers.values())),
            "kept_by_players": {str(n): _share(keeps[n], offers[n]) for n in TABLES},
            "claimed": _share(self.claims[card.id], kept),
            "scored": _share(self.claims[card.id] * card.points, kept),
            "edge": average(self.edges[card.id]),
        }


def _goal(goal: str, results: Sequence[Result]) -> GoalRow:
    games = [game for game in results if goal in game.goals]
    tied = decisive = 0
    for game in games:
        won = {award["seat"]: award["points"] for award in game.awards if award["goal"] == goal}
        others = [score - won.get(seat, 0) for seat, score in enumerate(game.scores)]
        tied += len(won) > 1
        decisive += {s for s in game.order if others[s] == max(others)} != set(game.winners)
    return {
        "id": goal,
        "games": len(games),
        "tied": _share(tied, len(games)),
        "decisive": _share(decisive, len(games)),
    }


def _share(part: int, whole: int) -> Share:
    return round(part / whole, 4) if whole else None


def _percent(share: Share) -> str:
    return "-" if share is None else f"{share:.0%}"
