"""The forms around a game: seats, plans, talk and notes."""

from collections.abc import Callable
from functools import partial

from flask import Response

from expacity_engine.phrase import Phrase
from expacity_engine.wording import position

from ..accounts import ownership
from ..api.seats import Joining, Replacement, Substitute
from ..forms import Form
from ..games import creation, lobby, planning, seats, talk
from ..games.match import Match
from ..people import players
from ..refusals import Conflict
from ..store.tables import Player
from .entrance import take_zone_from_browser
from .game import game
from .routing import Context, Visit, form, go_to

_STEPS: dict[str, Callable[[Match, Player], Phrase | None]] = {
    "start": lobby.start_without_the_rest,
    "cancel": seats.cancel,
    "stay": seats.withdraw_cancel,
    "resign": seats.resign,
    "keep-seat": seats.withdraw_offer,
    "back": seats.come_back,
    "mute": seats.mute,
    "unmute": partial(seats.mute, on=False),
    "unplan": planning.clear,
}
"""The use cases that need nothing but the game and the player."""
_CONFIRMATIONS = {
    "keep-seat": position.OFFER_WITHDRAWN,
    "stay": position.WISH_WITHDRAWN,
    "unplan": Phrase("Your plan is dropped."),
}


class Remark(Form):
    remark: int


@form(f"/games/<game>/<any{tuple(_STEPS)}:step>", game, once=True)
def step(visit: Visit) -> Response | Context:
    player, match, name = visit.player, visit.match, visit.path["step"]
    if name in seats.endings(match, match.own_seat(player)) and "is_warned" not in visit.form:
        why = Phrase(
            "by now that would end the game, so nothing was done; ask again if you mean it"
        )
        raise Conflict("stale", why)
    done = _STEPS[name](match, player) or _CONFIRMATIONS.get(name)
    return {"notice": done} if done else _back(visit)


@form("/games/<game>/join", game)
def join(visit: Visit) -> Response | Context:
    player = welcome(visit)
    is_substitute = bool(visit.match.offered_to(player))
    seats.join(visit.match, player, entropy_of(visit))
    return {"notice": position.SEAT_IS_YOURS} if is_substitute else _back(visit)


@form("/games/<game>/decline", game, once=True)
def decline(visit: Visit) -> Response:
    seats.decline(visit.match, visit.player)
    return go_to("games" if visit.account else "declined")


@form("/games/<game>/replace", game, once=True)
def replace(visit: Visit) -> Response:
    typed = {name: visit.form[name] for name in Replacement.model_fields if name in visit.form}
    wanted = Replacement.from_text(typed)
    lobby.replace(visit.match, visit.player, wanted.name, wanted.who, wanted.seat)
    return _back(visit)


@form("/games/<game>/substitute", game, once=True)
def substitute(visit: Visit) -> Context:
    wanted = Substitute.from_text({"who": visit.text("who")})
    seats.offer_seat(visit.match, visit.player, wanted.who)
    return {"notice": Phrase("The offer is made. The seat stays yours until they join.")}


@form("/games/<game>/rematch", game, once=True)
def rematch(visit: Visit) -> Response:
    """This makes another game, so a link to this one is not enough."""
    return go_to("game", game=creation.rematch(visit.match, visit.member, entropy_of(visit)).id)


@form("/games/<game>/plan", game)
def plan(visit: Visit) -> Context:
    guard = "guard" in visit.form
    if warning := planning.store(visit.match, visit.player, visit.text("plan"), guard=guard):
        return {"notice": Phrase("Your plan is stored, but {warning}.", warning=warning)}
    return {"notice": Phrase("Your plan is stored.")}


@form("/games/<game>/talk", game, once=True)
def say(visit: Visit) -> Response:
    talk.say(visit.match, visit.player, visit.text("remark"))
    return _back(visit, "talk")


@form("/games/<game>/unsay", game, once=True)
def unsay(visit: Visit) -> Context:
    talk.unsay(visit.match, visit.player, Remark.from_text({"remark": visit.text("id")}).remark)
    return {"notice": Phrase("Your remark is erased.")}


@form("/games/<game>/note", game, once=True)
def note(visit: Visit) -> Context:
    text = f"{visit.text('note').rstrip()}\n{visit.text('line')}"
    if talk.revise_note(visit.match, visit.player, text, visit.text("shown")):
        both = Phrase("Your note is saved, with the lines that it had gained elsewhere meanwhile.")
        return {"notice": both}
    return {"notice": Phrase("Your note is saved.")}


def welcome(visit: Visit) -> Player:
    """Whoever joins. A guest chooses a name, and a mailed link proves their address."""
    player = visit.player
    if players.is_guest(player):
        players.rename(visit.tx, player, visit.text("name") or player.name)
        take_zone_from_browser(visit, player)
    if not visit.account:
        ownership.heard_from(visit.tx, player)
    return player


def entropy_of(visit: Visit) -> str | None:
    return Joining.from_text({"entropy": visit.text("entropy") or None}).entropy


def _back(visit: Visit, section: str | None = None) -> Response:
    return go_to("game", game=visit.match.id, _anchor=section)
