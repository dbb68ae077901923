"""A game as a use case holds it: its row, its seats and its state, in one transaction."""

import re
from collections.abc import Iterator, Sequence

from sqlmodel import col, select

from expacity_engine import State, evolve
from expacity_engine.errors import excerpt
from expacity_engine.events import Event
from expacity_engine.folding import fold
from expacity_engine.log import Actor, Entry, chain
from expacity_engine.state import Table

from ..host import Transaction
from ..refusals import Conflict, Forbidden, NotFound, NotSignedIn
from ..store import log
from ..store.tables import Game, Player, Seat
from ..times import stamp

PRESENT = ("open", "invited", "joined")
"""The states of a seat that is, or may yet be, part of the game."""

_ID = re.compile(r"[a-z0-9-]{1,40}")


class Match:
    """One game. In a write transaction it is locked, so that racing requests take turns."""

    def __init__(
        self, tx: Transaction, game: Game, state: State | None = None, seats: Sequence[Seat] = ()
    ) -> None:
        self.tx = tx
        self.game = game
        self.id = game.id
        self.seats = seats or tx.all(Seat, game_id=game.id)
        self.state = state or tx.states.latest(tx, game)
        self.appended: list[Entry] = []

    @classmethod
    def load(cls, tx: Transaction, game_id: str) -> "Match":
        """A game that is known to exist, for the server's own work."""
        return cls(tx, tx.one(Game, id=game_id, lock=tx.writing))

    @classmethod
    def open(cls, tx: Transaction, game_id: str, player: Player | None) -> "Match":
        """A game that this player, or a stranger, may see."""
        game_id = game_id.lower()
        if _ID.fullmatch(game_id) and (game := tx.get(Game, id=game_id, lock=tx.writing)):
            seats = tx.all(Seat, game_id=game.id)
            if game.public or (player and any(_lets_in(seat, player) for seat in seats)):
                return cls(tx, game, seats=seats)
        if player is None:
            raise NotSignedIn("not-signed-in", "this needs a token; run 'expacity login'")
        raise NotFound(
            "no-such-game", f"you have no game '{excerpt(game_id)}'; 'expacity games' lists yours"
        )

    @classmethod
    def begin(cls, tx: Transaction, game: Game, created: Event) -> "Match":
        """A game whose row is new, with its first event written."""
        match = cls(tx, game, fold([created]))
        match.append([created], "player", match.state)
        return match

    @property
    def table(self) -> Table:
        return self.state.table

    @property
    def names(self) -> dict[int, str]:
        return {seat.number: seat.name for seat in self.seats if seat.state in PRESENT}

    @property
    def mover(self) -> Seat:
        """The seat that is to move in a running game."""
        assert self.table.to_move is not None
        return self.seats[self.table.to_move]

    def seat_of(self, player: Player | None) -> Seat | None:
        """The seat that a player holds or is invited to."""
        for seat in self.seats:
            if player and _is_held_by(seat, player):
                return seat
        return None

    def own_seat(self, player: Player) -> Seat:
        """The seat that a player must hold to act in this game."""
        if seat := self.seat_of(player):
            return seat
        raise Forbidden("not-seated", f"you have no seat in {self.id}, so you can only watch")

    def player_at(self, seat: Seat) -> Player:
        return self.tx.one(Player, id=seat.player_id)

    def people(self) -> list[Seat]:
        """The seats of the people who are in the game and have not resigned."""
        return [
            seat
            for seat in self.seats
            if seat.player_id
            and seat.state == "joined"
            and not self.table.players[seat.number].resigned
        ]

    def require(self, *statuses: str) -> None:
        if self.table.status not in statuses:
            raise Conflict(
                f"game-{self.table.status}",
                f"{self.id} is {self.table.status}; that needs a {' or '.join(statuses)} game",
            )

    def entries(self, after: int = 0) -> list[Entry]:
        return log.entries(self.tx, self.id, self.game.version, after)

    def append(self, events: Sequence[Event], by: Actor, after: State | None = None) -> None:
        """Write events to the log. `after` is the state that they lead to, if that is known."""
        game, self.state = self.game, after or evolve(self.state, *events)
        entries = chain(self.state.seed, game.link, game.version, stamp(self.tx.now), by, events)
        log.append(self.tx, self.id, entries)
        news = {name: now for name, now in summary(self.table).items() if now != vars(game)[name]}
        self.tx.update(game, link=entries[-1].link, **news)
        self.tx.states.remember(game, self.state)
        self.appended += entries


def summary(table: Table) -> dict[str, object]:
    """The columns of a game's row that are derived from its log, besides the last link."""
    return {
        "version": table.version,
        "status": table.status,
        "turn": table.turn,
        "to_move": table.to_move,
        "scores": [player.score for player in table.players],
        "winners": list(table.winners),
    }


def games_of(tx: Transaction, player: Player, *statuses: str) -> list[Game]:
    """The games with these statuses in which a player holds a seat or is invited to one."""
    seated = select(Seat.game_id).where(Seat.player_id == player.id, col(Seat.state).in_(PRESENT))
    # As an expression, the status cannot tempt SQLite away from the index of the player's seats.
    has_status = (col(Game.status) + "").in_(statuses)
    return tx.select(Game, col(Game.id).in_(seated), has_status, order_by=[Game.id])


def matches_of(tx: Transaction, player: Player, *statuses: str) -> Iterator[Match]:
    """Those of `games_of` that can be read, each locked in its turn."""
    for game in games_of(tx, player, *statuses):
        try:
            match = Match.load(tx, game.id)
        except log.DamagedLog:
            continue
        if match.table.status in statuses:
            yield match


def _is_held_by(seat: Seat, player: Player) -> bool:
    return seat.player_id == player.id and seat.state in PRESENT


def _lets_in(seat: Seat, player: Player) -> bool:
    return _is_held_by(seat, player) or seat.substitute_id == player.id or seat.state == "open"
