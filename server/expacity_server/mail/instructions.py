"""The parts of a mail that tell a player what to do, and how."""

import shlex
from collections.abc import Iterator

from expacity_engine.api_documents import HintDoc, ViewDoc
from expacity_engine.documents import YouDoc
from expacity_engine.phrase import Card, Joined, Phrase, Plural
from expacity_engine.wording.position import SEAT_STATE_NAMES, seat_name

from ..games import views
from ..notices.kinds import Answer
from . import position, samples
from .blocks import Block, Heading, Link, Links, Paragraph, Row, Rows, Sample
from .escaping import defused
from .scene import Scene

IN_A_SHELL = Phrase("In a shell")
ACCEPT = Phrase("Accept by mail"), "join"

_PRIMER = (
    Phrase(
        "The most points win. You score by putting a roof on a home or an office of yours, and the"
        " taller it is and the better its neighbours, the more."
    ),
    Phrase(
        "Each turn, you lay one tile from your hand, use three actions to get blocks or stack them"
        " on lots, put on any roofs, and finish by drawing a tile. One message holds it all, if"
        " you let the adviser choose from each draw."
    ),
    Phrase(
        "Places are named from City Hall: N1 is one step north of it, and S1E2 one south and two"
        " east. A tile goes next to any other."
    ),
)
_SHORTCUT = Phrase(
    "In a hurry? Reply with the one word 'suggested', and the turn that we suggest below is played."
)


