"""A server's members: listing them, and adding those on a roster."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from expacity_engine.errors import excerpt
from expacity_engine.phrase import Phrase

from ..host import Transaction
from ..people import names, players
from ..refusals import Conflict, Refusal
from ..rosters import Entry, Remark, Roster
from ..store.tables import Alias, Player, Seat, StoredNotice, Token
from ..times import DAY
from . import access

LATE_WELCOME = 30 * DAY

_ASIDE = re.compile(r'\([^()]*\)|\[[^\[\]]*\]|["“„][^"“”„]*["“”]')
"""As in `Ann Smith (treasurer)`."""


class Member(NamedTuple):
    row: int
    name: str
    address: str
    is_new: bool


@dataclass
class Outcome:
    """What a roster came to. If it has `faults`, nothing was kept."""

    members: list[Member] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    faults: list[Remark] = field(default_factory=list)
    welcomed: int = 0


class _TakeBack(Exception):
    pass


def everyone(tx: Transaction) -> list[Player]:
    """By name, without the guests who have yet to answer."""
    found = (player for player in tx.all(Player) if not players.is_guest(player))
    return sorted(found, key=lambda player: names.key(player.name))


def add_all(tx: Transaction, roster: Roster, *, welcome: bool, dry_run: bool) -> Outcome:
    """Make a player of each new address, or of none. A dry run does the same, and takes it back."""
    outcome = Outcome(notes=list(roster.notes), faults=list(roster.faults))
    namesakes: Counter[str] = Counter()
    with suppress(_TakeBack), tx.savepoint():
        known = _by_address(tx)
        claimants = {it.pending_email: it for it in everyone(tx) if not it.email}
        for entry in roster.entries:
            try:
                player = known.get(entry.address) or _enrol(tx, entry, namesakes)
            except Refusal as refusal:
                outcome.faults.append(Remark(entry.row, refusal.phrase))
                continue
            is_new = entry.address not in known
            if welcome and (is_new or _has_never_heard_of_us(tx, player)):
                access.welcome(tx, player)
                outcome.welcomed += 1
            if is_new and (claimant := claimants.get(entry.address)):
                outcome.notes.append(Remark(entry.row, _claimed_by(claimant)))
            outcome.members.append(Member(entry.row, player.name, entry.address, is_new))
            if why := _why_called_so(entry, player, is_new):
                outcome.notes.append(Remark(entry.row, why))
        if outcome.faults or dry_run:
            raise _TakeBack
    return outcome


def _by_address(tx: Transaction) -> dict[str, Player]:
    """An address that a member's replies come from must not get an account of its own."""
    members = {player.id: player for player in tx.all(Player, confirmed=True)}
    aliases = {it.address: members[it.player_id] for it in tx.all(Alias) if it.player_id in members}
    return aliases | {str(player.email): player for player in members.values()}


def _has_never_heard_of_us(tx: Transaction, player: Player) -> bool:
    """Whether a member can still be sent the welcome that an earlier import left out.

    Only a recent one can, since an older member's mail may have been pruned.
    """
    traces = (tx.get(model, player_id=player.id) for model in (StoredNotice, Token, Seat))
    return tx.now - player.created_at < LATE_WELCOME and not any(traces)


def _enrol(tx: Transaction, entry: Entry, namesakes: Counter[str]) -> Player:
    """Under the first of `Ann`, `Ann-2`, `Ann-3` that is free."""
    name = _shortened(_wanted_name(entry))
    while True:
        namesakes[names.key(name)] += 1
        number = namesakes[names.key(name)]
        candidate = names.numbered(name, number) if number > 1 else name
        try:
            with tx.savepoint():
                return access.enrol(tx, candidate, entry.address)
        except Conflict as conflict:
            if conflict.code != "name-taken":
                raise


def _wanted_name(entry: Entry) -> str:
    name = " ".join(_ASIDE.sub(" ", entry.name).split())
    return name or names.from_address(entry.address)


def _shortened(name: str) -> str:
    """Middle names become initials, then the last name does. One long word is cut."""
    words, most = name.split(), names.MAX_NAME
    for place in range(1, len(words[:most])):
        if len(" ".join(words)) > most:
            words[place] = words[place][0] + "."
    return " ".join(words)[:most].rstrip(" -")


def _claimed_by(claimant: Player) -> Phrase:
    return Phrase(
        "'{name}' signed up with this address and has not confirmed it; when they do, the two"
        " accounts become one",
        name=claimant.name,
    )


def _why_called_so(entry: Entry, player: Player, is_new: bool) -> Phrase | None:
    """Why a member's name is not the roster's, if it is not."""
    given, name, wanted = excerpt(entry.name, 60), player.name, _wanted_name(entry)
    if name == entry.name:
        return None
    if not is_new:
        stays = Phrase("'{given}' is a member already, and stays '{name}'", given=given, name=name)
        return stays if entry.name else None
    if not entry.name:
        return Phrase("it has no name, so the address gives '{name}'", name=name)
    if name == wanted:
        return Phrase("'{given}' becomes '{name}'", given=given, name=name)
    if len(wanted) > names.MAX_NAME:
        return Phrase(
            "'{given}' has over {most} characters, and becomes '{name}'",
            given=given,
            most=names.MAX_NAME,
            name=name,
        )
    return Phrase("'{given}' is taken, so this one becomes '{name}'", given=given, name=name)
