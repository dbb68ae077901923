"""A league's season as a use case holds it: its row and its members, in one transaction."""

from functools import cached_property

from sqlmodel import col, select

from expacity_engine.errors import excerpt
from expacity_engine.phrase import Phrase
from expacity_engine.state import Status
from expacity_engine.wording.position import STATUS_NAMES

from ..games import results
from ..games.match import ID, Match
from ..host import Transaction
from ..notices.kinds import Notice
from ..notices.posting import Occasion, post
from ..people.names import erased
from ..refusals import Conflict, Forbidden, NotFound, no_token
from ..store.tables import Game, League, Member, Player, Seat


class Season:
    """In a write transaction it is locked, so that racing answers take turns."""

    def __init__(self, tx: Transaction, league: League) -> None:
        self.tx, self.league, self.id = tx, league, league.id
        own = select(Member).filter_by(league_id=league.id).order_by(col(Member.number))
        self.members = list(tx.session.exec(own.execution_options(populate_existing=True)))
        known = col(Player.id).in_(select(Member.player_id).filter_by(league_id=league.id))
        self.players = {player.id: player for player in tx.select(Player, known)}

    @classmethod
    def load(cls, tx: Transaction, league_id: str) -> "Season":
        """A league that is known to exist, for the server's own work."""
        lock = tx.writing or None
        return cls(
            tx, tx.session.get_one(League, league_id, with_for_update=lock, populate_existing=True)
        )

    @classmethod
    def open(cls, tx: Transaction, league_id: str, player: Player | None) -> "Season":
        """A league that this player, or a stranger, may see."""
        league_id = league_id.lower()
        if ID.fullmatch(league_id) and tx.get(League, id=league_id):
            season = cls.load(tx, league_id)
            if season.is_open_to(player):
                return season
            if season.member_of(player):
                raise NotFound("no-such-league", season.too_late())
        if player is None:
            raise no_token()
        why = Phrase("you are in no league '{league}'", league=excerpt(league_id))
        raise NotFound("no-such-league", why)

    @cached_property
    def games(self) -> list[tuple[Game, list[Seat]]]:
        return results.with_seats(self.tx, Game.league_id == self.id, order_by=[Game.id])

    def match(self, game_id: str) -> Match:
        """One of its games, to change. `games` is then read anew."""
        vars(self).pop("games", None)
        return Match.load(self.tx, game_id)

    @property
    def joined(self) -> list[Member]:
        return [member for member in self.members if member.state == "joined"]

    @property
    def awaited(self) -> list[Member]:
        return [member for member in self.members if member.state == "invited"]

    def is_open_to(self, player: Player | None) -> bool:
        """Whoever has declined can look, and think again, until it starts."""
        if self.league.public or self.is_organiser(player):
            return True
        member, has_begun = self.member_of(player), self.league.status in ("running", "finished")
        return member is not None and (member.state == "joined" or not has_begun)

    def is_organiser(self, player: Player | None) -> bool:
        return player is not None and player.id == self.league.organiser_id

    def member_of(self, player: Player | None) -> Member | None:
        return next((it for it in self.members if player and it.player_id == player.id), None)

    def player_of(self, member: Member) -> Player | None:
        return self.players.get(member.player_id or 0)

    def name_of(self, member: Member) -> str:
        player = self.player_of(member)
        return player.name if player else erased(member.number)

    def too_late(self) -> Phrase:
        return Phrase("{league} has started, and takes no more players", league=self.id)

    def require(self, status: Status) -> None:
        if (now := self.league.status) != status:
            why = Phrase(
                "{league} is {status}; that needs a {needed} league",
                league=self.id,
                status=STATUS_NAMES[now],
                needed=STATUS_NAMES[status],
            )
            raise Conflict(f"league-{now}", why)

    def require_organiser(self, player: Player) -> None:
        if not self.is_organiser(player):
            raise Forbidden("not-organiser", Phrase("only the league's organiser can do that"))

    def notify(self, player: Player, notice: Notice) -> bool:
        """Post a notice about this league. False if nothing reaches the player."""
        return post(self.tx, player, notice, Occasion(league_id=self.id)) is not None
