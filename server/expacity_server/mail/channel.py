"""Mail as a channel. Each mail gets a reply secret and links, minted as it is first leased."""

from sqlmodel import col

from ..channel import Channel, Parcel
from ..games import talk
from ..host import Transaction
from ..notices import kinds
from ..notices.posting import MAIL, takes_mail
from ..people import links
from ..people.players import is_guest
from ..settings import Settings
from ..store.tables import Delivery, Player
from . import info_mail, reply_secrets, suggestions
from .envelope import enclose
from .relay import ContentRefused, relay_for
from .scene import Draft, Scene, gather
from .wording import word


class MailChannel(Channel[Draft]):
    name = MAIL

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._relay = relay_for(settings)

    def wants(self, player: Player, notice: kinds.Notice) -> bool:
        return takes_mail(player, notice) or not isinstance(notice, kinds.News)

    def draft(self, tx: Transaction, parcel: Parcel) -> Draft:
        head, player = parcel.head, parcel.player
        is_new_address = isinstance(head.notice, kinds.ConfirmAddress)
        address = (None if is_new_address else player.email) or head.delivery.address
        scenes = [gather(tx, item, player) for item in parcel.items]
        # What came back may have been too rich for its receiver, or only unlucky: try both forms.
        return Draft(head, player, address, scenes, is_bare=head.delivery.returns % 2 == 1)

    def seal(self, tx: Transaction, draft: Draft) -> None:
        delivery = tx.session.get_one(Delivery, draft.head.delivery.id)
        if delivery.address != draft.address:  # Even an equal value would cost a flush.
            delivery.address = draft.address
        for scene in draft.scenes:
            its = scene.item.delivery, scene.language, suggestions.foretold(scene)
            scene.secret = reply_secrets.for_mail(tx, *its)
        first = draft.scenes[0]
        is_digest = first.item is not draft.head
        draft.secret = (
            reply_secrets.for_mail(tx, delivery, first.language) if is_digest else first.secret
        )
        mail = f"{draft.secret} {draft.address}"
        if draft.player.email and not isinstance(draft.head.notice, kinds.ConfirmAddress):
            draft.unsubscribe = _way_out(tx, draft, mail)
        for scene in draft.scenes:
            for game in info_mail.linked(scene.games) if scene.takes_replies else ():
                scene.game_secrets[game["id"]] = reply_secrets.for_listed_game(
                    tx, draft.player, game["id"], delivery, scene.language
                )
            scene.code = _code(tx, scene, draft.address, mail)
            if scene.view and scene.has_pages:
                scene.page = links.game(tx, draft.player, scene.view["id"], mail)
            if scene.league and scene.has_pages:
                scene.league_page = links.league(tx, draft.player, scene.league_id, mail)

    def send(self, draft: Draft) -> None:
        try:
            self._hand_over(draft)
        except ContentRefused:
            if draft.is_bare:
                raise
            draft.is_bare = True
            self._hand_over(draft)

    def accepted(self, tx: Transaction, draft: Draft) -> None:
        for scene in draft.scenes:
            if scene.to_advise:
                suggestions.record(tx, scene)
            if scene.talk:
                talk.mark_heard(tx, draft.player, scene.talk[-1][0])

    def rejected(self, tx: Transaction, draft: Draft, reason: str) -> None:
        on_file = col(Player.id) == draft.player.id, col(Player.email) == draft.address
        tx.update_all(Player, *on_file, bounce=reason, came_back=False)

    def close(self) -> None:
        self._relay.close()

    def _hand_over(self, draft: Draft) -> None:
        message = enclose(draft, word(draft))
        self._relay.open()
        self._relay.send(message, draft.address)


def _way_out(tx: Transaction, draft: Draft, mail: str) -> str:
    scene = draft.scenes[0]
    if scene.has_pages:
        return links.unsubscribe(tx, draft.player, mail)
    return scene.mailto("set mail off", secret=draft.secret)


def _code(tx: Transaction, scene: Scene, address: str, mail: str) -> links.Code | None:
    match scene.notice:
        case kinds.ConfirmAddress():
            return links.confirm(tx, scene.player, address, mail)
        case kinds.StrangeSender(address=alias):
            return links.alias(tx, scene.player, alias, mail)
        case kinds.SignInCode(page=page):
            return links.sign_in(tx, scene.player, mail, page)
        case kinds.Invited() | kinds.SeatOffered() | kinds.LeagueInvited():
            is_new = is_guest(scene.player) and scene.has_pages
            return links.welcome(tx, scene.player, mail) if is_new else None
        case kinds.Welcome() if scene.has_pages:
            return links.welcome(tx, scene.player, mail)
    return None
