"""Bots against each other, with no server. The work is imported only when it is asked for."""

from pathlib import Path
from typing import Annotated

import typer

from expacity_engine.cards import HeightCap
from expacity_engine.deal import MIN_SEATS
from expacity_engine.rulebook import MAX_SEATS

from ..failures import WrongUsage
from ..session import session_of
from .rules import load_rules

MAX_GAMES = 100_000

Games = Annotated[
    int, typer.Option(min=1, max=MAX_GAMES, metavar="N", help="How many games, at least.")
]
Rules = Annotated[
    str | None, typer.Option("--rules", metavar="FILE", help="Your own cards, or: short.")
]
Cap = Annotated[HeightCap, typer.Option(help="Whose roofs raise the height limit.")]
Seed = Annotated[str, typer.Option(metavar="TEXT", help="The same seed plays the same games.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=60, metavar="N", help="Processes; one a core if left out.")
]


def arena(
    ctx: typer.Context,
    players: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PLAYER...",
            help="2 to 4 of: easy, normal, hard, random, greedy, builder, FILE.py, module:function."
            " Without any, normal plays easy.",
        ),
    ] = None,
    games: Games = 100,
    file: Rules = None,
    height_cap: Cap = "own",
    seed: Seed = "arena",
    jobs: Jobs = None,
) -> None:
    """Play bots against each other, and see who wins how often.

    \b
      expacity arena normal easy
      expacity arena hard normal normal normal --games 40
      expacity arena my_bot.py normal           the function 'bot' in that file
      expacity arena normal easy --rules mine.toml
    """
    from ..selfplay import contest
    from ..selfplay.games import play_all
    from ..selfplay.players import check

    names = [check(name) for name in players or ["normal", "easy"]]
    if not MIN_SEATS <= len(names) <= MAX_SEATS:
        raise WrongUsage(
            f"A game has {MIN_SEATS} to {MAX_SEATS} players, as in 'expacity arena normal easy'."
        )
    results = play_all(contest.fixtures(names, games, seed, load_rules(file), height_cap), jobs)
    report = contest.standings(names, results)
    session_of(ctx).show(dict(report), lambda _: contest.lines(report))


def balance(
    ctx: typer.Context,
    games: Games = 3000,
    file: Rules = None,
    picture: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Also draw it, as SVG.")
    ] = None,
    player: Annotated[
        str, typer.Option(metavar="NAME", help="Who takes every seat, named as in the arena.")
    ] = "normal",
    height_cap: Cap = "own",
    seed: Seed = "balance",
    jobs: Jobs = None,
) -> None:
    """Measure contracts, goals and seats in games between bots.

    \b
      expacity balance --plot balance.svg       takes some minutes
      expacity balance --rules mine.toml --games 300
    """
    from ..selfplay import cards, plot
    from ..selfplay.games import play_all
    from ..selfplay.players import check

    rules, name = load_rules(file), check(player)
    if picture:
        picture.open("a").close()  # A bad path should fail before the games, not after.
    report = cards.balance(
        rules, play_all(cards.fixtures(name, games, seed, rules, height_cap), jobs)
    )
    session_of(ctx).show(dict(report), lambda _: cards.lines(report))
    if picture:
        picture.write_text(plot.svg(report), encoding="utf-8")
