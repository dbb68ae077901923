"""A turn's clock: when it starts, and when its reminders and its timeout fall due."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sqlmodel import col, func, select

from expacity_engine.bots import STAND_IN
from expacity_engine.phrase import Text

from ..host import Transaction
from ..notices.kinds import (
    TAKES_ORDERS,
    Bouncing,
    Notice,
    OutOfReach,
    TableNews,
    TimedOut,
    TurnReminder,
    YourTurn,
)
from ..notices.posting import own_hooks
from ..people.calendar import Calendar
from ..store.changes import GameChanges
from ..store.log import DamagedLog
from ..store.rows import unindexed
from ..store.tables import Delivery, Game, Heartbeat, Player, Seat, StoredNotice
from ..times import DAY, HOUR, MINUTE
from .gaps import Gap
from .match import Match

REMINDER_AT = 3 / 4
MISSES_UNTIL_AWAY = 3
KEEP_TIME = HOUR
"""How long the turn's last `keep` may stay open before the adviser makes it."""
LIVE_HOLD = 5 * MINUTE
"""How long the news of a turn waits for a player who is probably still looking at the game."""
LONGEST_REMINDER_GAP = 365 * DAY
DEFERRAL_LIMIT = DAY
"""How long a full mailbox can hold up a turn's clock."""
LONGEST_WAIT = 5 * DAY
"""How long one message that cannot be delivered, while others can, holds it up."""
PATIENCE = 60
"""Seconds by which machines' clocks may differ, and for which a worker may be busy."""

CLOCKS, WEB, INBOX = 1, 2, 3
"""The rows of `Heartbeat`: how far clocks have run, when the web last answered, and up to when
the inbox has been read. A host that has never run `serve` has none for the web.
"""

STOPPED: GameChanges = {
    "clock_runs": False,
    "deadline": None,
    "keep_by": None,
    "reminders": 0,
    "remind_at": None,
    "timeout_at": None,
    "bot_at": None,
}


def kept_until(tx: Transaction) -> float:
    """How far clocks have run."""
    heartbeat = tx.session.get(Heartbeat, CLOCKS)
    return heartbeat.at if heartbeat else tx.now


def patience(tx: Transaction) -> float:
    """How far the heartbeat may lag before that is an outage."""
    return max(PATIENCE, 3 * tx.settings.tick)


def announce_turn(match: Match, plan: Text | None = None) -> None:
    """Give the turn to whoever is to move. `plan` tells them what became of theirs.

    A person's clock waits until they have been told, unless nothing reaches them.
    """
    tx, game = match.tx, match.game
    if match.mover.bot:
        tx.update(game, **STOPPED | {"bot_at": tx.now})
        return
    player, hold = match.player_at(match.mover), 0.0
    if match.mover.live:
        tx.update(match.mover, live=False)
        hold = 0 if plan else min(LIVE_HOLD, game.turn_time / 4)
    if (due := match.notify(player, YourTurn(plan), hold=hold)) is not None:
        tx.update(game, **STOPPED | {"deadline": Calendar.of(player).after(due, game.turn_time)})
    else:
        _start(match, player)


def let_bot_stand_in(match: Match, seat: Seat) -> None:
    """Treat a player as away from now on. They can come back."""
    if not seat.bot:
        match.tx.update(seat, missed=MISSES_UNTIL_AWAY, bot=STAND_IN)
        if seat is match.mover:
            announce_turn(match)


def give_up_waiting(match: Match) -> None:
    """A bot stands in for whoever is to move, in a game that times nobody out."""
    match.notify(match.player_at(match.mover), TimedOut(match.table.version, away=True))
    let_bot_stand_in(match, match.mover)


def start_on_delivery(tx: Transaction, delivery: Delivery, row: StoredNotice) -> None:
    """Start the clock that waits for this delivery: it was accepted, or no other is awaited."""
    match = _match_of_turn(tx, row)
    if not match or match.game.clock_runs:
        return
    is_in_time = func.coalesce(Delivery.deferred_at, tx.now) > tx.now - DEFERRAL_LIMIT
    others = col(Delivery.id) != delivery.id
    if delivery.status == "sent" or not _is_on_its_way(match, others, is_in_time):
        _start(match, match.player_at(match.mover))


def stop_on_return(tx: Transaction, delivery: Delivery, row: StoredNotice) -> bool:
    """The message that started a clock did not arrive after all. True if the clock waits again.

    It does not if the player knows of their turn in some other way.
    """
    match = _match_of_turn(tx, row)
    if not match or match.table.phase != "zoning":
        return False
    if _has_delivery(match, TAKES_ORDERS, ["sent"], col(Delivery.id) != delivery.id):
        return False
    tx.update(match.game, **STOPPED | {"deadline": match.game.deadline})
    return True


def tell_table(tx: Transaction, row: StoredNotice) -> bool:
    """Say once that the news of a turn does not get through. False if there are others at the
    table, but nothing reaches them either.
    """
    match = _match_of_turn(tx, row)
    if not match or match.game.clock_runs:
        return True
    return _tell_others_once(match, OutOfReach, turn=row.turn)


def is_about_present_turn(match: Match, row: StoredNotice) -> bool:
    """Whether the turn that a notice was about goes on, and is still its reader's to play."""
    return (
        match.table.status == "running"
        and match.table.turn == row.turn
        and match.mover.player_id == row.player_id
        and not match.mover.bot
    )


