"""The list of ratings, and what one player has achieved."""

from collections import defaultdict
from collections.abc import Sequence

from sqlmodel import col, func, select

from expacity_engine.club_documents import CareerDoc, PastGameDoc, RatingDoc, TallyDoc
from expacity_engine.errors import excerpt
from expacity_engine.phrase import Phrase

from ..games import ratings, results
from ..games.ratings import Skill
from ..games.results import Result
from ..host import Transaction
from ..people import players
from ..people.names import erased_at, key
from ..refusals import NotFound, no_token
from ..store.rows import unindexed
from ..store.tables import Game, League, Player, Rating, Seat
from ..times import stamp

LATEST_GAMES = 20


def listing(tx: Transaction, viewer: Player | None) -> list[RatingDoc]:
    """Everyone who has finished a rated game, best first."""
    _require_admitted(tx, viewer)
    latest = select(Rating.player_id, func.max(Rating.games).label("games"))
    each = latest.group_by(col(Rating.player_id)).subquery()
    is_latest = (col(Rating.player_id) == each.c.player_id) & (col(Rating.games) == each.c.games)
    rated = select(Player.name, Rating).select_from(each).join(Rating, is_latest)
    rated = rated.join(Player, col(Player.id) == Rating.player_id)
    found = tx.session.exec(rated.order_by(col(Rating.mu).desc(), Player.name_key))
    return [_rating(name, ratings.skill_of(row)) for name, row in found]


def career(tx: Transaction, name: str, viewer: Player | None) -> CareerDoc:
    """Others see the rating, and only the games that are public, or that they played or ran."""
    _require_admitted(tx, viewer)
    if "@" in name or not (player := players.find(tx, name)):
        why = Phrase("nobody here is called '{name}'; give their whole name", name=excerpt(name))
        raise NotFound("no-such-player", why)
    skills = [ratings.skill_of(row) for row in tx.all(Rating, player_id=player.id)]
    began = col(Game.id).in_(select(Seat.game_id).filter_by(began_by=player.id))
    newest = [col(Game.finished_at).desc(), Game.id]
    found = results.with_seats(tx, began, unindexed(Game.status) == "finished", order_by=newest)
    run = {league.id for league in tx.all(League, organiser_id=viewer.id)} if viewer else set()
    seen = [
        (game, results.of(game, seats))
        for game, seats in found
        if game.league_id in run or _shows(game, seats, viewer)
    ]
    names = _names(tx, player)
    games, tallies, won = [], _Tallies(), 0
    for game, table in seen:
        own = next(result for result in table if result.seat.began_by == player.id)
        won += own.place == 1 and not own.seat.forfeited
        rivals = [(_name(it.seat, names), it) for it in table if it is not own]
        for rival, result in rivals:
            tallies.count(rival, own, result)
        is_seated = any(viewer and it.seat.player_id == viewer.id for it in table)
        can_watch = game.public or is_seated or game.league_id in run
        games.append(_past(game, own, [rival for rival, _ in rivals], can_watch))
    return {
        "name": player.name,
        "rating": _rating(player.name, skills[-1]) if skills else None,
        "history": [skill.rating for skill in skills],
        "program": player.program,
        "is_you": viewer is not None and viewer.id == player.id,
        "played": len(games),
        "won": won,
        "rivals": tallies.of(bots=False),
        "bots": tallies.of(bots=True),
        "games": games[:LATEST_GAMES],
    }


class _Tallies:
    """For each rival, how often the player finished ahead, level and behind."""

    def __init__(self) -> None:
        self._counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])

    def count(self, rival: str, own: Result, theirs: Result) -> None:
        self._counts[rival][1 + (own.place > theirs.place) - (own.place < theirs.place)] += 1

    def of(self, *, bots: bool) -> list[TallyDoc]:
        """Those met most often come first."""
        by_games = sorted(self._counts.items(), key=lambda it: (-sum(it[1]), key(it[0])))
        return [
            {"name": name, "ahead": ahead, "level": level, "behind": behind}
            for name, (ahead, level, behind) in by_games
            if name.startswith("bot:") == bots and not name.startswith("erased:")
        ]


def _require_admitted(tx: Transaction, viewer: Player | None) -> None:
    """A server that not everyone can sign up to tells strangers nothing of its members."""
    if viewer is None and tx.settings.signup != "open":
        raise no_token()


def _rating(name: str, skill: Skill) -> RatingDoc:
    young = skill.games < ratings.YOUNG
    return {"name": name, "rating": skill.rating, "games": skill.games, "young": young}


def _shows(game: Game, seats: Sequence[Seat], viewer: Player | None) -> bool:
    return game.public or any(viewer and viewer.id in (it.began_by, it.player_id) for it in seats)


def _names(tx: Transaction, player: Player) -> dict[int, str]:
    """The present names, by id, of all who began a game with this player."""
    shared = col(Seat.game_id).in_(select(Seat.game_id).filter_by(began_by=player.id))
    rivals = tx.select(Player, col(Player.id).in_(select(Seat.began_by).where(shared)))
    return {rival.id: rival.name for rival in rivals}


def _name(seat: Seat, names: dict[int, str]) -> str:
    if seat.name.startswith("bot:"):
        return f"bot:{seat.bot}"
    return names.get(seat.began_by or 0) or erased_at(seat)


def _past(game: Game, own: Result, rivals: list[str], can_watch: bool) -> PastGameDoc:
    return {
        "id": game.id,
        "finished_at": stamp(game.finished_at or 0),
        "rated": game.rated,
        "place": own.place,
        "score": own.score,
        "rivals": rivals,
        "can_watch": can_watch,
    }
