"""All that a mail needs from the store. It is worded afterwards, with no lock held."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, urlencode

from expacity_engine import State, View, parse
from expacity_engine.api_documents import ListedDoc, ViewDoc
from expacity_engine.cards import RuleSet
from expacity_engine.club_documents import LeagueDoc
from expacity_engine.effects import EffectsDoc
from expacity_engine.log import Entry, read_entry
from expacity_engine.phrase import Language, Moment
from expacity_engine.review_documents import ReviewDoc
from expacity_engine.rulebook import standard_rules
from expacity_engine.told import ToldEvent

from ..channel import Item
from ..clubs import views as league_views
from ..clubs.season import Season
from ..games import clocks, listing, ratings, reviews, talk, turns, views
from ..games.match import Match
from ..host import Transaction
from ..notices import kinds
from ..people import links
from ..people.languages import language_of
from ..people.players import is_guest
from ..settings import Settings
from ..store.tables import Player, Talk
from ..times import in_zone
from . import reply_secrets
from .escaping import defused, defused_doc, unlinked

MAX_EVENTS = 80
"""How far back in the log a mail looks."""
_CATCHES_UP = (kinds.YourTurn, kinds.TurnReminder, kinds.GameOver)
"""The notices that bring the moves and the talk that their reader has yet to see."""


@dataclass
class Scene:
    """One notice, and its game as the reader may see it. `view` and `note` are defused."""

    item: Item
    player: Player
    settings: Settings
    language: Language
    now: float
    view: ViewDoc | None = None
    events: list[ToldEvent] = field(default_factory=list)
    talk: list[tuple[Talk, str]] = field(default_factory=list)
    note: str = ""
    names: list[str | None] = field(default_factory=list)
    """Of the two people whom the notice can name."""
    deadline: Moment | None = None
    """Set if a reply to this mail can play."""
    to_advise: View | None = None
    preview: str | None = None
    """The orders whose outcome `view` shows, unplayed."""
    effects: EffectsDoc | None = None
    thread: str | None = None
    """The secret of the first mail that this address got about the game, if there was one."""
    games: list[ListedDoc] = field(default_factory=list)
    """The player's games, if the mail lists them."""
    rules: RuleSet | None = None
    """Set if the mail lists its cards."""
    league: LeagueDoc | None = None
    """Set if the mail is about a league, or shows one's table."""
    rated: tuple[ratings.Skill, ratings.Skill] | None = None
    """The reader's skill before and after the game whose result this is."""

    review: ReviewDoc | None = None
    secret: str = ""
    game_secrets: dict[str, str] = field(default_factory=dict)
    """For the links to `games`."""
    code: links.Code | None = None
    page: str | None = None
    league_page: str | None = None
    suggested: str | None = None
    """Set as the mail is worded, for a reply that says `suggested`."""

    @property
    def notice(self) -> kinds.Notice:
        return self.item.notice

    @property
    def game(self) -> str:
        return self.item.row.game_id or ""

    @property
    def league_id(self) -> str:
        return self.league["id"] if self.league else ""

    @property
    def is_of_league(self) -> bool:
        """Whether the mail shows a league, and no game."""
        return bool(self.league and not self.view)

    @cached_property
    def shown_league(self) -> LeagueDoc:
        assert self.league
        return defused_doc(self.league, self.defuse, keys=False)

    @property
    def defuse(self) -> Callable[[str], str]:
        return unlinked if is_guest(self.player) else defused

    @property
    def takes_replies(self) -> bool:
        return self.settings.inbox_url is not None

    @property
    def has_pages(self) -> bool:
        """Whether the reader can reach the server, by a link or from a shell."""
        return self.settings.mail_only == "off"

    def mailto(self, typed: str, game: str = "", secret: str = "") -> str:
        """Opens a reply with this typed in. The subject has the secret too, in case `+` fails.

        Another game than the mail's own needs its secret.
        """
        game, secret = game or self.game, secret or self.secret
        subject = " ".join(filter(None, ["Expacity", game, secret]))
        body = "\r\n".join([*self.language.typed(typed).split("\n"), ""])
        query = urlencode({"subject": subject, "body": body}, quote_via=quote)
        return f"mailto:{quote(self.settings.reply_address(secret), safe='@+')}?{query}"


@dataclass
class Draft:
    """One mail: a scene, or a digest of several."""

    head: Item
    player: Player
    address: str
    scenes: list[Scene]
    is_bare: bool = False
    """Text alone, without what a filter may object to: pictures, links and the others' words."""
    secret: str = ""
    unsubscribe: str | None = None


