"""Finding the people in rows of cells, with or without a header."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from expacity_engine.errors import excerpt
from expacity_engine.phrase import Listed, Phrase, Plural

from . import cells, headers
from .roster import BadRoster, Roster

Row = Sequence[str]
Table = Mapping[int, Row]
"""The rows that hold anything, by their numbers."""

HEADER_WITHIN = 30
"""Rows from the top."""

_NONE = re.compile(r"[\W\d]*|n/?a|none|no e-?mail|null|nincs", re.IGNORECASE)
"""In the column of addresses: what stands for having none, and a count below the list."""
_NO_RESULT = re.compile(r"=.+|#[A-Z/0]+[!?]|#N/A")
_NAME = re.compile(r"[^\W\d_][^\d@:/!?]{0,60}")


def read(table: Table) -> Roster:
    roster, top = Roster(), header_row(table)
    header = table.get(top, ())
    body = {number: row for number, row in table.items() if number > top and row != header}
    for number, row in table.items():
        if number < top:
            roster.leave_out(number, _text(row), Phrase("it stands above the header"))
    addresses = _address_columns(header, body)
    if not addresses:
        return roster
    ways = headers.name_columns(header) or _guess_name_columns(roster, body, addresses[0])
    for number, row in body.items():
        names = ([_cell(row, column) for column in way] for way in ways)
        given = [cell for column in addresses if not _NONE.fullmatch(cell := _cell(row, column))]
        if given and (header or cells.is_meant_as_address(given[0]) or roster.entries):
            _take(roster, number, next(filter(any, names), []), given)
        elif stray := next(filter(cells.is_address, row), None):
            astray = Phrase("'{text}' is not in the column of addresses", text=excerpt(stray))
            roster.fault(number, astray)
            continue
        else:
            roster.leave_out(number, _text(row))
            continue
        _tell_of_more(roster, number, row)
    return roster


def header_row(table: Table) -> int:
    """The number of the row that names most columns, or 0.

    Below the first address, it must name at least two, and more than any row above.
    """
    best, most, least = 0, 0, 1
    for number, row in list(table.items())[:HEADER_WITHIN]:
        if any(map(cells.is_address, row)):
            least = max(most + 1, 2)
        elif (known := len(headers.roles(row))) >= max(most, least):
            best, most = number, known
    return best


def _take(roster: Roster, number: int, names: Row, given: Row) -> None:
    if broken := next(filter(_NO_RESULT.fullmatch, [*names, given[0]]), None):
        why = Phrase(
            "'{text}' is a formula with no result; mend it in a spreadsheet program, and save",
            text=excerpt(broken),
        )
        roster.fault(number, why)
        return
    beside, addresses = cells.split(given[0])
    name = " ".join(part for cell in names if (part := cells.split(cell)[0]))
    roster.add(number, name or beside, addresses[0] if addresses else given[0])


def _tell_of_more(roster: Roster, number: int, row: Row) -> None:
    if roster.entries and (entry := roster.entries[-1]).row == number:
        found = dict.fromkeys(it.lower() for cell in row for it in cells.addresses_in(cell))
        if len(found) > 1:
            others = ", ".join(it for it in found if it != entry.address)
            roster.note(
                number,
                Phrase(
                    "{address} is used, and not {others}",
                    address=entry.address,
                    others=excerpt(others, 120),
                ),
            )


def _address_columns(header: Row, body: Table) -> list[int]:
    """Those that the header names, unless the addresses are plainly elsewhere."""
    counts = Counter(
        column for row in body.values() for column, it in enumerate(row) if cells.is_address(it)
    )
    named = headers.address_columns(header)
    if named and (not counts or counts.keys() & set(named)):
        return named
    return [column for column, _ in counts.most_common(1)]


def _guess_name_columns(roster: Roster, body: Table, address: int) -> list[list[int]]:
    """Whole names, or first and last side by side. Those left of the address come first."""
    rows = [row for row in body.values() if cells.is_address(_cell(row, address))]
    if any(cells.split(row[address])[0] for row in rows):
        return []
    columns = {
        column: texts
        for column in range(max(map(len, rows), default=0))
        if _are_names(texts := [_cell(row, column) for row in rows])
    }
    chosen = [column for column in columns if column < address] or list(columns)
    if whole := [it for it in chosen if _most([" " in text for text in columns[it]])]:
        chosen = whole[:1]
    elif len(chosen) > 2:
        raise BadRoster(
            Phrase(
                "columns {columns} could all hold names; put a header on top, with 'Name' or"
                " with 'First name' and 'Last name'",
                columns=_numbers(chosen),
            )
        )
    elif chosen[1:] and chosen[1] != chosen[0] + 1:
        chosen = chosen[:1]
    if len(columns) > 1:
        guess = Plural(
            "no header says where the names are, so they are taken from column {columns}",
            "no header says where the names are, so they are taken from columns {columns}",
            len(chosen),
            columns=_numbers(chosen),
        )
        roster.note(0, guess)
    return [chosen]


def _are_names(texts: Row) -> bool:
    """Not numbers, and not one word for all, such as 'paid'."""
    names = [text for text in texts if _NAME.fullmatch(text)]
    is_alike = len(names) > 2 and len(set(names)) == 1
    return 2 * len(names) >= len(texts) and not is_alike


def _most(answers: list[bool]) -> bool:
    return 2 * sum(answers) >= len(answers)


def _numbers(columns: list[int]) -> Phrase:
    return Listed(str(column + 1) for column in columns[:10])


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _text(row: Row) -> str:
    return " ".join(filter(None, row))
