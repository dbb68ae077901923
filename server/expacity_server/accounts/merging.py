"""Making one account of two. Whoever calls this has seen that one person holds both."""

from sqlmodel import col

from expacity_engine.phrase import Phrase

from ..clubs import leaving
from ..games import lobby, programs
from ..games.match import PRESENT, Match
from ..host import Transaction
from ..people import players
from ..people.names import erased_at
from ..refusals import Conflict
from ..store.changes import NO_ORDERS
from ..store.tables import LostSeat, Player, Seat, StoredNotice, Talk, Tenure, Token

_REFERENCES = (
    (Seat, "player_id"),
    (Seat, "substitute_id"),
    (Tenure, "player_id"),
    (Talk, "player_id"),
    (StoredNotice, "player_id"),
    (StoredNotice, "about_id"),
    (StoredNotice, "other_id"),
    (Token, "player_id"),
)
"""The columns that pass to the account that is kept. Aliases and own hooks do not, since whoever
signed up with another's address could have set them.
"""


def merge(tx: Transaction, gone: Player, kept: Player) -> None:
    """All that was `gone`'s is `kept`'s, its tokens too. `kept` keeps its name and settings."""
    tx.seize(gone)
    if kept.program:
        programs.mark_seats(tx, gone)
    leaving.merge(tx, gone, kept)
    for game in sorted(_games_of(tx, gone) & _games_of(tx, kept)):
        _free_one_seat(Match.load(tx, game), gone, kept)
    for model, column in _REFERENCES:
        tx.update_all(model, col(getattr(model, column)) == gone.id, **{column: kept.id})
    for lost in tx.all(LostSeat, player_id=gone.id):
        tx.insert_new(LostSeat, game_id=lost.game_id, player_id=kept.id, why=lost.why)
    tx.delete(Player, id=gone.id)
    players.set_name(tx, kept, kept.name, kept.name_key)


def _games_of(tx: Transaction, player: Player) -> set[str]:
    held = (seat for seat in tx.all(Seat, player_id=player.id) if seat.state in PRESENT)
    return {seat.game_id for seat in (*held, *tx.all(Seat, substitute_id=player.id))}


def _free_one_seat(match: Match, gone: Player, kept: Player) -> None:
    """Nobody holds two seats at a table. The one that matters less is given up."""
    tx, status = match.tx, match.table.status
    if offered := match.offered_to(gone) or match.offered_to(kept):
        tx.update(offered, substitute_id=None, by_organiser=False, invited_as=None)
        return
    seats = match.own_seat(gone), match.own_seat(kept)
    spare = min(seats, key=lambda seat: (seat in match.people(), seat.number == 0))
    if status == "waiting":
        lobby.decline(match, match.player_at(spare))
    elif status == "running" and spare in match.people():
        why = Phrase(
            "{one} and {other} both play in {game}, so they cannot be one account until it is"
            " over or one of them resigns",
            one=gone.name,
            other=kept.name,
            game=match.id,
        )
        raise Conflict("seated-twice", why)
    else:
        tx.update(spare, **NO_ORDERS | {"player_id": None, "name": erased_at(spare), "note": ""})
