"""Moving clocks that already run: for a vacation, an outage, or a step of the system clock."""

from dataclasses import replace

import sqlalchemy as sa
from sqlmodel import col, select

from ..host import Transaction
from ..people.calendar import EVERY_HOUR, Calendar
from ..store.tables import Game, League, Player, Seat
from .clocks import KEEP_TIME
from .gaps import Gap
from .match import Match


def move_for_vacation(match: Match, calendar: Calendar, until: float) -> float:
    """Keep the time that is left on a clock while its player's vacation gets another end.

    Gives how much further than that end the deadline had to move, because of quiet hours.
    """
    tx, game = match.tx, match.game
    if game.deadline is None or game.bot_at is not None:
        return 0
    old, new = calendar.back(tx.now), replace(calendar, vacation_until=until).back(tx.now)
    deadline = calendar.carry(game.deadline, old, new)
    further = deadline - game.deadline - (new - old)
    remind_at = game.remind_at and calendar.carry(game.remind_at, old, new)
    # The hour for a `keep` is a plain one, since no turn is missed when it runs out.
    _set_clock(tx, game, deadline, remind_at, game.keep_by)
    return further if game.timeout_at else 0


def bridge(tx: Transaction, gap: Gap) -> None:
    """Let every clock and invitation go on with the time that it had before the gap."""
    _bridge_turns(tx, gap)
    _bridge_invitations(tx, gap)
    due = col(League.remind_at)
    tx.update_all(League, due.is_not(None), remind_at=due + gap.seconds)


def _bridge_turns(tx: Transaction, gap: Gap) -> None:
    """One statement moves most clocks. A timeout that was called before the gap stands.

    Those with quiet hours, a vacation, an open `keep` or a start inside the gap go one by one.
    """
    running = col(Game.status) == "running", col(Game.clock_runs), col(Game.bot_at).is_(None)
    has_calendar = (col(Player.quiet) != "off") | (
        col(Player.vacation_until) > min(gap.start, gap.end)
    )
    to_move = Seat.game_id == Game.id, Seat.number == Game.to_move, Seat.player_id == Player.id
    is_special = sa.or_(
        select(Seat).where(*to_move, has_calendar).exists(),
        col(Game.keep_by).is_not(None),
        (col(Game.deadline) - Game.turn_time).between(gap.new_since, gap.end + 1),
    )
    special = tx.select(Game, *running, is_special, order_by=[Game.id])
    moments = "deadline", "remind_at", "timeout_at"
    moved = {name: getattr(Game, name) + gap.seconds for name in moments}
    tx.update_all(Game, *running, ~is_special, **moved)
    for found in special:
        _bridge_turn(tx, tx.one(Game, id=found.id, lock=True), gap)


def _bridge_turn(tx: Transaction, game: Game, gap: Gap) -> None:
    if not game.clock_runs or game.deadline is None:
        return
    seat = tx.one(Seat, game_id=game.id, number=game.to_move)
    # The clock of a game that cannot be read runs on, even if its mover's account is erased.
    calendar = Calendar.of(tx.one(Player, id=seat.player_id)) if seat.player_id else EVERY_HOUR
    deadline = gap.carry_end(game.deadline, game.turn_time, calendar)
    # A clock that began inside the gap has lost only a part of it, and so has its reminder.
    not_lost = gap.carry(game.deadline, calendar) - deadline
    remind_at = game.remind_at and gap.carry(game.remind_at, calendar) - not_lost
    keep_by = game.keep_by and gap.carry_end(game.keep_by, KEEP_TIME)
    _set_clock(tx, game, deadline, remind_at, keep_by)


def _bridge_invitations(tx: Transaction, gap: Gap) -> None:
    """A game's `remind_at` only says when to look at them, and an early look does no harm."""
    is_waiting, invited_at = col(Game.status) == "waiting", col(Seat.invited_at)
    is_new = invited_at.between(gap.new_since, gap.end)
    moved = sa.case(
        (is_new, gap.end if gap.seconds > 0 else invited_at), else_=invited_at + gap.seconds
    )
    # Games first, as everyone takes these locks.
    tx.update_all(Game, is_waiting, remind_at=col(Game.remind_at) + min(gap.seconds, 0))
    tx.update_all(Seat, col(Seat.game_id).in_(select(Game.id).where(is_waiting)), invited_at=moved)


def _set_clock(
    tx: Transaction, game: Game, deadline: float, remind_at: float | None, keep_by: float | None
) -> None:
    """The timeout follows from the other moments."""
    timeout_at = None
    if keep_by:
        timeout_at = min(keep_by, deadline) if game.on_timeout == "bot" else keep_by
    elif game.timeout_at and game.deadline:
        timeout_at = deadline + (game.timeout_at - game.deadline)
    tx.update(game, deadline=deadline, remind_at=remind_at, keep_by=keep_by, timeout_at=timeout_at)
