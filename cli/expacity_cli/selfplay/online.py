"""An arena's bot on a server. It keeps nothing, so either side can be restarted at any time."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from time import monotonic, sleep
from typing import NamedTuple

from expacity_engine.api_documents import GamesDoc, ListedDoc, MeDoc, PlayedDoc
from expacity_engine.notation import write
from expacity_engine.view_data import view_from_data

from .. import terminal
from ..api import Api
from ..failures import Failure, NotReached, NotSignedIn
from ..game_ids import PAGE
from . import players

PAUSE = 1.0
"""Seconds between looks, while nothing waits."""
LONGEST_PAUSE = 15.0
SHORT_LIMIT = 60
"""Seconds. A rate limit that passes within so many is sat out."""
GIVES_UP_AFTER = 120
"""Seconds of silence from the server, with `once`."""
TRIES_AGAIN_AFTER = 300
"""Seconds, for what has failed."""
BOTS_MOVE_IN = 15
"""Seconds for which `once` waits for the server's own bots."""
THINKS_FOR = 60
"""Seconds that the bot has for one answer."""
MOST_MESSAGES = 200
"""In one turn. A bot that needs more is going round in circles."""
_AFTER_A_FAULT = (
    "The other games go on, and that one's clock runs. Once you have changed the bot, start this"
    " command again."
)
_OVERTAKEN = ("stale", "not-your-turn", "game-finished", "game-cancelled")


class Task(NamedTuple):
    """Something that waits. `key` is the same for as long as it does."""

    about: str
    key: tuple[object, ...]
    do: Callable[[], None]


