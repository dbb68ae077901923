"""Sending orders and waiting for a turn, for single commands and the prompt alike."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from expacity_engine.phrase import Joined

from . import reports, speech, terminal
from .failures import Failure
from .session import Session

if TYPE_CHECKING:
    from expacity_engine.api_documents import HintsDoc, ListedDoc, PlayedDoc, PulseDoc, ViewDoc

    from .api import Api


LONGEST_PAUSE = 10


def send(
    session: Session,
    orders: str,
    *,
    dry_run: bool = False,
    whole_turn: bool = False,
    version: int | None = None,
    is_quiet: bool = False,
) -> PlayedDoc:
    """The answer to orders. If they are refused part of the way, this shows what stands."""
    body = {
        "orders": orders,
        "dry_run": dry_run,
        "whole_turn": whole_turn or None,
        "version": version,
    }
    try:
        answer: PlayedDoc = session.api.send("POST", f"{session.path()}/orders", body)
    except Failure as failure:
        if "applied" not in failure.problem:
            raise
        if (played := what_stands(failure)) and not (session.json or dry_run or is_quiet):
            speech.follow_game(played["view"])
            terminal.say(*reports.played(played))
        stand = reports.how_many_stand(0 if dry_run else failure.problem["applied"])
        raise Failure(Joined("\n", [failure.phrase, stand]), failure.problem) from None
    speech.follow_game(answer["view"])
    return answer


def what_stands(failure: Failure) -> PlayedDoc | None:
    """The orders that were played before one was refused, if any were."""
    return cast("PlayedDoc", failure.problem) if "view" in failure.problem else None


def is_my_turn(view: ViewDoc) -> bool:
    you = view["you"]
    return bool(you and you["next"] and not view["seats"][you["seat"]]["bot"])


def is_over(game: ViewDoc | ListedDoc) -> bool:
    return game["status"] in ("finished", "cancelled")


def hints(session: Session) -> HintsDoc:
    answer: HintsDoc = session.api.get(f"{session.path()}/hint")
    return answer


def pauses() -> Iterator[float]:
    """Seconds between looks: few at first, for a bot, and then ever more."""
    pause = 0.05
    while True:
        yield pause
        pause = min(pause * 1.2, LONGEST_PAUSE)


def polls() -> Iterator[None]:
    """Moments at which to look again."""
    for pause in pauses():
        yield
        time.sleep(pause)


def pulse(api: Api) -> str | None:
    """A mark that changes when anything happens in the player's games. An older server has none."""
    with suppress(Failure):
        answer: PulseDoc = api.get("/pulse")
        return answer["pulse"]
    return None


def await_turn(session: Session) -> ViewDoc:
    """The view, once the player is to move or the game is over."""
    views: Iterator[ViewDoc] = (session.api.get(session.path()) for _ in polls())
    return next(view for view in views if is_my_turn(view) or is_over(view))
