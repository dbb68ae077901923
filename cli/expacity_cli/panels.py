"""What stands around the map on one screen. Each panel has a short form and a full one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from expacity_engine.board import MARKS, Row, Span, flow, mark
from expacity_engine.phrase import Card, Joined, Phrase, Plural, Text, Typed
from expacity_engine.wording import amounts, cards, clubs, full_stop, outlook, position

from . import screens
from .terminal import cut, heading, rows_of, table, width, words, wrapped

if TYPE_CHECKING:
    from expacity_engine.api_documents import ViewDoc
    from expacity_engine.documents import GoalDoc, PlayerDoc, YouDoc


class Rank(IntEnum):
    """Who gets room first. What is `VITAL` comes even before the map."""

    VITAL = auto()
    NEWS = auto()
    SCORES = auto()
    OWN = auto()
    TALK = auto()
    LEGEND = auto()
    OUTLOOK = auto()


class Panel(NamedTuple):
    rank: Rank
    short: list[Row]
    full: list[Row]


News = Sequence[tuple[Rank, Text]]
"""Texts that become panels once the width for them is known."""


def panel(rank: Rank, text: Text, full: Iterable[Text | Row] | None = None) -> Panel:
    """The short form is `text` cut to one line. The full one is `full`, or else `text` wrapped."""
    rows = rows_of(wrapped([text], "  ") if full is None else full)
    return Panel(rank, [cut([Span(words(text))])], [*map(cut, rows)])


def of_entries(rank: Rank, entries: Sequence[Row]) -> Panel:
    full = [cut(row) for row in flow(entries, width(), gap=2)]
    return Panel(rank, [cut(full[0], has_more=len(full) > 1)], full)


def title(view: ViewDoc, more: Text | None = None) -> Panel:
    due = screens.due(view) if view["status"] == "running" else None
    line = [cut(heading(Joined(" · ", [view["id"], position.stage(view), more, due])))]
    return Panel(Rank.VITAL, line, line)


def the_table(view: ViewDoc) -> Iterator[Panel]:
    """What everyone can see, and the tiles that the reader cannot."""
    if not view["turn"]:
        return
    scores = of_entries(Rank.SCORES, [_score(view, player) for player in view["players"]])
    yield scores._replace(short=[_all_scores(view)]) if len(scores.full) > 1 else scores
    if goals := [(Card(goal["id"]), cards.tally(goal["counts"])) for goal in view["goals"]]:
        full: list[Text] = [position.GOALS, *table(goals, "  ")]
        short = Joined(", ", (_lead(view, goal) for goal in view["goals"]))
        yield panel(Rank.OUTLOOK, _labelled(Phrase("Goals"), short), full)
    if terms := list(clubs.terms(view)):
        yield panel(Rank.OUTLOOK, Joined(" ", terms))
    if view["status"] != "running":
        return
    if you := view["you"]:
        yield panel(Rank.OUTLOOK, outlook.unseen_line(you))
    yield from (panel(Rank.OUTLOOK, screens.prospects(rival)) for rival in position.rivals(view))


def yours(view: ViewDoc) -> Iterator[Panel]:
    you, own = view["you"], position.own_player(view)
    if not (you and own and view["status"] == "running"):
        return
    if you["roofs"]:
        yield panel(Rank.OWN, _labelled(position.YOUR_ROOFS, cards.roofs_in_brief(you["roofs"])))
    if you["contracts"]:
        nearest = sorted(you["contracts"], key=lambda card: card["need"] - card["have"])
        held = (cards.remarked(Card(c["id"]), cards.contract_progress(c)) for c in nearest)
        full: list[Text] = [
            position.YOUR_CONTRACTS,
            *table(map(screens.contract, you["contracts"]), "  "),
        ]
        yield panel(Rank.OWN, _labelled(position.YOUR_CONTRACTS, Joined(", ", held)), full)
    stock = amounts.blocks(own["supply"]), outlook.limits_of(own)
    hand = _labelled(position.YOUR_HAND, screens.hand(view, you, short=True))
    yield panel(Rank.VITAL, Joined(" · ", [hand, *stock]))


def to_do(view: ViewDoc, legal: Sequence[str] = ()) -> Iterator[Panel]:
    you = view["you"]
    first, *rest = screens.standing(view)
    if not (you and position.is_your_turn(view)):
        yield from (panel(Rank.TALK, each) for each in rest)
        yield panel(Rank.VITAL, first)
        return
    yield from (panel(Rank.TALK, each) for each in screens.remarks_on(view))
    if last := outlook.last_turn(view):
        yield panel(Rank.VITAL, full_stop(last))
    if you["offer"]:
        yield from (panel(Rank.VITAL, line) for line in screens.choices(view, you, wrap=False))
        yield panel(Rank.VITAL, Phrase("Your turn. Next: keep one of your draw; type 1 or 2."))
    else:
        yield panel(Rank.VITAL, Phrase("Your turn. Next: {step}.", step=_step(view, you, legal)))


def _step(view: ViewDoc, you: YouDoc, legal: Sequence[str]) -> Text:
    if view["phase"] == "construction" and legal:
        places = " / ".join(order.split()[1] for order in legal if order.startswith("build"))
        ways = ["take"] * ("take" in legal) + [f"build {places}"] * bool(places)
        return Plural(
            "{n} action, of {orders}",
            "{n} actions, of {orders}",
            view["actions_left"],
            orders=Joined(", ", map(Typed, ways)),
        )
    if view["phase"] != "completion":
        return you["next"] or ""
    roofs = (f"roof {roof['at']} ({roof['points']})" for roof in you["roofs"] if roof["ready"])
    claims = (f"claim {c['id']} ({c['points']})" for c in you["contracts"] if c["claimable"])
    return Joined(", ", map(Typed, [*claims, *roofs, "end"]))


def _score(view: ViewDoc, player: PlayerDoc) -> Row:
    score = outlook.and_with_goals(str(player["score"]), player)
    return [
        mark(player["seat"]),
        Span(words(Joined(" ", [position.player_name(view, player), score]))),
    ]


def _all_scores(view: ViewDoc) -> Row:
    """Everyone in one line, with names cut short, and the score with goals in brackets."""
    room, own = width() // len(view["players"]), position.own_player(view)
    row: Row = []
    for player in view["players"]:
        name = words(position.YOU) if player is own else player["name"]
        score = f" {player['score']}"
        score += f" ({player['projected']})" * (player["projected"] != player["score"])
        most = max(room - len(score) - len(mark(0).text), 3)
        name = name if len(name) <= most else f"{name[: most - 2]}…{name[-1]}"
        row += mark(player["seat"]), Span(name + score)
    return cut(row)


def _lead(view: ViewDoc, goal: GoalDoc) -> str:
    """As in "most-floors ●■12"."""
    best = max(goal["counts"].values())
    leaders = (MARKS[p["seat"]] for p in view["players"] if goal["counts"][p["name"]] == best > 0)
    return f"{words(Card(goal['id']))} {''.join(leaders)}{best}"


def _labelled(label: Text, text: Text) -> Phrase:
    return Joined(": ", [label, text])
