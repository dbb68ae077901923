"""A turn's clock: when it starts, and when its reminders and its timeout fall due."""

from dataclasses import replace

from sqlmodel import col, select

from .. import outbox
from ..host import Transaction
from ..people.calendar import Calendar
from ..store.tables import Game, Mail, Player, Seat
from ..times import DAY, HOUR
from .match import Match

REMINDER_AT = 3 / 4
KEEP_TIME = HOUR
"""How long the turn's last `keep` may stay open before the adviser makes it."""
LONGEST_REMINDER_GAP = 365 * DAY

STOPPED: dict[str, object] = {
    "clock_runs": False,
    "deadline": None,
    "keep_by": None,
    "reminders": 0,
    "remind_at": None,
    "timeout_at": None,
    "bot_at": None,
}

_MOMENTS = ("deadline", "keep_by", "remind_at", "timeout_at")


def announce_turn(match: Match, **facts: object) -> None:
    """Give the turn to whoever is to move. `facts` go into their turn mail.

    A person's clock waits for that mail to be accepted, unless there is none to wait for.
    """
    tx, game = match.tx, match.game
    if match.mover.bot:
        tx.update(game, **STOPPED | {"bot_at": tx.now})
        return
    player = match.player_at(match.mover)
    if mail := outbox.notify(match, player, "turn", **facts):
        forecast = Calendar.of(player).after(mail.send_at, game.turn_time)
        tx.update(game, **STOPPED | {"deadline": forecast})
    else:
        _start(match, player)


def told(tx: Transaction, mail: Mail) -> None:
    """Start the clock that waits for this mail: it was accepted, or waiting is of no more use."""
    if mail.kind == "turn" and mail.game_id:
        match = Match.load(tx, mail.game_id)
        if is_about_present_turn(match, mail) and not match.game.clock_runs:
            _start(match, match.player_at(match.mover))


def is_about_present_turn(match: Match, mail: Mail) -> bool:
    """Whether the turn that a mail was about goes on, and is still its recipient's to play."""
    return (
        match.table.status == "running"
        and match.table.turn == mail.turn
        and match.mover.player_id == mail.player_id
        and not match.mover.bot
    )


def deadline_if_told(match: Match, player: Player) -> float:
    """The deadline to write in a mail that goes out now to the player who is to move."""
    game = match.game
    if game.clock_runs and game.deadline:
        return game.deadline
    return Calendar.of(player).after(match.tx.now, game.turn_time)


def acted(match: Match, player: Player) -> None:
    """The player has played a part of their turn."""
    if match.game.clock_runs:
        _time_last_keep(match)
    else:
        _start(match, player)


def remind(match: Match) -> None:
    """Send the reminder that is due. Where nobody is timed out, the next is twice as far off."""
    game, player = match.game, match.player_at(match.mover)
    outbox.notify(match, player, "reminder")
    gap = min(game.turn_time * 2 ** min(game.reminders, 32), LONGEST_REMINDER_GAP)
    again = Calendar.of(player).after(match.tx.now, gap) if game.on_timeout == "wait" else None
    match.tx.update(game, reminders=game.reminders + 1, remind_at=again)


def move_to_calendar(match: Match, before: Calendar, after: Calendar) -> None:
    """Keep the time that is left on a clock while a vacation begins or ends."""
    game, now = match.game, match.tx.now
    moved = {
        name: after.after(now, before.between(now, moment))
        for name, moment in _moments(game).items()
        if moment > now and name != "keep_by"
    }
    if game.keep_by:  # Its hour is a plain one, since no turn is missed when it runs out.
        deadline = moved.get("deadline", game.deadline) if game.on_timeout == "bot" else None
        moved["timeout_at"] = min(game.keep_by, deadline or game.keep_by)
    if moved:
        match.tx.update(game, **moved)


def give_back(tx: Transaction, seconds: float) -> None:
    """Add the seconds that have just been lost to every running clock.

    For a player with quiet hours or a vacation, the time must come back in hours that count.
    """
    running = col(Game.status) == "running", col(Game.clock_runs)
    since = tx.now - seconds
    has_calendar = (col(Player.quiet) != "off") | (col(Player.vacation_until) > since)
    to_move = Seat.game_id == Game.id, Seat.number == Game.to_move, Seat.player_id == Player.id
    is_special = select(Seat).where(*to_move, has_calendar).exists()
    later = {name: getattr(Game, name) + seconds for name in _MOMENTS}
    tx.update_all(Game, *running, ~is_special, **later)
    for found in tx.select(Game, *running, is_special, order_by=[Game.id]):
        game = tx.one(Game, id=found.id, lock=True)
        if game.clock_runs:
            seat = tx.one(Seat, game_id=game.id, number=game.to_move)
            calendar = Calendar.of(tx.one(Player, id=seat.player_id))
            lost = replace(calendar, vacation_until=0).between(since, tx.now)
            if lost and (moments := _moments(game)):
                tx.update(game, **{n: calendar.after(at, lost) for n, at in moments.items()})


def _moments(game: Game) -> dict[str, float]:
    return {name: moment for name in _MOMENTS if (moment := getattr(game, name))}


def _start(match: Match, player: Player) -> None:
    game, now, calendar = match.game, match.tx.now, Calendar.of(player)
    deadline = calendar.after(now, game.turn_time)
    remind_at = calendar.after(now, game.turn_time * REMINDER_AT)
    # However short the turn, its reminder needs one tick to be queued and one to be sent.
    timeout_at = max(deadline, remind_at + 2 * match.tx.settings.tick)
    running = {
        "clock_runs": True,
        "deadline": deadline,
        "remind_at": remind_at,
        "timeout_at": timeout_at if game.on_timeout == "bot" else None,
    }
    match.tx.update(game, **STOPPED | running)
    _time_last_keep(match)


def _time_last_keep(match: Match) -> None:
    """Start the hour for the turn's last `keep`, if nothing else is left of the turn."""
    tx, game = match.tx, match.game
    if match.table.phase == "planning" and game.keep_by is None:
        keep_by = tx.now + KEEP_TIME
        timeout_at = min(keep_by, game.timeout_at or keep_by)
        tx.update(game, keep_by=keep_by, timeout_at=timeout_at, remind_at=None)
