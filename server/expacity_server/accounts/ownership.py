"""Whose an address is. Anyone can claim one, and it is the account's whose person reads its mail.

A claim gives nothing. Where an address turns out to belong to two accounts, they become one, and
whoever held only the claiming one is signed out of it.
"""

from sqlmodel import col

from expacity_engine.phrase import Phrase

from .. import limits
from ..clubs import lobby
from ..games import invitations
from ..host import Transaction
from ..notices.kinds import ConfirmAddress, SignInCode
from ..notices.posting import ONLY_A_FOLDER, latest_mail, post
from ..people import names, players
from ..refusals import Conflict, NotFound
from ..store.tables import Alias, Player, Token
from .merging import merge


def claim(tx: Transaction, player: Player, address: str) -> None:
    """Mail a code that makes this address the player's. If it has an owner, they can sign in."""
    tx.update(player, pending_email=address)
    tx.delete(Token, player_id=player.id, purpose="confirm")
    owner = tx.get(Player, email=address)
    if owner and owner.confirmed and owner.id != player.id:
        offer_way_in(tx, owner)
    elif not limits.overrun(tx, limits.CONFIRMATIONS, address):
        post(tx, player, ConfirmAddress(), to=address)
    elif tx.settings.signup != "closed":
        _mail_shared_code(tx, address, player)


def drop_claim(tx: Transaction, player: Player) -> None:
    """Stay with the confirmed address. Without one, the claim is the only way back in."""
    if player.email:
        tx.update(player, pending_email=None)
        tx.delete(Token, player_id=player.id, purpose="confirm")


def why_no_code(tx: Transaction, player: Player) -> Phrase | None:
    """Why the code for the address that a player claims has not arrived, if we know."""
    if not player.pending_email:
        return None
    if tx.settings.mail_folder:
        return ONLY_A_FOLDER
    mail = latest_mail(tx, player, ConfirmAddress())
    if mail and (mail.address, mail.status) == (player.pending_email, "failed"):
        return Phrase("our mail to it could not be delivered")
    return None


def offer_way_in(tx: Transaction, player: Player) -> None:
    """Mail a sign-in code to one who may have forgotten that they have an account.

    Past the limit nobody is refused, for only an address with an account can reach it.
    """
    address = player.email or player.pending_email
    if not limits.overrun(tx, limits.UNASKED_CODES, address):
        post(tx, player, SignInCode(), to=address)


def adopt(tx: Transaction, player: Player, address: str, held: Token | None = None) -> Player:
    """Someone who reads this address's mail says that it is the player's. Gives its account.

    `held` is the session or token of the player's that they showed, if they showed one.
    """
    owner = tx.get(Player, email=address)
    if owner and owner.confirmed and owner.id != player.id:
        if player.email and not held:
            why = Phrase(
                "this address has an account; to make it one with {name}, confirm where you are"
                " signed in as {name}",
                name=player.name,
            )
            raise Conflict("address-taken", why)
        return absorb(tx, owner, player, held)
    if player.email not in (None, address):
        # Codes and links that went to the old address must open nothing from now on.
        _end_tokens(tx, player, col(Token.purpose) != "api", but=held)
    if owner and owner.id != player.id:
        merge(tx, owner, player)
    tx.update(player, email=address, confirmed=True, pending_email=None, bounce=None)
    _send_held(tx, player)
    return player


def absorb(tx: Transaction, owner: Player, claimant: Player, held: Token | None = None) -> Player:
    """Give the owner of an address the account that claims it. Of its tokens only `held` lasts."""
    _end_tokens(tx, claimant, but=held)
    merge(tx, claimant, owner)
    if claimant.id < owner.id and names.is_from_address(owner.name, str(owner.email)):
        players.set_name(tx, owner, claimant.name, claimant.name_key)
    if owner.timezone == "UTC":
        tx.update(owner, timezone=claimant.timezone)
    return owner


def answer_claim(tx: Transaction, owner: Player, name: str, *, is_mine: bool) -> None:
    """Take up or disown an account that was signed up with the owner's address."""
    claimant = players.find(tx, name)
    if not claimant or claimant.id not in [each.id for each in claims_on(tx, owner)]:
        why = Phrase("no account of that name claims your address any longer")
        raise NotFound("no-such-player", why)
    if is_mine:
        absorb(tx, owner, claimant)
    else:
        tx.update(claimant, pending_email=None)
        tx.delete(Token, player_id=claimant.id, address=owner.email)


def claims_on(tx: Transaction, owner: Player) -> list[Player]:
    return players.claimants(tx, owner.email) if owner.email and owner.confirmed else []


def heard_from(tx: Transaction, player: Player) -> None:
    """The player has shown that they read their mail, so it is confirmed and does not bounce."""
    was_guest = players.is_guest(player)
    if was_guest or player.bounce:
        tx.update(player, confirmed=True, bounce=None)
    if was_guest:
        tx.update(player, pending_email=None)
        _send_held(tx, player)


def add_alias(tx: Transaction, player: Player, address: str) -> None:
    """Let the player's replies come from this address too."""
    tx.insert_new(Alias, player_id=player.id, address=address)


def _send_held(tx: Transaction, player: Player) -> None:
    invitations.send_held(tx, player)
    lobby.send_held(tx, player)


def _mail_shared_code(tx: Transaction, address: str, claimant: Player) -> None:
    """Past an address's limit on codes, mail one that serves any account that claims it.

    It is issued to a guest's row for the address, so no claimant can void it by claiming anew.
    """
    if not limits.overrun(tx, limits.SHARED_CONFIRMATIONS, address):
        guest = players.invitee(tx, address, claimant)
        tx.update(guest, pending_email=address)
        post(tx, guest, ConfirmAddress(), to=address)


def _end_tokens(tx: Transaction, player: Player, *conditions: object, but: Token | None) -> None:
    others = Token.digest != (but.digest if but else "")
    tx.delete(Token, others, *conditions, player_id=player.id)
