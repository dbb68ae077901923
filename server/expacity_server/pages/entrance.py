"""Signing up, in and out, and confirming an address."""

from flask import Response, request

from expacity_engine.phrase import Phrase

from ..accounts import access
from ..api.current import client
from ..people import players, tokens, zones
from ..refusals import Invalid
from ..store.tables import Player, Token
from . import cookies, figures
from .routing import Context, Screen, Visit, form, go_to, page, sign_in_screen
from .way_back import go_back, page_of

GONE = 410


@page("/")
def home(visit: Visit) -> Screen | Response:
    if visit.account:
        return go_to("games")
    return Screen("home.html", {"signup": visit.tx.settings.signup, "town": figures.town()})


@page("/sign-in")
def sign_in(visit: Visit) -> Screen:
    """Its own forms come back to it, and carry `why` and `then` along."""
    return sign_in_screen(request.values.get("why"), request.values.get("then", ""))


def _where_signing_up_began(visit: Visit) -> Screen | Response:
    return sign_in(visit) if request.form.get("then") else home(visit)


@form("/sign-up", _where_signing_up_began, once=True)
def sign_up(visit: Visit) -> Response:
    if not visit.text("email").strip():
        why = Phrase("give your mail address; it is how you sign in again")
        raise Invalid("bad-address", why).about("email")
    cookies.write("session", new_account(visit)[1])
    return go_back(visit.text("then"))


def new_account(visit: Visit, *, is_invited: bool = False) -> tuple[Player, str]:
    """A player from a form's name and address, and their session."""
    name, email = visit.text("name"), visit.text("email").strip()
    made = access.sign_up(visit.tx, name, email, client(), "session", is_invited=is_invited)
    take_zone_from_browser(visit, made[0])
    return made


def take_zone_from_browser(visit: Visit, newcomer: Player) -> None:
    if zone := zones.known(visit.text("device_zone")):
        visit.tx.update(newcomer, timezone=zone)


@form("/sign-in", sign_in, once=True)
def request_sign_in(visit: Visit) -> Context:
    then = page_of(visit.text("then"))
    return {"notice": access.request_sign_in(visit.tx, visit.text("who"), client(), then)}


@page("/sign-in/<secret>")
def sign_in_link(visit: Visit) -> Screen:
    player, here = visit.owner(visit.linked("login", "welcome")), visit.account
    if player is None:
        return _spent(visit)
    context = {"step": "sign-in", "name": player.name}
    if here and access.is_joined_on_sign_in(here, player):
        context |= {"step": "sign-in-and-join", "other": here.name}
    elif not player.email:
        context["step"] = "first-sign-in"
    return Screen("link.html", context)


@form("/sign-in/<secret>", sign_in_link, once=True)
def use_sign_in_link(visit: Visit) -> Response:
    link = visit.linked("login", "welcome")
    player, session = access.sign_in(visit.tx, visit.path["secret"], "session", visit.session)
    if link and link.purpose == "welcome" and player.timezone == "UTC":
        take_zone_from_browser(visit, player)
    cookies.write("session", session)
    return go_back(link.page if link else None)


@form("/sign-out", sign_in)
def sign_out(visit: Visit) -> Response:
    end_session(visit)
    cookies.write("games", "")
    return go_to("home")


def end_session(visit: Visit) -> None:
    visit.tx.delete(Token, digest=tokens.digest(cookies.read("session")), purpose="session")
    cookies.write("session", "")


@page("/confirm/<secret>")
def confirm_link(visit: Visit) -> Screen:
    if "notice" in visit.extra:
        return Screen("link.html", {"step": "confirmed"})
    if not (token := visit.linked("confirm", "alias")):
        return _spent(visit)
    player = visit.tx.one(Player, id=token.player_id)
    context = {"step": token.purpose, "name": player.name, "address": token.address}
    owner = visit.tx.get(Player, email=token.address)
    if token.purpose == "confirm" and players.is_guest(player):
        context["step"] = "choose"
    elif token.purpose == "confirm" and owner and owner.confirmed and owner.id != player.id:
        context |= {"step": "confirm-and-join", "other": owner.name}
    return Screen("link.html", context)


@form("/confirm/<secret>", confirm_link, once=True)
def confirm(visit: Visit) -> Context:
    code, name = visit.path["secret"], visit.text("name")
    player, outcome = access.confirm(visit.tx, code, name, visit.session)
    return {"notice": outcome, "name": player.name}


def _spent(visit: Visit) -> Screen:
    """Whoever is signed in has most likely just used the link."""
    if visit.account:
        return Screen("link.html", {"step": "spent", "name": visit.account.name}, GONE)
    return sign_in_screen("expired", status=GONE)
