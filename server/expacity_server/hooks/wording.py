"""What a hook is told. All of it comes from a spectator's view, and no link in it acts."""

from collections.abc import Sequence
from typing import NamedTuple

from expacity_engine.phrase import Joined, Phrase, Text
from expacity_engine.wording import clubs, full_stop, position, turns
from expacity_engine.wording.cards import tally

from ..channel import Item
from ..clubs import standings
from ..clubs.season import Season
from ..games import clocks, lobby, views
from ..games.league_games import name_of
from ..games.match import Match
from ..host import Transaction
from ..notices import kinds
from ..people.calendar import Calendar
from ..people.languages import language_of
from ..store.tables import Player
from ..times import in_zone, stamp
from .services import Post

_TURN_EVENTS = 60


class _Said(NamedTuple):
    type: str
    lines: Sequence[Text | None]
    data: dict[str, object]
    mention: Player | None = None


def word(tx: Transaction, item: Item, reader: Player) -> Post:
    row, delivery = item.row, item.delivery
    said = _say(tx, item, reader)
    language = item.match.language_of(reader) if item.match else language_of(tx, reader)
    league = item.match.game.league_id if item.match else row.league_id
    page = f"/games/{row.game_id}" if row.game_id else f"/leagues/{league}" if league else "/games"
    return Post(
        id=f"msg_{delivery.address}_{delivery.id}",
        type=said.type,
        at=row.created_at,
        title=" ".join(filter(None, ["Expacity", row.game_id or league])),
        text="\n".join(language.say(full_stop(line)) for line in said.lines if line),
        url=tx.settings.public_url + page if tx.settings.mail_only == "off" else None,
        data={"game": row.game_id, "league": league, **said.data},
        mention=said.mention,
    )


def _say(tx: Transaction, item: Item, reader: Player) -> _Said:
    notice, match = item.notice, item.match
    if isinstance(notice, kinds.TrialPost):
        where = item.row.game_id or item.row.league_id
        works = Phrase("This hook works, and will bring the news of {where}", where=where)
        return _Said("hook.trial", [works if where else Phrase("Your Expacity hook works")], {})
    if isinstance(notice, kinds.SeasonOver | kinds.RoomSeason):
        return _season(Season.load(tx, str(item.row.league_id)))
    if isinstance(notice, kinds.INVITATIONS):
        where = item.row.game_id or item.row.league_id
        return _Said("invitation", [Phrase("You are invited to {where}", where=where)], {})
    assert match
    if isinstance(notice, kinds.RoomTurn):
        return _room_turn(match, notice, item.row.turn or 0)
    if isinstance(notice, kinds.TimedOut):
        late = Phrase("Your time ran out in {game}, so the adviser played", game=match.id)
        away = position.YOU_ARE_AWAY if notice.away and match.table.status == "running" else None
        return _Said("turn.missed", [late, away], {"turn": item.row.turn, "away": notice.away})
    if isinstance(notice, kinds.YourTurn | kinds.TurnReminder):
        return _own_turn(match, reader, is_reminder=isinstance(notice, kinds.TurnReminder))
    return _result(match)


def _own_turn(match: Match, reader: Player, *, is_reminder: bool) -> _Said:
    deadline, table = clocks.deadline_if_told(match, reader), match.table
    title = Phrase("Your turn in {game}", game=match.id)
    if is_reminder:
        title = Phrase("It is still your turn in {game}", game=match.id)
    stage = position.turn_of(table.turn, table.rules.turns)
    head = Joined(", ", [title, stage, position.due(in_zone(deadline, reader.timezone))])
    scores = _scores(match, match.game.scores)
    return _Said(
        "turn.reminder" if is_reminder else "turn.yours",
        [head, _last_move(match, table.version), _score_line(scores)],
        {"turn": table.turn, "to_move": reader.name, "deadline": stamp(deadline), "scores": scores},
    )


def _room_turn(match: Match, notice: kinds.RoomTurn, turn: int) -> _Said:
    seat, scores = match.seats[notice.to_move], _scores(match, notice.scores)
    name = match.name_at(seat.number, notice.version)
    head = Phrase(
        "{game}, {stage}: {name} is to move",
        game=_title(match),
        stage=position.turn_of(turn, match.table.rules.turns),
        name=name,
    )
    return _Said(
        "turn.started",
        [head, _last_move(match, notice.version), _score_line(scores)],
        {"turn": turn, "to_move": name, "scores": scores},
        _to_mention(match, turn),
    )


def _to_mention(match: Match, turn: int) -> Player | None:
    """Whoever still has this turn to play, unless they have asked for peace."""
    if match.table.status != "running" or match.table.turn != turn or match.mover.bot:
        return None
    player, now = match.player_at(match.mover), match.tx.now
    calendar = Calendar.of(player)
    return None if match.mover.muted or calendar.awake(calendar.back(now)) > now else player


def _result(match: Match) -> _Said:
    scores = _scores(match, match.game.scores)
    if match.table.status == "cancelled":
        return _Said("game.cancelled", [lobby.called_off(match)], {"scores": scores})
    winners = [match.names[seat] for seat in match.table.winners]
    over = Phrase("{game} is over, and {won}", game=_title(match), won=position.who_won(winners))
    data: dict[str, object] = {"scores": scores, "winners": winners}
    return _Said("game.finished", [over, _score_line(scores)], data)


def _season(season: Season) -> _Said:
    table = list(standings.describe(season))
    over = Phrase(
        "{league} ({id}) is over, and {won}",
        league=clubs.title(name_of(season.league)),
        id=season.id,
        won=clubs.champions(table),
    )
    return _Said("league.finished", [over, clubs.leaders(table)], {"standings": table})


def _title(match: Match) -> Text:
    return f"{match.id} ({match.league.name})" if match.league else match.id


def _scores(match: Match, scores: Sequence[int]) -> dict[str, int]:
    return {name: scores[seat] for seat, name in match.names.items()}


def _score_line(scores: dict[str, int]) -> Phrase:
    return Phrase("Score: {scores}", scores=tally(scores))


def _last_move(match: Match, version: int) -> Text | None:
    entries = [it for it in match.entries(version - _TURN_EVENTS) if it.seq <= version]
    runs = turns.by_turn(views.tell(match, None, entries))
    return turns.turn_in_brief(runs[-1]) if runs and "seat" in runs[-1][0] else None
