"""Whether standings and a rating cost more on a server with more games."""

import timeit
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from statistics import median
from typing import NamedTuple

from expacity_server.accounts import access
from expacity_server.clubs import founding, lobby, views
from expacity_server.clubs.season import Season
from expacity_server.games import ratings
from expacity_server.store.rows import table_of
from expacity_server.store.tables import Game, League, Player, Rating, Seat
from tests.benchmarks.figures import Figure, interleaved
from tests.benchmarks.stock import Stock

PLAYERS = 12
LOOKS = 50


class Costs(NamedTuple):
    standings: float
    rating: float


class Rated:
    """A league of twelve whose games are over, among so many other rated games of its players.

    Those are rows with no log, each in a league of twelve games: neither piece of work reads a log.
    """

    def __init__(self, home, games):
        self.stock = Stock(home)
        self.host = self.stock.host
        with self.host.write() as tx:
            players = [access.enrol(tx, f"p{number}") for number in range(PLAYERS)]
            wanted = founding.NewLeague(name="B", players=[it.name for it in players], rated=True)
            season, _ = founding.new_league(tx, players[0], wanted)
            for player in players:
                lobby.join(season, player)
            self.league, self.organiser = season.id, players[0].id
            tx.update_all(Game, status="finished", scores=[40, 30, 20, 10], to_move=None)
            _copy(tx, tx.one(League, id=season.id), games)

    def close(self):
        self.stock.close()

    def standings(self, tx):
        return views.look(Season.load(tx, self.league), tx.one(Player, id=self.organiser))

    def rate(self, tx):
        """The work that ending a rated game adds. It is done to the same game again and again."""
        game = tx.get(Game, league_id=self.league)
        vars(game)["rated_number"] = None
        ratings.rate(tx, game, tx.all(Seat, game_id=game.id))


def many(size, folder):
    """A league's standings, and rating a game, with ten times the games on the server."""
    with ExitStack() as stack:
        sides = {}
        for games in 10 * size.rated, size.rated:
            rated = stack.enter_context(closing(Rated(folder / str(games), games)))
            sides[games] = partial(_costs, rated)
        big, small = interleaved(sides, size.rounds).values()
    for what, ours, theirs in zip(("standings", "a rating"), big, small, strict=True):
        what, beside = f"{what}, with {10 * size.rated:,} games", f"with {size.rated:,}"
        yield Figure(what, "ms", ours, beside, theirs, at_most=1.2)


def _costs(rated):
    def once(work):
        with rated.host.write() as tx:
            return timeit.timeit(partial(work, tx), number=1)

    return Costs(
        *(1000 * median(once(it) for _ in range(LOOKS)) for it in (rated.standings, rated.rate))
    )


def _copy(tx, league, games):
    models = [(game, tx.all(Seat, game_id=game.id)) for game in tx.all(Game, league_id=league.id)]
    rows = {League: [], Game: [], Seat: [], Rating: []}
    played = {seat.began_by: count(1) for _, seats in models for seat in seats}
    for number in range(games):
        (game, seats), name, its = models[number % PLAYERS], f"g{number}", f"l{number // PLAYERS}"
        rows[League] += [] if number % PLAYERS else [vars(league) | {"id": its}]
        rows[Game].append(vars(game) | {"id": name, "league_id": its, "rated_number": number + 1})
        for seat in seats:
            skill = ratings.Skill(next(played[seat.began_by]))._asdict()
            rows[Seat].append(vars(seat) | {"game_id": name})
            rows[Rating].append({"player_id": seat.began_by, "game_id": name, **skill})
    for model, found in rows.items():
        tx.connection.execute(table_of(model).insert(), found)
