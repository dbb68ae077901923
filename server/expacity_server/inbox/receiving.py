"""The one way in for mail, whichever door it came by."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from expacity_engine import Unreadable
from expacity_engine.rulebook import standard_rules

from ..accounts import access
from ..accounts.preferences import Preferences
from ..games import clocks, seats
from ..games.match import Match
from ..host import Host, Transaction
from ..refusals import Refusal
from ..store.database import FAILURES
from ..store.tables import Alias, HandledMail, Mail, Player
from .answers import Report, answer, warn_of_stranger
from .automatic import Bounce
from .dispatch import Dispatch
from .letter import Letter, read_letter
from .lines import Context
from .requests import Request, read_reply

AWAITED = "awaited"
"""The outcome noted, under its secret, for a test mail that has yet to come back."""

_NOTHING_ASKED = "no orders were found in your reply; write them at its top, one to a line"
_NO_ANSWER = "no answer was found in your reply; write 'join' or 'decline' alone on a line"
_OUR_FAULT = "something went wrong on our side, and nothing was played; tell the host"

logger = logging.getLogger(__name__)


def receive(host: Host, raw: bytes, recipients: Sequence[str] = ()) -> str:
    """Deal with one mail, for good, and give a word for what came of it.

    Its effect and the note that it was handled are one transaction. Only a database that is not
    available raises, and then the door must keep the mail.
    """
    outcome = "failed"
    with _contained():
        outcome = _receive(host, read_letter(raw, recipients))
    logger.info("mail came in: %s", outcome)
    return outcome


def _receive(host: Host, letter: Letter) -> str:
    if letter.automatic and not letter.bounce:
        _tick_off_tests(host, letter)
        return "automatic"
    with host.read() as tx:
        if tx.get(HandledMail, digest=letter.identity):
            return "repeated"
        mail = _answered_mail(tx, letter)
        if mail is None:
            return "without a secret"
        context = _context(tx, mail, letter)
    # Reading a large mail takes a while, so it is done before any lock is taken.
    reading = [] if letter.bounce else _read(letter, context, mail)
    with host.write() as tx:
        note = tx.insert_new(
            HandledMail, digest=letter.identity, handled_at=tx.now, outcome="failed"
        )
        if note is None:
            return "repeated"
        with _contained(), tx.savepoint():
            tx.update(note, outcome=_handle(tx, letter, mail, reading))
        return note.outcome


def _tick_off_tests(host: Host, letter: Letter) -> None:
    for secret in letter.secrets:
        with host.write() as tx:
            if note := tx.get(HandledMail, digest=secret, outcome=AWAITED):
                tx.update(note, outcome="automatic")


def _answered_mail(tx: Transaction, letter: Letter) -> Mail | None:
    """The mail of ours that a letter proves to have seen. A former address proves nothing."""
    for secret in letter.secrets:
        if mail := tx.get(Mail, secret=secret):
            return mail if tx.one(Player, id=mail.player_id).email == mail.address else None
    return None


def _context(tx: Transaction, mail: Mail, letter: Letter) -> Context:
    player = tx.one(Player, id=mail.player_id)
    match = _match(tx, player, mail)
    rules = match.table.rules if match else standard_rules()
    names = (player.name.lower(), *letter.names)
    return Context(rules, mail.game_id or "", tuple(Preferences.model_fields), names)


def _read(letter: Letter, context: Context, mail: Mail) -> list[Request] | Report:
    """What the letter asks for, or the refusal if that cannot be read."""
    nothing = _NO_ANSWER if mail.kind == "invitation" else _NOTHING_ASKED
    with _contained():
        try:
            return read_reply(*letter.texts(), context) or {"error": nothing, "help": True}
        except Unreadable as error:
            return {"error": str(error)}
    return {"error": _OUR_FAULT}


def _handle(tx: Transaction, letter: Letter, seen: Mail, reading: list[Request] | Report) -> str:
    player = tx.one(Player, id=seen.player_id)
    match = _match(tx, player, seen)
    mail = tx.one(Mail, id=seen.id, lock=True)  # After the game's lock, so that `used` is current.
    if letter.bounce:
        return _bounced(tx, player, mail, letter.bounce)
    if not letter.sender:
        return "without a sender"
    if not _speaks_for(tx, player, letter.sender) and not _confirms(mail, letter, reading):
        warn_of_stranger(tx, player, match, letter.sender)
        return "from a stranger"
    report = reading if isinstance(reading, dict) else _carry_out(tx, player, match, mail, reading)
    # Rows are read afresh, since a refusal took back what was done to them.
    player = tx.one(Player, id=player.id)
    return answer(tx, player, _match(tx, player, mail), mail, report)


def _carry_out(
    tx: Transaction, player: Player, match: Match | None, mail: Mail, requests: Sequence[Request]
) -> Report:
    access.heard_from(tx, player)
    if match and any(request.word == "play" for request in requests):
        # Even orders that come too late show that an absent player has returned.
        with suppress(Refusal):
            seats.come_back(match, player)
    with _contained():
        try:
            with tx.savepoint():
                return Dispatch(tx, player, match, mail).carry_out(requests)
        except Refusal as refusal:
            return {"error": refusal.detail}
    return {"error": _OUR_FAULT}


def _match(tx: Transaction, player: Player, mail: Mail) -> Match | None:
    """The game that a mail was about, if the player may still see it and it can be read."""
    try:
        return Match.open(tx, mail.game_id, player) if mail.game_id else None
    except Refusal:
        return None


def _speaks_for(tx: Transaction, player: Player, sender: str) -> bool:
    return sender == player.email or bool(tx.get(Alias, player_id=player.id, address=sender))


def _confirms(mail: Mail, letter: Letter, reading: list[Request] | Report) -> bool:
    """An alias may confirm itself, since our warning went only to the address on file."""
    is_warning = mail.kind == "alias" and mail.facts["address"] == letter.sender
    return is_warning and reading in ([Request("confirm")], [Request("confirm", letter.sender)])


def _bounced(tx: Transaction, player: Player, mail: Mail, bounce: Bounce) -> str:
    if not bounce.permanent:
        return "delayed"
    reason = f"a mail came back undelivered ({bounce.status or 'no status given'})"
    tx.update(mail, status="failed", error=reason)
    tx.update(player, bounce=reason)
    clocks.told(tx, mail)
    return "bounce"


@contextmanager
def _contained() -> Iterator[None]:
    """A fault that one mail sets off must not hold up the mails behind it."""
    try:
        yield
    except FAILURES:
        raise
    except Exception:
        logger.exception("a mail could not be handled")
