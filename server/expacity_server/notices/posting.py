"""Writing a notice and its deliveries, in the transaction of its cause."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmodel import col, select

from expacity_engine.phrase import Phrase

from .. import limits
from ..host import Transaction
from ..people.calendar import Calendar
from ..people.players import is_guest
from ..store.rows import unindexed
from ..store.tables import Delivery, Hook, Player, StoredNotice
from ..times import MINUTE
from . import kinds
from .kinds import News, Notice

MAIL = "mail"
"""The channel that every player with an address has."""
HOOK = "hook"

_FOR_OWN_HOOKS = (
    kinds.YourTurn,
    kinds.TurnReminder,
    kinds.TimedOut,
    kinds.GameOver,
    kinds.SeasonOver,
    *kinds.INVITATIONS,
)


class Occasion(NamedTuple):
    """The game that a notice is about, its reader's seat there, and the turn; or the league."""

    game_id: str | None = None
    seat: int | None = None
    turn: int | None = None
    league_id: str | None = None


NO_GAME = Occasion()
ONLY_A_FOLDER = Phrase("this server sends no mail, and only writes it to a folder")


def post(
    tx: Transaction,
    player: Player,
    notice: Notice,
    occasion: Occasion = NO_GAME,
    *,
    about: int | None = None,
    other: int | None = None,
    to: str | None = None,
    hold: float = 0,
) -> float | None:
    """Queue a notice for each channel that reaches the player. Gives when the first is due.

    `about` and `other` are the ids of players whom it names. `to` is an address to confirm. News
    waits for `hold` seconds first.
    """
    is_news = isinstance(notice, News)
    ways = _ways(tx, player, notice) if is_news else [(MAIL, to or str(player.email))]
    if not ways:
        return None
    row = _store(tx, player.id, notice, occasion, about, other)
    deliveries = [
        tx.insert(
            Delivery,
            notice_id=row.id,
            channel=channel,
            address=address,
            awaited=not is_news,
            for_digest=is_news and channel == MAIL and player.mail == "digest",
            send_at=_send_at(player, channel, tx.now + hold) if is_news else tx.now,
        )
        for channel, address in ways
    ]
    return min(delivery.send_at for delivery in deliveries)


def post_to(tx: Transaction, hooks: Sequence[Hook], notice: kinds.HookPost, on: Occasion) -> None:
    """Queue a post for these hooks, whatever their owners' hours and settings."""
    for hook in hooks:
        row = _store(tx, hook.owner_id, notice, on)
        tx.insert(Delivery, notice_id=row.id, channel=HOOK, address=hook.id, send_at=tx.now)


def own_hooks(tx: Transaction, player: Player) -> list[Hook]:
    """The hooks that tell a player their own news."""
    found = tx.all(Hook, owner_id=player.id, is_on=True)
    return [hook for hook in found if not (hook.game_id or hook.league_id)]


def promised(tx: Transaction, sentence: Phrase) -> Phrase:
    """A sentence which says that a mail is coming, taken back where none can come."""
    if not tx.settings.mail_folder:
        return sentence
    return Phrase("{sentence} But {why}; ask its host.", sentence=sentence, why=ONLY_A_FOLDER)


def latest_mail(
    tx: Transaction, player: Player, notice: Notice, game_id: str | None = None
) -> Delivery | None:
    """The last mail of this kind that was posted for a player, about this game or about none."""
    same = select(Delivery).filter_by(channel=MAIL).join(StoredNotice)
    same = same.filter_by(player_id=player.id, game_id=game_id, kind=type(notice).__name__)
    return tx.session.exec(same.order_by(col(Delivery.id).desc())).first()


def takes_mail(player: Player, news: Notice | None = None) -> bool:
    """Whether the player wants news by mail, and their address is not marked.

    One who has turned mail off for a hook must still hear that the hook has failed.
    """
    return (player.mail != "off" or isinstance(news, kinds.HookOff)) and not player.bounce


def release(tx: Transaction, player: Player) -> None:
    """Stop holding news for quiet hours or a digest that the player has given up.

    Nothing is put later, or changing settings every day would keep a clock from starting.
    """
    # One that a sender has leased is due again within a minute, and must be left to it.
    is_held = col(Delivery.for_digest) | (col(Delivery.send_at) > tx.now + MINUTE)
    own = select(Delivery).join(StoredNotice).where(StoredNotice.player_id == player.id)
    held = own.where(unindexed(Delivery.status) == "queued", Delivery.attempts == 0, is_held)
    for delivery in tx.session.exec(held.with_for_update(of=Delivery, skip_locked=True)):
        delivery.for_digest &= player.mail == "digest"
        delivery.send_at = min(delivery.send_at, _send_at(player, delivery.channel, tx.now))


def _store(
    tx: Transaction,
    player_id: int,
    notice: Notice,
    occasion: Occasion,
    about: int | None = None,
    other: int | None = None,
) -> StoredNotice:
    return tx.insert(
        StoredNotice,
        kind=type(notice).__name__,
        facts=notice.facts(),
        player_id=player_id,
        about_id=about,
        other_id=other,
        created_at=tx.now,
        **occasion._asdict(),
    )


def _ways(tx: Transaction, player: Player, news: Notice) -> list[tuple[str, str]]:
    """The channels and addresses that news takes. A guest gets a few invitations, and no more."""
    hooks = own_hooks(tx, player) if isinstance(news, _FOR_OWN_HOOKS) else []
    ways = [(HOOK, hook.id) for hook in hooks]
    if takes_mail(player, news) and (player.confirmed or _may_invite(tx, player, news)):
        ways.insert(0, (MAIL, str(player.email)))
    return ways


def _may_invite(tx: Transaction, player: Player, news: Notice) -> bool:
    invites_guest = isinstance(news, kinds.INVITATIONS) and is_guest(player)
    return invites_guest and not limits.overrun(tx, limits.GUEST_INVITATIONS, player.email)


def _send_at(player: Player, channel: str, now: float) -> float:
    calendar = Calendar.of(player)
    if channel == MAIL and player.mail != "each":
        return calendar.next_digest(now) if player.mail == "digest" else now
    return calendar.awake(now)
