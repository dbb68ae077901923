"""A game before its start: invitations and their answers."""

import secrets

from expacity_engine.bots import LEVELS
from expacity_engine.deal import MIN_SEATS, deal
from expacity_engine.errors import excerpt
from expacity_engine.events import NOT_JOINED, Cancelled, Joined, Left
from expacity_engine.log import decode_all
from expacity_engine.phrase import Listed, Phrase
from expacity_engine.wording.turns import CANCEL_REASONS

from .. import limits
from ..host import Transaction
from ..notices import kinds
from ..people import players, tokens
from ..people.names import ANYONE, BY_LINK, key
from ..refusals import Conflict, Forbidden, Invalid, concerning
from ..store.changes import NO_ORDERS, SeatChanges
from ..store.tables import Player, Seat
from ..times import DAY
from . import invitations, programs, turns
from .invitations import AWAITED
from .match import Match, games_of

REMIND_AFTER = 3 * DAY
EXPIRE_AFTER = 7 * DAY
CLOSE_AFTER = 14 * DAY
"""Counted from the last invitation: the creator's time to replace someone, or start without."""
MAX_GAMES = 200
"""Unfinished games that one player has joined."""

FRESH: SeatChanges = {
    "substitute_id": None,
    "by_organiser": False,
    "invited_as": None,
    "bot": None,
    "program": False,
    "missed": 0,
    "wants_cancel": False,
    **NO_ORDERS,
    "note": "",
    "muted": False,
    "live": False,
    "heard_at": 0,
    "heard_id": 0,
    "turns_taken": 0,
    "seconds_taken": 0,
    "timeouts": 0,
}
"""What a seat's next holder does not inherit."""


def offer(match: Match, seat: Seat, who: str, host: Player) -> None:
    """Fill a seat with a bot, an invitation, or an opening for anyone or for its link."""
    tx, word, before = match.tx, who.strip().lower(), seat.player_id
    tx.update(seat, **FRESH)
    tx.update(seat, player_id=None, name=ANYONE, state="open", invited_at=tx.now, reminded=False)
    tx.update(seat, invite_secret=tokens.new_secret())
    if is_bot(word):
        _seat_bot(match, seat, word.partition(":")[2].strip() or LEVELS[0])
    elif word == BY_LINK:
        _keep_for_link(match, seat, host)
    elif word != ANYONE:
        guest = newcomer(match, who, host, before)
        tx.update(seat, **held_by(guest) | {"state": "invited", "invited_as": typed(who)})
        invitations.send(match, seat, guest)


def held_by(player: Player) -> SeatChanges:
    """What a seat repeats of its player."""
    return {"player_id": player.id, "name": player.name, "program": player.program}


def is_bot(who: str) -> bool:
    return who.strip().lower().partition(":")[0] == "bot"


def newcomer(match: Match, who: str, host: Player, instead_of: int | None) -> Player:
    """The player whom `host` invites, who must not be at this table yet."""
    limits.spend(match.tx, limits.INVITATIONS, host.id)
    guest = players.invitee(match.tx, who, host, instead_of)
    require_newcomer(match, guest)
    return guest


def require_newcomer(match: Match, player: Player) -> None:
    programs.require_person(player, is_rated=match.game.rated)
    if match.seat_of(player) or match.offered_to(player):
        raise Invalid(
            "seated-twice",
            Phrase("{name} is at this table already; name someone else", name=player.name),
        )


def typed(who: str) -> str:
    return " ".join(who.split())


def sit(match: Match, seat: Seat, player: Player, entropy: str | None) -> None:
    """Whoever says nothing of entropy gets some, so that every join stirs the deal."""
    programs.require_person(player, is_rated=match.game.rated)
    entropy = secrets.token_hex(16) if entropy is None else entropy
    match.tx.update(seat, **held_by(player) | {"state": "joined", "invited_as": None})
    match.begin_tenure(seat)
    match.append([Joined(seat.number, entropy)], "player")


