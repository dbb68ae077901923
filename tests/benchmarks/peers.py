"""The peers, installed on first use into a cache folder outside the repository."""

import subprocess
import sys
from importlib import import_module

from platformdirs import user_cache_path

from tests.promises.upgrade.release import COMMIT

PYTHON = {"chess": "2.0.0", "eventsourcing": "9.5.6"}
NODE = ("boardgame.io@0.50.2", "bgio-postgres@1.0.16", "node-persist@3.1.0")
"""Later versions of node-persist hold each write back for up to a second."""

CACHE = user_cache_path("expacity-benchmarks")


def python_module(name):
    package = name.partition(".")[0]
    pinned = f"{package}=={PYTHON[package]}"
    folder = CACHE / pinned
    _once(folder, sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, pinned)
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    return import_module(name)


def node_modules():
    folder = CACHE / "+".join(NODE)
    flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
    _once(folder, "npm", "install", "--prefix", folder, *flags, *NODE)
    return folder / "node_modules"


def release(repository):
    """A folder with the release, installed from git, and its benchmarks. It has our libraries."""
    folder = CACHE / f"expacity-{COMMIT}"
    source = f"git+{repository.as_uri()}@{COMMIT}"
    _once(
        folder,
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--target",
        folder,
        source,
    )
    tests = subprocess.check_output(["git", "archive", COMMIT, "tests"], cwd=repository)
    subprocess.run(["tar", "-x"], input=tests, cwd=folder, check=True)
    return folder


def _once(folder, *command):
    done = folder / "installed"
    if not done.exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(command, check=True, stdout=sys.stderr)
        done.touch()
