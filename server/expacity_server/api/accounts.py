"""Routes about the caller: signing up and in, settings, tokens and privacy."""

from pydantic import Field, field_validator

from expacity_engine.api_documents import DoneDoc, MeDoc, SignedInDoc, TokensDoc
from expacity_engine.phrase import Phrase

from ..accounts import access, preferences, privacy, vacations
from ..accounts.preferences import Profile
from ..forms import Form
from ..host import Transaction
from ..people import tokens
from ..people.languages import language_of
from ..store.tables import Player, Token
from ..times import DURATION, read_duration
from .current import client, current_language, speak
from .routing import bearer_token, route


def done(message: Phrase) -> DoneDoc:
    return {"message": current_language().say(message)}


def _held(tx: Transaction) -> Token | None:
    """The token that came with a request that needs none."""
    return tokens.valid(tx, bearer_token(), "api")


class SignUp(Form):
    name: str = Field(max_length=200)
    email: str | None = Field(None, max_length=400)


class SignIn(Form):
    who: str = Field(max_length=400, description="A name or an address")


class Code(Form):
    code: str = Field(max_length=100, description="From the mail")


class Vacation(Form):
    duration: str = Field(examples=["7d"], json_schema_extra={"pattern": DURATION})

    @field_validator("duration")
    @classmethod
    def _is_duration(cls, text: str) -> str:
        read_duration(text)
        return text


@route("POST", "/players", status=201)
def sign_up(tx: Transaction, body: SignUp) -> SignedInDoc:
    """Sign up.

    The address is mailed a code, and gets no game mail until that is sent to `/confirm`.
    Under the same `Idempotency-Key`, the same request gets the same token again.
    """
    player, token = access.sign_up(tx, body.name, body.email, client())
    return {"name": player.name, "token": token}


@route("POST", "/confirm")
def confirm(tx: Transaction, body: Code) -> DoneDoc:
    """Confirm an address or an alias with its mailed code.

    A code that several players share is sent as `CODE:NAME`, with the name of the one who is meant.
    If the address has an account by now, the two become one, and the claiming account's tokens end,
    but for one that is sent with this request.
    """
    code, _, name = body.code.partition(":")
    player, outcome = access.confirm(tx, code, name, _held(tx))
    speak(language_of(tx, player))
    return done(outcome)


@route("POST", "/sign-in", status=202)
def request_sign_in(tx: Transaction, body: SignIn) -> DoneDoc:
    """Ask for a sign-in code by mail, to send to `/tokens`."""
    return done(access.request_sign_in(tx, body.who, client()))


@route("POST", "/tokens", status=201)
def sign_in(tx: Transaction, body: Code) -> SignedInDoc:
    """Trade a mailed code for a new token.

    An account whose address was not yet confirmed loses its other tokens. If this request has the
    token of another account that claims the same address, the two become one.
    """
    player, token = access.sign_in(tx, body.code, held=_held(tx))
    speak(language_of(tx, player))
    return {"name": player.name, "token": token}


@route("GET", "/me/tokens")
def list_tokens(tx: Transaction, player: Player) -> TokensDoc:
    """List my tokens."""
    return {"tokens": tokens.listing(tx, player), "current": tokens.id_of(bearer_token())}


@route("DELETE", "/me/tokens/<token>")
def revoke_token(tx: Transaction, player: Player, token: str) -> DoneDoc:
    """Revoke a token by its id, or `current`, or `all`."""
    tokens.revoke(tx, player, tokens.id_of(bearer_token()) if token == "current" else token)
    return done(Phrase("Revoked."))


@route("GET", "/me")
def show_me(tx: Transaction, player: Player) -> MeDoc:
    """My name and settings."""
    return preferences.describe(tx, player)


@route("PATCH", "/me")
def change_me(tx: Transaction, player: Player, body: Profile) -> MeDoc:
    """Change my settings."""
    preferences.change(tx, player, body)
    speak(language_of(tx, player))
    return preferences.describe(tx, player)


@route("DELETE", "/me/aliases/<address>")
def forget_alias(tx: Transaction, player: Player, address: str) -> MeDoc:
    """Stop accepting my replies from another address."""
    preferences.forget_alias(tx, player, address)
    return preferences.describe(tx, player)


@route("PUT", "/me/vacation")
def start_vacation(tx: Transaction, player: Player, body: Vacation) -> MeDoc:
    """Stop all my clocks from now, for so long."""
    vacations.set_vacation(tx, player, read_duration(body.duration))
    return preferences.describe(tx, player)


@route("DELETE", "/me/vacation")
def end_vacation(tx: Transaction, player: Player) -> MeDoc:
    """End my vacation, and get its unused time back."""
    vacations.set_vacation(tx, player, 0)
    return preferences.describe(tx, player)


@route("GET", "/me/export")
def export_account(tx: Transaction, player: Player) -> privacy.AccountDoc:
    """All that the server keeps about me."""
    return privacy.export(tx, player)


@route("DELETE", "/me")
def erase_account(tx: Transaction, player: Player) -> DoneDoc:
    """Erase my account, resigning every running game. This cannot be undone."""
    privacy.erase(tx, player)
    return done(Phrase("Your account is erased."))