def join(
    match: Match, player: Player, entropy: str | None = None, linked: Seat | None = None
) -> None:
    """Take one's own seat, or else the one whose link one has, or else an open one.

    Joining twice changes nothing.
    """
    seat = match.seat_of(player)
    if seat and seat.state == "joined":
        return
    seat = seat or linked or next((seat for seat in match.seats if seat.state == "open"), None)
    if obstacle := why_not_join(match, seat):
        obstacle.phrase = (None if seat else match.lost_seat(player)) or obstacle.phrase
        raise obstacle
    assert seat
    require_room(match.tx, player)
    if seat.player_id != player.id:
        match.lose_seat(seat.player_id, "taken")
    sit(match, seat, player, entropy)
    review(match)


def why_not_join(match: Match, seat: Seat | None) -> Conflict | None:
    game, status = match.id, match.table.status
    if status == "cancelled":
        return Conflict("game-cancelled", called_off(match))
    if status != "waiting":
        why = Phrase("{game} has started, and takes no more players", game=game)
        return Conflict(f"game-{status}", why)
    if seat is None:
        why = Phrase("{game} has no open seat; ask for an invitation", game=game)
    elif seat.state == "joined":
        why = Phrase("{name} has taken that seat", name=seat.name)
    elif seat.state not in AWAITED:
        creator = match.seats[0].name
        why = Phrase("that invitation has ended; ask {name} for a new one", name=creator)
    else:
        return None
    return Conflict("no-open-seat", why)


def called_off(match: Match) -> Phrase:
    [last] = decode_all(entry.body for entry in match.entries(match.table.version - 1))
    assert isinstance(last, Cancelled)
    return Phrase("{game} was cancelled: {why}", game=match.id, why=CANCEL_REASONS[last.reason])


def decline(match: Match, player: Player) -> None:
    """Turn down an invitation, or leave the game again after joining."""
    seat = match.own_seat(player)
    if match.table.status == "cancelled":
        raise Conflict("game-cancelled", called_off(match))
    match.require("waiting")
    if seat.number == 0:
        raise Conflict("already-joined", Phrase("you made this game; to leave it, cancel it"))
    if has_joined := seat.state == "joined":
        match.append([Left(seat.number)], "player")
        match.end_tenure(seat)
        match.tx.update(seat, **FRESH | {"invited_at": match.tx.now})
    match.tx.update(seat, state="declined")
    match.lose_seat(player.id, "left" if has_joined else "declined")
    _tell_creator(match, kinds.Left if has_joined else kinds.Declined, seat)
    review(match)


def replace(match: Match, player: Player, name: str, who: str, number: int | None = None) -> None:
    """As the creator, give the seat of someone who has not joined to someone else.

    Of several seats with that name, it is the one with `number`, or else one that has lapsed.
    """
    _require_creator(match, player)
    absent = [seat for seat in match.seats if seat.state != "joined"]
    known = players.find(match.tx, name)
    named = [seat for seat in absent if known and seat.player_id == known.id]
    named = named or [seat for seat in absent if key(seat.name) == key(name)]
    if not (fitting := [seat for seat in named if number in (None, seat.number)]):
        waiting = Listed(seat.name for seat in absent)
        why = Phrase(
            "'{name}' cannot be replaced; {waiting} can", name=excerpt(name), waiting=waiting
        )
        raise Invalid("no-such-seat", why)
    seat = min(fitting, key=lambda seat: seat.state in AWAITED)
    if seat.state == "invited":
        match.lose_seat(seat.player_id, "replaced")
    with concerning("who"):
        offer(match, seat, who, player)
    review(match)


def start_without_the_rest(match: Match, player: Player) -> None:
    _require_creator(match, player)
    if sum(seat.state == "joined" for seat in match.seats) < MIN_SEATS:
        raise Conflict(
            "too-few-players", Phrase("nobody else has joined; wait, replace them, or cancel")
        )
    for seat in match.seats:
        if seat.state in AWAITED:
            match.tx.update(seat, state="expired")
            match.lose_seat(seat.player_id, "left-out")
    _start(match)


