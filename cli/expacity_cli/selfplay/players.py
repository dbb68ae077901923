"""Who can take a seat: a level, a baseline, or someone's own function."""

import os
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from importlib import import_module

from expacity_engine import Order, OrderError, State, View, parse, play, view
from expacity_engine.bots import LEVELS, finish_turn
from expacity_engine.errors import did_you_mean, excerpt
from expacity_engine.message import Outcome

from ..failures import Failure, WrongUsage
from . import baselines

Bot = Callable[[View], object]
"""Gives the next order, or several, as text or as the engine's values."""

BASELINES: dict[str, Bot] = {
    "random": baselines.aimless,
    "greedy": baselines.greedy,
    "builder": baselines.builder,
}


def check(name: str) -> str:
    """The name of a player that can be seated, in its short form."""
    short = name.lower().removeprefix("bot:")
    if short in LEVELS or short in BASELINES:
        return short
    _load(name)
    return name


def move(name: str, state: State, seat: int, seed: str) -> Outcome:
    """What comes of the player's next orders."""
    if name in LEVELS:
        return play(state, seat, finish_turn(state, name, seed))
    turn = state.table.turn
    outcome = play(state, seat, ask(name, own_bot(name), view(state.copy(), seat)))
    if outcome.error:
        raise refused(name, turn, outcome.error)
    if not outcome.events:
        raise idle(name, turn)
    return outcome


def own_bot(name: str) -> Bot:
    """A baseline, or someone's function."""
    if name.lower().removeprefix("bot:") in LEVELS:
        raise WrongUsage(f"The server plays {name} itself: invite it with 'expacity new'.")
    return BASELINES.get(name) or _load(name)


def ask(name: str, bot: Bot, seen: View) -> list[Order]:
    """The bot's next orders. It may do to the view what it likes."""
    turn, rules = seen.table.turn, seen.table.rules
    with _guest(name, f"in turn {turn}"):
        answer = bot(seen)
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if not all(isinstance(part, Order | str) for part in parts):
        raise Failure(f"{name} returned {excerpt(repr(answer))}; return orders, such as 'take'.")
    try:
        return parse("\n".join(map(str, parts)), rules)
    except OrderError as error:
        raise refused(name, turn, error) from None


def refused(name: str, turn: int, why: Exception) -> Failure:
    return Failure(f"{name} gave an order that was refused in turn {turn}. {why}")


def idle(name: str, turn: int) -> Failure:
    return Failure(f"{name} gave orders that do nothing in turn {turn}, and would never end it.")


@cache
def _load(name: str) -> Bot:
    """The function that `FILE.py`, `FILE.py:function` or `module:function` names."""
    source, _, function = (name, "", "bot") if name.endswith(".py") else name.rpartition(":")
    if not source or source.lower() == "bot":
        known = [*LEVELS, *BASELINES]
        raise WrongUsage(
            f"There is no player '{excerpt(name)}'{did_you_mean(function, known) or '.'}"
            f" Name one of {', '.join(known)}, or your own as FILE.py or module:function."
        )
    is_file = source.endswith(".py")
    if is_file and not os.path.isfile(source):
        raise WrongUsage(f"Cannot read {source}: there is no such file.")
    sys.path.append(os.path.abspath(os.path.dirname(source) if is_file else ""))
    with _guest(name, "while it was loaded"):
        names = runpy.run_path(source) if is_file else vars(import_module(source))
    bot: Bot | None = names.get(function)
    if not callable(bot):
        raise WrongUsage(f"{source} has no function '{function}'. Define one that takes a view.")
    return bot


@contextmanager
def _guest(name: str, when: str) -> Iterator[None]:
    """Run someone's own code. What it prints is no result, and its faults are its own."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = "" if frame.filename[0] == "<" else f" ({frame.filename}, line {frame.lineno})"
        raise Failure(f"{name} failed {when}: {type(error).__name__}: {error}{place}") from None
