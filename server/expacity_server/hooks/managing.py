"""Adding, trying and removing hooks: a player's own, a game's or a league's."""

import secrets
from base64 import b64encode
from typing import NamedTuple

from pydantic import Field
from sqlmodel import col

from expacity_engine.api_documents import HookKind
from expacity_engine.club_documents import HookDoc
from expacity_engine.phrase import Phrase, from_data

from .. import limits
from ..clubs.season import Season
from ..forms import Form
from ..games.match import Match
from ..host import Transaction
from ..notices.kinds import TrialPost
from ..notices.posting import HOOK, Occasion, post_to
from ..people.languages import language_of
from ..refusals import Conflict, Forbidden, NotFound
from ..store.tables import Delivery, Hook, Player
from ..times import stamp
from . import urls
from .services import SECRET_PREFIX

MOST_OWN = 5
MOST_FOR_A_ROOM = 3


class NewHook(Form):
    kind: HookKind
    url: str = Field(max_length=500, examples=["https://ntfy.sh/a-topic-nobody-can-guess"])


class Scope(NamedTuple):
    """The hooks that one player may manage: their own, or those of a game or a league."""

    tx: Transaction
    player: Player
    game_id: str | None = None
    league_id: str | None = None

    @classmethod
    def of_game(cls, match: Match, player: Player) -> "Scope":
        if not may_manage(match, player):
            why = Phrase("only whoever made the game, or organises its league, can set its hooks")
            raise Forbidden("not-creator", why)
        return cls(match.tx, player, game_id=match.id)

    @classmethod
    def of_league(cls, season: Season, player: Player) -> "Scope":
        season.require_organiser(player)
        return cls(season.tx, player, league_id=season.id)

    @property
    def is_own(self) -> bool:
        return not (self.game_id or self.league_id)

    def hooks(self) -> list[Hook]:
        owner = [Hook.owner_id == self.player.id] if self.is_own else []
        same = col(Hook.game_id) == self.game_id, col(Hook.league_id) == self.league_id
        return self.tx.select(Hook, *owner, *same, order_by=[Hook.created_at, Hook.id])


def may_manage(match: Match, player: Player) -> bool:
    return player.id == (match.league.organiser_id if match.league else match.seats[0].player_id)


def add(scope: Scope, wanted: NewHook) -> HookDoc:
    """Adding the same hook again only switches it on."""
    tx, url = scope.tx, urls.read(scope.tx.settings, wanted.kind, wanted.url)
    limits.spend(tx, limits.HOOK_CHANGES, scope.player.id)
    if scope.is_own:
        tx.one(Player, id=scope.player.id, lock=True)  # Or racing requests could pass the limit.
    known, most = scope.hooks(), MOST_OWN if scope.is_own else MOST_FOR_A_ROOM
    if hook := next((it for it in known if (it.kind, it.url) == (wanted.kind, url)), None):
        hook = _switched_on(tx, hook)
    elif len(known) >= most:
        why = Phrase("there can be {most} such hooks; remove one first", most=most)
        raise Conflict("too-many-hooks", why)
    else:
        secret = SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()
        hook = tx.insert(
            Hook,
            id=secrets.token_hex(6),
            owner_id=scope.player.id,
            game_id=scope.game_id,
            league_id=scope.league_id,
            kind=wanted.kind,
            url=url,
            secret=secret if wanted.kind == "json" else None,
            created_at=tx.now,
        )
    told = _describe(scope, hook)
    return {**told, "secret": hook.secret} if hook.secret else told


def listing(scope: Scope) -> list[HookDoc]:
    return [_describe(scope, hook) for hook in scope.hooks()]


def try_out(scope: Scope, hook_id: str) -> Phrase:
    """Queue a post that only shows that the hook works. One that was off is switched on."""
    hook = _switched_on(scope.tx, _find(scope, hook_id))
    limits.spend(scope.tx, limits.HOOK_CHANGES, scope.player.id)
    post_to(scope.tx, [hook], TrialPost(), Occasion(hook.game_id, league_id=hook.league_id))
    return Phrase("A trial post is queued. If it does not arrive, the list of hooks says why.")


def remove(scope: Scope, hook_id: str) -> Phrase:
    hook = _find(scope, hook_id)
    scope.tx.delete(Hook, id=hook.id)
    release(scope.tx, hook)
    return Phrase("The hook is removed.")


def release(tx: Transaction, hook: Hook) -> None:
    """Make a removed or switched-off hook's posts due, so that the sender drops them now.

    A turn's clock may be waiting for one of them.
    """
    tx.update_all(Delivery, *queued_for(hook), send_at=tx.now)


def queued_for(hook: Hook) -> tuple[object, ...]:
    return Delivery.status == "queued", Delivery.channel == HOOK, Delivery.address == hook.id


def _find(scope: Scope, hook_id: str) -> Hook:
    for hook in scope.hooks():
        if hook.id == hook_id.strip().lower():
            return hook
    raise NotFound("no-such-hook", Phrase("there is no hook with that id here; list them first"))


def _switched_on(tx: Transaction, hook: Hook) -> Hook:
    if not hook.is_on:
        fresh = {"failures": 0, "failing_at": None, "trouble": None, "wait_until": 0}
        tx.update_all(Hook, Hook.id == hook.id, is_on=True, **fresh)
    return tx.one(Hook, id=hook.id)


def _describe(scope: Scope, hook: Hook) -> HookDoc:
    language = language_of(scope.tx, scope.player)
    return {
        "id": hook.id,
        "kind": hook.kind,
        "origin": str(urls.origin_of(hook.url)),
        "state": "off" if not hook.is_on else "failing" if hook.failures else "on",
        "trouble": language.say(from_data(hook.trouble)) if hook.trouble else None,
        "posted_at": stamp(hook.posted_at) if hook.posted_at else None,
    }
