"""Table talk and private notes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from expacity_engine.phrase import Phrase

from .. import terminal
from ..failures import WrongUsage
from ..session import session_of

if TYPE_CHECKING:
    from expacity_engine.api_documents import NoteDoc, TalkDoc


SILENCE = Phrase("Nobody has said anything yet.")
NO_NOTES = Phrase("You have no notes on this game.")

Words = Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", show_default=False)]


def talk(
    ctx: typer.Context,
    text: Words = None,
    erase: Annotated[int | None, typer.Option(min=1, metavar="N", help="Erase remark N.")] = None,
) -> None:
    """Say something to the table, or read what was said.

    \b
      expacity talk "Nice tower."
      expacity talk
      expacity talk --erase 7
    """
    session = session_of(ctx)
    if text and erase:
        raise WrongUsage(Phrase("Give either a text or --erase, not both."))
    path = f"{session.path()}/talk"
    if text:
        answer: TalkDoc = session.api.send("POST", path, {"text": " ".join(text)})
        session.report(answer, Phrase("Said. The others read it in their next turn mail."))
    elif erase:
        session.report(session.api.send("DELETE", f"{path}/{erase}"), Phrase("Erased."))
    else:
        answer = session.api.get(path)
        session.show(answer, remarks)
        if not answer["talk"]:
            terminal.tell(SILENCE)


def notes(
    ctx: typer.Context,
    text: Words = None,
    clear: Annotated[bool, typer.Option("--clear", help="Erase your notes first.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Keep only this text.")] = False,
) -> None:
    """Add a line to your private notes on a game, or read them.

    \b
      expacity notes "bob wants the park"
      expacity notes
      expacity notes --replace "bob has the park"
      expacity notes --clear
    """
    session = session_of(ctx)
    if replace and not text:
        raise WrongUsage(Phrase("--replace needs a text. To erase your notes, use --clear."))
    path = f"{session.path()}/note"
    if text or clear:
        method = "PUT" if clear or replace else "POST"
        answer: NoteDoc = session.api.send(method, path, {"text": " ".join(text or ())})
    else:
        answer = session.api.get(path)
    session.show(answer, lambda it: it["text"].splitlines())
    if not answer["text"]:
        terminal.tell(NO_NOTES)


def remarks(answer: TalkDoc) -> list[str]:
    return terminal.table((each["id"], f"{each['name']}:", each["text"]) for each in answer["talk"])
