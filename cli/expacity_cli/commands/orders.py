"""Commands that give orders: one at a time, many at once, or ahead of the turn."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from expacity_engine.phrase import Joined, Phrase, Text

from .. import reports, terminal, turns
from ..failures import Failure, WrongUsage
from ..files import read_text
from ..session import my_turn, nothing_waits, session_of

if TYPE_CHECKING:
    from expacity_engine.api_documents import PlanDoc


DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the result, but play nothing.")]
File = Annotated[
    str | None, typer.Option("--file", metavar="FILE", help="Read them here; - is standard input.")
]
Orders = Annotated[list[str] | None, typer.Argument(metavar="[ORDERS]", show_default=False)]


def _words(name: str) -> Any:
    """Arguments are passed on as they are, so that only the engine reads orders."""
    return typer.Argument(metavar=name, show_default=False)


def next_(ctx: typer.Context) -> None:
    """Play each turn that waits for you, the oldest first.

    \b
      expacity next
      expacity board -g "$(expacity next)"

    Without a terminal it prints that game's id, and the exit status is 1 if there is none.
    """
    session = session_of(ctx)
    if terminal.attended() and not session.json:
        from ..prompt import Walk

        Walk(session, leaves_when_done=True).run()
        return
    answer, only = session.games(), session.named_id()
    waiting = [game for game in answer["games"] if my_turn(game) and only in (None, game["id"])]
    if not waiting:
        raise Failure(Joined("\n", nothing_waits(answer)))
    session.show(waiting[0], lambda it: [it["id"]])


def play(
    ctx: typer.Context,
    orders: Orders = None,
    file: File = None,
    dry_run: DryRun = False,
    whole_turn: Annotated[
        bool, typer.Option("--whole-turn", help="A dry run that goes on past each draw.")
    ] = False,
) -> None:
    """Give many orders at once, or play at a prompt.

    \b
      expacity play "zone R N1; build N1; take 2; end; keep best"
      expacity play --dry-run "zone R N1; build N1; take 2; roof N1"
      expacity play --whole-turn "roof N1; keep best; roof S2; keep best; claim all"
      expacity play --file turn.txt
      expacity play            each game that waits, and then the turns that come

    Orders are all or nothing, except that a draw (roof, end) is never taken back.
    """
    text, dry_run = _text(orders, file), dry_run or whole_turn
    if text is not None:
        _give(ctx, [text], dry_run, whole_turn)
    elif terminal.attended() and not dry_run and not session_of(ctx).json:
        from ..prompt import Walk

        Walk(session_of(ctx)).run()
    else:
        raise WrongUsage(Phrase("Give the orders in quotes, or with --file FILE or --file -."))


def zone(
    ctx: typer.Context,
    tile: Annotated[str, _words("TILE")],
    place: Annotated[list[str], _words("PLACE")],
    dry_run: DryRun = False,
) -> None:
    """Lay a tile from your hand on a free place.

    \b
      expacity zone R N1
      expacity zone park S1E2
    """
    _give(ctx, ["zone", tile, *place], dry_run)


def build(
    ctx: typer.Context, place: Annotated[list[str], _words("PLACE")], dry_run: DryRun = False
) -> None:
    """Put a block on an empty lot or your unfinished building.

    \b
      expacity build N1
      expacity build S1W1 and W1
    """
    _give(ctx, ["build", *place], dry_run)


def take(
    ctx: typer.Context,
    count: Annotated[list[str] | None, _words("[COUNT]")] = None,
    dry_run: DryRun = False,
) -> None:
    """Move blocks from your reserve to your supply.

    \b
      expacity take
      expacity take 2
    """
    _give(ctx, ["take", *(count or ())], dry_run)


def roof(
    ctx: typer.Context, place: Annotated[list[str], _words("PLACE")], dry_run: DryRun = False
) -> None:
    """Finish a building, score it and draw two contracts.

    \b
      expacity roof N1 --dry-run
      expacity roof N1
    """
    _give(ctx, ["roof", *place], dry_run)


def claim(
    ctx: typer.Context, contract: Annotated[list[str], _words("ID|all")], dry_run: DryRun = False
) -> None:
    """Score contracts whose condition holds.

    \b
      expacity claim all
      expacity claim park-view
    """
    _give(ctx, ["claim", *contract], dry_run)


def end(
    ctx: typer.Context,
    turn: Annotated[list[str] | None, _words("[turn]")] = None,
    dry_run: DryRun = False,
) -> None:
    """Stop roofing and claiming, and draw two tiles.

    \b
      expacity end
    """
    _give(ctx, ["end", *(turn or ())], dry_run)


def keep(
    ctx: typer.Context, wishes: Annotated[list[str], _words("CHOICE")], dry_run: DryRun = False
) -> None:
    """Choose one of the two tiles or contracts that you drew.

    \b
      expacity keep 2
      expacity keep park or C or best
    """
    _give(ctx, ["keep", *wishes], dry_run)


def undo(ctx: typer.Context, dry_run: DryRun = False) -> None:
    """Take back your last order, unless it drew.

    \b
      expacity undo
    """
    _give(ctx, ["undo"], dry_run)


def plan(
    ctx: typer.Context,
    orders: Orders = None,
    file: File = None,
    guard: Annotated[
        bool, typer.Option("--guard", help="Drop it if a roof would score less than now.")
    ] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Drop your plan.")] = False,
) -> None:
    """Store orders that play as soon as your next turn comes.

    \b
      expacity plan "zone R N1 or N2; take 3; end; keep best"
      expacity plan --guard --file next.txt
      expacity plan            show it
      expacity plan --clear    drop it

    'or' gives an order fallbacks, and 'otherwise' starts another whole turn.
    """
    session, text = session_of(ctx), _text(orders, file)
    if (clear and text is not None) or (guard and text is None):
        raise WrongUsage(Phrase("--guard needs orders, and --clear takes none."))
    path = f"{session.path()}/plan"
    if text is not None:
        answer: PlanDoc = session.api.send("POST", path, {"orders": text, "guard": guard})
    else:
        answer = session.api.send("DELETE", path) if clear else session.api.get(path)
    session.show(answer, lambda it: [it.get("typed") or it["orders"]] if it["orders"] else [])
    terminal.tell(*about_plan(answer))


def about_plan(plan: PlanDoc) -> Iterator[Text]:
    if lapsed := plan.get("lapsed"):
        yield lapsed
    if not plan["orders"]:
        yield Phrase("You have no plan. Store one with 'plan ORDERS'.")
        return
    yield Phrase("This plays when turn {turn} comes. 'plan --clear' drops it.", turn=plan["turn"])
    for at, n in plan["least"].items():
        yield Phrase("It lapses if the roof at {at} would score less than {n}.", at=at, n=n)
    if plan["warning"]:
        yield Phrase("Warning: {warning}.", warning=plan["warning"])


def _text(orders: list[str] | None, file: str | None) -> str | None:
    """The orders given. If any argument has a space, each is an order; otherwise each is a word."""
    if orders and file is not None:
        raise WrongUsage(Phrase("Give the orders either as arguments or with --file, not both."))
    if orders:
        return ("\n" if any(" " in each for each in orders) else " ").join(orders)
    return None if file is None else read_text(file)


def _give(ctx: typer.Context, words: list[str], dry_run: bool, whole_turn: bool = False) -> None:
    session = session_of(ctx)
    answer = turns.send(session, " ".join(words), dry_run=dry_run, whole_turn=whole_turn)
    previewed = partial(reports.previewed, whole_turn=whole_turn)
    session.show(answer, previewed if dry_run else reports.played)
    view = answer["view"]
    if not (session.json or turns.is_my_turn(view) or turns.is_over(view)):
        terminal.tell(
            Phrase("'expacity wait' returns at your next turn, and 'expacity plan' prepares it.")
        )
