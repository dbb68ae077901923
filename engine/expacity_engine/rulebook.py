"""Reading and writing rule sets: TOML for people, plain data for the log."""

import json
import re
import tomllib
from dataclasses import MISSING, fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from .cards import (
    CITY_HALL,
    COMMERCIAL,
    LOTS,
    NEIGHBOUR_KINDS,
    Contract,
    Goal,
    Modifier,
    Need,
    Pieces,
    RuleSet,
)
from .errors import BadRules, about, did_you_mean, excerpt
from .limits import LOWEST_ROOF, MAX_UNFINISHED, TALLEST_HOME
from .phrase import ENGLISH, Joined, Language, Phrase, Text
from .places import read_place

MAX_TOML = 48_000
MAX_TILES = 120
MAX_SEATS = 4
SHIPPED = ("standard", "short")
"""The rule sets that can be asked for by name."""

_ID = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_MAX_ID = 24
_MAX_DOTS = 40
_RESERVED = {*LOTS, CITY_HALL, *NEIGHBOUR_KINDS, "r", "c", "home", "office", "all", "best", "or"}
_MOST_ENTRIES = {"modifiers": 24, "contracts": 150, "goals": 20}
_RANGES = {
    Pieces: {
        "residential": (0, MAX_TILES),
        "commercial": (0, MAX_TILES),
        "supply": (0, 200),
        "reserve": (0, 200),
        "hand": (1, 5),
        "goals": (0, 6),
    },
    Modifier: {"tiles": (1, MAX_TILES), "residential": (-9, 9), "commercial": (-9, 9)},
    Contract: {"points": (0, 99)},
    Need: {"count": (1, 20), "height": (0, 20), "sides": (0, 4)},
    Goal: {"points": (0, 99)},
}

Row = TypeVar("Row", Pieces, Modifier, Contract, Need, Goal)


def shipped_toml(name: str = "standard") -> str:
    """One of `SHIPPED`, as a file to start one's own from."""
    return Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8")


def rules_page(language: Language = ENGLISH) -> str:
    """The rules in Markdown. In English they are the manual's page, of which a wheel has a copy."""
    package = Path(__file__).parent
    translated = package / "languages" / language.code / "rules.md"
    places = translated, package / "rules.md", package.parents[1] / "docs" / "rules.md"
    return next(path for path in places if path.exists()).read_text(encoding="utf-8")


def standard_rules() -> RuleSet:
    """The set that new games use unless they bring their own."""
    return _shipped("standard")


@cache
def _shipped(name: str) -> RuleSet:
    return read_rules(shipped_toml(name))


def choose_rules(text: str | None) -> RuleSet:
    """The set that a text names, or else describes in TOML. Raises `BadRules`."""
    if text is None:
        return standard_rules()
    if (name := text.strip().lower()) in SHIPPED:
        return _shipped(name)
    if _ID.fullmatch(name):
        fault = Phrase(
            "no rule set is called '{name}'; name one of {names}, or give your own in TOML",
            name=excerpt(name),
            names=", ".join(SHIPPED),
        )
        raise BadRules(fault)
    return read_rules(text)


def read_rules(toml: str) -> RuleSet:
    """The rule set that a TOML text describes. Raises `BadRules`."""
    if len(toml) > MAX_TOML:
        raise BadRules(Phrase("a rule set may have at most {most:,} characters", most=MAX_TOML))
    toml = re.sub("\r\n?", "\n", toml.removeprefix("\ufeff")).replace("\u00a0", " ")
    for number, line in enumerate(toml.split("\n"), 1):
        # tomllib needs gigabytes for one key of 20,000 dotted parts.
        if len(re.findall(r"\.+", line)) > _MAX_DOTS:
            raise BadRules(
                Phrase(
                    "line {number}: more than {most} full stops; break the line up",
                    number=number,
                    most=_MAX_DOTS,
                )
            )
    try:
        rules = _rule_set(tomllib.loads(toml))
    except RecursionError:
        raise BadRules(Phrase("the file is nested too deeply to be a rule set")) from None
    except BadRules:
        raise
    except ValueError as error:
        fault = Phrase("this is not valid TOML: {error}", error=excerpt(error, 120))
        raise BadRules(Joined("; ", [fault, _typeset(toml)])) from None
    for contract in rules.contracts.values():
        for need in contract.needs:
            if slip := _slip(need):
                raise _bad(f"contracts ({contract.id})", slip)
    return rules


