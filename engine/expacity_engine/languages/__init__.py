"""The languages besides English. Each is a folder here, named by its code.

docs/languages.md says what a folder holds. English loads none of it, and so starts no slower.
"""

import re
from functools import cache, lru_cache
from pathlib import Path

from ..phrase import ENGLISH, Language

FOLDER = Path(__file__).parent
COMPILED = "compiled.json"


@cache
def codes() -> tuple[str, ...]:
    return ENGLISH.code, *sorted(file.parent.name for file in FOLDER.glob(f"*/{COMPILED}"))


def every_language() -> list[Language]:
    return [_load(code) for code in codes()]


@lru_cache(maxsize=64)
def find_language(tag: str | None) -> Language | None:
    """The language that a code such as `hu`, `hu-HU` or `hu_HU.UTF-8` names, if we have it."""
    code = re.split(r"[-_.@]", (tag or "").strip().lower(), maxsplit=1)[0]
    if code == ENGLISH.code:
        return ENGLISH
    return _load(code) if len(code) > 1 and code in codes() else None


def named_language(text: str) -> Language | None:
    """The same for what a person typed, which may be its name in any of our languages."""
    if found := find_language(text):
        return found
    every = every_language()
    code = next(filter(None, (each.language_called(text) for each in every)), None)
    return find_language(code)


@cache
def _load(code: str) -> Language:
    if code == ENGLISH.code:
        return ENGLISH
    from .translation import Translation

    return Translation(FOLDER / code)
