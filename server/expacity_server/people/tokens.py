"""Secrets that prove who someone is. Only their hashes are stored."""

import base64
import hashlib
import hmac
import secrets
from collections.abc import Iterable
from typing import Literal

import sqlalchemy as sa
from sqlmodel import col, select

from expacity_engine.api_documents import TokenDoc
from expacity_engine.phrase import Phrase

from ..host import Transaction
from ..refusals import Invalid, NotFound, NotSignedIn
from ..store.rows import table_of
from ..store.tables import Player, Token
from ..times import DAY, HOUR, stamp

Purpose = Literal[
    "api", "login", "welcome", "confirm", "alias", "session", "game", "league", "unsubscribe"
]

LIFETIMES: dict[Purpose, int | None] = {
    "api": None,
    "login": HOUR,
    "welcome": 14 * DAY,
    "confirm": 7 * DAY,
    "alias": 7 * DAY,
    "session": 90 * DAY,
    "game": 14 * DAY,
    "league": 30 * DAY,
    "unsubscribe": 90 * DAY,
}
"""A `welcome` code is the sign-in code in a guest's invitation. A `session` is a browser's."""

_ID_LENGTH = 8
_KEY = secrets.token_bytes(32)
"""Never stored, so that what is derived from it cannot be had from the database."""
_TOKENS = table_of(Token).c
_BEARER = sa.select(table_of(Player)).where(
    _TOKENS.player_id == table_of(Player).c.id,
    _TOKENS.digest == sa.bindparam("digest"),
    _TOKENS.purpose == "api",
)


def new_secret() -> str:
    """128 random bits as 26 characters that survive a change of letter case."""
    return _spelled(secrets.token_bytes(16))


def digest(secret: str) -> str:
    return hashlib.sha256(secret.strip().lower().encode(errors="replace")).hexdigest()


def issue(
    tx: Transaction,
    player: Player,
    purpose: Purpose,
    *,
    game_id: str | None = None,
    address: str | None = None,
    page: str | None = None,
    mail: str | None = None,
) -> str:
    """A new secret. `address` is the one that using it will confirm.

    Each try at the same `mail` gets the same secret from this process, with its lifetime renewed.
    """
    secret, lifetime = new_secret(), LIFETIMES[purpose]
    if mail:
        use = repr((mail, player.id, purpose, game_id, address)).encode()
        secret = _spelled(hmac.digest(_KEY, use, "sha256")[:16])
    tx.put(
        Token,
        digest=digest(secret),
        player_id=player.id,
        purpose=purpose,
        game_id=game_id,
        address=address,
        page=page,
        created_at=tx.now,
        expires_at=lifetime and tx.now + lifetime,
    )
    return secret


def bearer(tx: Transaction, secret: str) -> Player:
    """Whose API token this is."""
    for player in tx.fetch(Player, _BEARER, {"digest": digest(secret)}):
        return player
    raise NotSignedIn("not-signed-in", Phrase("this token is not valid; run 'expacity login'"))


def valid(tx: Transaction, secret: str, *purposes: Purpose, lock: bool = False) -> Token | None:
    """The token that a secret stands for, unless it has expired. This does not use it up."""
    token = tx.session.get(Token, digest(secret), with_for_update=lock or None)
    is_valid = token and token.purpose in purposes and (token.expires_at or tx.now) >= tx.now
    return token if is_valid else None


def redeem(tx: Transaction, code: str, *purposes: Purpose) -> Token:
    """Use up a mailed code."""
    if not (token := valid(tx, code, *purposes, lock=True)):
        raise bad_code()
    tx.session.delete(token)
    return token


def bad_code() -> Invalid:
    return Invalid("bad-code", Phrase("this code is wrong, used or too old; ask for a new one"))


def listing(tx: Transaction, player: Player) -> list[TokenDoc]:
    """A player's API tokens, oldest first."""
    tokens = _for_api(tx, player)
    return [{"id": t.digest[:_ID_LENGTH], "created_at": stamp(t.created_at)} for t in tokens]


def id_of(secret: str) -> str:
    """The id under which `listing` shows a token."""
    return digest(secret)[:_ID_LENGTH]


def revoke(tx: Transaction, player: Player, token_id: str) -> None:
    """End one token; with `all`, every token, code and link of this player."""
    if token_id == "all":
        tx.delete(Token, player_id=player.id)
        return
    for token in _for_api(tx, player):
        if token.digest[:_ID_LENGTH] == token_id:
            tx.session.delete(token)
            return
    raise NotFound("no-such-token", Phrase("you have no token with that id; list them first"))


def _for_api(tx: Transaction, player: Player) -> Iterable[Token]:
    own = select(Token).where(Token.player_id == player.id, Token.purpose == "api")
    return tx.session.exec(own.order_by(col(Token.created_at), Token.digest)).all()


def _spelled(bits: bytes) -> str:
    return base64.b32encode(bits).decode().rstrip("=").lower()
