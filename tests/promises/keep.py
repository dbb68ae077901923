"""Store what users of this version would have: `python -m tests.promises.keep FOLDER`.

Run it once for each new schema. A folder under `stored/` is named by its schema's revision, with a
letter after it if it is not the first of that schema. Those folders never change.
"""

import json
import os
import sys
from contextlib import closing
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory

from expacity_cli import logins
from expacity_engine.review.findings import METHOD
from expacity_server.games import drafts, views
from expacity_server.games.match import Match
from expacity_server.jobs import reviewing
from expacity_server.notices.kinds import Notice
from expacity_server.operations.backups import back_up
from tests.support.club import Club
from tests.support.hamlet import turn_at
from tests.support.leagues import TINY, invite, league, play_out
from tests.support.random_games import SMALL_SET

HOOK_HOSTS = "ntfy.sh,hooks.invalid"
ROOM = {"kind": "json", "url": "https://hooks.invalid/never-posted-to"}


def keep(club, folder):
    ann = club.member("ann")
    ann.ok("PATCH", "/me", timezone="Europe/Budapest", quiet="22-7", autokeep=True)
    finished = club.game("ann", "bob", "bot:easy", rules="short", entropy="kept for ever")
    club.tick()
    mover = club.mover(finished)
    mover.play(finished, mover.plain_turn(finished).partition(";")[0] + "; undo")
    club.finish(finished)

    running = club.game("ann", "bob", rules=SMALL_SET, height_cap="city")
    club.mover(running).take_turn(running)
    waiter = club.waiter(running)
    waiter.ok("POST", f"/games/{running}/plan", orders=waiter.plain_turn(running))
    with club.host.write() as tx:
        match = Match.load(tx, running)
        player = match.player_at(match.mover)
        draft = views.legal_orders(match, player)[0]
        drafts.tap(match, player, draft)
    ann.ok("POST", f"/games/{running}/talk", text="good luck")
    ann.ok("PUT", f"/games/{running}/note", text="watch the park")

    club.send_mail()
    handed_over = club.game("ann", "bob", rules=SMALL_SET)
    for _ in range(2):
        club.mover(handed_over).take_turn(handed_over)
    club.member("bob").ok("POST", f"/games/{handed_over}/substitute", who=club.member("cy").name)
    club.member("cy").ok("POST", f"/games/{handed_over}/join")

    waiting = ann.ok("POST", "/games", invite=["bob"])["id"]
    resigned = club.game("ann", "bot:easy")
    ann.ok("POST", f"/games/{resigned}/resign")

    lobby = ann.ok("POST", "/games", invite=["cy", "Szűcs Éva <eva@example.org>", "by:link"])["id"]
    for step in ("join", "decline"):
        club.member("cy").ok("POST", f"/games/{lobby}/{step}")

    club.member("cy").ok("PATCH", "/me", language="hu")
    club.send_mail()

    season = league(club, "ann", "bob", organiser="ann", rated=True)
    played, open_ = ann.ok("GET", season)["games"]
    play_out(club, played, "ann")
    club.member("bob").ok("POST", f"/games/{open_}/resign")
    ann.ok("POST", f"{season}/substitute", name="bob", who="cy")
    club.member("cy").ok("POST", f"/games/{open_}/join")
    club.member("cy").ok("POST", "/me/hooks", kind="ntfy", url="https://ntfy.sh/never-posted-to")
    secret = ann.ok("POST", f"{season}/hooks", **ROOM)["secret"]
    ann.ok("POST", f"/games/{running}/hooks", **ROOM)
    waiting_league = invite(club, "bob", "fay@example.org", organiser="ann", public=True)

    ann.ok("GET", f"/games/{played}/review")
    assert reviewing.make_one(club.host)

    robo = club.member("robo")
    robo.ok("PATCH", "/me", program=True, discord="80351110224678912", slack="U012AB3CD")
    lapsed = club.game("robo", "ann", rules=TINY, public=True)
    planner = club.waiter(lapsed)
    planner.ok("POST", f"/games/{lapsed}/plan", orders=turn_at("N1"))
    club.mover(lapsed).ok("POST", f"/games/{lapsed}/orders", orders=turn_at("N1"))
    ann.ok("POST", f"/games/{lapsed}/mute")
    robo.ok("POST", f"/games/{lapsed}/cancel")
    robo.ok("PUT", "/me/vacation", duration="2d")

    games = (finished, running, waiting, resigned, handed_over, lobby, played, open_, lapsed)
    paths = [f"/games/{game}{part}" for game in games for part in ("", "/events")]
    paths += [
        season,
        f"{season}/hooks",
        waiting_league,
        "/ratings",
        "/players/ann",
        "/me",
        *(f"/games/{running}/{part}" for part in ("plan", "talk", "note", "hooks")),
    ]
    facts = {
        "now": club.now,
        "tokens": {name: member.token for name, member in club.members.items()},
        "unfinished": [running, waiting],
        "notices": {name: [f.name for f in fields(kind)] for name, kind in Notice.kinds.items()},
        "seen by ann": {path: _without_wording(ann.ok("GET", path)) for path in paths},
        "seen by others": [
            [name, path, club.member(name).ok("GET", path)]
            for name, path in (("cy", "/me"), ("cy", "/me/hooks"), ("robo", "/me"))
        ],
        "draft": [player.name, draft],
        "lapsed plan": [planner.name, lapsed],
        "hook secret": [season, secret],
        "review": [played, METHOD, ann.ok("GET", f"/games/{played}/review")],
    }
    folder.mkdir(parents=True)
    (folder / "facts.json").write_text(json.dumps(facts))
    (folder / "record.json").write_bytes(ann.call("GET", f"/games/{finished}/record").data)
    back_up(club.host, folder / "expacity.db")
    os.environ["EXPACITY_HOME"] = str(folder)
    logins.remember("https://play.example.org", ann.token)


def _without_wording(found):
    """Sentences that the server words afresh may get better; what people typed may not change."""
    if isinstance(found, list):
        return [_without_wording(each) for each in found]
    if not isinstance(found, dict):
        return found
    worded = ("text", "next") if {"type", "points", "hand"} & set(found) else ("invitation_text",)
    return {key: _without_wording(value) for key, value in found.items() if key not in worded}


if __name__ == "__main__":
    with TemporaryDirectory() as home, closing(Club(Path(home), hook_hosts=HOOK_HOSTS)) as service:
        keep(service, Path(sys.argv[1]))
