"""Carrying out what a reply asks for, through the same use cases as the API."""

from collections.abc import Sequence
from dataclasses import replace

from expacity_engine import Order, parse
from expacity_engine.notation import write
from expacity_engine.phrase import Joined, Listed, Phrase, Text, Typed
from expacity_engine.wording.position import seat_goes_to

from ..clubs import leaving, substitutes
from ..clubs import lobby as league_lobby
from ..clubs.season import Season
from ..games import (
    clocks,
    creation,
    lobby,
    lost_seats,
    planning,
    reviews,
    seats,
    talk,
    turns,
    views,
)
from ..games.match import Match
from ..host import Transaction
from ..mail import samples, suggestions
from ..mail.escaping import defused
from ..mail.vocabulary import TOPICS
from ..notices import kinds
from ..people.languages import language_of
from ..refusals import Conflict, NotFound
from ..store.tables import Game
from . import account_words
from .answered import Answered
from .requests import Request

_ORDERS = ("play", "preview", "suggested")
_WITHOUT_GAME = ("new", "set", "vacation", "help", "games", "standings")
"""The words whose answer need not show the game that the mail was about."""


class NoGame(NotFound):
    """A word needs a game, and the answered mail gives none."""


class Dispatch:
    """One reply's requests. Raising a `Refusal` means that none of them may stand."""

    def __init__(
        self,
        tx: Transaction,
        mail: Answered,
        match: Match | None,
        entropy: str | None,
        report: kinds.Answer,
    ) -> None:
        self.tx, self.mail, self.player = tx, mail, mail.player
        self._match, self._entropy = match, entropy
        self.report = report
        self.created: list[Match] = []
        self.to_show: Match | None = None
        """A new game that the answer is about, in place of the answered mail's."""

    @property
    def match(self) -> Match:
        if self._match is None:
            game = self.tx.get(Game, id=self.mail.row.game_id or "")
            if game and (lost := lost_seats.explain(self.tx, game, self.player)):
                raise lost_seats.SeatGone(lost)
            why = Phrase("that mail is about no single game of yours; pick one below")
            raise NoGame("no-such-game", why)
        return self._match

    def carry_out(self, requests: Sequence[Request]) -> kinds.Answer:
        """Orders go last: what they draw must stand, so nothing may fail after them."""
        words = {request.word for request in requests}
        has_orders = any(request.plays for request in requests)
        for request in sorted(requests, key=lambda request: request.word in _ORDERS):
            if request.word == "suggested":
                self._take_suggestion(is_preview="preview" in words)
            elif request.word == "play":
                self._play(request.orders)
            elif request.word == "preview" and "suggested" not in words:
                self._preview(request.orders)
            elif request.word in TOPICS:
                self.report = replace(self.report, shown=[*self.report.shown, request.word])
            elif request.word in ("plan", "plan guarded"):
                self._tell(self._plan(request, warn=not has_orders))
            elif request.word not in _ORDERS:
                said = self._for_account(request) or self._for_league(request)
                self._tell(said or self._for_seat(request))
        if self.created and words.issubset(_WITHOUT_GAME):
            self.to_show = self.created[-1]
        return self.report

    def _tell(self, sentence: Text | None) -> None:
        if sentence:
            self.report = replace(self.report, done=[*self.report.done, sentence])

    def _take_suggestion(self, *, is_preview: bool) -> None:
        match = self.match
        self._require_right_to_play()
        text = suggestions.recall(self.mail.key, match, self.player)
        if not text:
            why = Phrase("we know of no suggestion in that mail; here is the position")
            raise Conflict("no-suggestion", why)
        (self._preview if is_preview else self._play)(parse(text, match.table.rules))

    def _play(self, orders: Sequence[Order]) -> None:
        self._require_right_to_play()
        since = self.match.table.version
        played = turns.submit(self.match, self.player, orders)
        if played.refusal and not played.applied:
            raise played.refusal
        self.mail.key.used = True
        self.report = replace(
            self.report,
            played=write(orders[: played.applied]),
            applied=played.applied,
            since=since,
            error=played.refusal.phrase if played.refusal else None,
        )

    def _require_right_to_play(self) -> None:
        """Refuse a mail that is used up or stale. Out of turn, `turns.submit` says why not."""
        match, mail = self.match, self.mail
        is_to_move = match.table.to_move == match.own_seat(self.player).number
        if mail.key.used:
            why = Phrase(
                "your earlier reply to that mail was played, so this one is not;"
                " here is the position"
            )
            raise Conflict("answered", why)
        takes_orders = isinstance(mail.notice, kinds.TAKES_ORDERS)
        if is_to_move and not (takes_orders and clocks.is_about_present_turn(match, mail.row)):
            why = Phrase("the mail that you answered is not about this turn; answer this one")
            raise Conflict("stale", why)

    def _preview(self, orders: Sequence[Order]) -> None:
        played = turns.submit(self.match, self.player, orders, dry_run=True, whole_turn=True)
        if played.refusal:
            raise played.refusal
        self.report = replace(self.report, preview=write(orders))

    def _plan(self, request: Request, *, warn: bool) -> Phrase:
        match, player = self.match, self.player
        if request.text == "clear":
            planning.clear(match, player)
        elif request.plan:
            guard = request.word == "plan guarded"
            if (warning := planning.store(match, player, request.plan, guard=guard)) and warn:
                self._tell(Phrase("Mind that {warning}.", warning=warning))
        if plan := match.own_seat(player).plan:
            return Joined(": ", [samples.plan_label(plan["turn"]), Typed(plan["orders"])])
        return Phrase("You have no plan.")

    def _for_account(self, request: Request) -> Phrase | None:
        tx, player, text = self.tx, self.player, request.text
        match request.word:
            case "new":
                return self._new_game(text.split(", "))
            case "set":
                return account_words.change_setting(tx, player, text)
            case "vacation":
                said = account_words.vacation(tx, player, text)
                if self._match:  # That also moved this game's deadline, so our row is stale.
                    self._match.game = tx.one(Game, id=self._match.id)
                return said
            case "confirm":
                return account_words.confirm(tx, player, text, self.mail.notice)
        return None

    def _for_league(self, request: Request) -> Phrase | None:
        named = request.text if request.word == "resign" else None
        if not (league := named or self.mail.row.league_id):
            return None
        season, player = Season.load(self.tx, league), self.player
        match request.word:
            case "join":
                league_lobby.join(season, player, self._entropy)
                return Phrase("You have joined {game}.", game=league)
            case "decline":
                league_lobby.decline(season, player)
                return Phrase("You have declined {game}.", game=league)
            case "resign":
                return leaving.resign(season, player, held=self._match)
            case "replace":
                name, _, who = request.text.partition(" with ")
                if season.league.status == "running":
                    return self._substitute(season, name, who)
                league_lobby.replace(season, player, name, who)
                return seat_goes_to(self._quoted(name), self._quoted(who))
            case "start":
                league_lobby.start_without_the_rest(season, player)
                return Phrase("You have started {game}.", game=league)
            case "cancel":
                league_lobby.cancel(season, player)
                return Phrase("You have called {game} off.", game=league)
        return None

    def _substitute(self, season: Season, name: str, who: str) -> Phrase:
        done = Joined("; ", substitutes.substitute(season, self.player, name, who))
        return Phrase("Now {done}.", done=self._quoted(language_of(self.tx, self.player).say(done)))

    def _new_game(self, invite: list[str]) -> Phrase:
        if self._match:
            new = creation.another(self._match, self.player, invite, self._entropy)
        else:
            wanted = creation.NewGame.from_text({"invite": invite, "entropy": self._entropy})
            new = creation.new_game(self.tx, self.player, wanted)
        self.created.append(new)
        return Phrase("You have created {game}.", game=new.id)

    def _for_seat(self, request: Request) -> Phrase | None:
        if request.word == "help":
            self.report = replace(self.report, help=True)
            return None
        match, player = self.match, self.player
        match request.word:
            case "hint":
                views.view_to_advise(match, player)
                self.report = replace(self.report, hint=True)
            case "review":
                if not reviews.ask(match, player.id, mail_to=player):
                    return Phrase("The adviser goes through the game, and a mail follows shortly.")
                self.report = replace(self.report, shown=[*self.report.shown, "review"])
            case "join":
                joined = seats.join(match, player, self._entropy)
                return Phrase("You have joined {game}.", game=Listed(joined))
            case "decline":
                return seats.decline(match, player)
            case "replace":
                name, _, who = request.text.partition(" with ")
                lobby.replace(match, player, name, who)
                return seat_goes_to(self._quoted(name), self._quoted(who))
            case "start":
                lobby.start_without_the_rest(match, player)
                return Phrase("You have started {game}.", game=match.id)
            case "back":
                seats.come_back(match, player)
                return Phrase("Your seat is yours to play.")
            case "say":
                talk.say(match, player, request.text)
                return Phrase(
                    "You said “{words}”, which the others get with their next turn mail.",
                    words=self._quoted(request.text),
                )
            case "note":
                old = self._quoted(match.own_seat(player).note)
                talk.write_note(match, player, request.text)
                if not (words := self._quoted(request.text)):
                    return Phrase("Your reminder is erased.")
                if old:
                    return Phrase(
                        "You noted “{words}” in place of “{old}”; 'notes' would add a line.",
                        words=words,
                        old=old,
                    )
                return Phrase("You noted “{words}”, for your eyes only.", words=words)
            case "notes":
                talk.add_to_note(match, player, request.text)
                return Phrase("You also noted “{words}”.", words=self._quoted(request.text))
            case "mute":
                seats.mute(match, player, on=True)
                return Phrase(
                    "Of {game} you now get only the result, and your clock runs without a turn"
                    " mail. The word 'unmute' undoes this.",
                    game=match.id,
                )
            case "unmute":
                seats.mute(match, player, on=False)
                return Phrase("You get the mail of {game} again.", game=match.id)
            case "resign":
                return seats.resign(match, player)
            case "cancel":
                seats.cancel(match, player)
                return Phrase("You have asked to cancel {game}.", game=match.id)
            case "rematch":
                self.created.append(rematch := creation.rematch(match, player, self._entropy))
                return Phrase("The rematch is {game}.", game=rematch.id)
        return None  # Every answer shows the board, so `board` asks for nothing more.

    def _quoted(self, text: str) -> str:
        return defused(" ".join(text.split()), language_of(self.tx, self.player))
