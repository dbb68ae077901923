"""What a `json` hook posts and the standings' CSV holds. No schema has them, so a club plays."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from expacity_server.delivery import sender
from expacity_server.hooks.channel import HookChannel
from tests.support.chat import Chat
from tests.support.club import Club
from tests.support.leagues import TINY, invite, play_out


def names():
    with TemporaryDirectory() as home, closing(Chat()) as chat:
        settings = {"database_url": f"sqlite:///{home}/expacity.db", "hook_hosts": chat.origin}
        with closing(Club(Path(home), **settings)) as club:
            table = _play(club, chat.hook("json"), chat.hook("json", "room"))
    for post in chat.taken:
        yield from (f"post header {name}" for name in post.headers if name.startswith("webhook-"))
        yield from (f"post {field}" for field in post.json)
        yield from (f"post {post.json['type']}: data.{field}" for field in post.json["data"])
    for place, column in enumerate(table.decode("utf-8-sig").splitlines()[0].split(","), 1):
        yield f"standings.csv: column {place} is {column}"


def _play(club, own_hook, room):
    """Bring about each type of post. Gives the league's CSV."""

    def post():
        while sender.send_due(club.host, HookChannel):
            pass

    ann, bob = club.member("ann"), club.member("bob")
    for member in (ann, bob):
        member.ok("PATCH", "/me", mail="off")
        hook = member.ok("POST", "/me/hooks", **own_hook)["id"]
        member.ok("POST", f"/me/hooks/{hook}/test")
    game = club.game("ann", "bob", rules=TINY)
    for wait in ("60h", "12h"):
        post()
        club.wait(wait)
    post()
    for member in (ann, bob):
        member.ok("POST", f"/games/{game}/cancel")

    season = invite(club, "ann", "bob")
    club.member("org").ok("POST", f"{season}/hooks", **room)
    post()
    for member in (ann, bob):
        games = member.ok("POST", f"{season}/join")["games"]
    for game in games:
        play_out(club, game, "ann")
    post()
    return ann.call("GET", f"{season}/standings.csv").data
