"""Games to measure with: a few that a bot has played through, and any number of copies."""

import secrets
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

import sqlalchemy as sa

from expacity_engine import decide, evolve, new_game
from expacity_engine.bots import finish_turn
from expacity_server.accounts import access
from expacity_server.games import creation, seats, turns
from expacity_server.host import open_host
from expacity_server.people import tokens
from expacity_server.settings import Settings
from expacity_server.store.rows import table_of
from expacity_server.store.tables import Game, GameEvent, Player, Seat, Tenure, Token

TURNS = 60
SEEDS = 16
"""How many different games there are to copy."""


class Message(NamedTuple):
    """Orders that a seat sends at one version of a game, and the events that they lead to."""

    seat: int
    turn: int
    version: int
    orders: list
    events: list


class Table(NamedTuple):
    """A stored game, with each seat's token and the seed whose script it follows."""

    game: str
    tokens: list
    seed: str


@cache
def single_orders(seed):
    """A whole game for two, as the easy bot plays it, with one order in each message."""
    state, script = new_game(2, seed), []
    while (seat := state.table.to_move) is not None:
        for order in finish_turn(state, "easy", seed):
            events = decide(state, seat, order)
            script.append(Message(seat, state.table.turn, state.table.version, [order], events))
            state = evolve(state, *events)
    return script


@cache
def whole_turns(seed):
    """The same game with one turn in each message."""
    script = {}
    for message in single_orders(seed):
        turn = script.setdefault(message.turn, message._replace(orders=[], events=[]))
        turn.orders.extend(message.orders)
        turn.events.extend(message.events)
    return list(script.values())


class Stock:
    """A database to fill with games. Each has two players of its own, with addresses."""

    def __init__(self, home, url=None):
        self.home, self.url = home, url or f"sqlite:///{home / 'expacity.db'}"
        self.host = open_host(Settings(home=home, database_url=self.url))
        self.models = {}

    def close(self):
        self.host.close()

    def tables(self, count, *, played=0):
        """New games, each with its first turns `played`."""
        seeds = [f"benchmark {number}" for number in range(min(count, SEEDS))]
        with self.host.write() as tx:
            for seed in seeds:
                if (seed, played) not in self.models:
                    self.models[seed, played] = _model(tx, seed, played)
            return [
                table
                for number, seed in enumerate(seeds)
                for table in _copies(
                    tx, self.models[seed, played], seed, len(range(number, count, len(seeds)))
                )
            ]

    def count(self, model, *conditions):
        with self.host.read() as tx:
            counting = sa.select(sa.func.count()).select_from(table_of(model)).where(*conditions)
            return tx.connection.execute(counting).scalar()


def _model(tx, seed, played):
    """A game made by the server's own use cases. Its players have no address, so get no mail."""
    first, second = (tokens.bearer(tx, access.add_player(tx, _name())) for _ in range(2))
    with patch("secrets.token_hex", return_value=seed):
        match = creation.new_game(tx, first, creation.NewGame(invite=[second.name], entropy=""))
    seats.join(match, second, "")
    for turn in whole_turns(seed)[:played]:
        seat = match.seats[turn.seat]
        turns.move(match, seat, turn.orders, "player", match.player_at(seat))
    return match.id


def _copies(tx, model, seed, count):
    """Copy rows in bulk: to play 100,000 games in through the use cases would take an hour."""
    tables = [Table(_name(), [tokens.new_secret() for _ in range(2)], seed) for _ in range(count)]
    game = vars(tx.one(Game, id=model))
    _insert(tx, Game, [game | {"id": table.game} for table in tables])
    for seat in tx.all(Seat, game_id=model):
        _seat_new_players(tx, seat, tables)
    log = table_of(GameEvent)
    copy = sa.bindparam("copy", type_=sa.String)
    columns = [copy if column is log.c.game_id else column for column in log.c]
    copying = log.insert().from_select(log.c, sa.select(*columns).where(log.c.game_id == model))
    tx.connection.execute(copying, [{"copy": table.game} for table in tables])
    return tables


def _seat_new_players(tx, seat, tables):
    names = [_name() for _ in tables]
    same = {"confirmed": True, "created_at": tx.now}
    people = [same | {"name": n, "name_key": n, "email": f"{n}@example.org"} for n in names]
    adding = sa.insert(Player).returning(Player.name, Player.id)
    ids = dict(tx.connection.execute(adding, people).all())
    keys, places = [], []
    for table, name in zip(tables, names, strict=True):
        digest = tokens.digest(table.tokens[seat.number])
        keys.append(
            {"digest": digest, "player_id": ids[name], "purpose": "api", "created_at": tx.now}
        )
        places.append(vars(seat) | {"game_id": table.game, "player_id": ids[name], "name": name})
    _insert(tx, Token, keys)
    _insert(tx, Seat, places)
    tenure = vars(tx.one(Tenure, game_id=seat.game_id, seat=seat.number))
    holders = ({name: place[name] for name in ("game_id", "player_id", "name")} for place in places)
    _insert(tx, Tenure, [tenure | holder for holder in holders])


def _insert(tx, model, rows):
    tx.connection.execute(table_of(model).insert(), rows)


def _name():
    return f"b{secrets.token_hex(6)}"
