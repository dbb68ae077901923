"""Reading a list of people as people keep it. Pure: bytes go in, and names and addresses come out.

Whatever is left out or guessed is told in a remark, and what cannot be guessed is a `BadRoster`.
"""

from expacity_engine.phrase import Phrase

from . import texts
from .roster import MAX_BYTES, MAX_ROWS, BadRoster, Entry, Remark, Roster

__all__ = ["MAX_BYTES", "MAX_ROWS", "BadRoster", "Entry", "Remark", "Roster", "read_roster"]

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_roster(content: bytes, *, encoding: str | None = None, sheet: str | None = None) -> Roster:
    """The people in a CSV file, an xlsx workbook or pasted text. Look at its `faults` first."""
    if len(content) > MAX_BYTES:
        raise BadRoster(Phrase("a roster may have {most:,} bytes at most", most=MAX_BYTES))
    if content.startswith(_OLD_OFFICE):
        raise BadRoster(
            Phrase("this is an old Office file, or has a password; save it as plain xlsx or as CSV")
        )
    if content.startswith(_ZIP):
        from . import workbooks  # openpyxl takes 6 MB, and most servers never read a workbook.

        roster = workbooks.read(content, sheet)
    elif sheet:
        raise BadRoster(Phrase("only an xlsx file has sheets, and this is none"))
    else:
        roster = texts.read(content, encoding)
    if not roster.entries and not roster.faults:
        raise BadRoster(Phrase("there is no mail address in it; each person needs one"))
    return roster
