"""A stand-in for Discord, Slack and a program's endpoint, on loopback.

It holds a post to what each service documents. Discord wants `content` of at most 2,000 characters,
and answers 204, or 200 with `wait`. Slack wants `text`, and answers `ok`. Tests use the real ntfy.
"""

import json
import re
import threading
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

PATHS = {
    "discord": "/api/webhooks/1234/SECRETtoken",
    "slack": "/services/T0/B0/SECRETtoken",
    "ntfy": "/SECRETtoken",
    "json": "/hook/SECRETtoken",
}
DELETED = {
    "discord": (404, {}, '{"message": "Unknown Webhook", "code": 10015}'),
    "slack": (404, {}, "no_service"),
    "ntfy": (403, {}, '{"code": 40301, "http": 403, "error": "forbidden"}'),
    "json": (410, {}, ""),
}


class Posted(NamedTuple):
    kind: str
    path: str
    headers: dict
    body: str

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def text(self):
        if self.kind == "ntfy":
            return self.body
        return self.json.get("content") or self.json.get("text") or self.json["data"]["text"]

    @property
    def pings(self):
        """Whom the service would notify."""
        if self.kind == "slack":
            return re.findall(r"<[@!]([^>|]+)", self.text)
        named = re.findall(r"(?<!\\)<@[!&]?(\d+)>|@(everyone|here)", self.text)
        allowed = self.json.get("allowed_mentions")
        found = [user or crowd for user, crowd in named]
        return [it for it in found if not allowed or allowed["parse"] or it in allowed["users"]]


class Chat:
    """Put a status, headers and a body in `answers[kind]` to have the next post get them."""

    def __init__(self):
        self.taken, self.tries, self.answers = [], [], defaultdict(deque)
        self.answering = threading.Event()
        self.answering.set()
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.chat, self.origin = self, f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()

    def hook(self, kind, more=""):
        return {"kind": kind, "url": self.origin + PATHS[kind] + more}

    def close(self):
        self.answering.set()
        self.server.shutdown()
        self.server.server_close()

    def answer(self, post):
        self.tries.append(post)
        self.answering.wait()
        if self.answers[post.kind]:
            reply = self.answers[post.kind].popleft()
        elif post.kind == "discord":
            is_sound = 0 < len(post.json.get("content", "")) <= 2000
            reply = (200, {}, "{}") if "wait=true" in post.path else (204, {}, "")
            reply = reply if is_sound else (400, {}, '{"code": 50035}')
        elif post.kind == "slack":
            reply = (200, {}, "ok") if post.json.get("text") else (400, {}, "no_text")
        else:
            reply = 200, {}, ""
        self.taken += [post] if reply[0] < 300 else []
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        kind = next((it for it, path in PATHS.items() if self.path.startswith(path)), "other")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, headers, reply = self.server.chat.answer(
            Posted(kind, self.path, dict(self.headers), body)
        )
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(reply)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply.encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass
