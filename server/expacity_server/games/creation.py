"""Creating a game, or a rematch."""

import secrets
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field, field_validator

from expacity_engine import BadRules
from expacity_engine.cards import HeightCap, RuleSet
from expacity_engine.deal import create
from expacity_engine.phrase import Phrase, Setting
from expacity_engine.rulebook import MAX_SEATS, choose_rules

from .. import limits
from ..forms import Form
from ..host import Transaction
from ..refusals import BadValue, Conflict, Invalid, concerning
from ..store.tables import Game, Player, Seat
from ..times import DAY, DURATION, read_duration, write_duration
from . import ids, lobby
from .match import Match

MAX_TURN_TIME = 30 * DAY

Who = Annotated[str, Field(min_length=1, max_length=400)]
Entropy = Annotated[
    str | None,
    Field(max_length=200, description="Any text, to mix into each draw; else the server adds some"),
]


class GameOptions(Form):
    """What a game and a league both take."""

    turn_time: str = Field("3d", json_schema_extra={"pattern": DURATION})
    on_timeout: Literal["bot", "wait"] = "bot"
    height_cap: HeightCap = "own"
    advice: bool = Field(True, description="Allow hints; a rated game or a league never does")
    public: bool = False
    rated: bool = Field(False, description="Count for the players' ratings; it takes no bots")
    entropy: Entropy = None
    rules: str | None = Field(None, description="`short`, or a rule set in TOML")

    @field_validator("turn_time")
    @classmethod
    def _is_turn_time(cls, text: str) -> str:
        if not 1 <= read_duration(text) <= MAX_TURN_TIME:
            raise BadValue(
                Phrase(
                    "a turn may last from 1s to {most}", most=Setting(write_duration(MAX_TURN_TIME))
                )
            )
        return text

    def rule_set(self) -> RuleSet:
        try:
            return choose_rules(self.rules)
        except BadRules as error:
            raise Invalid("bad-rules", error.phrase).about("rules") from None


class NewGame(GameOptions):
    """Whom to invite, and the game's options."""

    invite: list[Who] = Field(
        description="Names, addresses, `bot:LEVEL`, `anyone` for an open seat, or `by:link` for one"
        " that is taken through its `invite_url`",
        examples=[["bot:easy"]],
    )

    @field_validator("invite")
    @classmethod
    def _fills_a_table(cls, invite: list[str]) -> list[str]:
        if not 1 <= len(invite) < MAX_SEATS:
            raise BadValue(
                Phrase(
                    "a game has 2 to {most} players, so invite 1 to {others}",
                    most=MAX_SEATS,
                    others=MAX_SEATS - 1,
                )
            )
        return invite


def new_game(tx: Transaction, creator: Player, wanted: NewGame) -> Match:
    """Seat the creator and invite the others. With only bots to wait for, the game starts."""
    return _create(tx, creator, wanted, wanted.rule_set())


def empty_table(
    tx: Transaction,
    rules: RuleSet,
    seats: int,
    height_cap: HeightCap,
    order: Sequence[int] | None = None,
    **columns: object,
) -> Match:
    """A game with its first event, and nobody in its seats."""
    tries = (tx.insert_new(Game, id=id_, created_at=tx.now, **columns) for id_ in ids.candidates())
    game = next(filter(None, tries))
    for number in range(seats):
        tx.insert(Seat, game_id=game.id, number=number, name="", state="open", invited_at=tx.now)
    return Match.begin(tx, game, create(rules, seats, secrets.token_hex(32), height_cap, order))


def rematch(match: Match, player: Player, entropy: str | None = None) -> Match:
    """A new game with the players, options and cards of one that is over.

    Whoever asks while a rematch waits for them joins that one, and while it runs is given it.
    """
    own = match.own_seat(player)
    match.require("finished", "cancelled")
    if (asked := rematch_of(match, player)) and asked.table.status != "finished":
        lobby.join(asked, player, entropy)
        return asked
    others = [seat for seat in match.seats if seat is not own and seat.state == "joined"]
    invite = [
        seat.name if seat.player_id else f"bot:{seat.bot}"
        for seat in others
        if seat.player_id or seat.bot
    ]
    if not invite:
        raise Conflict(
            "too-few-players",
            Phrase("nobody else is left of {game}; start a new game", game=match.id),
        )
    new = another(match, player, invite, entropy)
    match.tx.update(match.game, rematch_id=new.id)
    return new


def rematch_of(match: Match, player: Player) -> Match | None:
    """The latest rematch of a game, if the player has a seat in it and it was not called off."""
    asked = Match.load(match.tx, match.game.rematch_id) if match.game.rematch_id else None
    return asked if asked and asked.table.status != "cancelled" and asked.seat_of(player) else None


def another(match: Match, creator: Player, invite: list[str], entropy: str | None) -> Match:
    """A new game with the options and cards of this one."""
    game = match.game
    options = {
        "invite": invite,
        "turn_time": write_duration(game.turn_time),
        "on_timeout": game.on_timeout,
        "height_cap": match.table.height_cap,
        "advice": game.advice,
        "public": game.public,
        "rated": game.rated and not any(map(lobby.is_bot, invite)),
        "entropy": entropy,
    }
    return _create(match.tx, creator, NewGame.from_text(options), match.table.rules)


def _create(tx: Transaction, creator: Player, wanted: NewGame, rules: RuleSet) -> Match:
    limits.spend(tx, limits.NEW_GAMES, creator.id)
    lobby.require_room(tx, creator)
    match = empty_table(
        tx,
        rules,
        1 + len(wanted.invite),
        wanted.height_cap,
        turn_time=read_duration(wanted.turn_time),
        advice=wanted.advice and not wanted.rated,
        **wanted.model_dump(include={"on_timeout", "public", "rated"}),
    )
    lobby.sit(match, match.seats[0], creator, wanted.entropy)
    for seat, who in zip(match.seats[1:], wanted.invite, strict=True):
        with concerning(f"invite.{seat.number - 1}"):
            lobby.offer(match, seat, who, creator)
    lobby.review(match)
    return match
