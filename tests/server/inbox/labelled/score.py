"""Scores the reader on labelled replies: `python -m tests.server.inbox.labelled.score FILE`.

Each line of FILE is {"id", "to", "from", "text" or "html", "want", "why"}. `to` is the answered
mail: turn, draw or invitation. `want` lists what should be done, or is "refuse".

A wrong action is anything done that differs from the label, even in part. A needless refusal does
nothing where the label wants something. The names in a label's `new` are taken for players.

A model wrote and labelled the 600 replies beside this file without seeing the reader, which was
tuned on `tuning`. Each other set was scored once unseen, and the reader was then mended for it, so
only these first scores say what to expect of new replies:

    set            ask for something   wrong actions   needless refusals
    first_check    130                 2               2
    second_check   131                 1               2

They leave out one reply that a later step refused anyway, and one whose label wanted a refusal
where the whole turn was played as typed. A quarter of each set is meant to be refused.
"""

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path

from expacity_engine.notation import parse, write
from expacity_engine.plans import read_plan, write_plan
from expacity_engine.rulebook import standard_rules
from expacity_server.accounts.preferences import Preferences
from expacity_server.inbox.letter import read_letter
from expacity_server.inbox.lines import Context
from expacity_server.inbox.reading import read
from expacity_server.notices import kinds
from tests.server.inbox.reading import OUR_MAIL
from tests.support.replies import as_html, compose, marked

RULES = standard_rules()
GAME = "brisk-otter"
DRAW = ("park", "commercial")
ANSWERED = {"turn": kinds.YourTurn(), "draw": kinds.Answer(), "invitation": kinds.Invited()}


@dataclass
class Score:
    total: int = 0
    asking: int = 0
    """How many replies want something done."""
    wrong: list[str] = field(default_factory=list)
    """Something was done, but not all that was wanted and no more."""
    needless: list[str] = field(default_factory=list)
    """Something was wanted, and nothing was done."""


def score(path):
    cases = [json.loads(line) for line in Path(path).read_text().splitlines() if line.strip()]
    result = Score(len(cases))
    invited = (it.split()[1:] for case in cases for it in wanted(case) if it.startswith("new "))
    players = {"ann", "bob", "cy", *(who.lower() for names in invited for who in names)}
    for case in cases:
        reading = reading_of(case, players)
        done = sorted(strict(f"{it.word} {it.text}") for it in reading.requests)
        want = sorted(map(strict, wanted(case)))
        result.asking += bool(want)
        if done != want:
            failures = result.wrong if done else result.needless
            failures.append(f"{case['id']}: wanted {want}, got {done or reading.report.error}")
    return result


def wanted(case):
    return [] if case["want"] == "refuse" else case["want"]


def reading_of(case, players):
    text, page = case.get("text"), case.get("html")
    if text is not None:
        text = text.replace("{{QUOTE}}", marked(OUR_MAIL)).replace("{{UNMARKED}}", OUR_MAIL)
    if page is not None:
        page = page.replace("{{QUOTE}}", as_html(OUR_MAIL)).replace(
            "{{UNMARKED}}", as_html(OUR_MAIL)
        )
    letter = read_letter(bytes(compose(text, page, {"From": f'"{case["from"]}" <me@example.org>'})))
    offer = DRAW if case["to"] == "draw" else ()
    context = Context(RULES, GAME, tuple(Preferences.model_fields), letter.names, players, offer)
    return read(letter, context, ANSWERED[case["to"]])


def strict(request):
    """One spelling for each thing that can be asked."""
    word, _, text = request.strip().partition(" ")
    if word in ("play", "preview"):
        text = write(parse(text, RULES))
    elif word == "plan" and text not in ("", "clear"):
        steps = text.removeprefix("guarded")
        text = text.removesuffix(steps) + write_plan(read_plan(steps, RULES))
    elif word == "new":
        text = text.replace(",", "")
    elif word in ("resign", "cancel"):
        text = text or GAME
    return f"{word} {text}".strip()


if __name__ == "__main__":
    found = score(sys.argv[1])
    print(f"{found.total} replies, of which {found.asking} ask for something")
    for title, failures in ("wrong actions", found.wrong), ("needless refusals", found.needless):
        print(f"{title}: {len(failures)}", *failures, sep="\n  ")
