"""From typed names and addresses, or a roster file, to the players whom a league invites."""

from base64 import b64decode
from collections.abc import Container, Sequence
from typing import NamedTuple

from pydantic import Field

from expacity_engine.errors import excerpt
from expacity_engine.phrase import Joined, Phrase, Plural, Text

from .. import limits
from ..forms import Form
from ..games.creation import Who
from ..games.lobby import is_bot, typed
from ..host import Transaction
from ..people import players
from ..people.names import ANYONE, BY_LINK
from ..refusals import Invalid, TooFast, concerning
from ..rosters import BadRoster, Remark, Roster, read_roster
from ..store.tables import Player

MAX_PLAYERS = 200
_FAULTS_SHOWN = 10


class Invitees(Form):
    """Whom to invite."""

    players: list[Who] = Field(
        default=[], description="Names and addresses", examples=[["ann", "bob"]]
    )
    roster: str | None = Field(
        default=None, description="A CSV, xlsx or text file of more, in base64"
    )


class Invitee(NamedTuple):
    player: Player
    typed: str


def find(
    tx: Transaction, organiser: Player, wanted: Invitees, known: Container[int | None] = ()
) -> tuple[list[Invitee], list[Text]]:
    """The players but those `known` already, and what is left out. One fault refuses them all."""
    listed, notes = _listed(tx, wanted.roster) if wanted.roster else ([], [])
    require_room(max(len(wanted.players), len(listed)))
    found: dict[int, Invitee] = {}
    faults: list[Invalid] = []
    for field, people in ("players", wanted.players), ("roster", listed):
        for who in people:
            try:
                with concerning(field):
                    player = players.find(tx, who)
                    if player and player.id in known:
                        notes.append(Phrase("{name} is on the list already", name=player.name))
                    elif not (player and player.id in found):
                        invitee = one(tx, organiser, who)
                        found[invitee.player.id] = invitee
                    elif field == "players":
                        why = Phrase("{name} is named twice; name each once", name=player.name)
                        raise Invalid("seated-twice", why)
            except Invalid as fault:
                faults.append(fault)
    if faults:
        faults[0].phrase = faults[0].reason = _some_of([fault.reason for fault in faults])
        raise faults[0]
    return list(found.values()), notes


def one(tx: Transaction, organiser: Player, who: str, instead_of: int | None = None) -> Invitee:
    """Only an address that has never answered costs an invitation."""
    if is_bot(who) or who.strip().lower() in (ANYONE, BY_LINK):
        why = Phrase("a league takes names and addresses, and '{who}' is neither", who=excerpt(who))
        raise Invalid("no-such-player", why)
    player = players.invitee(tx, who, organiser, instead_of)
    if players.is_guest(player):
        try:
            limits.spend(tx, limits.INVITATIONS, organiser.id)
        except TooFast as refusal:
            way_out = Phrase(
                "Nobody was invited. Only new addresses count: invite fewer of them now and more"
                " later, or ask the host to import them"
            )
            refusal.phrase = refusal.reason = Joined(". ", [refusal.phrase, way_out])
            raise
    return Invitee(player, typed(who))


def require_room(count: int) -> None:
    if count > MAX_PLAYERS:
        why = Phrase(
            "a league has at most {most} players, and that makes {count}; split it",
            most=MAX_PLAYERS,
            count=count,
        )
        raise Invalid("too-many-players", why).about("players")


def _listed(tx: Transaction, encoded: str) -> tuple[list[str], list[Text]]:
    roster = tx.thoughts.of(_read, encoded)
    if not isinstance(roster, Roster):
        why = Phrase("the roster cannot be read: {why}", why=roster)
        raise Invalid("bad-roster", why).about("roster")
    if roster.faults:
        faults = _some_of([_worded(fault) for fault in roster.faults])
        why = Phrase("nobody was invited; mend the roster ({faults})", faults=faults)
        raise Invalid("bad-roster", why).about("roster")
    notes = [_worded(note) for note in sorted(roster.notes, key=lambda note: note.row)]
    people = [as_typed(entry.name, entry.address) for entry in roster.entries]
    return people, [*notes, *filter(None, [roster.guess])]


def _some_of(faults: Sequence[Text]) -> Phrase:
    more = len(faults) - _FAULTS_SHOWN
    rest = Plural("and {n} more", "and {n} more", more) if more > 0 else None
    return Joined("; ", [*faults[:_FAULTS_SHOWN], rest])


def _read(encoded: str) -> Roster | Text:
    try:
        return read_roster(b64decode(encoded, validate=True))
    except BadRoster as error:
        way_out = Phrase("save the one sheet as 'CSV UTF-8'") if error.needs else None
        return Joined("; ", [error.phrase, way_out])
    except ValueError:
        return Phrase("it is not in base64")


def as_typed(name: str, address: str) -> str:
    plain = "".join(c for c in name[:80] if c.isprintable() and c not in '"\\<>@,;:()[]')
    return f"{plain} <{address}>" if plain.strip() else address


def _worded(remark: Remark) -> Text:
    row, phrase = remark
    return Phrase("row {row}: {remark}", row=row, remark=phrase) if row else phrase
