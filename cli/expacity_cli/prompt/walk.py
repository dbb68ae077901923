"""The prompt's loop, which goes from each game that waits to the next."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from expacity_engine.grammar import USAGE
from expacity_engine.phases import PHASE_NAMES
from expacity_engine.phrase import Joined, Phrase, Plural, Text
from expacity_engine.wording.position import who_won

from .. import frames, screens, terminal, turns
from ..api import Api
from ..commands.views import listing
from ..failures import Failure
from ..main import is_command
from ..session import RUNNING, Session, bounce_warning, longest_waiting, nothing_waits
from ..terminal import Line, rows_of, wrapped
from . import words
from .keyboard import Keyboard
from .lessons import LESSONS
from .sitting import Sitting

if TYPE_CHECKING:
    from expacity_engine.api_documents import GamesDoc

_ALWAYS_WITH_THE_MAP = (None, "hint", "auto", "preview")


class _Over(Exception):
    """There is no more to play."""


class Walk:
    """With a game named in the session it stays in that one, unless it `leaves_when_done`.

    Otherwise each finished turn leads to the game that has waited longest. When none waits, it
    leaves or, with the prompt still open, watches for the next turn.
    """

    def __init__(self, session: Session, *, leaves_when_done: bool = False, teach: bool = False):
        self.session, self.api = session, session.api
        self.keyboard = Keyboard(self._completions)
        self.leaves_when_done = leaves_when_done
        self.is_pinned = session.game is not None and not leaves_when_done
        self.lessons = dict(LESSONS) if teach else {}
        self.skipped: set[str] = set()
        self._no_news_at: object = None
        self.said: list[Line] = []
        self.is_drawn = False
        self.listed: GamesDoc = {"games": [], "timezone": "UTC", "bounce": None}
        self.results: dict[str, Phrase] = {}
        """The results of games that ended off the screen, kept until they have been shown."""
        self.shown: str | None = None

    def run(self) -> bool:
        """Play until the player leaves, which gives False, or there is no more to play."""
        try:
            self._begin()
            with closing(Api(self.api.server, self.api.token).impatient(5)) as self.lookout:
                while self._take_a_line():
                    pass
        except _Over:
            return True
        except (EOFError, KeyboardInterrupt):
            pass
        return False

    def _begin(self) -> None:
        self._list()
        self.said = [*wrapped(bounce_warning(self.listed))]
        running = [game["id"] for game in self.listed["games"] if RUNNING(game)]
        if self.session.game is None:
            first = self._waiting() or ([] if self.leaves_when_done else running)
            self.session.game = first[0] if first else None
        if self.session.game is None and self.leaves_when_done:
            self._leave()
        self.sitting = Sitting(self.api, self.session.game)
        self._move_on_if_over()

    def _take_a_line(self) -> bool:
        """Draw the screen, read one line and answer it. False if the player quits."""
        view = self.sitting.view
        is_mine = turns.is_my_turn(view)
        if not self.is_drawn:
            self._draw()
        label = PHASE_NAMES[view["phase"]] if is_mine else Phrase("waiting")
        line = self.keyboard.read(terminal.words(label), None if is_mine else self._has_news)
        preview, self.sitting.preview, self.is_drawn = self.sitting.preview, None, False
        try:
            if line is None or not line.strip():
                self._catch_up(was_mine=is_mine)
                return True
            word, rest = words.split(line, view)
            if word == "quit":
                return False
            if word == "yes" and (rest or not preview):
                raise Failure(Phrase("'yes', by itself, plays the preview that is on the screen."))
            if word == "yes" and preview:
                word, rest = None, preview.orders
            self._answer(word, rest)
            if is_mine and word != "next":
                self._move_on()
        except Failure as failure:
            self.said = [*wrapped(terminal.words(failure.phrase).split("\n"), "  ")]
            if failure.problem.get("code") == "unreadable":
                self.said += [_way_on(line or "")]
        return True

    def _answer(self, word: str | None, rest: str) -> None:
        room = frames.spare_lines(self.sitting.view, terminal.height() - 1)
        lines: Iterable[Line]
        if word is None:
            lines = self.sitting.play(rest)
        elif word == "games":
            lines = listing(self._list())
        elif word == "next":
            lines = self._go_on(rest)
        else:
            lines = self.sitting.answer(word, rest, room)
        self.said = list(lines)
        if word == "board" or (len(self.said) > room and word not in _ALWAYS_WITH_THE_MAP):
            terminal.say(*self.said, Phrase("(Enter brings the map back.)"))
            self.said, self.is_drawn = [], True

    def _draw(self) -> None:
        view, said = self.sitting.view, self.said
        step = "contract" if view["you"] and view["you"]["offered"] else view["phase"]
        if turns.is_my_turn(view) and (lesson := self.lessons.pop(step, None)):
            said = [*said, *map(terminal.heading, wrapped([lesson]))]
        if self.shown not in (None, view["id"]) and self.keyboard.drop_what_is_typed_ahead():
            said = [*said, Phrase("This is another game, so what you typed ahead was dropped.")]
        said, self.shown = [*self._results(), *said], view["id"]
        others = len([game for game in self._waiting() if game != view["id"]])
        more = Plural("{n} more game waits", "{n} more games wait", others) if others else None
        self.keyboard.clear()
        terminal.say(*self.sitting.screen(terminal.height() - 1, rows_of(said), more))

    def _catch_up(self, *, was_mine: bool) -> None:
        self.said = []
        self.sitting.look()
        if was_mine or self.is_pinned or turns.is_over(self.sitting.view):
            self._move_on()
        else:
            self._open_next()

    def _move_on(self) -> None:
        """Go to the next game once the player's turn has passed, even if their next has come."""
        view = self.sitting.view
        has_passed = not turns.is_my_turn(view) or self.sitting.turn != view["turn"]
        self.sitting.turn = view["turn"]
        if self._move_on_if_over() or self.is_pinned or not has_passed:
            return
        if not self._open_next() and self.leaves_when_done:
            self._leave()

    def _move_on_if_over(self) -> bool:
        if not turns.is_over(self.sitting.view):
            return False
        terminal.say("", *screens.whole(self.sitting.view))
        self.said = []
        self._list()
        self.results.pop(self.sitting.view["id"], None)
        if self.is_pinned or not self._waiting():
            raise _Over
        label = terminal.words(Phrase("Enter for the next game"))
        while (line := self.keyboard.read(label)) is None or line.strip():
            with suppress(Failure):  # The start of several words is not 'quit'.
                if line and words.split(line, self.sitting.view)[0] == "quit":
                    raise _Over
            terminal.say(*[Phrase("This game is over, so that did nothing.")] * bool(line))
        return self._open_next()

    def _go_on(self, named: str) -> list[Line]:
        """The word `next`. A game that is left in mid-turn is not come back to unasked."""
        here, self.said = self.sitting.view["id"], []
        if named:
            self.sitting = Sitting(self.api, named)
            self.skipped.discard(self.sitting.view["id"])
            return []
        self._list()
        others = [game for game in longest_waiting(self.listed) if game != here]
        if not others:
            return [Phrase("No other game waits for you.")]
        if turns.is_my_turn(self.sitting.view):
            self.skipped.add(here)
        self.sitting = Sitting(self.api, min(others, key=lambda game: game in self.skipped))
        self.skipped.discard(self.sitting.view["id"])
        self.is_pinned = False
        return []

    def _open_next(self) -> bool:
        """Turn to the game that has waited longest. False if none waits."""
        self._list()
        if not (waiting := self._waiting()):
            return False
        here = self.sitting.view["id"]
        if waiting[0] != here:
            self.said = self._with_its_game(self.said)
            self.sitting = Sitting(self.api, waiting[0])
        elif not turns.is_my_turn(self.sitting.view):
            self.sitting.look()
        return True

    def _with_its_game(self, said: list[Line]) -> list[Line]:
        """What was said of the game that is being left."""
        text = " ".join(span.text.strip() for row in rows_of(said) for span in row)
        done: Text = Joined(": ", [Phrase("Played in {game}", game=self.sitting.view["id"]), text])
        return [*wrapped([done], "  ")] if said else []

    def _leave(self) -> None:
        terminal.say(*self.said, *self._results())
        terminal.tell(*nothing_waits(self.listed))
        raise _Over

    def _list(self) -> GamesDoc:
        running = {game["id"] for game in self.listed["games"] if RUNNING(game)}
        if self.api.token:  # A public game can be watched without.
            self.listed = self.api.get("/games")
        for game in self.listed["games"]:
            if game["id"] in running and turns.is_over(game):
                self.results[game["id"]] = Phrase(
                    "{game} is over, and {who_won}.",
                    game=game["id"],
                    who_won=who_won(game["winners"]),
                )
        return self.listed

    def _results(self) -> list[Line]:
        untold, self.results = self.results, {}
        return [*wrapped(untold.values(), "  ")]

    def _waiting(self) -> list[str]:
        return [game for game in longest_waiting(self.listed) if game not in self.skipped]

    def _has_news(self) -> bool:
        """Runs beside the keyboard. A server that is away for a while is no reason to stop."""
        shown = self.sitting.view
        pulse = turns.pulse(self.lookout) if shown["you"] else None
        now = pulse, shown["id"], shown["version"], frozenset(self.skipped)
        if pulse and now == self._no_news_at:
            return False
        with suppress(Failure):
            if self.lookout.get(f"/games/{shown['id']}")["version"] != shown["version"]:
                return True
            others = [] if self.is_pinned else longest_waiting(self.lookout.get("/games"))
            if not self.skipped.issuperset(others):
                return True
            self._no_news_at = now
        return False

    def _completions(self, text: str) -> list[str]:
        games = [game["id"] for game in self.listed["games"]]
        return words.completions(text, self.sitting.view, games)


def _way_on(line: str) -> Phrase:
    word = line.removeprefix("expacity ").strip().partition(" ")[0].lower()
    if is_command(word) and word not in (*USAGE, *words.WORDS):
        return Phrase("For that, 'quit' and run 'expacity {command}'.", command=word)
    return Phrase("'help' lists what else you can type.")
