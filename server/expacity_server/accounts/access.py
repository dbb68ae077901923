"""Signing up, confirming an address, and signing in by mail.

No answer here tells a stranger whether an address has an account. `held` is the session or API
token that a request came with: together with a mailed code, it shows who holds two accounts.
"""

from contextlib import suppress
from functools import partial

from expacity_engine.phrase import Phrase

from .. import limits
from ..games.match import Match
from ..host import Transaction
from ..notices.kinds import NewLink, SignInCode, Welcome
from ..notices.posting import post, promised
from ..people import names, players, tokens
from ..refusals import Conflict, Forbidden, Invalid, TooFast, concerning
from ..store.tables import Hook, Player, Token
from . import ownership


def sign_up(
    tx: Transaction,
    name: str,
    email: str | None,
    client: str,
    purpose: tokens.Purpose = "api",
    *,
    is_invited: bool = False,
) -> tuple[Player, str]:
    """A new player and their token. Their address gets no game mail until it is confirmed.

    `client` is where the request came from, for the rate limit.
    """
    limits.spend(tx, limits.SIGN_UPS, client)
    if not may_sign_up(tx, is_invited=is_invited):
        why = Phrase("this server has no open sign-up; ask its host")
        if tx.settings.signup == "invitation":
            why = Phrase("this server has no open sign-up; ask a player to invite your address")
        raise Forbidden("signup-closed", why)
    address = players.valid_address(email) if email else None
    if address and (namesake := players.find(tx, names.read_name(name))):
        raise _signed_up_before(tx, namesake, address)
    player = players.create(tx, name)
    if address:
        ownership.claim(tx, player, address)
    return player, tokens.issue(tx, player, purpose)


def may_sign_up(tx: Transaction, *, is_invited: bool = False) -> bool:
    return tx.settings.signup == "open" or (is_invited and tx.settings.signup == "invitation")


def enrol(tx: Transaction, name: str, email: str | None = None) -> Player:
    """A new player whose address the host vouches for."""
    player = players.create(tx, name)
    if email:
        owner = players.find(tx, address := players.valid_address(email))
        if owner and owner.confirmed:
            why = Phrase("this address has an account already, called {name}", name=owner.name)
            raise Conflict("address-taken", why)
        ownership.adopt(tx, player, address)
    return player


def add_player(tx: Transaction, name: str, email: str | None = None) -> str:
    """The token of a player who is enrolled."""
    return tokens.issue(tx, enrol(tx, name, email), "api")


def welcome(tx: Transaction, player: Player) -> None:
    """Tell an enrolled player that they have an account, and how to use it."""
    post(tx, player, Welcome())


def propose_address(tx: Transaction, player: Player, email: str) -> None:
    address = players.valid_address(email)
    limits.spend(tx, limits.ADDRESS_CHANGES, player.id)
    limits.spend(tx, limits.ACCOUNT_MAILS, (player.id, address))
    ownership.claim(tx, player, address)


def confirm(
    tx: Transaction, code: str, name: str = "", held: Token | None = None
) -> tuple[Player, Phrase]:
    """Confirm the address or the alias that a mailed code stands for. A shared one needs `name`.

    Gives the address's account, and what to say.
    """
    token = tokens.redeem(tx, code, "confirm", "alias")
    player, address = tx.one(Player, id=token.player_id), str(token.address)
    if token.purpose == "alias":
        ownership.add_alias(tx, player, address)
        return player, _confirmed(player)
    if players.is_guest(player):
        player = _claimant(tx, name, address)
    held = held if held and held.player_id == player.id else None
    owner = ownership.adopt(tx, player, address, held)
    if owner.id == player.id:
        return owner, _confirmed(owner)
    merged = Phrase(
        "This address had another account. They are now one, called {name}, with the games of"
        " both. Wherever else you were signed in as {former}, sign in again.",
        name=owner.name,
        former=player.name,
    )
    return owner, merged


def request_sign_in(tx: Transaction, who: str, client: str, page: str | None = None) -> Phrase:
    """Mail a sign-in code to the player with this name or address, if any. Gives what to say.

    The limit counts what was typed, so it is alike whether or not that has an account.
    """
    limits.spend(tx, limits.SIGN_IN_REQUESTS, client)
    with concerning("who"):
        address = players.valid_address(who) if "@" in who else None
    _count_code(tx, address or names.key(who))
    player = players.find(tx, who)
    if player and not player.email and (address := player.pending_email):
        _count_code(tx, address)  # Or each new account would bring an address more mail.
        owner = players.find(tx, address)
        player = owner if owner and owner.confirmed else player
    elif address and not (player and player.confirmed):
        player = next(iter(players.claimants(tx, address)), player)
    if player and (to := player.email or player.pending_email):
        post(tx, player, SignInCode(page), to=to)
    return promised(tx, Phrase("If that player has an address here, a mail is on its way to it."))


def renew_link(match: Match, player: Player, client: str) -> None:
    """Mail a new link to a game, for whoever holds one that has expired."""
    limits.spend(match.tx, limits.SIGN_IN_REQUESTS, client)
    limits.spend(match.tx, limits.ACCOUNT_MAILS, (player.id, player.email))
    match.notify(player, NewLink())


def sign_in(
    tx: Transaction, code: str, purpose: tokens.Purpose = "api", held: Token | None = None
) -> tuple[Player, str]:
    """A new token for whoever got this code."""
    token = tokens.redeem(tx, code, "login", "welcome")
    player = tx.one(Player, id=token.player_id)
    held_as = tx.one(Player, id=held.player_id) if held else None
    if player.email is None:
        if not token.address or token.address != player.pending_email:
            raise tokens.bad_code()
        tx.delete(Token, player_id=player.id)  # Someone else may have signed up with this address.
        tx.delete(Hook, owner_id=player.id)
        player = ownership.adopt(tx, player, token.address)
    ownership.heard_from(tx, player)
    if held_as and is_joined_on_sign_in(held_as, player) and tx.get(Player, id=held_as.id):
        with suppress(Conflict), tx.savepoint():  # The claim then stays, to be answered later.
            ownership.absorb(tx, player, held_as)
    return player, tokens.issue(tx, player, purpose)


def is_joined_on_sign_in(held_as: Player, player: Player) -> bool:
    """Whether an account that is signed in claims the address that has just been sent a code."""
    address = player.email or player.pending_email
    return held_as.id != player.id and held_as.pending_email == address


def _confirmed(player: Player) -> Phrase:
    return Phrase("The address is confirmed for {name}.", name=player.name)


def _signed_up_before(tx: Transaction, namesake: Player, address: str) -> Conflict:
    """The same answer whether or not the name goes with that address."""
    if address == (namesake.email or namesake.pending_email):
        tx.lasting.append(partial(ownership.offer_way_in, tx, namesake))
    why = Phrase(
        "'{name}' is taken. If it is you, with this address, look for our mail that signs you in;"
        " if not, pick another name",
        name=namesake.name,
    )
    return Conflict("name-taken", why).about("name")


def _claimant(tx: Transaction, name: str, address: str) -> Player:
    """The player whom the holder of a shared code names."""
    player = players.find(tx, name)
    if player and player.pending_email == address:
        return player
    why = Phrase(
        "several players asked for this address; name the one that is you,"
        " in a shell as 'expacity confirm CODE:NAME'"
    )
    raise Invalid("bad-code", why)


def _count_code(tx: Transaction, asked_for: str) -> None:
    try:
        limits.spend(tx, limits.SIGN_IN_CODES, asked_for)
    except TooFast as refusal:
        refusal.phrase = Phrase("{why}, or use a mail from the past hour", why=refusal.phrase)
        raise
