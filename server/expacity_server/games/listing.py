"""Lists of games. They are made from rows, and fold a log only to tell who has resigned."""

from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import Literal

import sqlalchemy as sa
from sqlmodel import case, col, func, or_, select

from expacity_engine.api_documents import Absence, ListedDoc

from ..host import Transaction
from ..store.log import DamagedLog
from ..store.rows import is_one_of, table_of
from ..store.tables import Game, Player, Seat
from ..times import stamp, write_duration
from .clocks import shown_deadline
from .match import PRESENT

PAGE = 100

Scope = Literal["mine", "open", "public"]


def games(
    tx: Transaction, player: Player, scope: Scope = "mine", page: int = 1, *, unplayed: bool = True
) -> list[ListedDoc]:
    """One page of games: those that wait for the player, then unfinished, then newest.

    Of those that wait, invitations lead, and then the turn that came first.
    `unplayed` are those that were called off before they started.
    """
    values = {"player": player.id, "most": PAGE, "skipped": (page - 1) * PAGE}
    found, seats = tx.fetch(Game, _page_of(scope, unplayed), values), defaultdict(list)
    theirs = col(Seat.game_id).in_([game.id for game in found])
    for seat in tx.select(Seat, theirs, order_by=[Seat.number]):
        seats[seat.game_id].append(seat)
    shared = [g for g in found if g.status == "running" and _is_among(player, seats[g.id])]
    absences = _absences(tx, shared, seats)
    return [_listed(game, seats[game.id], absences[game.id], player, tx.now) for game in found]


def only_one_waiting(tx: Transaction, player: Player) -> str | None:
    """The game that waits for the player, if exactly one does."""
    waiting = [game["id"] for game in games(tx, player) if game["waits_for_you"]]
    return waiting[0] if len(waiting) == 1 else None


@cache
def _page_of(scope: Scope, unplayed: bool) -> sa.Executable:
    me = sa.bindparam("player", type_=sa.Integer)
    mine = select(Seat.game_id).where(Seat.player_id == me, is_one_of(Seat.state, *PRESENT))
    offered = select(Seat.game_id).where(Seat.substitute_id == me)
    owed = select(Seat).where(
        Seat.game_id == Game.id,
        or_(
            col(Seat.substitute_id) == me,
            (col(Seat.player_id) == me)
            & or_(
                (col(Seat.state) == "invited") & (col(Game.status) == "waiting"),
                (col(Seat.number) == Game.to_move) & col(Seat.bot).is_(None),
            ),
        ),
    )
    has_room = select(Seat).where(Seat.game_id == Game.id, Seat.state == "open").exists()
    chosen = {
        "mine": col(Game.id).in_(mine.union(offered)),
        "open": (col(Game.status) == "waiting") & has_room,
        "public": col(Game.public).is_(True),
    }[scope]
    if not unplayed:
        chosen &= (col(Game.status) != "cancelled") | (col(Game.turn) > 0)
    since = case((owed.exists(), func.coalesce(Game.turn_since, 0)))
    order = [since.nulls_last(), ~is_one_of(Game.status, "waiting", "running")]
    query = sa.select(table_of(Game)).where(chosen)
    query = query.order_by(*order, col(Game.created_at).desc(), col(Game.id))
    return query.limit(sa.bindparam("most", type_=sa.Integer)).offset(
        sa.bindparam("skipped", type_=sa.Integer)
    )


def _is_among(player: Player, seats: list[Seat]) -> bool:
    return any(seat.player_id == player.id and seat.state == "joined" for seat in seats)


def _absences(
    tx: Transaction, games: list[Game], seats: dict[str, list[Seat]]
) -> dict[str, dict[str, Absence]]:
    """For each game, the people who do not play their seat just now."""
    people = [(g, s) for g in games for s in seats[g.id] if s.player_id and s.state == "joined"]
    known = col(Player.id).in_({seat.player_id for _, seat in people})
    on_vacation = tx.select(Player, known, Player.vacation_until > tx.now) if people else []
    resting = {each.id for each in on_vacation}
    found: dict[str, dict[str, Absence]] = defaultdict(dict)
    for game, seat in people:
        if seat.bot:
            with suppress(DamagedLog):
                has_resigned = tx.states.latest(tx, game).table.players[seat.number].resigned
                found[game.id][seat.name] = "resigned" if has_resigned else "away"
        elif seat.player_id in resting:
            found[game.id][seat.name] = "vacation"
    return found


def _listed(
    game: Game, seats: list[Seat], absences: dict[str, Absence], player: Player, now: float
) -> ListedDoc:
    present = [seat for seat in seats if seat.state in PRESENT]
    is_running = game.status == "running"
    return {
        "id": game.id,
        "status": game.status,
        "turn": game.turn,
        "to_move": None if game.to_move is None else seats[game.to_move].name,
        "waits_for_you": _owed(game, present, player),
        "deadline": stamp(deadline) if (deadline := shown_deadline(game, now)) else None,
        "turn_time": write_duration(game.turn_time),
        "turn_since": stamp(game.turn_since) if game.turn_since and is_running else None,
        "absences": absences,
        "players": [seat.name for seat in present],
        "programs": [seat.name for seat in present if seat.program],
        "scores": [game.scores[seat.number] for seat in present],
        "winners": [seats[number].name for number in game.winners],
        "rated": game.rated,
        "league": game.league_id,
    }


def _owed(game: Game, seats: list[Seat], player: Player) -> Literal["turn", "invitation"] | None:
    for seat in seats:
        is_own = seat.player_id == player.id
        if is_own and seat.number == game.to_move and not seat.bot:
            return "turn"
        is_invited = is_own and seat.state == "invited" and game.status == "waiting"
        if is_invited or seat.substitute_id == player.id:
            return "invitation"
    return None
