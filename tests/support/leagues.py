"""Leagues and rated games to test with, and a separate calculation of what they come to."""

from collections import defaultdict
from fractions import Fraction

from openskill.models import BradleyTerryFull

from tests.support.hamlet import HAMLET

TINY = HAMLET.replace("residential = 24", "residential = 12")
NAMES = ("ann", "bob", "cy", "dee", "eve", "fay", "gus", "hal", "ivy", "jo", "kit", "lou")


def invite(club, *names, organiser="org", **options):
    """A league that waits for these members. Gives its path."""
    players = [name if "@" in name else club.member(name).name for name in names]
    wanted = {"name": "Winter", "players": players, "rules": TINY, **options}
    return f"/leagues/{club.member(organiser).ok('POST', '/leagues', **wanted)['id']}"


def league(club, *names, **options):
    """The same, once all have joined."""
    path = invite(club, *names, **options)
    for name in names:
        club.member(name).ok("POST", f"{path}/join")
    return path


def turn_in(view, scores):
    """A whole turn in a game of `TINY`. One that `scores` puts up a home, for a point at least."""
    at = max(view["free"], key=lambda place: (len(place), place))
    if not scores:
        return f"zone R {view['free'][0]}; take 3; end; keep best"
    return f"zone R {at}; build {at}; take 2; roof {at}; keep best; claim all; end; keep best"


def play_out(club, game, *scorers):
    """Play a game to its end, with only these players scoring."""
    while (match := club.match(game)).table.status == "running":
        if match.mover.bot:
            club.tick()
            continue
        mover = club.mover(game)
        orders = turn_in(mover.view(game), mover.name in scorers)
        mover.ok("POST", f"/games/{game}/orders", orders=orders)


def rated_game(club, *names, winner=None, **options):
    game = club.game(*names, rated=True, rules=TINY, **options)
    if winner:
        play_out(club, game, winner)
    return game


def outcome_of(record, began):
    """From a record alone: (name, score, has resigned) for each seat. `began` has the names."""
    scores, resigned = defaultdict(int), set()
    for event in record["events"]:
        match event["type"]:
            case "roofed":
                scores[event["seat"]] += event["points"]
            case "claimed":
                scores[event["seat"]] += sum(event["contracts"].values())
            case "resigned":
                resigned.add(event["seat"])
            case "finished":
                for award in event["awards"]:
                    scores[award["seat"]] += award["points"]
            case "undone":
                raise AssertionError("this calculation knows no undo")
    return [(name, scores[seat], seat in resigned) for seat, name in enumerate(began)]


def beats(one, other):
    (_, score, resigned), (_, theirs, they_resigned) = one, other
    return not resigned and (they_resigned or score > theirs)


def expected_standings(outcomes):
    """By name: points, games, and the mean share of the winner's score."""
    points, shares = defaultdict(float), defaultdict(list)
    for table in outcomes:
        best = max((score for _, score, resigned in table if not resigned), default=0)
        for seat in table:
            name, score, resigned = seat
            for rival in (each for each in table if each is not seat):
                points[name] += 1 if beats(seat, rival) else 0 if beats(rival, seat) else 0.5
            share = Fraction(score, best) if best > 0 else Fraction(score == best)
            shares[name].append(0 if resigned else share)
    return {n: (points[n], len(it), round(float(sum(it) / len(it)), 4)) for n, it in shares.items()}


def expected_ratings(outcomes):
    """By name: the rating and the number of games. The outcomes are in the order of their ends."""
    model, games = BradleyTerryFull(), defaultdict(int)
    skills = defaultdict(model.rating)
    for table in outcomes:
        ranks = [sum(beats(rival, seat) for rival in table) for seat in table]
        rated = model.rate([[skills[name]] for name, *_ in table], ranks=ranks)
        for (name, *_), [skill] in zip(table, rated, strict=True):
            skills[name], games[name] = skill, games[name] + 1
    return {name: (round(500 + 40 * skill.mu), games[name]) for name, skill in skills.items()}
