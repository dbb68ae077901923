"""What every page shares: who is visiting, the transaction and the form's check.

A page's handler gives a `Screen`, which is rendered once the transaction is over. A form's
handler gives a redirect, or more context with which to show its page `again`. As in the API, it
raises a `Refusal` to take its work back, or returns one to keep it; either way the page comes
back with the reason and with what was typed.
"""

import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

from flask import Blueprint, Response, render_template, request

from expacity_engine.phrase import ENGLISH, Language, Phrase, Text, from_data, to_data

from .. import repeats
from ..accounts.ownership import why_no_code
from ..api.current import current_host
from ..clubs.season import Season
from ..games.lost_seats import SeatGone
from ..games.match import ID, Match
from ..host import Transaction
from ..people import tokens
from ..people.languages import language_of
from ..refusals import NotSignedIn, Refusal
from ..store.tables import Game, Player, Token
from . import cookies, faults, way_back
from .words import link

blueprint = Blueprint("pages", __name__, static_folder="static", template_folder="templates")

Context = dict[str, Any]
Handler = TypeVar("Handler", bound=Callable[..., object])

_PAGES: dict[Callable[..., object], str] = {}
"""Each page's handler, and its path."""
_NO_PAGE = Phrase("there is no such page; check the address")
_REWORDED = {
    "no-such-route": _NO_PAGE,
    "wrong-method": _NO_PAGE,
    "no-such-game": Phrase("there is no such game, or it is not yours to see"),
}
"""Refusals whose own words are for someone at a shell."""


@dataclass
class Screen:
    template: str
    context: Context = field(default_factory=dict)
    status: int = 200
    language: Language = ENGLISH
    refresh: int | None = None
    """Seconds until the browser is to load it again."""

    def render(self) -> Response:
        error = self.context.get("error")
        blank: Context = {
            "account": None,
            "card": None,
            "notice": None,
            "typed": {},
            "language": self.language,
        }

        def page(told: Text | None = None) -> str:
            return render_template(self.template, **blank | self.context | {"error": told})

        is_of_a_field = error and error.field and "typed" in self.context
        html = faults.beside_its_field(error, page) if error and is_of_a_field else None
        html = html or page(error and _worded_for_a_page(error))
        response = Response(html, error.status if error else self.status)
        response.headers["Content-Language"] = self.language.code
        if self.refresh:
            response.headers["Refresh"] = str(self.refresh)
        if error and (wait := error.facts.get("retry_after")):
            response.headers["Retry-After"] = str(wait)
        return response


@dataclass
class Visit:
    """One request. `path` has the parts of its address, and `extra` what a form's handler adds."""

    tx: Transaction
    path: dict[str, str]
    form: dict[str, str]
    extra: Context = field(default_factory=dict)

    addressee: Player | None = None
    """Whom the link in the path was mailed to. They are spoken to in that mail's language."""

    def __post_init__(self) -> None:
        self.tx.wishes = cookies.wishes()

    @cached_property
    def session(self) -> Token | None:
        return tokens.valid(self.tx, cookies.read("session"), "session")

    @cached_property
    def account(self) -> Player | None:
        """Whoever is signed in. A game's link signs nobody in."""
        return self.owner(self.session)

    @cached_property
    def viewer(self) -> Player | None:
        """Whoever is signed in, or else holds a link to the game or the league in the path.

        A link to one of a league's games does for that league too, since it has started.
        """
        if self.account or self.path.keys().isdisjoint(("game", "league")):
            return self.account
        if "game" in self.path:
            return self._holder("game", self.path["game"].lower())
        league = self.path["league"].lower()
        opened = [each for each in cookies.game_links() if ID.fullmatch(each)][::-1]
        its = (it for it in opened[: cookies.KEPT_LINKS] if self._league_of(it) == league)
        by_games = filter(None, (self._holder("game", game) for game in its))
        return self._holder("league", league) or next(by_games, None)

    def _holder(self, of: tokens.Purpose, wanted: str) -> Player | None:
        secret = cookies.game_links().get(wanted if of == "game" else f"league.{wanted}", "")
        token = tokens.valid(self.tx, secret, of)
        return self.owner(token) if token and token.game_id == wanted else None

    def _league_of(self, game_id: str) -> str | None:
        return game.league_id if (game := self.tx.get(Game, id=game_id)) else None

    @property
    def language(self) -> Language:
        if "match" in vars(self):
            return self.match.language_of(self.viewer)
        return language_of(self.tx, self.viewer or self.addressee)

    @property
    def no_code(self) -> str | None:
        """For parts/address.html: why the account's address has had no code."""
        why = why_no_code(self.tx, self.account) if self.account else None
        return self.language.say(why) if why else None

    @property
    def member(self) -> Player:
        """The visitor, for what reaches beyond one game."""
        return _known(self.account)

    @property
    def player(self) -> Player:
        """The visitor, for what stays within the game in the path."""
        return _known(self.viewer)

    @cached_property
    def match(self) -> Match:
        return Match.open(self.tx, self.path["game"], self.viewer)

    @cached_property
    def season(self) -> Season:
        return Season.open(self.tx, self.path["league"], self.viewer)

    def text(self, name: str) -> str:
        return self.form.get(name, "")

    def linked(self, *purposes: tokens.Purpose) -> Token | None:
        """The token whose secret is in the path, if it is still good."""
        token = tokens.valid(self.tx, self.path["secret"], *purposes)
        self.addressee = self.owner(token) or self.addressee
        return token

    def owner(self, token: Token | None) -> Player | None:
        return self.tx.one(Player, id=token.player_id) if token else None


