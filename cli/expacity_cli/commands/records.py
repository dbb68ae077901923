"""Taking a finished game away, and checking it with no server."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Annotated

import typer

from expacity_engine.phrase import Phrase
from expacity_engine.verify import MAX_RECORD, BadRecord, Verified
from expacity_engine.verify import verify as check
from expacity_engine.wording.cards import tally
from expacity_engine.wording.position import who_won

from .. import terminal
from ..failures import Failure
from ..files import called, read_bytes
from ..session import LIVELIEST, being, session_of


def export(ctx: typer.Context) -> None:
    """Print a finished game's record, secrets and seed included.

    \b
      expacity export --game brisk-otter > game.json
    """
    session = session_of(ctx)
    terminal.say_json(session.api.get(f"{session.path(being('finished'), *LIVELIEST)}/record"))


def verify(
    ctx: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A record, or - for standard input.")],
    commitment: Annotated[
        str | None, typer.Option(metavar="HASH", help="The commitment in any turn mail.")
    ] = None,
    fingerprint: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A turn mail's fingerprint; repeatable."),
    ] = None,
) -> None:
    """Check every draw, order and score of a record, offline.

    \b
      expacity verify game.json
      expacity verify game.json --commitment 9f2c... --fingerprint 41-0b7e...

    The commitment and fingerprints in your turn mails tie the record to the game that you played.
    """
    _, result = read_record(file, commitment, fingerprint or ())
    session_of(ctx).show(asdict(result), lambda _: _verdict(result))
    if commitment is None and not fingerprint:
        terminal.tell(
            Phrase("To show that it is the game you played, add --commitment or --fingerprint.")
        )


def read_record(
    file: str, commitment: str | None = None, fingerprints: Sequence[str] = ()
) -> tuple[bytes, Verified]:
    """A file's content, once it is shown to be a sound record."""
    content = read_bytes(file, MAX_RECORD)
    try:
        return content, check(content, commitment=commitment, fingerprints=fingerprints)
    except BadRecord as error:
        fails = Phrase("{file} fails: {why}", file=called(file), why=error.phrase)
        raise Failure(fails) from None


def _verdict(result: Verified) -> Iterator[Phrase]:
    yield Phrase(
        "{game} is sound: its {n} events follow from seed and rules.",
        game=result.game,
        n=result.events,
    )
    yield Phrase(
        "Score: {scores}; {won}.", scores=tally(result.scores), won=who_won(result.winners)
    )
    yield Phrase("Commitment: {hash}", hash=result.commitment)
