"""A game's page."""

from flask import Response

from expacity_engine.api_documents import RemarkDoc
from expacity_engine.documents import describe_cards
from expacity_engine.limits import why_not_take
from expacity_engine.orders import Take, Undo
from expacity_engine.state import Table

from ..games import creation, drafts, invitations, lobby, planning, talk, views
from ..games.match import Match
from ..games.turns import Played
from ..hooks import managing
from ..people.players import is_guest
from ..people.tokens import digest
from ..store.tables import Player
from . import city, previews, story
from .routing import Context, Screen, Visit, page

_RECENT_EVENTS = 150


@page("/games/<game>")
def game(visit: Visit) -> Screen:
    match, viewer = visit.match, visit.viewer
    seat, heard, offered = match.seat_of(viewer), _heard(match, viewer), match.offered_to(viewer)
    context: Context = {
        **_position(match, viewer, visit.extra.get("preview")),
        "version": match.table.version,
        "draft": seat.draft if seat else "",
        "pulse": _pulse(match, viewer, heard),
        "cards": describe_cards(match.table.rules, visit.language),
        "viewer": viewer,
        "seat": seat,
        "offered_seat": offered,
        "no_code": visit.no_code if seat else None,
        "is_guest": bool(viewer and is_guest(viewer)),
        "lost_seat": None if seat or offered else match.lost_seat(viewer),
        "called_off": lobby.called_off(match) if match.table.status == "cancelled" else None,
        "preview": None,
        "hints": None,
    }
    context |= {"card": previews.of_game(visit.tx, context["view"]), "hooks": None}
    if viewer and managing.may_manage(match, viewer):
        context["hooks"] = managing.listing(managing.Scope.of_game(match, viewer))
    if viewer and seat:
        rematch = creation.rematch_of(match, viewer)
        context |= {"talk": heard, "plan": planning.show(match, viewer)}
        context["rematch"] = rematch and {"id": rematch.id, "status": rematch.table.status}
    return Screen("game.html", context)


@page("/games/<game>/pulse")
def pulse(visit: Visit) -> Response:
    """What an open tab asks, to learn whether it must look again."""
    match, viewer = visit.match, visit.viewer
    return Response(_pulse(match, viewer, _heard(match, viewer)), content_type="text/plain")


def _position(match: Match, viewer: Player | None, preview: Played | None) -> Context:
    """The game as it stands, or as a preview or the viewer's draft would leave it."""
    ahead = preview or drafts.tried(match, viewer)
    state = ahead.state if ahead else match.state
    view = views.look_ahead(match, viewer, state)
    legal = [] if preview else views.legal_orders(match, viewer, state)
    if ahead and not preview and str(Undo()) not in legal:
        legal.append(str(Undo()))  # The limit on undos is for the log, which a draft is not in.
    events = views.tell(match, viewer, match.entries(match.table.version - _RECENT_EVENTS))
    unplayed = views.tell(match, viewer, ahead.entries) if ahead else []
    return {
        "view": view,
        "city": city.draw(view, legal, city.objections(state.table) if legal else {}),
        "legal": legal + _take_the_rest(state.table, legal),
        "events": events,
        "own_orders": story.latest_orders(events + unplayed, viewer.name) if viewer else [],
        "previewed": unplayed,
        "effects": views.effects_of(match, viewer, ahead) if ahead and viewer else None,
    }


def _take_the_rest(table: Table, legal: list[str]) -> list[str]:
    """`take 2` or `take 3`, to save taps."""
    left, seat = table.actions_left, table.to_move
    if seat is None or "take" not in legal or left == 1 or why_not_take(table, seat, left):
        return []
    return [str(Take(left))]


def _heard(match: Match, viewer: Player | None) -> list[RemarkDoc]:
    return talk.remarks(match, viewer) if viewer and match.seat_of(viewer) else []


def _pulse(match: Match, viewer: Player | None, heard: list[RemarkDoc]) -> str:
    """Three parts, each of which changes with what the viewer may see: moves, seats and talk."""
    own = match.seat_of(viewer)
    moves = match.table.version, own.draft if own else ""
    seats = [(seat.name, seat.state, seat.bot, seat.wants_cancel) for seat in match.seats]
    table = seats, invitations.sent_by(match, viewer), own and match.game.rematch_id
    return ".".join(digest(repr(part))[:12] for part in (moves, table, heard))
