"""The words that mean something in a reply, and how a typed line may end."""

import re
from collections.abc import Iterable

from expacity_engine.languages.lexicon import folded
from expacity_engine.loose import DONE
from expacity_engine.notation import USAGE
from expacity_engine.phrase import Phrase, Typed

BARE_WORDS = ("join", "decline", "board", "hint", "help", "back", "rematch")
"""Words that stand alone."""
TOPICS = ("games", "rules", "cards", "standings")
"""Words that only look something up, and change nothing."""
COMMON_WORDS = ("suggested", *TOPICS, "mute", "unmute", "review")
"""Words that stand alone too."""
FREE_TEXT = ("say", "talk", "note", "notes")
"""Words whose whole line is theirs."""
WITH_ID = ("resign", "cancel", "start")
_EXACT_ONLY = (*COMMON_WORDS, "new", "start", "replace")
"""So common in prose that a line which merely begins with one is not meant for us."""

WORD_USAGE = {
    "preview": Phrase("'preview' alone, with the orders below it"),
    "plan": Phrase(
        "'plan' and the orders for your next turn, 'plan clear', or 'plan' alone to see it"
    ),
    "set": Phrase("set NAME VALUE, as in 'set autokeep on'"),
    "vacation": Phrase("'vacation' and how long, as in 'vacation 7d', or 'vacation off'"),
    "say": Phrase("'say' and your words to the table"),
    "talk": Phrase("'talk' and your words to the table"),
    "new": Phrase("'new' and the names or addresses of those to invite"),
    "replace": Phrase("replace NAME with WHO, as in 'replace bob with cy@example.org'"),
    "notes": Phrase("'notes' and a line to add to your note"),
    "note": Phrase("'note' and your words to yourself"),
    **{
        word: Phrase(
            "'{word}' and the game's id, so that it cannot happen by accident", word=Typed(word)
        )
        for word in WITH_ID
    },
    **{
        word: Phrase("'{word}' alone on a line", word=Typed(word))
        for word in ("confirm", *BARE_WORDS, *COMMON_WORDS)
    },
}
"""Each word that is no order, and how it is written."""

VERBS = USAGE | WORD_USAGE
TELLING_VERBS = (*(verb for verb in VERBS if verb not in _EXACT_ONLY), DONE)
"""Those that give a line away as meant for us, even where the rest of it is wrong."""

WRAP_COLUMN = 68
"""Mail programs break lines no earlier than this."""


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for these phrases, with their accents or without. None matches nothing."""

    def either(letter: str) -> str:
        return re.escape(letter) if letter == folded(letter) else f"[{letter}{folded(letter)}]"

    spelt = ("".join(map(either, it.lower())) for it in sorted(phrases, key=len, reverse=True))
    return f"(?:{'|'.join(spelt) or '(?!)'})"


def breaks_off(line: str) -> bool:
    """Whether a line ends where a sample of ours would go on with an order."""
    return line.endswith((":", ";", ","))


def runs_on(line: str, following: str) -> bool:
    """Whether a line looks broken off in mid-sentence, for want of room for the next word."""
    is_full = len(line) + 1 + len(following.partition(" ")[0]) > WRAP_COLUMN
    return bool(following) and is_full and len(line) <= 80 and not line.endswith(tuple(".!?:)"))
