"""Queueing mail, in the transaction of its cause. `mail/` words and sends it later."""

from typing import Literal

from sqlmodel import col

from .games.match import Match
from .host import Transaction
from .people.calendar import Calendar
from .people.tokens import new_secret
from .store.tables import Mail, Player
from .times import MINUTE

News = Literal["invitation", "turn", "reminder", "timeout", "kept", "result", "notice"]
"""Mail that nobody asked for just now. It respects the player's settings and quiet hours."""

Asked = Literal["receipt", "refusal", "info", "confirm", "login", "alias"]
"""Mail that answers something the player did. It goes at once."""


def takes_news(player: Player) -> bool:
    """Whether mail can reach this player, and they want it."""
    return player.confirmed and player.mail != "off" and not player.bounce


def notify(match: Match, player: Player, kind: News, **facts: object) -> Mail | None:
    """Queue news of a game, if the player takes it. A guest gets one invitation and no more."""
    tx = match.tx
    if kind == "invitation" and player.email and not player.confirmed and not player.invited:
        tx.update(player, invited=True)
    elif not takes_news(player):
        return None
    digest = player.mail == "digest"
    return _queue(tx, player, kind, match, facts, send_at=_send_at(tx, player), digest=digest)


def release(tx: Transaction, player: Player) -> None:
    """Stop holding news for quiet hours or a digest that the player has given up.

    No mail is put later, or changing settings every day would keep a clock from starting.
    """
    # A mail that a sender has leased is due again within a minute, and must be left to it.
    is_held = col(Mail.digest) | (col(Mail.send_at) > tx.now + MINUTE)
    own = col(Mail.player_id) == player.id, col(Mail.status) == "queued", col(Mail.attempts) == 0
    for mail in tx.select(Mail, *own, is_held, claim=True):
        digest = mail.digest and player.mail == "digest"
        tx.update(mail, digest=digest, send_at=min(mail.send_at, _send_at(tx, player)))


def answer(
    tx: Transaction,
    player: Player,
    kind: Asked,
    match: Match | None = None,
    *,
    to: str | None = None,
    **facts: object,
) -> Mail:
    """Queue a mail for now: to the address on file, or `to` one that awaits confirming."""
    return _queue(tx, player, kind, match, facts, send_at=tx.now, address=to or player.email)


def _send_at(tx: Transaction, player: Player) -> float:
    calendar = Calendar.of(player)
    if player.mail == "digest":
        return calendar.next_digest(tx.now)
    return tx.now if player.mail == "off" else calendar.awake(tx.now)


def _queue(
    tx: Transaction,
    player: Player,
    kind: str,
    match: Match | None,
    facts: dict[str, object],
    **columns: object,
) -> Mail:
    if match:
        seat = match.seat_of(player)
        columns |= {"game_id": match.id, "seat": seat and seat.number, "turn": match.table.turn}
    return tx.insert(
        Mail,
        **{"address": player.email, **columns},
        secret=new_secret(),
        kind=kind,
        player_id=player.id,
        facts=facts,
        created_at=tx.now,
    )