def is_stalled(match: Match) -> bool:
    """Whether a game goes on, but no bot, timeout, reminder or delivery would ever move it."""
    game = match.game
    if match.table.status != "running":
        return match.table.status == "waiting" and game.remind_at is None
    if game.bot_at is not None or match.mover.bot:
        return game.bot_at is None
    if not game.clock_runs:
        return not _is_on_its_way(match)
    return game.timeout_at is None and (game.on_timeout == "bot" or game.remind_at is None)


def deadline_if_told(match: Match, player: Player) -> float:
    """The deadline to write in a message that goes out now to the player who is to move.

    It includes an outage that is yet to be given back, as when a laptop has just woken.
    """
    tx, game, calendar = match.tx, match.game, Calendar.of(player)
    if not (game.clock_runs and game.deadline):
        return calendar.after(tx.now, game.turn_time)
    if tx.now - (stood := kept_until(tx)) <= patience(tx):
        return game.deadline
    return Gap(stood, tx.now, new_since=stood).carry_end(game.deadline, game.turn_time, calendar)


def shown_deadline(game: Game, now: float) -> float | None:
    """A forecast that the news of the turn has not kept up with is made anew."""
    is_stale = game.deadline and not game.clock_runs and game.deadline < now
    return now + game.turn_time if is_stale else game.deadline


def acted(match: Match, player: Player) -> None:
    """The player has played a part of their turn."""
    if match.game.clock_runs:
        _time_last_keep(match)
    else:
        _start(match, player)


def remind(match: Match) -> None:
    """Post the reminder that is due, unless the last one still waits to be sent.

    Where nobody is timed out, the next is twice as far off. But a rated game does not wait for
    ever, or silence would shed a loss.
    """
    game, player = match.game, match.player_at(match.mover)
    if game.rated and game.on_timeout == "wait" and game.reminders >= MISSES_UNTIL_AWAY:
        give_up_waiting(match)
        return
    if not _is_on_its_way(match, kind=TurnReminder):
        match.notify(player, TurnReminder())
    gap = min(game.turn_time * 2 ** min(game.reminders, 32), LONGEST_REMINDER_GAP)
    again = Calendar.of(player).after(match.tx.now, gap) if game.on_timeout == "wait" else None
    match.tx.update(game, reminders=game.reminders + 1, remind_at=again)


def _tell_others_once(match: Match, kind: type[TableNews], **scope: object) -> bool:
    """News of whoever is to move. False if there are others, and nothing reaches them."""
    mover = match.mover
    same = {"kind": kind.__name__, "game_id": match.id, "about_id": mover.player_id}
    if match.tx.all(StoredNotice, **same, **scope):
        return True
    others = [match.player_at(seat) for seat in match.people() if seat is not mover]
    due = [match.notify(player, kind(mover.number), about=mover.player_id) for player in others]
    return not others or any(due)


def _match_of_turn(tx: Transaction, row: StoredNotice) -> Match | None:
    """The game in which this notice announces the present turn, if it does."""
    if row.kind == YourTurn.__name__:
        with suppress(DamagedLog):
            match = Match.load(tx, str(row.game_id))
            return match if is_about_present_turn(match, row) else None
    return None


def _is_on_its_way(match: Match, *conditions: Any, kind: type[Notice] = YourTurn) -> bool:
    return _has_delivery(match, [kind], ["queued", "bundled"], *conditions)


def _has_delivery(
    match: Match, kinds: Sequence[type[Notice]], statuses: Sequence[str], *conditions: Any
) -> bool:
    """Whether there is such a delivery about the present turn, to the player who is to move."""
    turn = {"game_id": match.id, "turn": match.table.turn, "player_id": match.mover.player_id}
    notices = select(StoredNotice.id).filter_by(**turn)
    notices = notices.where(col(StoredNotice.kind).in_([kind.__name__ for kind in kinds]))
    found = select(Delivery.id).where(
        col(Delivery.notice_id).in_(notices), unindexed(Delivery.status).in_(statuses)
    )
    return match.tx.session.exec(found.where(*conditions)).first() is not None


def _start(match: Match, player: Player) -> None:
    game, now, calendar = match.game, match.tx.now, Calendar.of(player)
    deadline = calendar.after(now, game.turn_time)
    remind_at = calendar.after(now, game.turn_time * REMINDER_AT)
    # However short the turn, its reminder needs one tick to be queued and one to be sent.
    timeout_at = max(deadline, remind_at + 2 * match.tx.settings.tick)
    running: GameChanges = {
        "clock_runs": True,
        "deadline": deadline,
        "remind_at": remind_at,
        "timeout_at": timeout_at if game.on_timeout == "bot" else None,
    }
    match.tx.update(game, **STOPPED | running)
    if player.bounce and not own_hooks(match.tx, player):
        _tell_others_once(match, Bouncing)
    _time_last_keep(match)


def _time_last_keep(match: Match) -> None:
    """Start the hour for the turn's last `keep`, if nothing else is left of the turn."""
    tx, game = match.tx, match.game
    if match.table.phase == "planning" and game.keep_by is None:
        keep_by = tx.now + KEEP_TIME
        timeout_at = min(keep_by, game.timeout_at or keep_by)
        tx.update(game, keep_by=keep_by, timeout_at=timeout_at, remind_at=None)
