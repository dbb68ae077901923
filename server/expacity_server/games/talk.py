"""Table talk and private notes. Both live outside the log, so that they can be erased."""

import unicodedata

from sqlmodel import col

from expacity_engine.api_documents import RemarkDoc

from .. import limits
from ..refusals import Invalid, NotFound
from ..store.tables import Player, Talk
from ..times import stamp
from .match import Match

MAX_REMARK = 500
MAX_NOTE = 2000
KEPT_REMARKS = 200
"""In each game; older ones make way."""

_JOINERS = "\u200c\u200d"
"""Invisible, but some scripts and emoji need them."""


def say(match: Match, player: Player, text: str) -> None:
    """Say one line to the table. The others read it in their next turn mail."""
    tx = match.tx
    match.own_seat(player)
    text = " ".join(_plain(text, MAX_REMARK, "a remark").split())
    if not text:
        raise Invalid("empty-text", "there is nothing to say; add some words")
    limits.spend(tx, limits.REMARKS, player.id)
    tx.insert(Talk, game_id=match.id, player_id=player.id, said_at=tx.now, text=text)
    for old in tx.all(Talk, game_id=match.id)[:-KEPT_REMARKS]:
        tx.delete(Talk, id=old.id)


def remarks(match: Match, player: Player, since: float = 0) -> list[RemarkDoc]:
    """What was said from some moment on. Spectators do not hear it."""
    match.own_seat(player)
    remarks = [each for each in match.tx.all(Talk, game_id=match.id) if each.said_at >= since]
    speakers = match.tx.select(Player, col(Player.id).in_({each.player_id for each in remarks}))
    names = {speaker.id: speaker.name for speaker in speakers}
    return [
        {"id": r.id, "time": stamp(r.said_at), "name": names[r.player_id], "text": r.text}
        for r in remarks
    ]


def unsay(match: Match, player: Player, remark: int) -> None:
    """Erase one of one's own remarks."""
    own = match.tx.all(Talk, game_id=match.id, player_id=player.id)
    if not any(each.id == remark for each in own):
        raise NotFound("no-such-remark", "you made no remark with that number in this game")
    match.tx.delete(Talk, id=remark)


def write_note(match: Match, player: Player, text: str) -> None:
    """Replace one's private note on a game; no text erases it."""
    match.tx.update(match.own_seat(player), note=_plain(text, MAX_NOTE, "a note"))


def _plain(text: str, most: int, what: str) -> str:
    """Text without the control characters that could act on a terminal or turn a line around."""
    if len(text) > most:
        raise Invalid("too-long", f"{what} may have at most {most} characters; shorten it")
    lines = (
        "".join(
            char
            for char in line.replace("\t", " ")
            if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
        )
        for line in text.splitlines()
    )
    return "\n".join(lines).strip()