def by_field(row: Any) -> dict[str, Any]:
    """A dataclass's fields by name. `asdict` would copy each value, which takes much longer."""
    return {name: getattr(row, name) for name in row.__match_args__}


def rules_to_data(rules: RuleSet) -> dict[str, Any]:
    """A rule set as the log stores it.

    Needs leave out their defaults, so the defaults of `Need` are part of the stored format.
    """
    blank = by_field(Need())
    return {
        "name": rules.name,
        "pieces": by_field(rules.pieces),
        "modifiers": [by_field(each) for each in rules.modifiers.values()],
        "goals": [by_field(each) for each in rules.goals.values()],
        "contracts": [
            {
                "id": each.id,
                "points": each.points,
                "needs": [
                    {key: value for key, value in by_field(need).items() if value != blank[key]}
                    for need in each.needs
                ],
            }
            for each in rules.contracts.values()
        ],
    }


def rules_from_data(data: dict[str, Any]) -> RuleSet:
    """The inverse of `rules_to_data`. Games with equal cards share one object."""
    return _shared(json.dumps(data, sort_keys=True))


@lru_cache(maxsize=32)
def _shared(text: str) -> RuleSet:
    return _rule_set(json.loads(text))


def _bad(where: Text, fault: Phrase) -> BadRules:
    return BadRules(about(where, fault))


def _typeset(toml: str) -> Phrase | None:
    """Advice on the marks that a word processor puts in, which look right and are not."""
    found = re.search(r"= *([\u2018\u201c\u201e\u2013\u2212])", toml)
    return Phrase('type a plain " or - in place of {mark}', mark=found[1]) if found else None


def _rule_set(data: object) -> RuleSet:
    if not isinstance(data, dict):
        raise BadRules(Phrase("a rule set is a table of pieces, modifiers, contracts and goals"))
    where = Phrase("the file")
    _check_keys(where, data, ["name", "pieces", *_MOST_ENTRIES])
    name = data.get("name", "house rules")
    _check_value(where, "name", name, str, None)
    rules = RuleSet(
        name=name,
        pieces=_row(Pieces, "pieces", data.get("pieces", {})),
        modifiers=_rows(Modifier, "modifiers", data),
        contracts=_rows(Contract, "contracts", data),
        goals=_rows(Goal, "goals", data),
    )
    _check_whole(rules)
    return rules


def _rows(kind: type[Row], section: str, data: dict[str, Any]) -> dict[str, Row]:
    entries = data.get(section, [])
    if not isinstance(entries, list) or len(entries) > _MOST_ENTRIES[section]:
        raise _bad(
            section, Phrase("must be a list of at most {most} entries", most=_MOST_ENTRIES[section])
        )
    rows: dict[str, Row] = {}
    for number, entry in enumerate(entries, 1):
        key = entry.get("id") if isinstance(entry, dict) else None
        entry_number = Phrase("{section}, entry {number}", section=section, number=number)
        where = Joined(" ", [entry_number, f"({excerpt(key)})" if key else None])
        row = _row(kind, where, entry)
        _check_id(where, entry["id"])
        if key in rows:
            raise _bad(where, Phrase("this id is used twice; give each entry its own"))
        rows[entry["id"]] = row
    return rows


def _row(kind: type[Row], where: Text, entry: object) -> Row:
    if not isinstance(entry, dict):
        raise _bad(where, Phrase("must be a table, such as {{ key = value }}"))
    _check_keys(where, entry, [field.name for field in fields(kind)])
    values = dict(entry)
    for field in fields(kind):
        if field.name not in entry:
            if field.default is MISSING:
                raise _bad(where, Phrase("'{key}' is missing", key=field.name))
        elif field.name == "needs":
            values["needs"] = _needs(where, entry["needs"])
        else:
            bounds = _RANGES[kind].get(field.name)
            _check_value(where, field.name, entry[field.name], field.type, bounds)
    return kind(**values)


