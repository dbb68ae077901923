"""Over a simulated season, no game stalls and no clock is unfair."""

import json
import random
from collections import Counter, defaultdict
from datetime import datetime
from types import SimpleNamespace
from typing import NamedTuple

from expacity_server.games import creation, ids
from expacity_server.games.match import Match
from expacity_server.times import DAY
from tests.support.hamlet import verified
from tests.support.season import CLOCK_CHANGES, PEOPLE, SMTP_OUTAGE, STEP, Season


class Turn(NamedTuple):
    """From the log. `by` is who played it."""

    game: str
    number: int
    name: str
    began: float
    ended: float
    by: str
    allowed: int


def turns_of(club, game):
    with club.host.read() as tx:
        match = Match.load(tx, game)
        entries = match.entries()
    number, before = 0, None
    for entry in entries:
        event, moment = json.loads(entry.body), datetime.fromisoformat(entry.time).timestamp()
        if event["type"] == "zoned":
            number, name = number + 1, match.names[event["seat"]]
            yield Turn(game, number, name, before, moment, entry.by, match.game.turn_time)
        before = moment


def deliveries(club, smtp):
    """When the SMTP server took each kind of mail about each turn. A digest counts as its parts."""
    rows = {mail.id: mail for mail in club.mails()}
    by_secret, taken = {mail.secret: mail for mail in rows.values()}, defaultdict(list)
    for message in smtp.messages:
        mail = by_secret[message["Message-ID"][1:].partition("@")[0]]
        for part in [row for row in rows.values() if row.digest_id == mail.id] or [mail]:
            if part.status == "sent":
                name = message["To"].partition("@")[0]
                moment = message["Date"].datetime.timestamp()
                taken[part.kind, part.game_id, part.turn, name].append(moment)
    return taken


def is_reachable(name):
    return PEOPLE[name].mail != "off" and not PEOPLE[name].mailbox


def check_every_game_ends(season):
    for game in season.games:
        match = season.club.match(game)
        if match.game.on_timeout == "bot" or "fay" not in match.names.values():
            assert match.table.status == "finished", f"{game} has stalled"
            verified(season.club.member(match.seats[0].name), game)


def check_timeouts(season, timeouts, taken):
    for turn in timeouts:
        about, start = (turn.game, turn.number, turn.name), turn.began
        if is_reachable(turn.name):
            assert taken["turn", *about], f"not told of {turn}"
            assert taken["timeout", *about], f"not told that time ran out: {turn}"
            start = max(taken["turn", *about])
        had = season.thinking_time(turn.name, start, turn.ended)
        assert had >= turn.allowed, f"timed out after {had} seconds: {turn}"
        if is_reachable(turn.name) and not any(
            start <= b and a <= turn.ended for a, b in season.downtime
        ):
            assert had <= turn.allowed + STEP, f"timed out only after {had} seconds: {turn}"


def check_reminders(season, taken):
    sent = Counter(message["Message-ID"] for message in season.smtp.messages)
    assert max(sent.values()) == 1, "a mail went twice"
    for (kind, game, *_), moments in taken.items():
        if kind == "reminder" and season.club.match(game).game.on_timeout == "bot":
            assert len(moments) == 1, f"a second reminder in {game}"
        elif kind == "reminder":
            assert len(set(moments)) == len(moments), f"two reminders at once in {game}"


def check_that_it_was_eventful(season, turns, timeouts, taken):
    def meet(turns, *spans):
        return [t for t in turns for first, last in spans if t.began < last and first < t.ended]

    sleepers = [turn for turn in timeouts if PEOPLE[turn.name].zone.startswith("Europe")]
    assert all(meet(sleepers, (change, change)) for change in CLOCK_CHANGES)
    assert meet(timeouts, SMTP_OUTAGE)
    assert meet(timeouts, *season.downtime)
    assert any(meet([turn], *season.vacations[turn.name]) for turn in timeouts)
    assert {turn.name for turn in timeouts} == set(PEOPLE)
    assert any(turn.by == "bot" and turn.name in PEOPLE for turn in turns)
    assert sum(kind == "reminder" for kind, *_ in taken) > 50
    assert turns[-1].ended - turns[0].began > 200 * DAY


def test_a_season_of_fifty_games(club, smtp, monkeypatch):
    dice = random.Random(1)
    seeded = SimpleNamespace(
        token_hex=lambda size: dice.randbytes(size).hex(),
        choice=dice.choice,
        randbelow=dice.randrange,
    )
    for module in (creation, ids):
        monkeypatch.setattr(module, "secrets", seeded)
    season = Season(club, smtp)
    season.run()

    turns = [turn for game in season.games for turn in turns_of(club, game)]
    timeouts, taken = [turn for turn in turns if turn.by == "timeout"], deliveries(club, smtp)
    print(f"{len(turns)} turns, {len(timeouts)} timeouts, {len(smtp.messages)} mails")  # For -s.
    check_timeouts(season, timeouts, taken)
    check_reminders(season, taken)
    check_every_game_ends(season)
    check_that_it_was_eventful(season, turns, timeouts, taken)
