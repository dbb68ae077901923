"""A game's review in a mail: the totals, and each player's costliest turns."""

from collections.abc import Iterator

from expacity_engine.phrase import Joined
from expacity_engine.review_documents import ReviewDoc
from expacity_engine.wording import review as wording

from . import instructions, samples
from .blocks import Block, Heading, Link, Links, Paragraph, Row, Rows, Title
from .escaping import defused
from .scene import Scene


def made(scene: Scene, *_: object) -> Iterator[Block]:
    yield Title(wording.TITLE, scene.game)
    yield from shown(scene)
    yield from instructions.ways(scene)


def offer(scene: Scene) -> Iterator[Block]:
    """How to ask for the review, as the mail with a game's result says it."""
    if scene.takes_replies:
        yield samples.REVIEW
    yield from _link(scene)


def shown(scene: Scene) -> Iterator[Block]:
    """One that was dropped since it was asked for is offered again."""
    if scene.review is None:
        yield from offer(scene)
        return
    yield from _summary(scene, scene.review)
    yield Paragraph(scene.review["text"], "small")
    yield from _link(scene)


def _summary(scene: Scene, review: ReviewDoc) -> Iterator[Block]:
    language = scene.language
    players = wording.reader_first(review, scene.player.name)
    yield Rows([Row(defused(it["name"]), wording.totals(it), seat=it["seat"]) for it in players])
    yield Paragraph(wording.WHAT_IT_MEANS)
    for player in players:
        yield Heading(wording.costliest_of(defused(player["name"])))
        if not player["costliest"]:
            yield Paragraph(wording.NO_MISTAKES)
        for turn in wording.costliest(review, player):
            yield Paragraph(defused(language.say(wording.verdict(turn)), language))
            for label, orders in (wording.PLAYED, turn["played"]), (wording.BETTER, turn["best"]):
                typed = defused(language.typed(orders), language)
                yield Paragraph(Joined(": ", [label, typed]), "small")


def _link(scene: Scene) -> Iterator[Block]:
    if scene.page:
        yield Links([Link(wording.OPEN, f"{scene.page}?to=verdict")], is_aside=True)
