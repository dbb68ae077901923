"""Leagues, ratings and hooks in words, and the terms on which a game is played."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ..phrase import Joined, Listed, Number, Phrase, Plural, Setting, Text
from . import amounts
from .cards import remarked
from .position import RESIGNED, STATUS_NAMES, who_won

if TYPE_CHECKING:
    from ..api_documents import HookKind, LeagueNameDoc, OptionsDoc, ViewDoc
    from ..club_documents import (
        CareerDoc,
        HookDoc,
        LeagueDoc,
        LeagueGameDoc,
        PaceDoc,
        PastGameDoc,
        RatingDoc,
        ResultDoc,
        StandingDoc,
        TallyDoc,
        VacantSeatDoc,
    )

HOOK_NAMES: dict[HookKind, str] = {
    "discord": "Discord",
    "slack": "Slack",
    "ntfy": "ntfy",
    "json": "JSON",
}
IS_RATED = Phrase("rated")
RATED = Phrase("It is rated, and gives no hints. A result counts for whoever began the seat.")
HOW_IT_COUNTS = Phrase(
    "A game gives a point for each rival whom you finish ahead of, and half for each tie. The"
    " average share of the winner's score breaks ties. Whoever resigns comes last. A substitute"
    " plays for whoever began the seat, a cancelled game counts for nobody, and an erased account"
    " keeps its place without its name."
)
YOUNG = Phrase("A question mark follows a young rating, which rests on few games and will move.")
NO_RATINGS = Phrase("Nobody has finished a rated game yet.")
DROPPING_OUT = Phrase(
    "You resign each game of yours in this league that still runs, and cannot return to them."
)
LEFT_OUT = Phrase("It is played without you, since you had not joined when it started.")
_HAS_WON = Phrase(
    "All your rivals have resigned, so it counts as your win. You need not play on: if you resign"
    " now, you keep the win, and a bot finishes for you."
)
_NONE_SHOWN = Phrase("They have finished no game that is open to you.")
_WHO_SEES = Phrase(
    "A private game shows only to its players and its organiser, once they are signed in."
)
_WAITS_NO_LONGER = Phrase("After three reminders of one turn, a bot stands in.")

_LEADERS = 10
_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}


def about(seconds: float) -> Phrase:
    """A length of time, rounded: "3 days", "5 hours"."""
    if seconds >= 2 * _SECONDS["d"]:
        return Plural("{n} day", "{n} days", round(seconds / _SECONDS["d"]))
    if seconds >= 2 * _SECONDS["h"]:
        return Plural("{n} hour", "{n} hours", round(seconds / _SECONDS["h"]))
    if seconds >= 2 * _SECONDS["m"]:
        return Plural("{n} minute", "{n} minutes", round(seconds / _SECONDS["m"]))
    return Plural("{n} second", "{n} seconds", round(seconds))


def forecast(turns: int, time: str) -> Phrase:
    """How long a game takes. Nobody knows these players' pace, so it gives two."""
    longest = turns * int(time[:-1]) * _SECONDS[time[-1]]
    return Phrase(
        "A game of {turns} turns lasts {longest} if each takes its full {time}, and {brisk} at a"
        " third of that.",
        turns=turns,
        longest=about(longest),
        time=Setting(time),
        brisk=about(longest / 3),
    )


def terms(view: ViewDoc) -> Iterator[Phrase]:
    """What a player should know of a game before joining it, and while it runs."""
    if league := view.get("league"):
        yield Phrase("It counts in the league {league}.", league=title(league))
    if view["options"].get("rated"):
        yield from _rated(view["options"])
    yield from programs([seat["name"] for seat in view["seats"] if seat.get("program")])
    if view.get("has_won"):
        yield _HAS_WON
    yield from rooms(view.get("rooms", []))


def programs(names: Sequence[str]) -> Iterator[Phrase]:
    if names:
        yield Plural(
            "{names} is a program.", "{names} are programs.", len(names), names=Listed(names)
        )


