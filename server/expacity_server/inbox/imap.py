"""The door for an ordinary mailbox: polling it over IMAP.

A mail is flagged only after its transaction, and no UID is stored. So a crash, a second worker or
a renumbered mailbox can at worst bring a mail twice, which `receive` is proof against.
"""

import imaplib
import logging
import re
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import LoginError

from .. import oauth
from ..settings import Settings
from ..store.database import FAILURES
from .letter import TELLING_BYTES
from .mime import MAX_BYTES

HANDLED = "ExpacityHandled"
"""Our own flag, so that a host who reads the mailbox hides nothing from us."""
TIMEOUT = 20
BATCH = 20
REST = 12
"""For how many looks a mail or a junk folder that failed is left alone."""
TROUBLES = (OSError, imaplib.IMAP4.error, oauth.NoLogin)

_THE_LIST = "the list of folders"
_JUNK_NAME = re.compile(r"(inbox.)?(junk|spam|bulk)([ -]?(e-?)?mail)?", re.IGNORECASE)

logger = logging.getLogger(__name__)


class Closed(Exception):
    """A door that does not open. The text says why, for the host."""

    def __init__(self, reason: str, *, pause: float = 10) -> None:
        super().__init__(reason)
        self.pause = pause
        """The longest to wait between tries."""


class _Mail(NamedTuple):
    folder: str
    validity: int
    uid: int


def connect(url: str, settings: Settings | None = None) -> IMAPClient:
    """A signed-in client. With `imaps://`, the server's certificate is verified.

    Without `settings` there are no tokens, and only a password opens the mailbox.
    """
    if settings and (login := oauth.Login(settings, url)):
        return login.open(lambda respond: _open(url, partial(_show_token, respond)))
    return _open(url, partial(_log_in, url))


def _open(url: str, log_in: Callable[[IMAPClient], None]) -> IMAPClient:
    parts = urlsplit(url)
    is_tls = parts.scheme == "imaps"
    context = ssl.create_default_context() if is_tls else None
    client = IMAPClient(
        parts.hostname, parts.port, ssl=is_tls, ssl_context=context, timeout=TIMEOUT
    )
    try:
        log_in(client)
    except BaseException:
        hang_up(client)
        raise
    return client


def _log_in(url: str, client: IMAPClient) -> None:
    parts = urlsplit(url)
    name, password = unquote(parts.username or ""), unquote(parts.password or "")
    if (name + password).isascii():
        client.login(name, password)
    else:
        client.plain_login(name, password)


def _show_token(respond: oauth.Responder, client: IMAPClient) -> None:
    try:
        client.sasl_login("XOAUTH2", respond)
    except LoginError as error:
        if isinstance(error.__context__, imaplib.IMAP4.abort):
            raise oauth.NoLogin("it hung up during the login") from None
        raise oauth.TokenRefused(str(error)) from None


def hang_up(client: IMAPClient) -> None:
    with suppress(OSError):
        client.shutdown()


def folder_of(url: str) -> str:
    return unquote(urlsplit(url).path.strip("/")) or "INBOX"


def junk_folders(client: IMAPClient, url: str) -> list[str]:
    """Those that the server calls so (RFC 6154), and those with the usual names."""
    listed = ((name, {flag.lower() for flag in flags}) for flags, _, name in client.list_folders())
    return [
        name
        for name, flags in listed
        if b"\\junk" in flags or _JUNK_NAME.fullmatch(name)
        if b"\\noselect" not in flags and name != folder_of(url)
    ]


def fetch(client: IMAPClient, uid: int, size: int = MAX_BYTES + 1) -> bytes | None:
    """A mail, left unseen, or only enough of it to know that it is too large. None if gone."""
    found = client.fetch([uid], [f"BODY.PEEK[]<0.{size}>"]).get(uid, {})
    return next((bytes(body or b"") for key, body in found.items() if b"BODY[" in key), None)


def diagnose(error: Exception, url: str) -> Closed:
    """What went wrong and what to try, without the password."""
    parts = urlsplit(url)
    where = f"the mailbox at {parts.netloc.rpartition('@')[2]}"
    if isinstance(error, oauth.NeedsHost):
        return Closed(f"{where} stays shut: {error}", pause=60)
    if isinstance(error, LoginError):
        # Providers lock an account that fails too often.
        way = (
            "check the mailbox's name and password, which the settings keep in EXPACITY_INBOX_URL;"
            " many providers want an app password"
        )
        return Closed(f"{where} refuses the login: {way}", pause=120)
    if isinstance(error, ssl.SSLCertVerificationError):
        return Closed(f"{where} has a certificate that is not trusted: {error.verify_message}")
    if isinstance(error, ssl.SSLError):
        return Closed(
            f"{where} does not speak TLS ({error.reason}); imaps:// is usually port 993,"
            " and imap:// has no TLS"
        )
    return Closed(f"{where} cannot be read: {error}")


