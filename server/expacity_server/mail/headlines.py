"""What an inbox shows of a mail: whose move it is, against whom, and what just happened.

Gmail starts a thread for each new subject, and shows only a thread's first. So a subject names its
turn and what is left to do in it. Subjects are seen on lock screens and repeated in replies and in
bounces: they hold only what the whole table knows, and never start with a name.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from expacity_engine.api_documents import ViewDoc
from expacity_engine.phrase import Joined, Listed, Phrase, Plural, Text
from expacity_engine.told import ToldEvent
from expacity_engine.wording import amounts, clubs, full_stop, position, turns

from ..games.match import PRESENT
from ..notices import kinds
from ..people.names import ANYONE, BY_LINK
from . import league_mail
from .blame import sounds_like_trouble
from .position import is_bots_move
from .scene import Scene

SOMEONE = Phrase("someone")
_REVIEWED = Phrase("here is what the adviser found")
_SEE_BELOW = Phrase("This mail has the particulars, and says what you can do next.")
_WHAT_IT_IS = Phrase("It is a board game in which you build a city, a turn at a time.")
_DIGEST_GAMES = 3
"""How many a digest's preview names."""

_TABLE_NEWS: dict[type[kinds.Notice], Callable[[Text], Phrase]] = {
    kinds.Declined: lambda name: Phrase("{name} has declined", name=name),
    kinds.Left: lambda name: Phrase("{name} has left", name=name),
    kinds.InvitationExpired: lambda name: Phrase("{name} has not answered", name=name),
    kinds.OpenSeatExpired: lambda _: Phrase("nobody took the open seat"),
    kinds.OfferDeclined: lambda name: Phrase("{name} does not want your seat", name=name),
    kinds.TookOver: lambda name: Phrase("{name} has taken over a seat", name=name),
    kinds.Resigned: lambda name: Phrase("{name} has resigned", name=name),
    kinds.CancelAsked: lambda name: Phrase("{name} would like to call it off", name=name),
    kinds.OutOfReach: lambda name: Phrase("{name} may not know of their turn", name=name),
    kinds.Bouncing: lambda name: Phrase("{name} gets no mail from us", name=name),
    kinds.InvitationLost: lambda name: Phrase("your invitation did not reach {name}", name=name),
}


class Headline(NamedTuple):
    """A subject, and the mail's first line, which an inbox shows beside it."""

    subject: Text
    preview: Text


def invitation(scene: Scene, notice: kinds.Notice, view: ViewDoc) -> Headline:
    offered = notice.seat if isinstance(notice, kinds.SeatOffered) else None
    host = _name(view["seats"][offered or 0]["name"])
    if isinstance(notice, kinds.InvitationReminder):
        state = Phrase("Your seat still waits: {name} invited you to Expacity", name=host)
    elif isinstance(notice, kinds.SeatOffered) and notice.by_organiser:
        state = Phrase("Will you step in? A league in Expacity needs a substitute")
    elif offered is None:
        state = Phrase("Will you play? {name} invites you to Expacity", name=host)
    else:
        state = Phrase("Will you step in? {name} offers you their seat in Expacity", name=host)
    return _plain(scene, state, _WHAT_IT_IS)


def welcome(scene: Scene, *_: object) -> Headline:
    return _plain(scene, Phrase("Welcome to Expacity: you have an account"), _WHAT_IT_IS)


def turn(scene: Scene, notice: kinds.Notice, view: ViewDoc) -> Headline:
    is_again = isinstance(notice, kinds.TurnReminder)
    return _of_game(scene, view, _latest(scene, view), is_again=is_again)


def answer(scene: Scene, report: kinds.Answer, view: ViewDoc | None) -> Headline:
    if view and report.asks_to_join:
        state = Phrase("Will you play against {rivals}? Please tell us", rivals=_rivals(view))
        if not view["you"]:
            state = Phrase("Will you step in? Please tell us")
        return _plain(scene, state, Phrase("We could not be sure from your answer."))
    if scene.is_of_league:
        news = Phrase("nothing was changed") if report.error else _outcome(scene, report)
        question = Phrase("will you play? Please tell us")
        return _of_league(scene, question if report.asks_to_join else news)
    is_again = not report.applied and bool(report.error)
    return _of_game(scene, view, _outcome(scene, report), is_again=is_again)


def timeout(scene: Scene, notice: kinds.Notice, view: ViewDoc) -> Headline:
    if isinstance(notice, kinds.TileKept):
        return _of_game(scene, view, Phrase("the adviser chose your tile"))
    return _of_game(scene, view, Phrase("your time ran out, so the adviser played"))


