"""The interactive prompt, which also teaches each step the first time that it comes up."""

from contextlib import suppress

from . import reports, screens, terminal, turns
from .api import Json
from .commands.rules import rules
from .failures import Failure
from .session import Session

WORDS = {
    "hint": "the adviser's best turns",
    "auto": "play the best of them",
    "preview": "try the orders that follow, as in 'preview zone R N1; build N1'",
    "board": "the city, your hand and the scores",
    "legal": "every order that is open to you",
    "log": "the last few turns",
    "cards": "modifiers, goals and contracts",
    "rules": "the rules",
    "help": "this list",
    "quit": "leave; the game is kept",
}
LESSONS = {
    "zoning": "A turn starts with a tile. Lay one from your hand on a free place. R is a lot for a"
    " home and C one for an office. Any other tile changes what its neighbours score.",
    "construction": "Now three actions. 'build PLACE' puts a block on an empty lot, or on your own"
    " unfinished building, one block a turn on each. 'take' adds a block to your supply.",
    "completion": "A roof finishes a building and scores (1 + modifiers next to it - empty lots"
    " next to it) × floors. A home can have one at any height, an office from 4 floors. Each roof"
    " lets your next building of that kind rise one floor higher.",
    "contract": "Each roof draws two contracts, and you keep one. When its condition holds, 'claim"
    " all' scores it. A draw is the one thing that 'undo' cannot take back.",
    "planning": "Last, keep one of two tiles. Once you know the steps, you can type a whole turn on"
    " one line, with ';' between the orders.",
}


class Prompt:
    """One sitting at one game. `seen` is the version up to which the player has been told."""

    def __init__(self, session: Session, *, teach: bool = False) -> None:
        self.session, self.api, self.path = session, session.api, session.path()
        self.lessons = dict(LESSONS) if teach else {}
        self.view = self.api.get(self.path)
        self.seen: int = self.view["version"]
        self.legal: list[str] = []

    def run(self) -> bool:
        """Play until the game is over, which gives True, or the player leaves."""
        self._complete_with_tab()
        try:
            self._await_turn()
            while not turns.is_over(self.view):
                line = input(f"{terminal.printable(self.view['phase'])}> ")
                line = line.strip().removeprefix("expacity ")
                if line.lower() in ("quit", "exit", "q"):
                    return False
                self._answer(line)
        except (EOFError, KeyboardInterrupt):
            terminal.say("")
            return False
        return True

    def _answer(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        try:
            match word.lower():
                case "":
                    terminal.say(*screens.situation(self.view))
                case "help" | "?":
                    terminal.say(
                        "Type orders, or one of these:", *terminal.table(WORDS.items(), "  ")
                    )
                case "board":
                    self._await_turn()
                case "hint":
                    terminal.say(*reports.hints(self._get("hint")), "'auto' plays the first.")
                case "auto":
                    self._play(self._get("hint")["hints"][0]["orders"])
                case "preview":
                    terminal.say(*reports.previewed(turns.send(self.session, rest, dry_run=True)))
                case "legal":
                    terminal.say(*terminal.wrapped(reports.options(self.legal), "  "))
                case "log":
                    terminal.say(*reports.log(self._get("events"), len(self.view["players"]) + 1))
                case "cards":
                    terminal.say(*reports.cards(self._get("cards")))
                case "rules":
                    rules()
                case _:
                    self._play(line)
        except Failure as failure:
            terminal.tell(str(failure))
            self._recover(failure.problem)

    def _play(self, orders: str) -> None:
        answer = turns.send(self.session, orders, version=self.view["version"])
        self.view, self.seen = answer["view"], answer["view"]["version"]
        if not turns.is_my_turn(self.view):
            terminal.say(*reports.happened(answer))
            self._await_turn()
            return
        if any(event["type"] in ("zoned", "built", "undone") for event in answer["events"]):
            terminal.say("", *screens.city(self.view), "")
        terminal.say(*reports.played(answer))
        self._lead_on()

    def _recover(self, problem: Json) -> None:
        """Catch up with a game that a refused message, or someone else, has moved on."""
        if "view" in problem:
            self.view, self.seen = problem["view"], problem["view"]["version"]
        if problem.get("code") in ("stale", "not-your-turn") or not turns.is_my_turn(self.view):
            self._await_turn()
        elif "view" in problem:
            self._lead_on()
        elif problem.get("code") == "unreadable":
            terminal.tell("'help' lists what else you can type.")

    def _await_turn(self) -> None:
        self.view = self.api.get(self.path)
        if not turns.is_my_turn(self.view) and not turns.is_over(self.view):
            terminal.tell(*screens.standing(self.view), "Waiting; Ctrl-C leaves.")
            self.view = turns.await_turn(self.session)
        news = reports.happened(self.api.get(f"{self.path}/events", after=self.seen))
        self.seen = self.view["version"]
        terminal.say("", *screens.whole(self.view, news))
        self._lead_on()

    def _lead_on(self) -> None:
        if not turns.is_my_turn(self.view):
            return
        self.legal = self._get("legal")["orders"]
        step = "contract" if self.view["you"]["offered"] else self.view["phase"]
        if step == "construction":
            terminal.say(*terminal.wrapped([f"Open to you: {', '.join(self.legal)}."], "  "))
        if lesson := self.lessons.pop(step, None):
            terminal.say("", *map(terminal.heading, terminal.wrapped([lesson])))
            if step == "zoning":
                terminal.say("Type 'hint' for advice, 'help' for more, or 'quit'.")

    def _get(self, what: str) -> Json:
        return self.api.get(f"{self.path}/{what}")

    def _complete_with_tab(self) -> None:
        def complete(typed: str, index: int) -> str | None:
            start = typed.lstrip().lower()
            found = [each for each in (*self.legal, *WORDS) if each.lower().startswith(start)]
            return found[index] if index < len(found) else None

        with suppress(ImportError):  # Windows has no readline.
            import readline

            readline.set_completer(complete)
            readline.set_completer_delims(";,")
            is_libedit = "libedit" in (readline.__doc__ or "")
            readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")