def page(path: str) -> Callable[[Handler], Handler]:
    """Serve a GET, which changes nothing."""

    def add(handler: Handler) -> Handler:
        blueprint.add_url_rule(path, handler.__name__, lambda **parts: _show(handler, parts, {}))
        _PAGES[handler] = path
        return handler

    return add


def form(
    path: str,
    again: Callable[[Visit], object],
    *,
    from_anywhere: bool = False,
    once: bool = False,
) -> Callable[[Handler], Handler]:
    """Serve a POST. One that is allowed `from_anywhere` must rely on no cookie.

    With `once`, a second tap does nothing again, and gets the answer and cookies of the first.
    The form's address stays in the browser, so opening it leads to the form's page.
    A file comes as its content in base64.
    """

    def add(handler: Handler) -> Handler:
        def serve(**parts: str) -> Response:
            # Read before the transaction: a browser may send it slowly.
            typed = {name: text.replace("\r\n", "\n") for name, text in request.form.items()}
            typed |= {name: b64encode(it.read()).decode() for name, it in request.files.items()}
            if not from_anywhere:
                cookies.require_own_form()
            host, handle = current_host(), partial(_once, handler) if once else handler
            result = host.write_with_retry(lambda tx: _attempt(handle, Visit(tx, parts, typed)))
            if isinstance(result, Refusal):
                result = {"error": result, "typed": typed}
            return result if isinstance(result, Response) else _show(again, parts, result)

        blueprint.add_url_rule(path, handler.__name__, serve, methods=["POST"])
        if path not in _PAGES.values():  # So define a page before a form with the same path.
            blueprint.add_url_rule(path, f"after_{handler.__name__}", partial(_reopen, again))
        return handler

    return add


def go_to(name: str, **values: Any) -> Response:
    return Response(status=303, headers={"Location": link(name, **values)})


def sign_in_screen(why: str | None, then: str = "", status: int = 200) -> Screen:
    """`why` picks the explanation, and `then` is the page to return to."""
    context = {"why": why, "then": way_back.page_of(then), "signup": current_host().settings.signup}
    return Screen("sign_in.html", context, status)


def refusal_screen(refusal: Refusal) -> Screen:
    if isinstance(refusal, NotSignedIn):
        action = str(request.endpoint).removeprefix("pages.")
        why = action if action in ("join", "rematch") else "needed"
        return sign_in_screen(why, request.path, refusal.status)
    return Screen("refused.html", {"error": refusal, "is_gone": isinstance(refusal, SeatGone)})


def _reopen(again: Callable[..., object], **parts: str) -> Response:
    if again not in _PAGES:
        return go_to("home")
    return go_to(again.__name__, **{k: v for k, v in parts.items() if f"<{k}>" in _PAGES[again]})


def _worded_for_a_page(error: Refusal) -> Text:
    if error.code == "bad-request" and request.method == "GET":
        return _NO_PAGE
    return error.phrase if isinstance(error, SeatGone) else _REWORDED.get(error.code, error.phrase)


def _once(handler: Callable[..., Any], visit: Visit) -> Response | Context:
    """A browser drops the first tap's answer, cookies and all, when the second tap comes."""

    def answer() -> bytes:
        result = handler(visit)
        is_redirect = isinstance(result, Response)
        shown = result.location if is_redirect else {k: to_data(v) for k, v in result.items()}
        return json.dumps([shown, cookies.written()]).encode()

    asked = json.dumps([cookies.read("forms"), request.path, visit.form]).encode()
    shown, written = json.loads(repeats.once(visit.tx, asked, answer))
    cookies.written().update(written)
    if isinstance(shown, str):
        return Response(status=303, headers={"Location": shown})
    return {name: from_data(value) for name, value in shown.items()}


def _attempt(handler: Callable[..., Any], visit: Visit) -> Any:
    """What the handler gives or raises."""
    try:
        with visit.tx.attempt():
            return handler(visit)
    except Refusal as refusal:
        return refusal


def _show(handler: Callable[..., Any], path: dict[str, str], extra: Context) -> Response:
    with current_host().read() as tx:
        visit = Visit(tx, path, {}, extra)
        try:
            if isinstance(extra.get("error"), NotSignedIn):
                raise extra["error"]
            screen: Screen | Response = handler(visit)
        except Refusal as refusal:
            screen, extra = refusal_screen(refusal), {}
        if isinstance(screen, Response):
            return screen
        screen.context = {"account": visit.account, **screen.context, **extra}
        screen.language = visit.language
    return screen.render()


def _known(player: Player | None) -> Player:
    if player is None:
        raise NotSignedIn("not-signed-in", Phrase("sign in first"))
    return player
