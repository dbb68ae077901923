"""Mail as a channel. Each mail gets a reply secret and links, which are minted as it is leased."""

from sqlmodel import col

from ..channel import Channel, Parcel
from ..games import talk
from ..host import Transaction
from ..notices import kinds
from ..notices.posting import MAIL, takes_mail
from ..people import links
from ..people.players import is_guest
from ..people.tokens import new_secret
from ..settings import Settings
from ..store.tables import Delivery, Player, ReplySecret
from .envelope import enclose
from .relay import relay_for
from .scene import Draft, Scene, gather
from .wording import word


class MailChannel(Channel[Draft]):
    name = MAIL

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._relay = relay_for(settings)

    def wants(self, player: Player, notice: kinds.Notice) -> bool:
        return takes_mail(player) or not isinstance(notice, kinds.News)

    def draft(self, tx: Transaction, parcel: Parcel) -> Draft:
        head, player = parcel.head, parcel.player
        is_new_address = isinstance(head.notice, kinds.ConfirmAddress)
        address = head.delivery.address if is_new_address else str(player.email)
        return Draft(head, player, address, [gather(tx, it, player) for it in parcel.items])

    def open(self) -> None:
        self._relay.open()

    def seal(self, tx: Transaction, draft: Draft) -> None:
        delivery = tx.session.get_one(Delivery, draft.head.delivery.id)
        delivery.address = draft.address
        draft.secret = _reply_secret(tx, delivery)
        if not isinstance(draft.head.notice, kinds.ConfirmAddress):
            draft.unsubscribe = links.unsubscribe(tx, draft.player)
        for scene in draft.scenes:
            own = scene.item.delivery
            scene.secret = draft.secret if own.id == delivery.id else _reply_secret(tx, own)
            scene.code = _code(tx, scene, draft.address)
            if scene.view:
                scene.page = links.game(tx, draft.player, scene.view["id"])

    def send(self, draft: Draft) -> None:
        message = enclose(draft, word(draft))
        self._relay.open()
        self._relay.send(message, draft.address)

    def accepted(self, tx: Transaction, draft: Draft) -> None:
        for scene in draft.scenes:
            if scene.talk:
                talk.mark_heard(tx, draft.player, scene.talk[-1][0])

    def rejected(self, tx: Transaction, draft: Draft, reason: str) -> None:
        on_file = col(Player.id) == draft.player.id, col(Player.email) == draft.address
        tx.update_all(Player, *on_file, bounce=reason, came_back=False)

    def close(self) -> None:
        self._relay.close()


def _reply_secret(tx: Transaction, delivery: Delivery) -> str:
    """The same at every try, so that a mail which goes twice has one `Message-ID`."""
    known = tx.session.get(ReplySecret, delivery.id)
    if known is None:
        tx.session.add(known := ReplySecret(delivery_id=delivery.id, secret=new_secret()))
    return known.secret


def _code(tx: Transaction, scene: Scene, address: str) -> links.Code | None:
    match scene.notice:
        case kinds.ConfirmAddress():
            return links.confirm(tx, scene.player, address)
        case kinds.StrangeSender(address=alias):
            return links.alias(tx, scene.player, alias)
        case kinds.SignInCode():
            return links.sign_in(tx, scene.player)
        case kinds.Invited() | kinds.SeatOffered() if is_guest(scene.player):
            return links.welcome(tx, scene.player)
    return None
