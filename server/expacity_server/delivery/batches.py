"""Choosing what goes next and drafting it, in one reading of the store."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from expacity_engine.errors import excerpt

from ..channel import Channel, Item, Parcel, Postponed, Undelivered
from ..clubs.views import invited_to
from ..games import clocks
from ..games.match import Match
from ..host import Transaction
from ..notices import kinds
from ..notices.kinds import Notice
from ..store.database import FAILURES
from ..store.log import DamagedLog
from ..store.tables import Delivery, Player, StoredNotice
from ..times import MINUTE
from . import queue

logger = logging.getLogger(__name__)


@dataclass
class Outgoing:
    """A due delivery. With no `draft`, `trouble` or `held_until`, it has lost its point."""

    delivery: Delivery
    player: Player
    draft: Any = None
    trouble: Undelivered | None = None
    held_until: float | None = None
    """Set if its channel asks for that, or we are so late that its reader's quiet hours are on."""
    stale_parts: set[int] = field(default_factory=set)
    damaged_parts: set[int] = field(default_factory=set)


def draft_batch(tx: Transaction, channel: Channel[Any], due: Sequence[queue.Due]) -> list[Outgoing]:
    """Each game is loaded once. A player's second message about a game waits for the next batch,
    since what it says depends on whether the first arrived. A room's posts keep their order.
    """
    games: dict[str, Match] = {}
    batch, drafted = [], set()
    for delivery, row in due:
        if (row.player_id, row.game_id) not in drafted or queue.is_hook_post(row):
            batch.append(outgoing := Outgoing(delivery, tx.one(Player, id=row.player_id)))
            try:
                _draft(tx, channel, outgoing, row, games)
            except Postponed as wait:
                outgoing.held_until = queue.outside_quiet_hours(
                    delivery, row, outgoing.player, wait.until
                )
            except FAILURES:
                raise
            except Exception as error:
                outgoing.trouble = fault(delivery, error)
            if outgoing.draft and not queue.is_hook_post(row):
                drafted.add((row.player_id, row.game_id))
    return batch


def fault(delivery: Delivery, error: Exception) -> Undelivered:
    """A fault of ours in one message, which must hold up no other."""
    logger.error("%s %d could not be written", delivery.channel, delivery.id, exc_info=error)
    return Undelivered(f"it could not be written: {excerpt(repr(error), 200)}")


def _draft(
    tx: Transaction,
    channel: Channel[Any],
    outgoing: Outgoing,
    row: StoredNotice,
    games: dict[str, Match],
) -> None:
    delivery, player, fresh = outgoing.delivery, outgoing.player, []
    is_late = delivery.send_at < tx.now - MINUTE
    if is_late and (awake := queue.outside_quiet_hours(delivery, row, player, tx.now)) > tx.now:
        outgoing.held_until = awake
        return
    head = _item(tx, delivery, row, player, games)
    items = [head]
    if isinstance(head.notice, kinds.Digest):
        items = []
        for part, its_row in queue.parts_of(tx, delivery):
            try:
                items.append(_item(tx, part, its_row, player, games))
            except DamagedLog:
                outgoing.damaged_parts.add(part.id)
    for item in items:
        if channel.wants(player, item.notice) and _still_matters(tx, item, player):
            fresh.append(item)
        elif item is not head:
            outgoing.stale_parts.add(item.delivery.id)
    if fresh:
        outgoing.draft = channel.draft(tx, Parcel(player, head, fresh))


def _item(
    tx: Transaction, delivery: Delivery, row: StoredNotice, player: Player, games: dict[str, Match]
) -> Item:
    notice = Notice.of(row)
    try:
        if row.game_id and row.game_id not in games:
            games[row.game_id] = Match.load(tx, row.game_id)
    except DamagedLog:
        # What shows the game waits until it is mended. The rest goes without it.
        if isinstance(notice, kinds.News | kinds.HookPost) and not isinstance(
            notice, kinds.TableNews
        ):
            raise
    match = games.get(row.game_id or "")
    is_shown = match and (isinstance(notice, kinds.HookPost) or match.is_open_to(player))
    return Item(delivery, row, notice, match if is_shown else None)


def _still_matters(tx: Transaction, item: Item, player: Player) -> bool:
    match = item.match
    if match and match.is_muted_for(player, item.notice):
        return False
    seat = match.seat_of(player) if match else None
    match item.notice:
        case kinds.ConfirmAddress():
            return item.delivery.address == player.pending_email
        case kinds.SignInCode():
            return bool(player.email) or item.delivery.address == player.pending_email
        case kinds.SeatOffered(seat=offered):
            return bool(match and match.seats[offered].substitute_id == player.id)
        case kinds.Invited() | kinds.InvitationReminder():
            is_waiting = match and match.table.status == "waiting"
            return bool(is_waiting and seat and seat.state == "invited")
        case kinds.LeagueInvited() | kinds.LeagueReminder():
            return any(it["id"] == item.row.league_id for it in invited_to(tx, player))
        case kinds.YourTurn() | kinds.TurnReminder():
            return bool(match and clocks.is_about_present_turn(match, item.row))
        case kinds.OutOfReach():
            return bool(match and match.table.turn == item.row.turn and not match.game.clock_runs)
        case kinds.TimedOut() | kinds.TileKept() | kinds.GameOver():
            return seat is not None
    return True
