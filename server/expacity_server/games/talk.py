"""Table talk and private notes. Both live outside the log, so that they can be erased."""

import unicodedata

from sqlmodel import col, select

from expacity_engine.api_documents import RemarkDoc
from expacity_engine.phrase import Phrase

from .. import limits
from ..host import Transaction
from ..refusals import Invalid, NotFound
from ..store.tables import Player, Seat, Talk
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
    text = " ".join(_plain(text, MAX_REMARK, Phrase("a remark")).split())
    if not text:
        raise Invalid("empty-text", Phrase("there is nothing to say; add some words"))
    limits.spend(tx, limits.REMARKS, player.id)
    tx.session.add(Talk(game_id=match.id, player_id=player.id, said_at=tx.now, text=text))
    newest_first = select(Talk).filter_by(game_id=match.id).order_by(col(Talk.id).desc())
    for old in tx.session.exec(newest_first.offset(KEPT_REMARKS)).all():
        tx.session.delete(old)


def remarks(match: Match, player: Player) -> list[RemarkDoc]:
    """What was said. Spectators do not hear it."""
    match.own_seat(player)
    return [
        {"id": remark.id, "time": stamp(remark.said_at), "name": name, "text": remark.text}
        for remark, name in _with_speakers(match, match.tx.all(Talk, game_id=match.id))
    ]


def unheard(match: Match, seat: Seat) -> list[tuple[Talk, str]]:
    """The others' remarks that no mail has brought to this seat yet, each with its speaker."""
    heard = seat.heard_at, seat.heard_id
    others = (it for it in match.tx.all(Talk, game_id=match.id) if it.player_id != seat.player_id)
    return _with_speakers(match, [it for it in others if (it.said_at, it.id) > heard])


def mark_heard(tx: Transaction, player: Player, last: Talk) -> None:
    for seat in tx.all(Seat, game_id=last.game_id, player_id=player.id):
        tx.update(seat, heard_at=last.said_at, heard_id=last.id)


def unsay(match: Match, player: Player, remark: int) -> None:
    """Erase one of one's own remarks."""
    for own in match.tx.all(Talk, game_id=match.id, player_id=player.id):
        if own.id == remark:
            match.tx.delete(Talk, id=own.id)
            return
    raise NotFound("no-such-remark", Phrase("you made no remark with that number in this game"))


def write_note(match: Match, player: Player, text: str) -> None:
    """Replace one's private note on a game; no text erases it."""
    match.tx.update(match.own_seat(player), note=_plain(text, MAX_NOTE, Phrase("a note")))


def revise_note(match: Match, player: Player, text: str, shown: str) -> bool:
    """Replace a note that was `shown` for editing. Lines that it has gained since are kept too.

    True if there were any.
    """
    known = {line.strip() for line in (*shown.splitlines(), *text.splitlines())}
    gained = [
        line for line in match.own_seat(player).note.splitlines() if line.strip() not in known
    ]
    write_note(match, player, "\n".join([text.rstrip(), *gained]))
    return bool(gained)


def add_to_note(match: Match, player: Player, line: str) -> None:
    write_note(match, player, f"{match.own_seat(player).note}\n{line}".strip())


def _with_speakers(match: Match, said: list[Talk]) -> list[tuple[Talk, str]]:
    names = {it: match.tx.one(Player, id=it).name for it in {each.player_id for each in said}}
    return [(each, names[each.player_id]) for each in said]


def _plain(text: str, most: int, what: Phrase) -> str:
    """Text without the control characters that could act on a terminal or turn a line around."""
    if len(text) > most:
        raise Invalid(
            "too-long",
            Phrase("{what} may have at most {most} characters; shorten it", what=what, most=most),
        )
    lines = (
        "".join(
            char
            for char in line.replace("\t", " ")
            if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
        )
        for line in text.splitlines()
    )
    return "\n".join(lines).strip()