def gather(tx: Transaction, item: Item, player: Player) -> Scene:
    row, match = item.row, item.match
    language = match.language_of(player) if match else language_of(tx, player)
    scene = Scene(item, player, tx.settings, language, tx.now)
    scene.names = [
        tx.one(Player, id=it).name if it else None for it in (row.about_id, row.other_id)
    ]
    if row.game_id:
        scene.thread = reply_secrets.of_first_mail(tx, player, row.game_id)
    topics = item.notice.shown if isinstance(item.notice, kinds.Answer) else []
    if "games" in topics or isinstance(item.notice, kinds.Overview):
        scene.games = listing.games(tx, player)
    if "cards" in topics:
        scene.rules = match.table.rules if match else standard_rules()
    if match and ("review" in topics or isinstance(item.notice, kinds.ReviewMade)):
        scene.review = reviews.read(match, player)
    scene.league = _league(tx, item, player, is_asked="standings" in topics)
    if match and isinstance(item.notice, kinds.GameOver):
        scene.rated = ratings.change(tx, match.id, player.id)
    if match and not isinstance(item.notice, kinds.StrangeSender):
        _look(scene, match)
        if seat := match.seat_of(player):
            scene.note = defused(seat.note, scene.language)
            scene.talk = talk.unheard(match, seat) if isinstance(item.notice, _CATCHES_UP) else []
    return scene


def _league(tx: Transaction, item: Item, player: Player, *, is_asked: bool) -> LeagueDoc | None:
    """The notice's own, or its game's, or for one who asks, their latest."""
    league_id = item.row.league_id
    if item.match and (is_asked or isinstance(item.notice, kinds.GameOver)):
        league_id = item.match.game.league_id
    if is_asked and not league_id:
        league_id = next((each["id"] for each in league_views.leagues(tx, player)), None)
    season = Season.load(tx, league_id) if league_id else None
    is_shown = season and (season.is_open_to(player) or not isinstance(item.notice, kinds.Answer))
    return league_views.look(season, player) if season and is_shown else None


def _look(scene: Scene, match: Match) -> None:
    notice, player = scene.notice, scene.player
    state: State | None = None
    if isinstance(notice, kinds.TAKES_ORDERS) and clocks.is_about_present_turn(
        match, scene.item.row
    ):
        scene.deadline = in_zone(clocks.deadline_if_told(match, player), player.timezone)
        if isinstance(notice, kinds.Answer) and notice.preview:
            played = turns.preview(match, player, parse(notice.preview, match.table.rules))
            if not played.refusal:
                scene.preview, state = notice.preview, played.state
                scene.events = views.tell(match, player, played.entries)
                scene.effects = defused_doc(views.effects_of(match, player, played))
        elif match.game.advice:
            scene.to_advise = views.seen_by(match, player)
    if not scene.preview:
        scene.events = _events(match, scene)
    view = views.look(match, player, state)
    scene.view = defused_doc(view, scene.defuse) | {"id": match.id}
    for shown, seat in zip(scene.view["seats"], view["seats"], strict=True):
        if "invite_url" in seat:
            shown["invite_url"] = seat["invite_url"]
    if scene.view["you"] and view["you"]:
        scene.view["you"]["next"] = view["you"]["next"]


def _events(match: Match, scene: Scene) -> list[ToldEvent]:
    """What the notice's cause did, or else all since the player last finished a turn in person.

    One who takes no receipts has yet to see what that turn drew, so it comes too.
    """
    notice, player = scene.notice, scene.player
    if isinstance(notice, kinds.TimedOut | kinds.TileKept | kinds.Answer) and notice.since:
        return views.tell(match, player, match.entries(notice.since)[:MAX_EVENTS])
    if not isinstance(notice, _CATCHES_UP):
        return []
    entries = match.entries(max(0, match.game.version - MAX_EVENTS))
    start, seat = len(entries), scene.item.row.seat
    while start and not _ends_own_turn(entries[start - 1], seat):
        start -= 1
    while start and not player.receipts and read_entry(entries[start - 1]).get("seat") == seat:
        start -= 1
    return views.tell(match, player, entries[start:])


def _ends_own_turn(entry: Entry, seat: int | None) -> bool:
    data = read_entry(entry)
    return data["type"] in ("ended", "kept-tile") and (data["seat"], entry.by) == (seat, "player")
