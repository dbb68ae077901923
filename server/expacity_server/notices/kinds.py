"""A type for each thing that someone should hear.

Class and field names are stored, so renaming one needs a migration. `since` is the version of the
game after which a notice's own events begin.
"""

from dataclasses import dataclass, field
from typing import Any, ClassVar, dataclass_transform

from expacity_engine.api_documents import HookKind
from expacity_engine.phrase import Text, from_data, to_data

from ..store.tables import StoredNotice


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Notice:
    """Each subclass is a frozen dataclass. Unless it is `News`, it answers something that its
    reader just did, and goes at once, by mail.
    """

    kinds: ClassVar[dict[str, type["Notice"]]] = {}

    def __init_subclass__(cls) -> None:
        Notice.kinds[cls.__name__] = dataclass(frozen=True)(cls)

    @staticmethod
    def of(row: StoredNotice) -> "Notice":
        return Notice.kinds[row.kind](**{name: from_data(v) for name, v in row.facts.items()})

    def facts(self) -> dict[str, Any]:
        return {name: to_data(value) for name, value in vars(self).items()}

    @classmethod
    def once_told(cls, facts: dict[str, Any]) -> dict[str, Any]:
        """The stored facts that are worth keeping after delivery, for a reply to rely on."""
        return facts


class News(Notice):
    """What nobody asked for just now. It respects its reader's settings and quiet hours."""


class Invited(News):
    """To a game that has yet to start."""


class Welcome(News):
    """The host has made the reader an account."""


class InvitationReminder(News):
    pass


class SeatOffered(News):
    """To take over as a substitute."""

    seat: int
    by_organiser: bool = False


class YourTurn(News):
    """The turn's clock waits for this. `plan` says why a stored plan did not finish the turn."""

    plan: Text | None = None
    done: list[Text] = field(default_factory=list)
    """What the reader's reply did, if that brought the turn: this then stands for its receipt."""

    @classmethod
    def once_told(cls, facts: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in facts.items() if name != "done"}


class TurnReminder(News):
    pass


class TimedOut(News):
    """The adviser finished the turn. `missed` counts such turns in a row; then a bot stands in."""

    since: int
    missed: int = 0
    away: bool = False


class TileKept(News):
    """The adviser made only the turn's last `keep`."""

    since: int


class GameOver(News):
    pass


class TableNews(News):
    """About someone at `seat`, whom the stored notice refers to."""

    seat: int | None = None


class Declined(TableNews):
    pass


class Left(TableNews):
    """They had joined, and the game has yet to start."""


class InvitationExpired(TableNews):
    pass


class OpenSeatExpired(TableNews):
    pass


class OfferDeclined(TableNews):
    """A substitute will not take over the reader's seat."""


class TookOver(TableNews):
    """The stored notice's `other_id` held the seat before."""


class Resigned(TableNews):
    pass


class CancelAsked(TableNews):
    pass


class OutOfReach(TableNews):
    """The news of their turn is not getting through to them, so their clock waits."""


class Bouncing(TableNews):
    """Their address is marked, so their clock runs although they are told of no turn."""


class InvitationLost(TableNews):
    """The mail that offered them a seat could not be delivered."""


class LeagueInvited(News):
    pass


class LeagueReminder(News):
    """Of an invitation."""


class LeagueStarted(News):
    pass


class LeftOut(News):
    """A league has started without its reader's answer."""


class SeasonOver(News):
    pass


class LeagueCalledOff(News):
    why: Text


class OrganiserNews(News):
    """What a league's organiser can mend, about the player whom the stored notice refers to."""


class MemberDeclined(OrganiserNews):
    pass


class NotReached(OrganiserNews):
    """The invitation for a member or a substitute could not be delivered."""


class AnswersMissing(OrganiserNews):
    pass


class SeatVacated(OrganiserNews):
    """A player has resigned."""


class PlayerAway(OrganiserNews):
    pass


class SubstituteDeclined(OrganiserNews):
    pass


class HookOff(News):
    """One of the reader's hooks has been switched off: their own, a game's or a league's."""

    kind: HookKind
    game: str | None
    league: str | None
    why: Text


class HookPost(Notice):
    """What goes to one hook, and never by mail. Its stored notice is the hook's owner's."""


class TrialPost(HookPost):
    pass


class RoomTurn(HookPost):
    """A turn has come. It is posted even if the game has moved on, so it has that moment."""

    version: int
    to_move: int
    scores: list[int]


class RoomResult(HookPost):
    pass


class RoomSeason(HookPost):
    """A league's season is over."""


class Digest(News):
    """Stands for the deliveries that are bundled into its own."""


class Answer(Notice):
    """What came of a reply: a receipt, or with an `error` a refusal."""

    done: list[Text] = field(default_factory=list)
    """A sentence for each word that was carried out."""
    error: Text | None = None
    more_errors: list[Text] = field(default_factory=list)
    """One for each further line that could not be read."""
    corrected: str | None = None
    """The whole reply as it was probably meant, to copy or tap."""
    on_yes: str | None = None
    """The same, where a plain yes will do. It outlasts the delivery."""
    asks_to_join: bool = False
    """The `error` is no refusal but a question, since an answer to an invitation was in doubt."""
    passed_over: list[str] = field(default_factory=list)
    """Lines that start with a mail word, but were taken for a signature or for prose."""
    played: str | None = None
    """The orders that stand, in their strict form."""
    applied: int = 0
    """How many orders stand."""
    shown: list[str] = field(default_factory=list)
    """Which of `games`, `rules`, `cards`, `standings` and `review` were asked for."""
    last_words: Text | None = None
    """Set in the last answer before a cap: that it is, and how to go on."""
    since: int | None = None
    preview: str | None = None
    """Orders to show as a dry run."""
    hint: bool = False
    help: bool = False
    chain: int = 0
    """Answers in a row, up to this one, to replies that played nothing."""
    blanks: int = 0
    """The same, for replies in which nothing could be read."""

    @classmethod
    def once_told(cls, facts: dict[str, Any]) -> dict[str, Any]:
        """Its phrases can hold names and what was typed, so they go."""
        error = None if facts["error"] is None else ""
        lasting = "chain", "blanks", "asks_to_join", "on_yes"
        kept = {name: facts[name] for name in lasting if name in facts}
        return cls(error=error, **kept).facts()


class Overview(Notice):
    """For a mail that is no reply, and so changes nothing: the player's games, and how to act.

    One that is stored with a game stands for that game's link in a list, and is never sent.
    """

    last_words: Text | None = None


class ReviewMade(Notice):
    """For one who asked for it by a reply."""


class NewLink(Notice):
    """In place of a link to a game that has expired."""


class ConfirmAddress(Notice):
    """Goes to the address that awaits confirming."""


class SignInCode(Notice):
    """It can go to an address that awaits confirming. `page` is where its link leads on to."""

    page: str | None = None


class StrangeSender(Notice):
    """A reply came from `address`, which is not known as the player's."""

    address: str
    last_words: Text | None = None


INVITATIONS = (Invited, SeatOffered, LeagueInvited)
TAKES_ORDERS = (YourTurn, TurnReminder, Answer)
"""The notices that show a position to move in, so that a reply to one can play."""
