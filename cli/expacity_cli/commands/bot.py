"""Someone's own bot on a server. The work is imported only when it is asked for."""

from typing import Annotated

import typer

from ..session import session_of


def bot(
    ctx: typer.Context,
    name: Annotated[
        str,
        typer.Argument(
            metavar="FILE.py", help="As in the arena: also FILE.py:function or module:function."
        ),
    ],
    once: Annotated[bool, typer.Option("--once", help="Stop when nothing waits.")] = False,
    accept: Annotated[bool, typer.Option(help="Join the unrated games that invite it.")] = True,
) -> None:
    """Have your own bot play your games on the server.

    \b
      expacity set program on        tell the others that a program plays
      expacity bot my_bot.py         until Ctrl-C
      expacity bot my_bot.py --once

    The file has a function bot(view) that returns the next order, as in 'expacity arena'.
    view.table has the city and the players, view.hand your secrets, and
    expacity_engine.legal(view) lists the orders that are open.

    It plays every unrated game of the account that is signed in, or only the one in --game.
    """
    from ..selfplay.online import Runner
    from ..selfplay.players import own_bot

    session, function = session_of(ctx), own_bot(name)
    runner = Runner(session.api, name, function, only=session.named_id(), accepts=accept)
    if not runner.run(once=once):
        raise typer.Exit(1)
