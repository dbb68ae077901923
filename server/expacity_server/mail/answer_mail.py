"""The top of a receipt or a refusal: how a reply was read, and what to do next."""

from collections.abc import Iterator
from itertools import groupby

from expacity_engine.api_documents import ViewDoc
from expacity_engine.notation import USAGE
from expacity_engine.phrase import Joined, Phrase, Plural, Typed
from expacity_engine.wording import full_stop
from expacity_engine.wording.turns import what_stands

from ..notices.kinds import Answer
from . import samples
from .blocks import Block, Link, Links, Paragraph, Sample, Title
from .escaping import defused
from .frame import OPENING
from .interpreter import opening_verb
from .scene import Scene

UNFINISHED = Phrase("Your turn is not over")
LONGEST_CORRECTION = 1000
"""Mail programs cut a longer `mailto:` link short, and half a turn would be sent."""


def question(scene: Scene, report: Answer) -> Iterator[Block]:
    """For one whose answer to an invitation was in doubt."""
    yield Title(Phrase("One question"), scene.game)
    yield Paragraph(scene.language.sentence(report.error or ""), "notice")
    accept, decline = Phrase("My answer is yes"), Phrase("My answer is no")
    yield Links([Link(accept, scene.mailto("join")), Link(decline, scene.mailto("decline"))])
    yield from _last_words(report)


def verdict(scene: Scene, report: Answer) -> Phrase:
    if report.error and scene.is_of_league:
        return Phrase("Your reply was refused")
    if report.error:
        return Phrase("Only a part was played") if report.applied else what_stands(0)
    if report.applied:
        return UNFINISHED if scene.deadline else Phrase("Your turn is played")
    return Phrase("A trial run") if scene.preview else Phrase("Your reply was read")


def reading(scene: Scene, report: Answer, view: ViewDoc | None) -> Iterator[Block]:
    you = view["you"] if view and scene.deadline else None
    if report.error:
        yield from _refusal(scene, report)
    if report.applied and you:
        yield Paragraph(full_stop(Phrase("Still to do: {step}", step=you["next"])), "alert")
    if report.applied and not report.error:
        yield Paragraph(Plural("Played: {n} order.", "Played: {n} orders.", report.applied))
    if report.played:
        yield Sample(samples.READ_AS, Typed(report.played), is_prominent=True)
    yield from map(Paragraph, report.done)
    for line in report.passed_over:
        why = Phrase(
            "We took “{line}” for a signature or for prose, and did not act on it.",
            line=defused(line, scene.language),
        )
        yield Paragraph(why, "alert")
    yield from _last_words(report)


def _last_words(report: Answer) -> Iterator[Block]:
    if report.last_words:
        yield Paragraph(report.last_words, "alert")


def _refusal(scene: Scene, report: Answer) -> Iterator[Block]:
    """The way out comes before the reasons."""
    if report.applied:
        stands = full_stop(what_stands(report.applied))
        yield Paragraph(Joined(" ", [stands, Phrase("Send only the rest.")]))
    elif report.corrected and _can_be_offered(report.corrected):
        by_yes = Phrase("Is this what you meant? Then a plain 'yes' in reply will do.")
        by_copy = Phrase("If this is what you meant, send it as your reply.")
        yield Paragraph(by_yes if report.on_yes else by_copy)
        lines = _as_shown(report.corrected, scene)
        yield from (Sample(samples.CORRECTED, Typed(line), is_prominent=True) for line in lines)
        typed = "\n".join(report.corrected.splitlines())
        yield Links([Link(Phrase("Send it corrected"), scene.mailto(typed))])
    elif scene.deadline:
        yield Paragraph(Phrase("Nothing has changed. Reply to this mail with all of your orders."))
    else:
        yield Paragraph(Phrase("Nothing has changed."))
    for why in (report.error, *report.more_errors):
        yield Paragraph(Phrase("Refused: {why}", why=why), "alert")


def _can_be_offered(corrected: str) -> bool:
    imitates_us = defused(corrected) == defused(str(OPENING))
    return len(corrected) <= LONGEST_CORRECTION and not imitates_us


def _as_shown(corrected: str, scene: Scene) -> Iterator[str]:
    """Orders share a line, to be copied in one go. What is said or noted is defused."""
    lines = filter(None, map(str.strip, corrected.splitlines()))
    for are_orders, run in groupby(lines, lambda line: opening_verb(line) in USAGE):
        if are_orders:
            yield "; ".join(line.partition("#")[0].strip("; ") for line in run)
            continue
        for line in run:
            word, _, rest = line.partition(" ")
            is_plan = opening_verb(line) in ("plan", "preview")
            yield line if is_plan else f"{word} {defused(rest, scene.language)}".strip()
