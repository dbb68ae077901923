"""From the scenes of a mail to its subject and its blocks."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from expacity_engine.wording import counted

from ..store.tables import Mail
from . import account_mail, game_mail, instructions
from .blocks import Block, Paragraph, Title, Wording
from .scene import Scene

_KINDS: dict[str, tuple[str, Callable[[Scene, Any], Iterator[Block]]]] = {
    "invitation": ("Invitation", account_mail.invitation),
    "turn": ("Your turn", game_mail.turn),
    "reminder": ("Reminder", game_mail.turn),
    "receipt": ("Receipt", game_mail.answer),
    "info": ("As you asked", game_mail.info),
    "refusal": ("Refused", game_mail.answer),
    "timeout": ("Time ran out", game_mail.timeout),
    "kept": ("Tile chosen", game_mail.timeout),
    "result": ("Result", game_mail.result),
    "notice": ("News", game_mail.notice),
    "confirm": ("Is this your address?", account_mail.confirm),
    "login": ("Your sign-in code", account_mail.login),
    "alias": ("Unknown address", account_mail.alias),
}
"""Each kind's tag for the subject, and what writes it."""


def word(mail: Mail, scenes: Sequence[Scene]) -> Wording:
    """The adviser thinks in here, so call it outside any transaction."""
    if mail.kind == "digest":
        return _digest(scenes)
    (scene,) = scenes
    return Wording(_subject(scene), [*_blocks(scene), *instructions.crib(scene)])


def _blocks(scene: Scene) -> list[Block]:
    kind = "invitation" if scene.facts.get("invitation") else scene.mail.kind
    return list(_KINDS[kind][1](scene, scene.view))


def _subject(scene: Scene) -> str:
    """Only the tag varies within a game, for the programs that thread by subject."""
    mail, tag = scene.mail, _KINDS[scene.mail.kind][0]
    return f"[{tag}] Expacity game {mail.game_id}" if mail.game_id else f"Expacity: {tag}"


def _digest(scenes: Sequence[Scene]) -> Wording:
    """Games that wait for the player come first, each once."""
    waiting = {scene.mail.game_id: scene for scene in reversed(scenes) if scene.deadline}
    shown = [*reversed(waiting.values()), *(scene for scene in scenes if not scene.deadline)]
    summary = f"Your turn in {counted(len(waiting), 'game')}" if waiting else "News of your games"
    blocks: list[Block] = [Title("Your daily digest"), Paragraph(f"{summary}.")]
    if len(shown) > 1 and shown[0].takes_replies:
        blocks.append(Paragraph("Answer each game through its own links, not by a plain reply."))
    for scene in shown:
        blocks += _blocks(scene)
    return Wording(f"Expacity digest: {summary}", [*blocks, *instructions.crib(shown[0])])