class ImapDoor:
    """Keeps one connection, and makes a new one after any trouble.

    It takes every mail in the inbox, and from junk folders those whose start `is_ours`.
    """

    def __init__(
        self,
        url: str,
        receive: Callable[[bytes], object],
        is_ours: Callable[[bytes], bool],
        settings: Settings | None = None,
    ) -> None:
        self.url, self.receive, self.is_ours = url, receive, is_ours
        self._settings = settings
        self._client: IMAPClient | None = None
        self._resting: dict[_Mail | str, int] = {}
        """The mails and folders that failed, and how many more looks pass them over."""
        self._foreign: dict[str, set[_Mail]] = {}
        """For each junk folder, the mails in it that are known not to be ours."""

    def look(self) -> bool:
        """Receive the oldest mails, and say whether more wait. Raises `Closed`."""
        self._resting = {what: left - 1 for what, left in self._resting.items() if left}
        try:
            self._drop_if_ended()
            has_more = self._look_in(folder_of(self.url), is_junk=False)
        except TROUBLES as error:
            self.start_afresh()
            raise diagnose(error, self.url) from None
        return self._look_in_junk() or has_more

    def close(self) -> None:
        if self._client:
            hang_up(self._client)
        self._client = None

    def start_afresh(self) -> None:
        """Trust no connection from before, and hold no trouble against any mail or folder."""
        self.close()
        self._resting = {}

    def _drop_if_ended(self) -> None:
        """That is no outage yet: a server may hang up on us whenever a token has run out."""
        try:
            if self._client:
                self._client.noop()
        except (imaplib.IMAP4.error, ConnectionError, ssl.SSLError):
            self.close()

    def _connected(self) -> IMAPClient:
        self._client = self._client or connect(self.url, self._settings)
        return self._client

    def _look_in_junk(self) -> bool:
        folders, has_more = [], False
        if _THE_LIST not in self._resting:
            with self._or_warn(_THE_LIST):
                folders = junk_folders(self._connected(), self.url)
        for folder in folders:
            if (what := f"the folder '{folder}'") not in self._resting:
                with self._or_warn(what):
                    has_more |= self._look_in(folder, is_junk=True)
        return has_more

    def _look_in(self, folder: str, *, is_junk: bool) -> bool:
        client = self._connected()
        status = client.select_folder(folder)
        flags = status.get(b"PERMANENTFLAGS", ())
        has_own_flags = b"\\*" in flags or HANDLED.encode() in flags
        uids = client.search(
            ["UNDELETED", *(["UNKEYWORD", HANDLED] if has_own_flags else ["UNSEEN"])]
        )
        new = {_Mail(folder, status[b"UIDVALIDITY"], uid) for uid in uids}
        foreign = self._foreign[folder] = self._foreign.get(folder, set()) & new
        waiting = sorted(mail for mail in new - foreign if mail not in self._resting)
        done = [SEEN, HANDLED] if has_own_flags else [SEEN]
        for mail in waiting[:BATCH]:
            with self._or_rest(mail):
                if is_junk and not self.is_ours(_fetched(client, mail, TELLING_BYTES)):
                    foreign.add(mail)
                else:
                    self.receive(_fetched(client, mail, MAX_BYTES + 1))
                    client.add_flags([mail.uid], done, silent=True)
        return len(waiting) > BATCH

    @contextmanager
    def _or_warn(self, what: str) -> Iterator[None]:
        """Trouble with junk must not close the inbox."""
        try:
            yield
        except TROUBLES as error:
            logger.warning("replies taken for junk are missed: %s cannot be read: %s", what, error)
            self._resting[what] = REST
            self.close()

    @contextmanager
    def _or_rest(self, mail: _Mail) -> Iterator[None]:
        """One mail's trouble must not hold up those behind it. It stays unflagged."""
        try:
            yield
        except (*FAILURES, OSError, imaplib.IMAP4.abort):
            raise
        except Exception:
            logger.exception("mail %d in '%s' will be tried again", mail.uid, mail.folder)
            self._resting[mail] = REST


def _fetched(client: IMAPClient, mail: _Mail, size: int) -> bytes:
    if (raw := fetch(client, mail.uid, size)) is None:
        raise LookupError("the mailbox lists this mail, but does not give it")
    return raw
