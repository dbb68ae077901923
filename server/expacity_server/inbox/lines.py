"""What one typed line would be, wherever it stood: orders, a word, prose, or a slip of the pen."""

import re
from collections.abc import Collection, Container
from dataclasses import dataclass
from enum import Enum, auto

from expacity_engine.cards import RuleSet
from expacity_engine.loose import DONE
from expacity_engine.notation import MAX_ORDERS, USAGE, meant_in, phrases, read_choice
from expacity_engine.orders import Keep
from expacity_engine.phrase import ENGLISH, Language, Text

from ..mail.interpreter import in_any_language, in_english, opening_verb
from ..mail.vocabulary import BARE_WORDS, COMMON_WORDS, FREE_TEXT, TOPICS, VERBS, WORD_USAGE
from . import cues, our_mail, paraphrase
from .invitees import named_in
from .typos import Likeness, is_one_slip_from, is_order, likeness, meant_verbs

_DECORATION = '*_`"“”„\u2018’«»()[]!. '
"""Without `'`, which marks the examples in our own sentences, wherever those are wrapped."""
_FULL_STOP = re.compile(rf"(?<=\w)[.!。]+ +(?=(?:{'|'.join(VERBS)}|done|thank|cheers)\w*\b)", re.I)
_TALK = re.compile(rf"[-*•\s]*({'|'.join(FREE_TEXT)})(?:\s*:\s*|\s+)(\S.*)", re.IGNORECASE)
_NEW = re.compile(r"[-*•\s]*[Nn]ew:? +(\S.*)")
_REPLACE = re.compile(r"[-*•\s]*(?:[Rr]eplace|[Ss]ubstitute) +(\S.{0,260}?) +(?:with|by) +(\S.*)")
_SETTING = re.compile(
    r"[-*•\s]*set +(?:my )?(auto keep|time zone|[\w-]+)(?: *[=:] *| +to +| +)(\S.*?)[.! ]*", re.I
)
_PLAN = re.compile(r"(plan(?: guarded)?|preview)\b[\s:*_.]*(.*)")
_PLAN_ENDS = ("clear", "off", "none", "cancel", "delete")
_FALLBACK = re.compile(r"(or|else|otherwise)\b")
_DURATION = re.compile(r"(\d{1,4}) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?)")
_GLUED = re.compile(r"(?i:end ?|undo ?|take)(?!Of\b)[A-Z][a-z]")
"""An order that ran into the line below it: `endSent from my phone`."""


class Kind(Enum):
    ORDER = auto()
    WORD = auto()
    """What else a reply can ask for, such as `join` or `say`."""
    PROSE = auto()
    FAINT = auto()
    """It may be a slip or a name. Where it stands decides, in `slips`."""
    SLIP = auto()
    """A mistyped order or word, which refuses the reply."""


@dataclass(frozen=True, slots=True)
class Said:
    """One thing said on a line. A word's `text` is what follows it."""

    kind: Kind
    text: str
    word: str = ""

    @property
    def asks(self) -> bool:
        return self.kind in (Kind.ORDER, Kind.WORD)


@dataclass(frozen=True, slots=True)
class Context:
    """What a reply is read against."""

    rules: RuleSet
    game: str = ""
    settings: Collection[str] = ()
    names: Collection[str] = ()
    """What the sender is called, in lower case, since `Ned` is close to `end`."""
    players: Container[str] = ()
    """Whom `new` may name, by their names' keys."""
    offer: Collection[str] = ()
    """The draw that waits for the sender."""
    invites: bool = False
    """Whether the answered mail asked for a yes or a no."""
    offered: str | None = None
    """The corrected reply that the answered mail offered, for which a yes will do."""
    is_waiting: bool = False
    """Whether the game has yet to start."""
    is_finished: bool = False
    too_late: Text | None = None
    """Why an invitation to this game can no longer be answered."""
    table: Collection[str] = ()
    """The names in the game, in lower case, since a yes may be said to one of them."""
    league: str = ""
    """The league that the answered mail, or its game, belongs to."""
    running: Collection[str] = ()
    """Which of `game` and `league` still run."""
    language: Language = ENGLISH
    """Whose words are read beside the English ones."""

    def in_english(self, line: str) -> str:
        return in_english(line, self.language, self.rules.ids)

    @property
    def is_of_league(self) -> bool:
        """Whether the answered mail is a league's own. `game` is then that league."""
        return bool(self.league) and self.league == self.game


def split_line(line: str) -> list[str]:
    """A line's phrases, without the emphasis, quotation marks and full stops that phones add."""
    line = line.partition("#")[0].replace("、", ",")
    if sum(map(line.count, ",;.")) >= MAX_ORDERS and not opening_verb(line):
        return [line.lower()]
    sentences = _FULL_STOP.sub(lambda stop: _stop(line, stop), line)
    found = (each for phrase in phrases(sentences) for each in phrases(phrase.strip(_DECORATION)))
    return [phrase for phrase in found if re.search(r"\w", phrase)]


def opens_with_order(line: str, rules: RuleSet) -> bool:
    if opening_verb(line) not in (*USAGE, DONE):
        return False
    readings = in_any_language(line[:200], rules.ids)
    return any(is_order(phrase, rules) for it in readings for phrase in split_line(it)[:1])


