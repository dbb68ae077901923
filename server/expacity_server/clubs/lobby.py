"""A league before its start: invitations, their answers, and the deal of every game."""

import secrets
from collections.abc import Sequence

from expacity_engine.cards import RuleSet
from expacity_engine.deal import MIN_SEATS
from expacity_engine.errors import excerpt
from expacity_engine.phrase import Phrase, Text
from expacity_engine.rulebook import rules_from_data

from .. import limits
from ..games import creation, programs
from ..games import lobby as tables
from ..games.league_games import tell_league, tell_organiser
from ..host import Transaction
from ..notices import kinds
from ..people import players
from ..people.names import key
from ..refusals import Conflict, Forbidden, Invalid, concerning
from ..store.rows import fields
from ..store.tables import Member, Player
from ..times import DAY
from . import invitees, schedule
from .invitees import Invitee, Invitees
from .season import Season

WAITS = (3 * DAY, 4 * DAY, 23 * DAY)
"""From the last invitation to the reminder, on to the organiser's news, and on to the end."""


def add(season: Season, invited: Sequence[Invitee], entropy: str | None = None) -> None:
    """Invite players who are new, or have declined. The organiser needs no invitation."""
    for invitee in invited:
        if (member := season.member_of(invitee.player)) is None:
            number = max((each.number for each in season.members), default=-1) + 1
            season.members.append(member := Member(league_id=season.id, number=number))
        _invite(season, member, invitee, entropy)
    invitees.require_room(len(season.joined) + len(season.awaited))
    _review(season)


def invite(season: Season, organiser: Player, wanted: Invitees) -> list[Text]:
    """Add players to a league that waits. Gives what was left out of the roster."""
    _require_waiting_for(season, organiser)
    known = {member.player_id for member in (*season.joined, *season.awaited)}
    invited, notes = invitees.find(season.tx, organiser, wanted, known)
    if not (invited or notes):
        raise Invalid("bad-request", Phrase("name someone to invite")).about("players")
    for _ in invited:
        limits.spend(season.tx, limits.LATER_INVITATIONS, organiser.id)
    add(season, invited)
    return notes


def replace(season: Season, organiser: Player, name: str, who: str) -> None:
    """Invite someone in place of one who has not joined, as after a mistyped address."""
    _require_waiting_for(season, organiser)
    limits.spend(season.tx, limits.LATER_INVITATIONS, organiser.id)
    member = _absent(season, name)
    with concerning("who"):
        invitee = invitees.one(season.tx, organiser, who, member.player_id)
        if season.member_of(invitee.player) not in (None, member):
            why = Phrase("{name} is on the list already", name=invitee.player.name)
            raise Invalid("seated-twice", why)
    _invite(season, member, invitee, None)
    _review(season)


def join(season: Season, player: Player, entropy: str | None = None) -> None:
    """Joining twice changes nothing, and one who has declined may think again."""
    member = _own(season, player)
    if member.state != "joined":
        _require_waiting(season)
        _enter(season, member, player, entropy)
        _review(season)


def why_not_join(season: Season) -> Conflict | None:
    status = season.league.status
    if status == "cancelled":
        return Conflict("league-cancelled", Phrase("{league} was called off", league=season.id))
    return None if status == "waiting" else Conflict(f"league-{status}", season.too_late())


def join_instead(season: Season, invitee: Player, player: Player, entropy: str | None) -> None:
    """Accept for one's own account the invitation of another, whose mailed link one holds."""
    member = _own(season, invitee)
    _require_waiting(season)
    if member.state == "joined":
        raise Conflict("already-joined", Phrase("{name} has joined already", name=invitee.name))
    if season.member_of(player):
        member.state = "declined"
        _review(season)
    else:
        member.player_id, season.players[player.id] = player.id, player
    join(season, player, entropy)


def decline(season: Season, player: Player) -> None:
    """Turn the invitation down, or leave again before the start."""
    member = _own(season, player)
    if member.state == "declined":
        return
    if season.league.status == "running" and member.state == "joined":
        why = Phrase(
            "{league} has started; to drop out, resign from it, or hand your seats over",
            league=season.id,
        )
        raise Conflict("league-running", why)
    _require_waiting(season)
    member.state = "declined"
    _review(season)
    if season.league.status == "waiting":
        tell_organiser(season.tx, season.league, kinds.MemberDeclined(), player)


def start_without_the_rest(season: Season, organiser: Player) -> None:
    """Starting twice changes nothing."""
    season.require_organiser(organiser)
    if season.league.status != "running":
        season.require("waiting")
        if len(season.joined) < MIN_SEATS:
            why = Phrase(
                "a league needs {least} players who have joined; wait, invite more, or cancel",
                least=MIN_SEATS,
            )
            raise Conflict("too-few-players", why)
        _start(season)


