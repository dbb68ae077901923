"""`admin` commands about the database."""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Annotated

import typer

from .. import terminal
from .opening import admin, in_one_sentence, opened_host


@admin.command()
def backup(file: Annotated[str, typer.Argument(help="A new file, or a folder.")]) -> None:
    """Copy the database to one private file, while play goes on. Prints the file's name."""
    from expacity_server.operations import backups

    with opened_host(as_it_is=True) as host:
        terminal.say(str(backups.back_up(host, file)))


@admin.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from 'admin backup'.")],
    replace: Annotated[bool, typer.Option("--replace", help="Even if there are games.")] = False,
) -> None:
    """Put a backup in place of the database. Stop the server first."""
    from expacity_server.operations import backups
    from expacity_server.settings import load_settings

    with in_one_sentence():
        kept = backups.restore(load_settings(), file, replace=replace)
    if kept:
        typer.echo(f"The database that was there is now {kept}.", err=True)
    typer.echo("Restored. Start the server; clocks get the time since the backup back.", err=True)


@admin.command("copy-to")
def copy_to(url: Annotated[str, typer.Argument(help="An empty database.")]) -> None:
    """Move to another database, such as PostgreSQL, and check the copy. Stop the server first."""
    from expacity_server.operations import copying
    from expacity_server.settings import read_database_url
    from expacity_server.store.database import Database

    with opened_host(as_it_is=True) as host, closing(Database(read_database_url(url))) as target:
        for table, (rows, _) in sorted(copying.move(host.database, target).items()):
            terminal.say(f"{table:<14}{rows:>10}")
    typer.echo("Every row is alike. Set EXPACITY_DATABASE_URL, and start the server.", err=True)


@admin.command()
def check() -> None:
    """Replay every game and rating, and compare with what is stored. Exits with 1 on a fault."""
    from expacity_server.operations import audit

    with opened_host(as_it_is=True) as host:
        troubles, games = list(audit.check_file(host)), audit.game_ids(host)
        with _progress(games, "Checking") as each:
            troubles += [f"{game}: {why}" for game in each if (why := audit.check(host, game))]
        troubles += audit.check_ratings(host)
    _report(troubles, f"Games checked: {len(games)}. Faults found: {len(troubles)}.", troubles)


@admin.command()
def rebuild() -> None:
    """Remake what is derived from the logs, ratings too, and bring mended games back into play."""
    from expacity_server.operations import audit
    from expacity_server.store.log import DamagedLog

    changes, damaged = [], []
    with opened_host(as_it_is=True) as host, _progress(audit.game_ids(host), "Rebuilding") as games:
        for game in games:
            try:
                if change := audit.rebuild(host, game):
                    changes.append(f"{game}: {change}")
            except DamagedLog as damage:
                damaged.append(f"{game}: set aside, because {damage.cause}")
        remade = audit.rebuild_ratings(host)
    total = f"Games changed: {len(changes)}. Games set aside: {len(damaged)}."
    _report(changes + remade + damaged, total, damaged)


def _progress(games: list[str], label: str) -> AbstractContextManager[Iterable[str]]:
    return typer.progressbar(games, label=label, file=sys.stderr, hidden=not sys.stderr.isatty())


def _report(lines: list[str], total: str, troubles: list[str]) -> None:
    terminal.say(*lines, total)
    if troubles:
        raise typer.Exit(1)
