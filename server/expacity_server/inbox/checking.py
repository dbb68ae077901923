"""`expacity admin check-mail`: send mail, read it back, and say what is wrong."""

import imaplib
import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from functools import partial
from typing import NamedTuple

from ..channel import Undelivered
from ..host import Host
from ..mail.relay import relay_for
from ..people.players import valid_address
from ..people.tokens import new_secret
from ..store.tables import HandledMail
from . import imap
from .lmtp import LmtpDoor
from .mime import read_head
from .receiving import AWAITED, receive

PATIENCE = 45
"""Seconds to wait for a mail to come back."""

_VERDICT = re.compile(r"\b(spf|dkim|dmarc)=(fail|softfail|permerror)\b")
_TEXT = "This mail tests the settings of an Expacity server. There is no need to answer it.\n"

Fetch = Callable[[str], bytes | None]
"""The mail with this secret, once it has come. Its bytes are empty where they are not kept."""


class Finding(NamedTuple):
    is_fine: bool
    text: str


def check_mail(host: Host, address: str, patience: float = PATIENCE) -> Iterator[Finding]:
    """Try each step that a turn by mail takes. Nothing goes through the outbox."""
    address, url = valid_address(address), host.settings.inbox_url
    if host.settings.mail_url.startswith("maildir:"):
        yield Finding(False, "mail is only written to a folder; set EXPACITY_MAIL_URL to send it")
    if not url:
        yield _send(host, address, new_secret())
        yield Finding(False, "replies are not read; set EXPACITY_INBOX_URL to let players reply")
        return
    with _listening(host, url) if url.startswith("lmtp:") else nullcontext():
        yield (sent := _send(host, address, new_secret()))
        try:
            with _reading(host, url) as fetch:
                if sent.is_fine and not host.settings.mail_url.startswith("maildir:"):
                    yield from _round_trip(host, fetch, patience)
        except (OSError, imaplib.IMAP4.error) as error:
            yield Finding(False, str(imap.diagnose(error, url)))


def _round_trip(host: Host, fetch: Fetch, patience: float) -> Iterator[Finding]:
    """The plain address is tried too, to tell a dead inbox from one without plus-addresses."""
    plain, plain_secret, secret = host.settings.mail_from, new_secret(), new_secret()
    reply_address = plain.replace("@", f"+{secret}@")
    for each in (plain_secret, secret):
        fetch(each)  # The first look is what makes an LMTP listener expect the mail.
    _send(host, plain, plain_secret)
    sent = _send(host, reply_address, secret)
    end = time.monotonic() + patience
    while (raw := fetch(secret)) is None and sent.is_fine and time.monotonic() < end:
        time.sleep(0.25)
    if raw is not None:
        yield Finding(True, f"a mail to {reply_address} came back, so replies will")
        verdicts = " ".join(read_head(raw).get_all("Authentication-Results", [])).lower()
        for method, verdict in dict(_VERDICT.findall(verdicts)).items():
            yield Finding(False, f"its {method.upper()} check says '{verdict}'; mend your DNS")
    elif fetch(plain_secret) is not None:
        yield Finding(
            False, f"mail to {plain} arrives, but not to {reply_address}; turn plus-addresses on"
        )
    elif not sent.is_fine:
        yield sent
    else:
        yield Finding(
            False,
            f"no mail to {plain} came back in {patience:g} seconds; see that EXPACITY_MAIL_FROM"
            " leads to EXPACITY_INBOX_URL, and look in the spam folder",
        )


def _send(host: Host, address: str, secret: str) -> Finding:
    sender, message = host.settings.mail_from, EmailMessage()
    message["From"], message["To"] = sender, address
    message["Subject"] = f"Expacity test {secret}"
    message["Date"] = formatdate(host.clock(), usegmt=True)
    message["Message-ID"] = make_msgid(domain=sender.partition("@")[2])
    message["Auto-Submitted"], message["X-Expacity-Kind"] = "auto-generated", "check"
    message.set_content(_TEXT)
    message.policy = message.policy.clone(linesep="\r\n")
    try:
        with closing(relay_for(host.settings)) as relay:
            relay.open()
            relay.send(message, address)
    except Undelivered as trouble:
        return Finding(False, f"a mail to {address} was not sent: {trouble}")
    return Finding(True, f"a mail to {address} was accepted; see that it did not land in spam")


@contextmanager
def _listening(host: Host, url: str) -> Iterator[None]:
    """Stand in for the server, unless it is running and has the port."""
    with closing(LmtpDoor(url, partial(receive, host))) as door:
        with suppress(imap.Closed):
            door.look()
        yield


@contextmanager
def _reading(host: Host, url: str) -> Iterator[Fetch]:
    if url.startswith("lmtp:"):
        yield partial(_noted, host)
        return
    client = imap.connect(url)

    def fetch(secret: str) -> bytes | None:
        client.select_folder(imap.folder_of(url), readonly=True)
        # A bounce may repeat the subject, but it is not from us.
        found = client.search(["SUBJECT", secret, "FROM", host.settings.mail_from])
        return imap.fetch(client, found[0]) if found else None

    try:
        yield fetch
    finally:
        imap.hang_up(client)


def _noted(host: Host, secret: str) -> bytes | None:
    """Whichever process listens, `receive` ticks off the note that the first look leaves."""
    with host.write() as tx:
        tx.insert_new(HandledMail, digest=secret, handled_at=tx.now, outcome=AWAITED)
        return None if tx.session.get_one(HandledMail, secret).outcome == AWAITED else b""
