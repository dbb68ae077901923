"""One game at the prompt: what its screen shows, and the answers to what is typed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from expacity_engine.board import Row
from expacity_engine.phrase import Phrase, Text, Typed
from expacity_engine.wording import full_stop, outlook
from expacity_engine.wording.turns import by_turn, turn_in_brief

from .. import frames, panels, reports, screens, speech, terminal, turns
from ..api import Api
from ..commands import orders, talk
from ..commands.rules import rules_lines
from ..failures import Failure
from ..panels import Rank, panel
from ..session import Session
from ..terminal import Line, wrapped
from .words import SHORT_FORMS, WORDS

if TYPE_CHECKING:
    from expacity_engine.api_documents import PlanDoc, PlayedDoc, RemarkDoc, ViewDoc
    from expacity_engine.told import ToldEvent

_LOOK_BACK = 100
"""How many events are fetched for the news: more than a round of turns has."""
_REMARKS = 2


class Preview(NamedTuple):
    orders: str
    view: ViewDoc


class Sitting:
    """A `preview` is shown in place of the real position until the next line is typed.

    `turn` is the turn that the player came to play, so `Walk` can tell when it has passed.
    """

    def __init__(self, api: Api, game: str | None) -> None:
        self.session = Session(api, game)
        self.api, self.path = api, self.session.path()
        self.preview: Preview | None = None
        self.look()
        self.turn = self.view["turn"]

    def look(self) -> None:
        """Fetch the game, and what has been played and said since the player's last turn."""
        self._take(self.api.get(self.path))
        after = max(self.view["version"] - _LOOK_BACK, 0)
        events: list[ToldEvent] = self.api.get(f"{self.path}/events", after=after)["events"]
        seat = self.view["you"]["seat"] if self.view["you"] else None
        runs = [run for run in by_turn(events) if "seat" in run[0]]
        ended = [at for at, run in enumerate(runs, 1) if _is_finished_in_person(run, seat)]
        since = max(ended, default=0)
        unseen = [run for run in runs[since:] if run[0]["seat"] != seat or run[0]["by"] != "player"]
        self.news = [
            (Rank.NEWS, turn_in_brief(run)) for run in unseen[-len(self.view["players"]) :]
        ]
        if seat is not None:
            self.news += self._own_news(runs[since - 1][0]["time"] if since else "")

    def screen(self, height: int, said: list[Row], more: Text | None) -> list[Row]:
        if self.preview:
            ask = Phrase("This is a preview. 'yes' plays it, and Enter goes back.")
            to_do = [panel(Rank.VITAL, ask)]
            return frames.frame(self.preview.view, height, to_do, said=said, more=more)
        to_do = list(panels.to_do(self.view, self.legal))
        return frames.frame(self.view, height, to_do, news=self.news, said=said, more=more)

    def play(self, text: str) -> list[Line]:
        """Raises `Failure`, after catching up with whatever has happened."""
        try:
            answer = turns.send(self.session, text, version=self.view["version"], is_quiet=True)
        except Failure as failure:
            if turns.what_stands(failure) or failure.problem.get("status") == 409:
                self.look()
            if failure.problem.get("code") == "stale":
                failure.phrase = Phrase("The game has moved on, so that was not played.")
            raise
        self._take(answer["view"])
        if not turns.is_my_turn(self.view) or len({e.get("seat") for e in answer["events"]}) > 1:
            self.look()
        return [*wrapped([self._told(answer)], "  ")]

    def answer(self, word: str, rest: str, room: int) -> Iterable[Line]:
        """For one of `WORDS` that stays within this game. `room` is the lines beside the map."""
        match word:
            case "hint":
                return self._hints(room)
            case "auto":
                return self._auto(rest or "1")
            case "preview":
                return self._preview(rest)
            case "board":
                self.look()
                return screens.whole(self.view)
            case "legal":
                return wrapped(reports.options(self.legal) or screens.standing(self.view), "  ")
            case "log":
                return reports.log(self._get("events"), len(self.view["players"]) + 1)
            case "talk":
                return self._talk(rest)
            case "notes":
                return self._notes(rest)
            case "plan":
                return self._plan(rest)
            case "cards":
                return reports.cards(self._get("cards"))
            case "rules":
                return rules_lines()
            case _:
                return [
                    *terminal.table(((Typed(it), WORDS[it]) for it in WORDS), "  "),
                    *wrapped([SHORT_FORMS]),
                ]

    def _take(self, view: ViewDoc) -> None:
        self.view = view
        speech.follow_game(view)
        self.legal: list[str] = self._get("legal")["orders"] if turns.is_my_turn(view) else []

    def _own_news(self, since: str) -> Iterator[tuple[Rank, Text]]:
        you = self.view["you"]
        remarks: list[RemarkDoc] = self._get("talk")["talk"]
        new = [it for it in remarks if you and it["name"] != you["name"] and it["time"] >= since]
        for it in new[-_REMARKS:]:
            yield Rank.TALK, Phrase("{name}: “{text}”", name=it["name"], text=it["text"])
        if note := self._get("note")["text"]:
            yield Rank.TALK, Phrase("Your notes: {text}", text=" · ".join(note.splitlines()))
        if lapsed := self._get("plan").get("lapsed"):
            yield Rank.NEWS, lapsed

    def _told(self, answer: PlayedDoc) -> Text:
        own = next(iter(by_turn(answer["events"])), [])
        if len(own) > 1:
            return turn_in_brief(own)
        return full_stop(own[0]["text"]) if own else Phrase("Nothing changed.")

    def _hints(self, room: int) -> list[Line]:
        """As many as leave the map in view, and at least one."""
        lines: list[Line] = []
        for number, hint in enumerate(turns.hints(self.session)["hints"], 1):
            why = reports.why_hinted(hint)
            typed = wrapped([f"auto {number}: {hint.get('typed', hint['orders'])}"], "  ")
            more: list[Line] = [*map(terminal.heading, typed), *wrapped([why], "  ", first="  ")]
            if lines and len(lines) + len(more) > room:
                break
            lines += more
        return lines

    def _auto(self, number: str) -> list[Line]:
        hints = {str(at): it for at, it in enumerate(turns.hints(self.session)["hints"], 1)}
        if number not in hints:
            raise Failure(Phrase("Write 'auto', or add a number up to {n}.", n=len(hints)))
        return self.play(hints[number]["orders"])

    def _preview(self, text: str) -> list[Line]:
        answer = turns.send(self.session, text, dry_run=True, whole_turn=True)
        view, effects = answer["view"], answer["effects"]
        self.preview = Preview(text, view)
        sentences = [*outlook.changes(effects), outlook.total(effects, view), outlook.forgone(view)]
        return [*wrapped(map(full_stop, filter(None, sentences)), "  ")]

    def _talk(self, text: str) -> Iterable[Line]:
        if text:
            self.api.send("POST", f"{self.path}/talk", {"text": text})
            return [Phrase("Said at the table of {game}.", game=self.view["id"])]
        return talk.remarks(self._get("talk")) or [talk.SILENCE]

    def _notes(self, text: str) -> Iterable[Line]:
        path = f"{self.path}/note"
        if text:
            self.api.send("POST", path, {"text": text})
            return [Phrase("Added to your notes on {game}.", game=self.view["id"])]
        return wrapped(self.api.get(path)["text"].splitlines() or [talk.NO_NOTES])

    def _plan(self, text: str) -> Iterable[Line]:
        path, (first, _, rest) = f"{self.path}/plan", text.strip().partition(" ")
        plan: PlanDoc
        first = terminal.language.read_setting(first)
        if first in ("clear", "--clear") and not rest:
            plan = self.api.send("DELETE", path)
        elif first:
            guard = first in ("guarded", "--guard")
            plan = self.api.send("POST", path, {"orders": rest if guard else text, "guard": guard})
        else:
            plan = self.api.get(path)
        return wrapped(
            [*filter(None, [plan.get("typed") or plan["orders"]]), *orders.about_plan(plan)], "  "
        )

    def _get(self, what: str) -> Any:
        return self.api.get(f"{self.path}/{what}")


def _is_finished_in_person(run: list[ToldEvent], seat: int | None) -> bool:
    """Whether the player ended this turn themselves, even if its last `keep` is still open."""
    is_own = run[0]["seat"] == seat
    return is_own and any(it["type"] == "ended" and it["by"] == "player" for it in run)