@dataclass
class Runner:
    api: Api
    name: str
    bot: players.Bot
    only: str | None = None
    accepts: bool = True
    _me: str = ""
    _is_program: bool = False
    _awaits_a_bot: bool = False
    _silent_since: float | None = None
    _has_failed: bool = False
    _put_off: dict[tuple[object, ...], float] = field(default_factory=dict)
    _told: set[str] = field(default_factory=set)

    def run(self, *, once: bool) -> bool:
        """Returns only with `once`: whether all went well."""
        last_worked = monotonic()
        while True:
            try:
                has_worked = self._round()
            except Failure as why:
                if _has_sat_out(why):
                    continue
                if not (isinstance(why, NotReached) or why.problem.get("code") == "server-error"):
                    raise
                silence = 0 if self._silent_since is None else monotonic() - self._silent_since
                if once and (not self._me or silence > GIVES_UP_AFTER):
                    raise
                if self._silent_since is None:
                    self._silent_since = monotonic()
                    terminal.tell(why.phrase, "Waiting for it.")
                sleep(min(PAUSE + silence / 4, LONGEST_PAUSE))
                continue
            if has_worked:
                last_worked = monotonic()
            elif once and not (self._awaits_a_bot and monotonic() < last_worked + BOTS_MOVE_IN):
                return not self._has_failed
            else:
                sleep(PAUSE)

    def _round(self) -> bool:
        """One turn in each game that waits. False if there was nothing to do."""
        if not self._me:
            self._introduce()
        now = monotonic()
        tasks = [task for task in self._tasks() if self._put_off.get(task.key, now) <= now]
        if self._silent_since is not None:
            self._silent_since = None
            terminal.tell("The server answers again.")
        for task in tasks:
            try:
                self._attempt(task)
            except NotSignedIn:
                raise
            except Failure as why:
                if isinstance(why, NotReached):
                    self.api.get("/me")  # If that fails too, it is not this game's fault.
                self._note(task, why)
        return bool(tasks)

    def _attempt(self, task: Task) -> None:
        """A server that has just come back gets a second try."""
        try:
            task.do()
        except NotReached:
            self.api.get("/me")
            task.do()

    def _note(self, task: Task, why: Failure) -> None:
        """A long limit holds up only the task that met it."""
        wait = why.problem.get("retry_after")
        if why.problem.get("code") in _OVERTAKEN:
            sleep(PAUSE)
        elif not (wait and wait <= SHORT_LIMIT and _has_sat_out(why)):
            self._has_failed = True
            self._put_off[task.key] = monotonic() + (wait or TRIES_AGAIN_AFTER)
            self._tell_once(f"{task.about}: {why}")
            self._tell_once(_AFTER_A_FAULT)

    def _introduce(self) -> None:
        me: MeDoc = self.api.get("/me")
        self._me, self._is_program = me["name"], me.get("program", False)
        terminal.tell(f"{self.name} plays as {self._me} on {self.api.server}.")
        if me["autokeep"]:
            terminal.tell("The adviser chooses from each draw, until 'expacity set autokeep off'.")
        if not self._is_program:
            terminal.tell("The others take you for a person. 'expacity set program on' tells them.")

    def _tasks(self) -> Iterator[Task]:
        self._awaits_a_bot = False
        for page in count(1):
            listed: GamesDoc = self.api.get("/games", page=page)
            for game in listed["games"]:
                if self.only in (None, game["id"]):
                    yield from self._of_game(game)
            for league in listed.get("invited_to", []) if page == 1 and not self.only else ():
                yield from self._invitation("leagues", league["id"])
            if sum(it["status"] in ("waiting", "running") for it in listed["games"]) < PAGE:
                return

    def _of_game(self, game: ListedDoc) -> Iterator[Task]:
        id_, is_away = game["id"], game["absences"].get(self._me) == "away"
        if game["waits_for_you"] == "invitation":
            yield from self._invitation("games", id_)
        elif game["rated"]:
            if game["status"] == "running":
                self._tell_once(f"{id_} is rated, and so is left to you.")
        elif game["waits_for_you"]:
            yield Task(id_, (id_, game["turn"]), partial(self._play, id_))
        elif is_away:
            yield Task(id_, (id_, "back"), partial(self._come_back, id_))
        elif (game["to_move"] or "").startswith("bot:"):
            self._awaits_a_bot = True

    def _invitation(self, of: str, id_: str) -> Iterator[Task]:
        if self.accepts:
            yield Task(id_, (of, id_), partial(self._join, of, id_))
        else:
            self._tell_once(f"{id_} invites you, and waits for your own answer.")

    def _join(self, of: str, id_: str) -> None:
        if not self.api.get(f"/{of}/{id_}")["options"]["rated"]:
            self.api.send("POST", f"/{of}/{id_}/join")
            terminal.say(f"{id_}: joined")
        elif self._is_program:
            self.api.send("POST", f"/{of}/{id_}/decline")
            terminal.say(f"{id_}: declined, since it is rated")
        else:
            self._put_off[of, id_] = float("inf")
            self._tell_once(f"{id_} is rated, and so is left to you.")

    def _come_back(self, game: str) -> None:
        self.api.send("POST", f"/games/{game}/back")
        terminal.say(f"{game}: took the seat back from its stand-in")

    def _play(self, game: str) -> None:
        turn = None
        for _ in range(MOST_MESSAGES):
            seen = view_from_data(self.api.get(f"/games/{game}/table"))
            table, turn = seen.table, turn or seen.table.turn
            version = table.version
            if table.to_move != seen.seat or table.turn != turn:
                return
            with _in_time():
                orders = players.ask(self.name, self.bot, seen)
            body = {"version": version, "orders": write(orders)}
            try:
                played: PlayedDoc = self.api.send("POST", f"/games/{game}/orders", body)
            except Failure as why:
                if why.problem.get("status") == 422:
                    raise players.refused(self.name, turn, why) from None
                raise
            if not played["events"]:
                raise players.idle(self.name, turn)
            after = played["view"]
            if after["turn"] != turn or after["status"] != "running":
                won = f"; won by {' and '.join(after['winners'])}" if after["winners"] else ""
                terminal.say(f"{game}: played turn {turn} of {after['turns']}{won}")
                return
        raise Failure(f"{self.name} did not end turn {turn} in {MOST_MESSAGES} answers.")

    def _tell_once(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            terminal.tell(message)


def _has_sat_out(why: Failure) -> bool:
    """Wait for a rate limit to pass. False for any other failure."""
    if wait := why.problem.get("retry_after"):
        terminal.tell(f"The server asks for a pause of {wait} seconds.")
        sleep(wait)
    return bool(wait)


@contextmanager
def _in_time() -> Iterator[None]:
    """Interrupt a bot that hangs. Windows has no such alarm."""

    def interrupt(*_: object) -> None:
        raise TimeoutError(f"it gave no answer in {THINKS_FOR} seconds")

    with ExitStack() as undo:
        if sys.platform != "win32":
            undo.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, interrupt))
            undo.callback(signal.setitimer, signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_REAL, THINKS_FOR)
        yield
