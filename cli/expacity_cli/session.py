"""What one command line knows: its server, its game and how to answer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer.main import get_command

from expacity_engine.phrase import Joined, Phrase, Text

from . import game_ids, logins, terminal
from .api import Api
from .failures import Failure, NotSignedIn, WrongUsage

if TYPE_CHECKING:
    from expacity_engine.api_documents import GamesDoc, ListedDoc, MeDoc


Doc = TypeVar("Doc")

Fits = Callable[["ListedDoc"], bool]
"""Whether a command can mean this game, as `GET /games` lists it."""

Yes = Annotated[bool, typer.Option("--yes", help="Do it without asking.")]


def invited(game: ListedDoc) -> bool:
    return game["waits_for_you"] == "invitation"


def my_turn(game: ListedDoc) -> bool:
    return game["waits_for_you"] == "turn"


def being(*statuses: str) -> Fits:
    return lambda game: game["status"] in statuses and not invited(game)


RUNNING, WAITING = being("running"), being("waiting")
LIVELIEST = (RUNNING, WAITING, invited, being("finished"), being("cancelled"))
"""The kinds of game that a command means by default, the likeliest first."""
NO_GAME = Phrase("You have no game")


class Session:
    """`game` and `json` are the options that may stand before or after a command's name."""

    def __init__(self, api: Api | None = None, game: str | None = None) -> None:
        self.game = game
        self.json = False
        if api:
            self.api = api

    @cached_property
    def api(self) -> Api:
        server = logins.current_server()
        token = logins.token_for(server)
        if not token and not self.game:  # A public game can be watched by anyone.
            raise not_signed_in(server)
        return game_ids.ApiWithShortIds(server, token)

    def close(self) -> None:
        if "api" in vars(self):
            self.api.close()

    def games(self, **query: str | int | None) -> GamesDoc:
        """A list of games, and a warning if the player's mail is not arriving."""
        answer: GamesDoc = self.api.get("/games", **query)
        warn_of_bounce(answer)
        return answer

    @cached_property
    def own_games(self) -> GamesDoc:
        """The player's games, fetched once, to settle which of them a command means."""
        answer: GamesDoc = self.api.get("/games")
        return answer

    def path(self, *kinds: Fits, lack: Phrase = NO_GAME) -> str:
        """The route of the game that is meant: the one in `--game`, if that is given.

        Otherwise it is the player's only game of the first of `kinds` that they have any of.
        `lack` opens the failure if they have none.
        """
        if self.game is None:
            warn_of_bounce(self.own_games)
            self.game = _only(self.own_games["games"], kinds or LIVELIEST, lack)
        game = self.game.strip().lower()
        if not game_ids.ID.fullmatch(game):
            raise Failure(
                Phrase("There is no game '{id}'; 'expacity games' lists yours.", id=self.game[:80])
            )
        return f"/games/{game}"

    def named_id(self) -> str | None:
        """The whole id of the game in `--game`, which may give only its start."""
        return self.api.get(self.path())["id"] if self.game else None

    def show(self, answer: Doc, draw: Callable[[Doc], Iterable[terminal.Line]]) -> None:
        """Print the API's answer: as it is with `--json`, or else drawn for a person."""
        if self.json:
            terminal.say_json(answer)
        else:
            terminal.say(*draw(answer))

    def report(self, answer: object, *sentences: Text) -> None:
        """Answer a command that has no result but to be done."""
        if self.json:
            terminal.say_json(answer)
        else:
            terminal.tell(*sentences)


def session_of(ctx: typer.Context) -> Session:
    session: Session = ctx.ensure_object(Session)
    return session


def not_signed_in(server: str) -> NotSignedIn:
    return NotSignedIn(
        Phrase(
            "You are not signed in to {server}.\n"
            "Run 'expacity signup NAME EMAIL' or 'expacity login NAME', or try 'expacity demo'.\n"
            "To host games yourself, run 'expacity init'.",
            server=server,
        )
    )


