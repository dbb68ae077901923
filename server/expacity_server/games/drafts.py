"""A turn as it is tapped together on the page. Nobody else sees it until it draws.

Orders that can be taken back are kept on the seat, outside the log, and shown as a preview. They
are played with the first that cannot. A timeout does not play them: they were only tried.
"""

from collections.abc import Sequence
from dataclasses import replace

from expacity_engine import Build, Claim, Order, Take, Undo, Zone, parse
from expacity_engine.notation import write
from expacity_engine.phrase import Phrase

from ..refusals import Conflict
from ..store.tables import Player
from . import turns
from .match import Match
from .turns import Played


def tried(match: Match, player: Player | None) -> Played | None:
    """Where the player's draft leads, if they have one."""
    orders = _draft(match, player)
    return turns.preview(match, player, orders) if player and orders else None


def require_as_shown(match: Match, player: Player, version: int, draft: str) -> None:
    if (version, draft) != (match.table.version, match.own_seat(player).draft):
        why = Phrase(
            "the game has moved on since this tab showed it, so this tap played nothing;"
            " here is how it stands now"
        )
        raise Conflict("stale", why)


def tap(match: Match, player: Player, text: str) -> Played:
    """Add one order to the draft or take one off it. An order that is final plays it all."""
    draft = _draft(match, player)
    match turns.read(match, player, text):
        case [Undo()] if draft:
            draft.pop()
        case [Zone() | Take() | Build() | Claim() as order]:
            draft.append(order)
        case orders:
            return _after(draft, match, player, orders)
    played = turns.submit(match, player, draft, dry_run=True, whole_turn=True)
    if not played.refusal:
        # `claim all` with nothing to claim has no event, and must not make the draft grow.
        match.tx.update(match.mover, draft=write(draft[: len(played.entries)]))
    return played


def go_on(match: Match, player: Player, text: str, *, dry_run: bool) -> Played:
    """Play or preview typed orders, which follow the draft. `applied` counts only these."""
    return _after(
        _draft(match, player), match, player, turns.read(match, player, text), dry_run=dry_run
    )


def _draft(match: Match, player: Player | None) -> list[Order]:
    seat = match.seat_of(player)
    return parse(seat.draft, match.table.rules) if seat and seat.draft else []


def _after(
    draft: list[Order], match: Match, player: Player, more: Sequence[Order], dry_run: bool = False
) -> Played:
    played = turns.submit(
        match, player, [*draft, *more], dry_run=dry_run, whole_turn=dry_run, is_live=True
    )
    return replace(played, applied=max(played.applied - len(draft), 0))