def is_all_orders(line: str, rules: RuleSet) -> bool:
    readings = in_any_language(line[:200], rules.ids)
    return any(all(is_order(phrase, rules) for phrase in split_line(it)) for it in readings)


def read_line(typed: str, context: Context, *, in_plan: bool = False) -> list[Said]:
    """The phrases of a line, put into English. `in_plan` allows a plan's fallbacks."""
    line = context.in_english(typed)
    for read_whole in (_talk, _setting, _new, _replacement):
        if whole := read_whole(line, context):
            return [whole]
    if _GLUED.match(line) or our_mail.LABEL.fullmatch(typed):
        return [Said(Kind.SLIP, typed.lower())]
    found: list[Said] = []
    for phrase in split_line(line):
        found += _read_phrase(phrase, context, in_plan=in_plan or any(map(opens_plan, found)))
    asked = [at for at, said in enumerate(found) if said.asks]
    others = [said for said in found if not said.asks]
    if not asked:
        is_plain = all(said.kind is not Kind.SLIP for said in found)
        if is_plain and paraphrase.is_command(line.partition("#")[0], context.rules):
            return [Said(Kind.SLIP, line.lower())]
        # A verb alone in a longer sentence is part of it: "do not copy, keep, or pass it on".
        is_sentence = any(said.kind is Kind.PROSE and said.text.count(" ") > 1 for said in found)
        return [said for said in found if not (is_sentence and said.text in VERBS)]
    before, after = found[: asked[0]], found[asked[-1] + 1 :]
    around = [*before, *after[:1]]
    is_polite = all(cues.is_just(said.text, context.language, cues.COURTESY) for said in around)
    if others and all(found[at].text == DONE for at in asked):
        return others  # "Ok, done" is chat.
    if is_polite and len(others) == len(before) + len(after):
        return [said for said in found if said.kind is not Kind.PROSE]
    if all(found[at].kind is Kind.WORD for at in asked):
        return others  # "Ann Lee, Board" is a sentence that happens to hold a word.
    blamed = [said for said in others if said.kind is not Kind.PROSE] or others[:1]
    return [Said(Kind.SLIP, said.text) if said in blamed else said for said in found]


def opens_plan(said: Said) -> bool:
    """Whether the orders that follow are a plan's."""
    return said.kind is Kind.WORD and said.word.startswith("plan") and not said.text


def drawn_choice(line: str, context: Context) -> str | None:
    """The `keep` for a line that only names one of the draw that waits."""
    if not context.offer or len(line) > 80:
        return None
    keep = read_choice(cues.PLEASE.sub("", context.in_english(line).strip('*_"“”„')), context.rules)
    return str(keep) if keep in [Keep((wish,)) for wish in ("1", "2", *context.offer)] else None


def own_slip(phrase: str, context: Context) -> str | None:
    """The orders that a near miss in the sender's own language may stand for."""
    if cues.is_just(phrase[:80], context.language, cues.COURTESY, cues.GREETING, cues.FAREWELL):
        return None
    return None if "'" in phrase else meant_in(context.language, phrase, context.rules)


def _stop(line: str, stop: re.Match[str]) -> str:
    """A full stop between orders separates them; one after a list's number does not."""
    is_number = re.search(r"(^|[;,])\W*\d+$", line[max(0, stop.start() - 12) : stop.start()])
    return stop[0] if is_number else "; "


def _talk(line: str, context: Context) -> Said | None:
    if not (talk := _TALK.fullmatch(line)):
        return None
    word, text = talk[1].lower().replace("talk", "say"), talk[2]
    if cues.IDIOM.match(line, talk.start(1)):
        return Said(Kind.PROSE, line)
    english = context.in_english(text)
    later = [phrase for phrase in split_line(english)[1:] if word == "say"]
    orders = [phrase for phrase in later if is_order(phrase, context.rules)]
    if len(orders) > 1 or (orders and re.search(r";\W*" + orders[0].split()[0], english, re.I)):
        return Said(Kind.SLIP, line, word)  # The table would hear them, and nobody play them.
    return Said(Kind.WORD, text, word)


def _setting(line: str, context: Context) -> Said | None:
    if (setting := _SETTING.fullmatch(line[:200])) and not re.search("[;,]", line):
        name, value = re.sub("[ _-]", "", setting[1].lower()), setting[2].partition("#")[0].strip()
        if _is_setting(name, value, context):
            return Said(Kind.WORD, f"{name} {value}", "set")
    return None


def _is_setting(name: str, value: str, context: Context) -> bool:
    """Unknown names count too where a setting was meant, so that the answer can list them."""
    is_close = any(name == known or is_one_slip_from(name, known) for known in context.settings)
    return is_close or name in ("name", "language") or value.lower() in ("on", "off")


