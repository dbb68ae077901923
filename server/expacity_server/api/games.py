"""Routes for looking at games and moving in them."""

from collections.abc import Callable

from pydantic import Field

from expacity_engine.api_documents import (
    DoneDoc,
    EventsDoc,
    GamesDoc,
    HintsDoc,
    LegalDoc,
    PlanDoc,
    PlayedDoc,
    ViewDoc,
)
from expacity_engine.documents import CardsDoc, describe_cards
from expacity_engine.phrase import Language, Phrase
from expacity_engine.record import RecordDoc
from expacity_engine.review_documents import ReviewDoc
from expacity_engine.view_data import EngineViewDoc, view_to_data
from expacity_engine.wording.review import BEING_MADE

from ..clubs.views import invited_to
from ..forms import Form
from ..games import listing, planning, reviews, turns, views
from ..games.match import Match
from ..host import Transaction
from ..people.players import why_marked
from ..refusals import Invalid, Refusal
from ..store.tables import Player
from .current import asker, current_host
from .routing import Later, route


class Which(Form):
    scope: listing.Scope = "mine"
    page: int = Field(1, ge=1, le=100_000)


class When(Form):
    version: int | None = Field(None, description="The position after so many events")
    turn: int | None = Field(None, description="The position that this turn left")


class After(Form):
    after: int = Field(0, ge=0, description="Only events with a higher `seq`")


class Orders(Form):
    orders: str = Field(examples=["zone R N1; build N1; take 2; end; keep best"])
    version: int | None = Field(None, description="Refuse unless the game is at this version")
    dry_run: bool = Field(False, description="Play nothing; show the result up to the first draw")
    whole_turn: bool = Field(
        False, description="In a dry run, go past each draw without making it, and skip its `keep`"
    )


class Plan(Form):
    orders: str = Field(examples=["zone R N1 or N2; take 3; end; keep best"])
    guard: bool = Field(False, description="Lapse if a roof would score less than it would now")


@route("GET", "/games")
def list_games(tx: Transaction, player: Player, query: Which, language: Language) -> GamesDoc:
    """My games, those that wait for me first; or open or public ones. 100 to a page."""
    games = listing.games(tx, player, query.scope, query.page)
    bounce = why_marked(player, language)
    answer: GamesDoc = {"games": games, "timezone": player.timezone, "bounce": bounce}
    if leagues := invited_to(tx, player):
        answer["invited_to"] = leagues
    return answer


@route("GET", "/games/<game>")
def show_game(match: Match, player: Player | None, query: When) -> ViewDoc:
    """My view of a game, now or earlier. A public game needs no token."""
    if query.version is not None:
        return views.look(match, player, views.at_version(match, query.version))
    if query.turn is not None:
        return views.look(match, player, views.after_turn(match, query.turn))
    return views.look(match, player)


@route("GET", "/games/<game>/legal")
def list_legal(match: Match, player: Player | None) -> LegalDoc:
    """Each single order that is open to me."""
    return {"orders": views.legal_orders(match, player)}


@route("GET", "/games/<game>/table")
def show_table(match: Match, player: Player | None) -> EngineViewDoc:
    """My view as the engine holds it, which is what `expacity bot` gives a bot."""
    return view_to_data(views.seen_by(match, player))


@route("GET", "/games/<game>/events")
def list_events(match: Match, player: Player | None, query: After) -> EventsDoc:
    """The log, as I may see it."""
    return {"events": views.tell(match, player, match.entries(query.after))}


@route("GET", "/games/<game>/cards")
def list_cards(match: Match, player: Player | None, language: Language) -> CardsDoc:
    """The cards that this game is played with."""
    return describe_cards(match.table.rules, language)


@route("GET", "/games/<game>/record")
def show_record(match: Match, player: Player | None) -> RecordDoc:
    """A finished game with its secrets and seed, for `expacity verify`."""
    return views.record(match)


@route("GET", "/games/<game>/review")
def show_review(match: Match, player: Player | None, language: Language) -> ReviewDoc | Later:
    """What each turn of a finished game lost, and how lucky each draw was.

    The first request has it made. Until then the answer is 202; ask again in a second or two.
    """
    is_asked_for = reviews.is_asked_for(match)

    def begin() -> DoneDoc:
        if not is_asked_for:
            who = asker(player)
            current_host().write_with_retry(lambda tx: reviews.ask(Match.load(tx, match.id), who))
        return {"message": language.say(BEING_MADE)}

    return reviews.read(match, player) or Later(begin)


@route("GET", "/games/<game>/hint", is_counted=True)
def list_hints(match: Match, player: Player, language: Language) -> Callable[[], HintsDoc]:
    """The adviser's best few ways to finish my turn."""
    seen = views.view_to_advise(match, player)
    return lambda: {"hints": views.advise(seen, language)}


@route("POST", "/games/<game>/orders")
def play_orders(match: Match, player: Player, body: Orders) -> PlayedDoc | Refusal:
    """Play orders.

    They are all or nothing up to each draw. If some stand and a later one fails, the problem
    document has `applied`, and the `events` and `view` that follow from those that stand.
    """
    if body.whole_turn and not body.dry_run:
        why = Phrase("whole_turn is for previews; add dry_run, or leave it out to play")
        raise Invalid("bad-request", why, applied=0)
    played = turns.submit(
        match,
        player,
        body.orders,
        version=body.version,
        dry_run=body.dry_run,
        whole_turn=body.whole_turn,
        is_live=True,
    )
    if played.refusal and not played.applied:
        return played.refusal
    answer: PlayedDoc = {
        "applied": played.applied,
        "events": views.tell(match, player, played.entries),
        "view": views.look(match, player, played.state),
    }
    if body.dry_run:
        answer["effects"] = views.effects_of(match, player, played)
    if played.refusal:
        played.refusal.facts.update(answer)
    return played.refusal or answer


@route("POST", "/games/<game>/plan")
def store_plan(match: Match, player: Player, body: Plan) -> PlanDoc:
    """Store orders for my next turn, in place of any earlier plan."""
    warning = planning.store(match, player, body.orders, guard=body.guard)
    return planning.show(match, player, warning)


@route("GET", "/games/<game>/plan")
def show_plan(match: Match, player: Player) -> PlanDoc:
    """My plan."""
    return planning.show(match, player)


@route("DELETE", "/games/<game>/plan")
def clear_plan(match: Match, player: Player) -> PlanDoc:
    """Drop my plan."""
    planning.clear(match, player)
    return planning.show(match, player)
