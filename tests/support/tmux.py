"""A real terminal, whose screen a test can read: tmux, on a socket of its own."""

import os
import shlex
import subprocess
import tempfile

from tests.support.processes import EXPACITY, until


class Tmux:
    """One window in which `expacity` runs. `keys` counts what was pressed."""

    def __init__(self, arguments, env, columns=80, lines=24):
        self.folder = tempfile.TemporaryDirectory()  # A socket's path must be short.
        self.keys, self.env = 0, os.environ | {"LC_ALL": "C.UTF-8"} | env
        for name in ("COLUMNS", "LINES", "TMUX"):
            self.env.pop(name, None)
        # `cat` keeps the window open, whatever keys come after the program's end.
        command = f"{shlex.quote(EXPACITY)} {arguments}; echo exit $?; cat >/dev/null"
        self._run("new-session", "-d", "-x", str(columns), "-y", str(lines), "sh", "-c", command)

    def close(self):
        self._run("kill-server")
        self.folder.cleanup()

    @property
    def screen(self):
        return self._run("capture-pane", "-p").rstrip()

    def wait_for(self, *texts):
        """The screen, once it has these texts and ends in the last."""

        def is_there():
            screen = self.screen
            return screen.endswith(texts[-1]) and all(text in screen for text in texts) and screen

        try:
            return until(is_there)
        except AssertionError:
            raise AssertionError(f"{texts} never came:\n{self.screen}") from None

    def type(self, text, *keys):
        self.keys += len(text) + len(keys)
        if text:
            self._run(
                "send-keys", "-l", "--", text.replace(";", "\\;") if text[-1] == ";" else text
            )
        if keys:
            self._run("send-keys", *keys)

    def _run(self, *words):
        command = ["tmux", "-u", "-f", os.devnull, "-S", f"{self.folder.name}/socket", *words]
        return subprocess.run(
            command, env=self.env, check=True, capture_output=True, encoding="utf-8"
        ).stdout
