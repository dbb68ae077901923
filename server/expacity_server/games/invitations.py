"""An invitation's mail and its link, and what the one who invited is told of them."""

import hmac
from contextlib import suppress

from expacity_engine.api_documents import InvitationState, InvitedDoc
from expacity_engine.phrase import Phrase

from ..host import Transaction
from ..limits import GUEST_INVITATIONS
from ..notices import kinds
from ..notices.posting import ONLY_A_FOLDER, latest_mail, own_hooks
from ..people import links
from ..people.languages import language_of
from ..store.log import DamagedLog
from ..store.tables import Delivery, Game, League, Player, Seat, StoredNotice
from ..times import DAY
from .league_games import tell_organiser
from .match import Match, matches_of

AWAITED = ("open", "invited")
"""The states of a seat that someone may yet take."""


def send(match: Match, seat: Seat, invitee: Player) -> None:
    """Mail the one whom a seat awaits, or is offered to, if anything may go to them."""
    match.tx.update(seat, mailed=match.notify(invitee, _notice(seat)) is not None)


def sent_by(match: Match, player: Player | None) -> dict[int, InvitedDoc]:
    """The invitations that this player may know of, by seat.

    A waiting game's creator gets every seat. Anyone else gets their own, if they have offered it.
    """
    if not (player and (own := match.seat_of(player))):
        return {}
    is_host = own.number == 0 and match.table.status == "waiting"
    seats = match.seats if is_host else [own] if is_own_offer(own) else []
    return {seat.number: _describe(match, seat, player) for seat in seats}


def is_own_offer(seat: Seat) -> bool:
    """Whether the seat's holder has offered it to a substitute."""
    return bool(seat.substitute_id and not seat.by_organiser)


def seat_behind(tx: Transaction, game_id: str, secret: str) -> tuple[Match, Seat] | None:
    """The seat that a link was made for, whether or not it can still be taken."""
    given = secret.strip().lower().encode(errors="replace")
    is_id = game_id.isascii() and game_id.isprintable()
    if is_id and (game := tx.get(Game, id=game_id.lower(), lock=tx.writing)):
        for seat in (seats := tx.all(Seat, game_id=game.id)):
            if seat.invite_secret and hmac.compare_digest(seat.invite_secret.encode(), given):
                return Match(tx, game, seats=seats), seat
    return None


def send_held(tx: Transaction, player: Player, *, again: bool = False) -> None:
    """Mail the invitations and offers that could not go when they came; with `again`, all."""
    for match in matches_of(tx, player, "waiting"):
        seat = match.own_seat(player)
        if seat.state == "invited" and (again or not seat.mailed):
            send(match, seat, player)
    for seat in tx.all(Seat, substitute_id=player.id):
        if again or not seat.mailed:
            with suppress(DamagedLog):
                send(Match.load(tx, seat.game_id), seat, player)


def tell_of_loss(tx: Transaction, row: StoredNotice) -> None:
    """If this notice offered a seat that still waits for its reader, tell who offered it."""
    if row.kind == kinds.LeagueInvited.__name__:
        league, invitee = tx.one(League, id=row.league_id), tx.one(Player, id=row.player_id)
        tell_organiser(tx, league, kinds.NotReached(), invitee)
    elif row.kind in (kinds.Invited.__name__, kinds.SeatOffered.__name__):
        with suppress(DamagedLog):
            match = Match.load(tx, str(row.game_id))
            for seat in match.seats if match.table.status in ("waiting", "running") else ():
                if (awaited := _invitee(match, seat)) and awaited.id == row.player_id:
                    _tell_inviter(match, seat, awaited)


def _tell_inviter(match: Match, seat: Seat, invitee: Player) -> None:
    if seat.by_organiser:
        tell_organiser(match.tx, match.league, kinds.NotReached(), invitee)
    else:
        inviter = match.player_at(seat if seat.substitute_id else match.seats[0])
        match.notify(inviter, kinds.InvitationLost(seat.number), about=invitee.id)


def _describe(match: Match, seat: Seat, reader: Player) -> InvitedDoc:
    tx, told = match.tx, InvitedDoc()
    if seat.invited_as:
        told["invited_as"] = seat.invited_as
    if invitee := _invitee(match, seat):
        told["invitation"], why = fate(tx, invitee, _mail(tx, seat, invitee))
        told["invitation_text"] = language_of(tx, reader).say(why)
    if seat.state in AWAITED and seat.invite_secret and tx.settings.mail_only == "off":
        told["invite_url"] = links.seat(tx, match.id, seat.invite_secret)
    return told


def _invitee(match: Match, seat: Seat) -> Player | None:
    awaited = seat.player_id if seat.state == "invited" else seat.substitute_id
    return match.tx.one(Player, id=awaited) if awaited else None


def _notice(seat: Seat) -> kinds.Notice:
    return (
        kinds.SeatOffered(seat.number, seat.by_organiser) if seat.substitute_id else kinds.Invited()
    )


def _mail(tx: Transaction, seat: Seat, invitee: Player) -> Delivery | None:
    return latest_mail(tx, invitee, _notice(seat), seat.game_id) if seat.mailed else None


def fate_of_offer(tx: Transaction, seat: Seat) -> InvitationState:
    substitute = tx.one(Player, id=seat.substitute_id)
    return fate(tx, substitute, _mail(tx, seat, substitute))[0]


def fate(tx: Transaction, invitee: Player, mail: Delivery | None) -> tuple[InvitationState, Phrase]:
    """What became of an invitation's mail, if there was one."""
    status = mail.status if mail else "dropped"
    if not mail and own_hooks(tx, invitee):
        return "held", Phrase("not mailed: they get their news through a hook")
    if status == "failed":
        return "bounced", Phrase("the mail could not be delivered; check the address")
    if status == "dropped" or tx.settings.mail_folder:
        why = _why_not_mailed(invitee) if status == "dropped" else ONLY_A_FOLDER
        return "bounced" if invitee.bounce else "held", Phrase("not mailed: {why}", why=why)
    if status == "sent" and invitee.mail == "off":
        return "sent", Phrase("the mail is sent, and they have since turned our mail off")
    if status == "sent":
        return "sent", Phrase("the mail is sent")
    if mail and mail.attempts:
        return "queued", Phrase("the mail has not got through yet, and we keep trying")
    return "queued", Phrase("the mail is waiting to go out")


def _why_not_mailed(invitee: Player) -> Phrase:
    if invitee.bounce:
        return Phrase(
            "earlier mail to this address bounced; if it is right, the host can clear that with"
            " 'expacity admin unmark'"
        )
    if not invitee.email:
        return Phrase("they have no confirmed address, and see the invitation in their games")
    if invitee.mail == "off" or invitee.confirmed:
        return Phrase("they take no mail from us")
    return Phrase(
        "this address has had {most} invitations in {days} days, and joined by none",
        most=GUEST_INVITATIONS.most,
        days=GUEST_INVITATIONS.seconds // DAY,
    )
