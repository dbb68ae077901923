"""From a letter to what it asks for. This needs no lock, and changes nothing."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from expacity_engine import Unreadable
from expacity_engine.languages import find_language
from expacity_engine.phrase import ENGLISH, Language, Phrase
from expacity_engine.rulebook import standard_rules

from ..accounts.preferences import Preferences
from ..clubs import lobby as league_lobby
from ..clubs.season import Season
from ..games import lobby, views
from ..games.lost_seats import SeatGone
from ..games.match import Match
from ..host import Host, Transaction
from ..mail.answer_mail import LONGEST_CORRECTION
from ..mail.interpreter import opening_verb
from ..mail.vocabulary import FREE_TEXT, TOPICS
from ..notices import kinds
from ..notices.kinds import Answer
from ..people import players
from ..people.languages import language_of
from ..refusals import Refusal
from ..store import log
from ..store.tables import Game, League, Player
from .answered import Answered
from .letter import Letter
from .lines import Context
from .requests import Asked, Request, read_reply
from .slips import Slips, how_to_resign

_INVITATIONS = (*kinds.INVITATIONS, kinds.InvitationReminder, kinds.LeagueReminder)
_CHANCE_WORDS = ("back", "help", "note", "notes", "say", "set", "vacation", "decline", "new")
"""What an out-of-office note may say by chance."""

_NOTHING_ASKED = Phrase(
    "no orders were found in your reply; write them at its top, one to a line, and to talk to the"
    " table, start the line with 'say'"
)
_NO_WORD = Phrase("we found nothing to do in your reply; what we understand is listed below")
_OVER = Phrase(
    "this game is over; write 'review' to see where it was decided, 'rematch' to play again, or"
    " 'say' and your words to the table"
)
_IN_A_SENTENCE = Phrase("we act on no sentence, in case we get it wrong")
_QUESTION = Phrase("do you want to play? Just answer yes or no, or write 'join' or 'decline'")
_LIKE_ABSENCE = Phrase(
    "your reply came marked as automatic, and may be an out-of-office note; if it is none,"
    " send it again with no other text"
)


@dataclass(frozen=True)
class Reading:
    """What a letter asks for. With no `requests`, its `report` is the whole answer."""

    requests: list[Request] = field(default_factory=list)
    report: Answer = field(default_factory=Answer)
    """What the answer will say of how the letter was read."""


class _Players:
    """Everyone who can be invited by name. Few replies ask, so none is loaded."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def __contains__(self, name_key: object) -> bool:
        with self._host.read() as tx:
            return players.find(tx, str(name_key)) is not None


def context_of(host: Host, tx: Transaction, mail: Answered, letter: Letter) -> Context:
    names = (*_spoken(mail.player.name), *letter.names)
    game, settings = mail.row.game_id or "", tuple(Preferences.model_fields)
    context = Context(
        standard_rules(), game, settings, names, _Players(host), language=_language(tx, mail)
    )
    if mail.row.league_id:
        return _in_league(context, Season.load(tx, mail.row.league_id))
    try:
        match = Match.open(tx, game, mail.player)
    except Refusal as why:
        context = replace(context, too_late=why.phrase if isinstance(why, SeatGone) else None)
        with suppress(Refusal):  # The game's first event may still give its cards.
            return replace(context, rules=log.rules_of(tx, game)) if game else context
        return context
    return _in_game(context, match, mail.player)


def read(letter: Letter, context: Context, answered: kinds.Notice) -> Reading:
    has_asked = isinstance(answered, Answer) and answered.asks_to_join
    invites = has_asked or isinstance(answered, _INVITATIONS)
    offered = answered.on_yes if isinstance(answered, Answer) else None
    context = replace(context, invites=invites, offered=offered)
    try:
        asked = read_reply(*letter.texts(), context)
    except Slips as slips:
        return _offering(Answer(error=slips.phrase, more_errors=slips.more), slips.corrected)
    except Unreadable as error:
        return Reading(report=Answer(error=error.phrase))
    if letter.is_doubtful and _reads_like_absence(asked):
        return Reading(report=Answer(error=_LIKE_ABSENCE, help=True))
    report = Answer(passed_over=asked.passed_over)
    if asked.requests:
        return Reading(asked.requests, report)
    if asked.guess in (*TOPICS, "review") and not invites:  # It is harmless, so it needs no yes.
        return Reading([Request(asked.guess)], report)
    if asked.guess == "resign":  # It cannot be undone, so a yes is not enough.
        return Reading(
            report=replace(report, error=how_to_resign(context), help=context.is_of_league)
        )
    if asked.guess and not invites:
        return _offering(replace(report, error=_IN_A_SENTENCE), asked.guess)
    if invites and context.too_late:
        return Reading(report=replace(report, error=context.too_late))
    if invites:
        return Reading(report=replace(report, error=_QUESTION, asks_to_join=True))
    why = _NO_WORD if context.is_of_league else _OVER if context.is_finished else _NOTHING_ASKED
    return Reading(report=replace(report, error=why, help=True))


def _in_league(context: Context, season: Season) -> Context:
    obstacle = league_lobby.why_not_join(season)
    return replace(
        context,
        game=season.id,
        league=season.id,
        running=_running(season.league),
        is_waiting=not obstacle,
        too_late=obstacle.phrase if obstacle else None,
    )


def _in_game(context: Context, match: Match, player: Player) -> Context:
    status = match.table.status
    return replace(
        context,
        rules=match.table.rules,
        offer=views.seen_by(match, player).hand.offer,
        table=tuple(each for name in match.names.values() for each in _spoken(name)),
        league=match.game.league_id or "",
        running=_running(match.game, match.league) if match.seat_of(player) else [],
        is_waiting=status == "waiting",
        is_finished=status == "finished",
        too_late=lobby.called_off(match) if status == "cancelled" else None,
    )


def _language(tx: Transaction, mail: Answered) -> Language:
    """The player's own. One who has changed to English can still type what the mail showed."""
    own = language_of(tx, mail.player)
    return find_language(mail.key.language) or own if own is ENGLISH else own


def _running(*rows: Game | League | None) -> list[str]:
    return [row.id for row in rows if row and row.status == "running"]


def _spoken(name: str) -> set[str]:
    """What someone may be called in a greeting or a sign-off."""
    return {name.lower(), *name.lower().split()}


def _offering(refusal: Answer, corrected: str | None) -> Reading:
    """Refuse, and offer the corrected reply for a yes.

    `on_yes` outlasts the delivery, so it must hold no name and none of the writer's own words.
    """
    words = {opening_verb(line) for line in (corrected or "").splitlines()}
    on_yes = corrected if words.isdisjoint((*FREE_TEXT, "new")) else None
    is_plain = on_yes and "#" not in on_yes and len(on_yes) <= LONGEST_CORRECTION
    return Reading(
        report=replace(refusal, corrected=corrected, on_yes=on_yes if is_plain else None)
    )


def _reads_like_absence(asked: Asked) -> bool:
    words = {request.word for request in asked.requests}
    return asked.has_prose and bool(words) and words.issubset(_CHANCE_WORDS)