def cancel(season: Season, organiser: Player) -> None:
    """Only before the start: an organiser must not wipe out the players' results."""
    season.require_organiser(organiser)
    if season.league.status != "cancelled":
        season.require("waiting")
        call_off(season, Phrase("its organiser called it off"))


def call_off(season: Season, why: Phrase) -> None:
    season.league.status, season.league.remind_at = "cancelled", None
    tell_league(season.tx, season.league, news := kinds.LeagueCalledOff(why))
    _tell_awaited(season, news)


def attend(season: Season) -> None:
    """Remind those who have not answered, then tell the organiser, and at last give up."""
    league = season.league
    league.reminders += 1
    if league.reminders >= len(WAITS):
        call_off(season, Phrase("not everyone answered in time"))
        return
    league.remind_at = season.tx.now + WAITS[league.reminders]
    if league.reminders > 1:
        tell_organiser(season.tx, league, kinds.AnswersMissing())
    else:
        _tell_awaited(season, kinds.LeagueReminder())


def send_held(tx: Transaction, player: Player, *, again: bool = False) -> None:
    """Mail the invitations that could not go when they came; with `again`, all that stand."""
    for held in tx.all(Member, player_id=player.id, state="invited"):
        if again or not held.mailed:
            season = Season.load(tx, held.league_id)
            if season.league.status == "waiting":
                _own(season, player).mailed = season.notify(player, kinds.LeagueInvited())


def _tell_awaited(season: Season, news: kinds.News) -> None:
    """It reaches only those whose address is confirmed."""
    for player in filter(None, map(season.player_of, season.awaited)):
        season.notify(player, news)


def _invite(season: Season, member: Member, invitee: Invitee, entropy: str | None) -> None:
    player, league = invitee.player, season.league
    # A later season must not fail for one member of the last. They are refused when they join.
    programs.require_person(player, is_rated=league.rated and league.season == 1)
    member.player_id, member.state, member.invited_as = player.id, "invited", invitee.typed
    season.players[player.id] = player
    season.tx.session.add(member)
    if season.is_organiser(player):
        _enter(season, member, player, entropy)
    else:
        member.mailed = season.notify(player, kinds.LeagueInvited())
    league.reminders, league.remind_at = 0, season.tx.now + WAITS[0]


def _enter(season: Season, member: Member, player: Player, entropy: str | None) -> None:
    programs.require_person(player, is_rated=season.league.rated)
    tables.require_room(season.tx, player)
    member.state, member.invited_as, member.entropy = "joined", None, entropy


def _review(season: Season) -> None:
    """Once all have answered, start the league, or call it off if too few have joined."""
    if season.awaited:
        return
    if len(season.joined) < MIN_SEATS:
        call_off(season, Phrase("too few players joined"))
    else:
        _start(season)


def _start(season: Season) -> None:
    """A first season has one division. The draw for the tables is the server's."""
    league, joined = season.league, season.joined
    league.status, league.remind_at = "running", None
    _tell_awaited(season, kinds.LeftOut())
    for member in season.awaited:
        member.state = "expired"
    tell_league(season.tx, league, kinds.LeagueStarted())
    rules = rules_from_data(league.rules)
    divisions = schedule.divisions(joined) if league.season > 1 else [joined]
    for number, division in enumerate(divisions, 1):
        for member in division:
            member.division = number
        drawn = secrets.SystemRandom().sample(division, len(division))
        for table in schedule.tables(drawn, league.table_size):
            _deal(season, rules, table)


def _deal(season: Season, rules: RuleSet, table: Sequence[Member]) -> None:
    league = season.league
    match = creation.empty_table(
        season.tx,
        rules,
        len(table),
        league.height_cap,
        order=list(range(len(table))),
        league_id=league.id,
        advice=False,
        **fields(league, "turn_time", "on_timeout", "public", "rated"),
    )
    for seat, member in zip(match.seats, table, strict=True):
        season.tx.update(seat, member=member.number)
        tables.sit(match, seat, season.players[member.player_id or 0], member.entropy)
    tables.review(match)


def _own(season: Season, player: Player) -> Member:
    if member := season.member_of(player):
        return member
    if season.is_organiser(player):
        why = Phrase("you organise this league and are not on its list; to play, invite yourself")
    else:
        why = Phrase("you are not invited to this league; ask its organiser")
    raise Forbidden("not-invited", why)


def _absent(season: Season, name: str) -> Member:
    absent = [member for member in season.members if member.state != "joined"]
    known = season.member_of(players.find(season.tx, name))
    for member in absent:
        if member is known or (known is None and key(season.name_of(member)) == key(name)):
            return member
    why = Phrase(
        "'{name}' is not among those who have yet to join; give a name or address from the list",
        name=excerpt(name),
    )
    raise Invalid("no-such-seat", why).about("name")


def _require_waiting(season: Season) -> None:
    if obstacle := why_not_join(season):
        raise obstacle


def _require_waiting_for(season: Season, organiser: Player) -> None:
    season.require_organiser(organiser)
    season.require("waiting")
