"""Taking one's data out, and erasing it."""

import re
from typing import Any, TypedDict

from expacity_engine.api_documents import MeDoc, TokenDoc
from expacity_engine.bots import STAND_IN

from ..games import seats
from ..games.match import games_of, matches_of
from ..host import Transaction
from ..people import tokens
from ..store.tables import Mail, Player, Seat, Talk
from ..times import stamp
from . import preferences


class AccountDoc(TypedDict):
    """All that the server keeps about one player, but for the moves in their games' logs."""

    me: MeDoc
    created_at: str
    tokens: list[TokenDoc]
    seats: list[dict[str, Any]]
    talk: list[dict[str, str]]


def export(tx: Transaction, player: Player) -> AccountDoc:
    return {
        "me": preferences.describe(tx, player),
        "created_at": stamp(player.created_at),
        "tokens": tokens.listing(tx, player),
        "seats": [
            {"game": s.game_id, "seat": s.number, "state": s.state, "plan": s.plan, "note": s.note}
            for s in tx.all(Seat, player_id=player.id)
        ],
        "talk": [
            {"game": talk.game_id, "time": stamp(talk.said_at), "text": talk.text}
            for talk in tx.all(Talk, player_id=player.id)
        ],
    }


def erase(tx: Transaction, player: Player) -> None:
    """Leave every game and delete the account. Logs name seats, so the games still replay."""
    tx.seize(player)  # Or a racing request could seat them in a game that is not left below.
    for seat in tx.all(Seat, player_id=player.id):
        # The colon keeps this apart from any name that a player could have.
        tx.update(seat, name=f"erased:{seat.number + 1}", note="", plan=None)
        _forget_in_notices(tx, player, seat)
    for match in matches_of(tx, player, "waiting", "running"):
        seats.walk_out(match, player)
    for game in games_of(tx, player, "running"):  # A damaged one must go on when it is mended.
        tx.update(tx.one(Seat, game_id=game.id, player_id=player.id, state="joined"), bot=STAND_IN)
    tx.delete(Player, id=player.id)


def _forget_in_notices(tx: Transaction, player: Player, seat: Seat) -> None:
    name = re.compile(rf"(?<![\w.-]){re.escape(player.name)}(?![\w-])")
    for mail in tx.all(Mail, game_id=seat.game_id, kind="notice"):
        tx.update(mail, facts=mail.facts | {"text": name.sub(seat.name, mail.facts["text"])})
