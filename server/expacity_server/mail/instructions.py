"""The parts of a mail that tell a player what to do, and how."""

import shlex
from collections.abc import Iterator

from expacity_engine.api_documents import HintDoc
from expacity_engine.documents import YouDoc
from expacity_engine.wording import counted

from ..games import views
from .blocks import Block, Heading, Link, Links, Paragraph, Sample
from .escaping import defused
from .scene import Scene

_ORDERS = (
    Sample("First lay a tile", "zone TILE PLACE", "R, C or a tile's name, on a free place"),
    Sample("For each action, a new block", "take", "into your supply"),
    Sample("Or a new floor", "build PLACE", "from your supply"),
    Sample("To score a building", "roof PLACE; keep best", "it draws two contracts"),
    Sample("To score contracts", "claim all"),
    Sample("To finish", "end; keep best", "it draws two tiles"),
)
_WORDS = (
    Sample("To choose a draw yourself", "keep 1", "leave it out at first, and you see the draw"),
    Sample("To revoke an order", "undo"),
    Sample("To try orders unplayed", "preview", "with the orders below it"),
    Sample("To see the position", "board"),
    Sample("For advice", "hint"),
    Sample("To store your next turn", "plan ORDERS"),
    Sample("To talk to the table", "say WORDS"),
    Sample("To remind yourself", "note WORDS"),
    Sample("To change a setting", "set NAME VALUE", "autokeep, mail, timezone or quiet"),
    Sample("To stop your clocks", "vacation 7d"),
    Sample("To retake your seat from a bot", "back"),
    Sample("To give up", "resign GAME"),
    Sample("To ask for the game to be called off", "cancel GAME"),
)


def your_move(scene: Scene, you: YouDoc) -> Iterator[Block]:
    """What is to be done now, the adviser's turn, and every way to send one."""
    yield Heading("Your move")
    is_answerable = scene.takes_replies and not scene.mail.digest
    how = "Write your orders at the top of a reply. " if is_answerable else ""
    yield Paragraph(f"{how}Next: {you['next']}.")
    count = 3 if scene.facts.get("hint") else 1
    hints = views.advise(scene.to_advise, count) if scene.to_advise else []
    if hints:
        yield _suggestion("Suggested", hints[0])
    yield from (_suggestion("Or else", hint) for hint in hints[1:])
    replies = {"Send the suggestion": hints[0]["orders"]} if hints else {}
    if you["offer"]:
        replies |= {f"Choose {each}": f"keep {n}" for n, each in enumerate(you["offer"], 1)}
    yield from ways(scene, replies | {"Write my own": ""})
    if not scene.takes_replies:
        yield shell(scene, f"play {shlex.quote(hints[0]['orders']) if hints else 'ORDERS'}")


def ways(scene: Scene, replies: dict[str, str] | None = None) -> Iterator[Block]:
    """Links that open filled-in replies, where replies are read, and the link to the page."""
    found = [Link(label, scene.mailto(typed)) for label, typed in (replies or {}).items()]
    found = found if scene.takes_replies else []
    if scene.page:
        found.append(Link("Open the game", scene.page))
    if found:
        yield Links(found)


def shell(scene: Scene, command: str) -> Sample:
    return Sample("In a shell", f"expacity {command} --game {scene.mail.game_id}")


def crib(scene: Scene) -> Iterator[Block]:
    """The orders in brief, for one who is to move; with `help`, every word that a reply can say."""
    if not (scene.deadline or scene.facts.get("help")):
        return
    yield Heading("What to type")
    yield from _ORDERS
    if scene.facts.get("help"):
        yield from _WORDS
    elif scene.takes_replies:
        yield Sample("For everything else", "help")
    yield rules(scene)


def rules(scene: Scene) -> Links:
    return Links([Link("Read the rules", f"{scene.settings.public_url}/rules")], is_aside=True)


def _suggestion(label: str, hint: HintDoc) -> Sample:
    gain = f" In all: {counted(hint['points'], 'point')}." if hint["points"] else ""
    return Sample(label, hint["orders"], defused(f"It {hint['reason']}.{gain}"), is_prominent=True)
