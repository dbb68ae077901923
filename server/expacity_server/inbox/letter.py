"""A mail as it arrived: who sent it, what it answers, and whether a person wrote it."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from email.message import Message
from email.utils import getaddresses

from expacity_engine import Unreadable
from expacity_engine.phrase import Phrase

from ..addresses import read_address
from .automatic import author_of, has_no_return_path, mark_of, may_be_automatic
from .bounces import Bounce, read_bounce
from .markup import Layout, lay_out
from .mime import MAX_HEAD, body_parts, read_head, read_parts, readable, text_of

MAX_SECRETS = 10
TELLING_BYTES = 2 * MAX_HEAD
"""How much of a mail `read_letter` looks at."""

_SECRET = re.compile(r"(?<![a-z0-9])[a-z2-7]{26}(?![a-z0-9])")
_RECIPIENTS = ("To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To")
_RETURNED = re.compile(r"^[> ]*(?:message-id|reply-to):\s*(.*)", re.MULTILINE | re.IGNORECASE)
_UNQUOTED_NAME = re.compile(r'([^"<>@\\]*@[^"<>,;\\]*)(<[^<>]+>)')
"""A name with an `@` needs quotation marks, which some programs leave out."""
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")


@dataclass(frozen=True, slots=True)
class Letter:
    """What a mail's headers say. Its body is read only for a sender who has proved themselves."""

    identity: str
    """The same for each delivery of one mail, by whichever door."""
    former_identity: str
    """The identity without the body, under which older releases noted a mail as handled."""
    sender: str
    """The one address in `From`, in lower case, or nothing."""
    names: tuple[str, ...]
    """The words of the sender's name."""
    secrets: tuple[str, ...]
    """What may be the secret of the mail that it answers or returns, the likeliest first."""
    mark: str | None
    """The header that shows that a machine wrote it, if one does."""
    is_doubtful: bool
    """Whether it may be a machine's all the same, by its subject or by a forwarder's mark."""
    bounce: Bounce | None
    entropy: str | None
    """For a join: the hash of the `Message-ID`, which the sender's program chose, not the host."""
    raw: bytes = field(repr=False)

    @property
    def automatic(self) -> bool:
        return bool(self.mark or self.bounce)

    def texts(self) -> tuple[str | None, str | None]:
        """The plain and the HTML form, as text. Raises `Unreadable` past the limits.

        The plain form is left out where it cannot show what the writer saw.
        """
        message = read_parts(self.raw)
        plain, html = (list(body_parts(message, kind)) for kind in ("text/plain", "text/html"))
        if not plain:
            raise Unreadable(
                "", Phrase("this mail has no text; type in the mail itself, unencrypted")
            )
        if html == plain:
            is_html = any(part.get_content_subtype() == "html" for part in plain)
            return (None, _joined(html).text) if is_html else (_joined(plain).text, None)
        try:
            rich = _joined(html)
        except Unreadable:
            return _joined(plain).text, None
        return None if rich.is_richer else _joined(plain).text, rich.text


def read_letter(raw: bytes, recipients: Sequence[str] = ()) -> Letter:
    """Takes any bytes. `recipients` are the envelope's, where the door knows them."""
    head = read_head(raw)
    name, sender = _sender(head)
    places = [value for header in _RECIPIENTS for value in head.get_all(header, [])]
    places += [head.get("In-Reply-To", ""), readable(head.get("Subject", ""))]
    identities = _identities(head, sender, raw)
    author = author_of(head, sender)
    mark, is_doubtful, bounce = mark_of(head, author), may_be_automatic(head), None
    if mark or has_no_return_path(head):
        report = raw[:TELLING_BYTES].decode("ascii", "replace")
        if bounce := read_bounce(head, author, report):
            places += _RETURNED.findall(report)
    names = tuple(re.findall(r"[^\W\d_]+", name.lower()))
    message_id = _message_id(head)
    entropy = hashlib.sha256(message_id.encode()).hexdigest() if message_id else None
    secrets = _secrets([*recipients, *places])
    return Letter(*identities, sender, names, secrets, mark, is_doubtful, bounce, entropy, raw)


def _message_id(head: Message) -> str:
    return head.get("Message-ID", "").strip("<> ")


def _sender(head: Message) -> tuple[str, str]:
    """The name is decoded only after the address is found, so that it cannot pose as one."""
    values = head.get_all("From", [])
    if len(values) == 1 and (named := _UNQUOTED_NAME.fullmatch(values[0])):
        values = [f'"{named[1]}" {named[2]}']
    try:
        pairs = getaddresses(values)
        [(name, address)] = [pair for pair in pairs if "@" in pair[1]]
        return readable(name), read_address(address)
    except (ValueError, RecursionError):
        return "", ""


def _secrets(places: Iterable[str]) -> tuple[str, ...]:
    found = (secret for place in places for secret in _SECRET.findall(place.lower()))
    return tuple(dict.fromkeys(found))[:MAX_SECRETS]


def _identities(head: Message, sender: str, raw: bytes) -> tuple[str, str]:
    """Only what the sender wrote counts, since each server on the way adds headers.

    The body counts too: some programs send a corrected mail under the `Message-ID` of the first.
    """
    message_id = _message_id(head)
    answered = " ".join(_secrets([head.get("To", ""), head.get("In-Reply-To", "")]))
    digest = hashlib.sha256(f"{sender}\n{message_id}\n{answered}\n".encode())
    former = digest.hexdigest()
    if not message_id:
        digest.update(f"{head.get('Date')}\n{head.get('Subject')}\n".encode())
    body = _BLANK_LINE.split(raw[:TELLING_BYTES], maxsplit=1)[-1]
    digest.update(body.replace(b"\r", b"").strip()[: MAX_HEAD // 2])
    return digest.hexdigest(), former


def _joined(parts: Sequence[Message]) -> Layout:
    """A phone splits its text in two around a photo."""
    layouts = [
        lay_out(text_of(part))
        if part.get_content_subtype() == "html"
        else Layout(text_of(part), is_richer=False)
        for part in parts
    ]
    return Layout("\n".join(it.text for it in layouts), any(it.is_richer for it in layouts))
