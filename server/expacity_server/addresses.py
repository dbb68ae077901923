"""Mail addresses, in the one form in which they are stored and compared."""

import re
from email.utils import parseaddr

from expacity_engine.errors import excerpt
from expacity_engine.phrase import Phrase

from .refusals import BadValue

MAX_ADDRESS = 254

_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_ADDRESS = re.compile(rf"(?!.*=\?){_ATOM}(\.{_ATOM})*@{_LABEL}(\.{_LABEL})*")


def read_address(text: str) -> str:
    """The lower-case ASCII address in `Ann@Example.org` or `Ann <ann@example.org>`.

    It is safe in a header. Hosts without a dot pass, so that `ann@localhost` works. Raises
    `BadValue`.
    """
    text = text.strip()
    if len(text) <= MAX_ADDRESS and text.isprintable():
        local, _, domain = (parseaddr(text)[1] if text.endswith(">") else text).rpartition("@")
        try:
            address = f"{local}@{domain.encode('idna').decode()}".lower()
        except UnicodeError:
            address = ""
        if _ADDRESS.fullmatch(address) and len(local) <= 64 and len(address) <= MAX_ADDRESS:
            return address
    raise BadValue(
        Phrase("'{text}' is not a mail address such as ann@example.org", text=excerpt(text))
    )
