"""Carrying out what a reply asks for, through the same use cases as the API."""

from collections.abc import Sequence

from expacity_engine.errors import excerpt

from ..accounts import preferences, vacations
from ..games import clocks, creation, planning, seats, talk, turns, views
from ..games.match import Match
from ..host import Transaction
from ..refusals import Conflict, Invalid, NotFound
from ..store.tables import Alias, Mail, Player
from ..times import in_zone, read_duration
from .answers import Report
from .requests import Request

TAKES_ORDERS = ("turn", "reminder", "receipt", "refusal")

_ORDERS = ("play", "preview")


class Dispatch:
    """One reply's requests. Raising a `Refusal` means that none of them may stand."""

    def __init__(self, tx: Transaction, player: Player, match: Match | None, mail: Mail) -> None:
        self.tx, self.player, self.mail, self._match = tx, player, mail, match
        self.report: Report = {}

    @property
    def match(self) -> Match:
        if self._match is None:
            raise NotFound("no-such-game", "that mail is about no game of yours; answer another")
        return self._match

    def carry_out(self, requests: Sequence[Request]) -> Report:
        """Orders go last: what they draw must stand, so nothing may fail after them."""
        has_orders = any(request.word == "play" for request in requests)
        for request in sorted(requests, key=lambda request: request.word in _ORDERS):
            if request.word == "play":
                self._play(request.text)
            elif request.word == "preview":
                self._preview(request.text)
            elif request.word in ("plan", "plan guarded"):
                self._tell(self._plan(request, warn=not has_orders))
            else:
                self._tell(self._for_account(request) or self._for_seat(request))
        return self.report

    def _tell(self, sentence: str | None) -> None:
        if sentence:
            self.report.setdefault("done", []).append(sentence)

    def _play(self, orders: str) -> None:
        match, mail = self.match, self.mail
        if match.table.to_move == match.own_seat(self.player).number:
            self._require_fresh_mail()
        elif mail.used:
            raise _used()
        since = match.table.version
        played = turns.submit(match, self.player, orders)
        if played.refusal and not played.applied:
            raise played.refusal
        self.tx.update(mail, used=True)
        self.report |= {"applied": played.applied, "since": since}
        if played.refusal:
            self.report["error"] = played.refusal.detail

    def _require_fresh_mail(self) -> None:
        if self.mail.used:
            raise _used()
        if self.mail.kind not in TAKES_ORDERS or not clocks.is_about_present_turn(
            self.match, self.mail
        ):
            raise Conflict(
                "stale", "the mail that you answered is not about this turn; answer this one"
            )

    def _preview(self, orders: str) -> None:
        played = turns.submit(self.match, self.player, orders, dry_run=True)
        if played.refusal:
            raise played.refusal
        self.report["preview"] = orders

    def _plan(self, request: Request, *, warn: bool) -> str:
        match, player = self.match, self.player
        if request.text == "clear":
            planning.clear(match, player)
        elif request.text:
            plan = planning.store(match, player, request.text, guard=request.word == "plan guarded")
            if warn and plan["warning"]:
                self._tell(f"Mind that {plan['warning']}.")
        plan = planning.show(match, player)
        if plan["orders"] is None:
            return "You have no plan."
        return f"Your plan for turn {plan['turn']}: {plan['orders']}"

    def _for_account(self, request: Request) -> str | None:
        tx, player = self.tx, self.player
        match request.word:
            case "set":
                name, _, value = request.text.partition(" ")
                value = value if name == "timezone" else value.lower()
                preferences.change(tx, player, preferences.Preferences.from_text({name: value}))
                now = getattr(player, name)
                return f"Your {name} is now {({True: 'on', False: 'off'}).get(now, now)}."
            case "vacation":
                vacations.set_vacation(
                    tx, player, 0 if request.text == "off" else read_duration(request.text)
                )
                # That moved this game's clock too, behind the row that we hold.
                self._match = self._match and Match.load(tx, self._match.id)
                if player.vacation_until <= tx.now:
                    return "Your clocks are running."
                return f"Your clocks stand until {in_zone(player.vacation_until, player.timezone)}."
            case "confirm":
                address = self.mail.facts["address"] if self.mail.kind == "alias" else None
                if not address or request.text not in ("", address):
                    raise Invalid(
                        "nothing-to-confirm",
                        f"confirm {excerpt(request.text)}".strip()
                        + ": this answers only the mail that warns of a reply from that address",
                    )
                tx.insert_new(Alias, player_id=player.id, address=address)
                return f"Replies from {address} count from now on, so send yours again."
        return None

    def _for_seat(self, request: Request) -> str | None:
        if request.word == "help":
            self.report["help"] = True
            return None
        match, player = self.match, self.player
        match request.word:
            case "hint":
                views.view_to_advise(match, player)
                self.report["hint"] = True
            case "join":
                seats.join(match, player)
                return f"You have joined {match.id}."
            case "decline":
                seats.decline(match, player)
                return f"You have declined {match.id}."
            case "back":
                seats.come_back(match, player)
                return "Your seat is yours to play."
            case "say":
                talk.say(match, player, request.text)
                return "The others will read your words in their next turn mail."
            case "note":
                talk.write_note(match, player, request.text)
                return "Your note is stored."
            case "resign":
                seats.resign(match, player)
                return f"You have resigned from {match.id}."
            case "cancel":
                seats.cancel(match, player)
                return f"You have asked to cancel {match.id}."
            case "rematch":
                return f"The rematch is {creation.rematch(match, player, '').id}."
        return None  # Every answer shows the board, so `board` asks for nothing more.


def _used() -> Conflict:
    return Conflict(
        "answered",
        "your earlier reply to that mail was played, so this one is not; here is the position",
    )
