"""A game as a use case holds it: its row, its seats and its state, in one transaction."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from typing import cast

from sqlmodel import col, select

from expacity_engine import State, evolve
from expacity_engine.errors import excerpt
from expacity_engine.events import Event
from expacity_engine.folding import fold
from expacity_engine.log import Entry, chain
from expacity_engine.phrase import Language, Phrase
from expacity_engine.state import Status, Table
from expacity_engine.told import Actor
from expacity_engine.wording.position import STATUS_NAMES

from ..host import Transaction
from ..notices.kinds import GameOver, News, Notice
from ..notices.posting import Occasion, post
from ..people.languages import language_of
from ..refusals import Conflict, Forbidden, NotFound, no_token
from ..store import log
from ..store.changes import GameChanges
from ..store.rows import unindexed
from ..store.tables import Game, Hook, League, Loss, Player, Seat, Tenure
from ..times import read_stamp, stamp
from . import lost_seats

PRESENT = ("open", "invited", "joined")
"""The states of a seat that is, or may yet be, part of the game."""

ID = re.compile(r"[a-z0-9-]{1,40}")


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
        self._tenures: list[Tenure] | None = None

    @classmethod
    def load(cls, tx: Transaction, game_id: str) -> "Match":
        """A game that is known to exist, for the server's own work."""
        return cls(tx, tx.one(Game, id=game_id, lock=tx.writing))

    @classmethod
    def open(cls, tx: Transaction, game_id: str, player: Player | None) -> "Match":
        """A game that this player, or a stranger, may see."""
        game_id = game_id.lower()
        if ID.fullmatch(game_id) and (game := tx.get(Game, id=game_id, lock=tx.writing)):
            seats = tx.all(Seat, game_id=game.id)
            if _is_open_to(tx, game, seats, player):
                return cls(tx, game, seats=seats)
            if why := lost_seats.explain(tx, game, player):
                raise lost_seats.SeatGone(why)
        if player is None:
            raise no_token()
        raise NotFound(
            "no-such-game",
            Phrase(
                "you have no game '{game}'; 'expacity games' lists yours",
                game=excerpt(game_id),
            ),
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
    def tenures(self) -> list[Tenure]:
        """Who has held each seat, earliest first."""
        if self._tenures is None:
            self._tenures = self.tx.all(Tenure, game_id=self.id)
        return self._tenures

    @cached_property
    def league(self) -> League | None:
        """To read only."""
        return self.tx.one(League, id=self.game.league_id) if self.game.league_id else None

    @cached_property
    def rooms(self) -> list[Hook]:
        """The hooks that post this game to a shared room, each room once."""
        hooks = self.tx.all(Hook, game_id=self.id)
        if self.game.league_id:
            hooks += self.tx.all(Hook, league_id=self.game.league_id)
        return list({hook.url: hook for hook in hooks if hook.is_on}.values())

    @property
    def counts(self) -> bool:
        """Whether the result matters beyond the table, so that no player may wipe it out."""
        return self.game.rated or self.game.league_id is not None

    def has_won(self, seat: Seat) -> bool:
        """Whether a game that counts still runs, though all but this seat have resigned."""
        if not (self.counts and self.table.status == "running"):
            return False
        return [it for it in self.seats if it.state == "joined" and not it.forfeited] == [seat]

    def name_at(self, seat: int, event: int) -> str:
        """Who held a seat at an event."""
        for tenure in self.tenures:
            if tenure.seat == seat and tenure.last_event and event <= tenure.last_event:
                return tenure.name
        return self.seats[seat].name

    def begin_tenure(self, seat: Seat) -> None:
        """From the next event on, the seat is its present holder's."""
        new = Tenure(
            game_id=self.id,
            seat=seat.number,
            number=self.end_tenure(seat),
            name=seat.name,
            player_id=seat.player_id,
            first_event=self.game.version + 1,
        )
        self.tx.session.add(new)

    def end_tenure(self, seat: Seat) -> int:
        """The latest event is the last of the seat's holder. Gives how many have held it."""
        held = select(Tenure).filter_by(game_id=self.id, seat=seat.number)
        tenures = self.tx.session.exec(held).all()
        for tenure in tenures:
            tenure.last_event = tenure.last_event or self.game.version
        self._tenures = None
        return len(tenures)

    @property
    def mover(self) -> Seat:
        """The seat that is to move in a running game."""
        assert self.table.to_move is not None
        return self.seats[self.table.to_move]

    def is_open_to(self, player: Player) -> bool:
        return _is_open_to(self.tx, self.game, self.seats, player)

    def seat_of(self, player: Player | None) -> Seat | None:
        """The seat that a player holds or is invited to."""
        for seat in self.seats:
            if player and _is_held_by(seat, player):
                return seat
        return None

    def offered_to(self, player: Player | None) -> Seat | None:
        """The seat that a player is asked to take over."""
        return next((s for s in self.seats if player and s.substitute_id == player.id), None)

    def language_of(self, reader: Player | None) -> Language:
        """The reader's, in which no card's name is the id of another of this game's cards."""
        return language_of(self.tx, reader).beside(self.table.rules.ids)

    def own_seat(self, player: Player) -> Seat:
        """The seat that a player must hold to act in this game."""
        if seat := self.seat_of(player):
            return seat
        watching = Phrase("you have no seat in {game}, so you can only watch", game=self.id)
        raise Forbidden("not-seated", self.lost_seat(player) or watching)

    def lost_seat(self, player: Player | None) -> Phrase | None:
        """What became of the seat of someone who has none here any longer."""
        return lost_seats.explain(self.tx, self.game, player)

    def lose_seat(self, player_id: int | None, why: Loss) -> None:
        lost_seats.record(self.tx, self.id, player_id, why)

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

    def require(self, *statuses: Status) -> None:
        if (status := self.table.status) not in statuses:
            why = Phrase(
                "{game} is {status}; that needs a {needed} game",
                game=self.id,
                status=STATUS_NAMES[status],
                needed=reduce(_either, (STATUS_NAMES[each] for each in statuses)),
            )
            raise Conflict(f"game-{status}", why)

    def occasion(self, player: Player) -> Occasion:
        """What a notice to this player would now be about."""
        seat = self.seat_of(player)
        return Occasion(self.id, seat.number if seat else None, self.table.turn)

    def notify(
        self,
        player: Player,
        notice: Notice,
        *,
        about: int | None = None,
        other: int | None = None,
        hold: float = 0,
    ) -> float | None:
        """Post a notice about this game. Gives when it is due, unless nothing reaches them."""
        if self.is_muted_for(player, notice):
            return None
        occasion = self.occasion(player)
        return post(self.tx, player, notice, occasion, about=about, other=other, hold=hold)

    def is_muted_for(self, player: Player, notice: Notice) -> bool:
        """Muting stops all of a game's news but its result."""
        seat = self.seat_of(player)
        is_news = isinstance(notice, News) and not isinstance(notice, GameOver)
        return bool(is_news and seat and seat.muted)

    def entries(self, after: int = 0) -> list[Entry]:
        return log.entries(self.tx, self.id, self.game.version, after)

    def append(self, events: Sequence[Event], by: Actor, after: State | None = None) -> None:
        """Write events to the log. `after` is the state that they lead to, if that is known."""
        game, self.state = self.game, after or evolve(self.state, *events)
        entries = chain(self.state.seed, game.link, game.version, stamp(self.tx.now), by, events)
        log.append(self.tx, self.id, entries)
        changes = stale_columns(game, self.table, entries[-1])
        if "turn" in changes:
            changes["turn_since"] = self.tx.now
        self.tx.update(game, **changes)
        self.tx.states.remember(game, self.state)
        self.appended += entries


def stale_columns(game: Game, table: Table, last: Entry) -> GameChanges:
    """The columns of a game's row that are derived from its log and differ, as they should be."""
    derived: GameChanges = {
        "version": table.version,
        "link": last.link,
        "status": table.status,
        "turn": table.turn,
        "to_move": table.to_move,
        "scores": [player.score for player in table.players],
        "winners": list(table.winners),
        "finished_at": read_stamp(last.time) if table.status in ("finished", "cancelled") else None,
    }
    known = vars(game)
    return cast(GameChanges, {name: now for name, now in derived.items() if now != known[name]})


def games_of(tx: Transaction, player: Player, *statuses: str) -> list[Game]:
    """The games with these statuses in which a player holds a seat or is invited to one."""
    seated = select(Seat.game_id).where(Seat.player_id == player.id, col(Seat.state).in_(PRESENT))
    has_status = unindexed(Game.status).in_(statuses)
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


def _is_open_to(tx: Transaction, game: Game, seats: Sequence[Seat], player: Player | None) -> bool:
    if game.public or player is None:
        return game.public
    return any(
        _is_held_by(seat, player) or seat.substitute_id == player.id or seat.state == "open"
        for seat in seats
    ) or bool(game.league_id and tx.get(League, id=game.league_id, organiser_id=player.id))


def _either(one: Phrase, other: Phrase) -> Phrase:
    return Phrase("{one} or {other}", one=one, other=other)
