"""The pages behind a link to a game or to a seat, and the one that stops mail."""

from flask import Response, request

from expacity_engine.phrase import Phrase
from expacity_engine.wording import clubs

from ..accounts import access, preferences
from ..api.current import client
from ..games import invitations, lobby, seats, views
from ..games.match import Match
from ..notices.posting import promised
from ..people import players, tokens
from ..refusals import NotFound
from ..store.tables import Player, Seat, Token
from ..times import write_duration
from . import cookies
from .entrance import GONE, end_session, new_account
from .routing import Context, Screen, Visit, form, go_to, page, sign_in_screen
from .seats import entropy_of
from .words import link


@page("/games/<game>/link/<secret>")
def game_link(visit: Visit) -> Screen | Response:
    """Move the secret from the address into a cookie. Nothing is stored, so scanners do no harm."""
    token, here = _game_token(visit), visit.account
    if token is None:
        return sign_in_screen("expired", f"/games/{visit.path['game']}", GONE)
    if here and here.id == token.player_id:
        return _onward(visit)
    if not visit.linked("game"):
        return Screen("link.html", {"step": "renew"}, 200 if visit.extra else GONE)
    return _choice_of_account(visit, here) if here else _follow(visit)


@form("/games/<game>/link/<secret>", game_link, once=True)
def renew_game_link(visit: Visit) -> Context:
    player = visit.owner(_game_token(visit))
    if player and player.email:
        access.renew_link(Match.open(visit.tx, visit.path["game"], player), player, client())
    coming = Phrase("A new link is on its way to the address that got this one.")
    return {"notice": promised(visit.tx, coming)}


@form("/games/<game>/link/<secret>/switch", game_link)
def switch_to_link(visit: Visit) -> Response:
    """On a shared device, the link's player must not see the games of whoever was signed in."""
    _addressee(visit)
    end_session(visit)
    return _follow(visit)


@form("/games/<game>/link/<secret>/take", game_link, once=True)
def join_by_game_link(visit: Visit) -> Response:
    invitee = _addressee(visit)
    match = Match.open(visit.tx, visit.path["game"], invitee)
    seats.join_instead(match, invitee, visit.member, entropy_of(visit))
    return go_to("game", game=match.id)


@page("/games/<game>/invite/<secret>")
def seat_link(visit: Visit) -> Screen | Response:
    match, seat = _linked_seat(visit)
    own = match.seat_of(visit.viewer)
    if own and (own.number or match.table.status != "waiting"):
        return go_to("game", game=match.id)
    if obstacle := lobby.why_not_join(match, seat):
        return Screen("refused.html", {"error": obstacle, "is_gone": True})
    context = {
        "game": match.id,
        "seats": match.seats,
        "turn_time": write_duration(match.game.turn_time),
        "terms": [
            *clubs.terms(views.look(match, None)),
            *clubs.house_rules(match.table.rules.name, match.table.height_cap),
        ],
        "forecast": clubs.forecast(match.table.rules.turns, write_duration(match.game.turn_time)),
        "is_creator": bool(own and visit.account),
        "may_sign_up": access.may_sign_up(visit.tx, is_invited=True),
        "then": f"/games/{match.id}/invite/{seat.invite_secret}",
    }
    return Screen("invite.html", context)


@form("/games/<game>/invite/<secret>", seat_link, once=True)
def take_seat(visit: Visit) -> Response:
    match, seat = _linked_seat(visit)
    player, session = (
        (visit.account, None) if visit.account else new_account(visit, is_invited=True)
    )
    lobby.join(match, player, entropy_of(visit), linked=seat)
    if session:
        cookies.write("session", session)
    return go_to("game", game=match.id)


@page("/declined")
def declined(visit: Visit) -> Screen:
    """Whoever declines by a link has no game left to look at."""
    return Screen("link.html", {"step": "declined"})


@page("/unsubscribe/<secret>")
def unsubscribe_link(visit: Visit) -> Screen:
    is_off = _subscriber(visit).mail == "off"
    return Screen("link.html", {"step": "unsubscribed" if is_off else "unsubscribe"})


@form("/unsubscribe/<secret>", unsubscribe_link, from_anywhere=True)
def unsubscribe(visit: Visit) -> Context:
    """RFC 8058: the mail provider sends this with no cookie, and must not be redirected."""
    off = preferences.Preferences.from_text({"mail": "off"})
    preferences.change(visit.tx, _subscriber(visit), off)
    return {}


def _choice_of_account(visit: Visit, here: Player) -> Screen | Response:
    invitee = _addressee(visit)
    table = visit.tx.all(Seat, game_id=(game := visit.path["game"].lower()))
    seated = {who for seat in table for who in (seat.player_id, seat.substitute_id)}
    if here.id in seated and invitee.id not in seated:  # As when this link was used before.
        return go_to("game", game=game)
    match = Match.open(visit.tx, game, invitee)
    seat = match.seat_of(invitee)
    is_invited = seat and seat.state == "invited" and match.table.status == "waiting"
    can_join = (is_invited or match.offered_to(invitee)) and not match.seat_of(here)
    take = link("join_by_game_link", **visit.path) if can_join else None
    return choice_screen(invitee, take, link("switch_to_link", **visit.path))


def choice_screen(invitee: Player, take: str | None, switch: str) -> Screen:
    """For a link to another account than the one signed in. `take` and `switch` are its forms'."""
    other = invitee.email if players.is_guest(invitee) else invitee.name
    return Screen("choice.html", {"other": other, "take": take, "switch": switch})


def _follow(visit: Visit) -> Response:
    game = visit.path["game"].lower()
    cookies.remember_link(game, visit.path["secret"])
    return _onward(visit)


def _onward(visit: Visit) -> Response:
    """To the game, or to its review.

    The link says `verdict` because a mail program may wrap it, and a last piece that read `review`
    would count as that word in a reply.
    """
    to = "review" if request.args.get("to") == "verdict" else "game"
    return go_to(to, game=visit.path["game"].lower())


def _game_token(visit: Visit) -> Token | None:
    """The token of the game link in the path, even if it has expired."""
    token = visit.tx.session.get(Token, tokens.digest(visit.path["secret"]))
    is_right = token and (token.purpose, token.game_id) == ("game", visit.path["game"].lower())
    visit.addressee = visit.owner(token) if is_right else None
    return token if is_right else None


def _addressee(visit: Visit) -> Player:
    """Whom the game link in the path was mailed to."""
    if player := visit.owner(_game_token(visit) and visit.linked("game")):
        return player
    raise NotFound("bad-code", Phrase("this link is too old; open a newer mail of the game"))


def _linked_seat(visit: Visit) -> tuple[Match, Seat]:
    if found := invitations.seat_behind(visit.tx, visit.path["game"], visit.path["secret"]):
        return found
    why = Phrase(
        "this link takes no seat: the seat was given to someone else, or a part of the link is"
        " missing. Ask whoever sent it for a new one"
    )
    raise NotFound("bad-code", why)


def _subscriber(visit: Visit) -> Player:
    if player := visit.owner(visit.linked("unsubscribe")):
        return player
    raise NotFound(
        "bad-code", Phrase("this link is too old; sign in and turn mail off in Settings")
    )
