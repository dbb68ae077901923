"""Reading a line, with history and Tab, while a watch is kept on the server."""

import asyncio
import re
import shutil
from collections.abc import Callable, Iterable
from itertools import repeat
from os.path import commonprefix

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.filters import Condition
from prompt_toolkit.input.typeahead import get_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.utils import is_dumb_terminal

from .. import terminal, turns

_LAST_WORD = re.compile(r"[^\s;,]*$")
_RESIZE_PAUSE = 0.3


class Keyboard:
    """`complete` gives the words that could replace the last of the text before the cursor.

    Tab steps through them, and they are listed on the same line: a menu would push the map away.
    """

    def __init__(self, complete: Callable[[str], list[str]]) -> None:
        self.complete, self.label = complete, ""
        self.choices: list[str] = []
        self.offered_for: str | None = None
        keys = KeyBindings()
        keys.add("tab")(self._tab)
        has_text = Condition(lambda: bool(self.session.default_buffer.text))
        keys.add("c-c", filter=has_text)(lambda event: event.current_buffer.reset())
        self.session: PromptSession[str | None] = PromptSession(
            key_bindings=keys, rprompt=self._listed
        )
        self.output = self.session.output
        if hasattr(self.output, "enable_cpr"):
            self.output.enable_cpr = False  # Asking where the cursor is only serves menus.

    def clear(self) -> None:
        if is_dumb_terminal():
            terminal.say("")
            return
        self.output.erase_screen()
        self.output.cursor_goto(0, 0)
        self.output.flush()

    def drop_what_is_typed_ahead(self) -> bool:
        """True if that was more than a spare Enter."""
        keyboard = self.session.input
        with keyboard.raw_mode():
            dropped = get_typeahead(keyboard)
            while keys := keyboard.read_keys():
                dropped += keys
        return any(key.data.strip() for key in dropped)

    def read(self, label: str, has_news: Callable[[], bool] | None = None) -> str | None:
        """A line, or None after news or a resize while nothing is typed. Raises as `input` does."""
        self.label, self.offered_for = f"{label}> ", None
        return asyncio.run(self._read(has_news))

    async def _read(self, has_news: Callable[[], bool] | None) -> str | None:
        size = shutil.get_terminal_size()
        watches = [self._watch(lambda: shutil.get_terminal_size() != size, repeat(_RESIZE_PAUSE))]
        watches += [self._watch(has_news, turns.pauses())] if has_news else []
        tasks = [asyncio.create_task(watch) for watch in watches]
        try:
            return await self.session.prompt_async(self.label)
        finally:
            for task in tasks:
                task.cancel()

    async def _watch(self, has_news: Callable[[], bool], pauses: Iterable[float]) -> None:
        for pause in pauses:
            await asyncio.sleep(pause)
            is_due = await asyncio.to_thread(has_news)
            if is_due and not self.session.default_buffer.text and not get_app().is_done:
                get_app().exit(result=None)
                return

    def _tab(self, event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        before = buffer.document.text_before_cursor
        begun = "".join(_LAST_WORD.findall(before))
        if before == self.offered_for and self.choices:
            if begun == self.choices[0]:
                self.choices = [*self.choices[1:], begun]
            word = self.choices[0]
        else:
            self.choices = self.complete(before)
            word = max(commonprefix(self.choices), begun, key=len)  # noqa: RUF071
        if len(self.choices) == 1:
            word, self.choices = f"{self.choices[0]} ", []
        buffer.delete_before_cursor(len(begun))
        buffer.insert_text(word)
        self.offered_for = buffer.document.text_before_cursor

    def _listed(self) -> str:
        document = self.session.default_buffer.document
        listed = " ".join(self.choices) if document.text_before_cursor == self.offered_for else ""
        room = max(terminal.width() - len(self.label) - len(document.text) - 2, 0)
        return listed if len(listed) <= room else listed[:room].rpartition(" ")[0]
