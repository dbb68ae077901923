"""Returning someone to what they were doing once they have signed in or up."""

import re
from urllib.parse import urlsplit

from flask import Response

from ..api.current import current_host

_PAGE = re.compile(
    r"/(new|rules|settings|ratings|leagues(/[a-z0-9-]{1,40})?"
    r"|games(/[a-z0-9-]{1,40}(/history|/invite/[a-z0-9]{1,40})?)?)"
)


def page_of(path: str) -> str | None:
    """The page of ours that a path is, or whose form it is. No other place is ever led to."""
    found = _PAGE.match(path.lower())
    return found[0] if found else None


def go_back(path: str | None, or_else: str = "/games") -> Response:
    base = urlsplit(current_host().settings.public_url).path
    return Response(status=303, headers={"Location": base + (page_of(path or "") or or_else)})
