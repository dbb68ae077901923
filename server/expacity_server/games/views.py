"""Looking at a game. All of it starts from the one view that the engine gives a seat."""

from typing import Literal

from expacity_engine import State, View, evolve, legal, view
from expacity_engine.api_documents import HintDoc, InvitedDoc, SeatingDoc, ViewDoc
from expacity_engine.bots import hints
from expacity_engine.documents import describe
from expacity_engine.effects import EffectsDoc, effects
from expacity_engine.events import Undone
from expacity_engine.folding import advance, fold
from expacity_engine.history import TakenBack, history, taken_back
from expacity_engine.log import Entry, decode_all, fingerprint
from expacity_engine.notation import write
from expacity_engine.outlook import turns_left
from expacity_engine.phrase import Language, Phrase
from expacity_engine.record import RecordDoc, make_record
from expacity_engine.told import ToldEvent

from .. import limits
from ..refusals import Forbidden, Invalid
from ..store import log
from ..store.tables import Player, Seat
from ..times import stamp, write_duration
from . import invitations
from .clocks import shown_deadline
from .league_games import name_of
from .match import Match
from .seats import endings
from .turns import Played, out_of_turn


def seen_by(match: Match, player: Player | None, state: State | None = None) -> View:
    """The engine's view for a player or spectator, of the present state or another."""
    seat = match.seat_of(player)
    state = _without_withheld(match, player, state) if state else match.state
    return view(state, seat.number if seat else None)


def look(match: Match, player: Player | None, state: State | None = None) -> ViewDoc:
    """The present position, or a past or previewed `state`, which has no clock."""
    game, table = match.game, match.table
    is_present = state is None or state is match.state
    deadline, clock = _clock(match) if is_present else (None, "stopped")
    own = match.seat_of(player)
    invited = invitations.sent_by(match, player)
    offer = invited.pop(own.number) if own and invitations.is_own_offer(own) else None
    return {
        "id": match.id,
        **describe(seen_by(match, player, state), match.names, match.language_of(player)),
        "deadline": deadline,
        "clock": clock,
        "timezone": player.timezone if player else "UTC",
        "muted": bool(own and own.muted),
        "fingerprint": fingerprint(game.version, game.link) if is_present else None,
        "finished_at": stamp(game.finished_at) if is_present and game.finished_at else None,
        "options": {
            "turn_time": write_duration(game.turn_time),
            "on_timeout": game.on_timeout,
            "advice": game.advice,
            "public": game.public,
            "rated": game.rated,
            "rules": table.rules.name,
        },
        "seats": [_seating(match, seat, invited.get(seat.number, {})) for seat in match.seats],
        "handing_over": offer,
        "ends_with": list(endings(match, own)) if own else [],
        "league": name_of(match.league) if match.league else None,
        "rooms": [hook.kind for hook in match.rooms],
        "has_won": own is not None and match.has_won(own),
    }


def look_ahead(match: Match, player: Player | None, state: State) -> ViewDoc:
    """A later `state` of the present turn, with that turn's clock."""
    ahead = look(match, player, state)
    ahead["deadline"], ahead["clock"] = _clock(match)
    return ahead


def effects_of(match: Match, player: Player, previewed: Played) -> EffectsDoc:
    """What a preview changes of the present position."""
    before, after = seen_by(match, player), seen_by(match, player, previewed.state)
    return effects(before, after, match.names, ends_turn=previewed.would_end_turn)


def at_version(match: Match, version: int) -> State:
    """The game after so many events."""
    if not 1 <= version <= match.table.version:
        raise Invalid(
            "no-such-version",
            Phrase("versions run from 1 to {version}", version=match.table.version),
        )
    if version == match.table.version:
        return match.state
    return log.state_at(match.tx, match.id, version)