def house_rules(name: str, height_cap: str) -> Iterator[Phrase]:
    """How a game differs from the standard one, for those who are invited."""
    if name != "standard":
        yield Phrase("It is played with the rule set “{name}”.", name=name)
    if height_cap == "city":
        yield Phrase("Height limits rise with anyone’s roofs.")


def rooms(kinds: Sequence[HookKind]) -> Iterator[Phrase]:
    if kinds:
        names = Listed(dict.fromkeys(HOOK_NAMES.get(kind, kind) for kind in kinds))
        yield Phrase("Each turn is posted to {rooms}, as a spectator sees it.", rooms=names)


def league_terms(league: LeagueDoc) -> Iterator[Phrase]:
    yield Phrase(
        "Everyone plays {n} games at once, at tables of {n}, once from each seat.",
        n=league["table"],
    )
    yield forecast(league["turns"], league["options"]["turn_time"])
    if league["options"]["rated"]:
        yield from _rated(league["options"])
    else:
        yield Phrase("It is not rated, and gives no hints.")
    if league["options"]["public"]:
        yield Phrase("Anyone can see its table, and watch each game.")
    yield from programs(league.get("programs", []))
    yield from rooms(league["rooms"])


def title(league: LeagueNameDoc) -> Text:
    if league["season"] == 1:
        return league["name"]
    return Phrase("{name}, season {n}", name=league["name"], n=league["season"])


def progress(league: LeagueDoc) -> Phrase:
    """Where a season stands, as a sentence with no full stop."""
    if league["status"] == "waiting":
        return Phrase(
            "It starts with the last answer. Joined: {joined}. Yet to answer: {awaited}",
            joined=len(league["standings"]),
            awaited=league["awaited"],
        )
    if league["status"] == "running":
        over = sum(table["status"] != "running" for table in league["tables"])
        return Phrase("Games over: {over} of {all}", over=over, all=len(league["tables"]))
    if league["status"] == "finished":
        return Phrase("The season is over, and {won}", won=champions(league["standings"]))
    return Phrase("The league was called off")


def champions(standings: Sequence[StandingDoc]) -> Phrase:
    first = (row for row in standings if (row["division"], row["rank"]) == (1, 1))
    return who_won([row["name"] for row in first if row["played"]])


def leaders(standings: Sequence[StandingDoc]) -> Phrase:
    """The top of the first division, with their points."""
    top = [row for row in standings if row["division"] == 1][:_LEADERS]
    return Joined(", ", (Joined(" ", [row["name"], Number(row["points"])]) for row in top))


def by_division(standings: Sequence[StandingDoc]) -> list[tuple[Phrase, list[StandingDoc]]]:
    """Each division's heading and rows."""
    runs = [(n, list(rows)) for n, rows in groupby(standings, lambda row: row["division"])]
    whole = Phrase("The league table")
    return [(Phrase("Division {n}", n=n) if runs[1:] else whole, rows) for n, rows in runs]


def standing_columns(row: StandingDoc) -> dict[Phrase, Text]:
    return {
        Phrase("points"): Number(row["points"]),
        Phrase("played"): str(row["played"]),
        Phrase("share"): Number(row["share"], ".0%"),
    }


def table_state(table: LeagueGameDoc) -> Phrase:
    if table["status"] != "running":
        return STATUS_NAMES[table["status"]]
    return Phrase("turn {turn}, {name} to move", turn=table["turn"], name=table["to_move"])


def table_result(table: LeagueGameDoc) -> Phrase:
    """As in "ann 41 (+2), bob 30 (+1)": best first once it is over, and else in order of turns."""
    return Joined(", ", map(_result, sorted(table["seats"], key=lambda seat: seat["place"] or 0)))


