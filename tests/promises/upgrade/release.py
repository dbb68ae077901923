"""The source of a release, taken from git and run in processes of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

COMMIT = "b3edb1e"
_ROOT = Path(__file__).parents[3]
_PARTS = ("engine", "server", "cli")


class Release:
    @staticmethod
    def archive():
        """Its files as a tar, or None without git or its history."""
        command = ["git", "archive", COMMIT, *_PARTS, "tests/support"]
        found = shutil.which("git") and subprocess.run(command, cwd=_ROOT, capture_output=True)
        return found.stdout if found and found.returncode == 0 else None

    def __init__(self, archive, folder):
        self.folder = folder
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)

    def python(self, *words, status=0, **env):
        own = {name: value for name, value in os.environ.items() if "EXPACITY_" not in name}
        path = os.pathsep.join(str(self.folder / part) for part in ("", *_PARTS))
        done = subprocess.run(
            [sys.executable, *map(str, words)],
            cwd=self.folder,
            env=own | {"PYTHONPATH": path, **env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done
