"""The mails of a game under way. Each takes its scene, its notice, and the game's view."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from expacity_engine.api_documents import ViewDoc
from expacity_engine.phrase import Joined, Listed, Phrase, Plural, Text, Typed
from expacity_engine.wording import clubs, full_stop
from expacity_engine.wording.position import (
    YOU_ARE_AWAY,
    YOUR_TURN,
    stage,
    standing,
)
from expacity_engine.wording.position import result as outcome
from expacity_engine.wording.turns import taken_over

from ..games.clocks import LONGEST_WAIT
from ..notices import kinds
from ..people.names import erased, erased_at
from ..times import DAY
from . import answer_mail, info_mail, instructions, league_mail, position, review_mail, samples
from .blocks import Block, Paragraph, Sample, Title
from .escaping import defused
from .scene import Scene

TABLE_NEWS: dict[type[kinds.Notice], Callable[[Text, Text], Phrase]] = {
    kinds.Declined: lambda name, _: _for_creator(Phrase("{name} has declined.", name=name)),
    kinds.Left: lambda name, _: _for_creator(
        Phrase("{name} has left before the start.", name=name)
    ),
    kinds.InvitationExpired: lambda name, _: _for_creator(
        Phrase("The invitation for {name} has expired.", name=name)
    ),
    kinds.OpenSeatExpired: lambda *_: _for_creator(
        Phrase("The invitation for an open seat has expired.")
    ),
    kinds.OfferDeclined: lambda name, _: Phrase("{name} will not take over your seat.", name=name),
    kinds.TookOver: taken_over,
    kinds.Resigned: lambda name, _: Phrase(
        "{name} has resigned, and a bot plays that seat on.", name=name
    ),
    kinds.CancelAsked: lambda name, _: Phrase(
        "{name} would like to cancel this game. It ends if everyone asks to cancel.", name=name
    ),
    kinds.OutOfReach: lambda name, _: Phrase(
        "{name} is to move, but our mail is not reaching them. Tell them if you can. Their clock"
        " waits for up to {days} days.",
        name=name,
        days=LONGEST_WAIT // DAY,
    ),
    kinds.Bouncing: lambda name, _: Phrase(
        "Our mail to {name} bounces, so they hear nothing of their turns, and their clock runs."
        " Tell them if you can.",
        name=name,
    ),
    kinds.InvitationLost: lambda name, _: Phrase(
        "The invitation for {name} could not be delivered. Check the address, and invite them"
        " again.",
        name=name,
    ),
}


def turn(scene: Scene, notice: kinds.Notice, view: ViewDoc) -> Iterator[Block]:
    """Also the reminder: either is enough to decide on."""
    is_reminder = isinstance(notice, kinds.TurnReminder)
    title = Phrase("It is still your turn") if is_reminder else YOUR_TURN
    yield Title(title if view["phase"] == "zoning" else answer_mail.UNFINISHED, _stage(view))
    yield _deadline(scene, view)
    yield from position.last_turn(view)
    yield from map(Paragraph, notice.done if isinstance(notice, kinds.YourTurn) else [])
    if isinstance(notice, kinds.YourTurn) and notice.plan:
        yield Paragraph(notice.plan, "alert")
    yield from instructions.primer(scene, view)
    yield from position.story(scene, Phrase("Since you last moved"), scene.events)
    yield from position.talk(scene, view)
    yield from _position(scene, view)


def answer(scene: Scene, report: kinds.Answer, view: ViewDoc | None) -> Iterator[Block]:
    """A receipt or a refusal: what came of a reply, and where that leaves the game."""
    if report.asks_to_join:
        yield from answer_mail.question(scene, report)
        return
    yield Title(answer_mail.verdict(scene, report), _stage(view) if view else "")
    yield from answer_mail.reading(scene, report, view)
    yield from info_mail.shown(scene, report.shown)
    yield from review_mail.shown(scene) if "review" in report.shown else ()
    yield from league_mail.table(scene)
    if "standings" in report.shown and not scene.league:
        yield Paragraph(Phrase("You play in no league."))
    if view:
        yield _deadline(scene, view) if scene.deadline else Paragraph(_standstill(view), "notice")
        heading = Phrase("What would happen") if scene.preview else Phrase("What happened")
        yield from position.story(scene, heading, scene.events)
        yield from position.effects(scene, view)
        yield from position.last_turn(view)
        yield from _position(scene, view)


def timeout(
    scene: Scene, notice: kinds.TimedOut | kinds.TileKept, view: ViewDoc
) -> Iterator[Block]:
    """The adviser finished a turn, or made only its last `keep`."""
    if isinstance(notice, kinds.TileKept):
        yield Title(Phrase("The adviser chose your tile"), _stage(view))
        why = Phrase("Your last draw waited for an hour. This is no missed turn.")
        yield Paragraph(why, "notice")
    else:
        yield Title(Phrase("Your time ran out"), _stage(view))
        missed = Plural(
            "You have missed {n} turn in a row.",
            "You have missed {n} turns in a row.",
            notice.missed,
        )
        parts = Phrase("The adviser finished your turn."), missed if notice.missed else None
        yield Paragraph(Joined(" ", parts), "alert")
    own = takewhile(lambda event: event.get("seat") == scene.item.row.seat, scene.events)
    yield from position.story(scene, Phrase("What was played for you"), own)
    if isinstance(notice, kinds.TimedOut) and notice.away and view["status"] == "running":
        yield Paragraph(full_stop(YOU_ARE_AWAY))
        yield samples.BACK if scene.takes_replies else instructions.shell(scene, "back")
        yield from instructions.ways(scene, (Phrase("Return to my seat"), "back"))
    else:
        yield from instructions.ways(scene)
    yield from position.city(view)
    yield from position.scores(view)


def result(scene: Scene, _: kinds.GameOver, view: ViewDoc) -> Iterator[Block]:
    if view["status"] == "cancelled":
        yield Title(Phrase("The game is cancelled"), view["id"])
        yield Paragraph(full_stop(scene.events[-1]["text"]), "notice")
        yield from league_mail.table(scene)
        yield from position.talk(scene, view)
        yield from instructions.ways(scene)
        return
    has_won = view["winners"] == [defused(scene.player.name)]
    yield Title(Phrase("You have won") if has_won else Phrase("The game is over"), view["id"])
    yield Paragraph(full_stop(outcome(view)), "notice")
    yield from position.final_scores(view)
    yield from league_mail.rating(scene)
    yield from league_mail.table(scene)
    yield from position.goals(view)
    yield from position.city(view)
    yield from instructions.ways(scene, (Phrase("Play again"), "rematch"))
    yield from review_mail.offer(scene)
    yield from position.story(scene, Phrase("How it ended"), scene.events)
    yield from position.talk(scene, view)
    if scene.has_pages:
        label = Phrase("For a record that anyone can check")
        yield Sample(label, f"expacity export --game {view['id']}")
    yield from position.proof(view)


def table_news(scene: Scene, news: kinds.TableNews, view: ViewDoc | None) -> Iterator[Block]:
    gone: Text = Phrase("someone")
    if news.seat is not None:
        match = scene.item.match
        gone = erased_at(match.seats[news.seat]) if match else erased(news.seat)
    name, other = (defused(each) if each else gone for each in scene.names)
    if view and isinstance(news, kinds.InvitationLost) and news.seat is not None:
        name = (view["handing_over"] or view["seats"][news.seat]).get("invited_as", name)
    yield Title(Phrase("News of your game"), scene.game)
    yield Paragraph(Phrase("News: {news}", news=TABLE_NEWS[type(news)](name, other)), "notice")
    yield from position.terms(view) if view and view["has_won"] else ()
    yield from instructions.own_lobby(scene, view) if view else ()
    yield from instructions.ways(scene)


def new_link(scene: Scene, *_: object) -> Iterator[Block]:
    yield Title(Phrase("As you asked"), scene.game)
    yield Paragraph(Phrase("Here is the new link you asked for."), "notice")
    yield from instructions.ways(scene)


def _for_creator(news: Phrase) -> Phrase:
    ways = Phrase(
        "You can replace them, start with any others who have joined, or cancel the game."
    )
    return Joined(" ", [news, ways])


def _position(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    you = view["you"] if view["status"] == "running" else None
    yield from position.city(view, explained=instructions.wants_help(scene))
    if you:
        yield from position.holdings(view, you)
    if view["tiles"]:
        yield from position.scores(view)
    if scene.preview:
        yield Sample(
            samples.PREVIEWED, Typed(scene.preview), Phrase("Nothing is played yet."), True
        )
        yield from instructions.ways(scene, (Phrase("Send these orders"), scene.preview))
    elif you and scene.deadline:
        yield from position.draw(view, you)
        yield from instructions.your_move(scene, view, you)
    elif view["you"] and view["seats"][view["you"]["seat"]]["state"] == "invited":
        yield from instructions.ways(scene, instructions.ACCEPT)
    else:
        yield from instructions.own_lobby(scene, view)
        is_early = view["status"] == "waiting" and view["you"] and view["you"]["seat"]
        if is_early and scene.takes_replies and not instructions.wants_help(scene):
            yield samples.LEAVE
        yield from instructions.ways(scene)
    if view["tiles"]:
        yield from position.goals(view)
    if you:
        yield from position.prospects(view, you)
    if scene.note:
        note = " · ".join(filter(None, scene.note.splitlines()))  # Or a line could read as a word.
        yield Paragraph(Phrase("Your own reminder: {note}", note=note))
    yield from position.terms(view)
    if view["turn"] <= len(view["players"]) and view["status"] in ("waiting", "running"):
        yield Paragraph(clubs.forecast(view["turns"], view["options"]["turn_time"]))
    yield from position.proof(view)


def _stage(view: ViewDoc) -> Phrase:
    return Joined(" · ", [view["id"], stage(view)])


def _deadline(scene: Scene, view: ViewDoc) -> Paragraph:
    when = scene.deadline
    if view["phase"] == "planning":
        text = Phrase(
            "Only your choice of tile is left. After an hour at most, the adviser makes it."
        )
    elif view["options"]["on_timeout"] == "bot":
        text = Phrase("Deadline: {when}. After that, the adviser plays for you.", when=when)
    else:
        text = Phrase("Deadline: {when}. After that, the game still waits for you.", when=when)
    return Paragraph(text, "notice")


def _standstill(view: ViewDoc) -> Phrase:
    """Why a reply to this mail cannot play."""
    if view["status"] == "waiting":
        awaited = Listed(seat["name"] for seat in view["seats"] if seat["state"] != "joined")
        return Phrase("The game starts once these have joined: {names}.", names=awaited)
    if position.is_bots_move(view):
        return Phrase("A bot plays this turn for you.")
    if view["you"] and view["to_move"] == view["you"]["name"]:
        return Phrase("The turn has come round to your seat again. Its own mail takes your orders.")
    return full_stop(standing(view))
