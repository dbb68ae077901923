"""Hooks as a channel. Each hook fails alone: it waits, and at last is switched off."""

import json
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import requests
from sqlmodel import col

from expacity_engine.phrase import Phrase, to_data

from ..channel import Channel, Parcel, Postponed, Rejected
from ..host import Transaction
from ..notices.kinds import HookOff
from ..notices.posting import HOOK, post
from ..settings import Settings
from ..store.tables import Delivery, Hook, Player
from ..times import DAY, HOUR
from . import managing, urls
from .services import SERVICES, Post, seconds_in
from .wording import word

TIMEOUT = 5
GIVE_UP_AFTER = DAY
FEWEST_TRIES = 10
"""So that a server which was off for a day does not give its hooks up at their next failure."""
LONGEST_PAUSE = HOUR
"""The cap on our own back-off. A service's `Retry-After` can ask for up to `GIVE_UP_AFTER`."""

_NO_ANSWER = Phrase("its server did not answer")
_MOST_READ = 2000
_USER_AGENT = f"Expacity/{version('expacity')}"

logger = logging.getLogger(__name__)
logging.getLogger("urllib3").setLevel(logging.ERROR)  # Its warnings quote the URL.


@dataclass
class Draft:
    """`trouble` and `until` are what came of the try, for the hook's row."""

    hook: Hook
    post: Post
    now: float
    drafted: float
    trouble: Phrase | None = None
    until: float = 0

    def present(self) -> float:
        """The time now by the host's clock, which `send` has no transaction to read from."""
        return self.now + time.monotonic() - self.drafted


class HookChannel(Channel[Draft]):
    name = HOOK

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._tried: dict[str, Draft] = {}

    def draft(self, tx: Transaction, parcel: Parcel) -> Draft | None:
        hook = tx.get(Hook, id=parcel.head.delivery.address, is_on=True)
        if hook is None:
            return None
        if hook.wait_until > tx.now:
            raise Postponed(hook.wait_until)
        self._tried.pop(hook.id, None)
        return Draft(hook, word(tx, parcel.head, parcel.player), tx.now, time.monotonic())

    def send(self, draft: Draft) -> None:
        """Once a hook has failed or asked for a pause, the batch's other posts to it wait."""
        earlier = self._tried.get(draft.hook.id)
        if earlier and (earlier.trouble or earlier.until):
            raise Postponed(earlier.until)
        self._tried[draft.hook.id] = draft
        if why := urls.why_not_allowed(self.settings, urls.origin_of(draft.hook.url)):
            raise _final(draft, why)
        try:
            self._post(draft)
        except requests.exceptions.SSLError:
            raise _failed(draft, Phrase("its server's certificate is not trusted")) from None
        except requests.RequestException:  # Its text has the URL.
            raise _failed(draft, _NO_ANSWER) from None

    def accepted(self, tx: Transaction, draft: Draft) -> None:
        sound = {"failures": 0, "failing_at": None, "trouble": None}
        tx.update_all(Hook, Hook.id == draft.hook.id, posted_at=tx.now, **sound)
        _hold(tx, draft)

    def postponed(self, tx: Transaction, draft: Draft) -> None:
        if draft.trouble:
            tx.update_all(
                Hook,
                Hook.id == draft.hook.id,
                failures=col(Hook.failures) + 1,
                failing_at=draft.hook.failing_at or tx.now,
                trouble=to_data(draft.trouble),
            )
            _hold(tx, draft)

    def rejected(self, tx: Transaction, draft: Draft, reason: str) -> None:
        if hook := tx.get(Hook, id=draft.hook.id, is_on=True, lock=True):
            tx.update_all(Hook, Hook.id == hook.id, is_on=False, trouble=to_data(draft.trouble))
            managing.release(tx, hook)
            logger.warning("hook %s is switched off: %s", hook.id, reason)
            news = HookOff(hook.kind, hook.game_id, hook.league_id, draft.trouble or reason)
            post(tx, tx.one(Player, id=hook.owner_id), news)

    def _post(self, draft: Draft) -> None:
        service = SERVICES[draft.hook.kind]
        request = service.request(draft.hook, draft.post, draft.present())
        with requests.post(
            draft.hook.url,
            request.body,
            params={
                key: it for key, it in request.query.items() if f"{key}=" not in draft.hook.url
            },
            headers={"User-Agent": _USER_AGENT, **request.headers},
            auth=lambda prepared: prepared,  # Or the host's .netrc would sign it.
            allow_redirects=False,
            timeout=TIMEOUT,
            stream=True,
        ) as answer:
            status = answer.status_code
            if 200 <= status < 300:
                pause = min(service.pause_after(answer.headers), LONGEST_PAUSE)
                draft.until = draft.present() + pause if pause else 0
            elif status < 400 or status in service.final:
                raise _final(draft, _worded(status))
            else:
                raise _failed(draft, _worded(status), _asked_wait(answer, draft.present()))


def _worded(status: int) -> Phrase:
    if status in (404, 410):
        return Phrase("it has been deleted, or its URL is wrong (HTTP {status})", status=status)
    if status < 400:
        return Phrase("it redirects, and we follow no redirect (HTTP {status})", status=status)
    if status == 429:
        return Phrase("its service takes no more posts just now (HTTP {status})", status=status)
    return Phrase("its server refused the post (HTTP {status})", status=status)


def _asked_wait(answer: requests.Response, now: float) -> float:
    """`Retry-After` holds seconds or a date. Discord also gives a finer figure in the body."""
    header = answer.headers.get("Retry-After", "").strip()
    waits = [seconds_in(header)]
    with suppress(ValueError, OverflowError):
        waits.append(parsedate_to_datetime(header).timestamp() - now)
    if answer.status_code == 429:
        with suppress(ValueError, AttributeError, RecursionError, requests.RequestException):
            body = json.loads(next(answer.iter_content(_MOST_READ), b""))
            waits.append(seconds_in(body.get("retry_after")))
    return min(max(waits), GIVE_UP_AFTER)


def _failed(draft: Draft, why: Phrase, asked: float = 0) -> Postponed | Rejected:
    hook, now = draft.hook, draft.present()
    lasted = now - (hook.failing_at or now)
    if lasted >= GIVE_UP_AFTER and (hook.failures >= FEWEST_TRIES or asked >= LONGEST_PAUSE):
        return _final(draft, Phrase("it has failed for a day: {why}", why=why))
    own = min(2 ** min(hook.failures + 1, 20), LONGEST_PAUSE)
    draft.trouble, draft.until = why, now + (max(asked, own / 2) if asked else own)
    return Postponed(draft.until, str(why))


def _final(draft: Draft, why: Phrase) -> Rejected:
    draft.trouble = why
    return Rejected(str(why))


def _hold(tx: Transaction, draft: Draft) -> None:
    """All of a hook's posts wait together, so that they keep their order."""
    if draft.until:
        tx.update_all(Hook, Hook.id == draft.hook.id, wait_until=draft.until)
        early = *managing.queued_for(draft.hook), Delivery.send_at < draft.until
        tx.update_all(Delivery, *early, send_at=draft.until)
