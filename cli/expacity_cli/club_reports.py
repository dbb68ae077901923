"""Leagues, ratings and hooks as lines for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from expacity_engine.phrase import Joined, Phrase, Text
from expacity_engine.wording import clubs, full_stop, position

from .terminal import Line, heading, table, wrapped

if TYPE_CHECKING:
    from expacity_engine.club_documents import (
        CareerDoc,
        HooksDoc,
        LeagueDoc,
        LeaguesDoc,
        RatingsDoc,
    )

_BLOCKS = "▁▂▃▄▅▆▇█"
_PLOTTED = 60


def leagues(answer: LeaguesDoc) -> list[str]:
    rows = []
    for each in answer["leagues"]:
        is_asked = (each["you"], each["status"]) == ("invited", "waiting")
        state = Phrase("you are invited") if is_asked else position.STATUS_NAMES[each["status"]]
        role = Phrase("you organise it") if each["you_organise"] else None
        rows.append((each["id"], Joined(", ", [state, role]), clubs.title(each)))
    return table(rows)


def league(seen: LeagueDoc) -> Iterator[Line]:
    yield heading(Joined(" · ", [clubs.title(seen), seen["id"]]))
    yield from wrapped([Joined(" ", clubs.league_terms(seen))])
    if seen["status"] == "waiting":
        members = (
            (
                position.seat_name(it),
                position.SEAT_STATE_NAMES[it["state"]],
                it.get("invitation_text", ""),
            )
            for it in seen["members"]
        )
        yield from ("", *table(members, "  "))
    if seen["tables"]:
        yield from ("", heading(Phrase("Games")))
        for game in seen["tables"]:
            yield from wrapped([Joined(": ", [game["id"], clubs.table_state(game)])], first="  ")
            yield from wrapped([clubs.table_result(game)], "    ", first="    ")
        for title, rows in clubs.by_division(seen["standings"]):
            names = [f"{row['rank']:>2}. {row['name']}" for row in rows]
            yield from _figures(title, names, [clubs.standing_columns(row) for row in rows])
        yield from ("", *wrapped([clubs.HOW_IT_COUNTS]))
    if seen["pace"] and seen["status"] == "running":
        yield from ("", heading(Phrase("Who is slow")))
        yield from table(((row["name"], clubs.pace(row)) for row in seen["pace"]), "  ")
    yield from ("", *wrapped(outlook(seen)))


def outlook(seen: LeagueDoc) -> Iterator[Phrase]:
    """Where a league stands, and what the reader can do next."""
    yield full_stop(clubs.progress(seen))
    if seen["status"] == "waiting" and seen["you"] == "invited":
        yield Phrase("You are invited: 'expacity league join {id}', or decline.", id=seen["id"])
    if seen["status"] == "running" and seen["you"] == "joined":
        yield Phrase("'expacity next' plays the turns that wait for you.")
    if not seen["you_organise"]:
        return
    for member in seen["members"]:
        if member.get("invitation") in ("held", "bounced"):
            who = member.get("invited_as", member["name"])
            yield Phrase("Invitation to {who}: {fate}.", who=who, fate=member["invitation_text"])
    if seen["status"] == "waiting":
        yield Phrase("'expacity league' can show, invite, replace, or start without the rest.")
    elif any(not seat["offered_to"] for row in seen["pace"] for seat in row["vacant"]):
        yield Phrase("A seat is vacant: 'expacity league substitute NAME WHO' offers it.")
    elif seen["status"] == "finished" and not seen["next"]:
        yield Phrase("'expacity league next {id}' starts the next season.", id=seen["id"])


def ratings(answer: RatingsDoc) -> Iterator[Line]:
    rows = answer["ratings"]
    yield from table(
        (n, row["name"], clubs.rating(row), clubs.games(row["games"]))
        for n, row in enumerate(rows, 1)
    )
    if any(row["young"] for row in rows):
        yield from wrapped([clubs.YOUNG])


def career(seen: CareerDoc) -> Iterator[Line]:
    yield heading(seen["name"])
    yield from wrapped(clubs.career(seen))
    if len(history := seen["history"][-_PLOTTED:]) > 1:
        low, high = min(history), max(history)
        steps = (
            _BLOCKS[(each - low) * (len(_BLOCKS) - 1) // (high - low or 1)] for each in history
        )
        yield f"{history[0]} {''.join(steps)} {history[-1]}"
    for title, rows in clubs.tallies(seen):
        names = [row["name"] for row in rows]
        yield from _figures(title, names, [clubs.tally_columns(row) for row in rows])
    if seen["games"]:
        yield from ("", heading(Phrase("Latest games")))
        yield from table(((game["id"], clubs.past_game(game)) for game in seen["games"]), "  ")


def hooks(answer: HooksDoc) -> list[str]:
    return table(
        (it["id"], it["kind"], it["origin"], clubs.hook_state(it)) for it in answer["hooks"]
    )


def _figures(
    title: Phrase, names: Sequence[str], figures: Sequence[Mapping[Phrase, Text | int]]
) -> Iterator[Line]:
    rows: list[list[Text | int]] = [
        [name, *own.values()] for name, own in zip(names, figures, strict=True)
    ]
    yield from ("", heading(title))
    yield from table([["", *figures[0]], *rows], "  ", wrap=False)
