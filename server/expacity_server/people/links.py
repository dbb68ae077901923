"""The links in our mails. Each call stores a secret, so it needs a writing transaction.

`mail` names the mail that a link is for, so that trying it again stores no more.

Opening a link changes nothing, because mail scanners open them first. `pages/` serves them.
"""

from typing import NamedTuple

from ..host import Transaction
from ..store.tables import Player
from . import tokens
from .tokens import Purpose


class Code(NamedTuple):
    """One secret in two forms: `code` to type into the CLI, and `url` to tap. It works once."""

    code: str
    url: str


def game(tx: Transaction, player: Player, game_id: str, mail: str | None = None) -> str:
    """Opens this one game, or its invitation, as this player, until it expires."""
    secret = tokens.issue(tx, player, "game", game_id=game_id, mail=mail)
    return f"{tx.settings.public_url}/games/{game_id}/link/{secret}"


def league(tx: Transaction, player: Player, league_id: str, mail: str | None = None) -> str:
    """Shows this one league as this player sees it, and answers its invitation."""
    secret = tokens.issue(tx, player, "league", game_id=league_id, mail=mail)
    return f"{tx.settings.public_url}/leagues/{league_id}/link/{secret}"


def seat(tx: Transaction, game_id: str, secret: str) -> str:
    """Takes one seat of a waiting game, for whoever is handed it. The seat holds the secret."""
    return f"{tx.settings.public_url}/games/{game_id}/invite/{secret}"


def sign_in(
    tx: Transaction, player: Player, mail: str | None = None, page: str | None = None
) -> Code:
    """Opens the whole account, so it belongs in a `login` mail only. It leads on to `page`."""
    unconfirmed = None if player.email else player.pending_email
    code = tokens.issue(tx, player, "login", address=unconfirmed, page=page, mail=mail)
    return Code(code, f"{tx.settings.public_url}/sign-in/{code}")


def welcome(tx: Transaction, guest: Player, mail: str | None = None) -> Code:
    """Like `sign_in`, but it lasts long enough for a guest's invitation, or a welcome."""
    return _code(tx, guest, "welcome", "sign-in", mail)


def confirm(tx: Transaction, player: Player, address: str, mail: str | None = None) -> Code:
    """Makes this address the player's own."""
    return _code(tx, player, "confirm", "confirm", mail, address)


def alias(tx: Transaction, player: Player, address: str, mail: str | None = None) -> Code:
    """Lets the player's replies come from this address too."""
    return _code(tx, player, "alias", "confirm", mail, address)


def unsubscribe(tx: Transaction, player: Player, mail: str | None = None) -> str:
    """For `List-Unsubscribe`: a bare POST turns the player's mail off (RFC 8058)."""
    secret = tokens.issue(tx, player, "unsubscribe", mail=mail)
    return f"{tx.settings.public_url}/unsubscribe/{secret}"


def _code(
    tx: Transaction,
    player: Player,
    purpose: Purpose,
    page: str,
    mail: str | None,
    address: str | None = None,
) -> Code:
    code = tokens.issue(tx, player, purpose, address=address, mail=mail)
    return Code(code, f"{tx.settings.public_url}/{page}/{code}")
