"""Writing MIME. Each function gives a part as it goes over SMTP: headers, a blank line, a body.

The `email` package parses each header that it is given and encodes in pure Python, which would
cost as much as all the rest of a mail.
"""

import binascii
import re
from collections.abc import Mapping, Sequence
from email.header import Header
from secrets import token_hex

_CRLF = b"\r\n"
_LINE_END = re.compile(r"\r\n?")
_LINE, _LONGEST_LINE = 76, 998


def message(headers: Mapping[str, str], body: bytes) -> bytes:
    lines = (f"{name}: {_encoded(name, value)}\r\n" for name, value in headers.items())
    return "".join([*lines, "MIME-Version: 1.0\r\n"]).encode("ascii") + body


def text(content: str, subtype: str = "plain") -> bytes:
    head = (
        f'Content-Type: text/{subtype}; charset="utf-8"',
        "Content-Transfer-Encoding: quoted-printable",
    )
    return _part(head, quoted_printable(content.removesuffix("\n") + "\n"))


def png(content: bytes, cid: str) -> bytes:
    head = (
        "Content-Type: image/png",
        "Content-Transfer-Encoding: base64",
        'Content-Disposition: inline; filename="city.png"',
        f"Content-ID: <{cid}>",
    )
    whole = binascii.b2a_base64(content, newline=False)
    lines = [whole[at : at + _LINE] for at in range(0, len(whole), _LINE)]
    return _part(head, _CRLF.join([*lines, b""]))


def multipart(subtype: str, *parts: bytes) -> bytes:
    boundary = f"=_{token_hex(12)}"  # Neither of our encodings can give "=_".
    fence = b"--" + boundary.encode()
    body = b"".join(fence + _CRLF + part + _CRLF for part in parts) + fence + b"--" + _CRLF
    return _part([f'Content-Type: multipart/{subtype}; boundary="{boundary}"'], body)


def quoted_printable(content: str) -> bytes:
    lines = _LINE_END.sub("\n", content) if "\r" in content else content
    return binascii.b2a_qp(lines.encode()).replace(b"\n", _CRLF)


def _part(head: Sequence[str], body: bytes) -> bytes:
    return "\r\n".join([*head, "", ""]).encode("ascii") + body


def _encoded(name: str, value: str) -> str:
    """On one line, so that links and ids stay whole, or else in encoded words."""
    line = " ".join(value.split())
    if line.isascii() and line.isprintable() and len(name) + 2 + len(line) <= _LONGEST_LINE:
        return line
    return Header(line, "utf-8", _LINE, header_name=name).encode(linesep="\r\n")
