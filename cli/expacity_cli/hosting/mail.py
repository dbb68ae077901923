"""`admin` commands about mail."""

from typing import Annotated

import typer

from .. import terminal
from .opening import admin, opened_host


@admin.command()
def outbox() -> None:
    """Show the mail that is stuck or has failed, and the addresses that are marked."""
    from expacity_server.operations.outbox import report

    with opened_host() as host, host.read() as tx:
        lines = list(report(tx))
    terminal.say(*lines)


@admin.command()
def unmark(
    who: Annotated[list[str] | None, typer.Argument(help="Names or addresses.")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every marked address.")] = False,
) -> None:
    """Send news again to addresses marked as bouncing, and restart their players' clocks."""
    from expacity_server.operations import marks

    if bool(who) == everyone:
        raise typer.BadParameter("give names or addresses, or else --all")
    with opened_host() as host, host.write() as tx:
        named = {player.id: player for player in (marks.find_marked(tx, it) for it in who or ())}
        found = marks.marked(tx) if everyone else named.values()
        cleared = [(player.email, marks.clear(tx, player)) for player in found]
    for address, turns in cleared:
        terminal.say(f"{address} gets news again. Turns announced anew: {turns}.")
    if not cleared:
        terminal.say("No address is marked.")


@admin.command("check-mail")
def check_mail(address: str) -> None:
    """Send a mail to ADDRESS and one to the inbox, read that back, and say what is wrong."""
    from expacity_server.inbox import checking

    is_fine = True
    with opened_host() as host:
        for finding in checking.check_mail(host, address):
            terminal.say(*str(finding).split("\n"))
            is_fine &= finding.is_fine
    raise typer.Exit(0 if is_fine else 1)