def _new(line: str, context: Context) -> Said | None:
    if not (new := _NEW.fullmatch(line)) or not (named := named_in(new[1], context.players)):
        return None
    known = [is_known for _, is_known in named]
    if all(known):
        return Said(Kind.WORD, ", ".join(who for who, _ in named), "new")
    if not line.startswith("new") or not (any(known) or len(named) == 1):
        return None
    is_meant = known[0] or named[0][0] == "game"
    return Said(Kind.SLIP if is_meant and any(known) else Kind.FAINT, line, "new")


def _replacement(line: str, context: Context) -> Said | None:
    has_seats_to_give = context.is_waiting or (context.is_of_league and context.running)
    if not (has_seats_to_give and (found := _REPLACE.fullmatch(line))):
        return None
    named = named_in(found[2], context.players)
    if len(named) == 1 and named[0][1]:
        return Said(Kind.WORD, f"{found[1]} with {named[0][0]}", "replace")
    return Said(Kind.FAINT, line, "replace")


def _read_phrase(phrase: str, context: Context, *, in_plan: bool) -> list[Said]:
    if is_order(joined_on := cues.THEN.sub("", phrase), context.rules) and joined_on != DONE:
        return [Said(Kind.ORDER, joined_on)]
    step = phrase.partition(" or ")[0] if in_plan else phrase
    if is_order(step, context.rules) or (in_plan and _FALLBACK.match(phrase)):
        return [Said(Kind.ORDER, phrase)]
    if mode := _PLAN.fullmatch(phrase):
        word, rest = mode.groups()
        if word == "plan" and rest in _PLAN_ENDS:
            return [Said(Kind.WORD, "clear", word)]
        if not rest or opening_verb(rest) in USAGE:
            steps = _read_phrase(rest, context, in_plan=word != "preview") if rest else []
            return [Said(Kind.WORD, "", word), *steps]
    if phrase.rstrip("? ") in ("help", "hint", "board", *TOPICS):
        phrase = phrase.rstrip("? ")
    first, rest = re.split(r"\s*:\s*|\s+|$", phrase, maxsplit=1)
    if first in WORD_USAGE and (said := _read_word(phrase, first, rest, context)):
        return [said]
    return [_near_miss(phrase, first, rest, context)]


def _read_word(phrase: str, word: str, rest: str, context: Context) -> Said | None:
    """A word that is no order, a slip of one, or None for a sentence that only starts alike."""
    rest = cues.PLEASE.sub("", rest)
    slip = Said(Kind.SLIP, phrase, word)
    if word in (*BARE_WORDS, *COMMON_WORDS):
        if not phrase.endswith(":") and rest in ("", "game", "the game", "this game", context.game):
            return Said(Kind.WORD, "", word)
        return slip if word == "suggested" and cues.AMENDS.match(rest) else None
    if word == "resign" and rest and rest.replace(" ", "-") == context.league:
        return Said(Kind.WORD, context.league, word)
    if word in ("resign", "cancel"):
        if rest and rest.replace(" ", "-") == context.game:
            return Said(Kind.WORD, "", word)
        return slip if len(rest.split()) <= 2 or (context.game or "\0") in rest else None
    if word == "start" and context.is_waiting and not context.invites:
        if rest.replace(" ", "-") == context.game:
            return Said(Kind.WORD, "", word)
        return Said(Kind.FAINT, phrase, word)
    if word == "vacation":
        if length := _DURATION.fullmatch(rest.removeprefix("for ")):
            return Said(Kind.WORD, length[1] + length[2][0], word)
        if rest == "off":
            return Said(Kind.WORD, rest, word)
        return slip if cues.LENGTH.match(rest) else None
    if word == "confirm":
        address = re.match(r"<?([^\s<>@]+@[^\s<>@]+)", rest)
        return Said(Kind.WORD, address[1] if address else "", word) if address or not rest else None
    if word == "set":
        name, _, value = rest.partition(" ")
        if _is_setting(name, value, context):
            return Said(Kind.WORD, f"{name} {value}", word) if value and name != "name" else slip
        return None if rest else slip
    if word == "plan" and re.search(r"\b(turn|move|next)\b|^\w*$", rest):
        return Said(Kind.FAINT, phrase, word)
    is_idiom = cues.IDIOM.match(phrase.capitalize())
    return slip if word in ("say", "note") and not is_idiom else None


def _near_miss(phrase: str, first: str, rest: str, context: Context) -> Said:
    if phrase in context.names:
        return Said(Kind.PROSE, phrase)
    without_links = re.sub(r"\S*[/@]\S*", "", phrase[: cues.LOOKED_AT])
    if cues.PREVIEW.is_in(without_links, context.language):
        return Said(Kind.FAINT, phrase, "preview")
    for word in meant_verbs(first, context.language) if first != "play" else ():
        if word in ("preview", "plan") and opening_verb(rest) in USAGE:
            return Said(Kind.SLIP, phrase, word)
        if word in WORD_USAGE and not rest:
            return Said(Kind.FAINT, phrase, word)
    if meant := own_slip(phrase, context):
        return Said(Kind.SLIP if " " in meant else Kind.FAINT, phrase)
    kinds = {Likeness.NONE: Kind.PROSE, Likeness.FAINT: Kind.FAINT, Likeness.STRONG: Kind.SLIP}
    return Said(kinds[likeness(phrase, context.rules)], phrase)