def result(scene: Scene, _: kinds.Notice, view: ViewDoc) -> Headline:
    if view["status"] == "cancelled":
        return _of_game(scene, view, Phrase("nobody is to move"))
    if view["you"] and view["winners"] == [view["you"]["name"]]:
        return _of_game(scene, view, Phrase("you won"))
    return _of_game(scene, view, position.who_won([_name(it) for it in view["winners"]]))


def table_news(scene: Scene, notice: kinds.TableNews, view: ViewDoc | None) -> Headline:
    name = scene.names[0]
    news = _TABLE_NEWS[type(notice)](_raw_name(scene, name) if name else SOMEONE)
    if view is None:
        return _plain(scene, Phrase("From your table: {news}", news=news), _SEE_BELOW)
    return _of_game(scene, view, news)


def league_invitation(scene: Scene, notice: kinds.Notice, _: None) -> Headline:
    host = _name(scene.shown_league["organiser"] or "") or SOMEONE
    news = Phrase("will you play? {name} invites you", name=host)
    if isinstance(notice, kinds.LeagueReminder):
        news = Phrase("your place still waits")
    return _of_league(scene, news, _WHAT_IT_IS)


def league_news(scene: Scene, notice: kinds.Notice, _: None) -> Headline:
    match notice:
        case kinds.LeagueStarted():
            return _of_league(scene, Phrase("it has started"))
        case kinds.LeftOut():
            return _of_league(scene, Phrase("it has started without you"))
        case kinds.SeasonOver():
            return _of_league(scene, Phrase("the final table"))
        case kinds.LeagueCalledOff():
            return _of_league(scene, Phrase("it is called off"))
    name = scene.names[0]
    said = league_mail.ORGANISER_NEWS[type(notice)]
    return _of_league(scene, said(_raw_name(scene, name) if name else SOMEONE))


def hook_off(scene: Scene, *_: object) -> Headline:
    return _plain(scene, Phrase("Expacity has switched one of your hooks off"), _SEE_BELOW)


def overview(scene: Scene, *_: object) -> Headline:
    more = Phrase("Your mail changed nothing. Here is where you stand, and how to go on from here.")
    return _plain(scene, Phrase("Your games at Expacity"), more)


def review(scene: Scene, _: kinds.Notice, view: ViewDoc | None) -> Headline:
    return _of_game(scene, view, _REVIEWED)


def new_link(scene: Scene, _: kinds.Notice, view: ViewDoc | None) -> Headline:
    return _of_game(scene, view, Phrase("here is the link that you asked for"))


def confirm(scene: Scene, *_: object) -> Headline:
    more = Phrase("A player would like their mail sent here. If it is not you, do nothing.")
    return _plain(scene, Phrase("Expacity asks whether this is your address"), more)


def login(scene: Scene, *_: object) -> Headline:
    more = Phrase("Someone asked to sign in as you. If it was someone else, do nothing.")
    return _plain(scene, Phrase("Your sign-in code for Expacity"), more)


def alias(scene: Scene, *_: object) -> Headline:
    more = Phrase("Tell us whether it is yours, and then send your orders again.")
    return _plain(scene, Phrase("Nothing was played: a reply came from another address"), more)


def digest(waiting: Sequence[Scene], others: Sequence[Scene], day: str) -> Headline:
    """The `day` keeps one digest out of the thread of the last."""
    state: Phrase = Phrase("Nobody waits for you")
    if waiting:
        state = Plural("Your turn in {n} game", "Your turn in {n} games", len(waiting))
    if len(waiting) == 1 and waiting[0].view:
        state = Phrase("Your turn against {rivals}", rivals=_rivals(waiting[0].view))
    news = Plural("{n} piece of news", "{n} pieces of news", len(others)) if others else None
    summary = Joined(", ", [state, news])
    games = [
        Phrase("Against {rivals}: {news}.", rivals=_rivals(it.view), news=_latest(it, it.view))
        for it in waiting[:_DIGEST_GAMES]
        if it.view
    ]
    closing = Phrase("This is your daily digest, with all that has happened since the last.")
    return Headline(
        Phrase("{summary} (Expacity digest, {day})", summary=summary, day=day),
        Joined(" ", [full_stop(summary), *games, closing]),
    )


def _plain(scene: Scene, state: Text, more: Text) -> Headline:
    subject = Phrase("{state} ({game})", state=state, game=scene.game) if scene.game else state
    return Headline(subject, Joined(" ", [full_stop(state), more]))


def _of_league(scene: Scene, news: Text, more: Text = _SEE_BELOW) -> Headline:
    league = scene.shown_league
    titled = Phrase("The Expacity league {title}", title=clubs.title(league))
    which = Phrase("The Expacity league") if sounds_like_trouble(league["name"]) else titled
    state = Joined(": ", [which, news])
    return Headline(state, Joined(" ", [full_stop(state), more]))