def after_turn(match: Match, turn: int) -> State:
    """The game as a turn left it, or as it stands if that turn goes on. Turn 0 is the deal."""
    if not 0 <= turn <= match.table.turn:
        raise Invalid(
            "no-such-turn", Phrase("turns run from 0 to {turn} so far", turn=match.table.turn)
        )
    if turn == match.table.turn:
        return match.state
    created, *events = decode_all(entry.body for entry in match.entries())
    state = fold([created])
    for event in events:
        if advance(state, [event]).table.turn > turn:
            break
    return state


def before_turn(match: Match, turn: int) -> State:
    if not 1 <= turn <= match.table.turn:
        raise Invalid("no-such-turn", Phrase("turns run from 1 to {turn}", turn=match.table.turn))
    return after_turn(match, turn - 1)


def tell(match: Match, player: Player | None, entries: list[Entry]) -> list[ToldEvent]:
    """Entries as a player or spectator may read them, each under who played it."""
    seat = seen_by(match, player).seat
    stops_short = entries and entries[-1].seq < match.table.version
    later = match.entries(entries[-1].seq) if stops_short else []  # An undo may be among them.
    withheld = {it.given for it in taken_back(entries + later) if _is_withheld(match, player, it)}
    return history(entries, seat, match.name_at, match.language_of(player), withheld)


def legal_orders(match: Match, player: Player | None, state: State | None = None) -> list[str]:
    return [str(order) for order in legal(seen_by(match, player, state))]


def view_to_advise(match: Match, player: Player, state: State | None = None) -> View:
    """What to give `advise`, once the transaction is over."""
    limits.spend(match.tx, limits.HINTS, player.id)
    seat = match.own_seat(player)
    if not match.game.advice:
        raise Forbidden(
            "advice-off", Phrase("this game is played without hints; 'keep best' still works")
        )
    if match.table.to_move != seat.number:
        has_turns = turns_left(match.table, seat.number)
        again = Phrase("hints are for your own turn, so ask again when it comes")
        raise out_of_turn(match, again if has_turns else Phrase("you have played your last"))
    return seen_by(match, player, state)


def advise(seen: View, language: Language, count: int = 3) -> list[HintDoc]:
    """The adviser's best turns. It thinks, so call it outside any transaction."""
    return [
        {
            "orders": (orders := write(hint.orders)),
            "typed": language.typed(orders),
            "points": hint.points,
            "reason": language.say(hint.reason),
        }
        for hint in hints(seen, count)
    ]


def record(match: Match) -> RecordDoc:
    match.require("finished")
    return make_record(match.id, match.entries(), match.names)


def _clock(match: Match) -> tuple[str | None, Literal["running", "stopped"]]:
    deadline = shown_deadline(match.game, match.tx.now)
    return stamp(deadline) if deadline else None, "running" if match.game.clock_runs else "stopped"


def _seating(match: Match, seat: Seat, invited: InvitedDoc) -> SeatingDoc:
    return {
        "name": seat.name,
        "state": seat.state,
        "bot": seat.bot,
        "away": bool(seat.bot and seat.missed and not match.table.players[seat.number].resigned),
        "program": seat.program,
        "wants_cancel": seat.wants_cancel,
        "tenures": [
            {"name": t.name, "first_event": t.first_event, "last_event": t.last_event}
            for t in match.tenures
            if t.seat == seat.number
        ],
        **invited,
    }


def _without_withheld(match: Match, player: Player | None, state: State) -> State:
    """A position between an order and its undo shows others the game without that order."""
    version = state.table.version
    if version >= match.table.version or not state.steps:
        return state
    fleeting = [it for it in taken_back(match.entries()) if it.given <= version < it.undone]
    if any(_is_withheld(match, player, order) for order in fleeting):
        state = evolve(state, *(Undone(order.seat) for order in fleeting))
        state.table.version = version
    return state


def _is_withheld(match: Match, player: Player | None, order: TakenBack) -> bool:
    """While the game runs, an order that was undone is told only to the person who gave it."""
    is_own = player and player.name == match.name_at(order.seat, order.given)
    return match.table.status == "running" and not is_own
