"""Making, finding and naming players."""

from sqlmodel import col

from expacity_engine.errors import excerpt
from expacity_engine.phrase import Language, Phrase

from ..addresses import is_same_mailbox, read_address
from ..host import Transaction
from ..refusals import BadValue, Conflict, Forbidden, Invalid
from ..store.tables import Player, Seat, Tenure
from . import names
from .languages import for_newcomer, language_of


def valid_address(text: str) -> str:
    try:
        return read_address(text)
    except BadValue as error:
        raise Invalid("bad-address", error.phrase).about("email") from None


def is_guest(player: Player) -> bool:
    """Whether this is only an invited address that has yet to answer."""
    return player.email is not None and not player.confirmed


def claimants(tx: Transaction, address: str) -> list[Player]:
    """The accounts that were signed up with an address and have none confirmed, newest first."""
    found = tx.all(Player, pending_email=address)
    return [player for player in reversed(found) if player.email is None]


def why_marked(player: Player, language: Language) -> str | None:
    """Why mail to the player fails, if it does."""
    if not (player.bounce and player.came_back):
        return player.bounce
    status = Phrase("no status given") if player.bounce == "?" else player.bounce
    return language.say(Phrase("a mail came back undelivered ({status})", status=status))


def create(tx: Transaction, name: str) -> Player:
    name = _vacate(tx, names.read_name(name))
    player = tx.insert_new(
        Player, name=name, name_key=names.key(name), language=for_newcomer(tx), created_at=tx.now
    )
    if player is None:
        raise _taken(name)
    return player


def rename(tx: Transaction, player: Player, name: str) -> None:
    if name.strip() != player.name:
        name = names.read_name(name)
        holder = _holder(tx, name)
        if holder and holder.id == player.id:
            set_name(tx, player, name, player.name_key)
        else:
            set_name(tx, player, _vacate(tx, name))


def find(tx: Transaction, who: str) -> Player | None:
    """The player with this name or address."""
    if "@" in who:
        return tx.get(Player, email=valid_address(who))
    name = " ".join(who.split())
    player = _holder(tx, name) if name.isprintable() else None
    return None if player and is_guest(player) else player


def invitee(tx: Transaction, who: str, by: Player, instead_of: int | None = None) -> Player:
    """The player to invite. An address that is new here gets a guest's account.

    `instead_of` is the id of whoever was invited before. If that is a guest whose address this one
    corrects, the new guest takes over their name. A guest gets the language of whoever invites.
    """
    player = find(tx, who) or _new_guest(tx, who, instead_of)
    if is_guest(player):
        tx.update(player, language=language_of(tx, by).code)
    return player


def _new_guest(tx: Transaction, who: str, instead_of: int | None) -> Player:
    if "@" not in who:
        raise Invalid(
            "no-such-player",
            Phrase(
                "nobody here is called '{who}'; give their whole name, or their mail address",
                who=excerpt(who),
            ),
        )
    if tx.settings.signup == "closed":
        raise Forbidden("signup-closed", Phrase("this server takes no new players; ask its host"))
    address = valid_address(who)
    if is_same_mailbox(address, tx.settings.mail_from):
        why = Phrase("{address} is the game's own mailbox; invite a person", address=address)
        raise Invalid("bad-address", why)
    while not (guest := tx.get(Player, email=address)):
        name, earlier = names.for_guest(who, address), tx.get(Player, id=instead_of or 0)
        if earlier and is_guest(earlier) and _is_corrected(earlier, name, address):
            name = _vacate(tx, earlier.name)
        name = _free_name(tx, name)
        tx.insert_new(Player, name=name, name_key=names.key(name), email=address, created_at=tx.now)
    return guest


def set_name(tx: Transaction, player: Player, name: str, key: str | None = None) -> None:
    """Give a player a name that is known to be free, in all their games."""
    tx.update(player, name=name, name_key=key or names.key(name))
    tx.update_all(Seat, col(Seat.player_id) == player.id, name=name)
    tx.update_all(Tenure, col(Tenure.player_id) == player.id, name=name)


def _is_corrected(guest: Player, name: str, address: str) -> bool:
    """Whether the same name is given again, or none is and only the domain has changed."""
    is_alike = address.partition("@")[0] == str(guest.email).partition("@")[0]
    is_unnamed = name == names.from_address(address)
    return names.key(name) == guest.name_key or (is_alike and is_unnamed)


def _holder(tx: Transaction, name: str) -> Player | None:
    found = (tx.get(Player, name_key=key(name)) for key in (names.exact_key, names.key))
    return next(filter(None, found), None)


def _vacate(tx: Transaction, name: str) -> str:
    """Make sure that a name is free. A guest never chose theirs, so they give way."""
    if holder := _holder(tx, name):
        if not is_guest(holder):
            raise _taken(holder.name)
        set_name(tx, holder, _free_name(tx, holder.name))
    return name


def _free_name(tx: Transaction, stem: str) -> str:
    name, number = stem, 1
    while _holder(tx, name):
        number += 1
        name = names.numbered(stem, number)
    return name


def _taken(name: str) -> Conflict:
    why = Phrase("'{name}' is taken; pick another name, or sign in if it is you", name=name)
    return Conflict("name-taken", why).about("name")
