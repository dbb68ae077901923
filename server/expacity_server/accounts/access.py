"""Signing up, confirming an address, and signing in by mail.

No answer here tells a stranger whether an address has an account.
"""

from sqlmodel import col

from .. import limits, outbox
from ..games import lobby
from ..host import Transaction
from ..people import players, tokens
from ..refusals import Conflict, Forbidden
from ..store.tables import Alias, Mail, Player, Token


def sign_up(
    tx: Transaction, name: str, email: str | None, purpose: tokens.Purpose = "api"
) -> tuple[Player, str]:
    """A new player and their token. Their address gets no game mail until it is confirmed."""
    if tx.settings.signup != "open":
        way = (
            "a player to invite your address" if tx.settings.signup == "invitation" else "its host"
        )
        raise Forbidden("signup-closed", f"this server has no open sign-up; ask {way}")
    player = players.create(tx, name)
    if email:
        propose_address(tx, player, email)
    return player, tokens.issue(tx, player, purpose)


def add_player(tx: Transaction, name: str, email: str | None = None) -> str:
    """The token of a new player whose address the host vouches for."""
    player = players.create(tx, name)
    if email:
        _adopt(tx, player, players.valid_address(email))
    return tokens.issue(tx, player, "api")


def propose_address(tx: Transaction, player: Player, email: str) -> None:
    """Mail a code that makes this address the player's. If it has an owner, they can sign in."""
    address = players.valid_address(email)
    limits.spend(tx, limits.ACCOUNT_MAILS, address)
    tx.update(player, pending_email=address)
    tx.delete(Token, player_id=player.id, purpose="confirm")
    owner = tx.get(Player, email=address)
    if owner and owner.confirmed and owner.id != player.id:
        outbox.answer(tx, owner, "login")
    else:
        outbox.answer(tx, player, "confirm", to=address)


def confirm(tx: Transaction, code: str) -> Player:
    """Confirm the address or the alias that a mailed code stands for."""
    token = tokens.redeem(tx, code, "confirm", "alias")
    player = tx.one(Player, id=token.player_id)
    if token.purpose == "alias":
        tx.insert_new(Alias, player_id=player.id, address=token.address)
    else:
        _adopt(tx, player, str(token.address))
    return player


def request_sign_in(tx: Transaction, who: str) -> None:
    """Mail a sign-in code to the player with this name or address, if there is one."""
    player = players.find(tx, who)
    if player and player.email:
        is_flooded = limits.count(tx, limits.ACCOUNT_MAILS, player.email)
        if not is_flooded or tx.settings.rate_limits == "off":
            outbox.answer(tx, player, "login")


def sign_in(tx: Transaction, code: str, purpose: tokens.Purpose = "api") -> tuple[Player, str]:
    """A new token for whoever got this code."""
    player = tx.one(Player, id=tokens.redeem(tx, code, "login", "welcome").player_id)
    heard_from(tx, player)
    return player, tokens.issue(tx, player, purpose)


def heard_from(tx: Transaction, player: Player) -> None:
    """The player has shown that they read their mail, so it is confirmed and does not bounce."""
    was_guest = players.is_guest(player)
    if was_guest or player.bounce:
        tx.update(player, confirmed=True, bounce=None)
    if was_guest:
        lobby.send_held_invitations(tx, player)


def _adopt(tx: Transaction, player: Player, address: str) -> None:
    """Make an address the player's own, along with the invitations that wait for it."""
    holder = tx.get(Player, email=address)
    if holder and holder.id != player.id:
        if holder.confirmed:
            raise Conflict("address-taken", "this address has an account; sign in to that one")
        lobby.pass_invitations(tx, holder, player)
        tx.update_all(Mail, col(Mail.player_id) == holder.id, player_id=player.id)
        tx.delete(Player, id=holder.id)
    if player.email not in (None, address):
        # Codes and links that went to the old address must open nothing from now on.
        tx.delete(Token, col(Token.purpose) != "api", player_id=player.id)
    tx.update(player, email=address, confirmed=True, pending_email=None, bounce=None)
    lobby.send_held_invitations(tx, player)
