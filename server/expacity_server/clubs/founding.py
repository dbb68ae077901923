"""Making a league, or its next season."""

import re
import secrets
from itertools import count, groupby
from typing import Annotated

from pydantic import AfterValidator, Field

from expacity_engine.deal import MIN_SEATS
from expacity_engine.errors import excerpt
from expacity_engine.phrase import Phrase, Text
from expacity_engine.rulebook import MAX_SEATS, rules_to_data

from .. import limits
from ..forms import Form
from ..games.creation import GameOptions, Who
from ..host import Transaction
from ..people import names, players
from ..refusals import BadValue, Conflict, Invalid, concerning
from ..store.rows import fields
from ..store.tables import Hook, League, Player
from ..times import read_duration
from . import invitees, lobby, schedule, standings
from .invitees import Invitee, Invitees
from .season import Season

MAX_NAME = 60

_OPTIONS = {"table_size", "turn_time", "on_timeout", "height_cap", "public", "rated", "rules"}


def _read_name(text: str) -> str:
    name = " ".join(text.split())
    if not (name and len(name) <= MAX_NAME and name.isprintable()):
        raise BadValue(Phrase("use 1 to {most} characters that can be seen", most=MAX_NAME))
    return name


Name = Annotated[str, Field(max_length=400, examples=["Winter"]), AfterValidator(_read_name)]


class NewLeague(Invitees, GameOptions):
    """A league's name, whom to invite, and the options of its games. List yourself to play."""

    name: Name
    table: int = Field(MAX_SEATS, ge=MIN_SEATS, le=MAX_SEATS, description="Players in each game")


class NextSeason(Form):
    """What differs from the last season."""

    name: Name | None = None
    add: list[Who] = Field(default=[], description="Newcomers, who start at the foot")
    drop: list[Who] = Field(default=[], description="Those not to invite again")


def new_league(tx: Transaction, organiser: Player, wanted: NewLeague) -> tuple[Season, list[Text]]:
    """Invite everyone. Also gives what was left out of the roster."""
    options = wanted.model_dump(include={"on_timeout", "height_cap", "public", "rated"})
    options |= {"table_size": wanted.table, "turn_time": read_duration(wanted.turn_time)}
    options["rules"] = rules_to_data(wanted.rule_set())
    invited, notes = invitees.find(tx, organiser, wanted)
    return _found(tx, organiser, wanted.name, invited, wanted.entropy, options), notes


def next_season(last: Season, organiser: Player, wanted: NextSeason) -> Season:
    """Invite the members again, ranked for divisions. Asking twice gives the same season."""
    tx = last.tx
    last.require_organiser(organiser)
    last.require("finished")
    asked = Season.load(tx, last.league.next_id) if last.league.next_id else None
    if asked and asked.league.status != "cancelled":
        if wanted != NextSeason():
            why = Phrase("the next season exists as {league}; change that one", league=asked.id)
            raise Conflict("season-exists", why)
        return asked
    final = groupby(standings.ranked(last), lambda line: line.member.division)
    order = schedule.promoted([[line.member for line in lines] for _, lines in final])
    dropped = {_member(last, who).id for who in wanted.drop}
    stay = (last.player_of(member) for member in order if member.player_id not in dropped)
    invited = [Invitee(player, player.name) for player in stay if player]
    known = {each.player.id for each in invited}
    with concerning("add"):
        invited += invitees.find(tx, organiser, Invitees(players=wanted.add), known)[0]
    options = fields(last.league, *_OPTIONS)
    options |= {"season": last.league.season + 1, "previous_id": last.id}
    season = _found(tx, organiser, wanted.name or last.league.name, invited, None, options)
    last.league.next_id = season.id
    for hook in tx.all(Hook, league_id=last.id, is_on=True):
        tx.insert(Hook, **vars(hook) | {"id": secrets.token_hex(6), "league_id": season.id})
    return season


def _member(season: Season, who: str) -> Player:
    if (player := players.find(season.tx, who)) and season.member_of(player):
        return player
    why = Phrase("'{who}' was not in this league; check the name", who=excerpt(who))
    raise Invalid("no-such-player", why).about("drop")


def _found(
    tx: Transaction,
    organiser: Player,
    name: str,
    invited: list[Invitee],
    entropy: str | None,
    options: dict[str, object],
) -> Season:
    limits.spend(tx, limits.NEW_LEAGUES, organiser.id)
    if len(invited) < MIN_SEATS:
        why = Phrase(
            "a league needs at least {least} players; name yourself too, if you play",
            least=MIN_SEATS,
        )
        raise Invalid("too-few-players", why).about("players")
    stem = "-".join(re.findall("[a-z0-9]+", names.key(name)))[:24].rstrip("-") or "league"
    ids = (f"{stem}-{secrets.randbelow(9 * 10**n) + 10**n}" for n in count(2))
    row = {"name": name, "organiser_id": organiser.id, "created_at": tx.now, **options}
    league = next(filter(None, (tx.insert_new(League, id=id_, **row) for id_ in ids)))
    season = Season.load(tx, league.id)
    lobby.add(season, invited, entropy)
    return season
