"""What each kind of hook asks of a post, by its own documentation."""

import hmac
import json
import re
from abc import ABC, abstractmethod
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from expacity_engine.api_documents import HookKind

from ..store.tables import Hook, Player
from ..times import stamp

SECRET_PREFIX = "whsec_"


@dataclass
class Post:
    """What to say, as plain text and as data. It is the same at every try, under one `id`."""

    id: str
    type: str
    at: float
    title: str
    text: str
    url: str | None
    data: dict[str, object] = field(default_factory=dict)
    mention: Player | None = None


class Request(NamedTuple):
    body: bytes
    headers: Mapping[str, str] = {"Content-Type": "application/json"}
    query: Mapping[str, str] = {}


class Service(ABC):
    host: ClassVar[str | None] = None
    """The service's public host. Only a URL there must match `path`; a self-hosted one need not."""
    path: ClassVar[str] = ".*"
    example: ClassVar[str] = ""
    options: ClassVar[tuple[str, ...] | None] = ()
    """What the URL's query may hold; None for anything."""
    final: ClassVar[tuple[int, ...]] = (400, 401, 403, 404, 410)
    """The statuses after which the hook must not be tried again."""

    @abstractmethod
    def request(self, hook: Hook, post: Post, now: float) -> Request: ...

    def pause_after(self, headers: Mapping[str, str]) -> float:
        """Seconds to leave a hook alone after it has taken a post."""
        return 0


class Discord(Service):
    host, path = "discord.com", r"/api(/v\d+)?/webhooks/\d+/[\w-]+"
    example, options = "https://discord.com/api/webhooks/ID/TOKEN", ("thread_id", "wait")
    _NO_EMBEDS = 4

    def request(self, hook: Hook, post: Post, now: float) -> Request:
        """Without `wait`, Discord would not say that it has dropped a message."""
        users = [post.mention.discord] if post.mention and post.mention.discord else []
        text = re.sub(r"[\\*_~`|\[\]<>#]|:(?! )|^[-+]", r"\\\g<0>", post.text[:900], flags=re.M)
        words = [*(f"<@{user}>" for user in users), text.replace("@", "@\u200b")]
        message = {
            "content": "\n".join(filter(None, [" ".join(words), post.url])),
            "allowed_mentions": {"parse": [], "users": users},
            "flags": self._NO_EMBEDS,
        }
        return Request(json.dumps(message).encode(), query={"wait": "true"})

    def pause_after(self, headers: Mapping[str, str]) -> float:
        is_spent = headers.get("X-RateLimit-Remaining") == "0"
        return seconds_in(headers.get("X-RateLimit-Reset-After")) if is_spent else 0


class Slack(Service):
    host, path = "hooks.slack.com", r"/services/\w+/\w+/\w+"
    example = "https://hooks.slack.com/services/T0/B0/TOKEN"
    _ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
    _LOOKALIKES = str.maketrans("*_~`", "\u2217\uff3f\u223c\u02cb")
    """Slack has no escape for the marks that open bold, italics, a strike or code."""

    def request(self, hook: Hook, post: Post, now: float) -> Request:
        text = re.sub(r"(?<![^\W_])[*_~`]", lambda it: it[0].translate(self._LOOKALIKES), post.text)
        text = text.translate(self._ESCAPES).replace("@", "@\u200b")
        mention = f"<@{post.mention.slack}> " if post.mention and post.mention.slack else ""
        link = f"\n<{post.url}>" if post.url else ""
        message = {"text": mention + text + link, "parse": "none", "unfurl_links": False}
        return Request(json.dumps(message).encode())

    def pause_after(self, headers: Mapping[str, str]) -> float:
        return 1


class Ntfy(Service):
    """Its other options would have it send mail or make calls."""

    host, path = "ntfy.sh", r"/[\w-]{1,64}"
    example, options = "https://ntfy.sh/A-TOPIC-NOBODY-CAN-GUESS", ("auth",)

    def request(self, hook: Hook, post: Post, now: float) -> Request:
        headers = {"Content-Type": "text/plain; charset=utf-8", "Title": post.title}
        return Request(
            post.text[:1000].encode(), headers | ({"Click": post.url} if post.url else {})
        )


class Json(Service):
    """Signed as Standard Webhooks asks. A program that is being mended may refuse for a while."""

    options, final = None, (404, 410)

    def request(self, hook: Hook, post: Post, now: float) -> Request:
        data = post.data | {"text": post.text, "url": post.url}
        body = json.dumps({"type": post.type, "timestamp": stamp(post.at), "data": data}).encode()
        key = b64decode(str(hook.secret).removeprefix(SECRET_PREFIX))
        signature = hmac.digest(key, f"{post.id}.{int(now)}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "webhook-id": post.id,
            "webhook-timestamp": str(int(now)),
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }
        return Request(body, headers)


SERVICES: dict[HookKind, Service] = {
    "discord": Discord(),
    "slack": Slack(),
    "ntfy": Ntfy(),
    "json": Json(),
}


def seconds_in(text: object) -> float:
    """A plain number of seconds, or 0 for anything else."""
    return float(str(text)) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", str(text)) else 0