def review(match: Match) -> None:
    """Start the game if everyone has joined. If not, note when to look at it next."""
    if all(seat.state == "joined" for seat in match.seats):
        _start(match)
        return
    awaited = [seat for seat in match.seats if seat.state in AWAITED]
    due = [seat.invited_at + (EXPIRE_AFTER if seat.reminded else REMIND_AFTER) for seat in awaited]
    match.tx.update(match.game, remind_at=min(due, default=_closing_time(match)))


def attend(match: Match) -> None:
    """Remind, expire or close, as is due."""
    tx = match.tx
    for seat in match.seats:
        if seat.state in AWAITED and tx.now >= seat.invited_at + EXPIRE_AFTER:
            tx.update(seat, state="expired")
            match.lose_seat(seat.player_id, "expired")
            news = kinds.InvitationExpired if seat.player_id else kinds.OpenSeatExpired
            _tell_creator(match, news, seat)
        elif seat.state in AWAITED and tx.now >= seat.invited_at + REMIND_AFTER:
            if seat.player_id and not seat.reminded:
                match.notify(match.player_at(seat), kinds.InvitationReminder())
            tx.update(seat, reminded=True)
    if tx.now >= _closing_time(match):
        turns.call_off(match, NOT_JOINED, "timeout")
    else:
        review(match)


def require_room(tx: Transaction, player: Player) -> None:
    games = games_of(tx, player, "waiting", "running")
    if len(games) >= MAX_GAMES and tx.settings.rate_limits == "on":
        # Invitations do not count, or others could fill a player's allowance for them.
        invited = {seat.game_id for seat in tx.all(Seat, player_id=player.id, state="invited")}
        if sum(game.id not in invited for game in games) >= MAX_GAMES:
            raise Conflict(
                "too-many-games",
                Phrase("you are in {most} games; finish one first", most=MAX_GAMES),
            )


def _keep_for_link(match: Match, seat: Seat, host: Player) -> None:
    if match.tx.settings.mail_only == "on":
        why = Phrase("this server works by mail alone, and has no links; invite an address")
        raise Invalid("mail-only", why)
    limits.spend(match.tx, limits.INVITATIONS, host.id)
    taken = {other.name for other in match.seats}
    names = (BY_LINK, *(f"{BY_LINK}-{number}" for number in range(2, len(match.seats))))
    match.tx.update(seat, name=next(name for name in names if name not in taken), state="invited")


def _seat_bot(match: Match, seat: Seat, level: str) -> None:
    if match.game.rated:
        why = Phrase("a rated game is between people; invite a person, or make it unrated")
        raise Invalid("rated-bot", why)
    if level not in LEVELS:
        levels = Listed(f"bot:{each}" for each in LEVELS)
        raise Invalid(
            "no-such-bot",
            Phrase(
                "there is no bot:{level}; the bots are {levels}",
                level=excerpt(level),
                levels=levels,
            ),
        )
    twins = sum(other.bot == level for other in match.seats)
    name = f"bot:{level}-{twins + 1}" if twins else f"bot:{level}"
    match.tx.update(seat, name=name, state="joined", bot=level)
    match.begin_tenure(seat)
    match.append([Joined(seat.number, "")], "bot")


def _start(match: Match) -> None:
    for seat in match.seats:
        if seat.state == "joined" and seat.player_id:
            match.tx.update(seat, began_by=seat.player_id)
    match.append([deal(match.state)], "player")
    turns.begin_turn(match)


def _closing_time(match: Match) -> float:
    return max(seat.invited_at for seat in match.seats) + CLOSE_AFTER


def _require_creator(match: Match, player: Player) -> None:
    if match.own_seat(player).number != 0:
        raise Forbidden(
            "not-creator",
            Phrase("only {name}, who made the game, can do that", name=match.seats[0].name),
        )
    match.require("waiting")


def _tell_creator(match: Match, news: type[kinds.TableNews], seat: Seat) -> None:
    match.notify(match.player_at(match.seats[0]), news(seat.number), about=seat.player_id)
