"""The scheme, host and port that a URL leads to."""

import re
from typing import NamedTuple

_PORTS = {"http": 80, "https": 443}
_URL = re.compile(
    r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?([/?][\w.~%/?=&+,:@!$*;()'-]*)?",
    re.IGNORECASE | re.ASCII,
)
"""Narrower than the standard, so that no HTTP library can find another host in it than we do."""


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        port = "" if self.port == _PORTS[self.scheme] else f":{self.port}"
        return f"{self.scheme}://{self.host}{port}"


def split(url: str) -> tuple[Origin, str] | None:
    """A plain URL's origin, and its path with any query."""
    if not (found := _URL.fullmatch(url)):
        return None
    scheme, host, port, rest = found.groups()
    origin = Origin(scheme.lower(), host.lower(), int(port or _PORTS[scheme.lower()]))
    return (origin, rest or "") if 0 < origin.port < 65536 else None


def read_origins(text: str) -> list[Origin]:
    """Hosts or origins with commas between them, or `off` for none. Raises `ValueError`."""
    origins = []
    for each in filter(None, map(str.strip, text.split(",") if text.lower() != "off" else ())):
        parts = split(each if "://" in each else f"https://{each}")
        if not parts or parts[1].strip("/"):
            raise ValueError(
                "list hosts such as ntfy.sh, or origins such as http://127.0.0.1:9000, with commas"
                " and no paths"
            )
        origins.append(parts[0])
    return origins
