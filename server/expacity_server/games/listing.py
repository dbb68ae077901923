"""Lists of games. They are made from rows, and fold a log only to tell who has resigned."""

from collections import defaultdict
from contextlib import suppress
from typing import Literal

from sqlmodel import case, col, func, or_, select

from expacity_engine.api_documents import Absence, ListedDoc

from ..host import Transaction
from ..store.log import DamagedLog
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
    mine = select(Seat.game_id).where(Seat.player_id == player.id, col(Seat.state).in_(PRESENT))
    offered = select(Seat.game_id).where(Seat.substitute_id == player.id)
    owed = select(Seat).where(
        Seat.game_id == Game.id,
        or_(
            col(Seat.substitute_id) == player.id,
            (col(Seat.player_id) == player.id)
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
    order = [since.nulls_last(), col(Game.status).not_in(("waiting", "running"))]
    query = select(Game).where(chosen).order_by(*order, col(Game.created_at).desc(), Game.id)
    found = tx.session.exec(query.limit(PAGE).offset((page - 1) * PAGE)).all()
    seats = defaultdict(list)
    theirs = select(Seat).where(col(Seat.game_id).in_([game.id for game in found]))
    for seat in tx.session.exec(theirs.order_by(col(Seat.number))):
        seats[seat.game_id].append(seat)
    shared = [g for g in found if g.status == "running" and _is_among(player, seats[g.id])]
    absences = _absences(tx, shared, seats)
    return [_listed(game, seats[game.id], absences[game.id], player, tx.now) for game in found]


def only_one_waiting(tx: Transaction, player: Player) -> str | None:
    """The game that waits for the player, if exactly one does."""
    waiting = [game["id"] for game in games(tx, player) if game["waits_for_you"]]
    return waiting[0] if len(waiting) == 1 else None


def _is_among(player: Player, seats: list[Seat]) -> bool:
    return any(seat.player_id == player.id and seat.state == "joined" for seat in seats)


def _absences(
    tx: Transaction, games: list[Game], seats: dict[str, list[Seat]]
) -> dict[str, dict[str, Absence]]:
    """For each game, the people who do not play their seat just now."""
    people = [(g, s) for g in games for s in seats[g.id] if s.player_id and s.state == "joined"]
    known = col(Player.id).in_({seat.player_id for _, seat in people})
    on_vacation = select(Player.id).where(known, Player.vacation_until > tx.now)
    resting = set(tx.session.exec(on_vacation)) if people else set()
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
