"""Looking at leagues. Nothing here reads a log, so no hand can show."""

from collections.abc import Iterator

from sqlmodel import col, or_, select

from expacity_engine.api_documents import LeagueNameDoc
from expacity_engine.club_documents import (
    LeagueDoc,
    LeagueGameDoc,
    ListedLeagueDoc,
    MemberDoc,
    ResultDoc,
)
from expacity_engine.deal import MIN_SEATS
from expacity_engine.rulebook import rules_from_data

from ..games import invitations, results
from ..games.league_games import name_of
from ..host import Transaction
from ..notices.kinds import LeagueInvited
from ..notices.posting import MAIL
from ..people.languages import language_of
from ..store.rows import unindexed
from ..store.tables import Delivery, Game, Hook, League, Member, Player, Seat, StoredNotice
from ..times import write_duration
from . import standings, substitutes
from .season import Season

MOST_LISTED = 200


def look(season: Season, viewer: Player | None) -> LeagueDoc:
    tx, league, is_organiser = season.tx, season.league, season.is_organiser(viewer)
    rules, count = rules_from_data(league.rules), len(season.joined) + len(season.awaited)
    members = {member.number: member for member in season.members}
    tables = [_table(season, members, game, seats, viewer) for game, seats in season.games]
    tables.sort(key=lambda table: table["division"])
    players = map(season.player_of, (*season.joined, *season.awaited))
    following = tx.get(League, id=league.next_id) if league.next_id else None
    return {
        **_listed(league, season.member_of(viewer), viewer),
        "notes": [],
        "organiser": tx.one(Player, id=league.organiser_id).name if league.organiser_id else None,
        "table": min(league.table_size, max(count, MIN_SEATS)),
        "turns": rules.turns,
        "options": {
            "turn_time": write_duration(league.turn_time),
            "on_timeout": league.on_timeout,
            "advice": False,
            "public": league.public,
            "rated": league.rated,
            "rules": rules.name,
        },
        "rooms": [hook.kind for hook in tx.all(Hook, league_id=league.id, is_on=True)],
        "members": list(_members(season, viewer)),
        "programs": [it.name for it in players if it and it.program],
        "awaited": len(season.awaited),
        "games": [table["id"] for table in tables],
        "tables": tables,
        "standings": list(standings.describe(season)),
        "pace": substitutes.pace(season) if is_organiser else [],
        "previous": league.previous_id,
        "next": following.id if following and following.status != "cancelled" else None,
    }


def leagues(tx: Transaction, player: Player) -> list[ListedLeagueDoc]:
    """A player's leagues: those that await their answer, then unfinished ones, newest first.

    One that they have declined is listed for as long as they can think again.
    """
    own = {member.league_id: member for member in tx.all(Member, player_id=player.id)}
    asked = select(Member.league_id).where(Member.player_id == player.id)
    mine = or_(
        col(League.id).in_(asked.where(col(Member.state).in_(("invited", "joined")))),
        col(League.id).in_(asked) & (unindexed(League.status) == "waiting"),
        League.organiser_id == player.id,
    )
    order = [col(League.status).not_in(("waiting", "running")), col(League.created_at).desc()]
    found = tx.select(League, mine, order_by=[*order, League.id], limit=MOST_LISTED)
    listed = [_listed(league, own.get(league.id), player) for league in found]
    return sorted(listed, key=lambda it: (it["you"], it["status"]) != ("invited", "waiting"))


def invited_to(tx: Transaction, player: Player) -> list[LeagueNameDoc]:
    """The leagues that await a player's answer."""
    asked = tx.all(Member, player_id=player.id, state="invited")
    found = (tx.one(League, id=member.league_id) for member in asked)
    return [name_of(league) for league in found if league.status == "waiting"]


def _listed(league: League, member: Member | None, viewer: Player | None) -> ListedLeagueDoc:
    return {
        **name_of(league),
        "status": league.status,
        "you": member.state if member else None,
        "you_organise": viewer is not None and viewer.id == league.organiser_id,
    }


def _members(season: Season, viewer: Player | None) -> Iterator[MemberDoc]:
    tx, is_organiser = season.tx, season.is_organiser(viewer)
    is_asking = is_organiser and season.league.status == "waiting"
    mails = _invitation_mails(season) if is_asking else {}
    for member in season.members if is_organiser else season.joined:
        told: MemberDoc = {"name": season.name_of(member), "state": member.state}
        if member.invited_as:
            told["invited_as"] = member.invited_as
        if is_asking and member.state == "invited" and (player := season.player_of(member)):
            mail = mails.get(player.id) if member.mailed else None
            told["invitation"], why = invitations.fate(tx, player, mail)
            told["invitation_text"] = language_of(tx, viewer).say(why)
        yield told


def _invitation_mails(season: Season) -> dict[int, Delivery]:
    """The latest for each player."""
    sent = select(StoredNotice.player_id, Delivery).join(Delivery).filter_by(channel=MAIL)
    sent = sent.where(
        StoredNotice.league_id == season.id, StoredNotice.kind == LeagueInvited.__name__
    )
    return dict(season.tx.session.exec(sent.order_by(col(Delivery.id))).all())


def _table(
    season: Season, members: dict[int, Member], game: Game, seats: list[Seat], viewer: Player | None
) -> LeagueGameDoc:
    def describe(result: results.Result) -> ResultDoc:
        seat, member = result.seat, members[result.seat.member or 0]
        return {
            "name": season.name_of(member),
            "substitute": seat.name if seat.player_id != member.player_id else None,
            "score": result.score,
            "resigned": seat.forfeited,
            "away": bool(seat.bot and seat.missed and not seat.forfeited),
            "place": result.place if game.status == "finished" else None,
            "points": result.points if game.status == "finished" else None,
        }

    is_seated = viewer is not None and any(seat.player_id == viewer.id for seat in seats)
    return {
        "id": game.id,
        "status": game.status,
        "division": members[seats[0].member or 0].division,
        "turn": game.turn,
        "to_move": None if game.to_move is None else seats[game.to_move].name,
        "is_yours": is_seated,
        "can_watch": game.public or is_seated or season.is_organiser(viewer),
        "seats": [describe(result) for result in results.of(game, seats)],
    }
