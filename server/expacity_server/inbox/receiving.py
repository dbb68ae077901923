"""The one way in for mail, whichever door it came by."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from expacity_engine.phrase import Phrase

from ..accounts import ownership
from ..addresses import is_same_mailbox
from ..games import listing, seats
from ..games.match import Match
from ..host import Host, Transaction
from ..notices import kinds
from ..notices.kinds import Answer
from ..notices.posting import NO_GAME, Occasion
from ..refusals import Refusal
from ..store.database import FAILURES
from ..store.tables import Alias, HandledMail, Player
from . import bounces, fresh, probes, sparing
from .answered import Answered, find, is_known
from .answers import answer, answer_fresh_mail, warn_of_stranger
from .dispatch import Dispatch, NoGame
from .letter import Letter, read_letter
from .reading import Reading, context_of, read
from .requests import Request

_NO_SECRET = "without a secret"
_LOOKS = ("board", "hint")

_OUR_FAULT = Phrase("something went wrong on our side, and nothing was played; tell the host")
_NO_SENDER = Phrase("a reply came with no sender that we can read; send it from this address")

logger = logging.getLogger(__name__)


def receive(host: Host, raw: bytes, recipients: Sequence[str] = ()) -> str:
    """Deal with one mail, for good, and give a word for what came of it.

    Its effect and the note that it was handled are one transaction. Whatever this raises, nothing
    was stored, and the door must keep the mail.
    """
    outcome = _receive(host, read_letter(raw, recipients))
    logger.info("mail came in: %s", outcome)
    return outcome


def is_ours(host: Host, raw: bytes) -> bool:
    """Whether a mail carries a secret of ours. Its first `TELLING_BYTES` are enough."""
    secrets = read_letter(raw).secrets
    with host.read() as tx:
        return is_known(tx, secrets)


def _receive(host: Host, letter: Letter) -> str:
    with host.read() as tx:
        if any(tx.session.get(HandledMail, it) for it in (letter.identity, letter.former_identity)):
            return "repeated"
        mail = find(tx, letter.secrets)
        if not (mail or letter.automatic) and is_known(tx, letter.secrets):
            logger.warning("a reply plays nothing: it answers a mail to an address not on file")
            return "to another address"
        context = mail and context_of(host, tx, mail, letter)
        writer = None if mail else fresh.writer_of(tx, letter)
    if writer:
        return host.write_with_retry(lambda tx: _once(tx, letter, lambda: _greet(tx, letter)))
    if not (mail and context):
        probes.tick_off(host, letter)
        return "automatic" if letter.automatic else _NO_SECRET
    if letter.mark and not letter.bounce:
        said = "a reply for player %d plays nothing: its header '%s' marks it as automatic"
        logger.warning(said, mail.player.id, letter.mark)
        return "automatic"
    # Reading a large mail takes a while, so it is done before any lock is taken.
    reading = Reading(report=Answer(error=_OUR_FAULT))
    with _contained():
        reading = Reading() if letter.bounce else read(letter, context, mail.notice)
    return host.write_with_retry(lambda tx: _handle_once(tx, mail, letter, reading))


def _once(tx: Transaction, letter: Letter, handle: Callable[[], str]) -> str:
    """Handle a letter unless it has been. After a fault, only the note that it failed stays."""
    first = {"digest": letter.identity, "handled_at": tx.now, "outcome": "failed"}
    if not tx.insert_new(HandledMail, **first):
        return "repeated"
    note = tx.session.get_one(HandledMail, letter.identity)
    with _contained(), tx.savepoint():
        note.outcome = handle()
    return note.outcome


def _greet(tx: Transaction, letter: Letter) -> str:
    player = fresh.writer_of(tx, letter)
    return answer_fresh_mail(tx, player) if player else _NO_SECRET


def _handle_once(tx: Transaction, mail: Answered, letter: Letter, reading: Reading) -> str:
    outcome = _once(tx, letter, lambda: _handle(tx, letter, reading))
    if outcome == "failed" and not letter.bounce:
        answer(tx, mail, NO_GAME, Answer(error=_OUR_FAULT))
    return outcome


def _handle(tx: Transaction, letter: Letter, reading: Reading) -> str:
    if not (mail := find(tx, letter.secrets)):
        return _NO_SECRET
    if letter.bounce:
        return bounces.heed(tx, mail, letter.bounce)
    player, match = mail.player, _match(tx, mail.row.game_id, mail.player)
    # Under the game's lock, so that of two racing replies the second sees `key.used`.
    tx.session.refresh(mail.key, with_for_update=True)
    if not letter.sender:
        reading = Reading(report=Answer(error=_NO_SENDER))
    elif not _speaks_for(tx, player, letter.sender) and not _confirms(mail, letter, reading):
        return warn_of_stranger(tx, player, _occasion(match, player), letter.sender)
    if not reading.requests:
        return answer(tx, mail, _occasion(match, player), reading.report)
    if not mail.row.game_id and all(request.word in _LOOKS for request in reading.requests):
        match = _only_one_waiting(tx, player)
    return _carry_out(Dispatch(tx, mail, match, letter.entropy, reading.report), match, reading)


def _carry_out(dispatch: Dispatch, match: Match | None, reading: Reading) -> str:
    """Do what is asked, or else nothing, and see that the player is told."""
    tx, mail, player = dispatch.tx, dispatch.mail, dispatch.player
    latest = sparing.latest_notice(tx, player)
    ownership.heard_from(tx, player)
    if match and any(request.plays for request in reading.requests):
        # Even orders that come too late show that an absent player has returned.
        with suppress(Refusal):
            seats.come_back(match, player)
    before = _occasion(match, player)  # A refusal takes back the rows, but not our copies of them.
    report, refusal = None, replace(reading.report, error=_OUR_FAULT)
    with _contained():
        try:
            with tx.attempt():
                report = dispatch.carry_out(reading.requests)
        except NoGame as why:
            refusal = replace(refusal, error=why.phrase, shown=["games"])
            before = _occasion(_only_one_waiting(tx, player), player)
        except Refusal as why:
            refusal = replace(refusal, error=why.phrase)
    if report is None:
        return answer(tx, mail, before, refusal)
    for game in filter(None, [*dispatch.created, match]):
        if sparing.put_in_turn_mail(game, player, report, after=latest):
            return "receipt"
    if match and sparing.is_unwanted(match, player, report, before.turn):
        return "played"
    return answer(tx, mail, _occasion(dispatch.to_show or match, player), report)


def _match(tx: Transaction, game: str | None, player: Player) -> Match | None:
    """The game, if the player may still see it and it can be read."""
    try:
        return Match.open(tx, game, player) if game else None
    except Refusal:
        return None


def _only_one_waiting(tx: Transaction, player: Player) -> Match | None:
    """What to show for a reply to a mail that is about no game. Nothing is played in it."""
    return _match(tx, listing.only_one_waiting(tx, player), player)


def _occasion(match: Match | None, player: Player) -> Occasion:
    return match.occasion(player) if match and match.is_open_to(player) else NO_GAME


def _speaks_for(tx: Transaction, player: Player, sender: str) -> bool:
    aliases = (alias.address for alias in tx.all(Alias, player_id=player.id))
    return any(is_same_mailbox(sender, own) for own in (str(player.email), *aliases))


def _confirms(mail: Answered, letter: Letter, reading: Reading) -> bool:
    """An alias may confirm itself, since our warning went only to the address on file."""
    warning = mail.notice
    return (
        isinstance(warning, kinds.StrangeSender)
        and is_same_mailbox(letter.sender, warning.address)
        and reading.requests in ([Request("confirm")], [Request("confirm", warning.address)])
    )


@contextmanager
def _contained() -> Iterator[None]:
    """A fault that one mail sets off must not hold up the mails behind it."""
    try:
        yield
    except FAILURES:
        raise
    except Exception:
        logger.exception("a mail could not be handled")
