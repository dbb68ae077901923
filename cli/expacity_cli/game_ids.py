"""Naming a game by the start of its id."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import count
from typing import TYPE_CHECKING, Any

from expacity_engine.phrase import Phrase

from . import logins
from .api import Api
from .failures import Failure, WrongUsage

if TYPE_CHECKING:
    from expacity_engine.api_documents import GamesDoc

PAGE = 100
"""How many games the server lists at a time."""
ID = re.compile(r"[a-z0-9-]{1,80}")
"""What can be a game's or a league's id, and is safe in a route."""
_SHOWN = 8
_IN_PATH = re.compile(r"(?<=^/games/)[^/]+")


class ApiWithShortIds(Api):
    """An id is first tried as it is, so a whole one always wins and costs no further request."""

    def __init__(self, server: str, token: str | None = None) -> None:
        super().__init__(server, token)
        self._whole: dict[str, str] = {}

    def get(self, path: str, **query: str | int | None) -> Any:
        return self._ask(lambda whole: Api.get(self, whole, **query), path)

    def send(self, method: str, path: str, body: Mapping[str, object] | None = None) -> Any:
        return self._ask(lambda whole: Api.send(self, method, whole, body), path)

    def _ask(self, call: Callable[[str], Any], path: str) -> Any:
        if not (found := _IN_PATH.search(path)):
            return call(path)
        if (typed := found[0]) not in self._whole:
            try:
                return call(path)
            except Failure as failure:
                is_unknown = self.token and failure.problem.get("code") == "no-such-game"
                if not (is_unknown and (whole := _only_one_starting(self, typed))):
                    raise
            self._whole[typed] = whole
        return call(_IN_PATH.sub(self._whole[typed], path))


def some_of(ids: Sequence[str]) -> str:
    return ", ".join(ids[:_SHOWN]) + (", ..." if len(ids) > _SHOWN else "")


def complete(incomplete: str) -> list[str]:
    """For the shell's Tab, which must neither hang nor show an error."""
    with suppress(Failure):
        server = logins.current_server()
        with closing(Api(server, logins.token_for(server)).impatient()) as api:
            return list(_starting(api, incomplete.lower()))
    return []


def _only_one_starting(api: Api, typed: str) -> str | None:
    if len(ids := list(_starting(api, typed))) > 1:
        several = Phrase("'{typed}' starts several games: {ids}", typed=typed, ids=some_of(ids))
        raise WrongUsage(several)
    return ids[0] if ids else None


def _starting(api: Api, start: str) -> Iterator[str]:
    for page in count(1):
        listed: GamesDoc = api.get("/games", page=page)
        yield from (game["id"] for game in listed["games"] if game["id"].startswith(start))
        if len(listed["games"]) < PAGE:
            return
