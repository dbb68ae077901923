"""The words of a reply that concern the account. Each gives a sentence for the receipt."""

from expacity_engine.errors import excerpt
from expacity_engine.phrase import Joined, Phrase, Setting, Typed

from ..accounts import ownership, preferences, vacations
from ..host import Transaction
from ..mail.escaping import defused
from ..notices.kinds import Notice, StrangeSender
from ..people import players
from ..people.languages import language_of
from ..refusals import Invalid
from ..store.tables import Player
from ..times import in_zone, read_duration


def change_setting(tx: Transaction, player: Player, text: str) -> Phrase:
    setting, _, value = text.partition(" ")
    if setting == "name":
        players.rename(tx, player, value)
        return Phrase("Your name is now {name}.", name=defused(player.name))
    value = value if setting == "timezone" else value.lower()
    preferences.change(tx, player, preferences.Preferences.from_text({setting: value}))
    now = getattr(player, setting)
    if setting == "language":
        return Phrase("Your language is now {language}.", language=language_of(tx, player).name)
    shown = Setting({True: "on", False: "off", None: "off"}.get(now, now))
    if setting == "receipts":
        return Phrase("Receipts for clean turns are now {value}.", value=shown)
    return Phrase("Your {setting} is now {value}.", setting=Setting(setting), value=shown)


def vacation(tx: Transaction, player: Player, text: str) -> Phrase:
    vacations.set_vacation(tx, player, 0 if text == "off" else read_duration(text))
    if player.vacation_until <= tx.now:
        return Phrase("Your clocks are running.")
    until = in_zone(player.vacation_until, player.timezone)
    return Phrase("Your clocks stand until {until}.", until=until)


def confirm(tx: Transaction, player: Player, text: str, warning: Notice) -> Phrase:
    if not isinstance(warning, StrangeSender) or text not in ("", warning.address):
        why = Phrase("this answers only the mail that warns of a reply from that address")
        typed = f"confirm {excerpt(text)}".strip()
        raise Invalid("nothing-to-confirm", Joined(": ", [Typed(typed), why]))
    ownership.add_alias(tx, player, warning.address)
    return Phrase(
        "Replies from {address} count from now on, so send yours again.", address=warning.address
    )
