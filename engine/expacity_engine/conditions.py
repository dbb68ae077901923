"""A contract's condition as a phrase, made from the same rows that the referee reads."""

import re
from itertools import groupby

from .cards import CITY_HALL, Contract, Need, RuleSet, Verb
from .phrase import Listed, Phrase, Plural

_STANDARD_NOUNS = {
    "park": Phrase("park"),
    "school": Phrase("school"),
    "church": Phrase("church"),
    "police station": Phrase("police station"),
    "hospital": Phrase("hospital"),
    "mall": Phrase("mall"),
    "bank": Phrase("bank"),
    "bar": Phrase("bar"),
    "stadium": Phrase("stadium"),
}


def condition(rules: RuleSet, contract: Contract) -> Phrase:
    """A contract's text, such as "complete 2 homes of height 1"."""
    return Listed(
        _task(verb, Listed(_buildings(rules, need) for need in needs))
        for verb, needs in groupby(contract.needs, lambda need: need.verb)
    )


def _task(verb: Verb, buildings: Phrase) -> Phrase:
    match verb:
        case "complete":
            return Phrase("complete {buildings}", buildings=buildings)
        case "control":
            return Phrase("control {buildings}", buildings=buildings)
        case "unfinished":
            return Phrase("have {buildings}", buildings=buildings)


def _buildings(rules: RuleSet, need: Need) -> Phrase:
    some = _of_a_height(need) if need.height else _of_any_height(need)
    match need.shape:
        case "line":
            some = Phrase("{buildings} in a line", buildings=some)
        case "group":
            some = Phrase("{buildings} in one group", buildings=some)
        case "square":
            some = Phrase("{buildings} in a 2 × 2 square", buildings=some)
    if not need.next_to:
        return some
    return Phrase("{buildings} next to {tiles}", buildings=some, tiles=_neighbours(rules, need))


def _of_any_height(need: Need) -> Phrase:
    n = need.count
    if need.verb == "unfinished":
        return {
            "building": Plural("an unfinished building", "{n} unfinished buildings", n),
            "home": Plural("an unfinished home", "{n} unfinished homes", n),
            "office": Plural("an unfinished office", "{n} unfinished offices", n),
        }[need.type]
    return {
        "building": Plural("a building", "{n} buildings", n),
        "home": Plural("a home", "{n} homes", n),
        "office": Plural("an office", "{n} offices", n),
    }[need.type]


def _of_a_height(need: Need) -> Phrase:
    """Whole templates, since a language may put the height between the number and the noun."""
    n, height = need.count, need.height
    if need.verb == "unfinished":
        return {
            "building": Plural(
                "an unfinished building of height {height}",
                "{n} unfinished buildings of height {height}",
                n,
                height=height,
            ),
            "home": Plural(
                "an unfinished home of height {height}",
                "{n} unfinished homes of height {height}",
                n,
                height=height,
            ),
            "office": Plural(
                "an unfinished office of height {height}",
                "{n} unfinished offices of height {height}",
                n,
                height=height,
            ),
        }[need.type]
    return {
        "building": Plural(
            "a building of height {height}", "{n} buildings of height {height}", n, height=height
        ),
        "home": Plural(
            "a home of height {height}", "{n} homes of height {height}", n, height=height
        ),
        "office": Plural(
            "an office of height {height}", "{n} offices of height {height}", n, height=height
        ),
    }[need.type]


def _neighbours(rules: RuleSet, need: Need) -> Phrase:
    modifier = rules.modifiers.get(need.next_to)
    noun = (modifier and modifier.name) or need.next_to
    if need.sides == 1 and need.next_to == CITY_HALL:
        return Phrase("{landmark}", landmark=Phrase("City Hall"))  # For a language's article.
    if need.sides == 1 and modifier and modifier.tiles == 1:
        return Phrase("the {tile}", tile=_STANDARD_NOUNS.get(noun, noun))
    one, counted = _kinds(need.sides).get(need.next_to) or _named(noun, need.sides)
    if need.exactly:
        return Phrase("exactly {tiles}", tiles=counted)
    return one if need.sides == 1 else counted


def _kinds(n: int) -> dict[str, tuple[Phrase, Phrase]]:
    """Each kind of neighbour: any one, and `n` of them."""
    return {
        "tile": (Phrase("a tile"), Plural("{n} tile", "{n} tiles", n)),
        "modifier": (Phrase("a modifier"), Plural("{n} modifier", "{n} modifiers", n)),
        "rival": (
            Phrase("a rival building"),
            Plural("{n} rival building", "{n} rival buildings", n),
        ),
        "own-home": (
            Phrase("a complete home of yours"),
            Plural("{n} complete home of yours", "{n} complete homes of yours", n),
        ),
        "own-office": (
            Phrase("a complete office of yours"),
            Plural("{n} complete office of yours", "{n} complete offices of yours", n),
        ),
        "residential": (
            Phrase("a residential lot"),
            Plural("{n} residential lot", "{n} residential lots", n),
        ),
        "commercial": (
            Phrase("a commercial lot"),
            Plural("{n} commercial lot", "{n} commercial lots", n),
        ),
    }


def _named(noun: str, n: int) -> tuple[Phrase, Phrase]:
    """The same for a tile that the rule set names. Its spelling picks the English template."""
    tile = _STANDARD_NOUNS.get(noun, noun)
    one = Phrase("an {tile}", tile=tile) if noun[0] in "aeiou" else Phrase("a {tile}", tile=tile)
    if re.search("[^aeiou]y$", noun):
        return one, Plural("{n} {tile}", "{n} {stem}ies", n, tile=tile, stem=noun[:-1])
    if noun.endswith(("s", "x", "ch", "sh")):
        return one, Plural("{n} {tile}", "{n} {tile}es", n, tile=tile)
    return one, Plural("{n} {tile}", "{n} {tile}s", n, tile=tile)
