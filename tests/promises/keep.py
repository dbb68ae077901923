"""Store what users of this version would have: `python -m tests.promises.keep FOLDER`.

Run it once for each new schema or record format. The folders under `stored/` never change.
"""

import json
import os
import sys
from contextlib import closing
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory

from expacity_cli import logins
from expacity_server.games import drafts, views
from expacity_server.games.match import Match
from expacity_server.notices.kinds import Notice
from expacity_server.operations.backups import back_up
from tests.support.club import Club
from tests.support.leagues import league, play_out
from tests.support.random_games import SMALL_SET


def keep(club, folder):
    ann = club.member("ann")
    ann.ok("PATCH", "/me", timezone="Europe/Budapest", quiet="22-7", autokeep=True)
    finished = club.game("ann", "bob", "bot:easy", entropy="kept for ever")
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
        drafts.tap(match, player, views.legal_orders(match, player)[0])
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

    games = (finished, running, waiting, resigned, handed_over, lobby, played, open_)
    paths = [f"/games/{game}{part}" for game in games for part in ("", "/events")]
    paths += [
        season,
        "/ratings",
        "/players/ann",
        "/me",
        *(f"/games/{running}/{part}" for part in ("plan", "talk", "note")),
    ]
    facts = {
        "now": club.now,
        "tokens": {name: member.token for name, member in club.members.items()},
        "unfinished": [running, waiting],
        "notices": {name: [f.name for f in fields(kind)] for name, kind in Notice.kinds.items()},
        "seen by ann": {path: _without_wording(ann.ok("GET", path)) for path in paths},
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
    with TemporaryDirectory() as home, closing(Club(Path(home))) as service:
        keep(service, Path(sys.argv[1]))