def pace(row: PaceDoc) -> Phrase:
    """How one player keeps up, for the organiser."""
    alike = groupby(row["vacant"], lambda it: (it["why"], it["offered_to"], it["invitation"]))
    parts = [_vacancy(list(seats)) for _, seats in alike]
    if row["on_vacation"]:
        parts.append(Phrase("on vacation"))
    if row["waiting"] is not None:
        owed = Plural("to move in {n} game", "to move in {n} games", len(row["owes"]))
        parts.append(Phrase("{owed}, for {time}", owed=owed, time=about(row["waiting"])))
    if row["mean"] is not None:
        parts.append(Phrase("takes {time} a turn", time=about(row["mean"])))
    if row["timeouts"]:
        parts.append(Plural("missed {n} turn", "missed {n} turns", row["timeouts"]))
    return Joined("; ", parts or [Phrase("has had no turn yet")])


def rating(row: RatingDoc) -> str:
    return f"{row['rating']}{'?' if row['young'] else ''}"


def games(n: int) -> Phrase:
    return Plural("{n} game", "{n} games", n)


def career(seen: CareerDoc) -> Iterator[Phrase]:
    if rated := seen["rating"]:
        count = games(rated["games"])
        now = Phrase("Rated {rating} after {games}.", rating=rating(rated), games=count)
        yield Joined(" ", [now, YOUNG if rated["young"] else None])
    elif not seen.get("program"):
        yield Phrase("Not rated yet.")
    if seen.get("program"):
        yield Phrase("This account is a program, and plays no rated game.")
    played, won = games(seen["played"]), seen["won"]
    if seen["is_you"]:
        yield Phrase("Finished {games}, and won {won}.", games=played, won=won)
        return
    shown = Phrase("You may see {games} of theirs, of which they won {won}.", games=played, won=won)
    yield Joined(" ", [shown if seen["played"] else _NONE_SHOWN, _WHO_SEES])


def tallies(seen: CareerDoc) -> list[tuple[Phrase, list[TallyDoc]]]:
    both = (Phrase("Head to head"), seen["rivals"]), (Phrase("Against the bots"), seen["bots"])
    return [(heading, rows) for heading, rows in both if rows]


def tally_columns(row: TallyDoc) -> dict[Phrase, int]:
    return {
        Phrase("ahead"): row["ahead"],
        Phrase("level"): row["level"],
        Phrase("behind"): row["behind"],
    }


def past_game(game: PastGameDoc) -> Text:
    result = Phrase(
        "place {place} with {points}, against {rivals}",
        place=game["place"],
        points=amounts.points(game["score"]),
        rivals=Listed(game["rivals"]),
    )
    return remarked(result, IS_RATED if game["rated"] else None)


def hook_state(hook: HookDoc) -> Phrase:
    if hook["state"] == "off":
        return Phrase("switched off: {why}", why=hook["trouble"])
    if hook["state"] == "failing":
        return Phrase("failing, and we keep trying: {why}", why=hook["trouble"])
    return Phrase("working") if hook["posted_at"] else Phrase("nothing posted yet")


def _vacancy(seats: Sequence[VacantSeatDoc]) -> Text:
    """Why these seats are vacant, and whom they are offered to. They differ only in their game."""
    seat, where = seats[0], Listed(each["game"] for each in seats)
    left, away = Phrase("has left {game}", game=where), Phrase("is away in {game}", game=where)
    offer = Phrase("offered to {who}", who=seat["offered_to"]) if seat["offered_to"] else None
    if seat["invitation"] in ("bounced", "held"):
        offer = Phrase("{offer}, whom our mail has not reached", offer=offer)
    return remarked(left if seat["why"] == "left" else away, offer)


def _rated(options: OptionsDoc) -> Iterator[Phrase]:
    yield RATED
    if options["on_timeout"] == "wait":
        yield _WAITS_NO_LONGER


def _result(seat: ResultDoc) -> Text:
    remarks: list[Text | None] = [
        None if seat["points"] is None else Number(seat["points"], "+g"),
        RESIGNED if seat["resigned"] else None,
        Phrase("left to a bot") if seat["away"] else None,
        Phrase("played by {name}", name=seat["substitute"]) if seat["substitute"] else None,
    ]
    return remarked(
        f"{seat['name']} {seat['score']}", Joined(", ", remarks) if any(remarks) else None
    )