def primer(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    """For a player's first turn in a game. A digest would repeat it for each game."""
    if position.turns_seen(view) >= len(view["players"]) or scene.item.delivery.for_digest:
        return
    if scene.to_advise and scene.takes_replies:
        yield Paragraph(_SHORTCUT)
    yield Heading(Phrase("How it works"))
    yield from map(Paragraph, _PRIMER)


def wants_help(scene: Scene) -> bool:
    report = scene.notice
    return isinstance(report, Answer) and report.help and not report.asks_to_join


def asked_for_help(scene: Scene) -> bool:
    """Whether help is all that a reply wanted, and so comes first."""
    report = scene.notice
    return isinstance(report, Answer) and report.help and not (report.error or report.applied)


def your_move(scene: Scene, view: ViewDoc, you: YouDoc) -> Iterator[Block]:
    """What is to be done now, the adviser's turn, and every way to send one."""
    yield Heading(samples.YOUR_MOVE)
    is_answerable = scene.takes_replies and not scene.item.delivery.for_digest
    label = samples.NEXT_BY_REPLY if is_answerable else Phrase("Next")
    is_fresh, step = view["phase"] == "zoning", you["next"]
    whole = Phrase("{step}, and add the rest of your turn", step=step) if is_fresh else step
    yield Paragraph(scene.language.sentence(Joined(": ", [label, whole])), "notice")
    if is_fresh and position.is_beginner(view) and not scene.item.delivery.for_digest:
        yield samples.WHOLE_TURN
    count = 3 if isinstance(scene.notice, Answer) and scene.notice.hint else 1
    hints = views.advise(scene.to_advise, scene.language, count) if scene.to_advise else []
    scene.suggested = hints[0]["orders"] if hints else None
    for rank, hint in enumerate(hints):
        yield _suggestion(samples.OR_ELSE if rank else samples.SUGGESTED, hint)
    if hints and is_answerable:
        yield samples.AS_SUGGESTED
    replies = [(Phrase("Send the suggestion"), hint["orders"]) for hint in hints[:1]]
    for number, card in enumerate(you["offer"], 1):
        replies.append((Phrase("Choose {card}", card=Card(card)), f"keep {number}"))
    yield from ways(scene, *replies, (Phrase("Write my own"), ""))
    if not scene.takes_replies:
        orders = shlex.quote(hints[0]["typed"]) if hints else scene.language.say(Phrase("ORDERS"))
        yield shell(scene, f"play {orders}")


def ways(scene: Scene, *replies: tuple[Phrase, str]) -> Iterator[Block]:
    """Links that open filled-in replies, where replies are read, and the link to the page."""
    found = [Link(label, scene.mailto(typed)) for label, typed in replies if scene.takes_replies]
    if scene.page:
        found.append(Link(Phrase("Open the game"), scene.page))
    elif scene.league_page:
        found.append(Link(Phrase("Open the league"), scene.league_page))
    if found:
        yield Links(found)


def league_link(scene: Scene) -> Iterator[Block]:
    if scene.league_page:
        yield Links([Link(Phrase("Open the league"), scene.league_page)], is_aside=bool(scene.view))


def own_lobby(scene: Scene, view: ViewDoc) -> Iterator[Block]:
    """For the creator of a waiting game: what became of each invitation, and what they can do."""
    if view["status"] != "waiting" or not view["you"] or view["you"]["seat"]:
        return
    yield Heading(Phrase("At the table"))
    for number, seat in enumerate(view["seats"]):
        state = SEAT_STATE_NAMES[seat["state"]]
        yield Rows([Row(seat_name(seat), seat.get("invitation_text", ""), state, number)])
        if url := seat.get("invite_url"):
            yield Links([Link(Phrase("A link to pass on, for this one seat"), url)], is_aside=True)
    if scene.takes_replies and not wants_help(scene):
        yield from samples.BEFORE_THE_START  # None has the id, so that a copy cannot act.
        yield Paragraph(Phrase("In place of GAME, write {game}.", game=view["id"]), "small")


def league_words(scene: Scene) -> Iterator[Block]:
    """What this reader can reply to a league's own mail just now."""
    league, words = scene.shown_league, list[Sample]()
    organises, has_joined = league["you_organise"], league["you"] == "joined"
    if league["status"] == "waiting":
        words += samples.BEFORE_A_LEAGUE if organises else ()
        words += [samples.LEAVE if has_joined else samples.JOIN] if league["you"] else ()
    else:
        words.append(samples.STANDINGS)
    if league["status"] == "running":
        words += [samples.SUBSTITUTE] if organises else ()
        words += [samples.DROP_OUT] if has_joined else ()
    if scene.takes_replies:
        yield from words
        if samples.DROP_OUT in words or samples.BEFORE_A_LEAGUE[0] in words:
            yield Paragraph(Phrase("In place of LEAGUE, write {id}.", id=scene.league_id), "small")


def shell(scene: Scene, command: str) -> Sample:
    return Sample(IN_A_SHELL, f"expacity {command} --game {scene.game}")


def crib(scene: Scene) -> Iterator[Block]:
    """The orders in brief, for a beginner or after a refusal; with `help`, every word too."""
    if not (scene.deadline or wants_help(scene)):
        return
    if scene.is_of_league:
        yield from (Heading(Phrase("What you can reply")), *league_words(scene))
        yield from (it for it in samples.WITHOUT_A_GAME if it is not samples.STANDINGS)
        return
    is_refusal = isinstance(scene.notice, Answer) and scene.notice.error
    if wants_help(scene) or is_refusal or (scene.view and position.is_beginner(scene.view)):
        yield from (Heading(Phrase("What to type")), *samples.ORDERS)
    if wants_help(scene):
        yield from (*samples.WORDS, *samples.other_languages(scene.language))
    elif scene.takes_replies:
        yield samples.HELP
    yield rules(scene)


def rules(scene: Scene) -> Block:
    if not scene.has_pages:
        return samples.RULES
    link = Link(Phrase("Read the rules"), f"{scene.settings.public_url}/rules")
    return Links([link], is_aside=True)


def _suggestion(label: Phrase, hint: HintDoc) -> Sample:
    why = samples.reason(defused(hint["reason"]))
    gain = Plural("In all: {n} point.", "In all: {n} points.", hint["points"])
    remark = Joined(" ", [why, gain if hint["points"] else None])
    return Sample(label, hint["typed"], remark, is_prominent=True)
