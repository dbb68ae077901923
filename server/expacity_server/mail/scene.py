"""All that one row's mail needs from the store. It is worded afterwards, with no lock held."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

from sqlmodel import col

from expacity_engine import State, View
from expacity_engine.api_documents import RemarkDoc, ViewDoc

from ..games import clocks, talk, turns, views
from ..games.match import Match
from ..host import Transaction
from ..inbox.dispatch import TAKES_ORDERS
from ..people import links
from ..people.players import is_guest
from ..refusals import Refusal
from ..settings import Settings
from ..store.tables import Mail, Player
from ..times import in_zone
from .escaping import defused, defused_doc

Event = dict[str, Any]

MAX_EVENTS = 80
"""How far back in the log a mail looks."""
_WITH_TALK = ("turn", "reminder", "result")


@dataclass
class Scene:
    """A row, and its game as the recipient may see it. What others wrote is defused."""

    mail: Mail
    player: Player
    settings: Settings
    now: float
    unsubscribe: str | None = None
    code: links.Code | None = None
    page: str | None = None
    view: ViewDoc | None = None
    events: list[Event] = field(default_factory=list)
    talk: list[RemarkDoc] = field(default_factory=list)
    note: str = ""
    deadline: str | None = None
    """Set if a reply to this mail can play."""
    to_advise: View | None = None
    is_preview: bool = False
    thread: list[str] = field(default_factory=list)
    """The secret of the first mail that this address got about the game, if there was one."""

    @property
    def facts(self) -> dict[str, Any]:
        return self.mail.facts

    @property
    def takes_replies(self) -> bool:
        return self.settings.inbox_url is not None

    def mailto(self, typed: str) -> str:
        """Opens a reply with this typed in. The subject has the secret too, in case `+` fails."""
        subject = f"Expacity {self.mail.game_id or 'reply'} {self.mail.secret}"
        query = urlencode({"subject": subject, "body": f"{typed}\r\n"}, quote_via=quote)
        return f"mailto:{quote(reply_address(self.settings, self.mail), safe='@+')}?{query}"


def reply_address(settings: Settings, mail: Mail) -> str:
    return settings.mail_from.replace("@", f"+{mail.secret}@")


def gather(tx: Transaction, mail: Mail, player: Player) -> Scene:
    """Also mints the mail's codes and links, so that none is ever stored in the clear."""
    scene = Scene(mail, player, tx.settings, tx.now, code=_code(tx, mail, player))
    if mail.kind != "confirm":
        scene.unsubscribe = links.unsubscribe(tx, player)
    if mail.game_id:
        own = col(Mail.address) == mail.address, ~col(Mail.digest)
        first = tx.select(Mail, *_sent(mail), *own, order_by=[Mail.id], limit=1)
        scene.thread = [each.secret for each in first]
    if mail.kind != "alias" and (match := _match(tx, mail, player)):
        scene.page = links.game(tx, player, match.id)
        _look(scene, match)
        if seat := match.seat_of(player):
            scene.note = defused(seat.note)
        if seat and mail.kind in _WITH_TALK:
            scene.talk = defused_doc(_new_talk(match, mail, player))
    return scene


def _code(tx: Transaction, mail: Mail, player: Player) -> links.Code | None:
    match mail.kind:
        case "confirm":
            return links.confirm(tx, player, mail.address)
        case "alias":
            return links.alias(tx, player, mail.facts["address"])
        case "login":
            return links.sign_in(tx, player)
        case "invitation" if is_guest(player):
            return links.welcome(tx, player)
    return None


def _match(tx: Transaction, mail: Mail, player: Player) -> Match | None:
    with suppress(Refusal):
        return Match.open(tx, mail.game_id, player) if mail.game_id else None
    return None


def _look(scene: Scene, match: Match) -> None:
    mail, player = scene.mail, scene.player
    state: State | None = None
    if mail.kind in TAKES_ORDERS and clocks.is_about_present_turn(match, mail):
        scene.deadline = in_zone(clocks.deadline_if_told(match, player), player.timezone)
        if "preview" in mail.facts:
            played = turns.submit(match, player, mail.facts["preview"], dry_run=True)
            if not played.refusal:
                scene.is_preview, state = True, played.state
                scene.events = views.tell(match, player, played.entries)
        elif match.game.advice:
            scene.to_advise = views.seen_by(match, player)
    if not scene.is_preview:
        scene.events = _events(match, mail, player)
    for event in scene.events:
        event["text"] = defused(event["text"])
    view = views.look(match, player, state)
    scene.view = defused_doc(view) | {"id": match.id}
    if scene.view["you"] and view["you"]:
        scene.view["you"]["next"] = view["you"]["next"]


def _events(match: Match, mail: Mail, player: Player) -> list[Event]:
    """What the mail's cause did, or else all since the player last finished a turn in person."""
    if "since" in mail.facts:
        return views.tell(match, player, match.entries(mail.facts["since"])[:MAX_EVENTS])
    if mail.kind not in _WITH_TALK:
        return []
    events = views.tell(match, player, match.entries(max(0, match.game.version - MAX_EVENTS)))
    seen = [
        at
        for at, event in enumerate(events, 1)
        if event["type"] in ("ended", "kept-tile")
        and (event["seat"], event["by"]) == (mail.seat, "player")
    ]
    return events[max(seen, default=0) :]


def _new_talk(match: Match, mail: Mail, player: Player) -> list[RemarkDoc]:
    """What the others said that no mail has brought yet. Each mail notes how far it goes."""
    with_talk = col(Mail.kind).in_(_WITH_TALK)
    earlier = match.tx.select(
        Mail, *_sent(mail), with_talk, order_by=[col(Mail.id).desc()], limit=1
    )
    heard = earlier[0].facts.get("heard", []) if earlier else []
    new = [each for each in talk.remarks(match, player) if [each["time"], each["id"]] > heard]
    if heard := [new[-1]["time"], new[-1]["id"]] if new else heard:
        match.tx.update(mail, facts=mail.facts | {"heard": heard})
    return [each for each in new if each["name"] != player.name]


def _sent(mail: Mail) -> tuple[object, ...]:
    """Conditions for the mails of the same player and game that have gone out."""
    same = col(Mail.player_id) == mail.player_id, col(Mail.game_id) == mail.game_id
    # As an expression, the status cannot tempt SQLite away from the index of the game.
    return *same, col(Mail.status) + "" == "sent"
