"""`expacity admin check-mail`: send mail, read it back, and say what is wrong."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from email.message import EmailMessage
from email.utils import formatdate
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from imapclient import IMAPClient

from ..channel import Undelivered
from ..host import Host
from ..mail.relay import relay_for
from ..people.players import valid_address
from ..people.tokens import new_secret
from ..settings import Settings
from . import imap, probes
from .lmtp import LmtpDoor
from .receiving import receive

PATIENCE = 45
"""Seconds to wait for a mail to come back."""

_VERDICT = re.compile(r"\b(spf|dkim|dmarc)=(fail|softfail|permerror)\b")
_TEXT = "This mail tests the settings of an Expacity server. There is no need to answer it.\n"
_UNREAD = (
    "no inbox is read, so nobody can play by reply; run 'expacity init', or set EXPACITY_INBOX_URL"
)

Fetch = Callable[[str], probes.Arrival | None]
"""How the mail with this secret came, once it has."""


class Finding(NamedTuple):
    is_fine: bool
    text: str
    kind: Literal["step", "advice", "no plus-addresses"] = "step"
    """Games can be played in spite of `advice`."""

    def __str__(self) -> str:
        return f"{'ok:   ' if self.is_fine else 'wrong:'} {self.text}"


def check_mail(host: Host, address: str, patience: float = PATIENCE) -> Iterator[Finding]:
    """Try each step that a turn by mail takes. Nothing goes through the outbox."""
    address, url = valid_address(address), host.settings.inbox_url
    folder = host.settings.mail_folder
    with _listening(host, url) if url and url.startswith("lmtp:") else nullcontext():
        sent = Finding(False, _unsent(folder)) if folder else _send(host, address, new_secret())
        yield sent
        if not url:
            yield Finding(False, _UNREAD)
            return
        try:
            with _reading(host, url) as (fetch, faults):
                yield from (Finding(False, fault, "advice") for fault in faults)
                if sent.is_fine:
                    yield from _round_trip(host, fetch, patience)
        except imap.TROUBLES as error:
            yield Finding(False, str(imap.diagnose(error, url)))


def gaps(settings: Settings) -> Iterator[str]:
    """What the settings leave out of the way that mail takes."""
    if settings.mail_folder:
        yield _unsent(settings.mail_folder)
    if not settings.inbox_url:
        yield _UNREAD


def count_other_mail(settings: Settings) -> int:
    """How many mails in the inbox are not the game's, as far as can be told."""
    url = settings.inbox_url
    if not url or url.startswith("lmtp:"):
        return 0
    client = imap.connect(url, settings)
    try:
        flags = client.select_folder(imap.folder_of(url), readonly=True)[b"FLAGS"]
        unhandled = ["UNKEYWORD", imap.HANDLED] if imap.HANDLED.encode() in flags else []
        return len(client.search([*unhandled, "NOT", "FROM", settings.mail_from]))
    finally:
        imap.hang_up(client)


def _unsent(folder: Path) -> str:
    return (
        f"no mail is sent: it is only written to a folder, {folder};"
        " run 'expacity init', or set EXPACITY_MAIL_URL"
    )


def _round_trip(host: Host, fetch: Fetch, patience: float) -> Iterator[Finding]:
    """The plain address is tried too, to tell a dead inbox from one without plus-addresses."""
    plain, plain_secret, secret = host.settings.mail_from, new_secret(), new_secret()
    reply_address = host.settings.reply_address(secret)
    for each in (plain_secret, secret):
        fetch(each)  # The first look is what makes an LMTP listener expect the mail.
    is_plain_sent = reply_address != plain and _send(host, plain, plain_secret).is_fine
    sent = _send(host, reply_address, secret, as_a_person=True)
    if sent.is_fine or is_plain_sent:
        _await(fetch, secret if sent.is_fine else plain_secret, patience)
    if arrival := fetch(secret):
        faults = list(_faults(arrival, secret if reply_address == plain else None))
        promise = ", so replies will" if all(it.kind == "advice" for it in faults) else ""
        yield Finding(True, f"a mail to {reply_address} came back{promise}")
        yield from faults
    elif fetch(plain_secret):
        text = (
            f"mail to {plain} arrives, but not to {reply_address}; turn plus-addresses on,"
            " or set EXPACITY_PLUS_ADDRESSES=off"
        )
        yield Finding(False, text, "no plus-addresses")
    elif not sent.is_fine:
        yield sent
    else:
        yield Finding(
            False,
            f"no mail to {plain} came back in {patience:g} seconds; see that EXPACITY_MAIL_FROM"
            " leads to EXPACITY_INBOX_URL, and look in the spam folder",
        )


