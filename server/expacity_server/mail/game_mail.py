"""The mails of a game under way."""

from collections.abc import Iterator
from itertools import takewhile

from expacity_engine.api_documents import ViewDoc
from expacity_engine.wording import counted, listed

from . import instructions, position
from .blocks import Block, Paragraph, Sample, Title
from .escaping import defused
from .scene import Scene


def turn(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    """Also the reminder: either is enough to decide on."""
    is_reminder = scene.mail.kind == "reminder"
    yield Title("It is still your turn" if is_reminder else "Your turn", _stage(view))
    yield _deadline(scene, view)
    if "plan" in scene.facts:
        yield Paragraph(scene.facts["plan"], "alert")
    yield from position.story(scene, "Since you last moved", scene.events)
    yield from position.talk(scene, view)
    yield from _position(scene, view)


def answer(scene: Scene, view: ViewDoc | None) -> Iterator[Block]:
    """A receipt or a refusal: what came of a reply, and where that leaves the game."""
    facts = scene.facts
    yield Title(_verdict(scene), _stage(view) if view else "")
    if "error" in facts:
        yield Paragraph(f"Refused: {facts['error']}", "alert")
        yield Paragraph(_what_stands(facts.get("applied", 0)))
    elif facts.get("applied"):
        yield Paragraph(f"Played: {counted(facts['applied'], 'order')}.")
    yield from (Paragraph(sentence) for sentence in facts.get("done", []))
    if view:
        yield _deadline(scene, view) if scene.deadline else Paragraph(_standstill(view), "notice")
        heading = "What would happen" if scene.is_preview else "What happened"
        yield from position.story(scene, heading, scene.events)
        yield from _position(scene, view)


def timeout(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    """The adviser finished a turn, or made only its last `keep`."""
    facts = scene.facts
    if scene.mail.kind == "kept":
        yield Title("The adviser chose your tile", _stage(view))
        yield Paragraph("Your last draw waited for an hour. This is no missed turn.", "notice")
    else:
        yield Title("Your time ran out", _stage(view))
        missed = f" You have missed {counted(facts['missed'], 'turn')} in a row."
        yield Paragraph(f"The adviser finished your turn.{missed * bool(facts['missed'])}", "alert")
    own = takewhile(lambda event: event.get("seat") == scene.mail.seat, scene.events)
    yield from position.story(scene, "What was played for you", own)
    if facts.get("away"):
        yield Paragraph("A bot plays your seat until you return.")
        reply = Sample("To return, reply", "back")
        yield reply if scene.takes_replies else instructions.shell(scene, "back")
    yield from instructions.ways(
        scene, {"Return to my seat": "back"} if facts.get("away") else None
    )
    yield from position.city(view)
    yield from position.scores(view)


def result(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    if view["status"] == "cancelled":
        yield Title("The game is cancelled", view["id"])
        yield Paragraph(f"{scene.events[-1]['text']}.", "notice")
        yield from position.talk(scene, view)
        yield from instructions.ways(scene)
        return
    winners, own = view["winners"], defused(scene.player.name)
    yield Title("You have won" if winners == [own] else "The game is over", view["id"])
    verb = "wins" if len(winners) == 1 else "share the win"
    yield Paragraph(f"{listed(winners)} {verb}." if winners else "Nobody wins.", "notice")
    yield from position.final_scores(view)
    yield from position.goals(view)
    yield from position.city(view)
    yield from position.story(scene, "How it ended", scene.events)
    yield from position.talk(scene, view)
    yield from instructions.ways(scene, {"Play again": "rematch"})
    yield Sample("For a record that anyone can check", f"expacity export --game {view['id']}")
    yield from position.proof(view)


def notice(scene: Scene, view: ViewDoc | None) -> Iterator[Block]:
    yield Title("News of your game", scene.mail.game_id or "")
    yield Paragraph(f"News: {scene.facts['text']}", "notice")
    yield from instructions.ways(scene)


def info(scene: Scene, view: ViewDoc | None) -> Iterator[Block]:
    yield Title("As you asked", scene.mail.game_id or "")
    yield Paragraph(scene.facts["text"], "notice")
    yield from instructions.ways(scene)


def _position(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    you = view["you"] if view["status"] == "running" else None
    own = defused(scene.player.name)
    if you and scene.deadline:
        yield from position.draw(view, you)
    yield from position.city(view)
    if scene.is_preview:
        yield Sample("Previewed", scene.facts["preview"], "Nothing is played yet.", True)
        yield from instructions.ways(scene, {"Send these orders": scene.facts["preview"]})
    elif you and scene.deadline:
        yield from instructions.your_move(scene, you)
    else:
        awaits_answer = any(s["name"] == own and s["state"] == "invited" for s in view["seats"])
        yield from instructions.ways(scene, {"Accept by mail": "join"} if awaits_answer else None)
    if you:
        yield from position.holdings(view, you)
    if view["tiles"]:
        yield from position.goals(view)
        yield from position.scores(view)
    if scene.note:
        yield Paragraph(f"Your own reminder: {' '.join(scene.note.split())}")
    yield from position.proof(view)


def _stage(view: ViewDoc) -> str:
    if view["status"] != "running":
        return f"{view['id']} · {view['status']}"
    return f"{view['id']} · turn {view['turn']} of {view['turns']}"


def _deadline(scene: Scene, view: ViewDoc) -> Paragraph:
    is_strict = view["options"]["on_timeout"] == "bot"
    then = "the adviser plays for you" if is_strict else "the game still waits for you"
    text = f"Deadline: {scene.deadline}. After that, {then}."
    if view["phase"] == "planning":
        text = "Only your choice of tile is left. After an hour at most, the adviser makes it."
    return Paragraph(text, "notice")


def _verdict(scene: Scene) -> str:
    facts = scene.facts
    if "error" in facts:
        return "Only a part was played" if facts.get("applied") else "Nothing was played"
    if facts.get("applied"):
        return "Your turn goes on" if scene.deadline else "Your turn is played"
    return "A trial run" if scene.is_preview else "Your reply was read"


def _what_stands(applied: int) -> str:
    if not applied:
        return "Nothing has changed."
    stand = "stands" if applied == 1 else "stand"
    return f"Up to your draw, {counted(applied, 'order')} {stand}. Send only the rest."


def _standstill(view: ViewDoc) -> str:
    """Why a reply to this mail cannot play."""
    if view["status"] == "waiting":
        awaited = (seat["name"] for seat in view["seats"] if seat["state"] != "joined")
        return f"The game starts once these have joined: {listed(awaited)}."
    if view["status"] != "running":
        return f"The game is {view['status']}."
    if view["you"] and view["to_move"] == view["you"]["name"]:
        return "The turn has come round to your seat again. Its own mail takes your orders."
    return f"It is {view['to_move']}’s turn."
