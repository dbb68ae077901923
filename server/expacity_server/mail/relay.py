"""Handing mail over: to an SMTP server, or into a Maildir."""

import mailbox
import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote, urlsplit

from expacity_engine.errors import excerpt

from .. import oauth
from ..channel import Deferred, Refused, Rejected, Undelivered, Unreachable
from ..settings import Settings
from .blame import is_about_recipient

TIMEOUT = 30
"""Seconds to wait at each step of a conversation."""
DATA_TIMEOUT = 120
"""Longer for the last answer: to give up on a server that has the mail would send it twice."""

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class ContentRefused(Refused):
    """A final no after the server had seen the mail, so a plainer one may pass."""


class Relay(Protocol):
    """Where mail goes. Both `open` and `send` raise `Undelivered`."""

    def open(self) -> None:
        """Get ready to send, unless it is ready."""

    def send(self, message: bytes, recipient: str) -> None:
        """The message's lines end in CRLF."""

    def close(self) -> None: ...


def relay_for(settings: Settings) -> Relay:
    """The relay that the settings name, not yet open."""
    if folder := settings.mail_folder:
        return _Maildir(folder)
    return _Smtp(settings)


class _Maildir:
    def __init__(self, folder: Path) -> None:
        self._folder, self._is_open = folder, False

    def open(self) -> None:
        with _failing_as(Unreachable, f"cannot make the Maildir {self._folder}"):
            for part in () if self._is_open else ("", "tmp", "new", "cur"):
                (self._folder / part).mkdir(mode=0o700, parents=True, exist_ok=True)
        self._is_open = True

    def send(self, message: bytes, recipient: str) -> None:
        with _failing_as(Unreachable, f"cannot write to the Maildir {self._folder}"):
            mailbox.Maildir(self._folder, create=False).add(message.replace(b"\r\n", b"\n"))

    def close(self) -> None:
        pass


class _Smtp:
    """One connection, kept for as long as it works."""

    def __init__(self, settings: Settings) -> None:
        self._url, self._sender = urlsplit(settings.mail_url), settings.mail_from
        self._token_login = oauth.Login(settings, settings.mail_url)
        self._address = str(self._url.hostname), self._url.port or _PORTS[self._url.scheme]
        self._name = "{} port {}".format(*self._address)
        self._smtp: smtplib.SMTP | None = None

    def open(self) -> None:
        if self._smtp and self._is_alive(self._smtp):
            return
        try:
            self._start_session()
        except Unreachable:
            self._hang_up()
            raise

    def send(self, message: bytes, recipient: str) -> None:
        smtp = self._smtp
        assert smtp
        with _failing_as(Refused, f"{self._name} broke off"):
            code, reply = smtp.mail(self._sender)
            if code != 250:
                raise Unreachable(f"{self._name} refuses our sender: {_said(code, reply)}")
            _require_success(*smtp.rcpt(recipient), Refused)
            _require_success(*_data(smtp, message), ContentRefused)

    def close(self) -> None:
        if self._smtp:
            with suppress(OSError):
                self._smtp.quit()
        self._hang_up()

    def _start_session(self) -> None:
        url = self._url
        with _failing_as(Unreachable, f"cannot log in to {self._name}"):
            if self._token_login:
                self._token_login.open(lambda respond: _show_token(self._connect(), respond))
            elif url.username:
                _log_in(self._connect(), unquote(url.username), unquote(url.password or ""))
            else:
                self._connect()

    def _connect(self) -> smtplib.SMTP:
        self._hang_up()
        url, domain = self._url, self._sender.partition("@")[2]
        with _failing_as(Unreachable, f"cannot connect to {self._name}"):
            if url.scheme == "smtps":
                trust = ssl.create_default_context()
                smtp: smtplib.SMTP = smtplib.SMTP_SSL(
                    *self._address, domain, timeout=TIMEOUT, context=trust
                )
            else:
                smtp = smtplib.SMTP(*self._address, domain, timeout=TIMEOUT)
            self._smtp = smtp
            if url.scheme == "smtp+starttls":
                smtp.starttls(context=ssl.create_default_context())
            smtp.ehlo_or_helo_if_needed()
        return smtp

    @staticmethod
    def _is_alive(smtp: smtplib.SMTP) -> bool:
        """Also clears whatever a refused mail has left behind."""
        try:
            return smtp.rset()[0] == 250
        except OSError:
            return False

    def _hang_up(self) -> None:
        if self._smtp:
            self._smtp.close()
        self._smtp = None


def _log_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():
        smtp.login(user, password)
        return
    # smtplib would encode the login as ASCII.
    code, reply = smtp.docmd("AUTH PLAIN", b64encode(f"\0{user}\0{password}".encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _show_token(smtp: smtplib.SMTP, respond: oauth.Responder) -> None:
    """Microsoft's tokens are too long for a command, so they go on a line of their own."""
    code, reply = smtp.docmd("AUTH XOAUTH2")
    if code != 334:
        raise smtplib.SMTPAuthenticationError(code, reply)
    for _ in range(2):
        if code == 334:
            code, reply = smtp.docmd(b64encode(respond().encode()).decode())
    if code // 100 == 4:
        raise oauth.NoLogin(f"it cannot check the token now ({code})")
    if code != 235:
        raise oauth.TokenRefused(f"{code} {reply.decode(errors='replace')}")


def _data(smtp: smtplib.SMTP, message: bytes) -> tuple[int, bytes]:
    if smtp.sock:
        smtp.sock.settimeout(DATA_TIMEOUT)
    try:
        return smtp.data(message)
    except smtplib.SMTPDataError as error:
        return error.smtp_code, _as_bytes(error.smtp_error)
    finally:
        if smtp.sock:
            smtp.sock.settimeout(TIMEOUT)


def _require_success(code: int, reply: bytes, final_refusal: type[Refused]) -> None:
    if code // 100 == 2:
        return
    said, is_final = _said(code, reply), code // 100 == 5
    if is_about_recipient(reply.decode(errors="replace")):
        raise Rejected(said) if is_final else Deferred(said)
    raise final_refusal(said) if is_final else Refused(said)


@contextmanager
def _failing_as(failure: type[Undelivered], what: str) -> Iterator[None]:
    try:
        yield
    except smtplib.SMTPResponseException as error:
        raise failure(f"{what}: {_said(error.smtp_code, _as_bytes(error.smtp_error))}") from None
    except oauth.NoLogin as error:
        raise failure(f"{what}: {error}") from None
    except (OSError, UnicodeError) as error:
        raise failure(f"{what}: {excerpt(error, 200)}") from None


def _said(code: int, reply: bytes) -> str:
    """A server's answer as one short line that cannot act on a terminal."""
    return excerpt(" ".join([str(code), *reply.decode(errors="replace").split()]), 200)


def _as_bytes(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text