def _needs(where: Text, entries: object) -> tuple[Need, ...]:
    if not isinstance(entries, list) or not 1 <= len(entries) <= 4:
        raise _bad(where, Phrase("'needs' must be a list of 1 to 4 conditions"))
    needs = tuple(_row(Need, where, entry) for entry in entries)
    if any(need.shape == "square" and need.count != 4 for need in needs):
        raise _bad(where, Phrase("a square is 2 × 2, so it needs count = 4"))
    return needs


def _slip(need: Need) -> Phrase | None:
    """Why a need cannot be what its author meant. Only new files are asked, never a stored game."""
    if not need.next_to and (need.exactly or need.sides != 1):
        return Phrase("'sides' and 'exactly' count neighbours; say which with 'next_to'")
    if not need.sides and not need.exactly:
        return Phrase("at least 0 sides is always true; for none, add exactly = true")
    if need.type == "home" and need.height > TALLEST_HOME:
        return Phrase("a home never passes {most} floors; lower 'height'", most=TALLEST_HOME)
    lowest = LOWEST_ROOF[COMMERCIAL]
    if (need.verb, need.type) == ("complete", "office") and 0 < need.height < lowest:
        return Phrase("an office needs {lowest} floors for a roof; raise 'height'", lowest=lowest)
    if need.verb == "unfinished" and need.count > MAX_UNFINISHED:
        return Phrase(
            "nobody has more than {most} unfinished buildings; lower 'count'", most=MAX_UNFINISHED
        )
    return None


def _check_keys(where: Text, entry: dict[str, Any], known: list[str]) -> None:
    for key in entry:
        if key not in known:
            fault = Phrase("unknown key '{key}'", key=excerpt(key))
            hint = did_you_mean(key, known) or Phrase(
                "; the keys are {keys}", keys=", ".join(known)
            )
            raise _bad(where, Joined("", [fault, hint]))


def _check_value(
    where: Text, key: str, value: object, wanted: object, bounds: tuple[int, int] | None
) -> None:
    if bounds:
        fits = type(value) is int and bounds[0] <= value <= bounds[1]
        expected = Phrase("a whole number from {least} to {most}", least=bounds[0], most=bounds[1])
    elif get_origin(wanted) is Literal:
        fits = value in get_args(wanted)
        expected = Phrase("one of {choices}", choices=", ".join(get_args(wanted)))
    elif wanted is bool:
        fits, expected = isinstance(value, bool), Phrase("true or false")
    else:
        fits = isinstance(value, str) and len(value) <= 40 and value.isprintable()
        expected = Phrase("one line of at most 40 characters")
    if not fits:
        raise _bad(where, Phrase("'{key}' must be {expected}", key=key, expected=expected))


def _check_id(where: Text, key: str) -> None:
    if not _ID.fullmatch(key) or len(key) > _MAX_ID:
        fault = Phrase(
            "an id is at most {most} lower-case letters, digits and hyphens,"
            " and starts with a letter",
            most=_MAX_ID,
        )
        raise _bad(where, fault)
    if key in _RESERVED or read_place(key):
        raise _bad(
            where, Phrase("'{id}' already means something in orders; pick another id", id=key)
        )


def _check_whole(rules: RuleSet) -> None:
    fewest = rules.pieces.hand * MAX_SEATS
    if not fewest <= rules.turns <= MAX_TILES:
        fault = Phrase(
            "lots and modifiers come to {tiles} tiles; a bag holds {least} to {most}",
            tiles=rules.turns,
            least=fewest,
            most=MAX_TILES,
        )
        raise _bad("pieces", fault)
    if rules.pieces.goals > len(rules.goals):
        fault = Phrase(
            "{wanted} goals lie face up, but the set has {goals};"
            " add goals, or lower 'goals' in pieces",
            wanted=rules.pieces.goals,
            goals=len(rules.goals),
        )
        raise _bad("pieces", fault)
    known = [*rules.modifiers, *LOTS, CITY_HALL, *NEIGHBOUR_KINDS]
    for contract in rules.contracts.values():
        for need in contract.needs:
            if need.next_to and need.next_to not in known:
                fault = Phrase(
                    "'next_to' names '{id}', which is no tile of this set", id=need.next_to
                )
                hint = did_you_mean(need.next_to, known)
                raise _bad(f"contracts ({contract.id})", Joined("", [fault, hint]))
