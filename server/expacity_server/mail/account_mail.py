"""The mails that let someone in: invitations, and codes for an address or for signing in."""

from collections.abc import Iterator

from expacity_engine.api_documents import SeatingDoc, ViewDoc
from expacity_engine.wording import counted

from ..people.tokens import LIFETIMES, Purpose
from ..times import DAY, HOUR
from . import instructions, position
from .blocks import Block, Heading, Link, Links, Paragraph, Row, Rows, Sample, Title
from .escaping import defused
from .scene import Scene

_ABOUT = (
    "Expacity is a board game for two to four people, played a turn at a time over days or weeks."
    " You lay out a city together, tile by tile, and raise homes and offices in it. The taller a"
    " building and the better its neighbours, the more it scores."
)


def invitation(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    """Also its reminder. It may be the first that a stranger hears of us."""
    is_substitute = "substitute_for" in scene.facts
    what = "take over their seat in a game under way" if is_substitute else "a game of Expacity"
    is_reminder = scene.mail.kind == "reminder"
    yield Title("Your seat still waits" if is_reminder else "You are invited", view["id"])
    inviter = view["seats"][scene.facts.get("substitute_for", 0)]["name"]
    yield Paragraph(f"{inviter} invites you to {what}.", "notice")
    yield Paragraph(_ABOUT)
    if scene.takes_replies:
        yield Paragraph("There is nothing to install: each turn is one mail and one reply.")
        yield Sample("To accept, reply", "join", is_prominent=True)
        yield Sample("To turn it down, reply", "decline")
    yield from instructions.ways(scene, {"Accept by mail": "join", "Turn it down": "decline"})
    yield Heading("At the table")
    yield Rows([_seat(number, seat) for number, seat in enumerate(view["seats"])])
    late = "the adviser plays it" if view["options"]["on_timeout"] == "bot" else "the game waits"
    yield Paragraph(f"Time for a turn: {view['options']['turn_time']}. If one is late, {late}.")
    yield instructions.rules(scene)
    if is_substitute:
        yield from position.city(view)
        yield from position.scores(view)
    yield Heading("If you prefer a shell")
    if scene.code:
        yield Sample("To sign in", _login(scene, scene.code.code))
    yield Sample("To accept", f"expacity join {view['id']}")
    if scene.code:
        yield Paragraph("If this means nothing to you, ignore it. We will not write again.")
    yield Paragraph(f"Commitment: {view['commitment']}", "small")


def confirm(scene: Scene, view: None) -> Iterator[Block]:
    assert scene.code
    yield Title("Is this your address?")
    name = defused(scene.player.name)
    yield Paragraph(f"The Expacity player {name} would like their game mail sent here.", "notice")
    yield Links([Link("This is my address", scene.code.url)])
    yield Sample("In a shell", f"expacity confirm {scene.code.code}")
    yield _small_print("confirm")


def login(scene: Scene, view: None) -> Iterator[Block]:
    assert scene.code
    yield Title("Your sign-in code")
    name = defused(scene.player.name)
    yield Paragraph(f"Someone asked to sign in to Expacity as {name}.", "notice")
    yield Links([Link("Sign in", scene.code.url)])
    yield Sample("In a shell", _login(scene, scene.code.code))
    yield _small_print("login")


def alias(scene: Scene, view: None) -> Iterator[Block]:
    assert scene.code
    address = defused(scene.facts["address"])
    yield Title("A reply came from another address", scene.mail.game_id or "")
    yield Paragraph(f"Nothing was played, since we do not know {address} as yours.", "alert")
    yield Paragraph("If it is, tell us so, and then send your orders again.")
    yield Sample("To allow it, reply", "confirm")
    yield Links([Link("That address is mine", scene.code.url)])
    yield Sample("In a shell", f"expacity confirm {scene.code.code}")
    yield _small_print("alias")


def _seat(number: int, seat: SeatingDoc) -> Row:
    return Row(seat["name"], "", seat["state"], number)


def _login(scene: Scene, code: str) -> str:
    return f"expacity login --code {code} --server {scene.settings.public_url}"


def _small_print(purpose: Purpose) -> Paragraph:
    seconds = LIFETIMES[purpose] or 0
    time = counted(seconds // DAY, "day") if seconds >= DAY else counted(seconds // HOUR, "hour")
    return Paragraph(f"This works once, within {time}. If it was not you, do nothing.")
