"""The rules and the cards, which need no server."""

from typing import Annotated

import typer

from expacity_engine import BadRules
from expacity_engine.cards import RuleSet
from expacity_engine.documents import describe_cards
from expacity_engine.errors import about
from expacity_engine.phrase import Phrase
from expacity_engine.rulebook import choose_rules, rules_page, shipped_toml

from .. import reports, terminal
from ..failures import Failure, WrongUsage
from ..files import read_rule_set
from ..session import session_of


def rules() -> None:
    """Read the rules, in five minutes.

    \b
      expacity rules | less
    """
    terminal.say(*rules_lines())


def rules_lines() -> list[terminal.Line]:
    lines = rules_page(terminal.language).replace("**", "").replace("`", "'").splitlines()
    return [terminal.heading(x.lstrip("# ")) if x[:1] == "#" else x for x in lines]


def cards(
    ctx: typer.Context,
    file: Annotated[
        str | None, typer.Option("--rules", metavar="FILE", help="Check and list your own set.")
    ] = None,
    toml: Annotated[bool, typer.Option("--toml", help="Print the standard set as a file.")] = False,
) -> None:
    """List the modifiers, goals and contracts.

    \b
      expacity cards                     the standard set
      expacity cards --game brisk-otter  the set that a game is played with
      expacity cards --rules short       the set for a game of 36 turns
      expacity cards --toml > mine.toml  a file to type your own cards into
      expacity cards --rules mine.toml   check that file
    """
    session = session_of(ctx)
    if toml + (file is not None) + (session.game is not None) > 1:
        raise WrongUsage(Phrase("Give only one of --toml, --rules and --game."))
    if toml:
        terminal.say(*shipped_toml().splitlines())
    elif session.game is not None:
        session.show(session.api.get(f"{session.path()}/cards"), reports.cards)
    else:
        session.show(describe_cards(load_rules(file), terminal.language), reports.cards)


def load_rules(file: str | None) -> RuleSet:
    """The rule set that `--rules` names, or else the standard one."""
    try:
        return choose_rules(read_rule_set(file))
    except BadRules as error:
        raise Failure(about(str(file), error.phrase)) from None
