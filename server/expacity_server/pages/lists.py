"""Lists of games, and making a new one."""

from flask import Response, request

from expacity_engine.bots import LEVELS
from expacity_engine.phrase import Phrase
from expacity_engine.rulebook import MAX_SEATS

from ..accounts import access, ownership
from ..api.games import Which
from ..clubs.views import invited_to
from ..games import creation, listing
from ..notices.posting import promised
from ..people.players import why_marked
from ..refusals import Refusal
from .routing import Context, Screen, Visit, form, go_to, page

_SEATS = [f"invite{number}" for number in range(1, MAX_SEATS)]
_CLAIMS_SHOWN = 3
_OPTIONS = ("on_timeout", "height_cap", "entropy", "rules")


@page("/games")
def games(visit: Visit) -> Screen:
    which = Which.from_text({k: v for k, v in request.args.items() if k in Which.model_fields})
    found = listing.games(visit.tx, visit.member, which.scope, which.page, unplayed=False)
    claims = ownership.claims_on(visit.tx, visit.member)[:_CLAIMS_SHOWN]
    context = {
        "games": found,
        "which": which,
        "has_more": len(found) == listing.PAGE,
        "no_code": visit.no_code,
        "invited_to": invited_to(visit.tx, visit.member),
        "claims": [each.name for each in claims],
        "bounce": why_marked(visit.member, visit.language),
    }
    return Screen("games.html", context)


@form("/games/claim", games, once=True)
def answer_claim(visit: Visit) -> Context:
    name, is_mine = visit.text("name"), "mine" in visit.form
    ownership.answer_claim(visit.tx, visit.member, name, is_mine=is_mine)
    if is_mine:
        return {"notice": Phrase("The two accounts are one now, with the games of both.")}
    return {"notice": Phrase("That account no longer claims your address.")}


@form("/games/mail-again", games, once=True)
def mail_again(visit: Visit) -> Context:
    if not (address := visit.member.pending_email):
        return {"notice": Phrase("Your address is confirmed.")}
    access.propose_address(visit.tx, visit.member, address)
    coming = Phrase("A new mail is on its way to {address}.", address=address)
    return {"notice": promised(visit.tx, coming)}


@page("/new")
def new_game(visit: Visit) -> Screen:
    return Screen("new.html", {"account": visit.member, "levels": LEVELS, "seats": _SEATS})


@form("/new", new_game, once=True)
def create_game(visit: Visit) -> Response:
    creator, filled = visit.member, [seat for seat in _SEATS if visit.text(seat).strip()]
    typed = {"invite": [visit.text(seat).strip() for seat in filled], **game_options(visit)}
    try:
        match = creation.new_game(visit.tx, creator, creation.NewGame.from_text(typed))
    except Refusal as refusal:
        fields = {"invite": _SEATS[0]} | {f"invite.{at}": seat for at, seat in enumerate(filled)}
        refusal.field = fields.get(refusal.field or "", refusal.field)
        raise
    return go_to("game", game=match.id)


def game_options(visit: Visit) -> Context:
    """From parts/options.html. House rules win over the set that is chosen."""
    return {
        "rules": visit.text("set") or None,
        **{name: name in visit.form for name in ("advice", "public", "rated")},
        **{name: visit.text(name) for name in _OPTIONS if visit.text(name).strip()},
        "turn_time": visit.language.read_setting(visit.text("turn_time").strip() or "3d"),
    }
