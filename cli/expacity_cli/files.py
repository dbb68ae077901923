"""Reading files as editors save them, and writing files that only their owner may read."""

import codecs
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from expacity_engine.phrase import Phrase, Text

from .failures import Failure, WrongUsage

MAX_TEXT_BYTES = 200_000
RETRY_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)

_IN_USE = (5, 32, 145)
"""Windows' errors for access denied, a sharing violation, and a folder that is not yet empty."""
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def called(name: str) -> Text:
    """What to call a file at the start of a sentence."""
    return Phrase("Standard input") if name == "-" else name


def read_bytes(name: str, limit: int) -> bytes:
    """A file's content, or that of standard input for `-`."""
    try:
        with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:  # Worded apart so that it is translated: `strerror` is English.
        raise WrongUsage(
            Phrase("Cannot read {file}: No such file or directory.", file=name)
        ) from None
    except OSError as error:
        raise WrongUsage(
            Phrase("Cannot read {file}: {why}.", file=name, why=error.strerror)
        ) from None
    if len(content) > limit:
        raise Failure(
            Phrase(
                "{file} has more than {limit:,} bytes. Is it the right file?",
                file=called(name),
                limit=limit,
            )
        )
    return content


def read_text(name: str) -> str:
    """A text file in UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    content = read_bytes(name, MAX_TEXT_BYTES)
    for encoding in _encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise Failure(
        Phrase("{file} is not a text file. Save it as plain text, in UTF-8.", file=called(name))
    )


def read_rule_set(name: str | None) -> str | None:
    """For `--rules`, if given: a file's text, or the name of a set that comes with the game."""
    if name is None:
        return None
    from expacity_engine.rulebook import SHIPPED

    is_name = name.lower() in SHIPPED and not os.path.isfile(name)
    return name.lower() if is_name else read_text(name)


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, so that it is never half written or open to others."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(text.encode())
    try:
        once_closed(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)


def once_closed(change: Callable[[], object]) -> None:
    """Replace or delete files. Windows refuses that for as long as any process has one open."""
    for pause in RETRY_PAUSES:
        try:
            change()
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    change()


def _encodings(content: bytes) -> list[str]:
    if marked := [encoding for mark, encoding in _MARKS.items() if content.startswith(mark)]:
        return marked[:1]
    if b"\0" in content:
        return ["utf-16-be" if content[::2].count(0) > content[1::2].count(0) else "utf-16-le"]
    return ["utf-8-sig", "cp1252"]
