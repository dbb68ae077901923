"""The mails about someone's way in and ours to them: invitations, codes, and a failed hook."""

from collections.abc import Iterator
from dataclasses import replace

from expacity_engine.api_documents import OptionsDoc, ViewDoc
from expacity_engine.phrase import Phrase, Plural, Setting
from expacity_engine.wording import clubs
from expacity_engine.wording.position import SEAT_STATE_NAMES

from ..notices import kinds
from ..people.players import is_guest
from ..people.tokens import LIFETIMES, Purpose
from ..times import DAY, HOUR
from . import instructions, position, samples
from .blocks import Block, Heading, Link, Links, Paragraph, Row, Rows, Sample, Title
from .escaping import defused, unlinked
from .instructions import IN_A_SHELL
from .scene import Scene

_ABOUT = Phrase(
    "Expacity is a board game for two to four people, played a turn at a time over days or weeks."
    " You lay out a city together, tile by tile, and raise homes and offices in it. The taller a"
    " building and the better its neighbours, the more it scores."
)


def invitation(scene: Scene, notice: kinds.Notice, view: ViewDoc) -> Iterator[Block]:
    """Also its reminder. It may be the first that a stranger hears of us."""
    is_reminder, seats = isinstance(notice, kinds.InvitationReminder), view["seats"]
    title = Phrase("Your seat still waits") if is_reminder else Phrase("You are invited")
    yield Title(title, view["id"])
    offer = Phrase("{name} invites you to a game of Expacity.", name=seats[0]["name"])
    if isinstance(notice, kinds.SeatOffered):
        name = seats[notice.seat]["name"]
        offer = Phrase("{name} invites you to take over their seat in a game under way.", name=name)
        if notice.by_organiser:
            offer = Phrase(
                "The league's organiser asks you to take over from {name}. One answer does for"
                " every seat that they offer you.",
                name=name,
            )
    yield Paragraph(offer, "notice")
    yield from position.terms(view)
    assert scene.item.match
    rule_set = scene.defuse(scene.item.match.table.rules.name)
    yield from map(Paragraph, clubs.house_rules(rule_set, view["height_cap"]))
    yield from how_to_answer(scene)
    yield Heading(Phrase("At the table"))
    states = [SEAT_STATE_NAMES[seat["state"]] for seat in seats]
    if isinstance(notice, kinds.SeatOffered):
        states[notice.seat] = Phrase("on offer to you")
    yield Rows([Row(seat["name"], "", states[n], n) for n, seat in enumerate(seats)])
    yield pace(view["options"])
    if view["status"] == "waiting":
        yield Paragraph(clubs.forecast(view["turns"], view["options"]["turn_time"]))
    yield instructions.rules(scene)
    if isinstance(notice, kinds.SeatOffered):
        yield from position.city(view)
        yield from position.scores(view)
    yield from in_a_shell(scene, f"expacity join {view['id']}")
    yield position.commitment(view)


def how_to_answer(scene: Scene) -> Iterator[Block]:
    yield Paragraph(_ABOUT)
    if scene.takes_replies:
        yield Paragraph(
            Phrase(
                "There is nothing to install: each turn comes as a mail, and you play by replying."
            )
        )
        yield from (samples.JOIN, samples.DECLINE)
        if is_guest(scene.player):
            yield _choice_of_name(scene)
            yield from samples.other_languages(scene.language)
    yield from instructions.ways(scene, instructions.ACCEPT, (Phrase("Turn it down"), "decline"))


def in_a_shell(scene: Scene, accept: str) -> Iterator[Block]:
    """The end of an invitation."""
    if scene.has_pages:
        yield Heading(Phrase("If you prefer a shell"))
        if scene.code:
            yield Sample(Phrase("To sign in"), _login(scene, scene.code.code))
        yield Sample(Phrase("To accept"), accept)
    if is_guest(scene.player):
        yield Paragraph(Phrase("If this means nothing to you, ignore it. We send no reminder."))


def welcome(scene: Scene, *_: object) -> Iterator[Block]:
    yield Title(Phrase("Welcome to Expacity"))
    made = Phrase(
        "The host of this server has made you an account, called {name}. You need do nothing:"
        " when someone invites you to a game, you get a mail.",
        name=defused(scene.player.name),
    )
    yield from (Paragraph(made, "notice"), Paragraph(_ABOUT))
    if scene.code:
        yield from _button(scene, Phrase("Sign in"))
        yield Sample(IN_A_SHELL, _login(scene, scene.code.code))
    if scene.takes_replies:
        yield from (Heading(Phrase("What you can reply")), *samples.WITHOUT_A_GAME)


