"""What a game owes its league: the players' pace, word to the organiser, and the season's end."""

from sqlmodel import col

from expacity_engine.api_documents import LeagueNameDoc
from expacity_engine.phrase import Phrase
from expacity_engine.told import Actor

from ..addresses import is_same_mailbox
from ..host import Transaction
from ..notices import kinds
from ..notices.posting import Occasion, post, post_to
from ..refusals import Invalid
from ..store.rows import unindexed
from ..store.tables import Alias, Game, Hook, League, Member, Player, Seat, StoredNotice
from ..times import DAY
from .match import Match

SAME_NEWS_AFTER = 7 * DAY
"""A player who drops out does so at every table, and the organiser need hear it only once."""


def name_of(league: League) -> LeagueNameDoc:
    return {"id": league.id, "name": league.name, "season": league.season}


def note_pace(match: Match, seat: Seat, by: Actor, since: float | None) -> None:
    """A turn that came at `since` is over. A bot's turn says nothing of the holder's pace."""
    if match.league and since and by != "bot":
        match.tx.update(
            seat,
            turns_taken=seat.turns_taken + 1,
            seconds_taken=seat.seconds_taken + max(match.tx.now - since, 0),
            timeouts=seat.timeouts + (by == "timeout" and seat.missed > 0),
        )


def require_impartial(match: Match, substitute: Player) -> None:
    """An organiser sees no hand but those that they were dealt, under any address that we know."""
    if not (match.league and match.league.organiser_id):
        return
    organiser = match.tx.one(Player, id=match.league.organiser_id)
    aliases = (alias.address for alias in match.tx.all(Alias, player_id=organiser.id))
    own = filter(None, (organiser.email, organiser.pending_email, *aliases))
    address = substitute.email or substitute.pending_email or ""
    if substitute.id == organiser.id or any(is_same_mailbox(address, each) for each in own):
        why = Phrase("a league's organiser cannot be a substitute in it; name someone else")
        raise Invalid("organiser-substitute", why)


def tell_organiser(
    tx: Transaction, league: League | None, news: kinds.OrganiserNews, about: Player | None = None
) -> None:
    if not (league and league.organiser_id) or (about and about.id == league.organiser_id):
        return
    about_id, recent = about.id if about else None, tx.now - SAME_NEWS_AFTER
    told = tx.all(StoredNotice, league_id=league.id, kind=type(news).__name__)
    if not any(row.about_id == about_id and row.created_at > recent for row in told):
        organiser = tx.one(Player, id=league.organiser_id)
        post(tx, organiser, news, Occasion(league_id=league.id), about=about_id)


def tell_league(tx: Transaction, league: League, news: kinds.News) -> None:
    """Tell the organiser and all who have joined."""
    joined = tx.all(Member, league_id=league.id, state="joined")
    for each in dict.fromkeys([league.organiser_id, *(member.player_id for member in joined)]):
        if each:
            post(tx, tx.one(Player, id=each), news, Occasion(league_id=league.id))


def end_season_if_last(match: Match) -> None:
    """The league's row is locked first, so that of two last games one sees the other's end."""
    tx, league_id = match.tx, match.game.league_id
    if league_id is None:
        return
    league = tx.one(League, id=league_id, lock=True)
    goes_on = col(Game.league_id) == league_id, unindexed(Game.status) == "running"
    if league.status == "running" and not tx.select(Game, *goes_on, limit=1):
        tx.update_all(League, League.id == league_id, status="finished")
        tell_league(tx, league, kinds.SeasonOver())
        rooms = tx.all(Hook, league_id=league_id, is_on=True)
        post_to(tx, rooms, kinds.RoomSeason(), Occasion(league_id=league_id))
