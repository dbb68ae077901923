"""A player's settings."""

import re

from pydantic import Field, field_validator
from sqlmodel import select

from expacity_engine.api_documents import MeDoc
from expacity_engine.languages import find_language
from expacity_engine.phrase import Phrase

from ..forms import Form
from ..games import programs
from ..host import Transaction
from ..notices import posting
from ..people import players
from ..people.calendar import read_quiet
from ..people.languages import language_of, read_language
from ..people.zones import read_zone
from ..refusals import BadValue
from ..store.tables import Alias, MailSetting, Player
from ..times import stamp
from . import access, ownership, vacations


class Preferences(Form):
    """The settings to change; those left out stay."""

    autokeep: bool | None = Field(None, description="`keep best` wherever you give no keep")
    mail: MailSetting | None = None
    receipts: bool | None = Field(None, description="Answer a reply that plays a whole turn")
    program: bool | None = Field(None, description="Be shown as a program, and play no rated game")
    language: str | None = Field(None, max_length=40, examples=["en", "hu"])
    timezone: str | None = Field(None, max_length=64, examples=["Europe/Budapest"])
    quiet: str | None = Field(None, max_length=64, examples=["22:00-07:00", "off"])
    discord: str | None = Field(None, max_length=64, description="User id to mention, or `off`")
    slack: str | None = Field(None, max_length=64, description="Member id to mention, or `off`")

    @field_validator("mail", mode="before")
    @classmethod
    def _undoes_off(cls, value: object) -> object:
        return "each" if value == "on" else value

    @field_validator("discord")
    @classmethod
    def _is_discord_id(cls, text: str | None) -> str | None:
        how = Phrase("give your Discord user id, the long number from 'Copy User ID', or off")
        return _read_handle(text, r"[0-9]{15,20}", how)

    @field_validator("slack")
    @classmethod
    def _is_slack_id(cls, text: str | None) -> str | None:
        how = Phrase("give your Slack id from 'Copy member ID', such as U012AB3CD, or off")
        return _read_handle(text, r"[UW](?=.*[0-9])[A-Z0-9]{5,20}", how)

    @field_validator("language")
    @classmethod
    def _is_language(cls, text: str | None) -> str | None:
        return None if text is None else read_language(text).code

    @field_validator("timezone")
    @classmethod
    def _is_zone(cls, zone: str | None) -> str | None:
        return None if zone is None else read_zone(zone)

    @field_validator("quiet")
    @classmethod
    def _is_quiet(cls, text: str | None) -> str | None:
        if text is None:
            return None
        hours = read_quiet(text)
        return "-".join(f"{each:%H:%M}" for each in hours) if hours else "off"


class Profile(Preferences):
    """The settings to change, and those that only a signed-in player may: name and address."""

    name: str | None = Field(None, max_length=200)
    email: str | None = Field(None, max_length=400, description="Takes effect once confirmed")


def change(tx: Transaction, player: Player, wanted: Preferences) -> None:
    """Change settings. A clock that is running keeps its deadline."""
    changes = wanted.model_dump(exclude_none=True)
    if (name := changes.pop("name", None)) is not None:
        players.rename(tx, player, name)
    if (email := changes.pop("email", None)) is not None:
        access.propose_address(tx, player, email)
    changes |= {name: changes[name] or None for name in ("discord", "slack") if name in changes}
    if wanted.program and not player.program:
        programs.mark_seats(tx, player)
    if changes:
        tx.update(player, **changes)
        posting.release(tx, player)


def forget_alias(tx: Transaction, player: Player, address: str) -> None:
    tx.delete(Alias, player_id=player.id, address=players.valid_address(address))


def describe(tx: Transaction, player: Player) -> MeDoc:
    language = language_of(tx, player)
    me: MeDoc = {
        "name": player.name,
        "email": player.email,
        "pending_email": player.pending_email,
        "aliases": sorted(tx.session.exec(select(Alias.address).filter_by(player_id=player.id))),
        "bounce": players.why_marked(player, language),
        "autokeep": player.autokeep,
        "mail": player.mail,
        "receipts": player.receipts,
        "program": player.program,
        "language": (find_language(player.language) or tx.language).code,
        "timezone": player.timezone,
        "quiet": player.quiet,
        "discord": player.discord,
        "slack": player.slack,
        "vacation_until": stamp(player.vacation_until) if player.vacation_until > tx.now else None,
        "vacation_days_left": vacations.days_left(player, tx.now),
    }
    if fault := ownership.why_no_code(tx, player):
        me["pending_fault"] = language.say(fault)
    return me


def _read_handle(text: str | None, shape: str, how: Phrase) -> str | None:
    """A service's id for a person, also as a mention spells it. Empty for none."""
    if text is None:
        return None
    handle = text.strip().strip("<@!>").upper()
    if handle not in ("", "OFF") and not re.fullmatch(shape, handle):
        raise BadValue(how)
    return "" if handle == "OFF" else handle
