"""Taking one's data out, and erasing it."""

from collections.abc import Sequence
from typing import Any, TypedDict

from sqlmodel import col, select

from expacity_engine.api_documents import MeDoc, TokenDoc
from expacity_engine.bots import STAND_IN
from expacity_engine.club_documents import ListedLeagueDoc

from ..clubs import leaving, views
from ..games import ratings, seats
from ..games.match import games_of, matches_of
from ..host import Transaction
from ..notices.kinds import Answer
from ..people import tokens
from ..people.names import erased_at
from ..store.changes import NO_ORDERS
from ..store.rows import fields
from ..store.tables import Hook, Player, Rating, Seat, StoredNotice, Talk, Tenure
from ..times import stamp
from . import preferences


class AccountDoc(TypedDict):
    """All that the server keeps about one player, but for their moves and their hooks' URLs."""

    me: MeDoc
    created_at: str
    tokens: list[TokenDoc]
    seats: list[dict[str, Any]]
    tenures: list[dict[str, Any]]
    talk: list[dict[str, str]]
    leagues: list[ListedLeagueDoc]
    ratings: list[dict[str, Any]]
    hooks: list[dict[str, Any]]


def export(tx: Transaction, player: Player) -> AccountDoc:
    return {
        "me": preferences.describe(tx, player),
        "created_at": stamp(player.created_at),
        "tokens": tokens.listing(tx, player),
        "seats": [
            {
                "game": s.game_id,
                "seat": s.number,
                "state": s.state,
                "plan": s.plan,
                "draft": s.draft,
                "note": s.note,
            }
            for s in tx.all(Seat, player_id=player.id)
        ],
        "tenures": [
            {"game": t.game_id, **fields(t, "seat", "first_event", "last_event")}
            for t in _tenures(tx, player)
        ],
        "talk": [
            {"game": talk.game_id, "time": stamp(talk.said_at), "text": talk.text}
            for talk in tx.session.exec(
                select(Talk).filter_by(player_id=player.id).order_by(col(Talk.id))
            )
        ],
        "leagues": views.leagues(tx, player),
        "ratings": [
            {"game": row.game_id, "rating": ratings.skill_of(row).rating}
            for row in tx.all(Rating, player_id=player.id)
        ],
        "hooks": [
            {"id": hook.id, "kind": hook.kind, "game": hook.game_id, "league": hook.league_id}
            for hook in tx.all(Hook, owner_id=player.id)
        ],
    }


def erase(tx: Transaction, player: Player) -> None:
    """Leave every game and delete the account. Logs name seats, so the games still replay."""
    tx.seize(player)  # Or a racing request could seat them in a game that is not left below.
    leaving.walk_out(tx, player)
    for seat in tx.all(Seat, player_id=player.id):
        tx.update(seat, **NO_ORDERS | {"name": erased_at(seat), "note": "", "invited_as": None})
    tx.update_all(Seat, Seat.substitute_id == player.id, invited_as=None, by_organiser=False)
    for tenure in _tenures(tx, player):
        tenure.name = erased_at(tx.one(Seat, game_id=tenure.game_id, number=tenure.seat))
        _forget_in_answers(tx, player, tenure)
    for match in matches_of(tx, player, "waiting", "running"):
        seats.walk_out(match, player)
    for game in games_of(tx, player, "running"):  # A damaged one must go on when it is mended.
        tx.update(tx.one(Seat, game_id=game.id, player_id=player.id, state="joined"), bot=STAND_IN)
    tx.delete(Player, id=player.id)


def _tenures(tx: Transaction, player: Player) -> Sequence[Tenure]:
    return tx.session.exec(select(Tenure).filter_by(player_id=player.id)).all()


def _forget_in_answers(tx: Transaction, player: Player, tenure: Tenure) -> None:
    """A refusal that has yet to go out can have the player as its phrase's `name`."""

    def renamed(data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        hidden = {"name": tenure.name} if data.get("name") == player.name else {}
        return {key: renamed(value) for key, value in data.items()} | hidden

    answers = select(StoredNotice).filter_by(game_id=tenure.game_id, kind=Answer.__name__)
    for row in tx.session.exec(answers):
        row.facts = renamed(row.facts)
