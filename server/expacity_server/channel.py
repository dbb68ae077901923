"""A way out for notices, such as mail. `delivery/` drives each one that `worker` names."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from .games.match import Match
from .host import Transaction
from .notices.kinds import Notice
from .settings import Settings
from .store.tables import Delivery, Player, StoredNotice

Draft = TypeVar("Draft")


class Undelivered(Exception):
    """A message was not taken. The text says why, and is safe to show."""


class Unreachable(Undelivered):
    """Nothing can go: there is no connection, trust or login, or our sender is refused."""


class Refused(Undelivered):
    """This message was not taken, and nothing shows that its recipient is the cause."""


class Deferred(Undelivered):
    """The recipient cannot take it now, as with a full mailbox."""


class Rejected(Undelivered):
    """The recipient does not exist, or takes nothing any more."""


class Postponed(Undelivered):
    """The channel itself says when to try again, and will say when to give up.

    With no reason, the message was not even tried.
    """

    def __init__(self, until: float, reason: str = "") -> None:
        super().__init__(reason)
        self.until = until


@dataclass
class Item:
    """One notice on its way. It has a `match` if it is about a game that its reader may see."""

    delivery: Delivery
    row: StoredNotice
    notice: Notice
    match: Match | None


@dataclass
class Parcel:
    """What goes as one message. Its `items` are its `head` alone, or the parts of a digest."""

    player: Player
    head: Item
    items: list[Item]


class Channel(ABC, Generic[Draft]):
    """Words notices and sends them. Only `draft` and `send` have to be written."""

    name: ClassVar[str]
    """What its rows of `Delivery` call it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def wants(self, player: Player, notice: Notice) -> bool:
        """False drops a notice that the player no longer takes this way."""
        return True

    @abstractmethod
    def draft(self, tx: Transaction, parcel: Parcel) -> Draft | None:
        """Gather all that the message needs, or drop it. The transaction only reads.

        It may raise `Postponed`.
        """

    def seal(self, tx: Transaction, draft: Draft) -> None:
        """Store the message's secrets, in the transaction that leases it for each try."""

    @abstractmethod
    def send(self, draft: Draft) -> None:
        """Word the message and hand it over, outside any transaction. Raises `Undelivered`."""

    def accepted(self, tx: Transaction, draft: Draft) -> None:
        """Note what the message has told."""

    def postponed(self, tx: Transaction, draft: Draft) -> None:
        """Note that `send` has raised `Postponed`."""

    def rejected(self, tx: Transaction, draft: Draft, reason: str) -> None:
        """Note that its address refuses for good."""

    def close(self) -> None:
        """Let go of what `send` has kept for the next message, such as a connection."""