def _await(fetch: Fetch, secret: str, patience: float) -> None:
    end = time.monotonic() + patience
    while not fetch(secret) and time.monotonic() < end:
        time.sleep(0.25)


def _faults(arrival: probes.Arrival, needed_in_id: str | None) -> Iterator[Finding]:
    if arrival.mark:
        text = (
            f"on its way it got the header '{arrival.mark}', so replies would count as automatic"
            " and play nothing; stop the forwarder or rule from adding that, or point"
            " EXPACITY_INBOX_URL at the mailbox that gets the mail first"
        )
        yield Finding(False, text)
    if needed_in_id and arrival.message_id is not None and needed_in_id not in arrival.message_id:
        text = (
            "on its way it got another Message-ID, so without plus-addresses a reply cannot be"
            " matched to its game; use a mailbox that has them"
        )
        yield Finding(False, text)
    if arrival.junk_folder:
        text = (
            f"it landed in the folder '{arrival.junk_folder}'; replies are read there too, but a"
            " filter may also refuse or delete them, so turn it off for this mailbox"
        )
        yield Finding(False, text, "advice")
    for method, verdict in dict(_VERDICT.findall(arrival.verdicts)).items():
        text = f"its {method.upper()} check says '{verdict}'; mend your DNS"
        yield Finding(False, text, "advice")


def _send(host: Host, address: str, secret: str, *, as_a_person: bool = False) -> Finding:
    sender, message = host.settings.mail_from, EmailMessage()
    message["From"], message["To"] = sender, address
    message["Subject"] = f"Expacity test {secret}"
    message["Date"] = formatdate(host.clock(), usegmt=True)
    message["Message-ID"] = f"<{secret}@{sender.partition('@')[2]}>"
    if not as_a_person:
        message["Auto-Submitted"], message["X-Expacity-Kind"] = "auto-generated", "check"
    message.set_content(_TEXT)
    try:
        with closing(relay_for(host.settings)) as relay:
            relay.open()
            relay.send(message.as_bytes(policy=message.policy.clone(linesep="\r\n")), address)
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
def _reading(host: Host, url: str) -> Iterator[tuple[Fetch, list[str]]]:
    """A way to look for a mail, and what is wrong with the junk folders."""
    if url.startswith("lmtp:"):
        yield partial(probes.noted, host), []
        return
    client = imap.connect(url, host.settings)

    def fetch(secret: str) -> probes.Arrival | None:
        for junk in (None, *imap.junk_folders(client, url)):
            if junk not in faults:
                client.select_folder(junk or imap.folder_of(url), readonly=True)
                # A bounce may repeat the subject, but it is not from us.
                found = client.search(["SUBJECT", secret, "FROM", host.settings.mail_from])
                if found and (raw := imap.fetch(client, found[0])):
                    return probes.arrival(raw, junk)
        return None

    try:
        faults = dict(_unreadable_junk(client, url))
        yield fetch, list(faults.values())
    finally:
        imap.hang_up(client)


def _unreadable_junk(client: IMAPClient, url: str) -> Iterator[tuple[str, str]]:
    for folder in imap.junk_folders(client, url):
        try:
            client.select_folder(folder)
        except IMAPClient.Error as error:
            yield folder, f"replies in the folder '{folder}' are missed; mend or delete it: {error}"
