"""The mail that a host has queued or sent, as tests look at it."""

from dataclasses import dataclass

from sqlmodel import select

from expacity_server.delivery import sender
from expacity_server.mail.channel import MailChannel
from expacity_server.mail.wording import kind_of
from expacity_server.notices.kinds import Notice
from expacity_server.store.tables import Delivery, ReplySecret, StoredNotice


def send_due(host):
    return sender.send_due(host, MailChannel)


@dataclass
class Mail:
    """A delivery with its notice, whose columns it has too. It has a secret once it is sent."""

    delivery: Delivery
    row: StoredNotice
    secret: str | None

    def __getattr__(self, name):
        return getattr(self.delivery if name in Delivery.model_fields else self.row, name)

    @property
    def notice(self):
        return Notice.of(self.row)

    @property
    def kind(self):
        return kind_of(self.notice).name


def mails(host, **equal):
    query = select(Delivery, StoredNotice, ReplySecret.secret).select_from(Delivery)
    query = query.join(StoredNotice).outerjoin(ReplySecret).where(Delivery.channel == "mail")
    with host.read() as tx:
        found = [Mail(*row) for row in tx.session.exec(query.order_by(Delivery.id))]
    return [mail for mail in found if all(getattr(mail, k) == v for k, v in equal.items())]