def confirm(scene: Scene, *_: object) -> Iterator[Block]:
    assert scene.code
    yield Title(Phrase("Is this your address?"))
    name, command = unlinked(scene.player.name), f"expacity confirm {scene.code.code}"
    why = Phrase("The Expacity player {name} would like their game mail sent here.", name=name)
    if is_guest(scene.player):  # A shared code.
        why = Phrase("Several Expacity players ask for this address. If one is you, give its name.")
        command += ":" + scene.language.say(Phrase("NAME"))
    yield Paragraph(why, "notice")
    yield from _button(scene, Phrase("This is my address"))
    yield Sample(IN_A_SHELL, command)
    yield _small_print("confirm")


def login(scene: Scene, *_: object) -> Iterator[Block]:
    assert scene.code
    yield Title(Phrase("Your sign-in code"))
    name = (defused if scene.player.confirmed else unlinked)(scene.player.name)
    yield Paragraph(Phrase("Someone asked to sign in to Expacity as {name}.", name=name), "notice")
    if not scene.player.email:
        yield Paragraph(Phrase("That account has yet to confirm this address. Signing in does so."))
    yield from _button(scene, Phrase("Sign in"))
    yield Sample(IN_A_SHELL, _login(scene, scene.code.code))
    yield _small_print("login")


def alias(scene: Scene, warning: kinds.StrangeSender, _: None) -> Iterator[Block]:
    assert scene.code
    yield Title(Phrase("A reply came from another address"), scene.game)
    address = defused(warning.address)
    why = Phrase("Nothing was played, since we do not know {address} as yours.", address=address)
    yield Paragraph(why, "alert")
    if warning.last_words:
        yield Paragraph(warning.last_words, "alert")
    yield Paragraph(Phrase("If it is, tell us so, and then send your orders again."))
    yield samples.CONFIRM
    if scene.has_pages:
        yield from _button(scene, Phrase("That address is mine"))
        yield Sample(IN_A_SHELL, f"expacity confirm {scene.code.code}")
    yield _small_print("alias")


def hook_off(scene: Scene, notice: kinds.HookOff, _: None) -> Iterator[Block]:
    yield Title(Phrase("A hook is switched off"), notice.game or notice.league or "")
    name = clubs.HOOK_NAMES[notice.kind]
    why = Phrase("We post no more to your {kind} hook: {why}.", kind=name, why=notice.why)
    yield Paragraph(why, "alert")
    yield Paragraph(Phrase("Once it is mended, try it again, or add another in its place."))
    page, flag = "/settings", ""
    if notice.game or notice.league:
        page = f"/games/{notice.game}" if notice.game else f"/leagues/{notice.league}"
        flag = f" --game {notice.game}" if notice.game else f" --league {notice.league}"
    elif scene.player.mail == "off":
        untold = Phrase("Your mail is off, so without a hook your clocks run and nobody tells you.")
        yield Paragraph(untold, "alert")
        yield from [samples.MAIL_ON] if scene.takes_replies else []
    if scene.has_pages:
        yield Links([Link(Phrase("See the hooks"), f"{scene.settings.public_url}{page}#hooks")])
    yield Sample(IN_A_SHELL, f"expacity hooks{flag}")


def pace(options: OptionsDoc) -> Paragraph:
    time = Setting(options["turn_time"])
    if options["on_timeout"] == "bot":
        late = Phrase("Time for a turn: {time}. If one is late, the adviser plays it.", time=time)
    else:
        late = Phrase("Time for a turn: {time}. If one is late, the game waits.", time=time)
    return Paragraph(late)


def _login(scene: Scene, code: str) -> str:
    server = f" --server {scene.settings.public_url}" if scene.has_pages else ""
    return f"expacity login --code {code}{server}"


def _button(scene: Scene, label: Phrase) -> Iterator[Block]:
    if scene.code and scene.has_pages:
        yield Links([Link(label, scene.code.url)])


def _choice_of_name(scene: Scene) -> Sample:
    why = Phrase(
        "on a line below your answer; until then you are {name}", name=unlinked(scene.player.name)
    )
    return replace(samples.SET_NAME, remark=why)


def _small_print(purpose: Purpose) -> Paragraph:
    days, seconds = divmod(LIFETIMES[purpose] or 0, DAY)
    hours = Plural("{n} hour", "{n} hours", seconds // HOUR)
    time = Plural("{n} day", "{n} days", days) if days else hours
    return Paragraph(
        Phrase("This works once, within {time}. If it was not you, do nothing.", time=time)
    )