def _of_game(scene: Scene, view: ViewDoc | None, news: Text, *, is_again: bool = False) -> Headline:
    if view is None:
        return _plain(scene, Phrase("From Expacity: {news}", news=news), _SEE_BELOW)
    gist = Joined(": ", [_whose_move(scene, view, is_again=is_again), news])
    if not view["turn"]:
        return _plain(scene, gist, _SEE_BELOW)
    where = Phrase("{game}, turn {turn}", game=scene.game, turn=view["turn"])
    scores = (
        Phrase("{name} has {points}", name=_name(it["name"]), points=amounts.points(it["score"]))
        for it in view["players"]
    )
    stage = position.turn_of(view["turn"], view["turns"])
    standing = Phrase(
        "At {stage} in {game}, {scores}.", stage=stage, game=scene.game, scores=Listed(scores)
    )
    return Headline(
        Phrase("{gist} ({where})", gist=gist, where=where),
        Joined(" ", [full_stop(gist), None if scene.preview else standing]),
    )


def _whose_move(scene: Scene, view: ViewDoc, *, is_again: bool) -> Phrase:
    rivals = _rivals(view)
    match view["status"]:
        case "waiting":
            return Phrase("Your game with {rivals} has yet to start", rivals=rivals)
        case "cancelled":
            return Phrase("Your game with {rivals} is called off", rivals=rivals)
        case "finished":
            return Phrase("Game over against {rivals}", rivals=rivals)
    if scene.preview:
        return Phrase("Still your turn against {rivals}", rivals=rivals)
    if is_bots_move(view):
        return Phrase("A bot plays for you against {rivals}", rivals=rivals)
    if not position.is_your_turn(view):
        return Phrase("Waiting for {name} to move", name=_name(view["to_move"] or ""))
    if isinstance(scene.notice, kinds.TableNews):
        return Phrase("Your game with {rivals} waits for you", rivals=rivals)
    if not scene.deadline:
        return Phrase("Another mail has your next turn against {rivals}", rivals=rivals)
    if view["phase"] != "zoning":
        return Phrase("Finish your turn against {rivals}", rivals=rivals)
    if is_again:
        return Phrase("Still your turn against {rivals}", rivals=rivals)
    return Phrase("Your turn against {rivals}", rivals=rivals)


def _outcome(scene: Scene, report: kinds.Answer) -> Phrase:
    if report.error:
        return Phrase("only a part was played") if report.applied else Phrase("nothing was played")
    if scene.preview:
        return Phrase("a trial run, with nothing played")
    if scene.review:
        return _REVIEWED
    if report.help and not report.applied:
        return Phrase("here is what you can write")
    if not report.applied:
        return Phrase("your reply was read")
    if not scene.deadline:
        return Phrase("your turn is played")
    if scene.view and scene.view["you"] and scene.view["you"]["offer"]:
        is_last = scene.view["phase"] == "planning"
        return (
            Phrase("a tile is left to choose")
            if is_last
            else Phrase("a contract is left to choose")
        )
    return Phrase("it is not over yet")


def _latest(scene: Scene, view: ViewDoc) -> Phrase:
    """The turn of a rival's that scored most since the reader moved, or else the latest."""
    runs = turns.by_turn(turns.news(scene.events, None))
    rivals = [run for run in runs if run[0].get("seat") not in (None, scene.item.row.seat)]
    if not rivals:
        return Phrase("you begin") if view["turn"] == 1 else Phrase("the table waits for you")
    run = max(reversed(rivals), key=_points)
    name = _raw_name(scene, run[0]["name"])
    if points := _points(run):
        return Plural("{name} scored {n} point", "{name} scored {n} points", points, name=name)
    places = {event["type"]: event["at"] for event in run if event.get("at")}
    if "built" in places:
        return Phrase("{name} built at {place}", name=name, place=places["built"])
    if "zoned" in places:
        return Phrase("{name} laid a tile at {place}", name=name, place=places["zoned"])
    return Phrase("{name} has moved", name=name)


def _points(run: Sequence[ToldEvent]) -> int:
    return sum(it.get("points") or sum((it.get("contracts") or {}).values()) for it in run)


def _rivals(view: ViewDoc) -> Text:
    own = view["you"]["seat"] if view["you"] else None
    others = (seat for at, seat in enumerate(view["seats"]) if at != own)
    named = [it for it in others if it["name"] != ANYONE and not it["name"].startswith(BY_LINK)]
    seats = [seat for seat in named if seat["state"] in PRESENT] or named
    return Listed(_name(seat["name"]) for seat in seats) if seats else SOMEONE


def _raw_name(scene: Scene, name: str) -> Text:
    """For one that does not come from the view, whose names are defused already."""
    return _name(scene.defuse(name))


def _name(name: str) -> Text:
    """A bounce repeats our subject, and a name such as "Failure" would change how we read it."""
    return SOMEONE if sounds_like_trouble(name) else name
