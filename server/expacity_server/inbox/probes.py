"""The test mails of `check-mail`, as whichever process has the door sees them arrive."""

from typing import NamedTuple

from sqlmodel import col, select

from ..host import Host
from ..store.tables import HandledMail
from .automatic import mark_of
from .letter import Letter
from .mime import read_head

_AWAITED = "awaited"
"""The outcome of a test mail's `HandledMail` row until it comes. Then `Arrival.mark` is."""


class Arrival(NamedTuple):
    mark: str | None
    """A header that was added on the way, and would make a person's reply count as automatic."""
    junk_folder: str | None = None
    verdicts: str = ""
    """What the provider says of SPF, DKIM and DMARC."""
    message_id: str | None = None
    """None where only its arrival was noted."""


def arrival(raw: bytes, junk_folder: str | None = None) -> Arrival:
    """It is judged as a stranger's mail would be, though it is from our own address."""
    head = read_head(raw)
    verdicts = " ".join(head.get_all("Authentication-Results", [])).lower()
    return Arrival(mark_of(head, ""), junk_folder, verdicts, head.get("Message-ID", ""))


def noted(host: Host, secret: str) -> Arrival | None:
    """How the mail with this secret came, if it has. The first call makes `tick_off` expect it."""
    with host.write() as tx:
        tx.insert_new(HandledMail, digest=secret, handled_at=tx.now, outcome=_AWAITED)
        outcome = tx.session.get_one(HandledMail, secret).outcome
    return None if outcome == _AWAITED else Arrival(outcome or None)


def tick_off(host: Host, letter: Letter) -> None:
    """Note the arrival, if this is a test mail that is awaited."""
    notes = select(HandledMail).where(col(HandledMail.digest).in_(letter.secrets))
    awaited = notes.filter_by(outcome=_AWAITED)
    with host.read() as tx:
        if letter.bounce or not tx.session.exec(awaited).first():
            return
    with host.write() as tx:
        for note in tx.session.exec(awaited):
            note.outcome = arrival(letter.raw).mark or ""