def longest_waiting(answer: GamesDoc) -> list[str]:
    """The games in which it is the player's turn. The server lists the oldest turn first."""
    return [game["id"] for game in answer["games"] if my_turn(game)]


def nothing_waits(answer: GamesDoc) -> Iterator[Phrase]:
    """For the end of a walk through the games: what is left, if anything."""
    if left := longest_waiting(answer):
        yield Phrase("It is still your turn in {games}.", games=game_ids.some_of(left))
    else:
        yield Phrase("No turn waits for you. 'expacity play' stays open for the next.")
    for game in filter(invited, answer["games"]):
        yield Phrase("You are invited: 'expacity join {game}', or decline.", game=game["id"])
    yield from league_invitations(answer)


def league_invitations(answer: GamesDoc) -> Iterator[Phrase]:
    for league in answer.get("invited_to", []):
        yield Phrase("A league invites you: see 'expacity league show {id}'.", id=league["id"])


def bounce_warning(answer: GamesDoc | MeDoc) -> Iterator[Phrase]:
    if answer.get("bounce"):
        yield Phrase("Warning: mail to you bounces ({why}).", why=answer["bounce"])
        yield Phrase("Give a working address with 'expacity set email ADDRESS'.")


def warn_of_bounce(answer: GamesDoc | MeDoc) -> None:
    terminal.tell(*bounce_warning(answer))


def warn_of_no_code(me: MeDoc) -> None:
    if why := me.get("pending_fault"):
        email = me["pending_email"] or ""
        terminal.tell(Phrase("Warning: no code reaches {email}: {why}.", email=email, why=why))


def make_sure(yes: bool, consequence: Phrase) -> None:
    """Go on with a step that cannot be taken back only if the player means it."""
    if yes:
        return
    if not terminal.attended():
        raise WrongUsage(Joined(" ", [consequence, Phrase("Add --yes to go ahead.")]))
    terminal.tell(consequence)
    if not _agrees():
        raise Failure(Phrase("Nothing was changed."))


def shared_options() -> list[Any]:
    """`--game` and `--json`, to add to any command. They set the session's fields."""
    holder = typer.Typer(add_completion=False, rich_markup_mode=None)
    holder.command()(_shared)
    return get_command(holder).params


def _agrees() -> bool:
    language = terminal.language
    answer = typer.prompt(
        terminal.words(Phrase("Go ahead? [y/N]")), "", show_default=False, err=True
    )
    said = answer.strip().lower()
    return bool(said) and any(yes.startswith(said) for yes in ("yes", *language.forms("yes")))


def _note(ctx: typer.Context, param: typer.CallbackParam, value: str | bool | None) -> None:
    if value not in (None, False):
        setattr(session_of(ctx), str(param.name).removesuffix("_"), value)


_NOTED: dict[str, Any] = {"callback": _note, "expose_value": False}


def _shared(
    game_: Annotated[
        str | None,
        typer.Option(
            "--game",
            "-g",
            metavar="ID",
            help="The game, if several can be meant. The start of its id will do.",
            autocompletion=game_ids.complete,
            **_NOTED,
        ),
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the API's answer.", **_NOTED)] = False,
) -> None:
    """Typer makes options only from a signature. `game_` leaves `game` to a command's argument."""


def _only(games: list[ListedDoc], kinds: Iterable[Fits], lack: Phrase) -> str:
    for fits in kinds:
        ids = [game["id"] for game in games if fits(game)]
        if len(ids) == 1:
            return ids[0]
        if ids:
            shown = game_ids.some_of(ids)
            raise WrongUsage(Phrase("Which game? Add --game and one of: {ids}", ids=shown))
    if games:
        raise Failure(Phrase("{lack}; 'expacity games' lists yours.", lack=lack))
    raise Failure(Phrase("{lack}; start one with 'expacity new bot:easy'.", lack=lack))
