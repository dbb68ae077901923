"""Learning from a finished game: from its server, or offline from its record."""

import json
import os
import re
from collections.abc import Iterator
from time import sleep
from typing import Annotated

import typer

from expacity_engine.api_documents import ViewDoc
from expacity_engine.phrase import Joined, Phrase, Typed
from expacity_engine.review_documents import ReviewDoc, ReviewedTurnDoc
from expacity_engine.wording import position
from expacity_engine.wording import review as wording
from expacity_engine.wording.cards import tally

from .. import speech, terminal
from ..failures import Failure, WrongUsage
from ..session import LIVELIEST, Session, being, session_of
from ..terminal import Line, heading, table, wrapped

PAUSE = 1.0
"""Seconds between looks."""
PATIENCE = 300
"""How many looks it takes before giving up."""


def review(
    ctx: typer.Context,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A record, or - for standard input.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Every turn, and every draw.")] = False,
) -> None:
    """See where a finished game was lost, and who was lucky.

    \b
      expacity review
      expacity review brisk-otter --all
      expacity review game.json    offline, from 'expacity export'
    """
    session = session_of(ctx)
    if file and session.game:
        raise WrongUsage(Phrase("Give either a record or --game."))
    if file and re.fullmatch("[a-z][a-z0-9-]*", file) and not os.path.exists(file):
        session.game, file = file, None
    if file:
        session.show(_of_record(file), lambda made: _lines(made, None, every))
        return
    path = session.path(being("finished"), *LIVELIEST)
    session.show(
        _of_server(session, path), lambda made: _titled(session.api.get(path), made, every)
    )


def _of_server(session: Session, path: str) -> ReviewDoc:
    for look in range(PATIENCE):
        if "turns" in (answer := session.api.get(f"{path}/review")):
            made: ReviewDoc = answer
            return made
        if not look:
            terminal.tell(answer["message"])
        sleep(PAUSE)
    raise Failure(
        Phrase(
            "The server has yet to make it. Ask again later, or review the game here, from"
            " 'expacity export'."
        )
    )


def _of_record(file: str) -> ReviewDoc:
    from expacity_engine.review.of_record import review_record
    from expacity_engine.rulebook import rules_from_data

    from .records import read_record

    content, _ = read_record(file)
    record = json.loads(content)
    speech.follow_cards(rules_from_data(record["events"][0]["rules"]).ids)
    terminal.tell(Phrase("The adviser goes through the game. That takes about ten seconds."))
    return review_record(record, terminal.language)


def _titled(view: ViewDoc, made: ReviewDoc, every: bool) -> Iterator[Line]:
    speech.follow_game(view)
    scores = tally({player["name"]: player["score"] for player in position.ranked(view)})
    yield from wrapped([Joined(" · ", [view["id"], position.result(view), scores])])
    yield from _lines(made, view["you"]["name"] if view["you"] else None, every)


def _lines(made: ReviewDoc, reader: str | None, every: bool) -> Iterator[Line]:
    players = wording.reader_first(made, reader)
    yield from table((it["name"], wording.totals(it)) for it in players)
    yield from wrapped([wording.WHAT_IT_MEANS])
    for player in players:
        yield from ("", heading(wording.costliest_of(player["name"])))
        yield from wrapped([] if player["costliest"] else [wording.NO_MISTAKES], first="  ")
        for turn in wording.costliest(made, player):
            yield from _turn(turn)
    for turn in made["turns"] if every else ():
        yield from ("", heading(turn["name"]))
        yield from _turn(turn)
        yield from wrapped(map(wording.drawn, turn["draws"]), "      ", "    ")
    yield from ("", *wrapped([made["text"]]))


def _turn(turn: ReviewedTurnDoc) -> Iterator[str]:
    yield from wrapped([wording.verdict(turn)], "  ", "  ")
    orders = [Joined(": ", [wording.PLAYED, Typed(turn["played"])])]
    if turn["loss"] >= wording.WORTH_A_WORD:
        orders.append(Joined(": ", [wording.BETTER, Typed(turn["best"])]))
    yield from wrapped(orders, "      ", "    ")
