"""What an English sentence probably asks for. That is offered for a yes, and not just done."""

import re
from collections.abc import Iterator

from expacity_engine import Unreadable
from expacity_engine.cards import RuleSet
from expacity_engine.loose import SITE
from expacity_engine.notation import parse, write

LONGEST = 400

_LEAD = (
    r"(?:(?:oh|ooh|ok|okay|so|and|then|also|now|just|please|pls|first|finally|lets|i|ill|id|will"
    r"|want to|like to|can you|could you|can i|go ahead and) )*"
)
_TRAIL = re.compile(r"(?: (?:too|as well|please|pls|thanks|for me|again|before \w+ing|first))+$")
_PUT = r"(?:put|lay|place|play|add|stick|zone)"
_VERB = rf"(?:{_PUT}|build|roof|take|grab|claim|keep|end|finish)"
_BREAK = re.compile(rf"[,;.!?]| (?:and|then|&) (?={_LEAD}(?:{_VERB}|done)\b)")
_COMMAND = re.compile(rf"{_LEAD}{_VERB} ")
_COUNTS = {"2": 2, "two": 2, "twice": 2, "3": 3, "three": 3}

_FORMS = [
    (re.compile(_LEAD + pattern), form)
    for pattern, form in (
        (rf"(?:(?:{_PUT}|build) (?:a |the )?)?roof (?:on |at )?(?P<it>.+)", "roof {it}"),
        (
            rf"(?:(?:build|{_PUT}) (?P<n>\w+) (?:more )?(?:floor|block|stor\w+)s?|build(?: up)?)"
            r" (?:on |at |to )?(?P<it>.+?)(?P<twice> twice)?",
            "build {it}",
        ),
        (r"(?:take|grab|get) (?P<it>.+)", "take {it}"),
        (r"claim(?: (?:it|that|them|everything|(?:my|the) contracts?))?", "claim all"),
        (r"claim (?:the |my )?(?P<it>.+?)(?: contract)?", "claim {it}"),
        (r"(?:keep|have|take|pick|choose|go for) (?P<it>.+)", "keep {it}"),
        (r"(?:end|finish)(?: (?:my|the) (?:turn|go))?|(?:thats me |im |all )?done", "end"),
        (rf"(?:{_PUT} )?(?:down )?(?:my )?(?P<it>.+)", "zone {it}"),
        (r"(?P<it>.+)", "build {it}"),  # The rest of `build N1, W1`.
    )
]
"""Each is tried in turn, and counts if the parser reads what comes of it."""

_WISHES = [
    (re.compile(pattern, re.IGNORECASE), form)
    for pattern, form in (
        (r"(the )?suggest(ed|ion)\b[^:]*", "suggested"),
        (r".*\b(go with|play|do|use|take) (the|your|what you) suggest\w*.*", "suggested"),
        (
            r".*\b(what|where|show|see|send|explain|list)\b.{0,12} (the|my) (rules|cards)\W*\w*\W*",
            r"\3",
        ),
        (
            r".*\b(standings|league table|leaderboard)\b.*"
            r"|.*\bwho( i|.)?s (winning|leading|top of) the league\b.*",
            "standings",
        ),
        (r"((what are|show|list)( me)? )?my games\W*(please\W*)?", "games"),
        (
            r".*\b(change my name to|call me|rename me( to)?) (\w[\w.-]*\w)\W*(please\W*)?",
            r"set name \3",
        ),
        (r".*\b(new|another|start a) game (with|against) (a |the )?bot\b.*", "new bot"),
        (r".*\b(turn|switch) (the )?receipts (on|off)\b.*", r"set receipts \3"),
        (r".*\b(stop|no more|turn off) (the |sending )?receipts\b.*", "set receipts off"),
        (r"(please )?tell \w+[:,]? (.+)", r"say \2"),
    )
]


def is_command(line: str, rules: RuleSet) -> bool:
    """Whether a sentence tells us to do something with a place or a contract."""
    for clause in _clauses(line):
        joined = f"-{clause.replace(' ', '-')}-"
        is_particular = _place_in(clause) or any(f"-{it}-" in joined for it in rules.contracts)
        if is_particular and (_COMMAND.match(clause) or (" " in clause and _order(clause, rules))):
            return True
    return False


def orders_in(line: str, rules: RuleSet) -> str | None:
    """A line's orders in their strict form. None if it names a place that they do not explain."""
    found: list[str] = []
    place = None
    for clause in _clauses(line):
        told = re.sub(r"\b(it|there)$", place, clause) if place else clause
        order = _order(told, rules) or _order(clause, rules)
        is_bare = _place_in(clause) == clause and not (found and found[-1].startswith("build"))
        if is_bare or (not order and (_place_in(clause) or _COMMAND.match(clause))):
            return None
        found += filter(None, [order])
        place = _place_in(clause) or place
    return "; ".join(found) or None


def wish_in(line: str) -> str | None:
    """The word, and what follows it, that a sentence asks for."""
    for pattern, form in _WISHES if len(line) <= LONGEST else ():
        if found := pattern.fullmatch(line):
            return found.expand(form)
    return None


def _clauses(line: str) -> Iterator[str]:
    text = re.sub(r"['’]", "", line.lower()) if len(line) <= LONGEST else ""
    for clause in _BREAK.split(text):
        if words := re.findall(r"[\w-]+", clause):
            yield _TRAIL.sub("", " ".join(words))


def _order(clause: str, rules: RuleSet) -> str | None:
    for pattern, form in _FORMS:
        if found := pattern.fullmatch(clause):
            parts = found.groupdict()
            times = _COUNTS.get(parts.get("n") or (parts.get("twice") or "").strip(), 1)
            try:
                return write(parse(form.format(**parts), rules) * times)
            except Unreadable:
                continue
    return None


def _place_in(clause: str) -> str | None:
    return next((it for it in reversed(SITE.findall(clause)) if it != "0"), None)
