"""A simulated season: fifty games from March to November, with people as unreliable as real ones.

Time moves in quarters of an hour, straight to the next one in which anything is due. The season
keeps its own account of downtime and vacations, for checks that do not trust the server's.
"""

import heapq
import itertools
import math
import random
from collections import defaultdict
from datetime import UTC, datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlmodel import col

from expacity_server.store.tables import Delivery, Game, Seat
from expacity_server.times import DAY, HOUR
from tests.support.hamlet import HAMLET
from tests.support.outbox import send_due

STEP = 900
GAMES = 50
SHORT = HAMLET.replace("residential = 24", "residential = 10")


def day(month, number):
    return datetime(2027, month, number, tzinfo=UTC).timestamp()


class Person(NamedTuple):
    """`late` is the share of their turns that they let pass. `quiet` is two hours of the day."""

    zone: str
    late: float
    quiet: tuple[int, int] | None = None
    mail: str = "each"
    mailbox: str | None = None


PEOPLE = {
    "ada": Person("Europe/Paris", 0.4, (23, 7)),
    "ben": Person("America/New_York", 0.4, (22, 8)),
    "cai": Person("Australia/Sydney", 0.3, (1, 6)),
    "dot": Person("Asia/Kolkata", 0.1),
    "eli": Person("Europe/London", 0.3, mail="digest"),
    "fay": Person("Europe/Berlin", 1, (0, 12)),
    "gus": Person("UTC", 0.3, mail="off"),
    "hal": Person("UTC", 0.5, mailbox="550 no such user"),
    "ivy": Person("UTC", 1, mailbox="452 mailbox full"),
}
CLOCK_CHANGES = day(3, 28) + HOUR, day(10, 31) + HOUR
"""In Europe. New York and Sydney change on other days of the season."""
SMTP_OUTAGE = day(4, 2), day(4, 6)
END = day(12, 31) + 240 * DAY
"""A game without timeouts waits 24 days for each late turn, so the last ones run over."""


class Season:
    def __init__(self, club, smtp, games=GAMES):
        self.club, self.smtp, self.dice = club, smtp, random.Random(2027)
        self.agenda, self.numbers = [], itertools.count()
        self.games, self.noticed = [], set()
        self.downtime, self.vacations = [], defaultdict(list)
        club.now = day(3, 1)
        club.restart(mail_url=smtp.url)
        self._gather_people()
        for number in range(games):
            self.at(self._some_time(number), self._start_game, number)
        for number in range(10):
            self.at(self._some_time(number), self._crash, self.dice.choice([1, 5, 40]) * HOUR)
        for number, name in enumerate(PEOPLE):
            self.at(self._some_time(number), self._go_away, name, self.dice.randint(2, 9))
        self.at(SMTP_OUTAGE[0], smtp.stop)
        self.at(SMTP_OUTAGE[1], smtp.start)

    def at(self, moment, action, *arguments):
        heapq.heappush(self.agenda, (moment, next(self.numbers), action, arguments))

    def run(self):
        club = self.club
        while (due := self._next_due()) < END:
            club.wait(max(math.ceil((due - club.now) / STEP), 1) * STEP)
            while self.agenda and self.agenda[0][0] <= club.now:
                _, _, action, arguments = heapq.heappop(self.agenda)
                action(*arguments)
            club.tick()
            while send_due(club.host):
                pass
            self._notice_turns()

    def thinking_time(self, name, start, end):
        """Seconds in which the server was up and this person was neither asleep nor away."""
        person, gaps = PEOPLE[name], self.downtime + self.vacations[name]
        sleep, wake = person.quiet or (0, 0)
        return STEP * sum(
            (datetime.fromtimestamp(moment, ZoneInfo(person.zone)).hour - sleep) % 24
            >= (wake - sleep) % 24
            for moment in range(int(start), int(end), STEP)
            if not any(first <= moment < last for first, last in gaps)
        )

    def _gather_people(self):
        for name, person in PEOPLE.items():
            quiet = "{}-{}".format(*person.quiet) if person.quiet else "off"
            member = self.club.member(name)
            member.ok("PATCH", "/me", timezone=person.zone, quiet=quiet, mail=person.mail)
            if person.mailbox:
                self.smtp.answers[member.email] = person.mailbox

    def _some_time(self, number):
        """In turn: around the spring change of clocks, around the autumn one, and in between."""
        first, days = [(day(3, 8), 26), (day(10, 12), 20), (day(4, 1), 190)][number % 3]
        return first + self.dice.randrange(days * DAY // STEP) * STEP

    def _start_game(self, number):
        names = self.dice.sample(sorted(PEOPLE.keys() - {"ivy"}), self.dice.choice([2, 2, 3]))
        if number == 2:  # Each try at her full mailbox is costly, so she has one game and one week.
            names[0] = "ivy"
            self.at(self.club.now + 7 * DAY, self.smtp.answers.pop, "ivy@example.org")
        names += ["bot:easy"] * (self.dice.random() < 0.4)
        options = {
            "turn_time": self.dice.choice(["12h", "1d", "3d"]),
            "on_timeout": "wait" if number % 10 == 9 else "bot",
            "rules": None if number == 5 else SHORT,
        }
        self.games.append(self.club.game(*names, advice=number == 5, **options))

    def _crash(self, seconds):
        self.downtime.append((self.club.now, self.club.now + seconds))
        self.club.timekeeper.beat(self.club.now)
        self.club.now += seconds
        self.club.restart()
        self.club.tick()

    def _go_away(self, name, days):
        self.club.member(name).ok("PUT", "/me/vacation", duration=f"{days}d")
        self.vacations[name].append((self.club.now, self.club.now + days * DAY))

    def _notice_turns(self):
        """Decide, once for each turn, when its player will get round to it."""
        with self.club.host.read() as tx:
            for game in tx.all(Game, status="running"):
                if (game.id, game.turn) not in self.noticed:
                    self.noticed.add((game.id, game.turn))
                    name = tx.one(Seat, game_id=game.id, number=game.to_move).name
                    is_late = self.dice.random() < PEOPLE[name].late
                    delay = game.turn_time * (8 if is_late else self.dice.random())
                    if PEOPLE[name].late < 1:
                        self.at(self.club.now + delay, self._show_up, name, game.id, game.turn)

    def _show_up(self, name, game, turn):
        member = self.club.member(name)
        view = member.view(game)
        if view["status"] == "running" and view["turn"] != turn:
            member.ok("POST", f"/games/{game}/back")
        elif view["status"] == "running" and view["options"]["advice"]:
            member.take_turn(game)
        elif view["status"] == "running":
            member.ok("POST", f"/games/{game}/orders", orders=member.plain_turn(game))

    def _next_due(self):
        with self.club.host.read() as tx:
            games = tx.select(Game, col(Game.status) == "running")
            mails = tx.all(Delivery, status="queued")
        moments = [at for game in games for at in (game.remind_at, game.timeout_at, game.bot_at)]
        # Or mail that keeps failing would be tried at every step for days.
        moments += [mail.send_at + (6 * HOUR if mail.attempts else 0) for mail in mails]
        moments += [entry[0] for entry in self.agenda[:1]]
        return min(filter(None, moments), default=math.inf)
