"""What users stored with a release opens whole in every later one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from expacity_cli import logins
from expacity_cli.main import run
from expacity_engine.review.findings import METHOD
from expacity_engine.verify import verify
from expacity_server.games import drafts
from expacity_server.games.match import Match
from expacity_server.jobs import reviewing
from expacity_server.notices.kinds import Notice
from expacity_server.store.schema import revisions
from expacity_server.store.tables import Player, Seat
from expacity_server.times import DAY
from tests.promises.keep import HOOK_HOSTS, ROOM
from tests.support.club import Club, Member

STORED = sorted(Path(__file__).with_name("stored").iterdir())

since_reviews = pytest.mark.parametrize(
    "stored", [it for it in STORED if it.name > "0008"], ids=lambda it: it.name, indirect=True
)
"""The folders whose facts tell of a review, a draft, a program and the like."""


@pytest.fixture(params=STORED, ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


@pytest.fixture
def facts(stored):
    return json.loads((stored / "facts.json").read_text())


@pytest.fixture(params=["in place", "restored"])
def old_club(request, stored, facts, database_url, monkeypatch):
    url = f"sqlite:///{stored / 'expacity.db'}" if request.param == "in place" else database_url
    monkeypatch.setenv("EXPACITY_DATABASE_URL", url)
    if request.param == "restored":
        assert run(["admin", "restore", str(stored / "expacity.db")]) == 0
    with closing(Club(stored, database_url=url)) as club:
        club.now = facts["now"]
        club.members = {name: Member(club, name, token) for name, token in facts["tokens"].items()}
        yield club


def as_then(now, then):
    """Today's answer, cut down to the fields that it had then."""
    if isinstance(then, dict):
        return {key: as_then(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [as_then(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_every_schema_has_its_stored_database():
    assert sorted({folder.name[:4] for folder in STORED}) == revisions()


def test_a_stored_database_shows_all_that_it_showed(old_club, facts):
    assert run(["admin", "check"]) == 0
    for path, then in facts["seen by ann"].items():
        assert as_then(old_club.member("ann").ok("GET", path), then) == then, path


@since_reviews
def test_a_language_a_hook_and_a_program_stay_with_their_accounts(old_club, facts):
    for name, path, then in facts["seen by others"]:
        assert as_then(old_club.member(name).ok("GET", path), then) == then, (name, path)


@since_reviews
def test_a_stored_draft_is_played_with_the_rest_of_its_turn(old_club, facts):
    (name, draft), game = facts["draft"], facts["unfinished"][0]
    with old_club.host.write() as tx:
        player = tx.one(Player, name=name)
        drafts.go_on(Match.load(tx, game), player, "take 3; end", dry_run=False)
    _, tile, at = draft.split()
    assert old_club.match(game).table.city[at].tile == tile


@since_reviews
def test_a_stored_plan_still_says_why_it_lapsed(old_club, facts):
    name, game = facts["lapsed plan"]
    assert "N1" in old_club.member(name).ok("GET", f"/games/{game}/plan")["lapsed"]


@since_reviews
def test_a_stored_hook_keeps_its_signing_secret(old_club, facts):
    season, secret = facts["hook secret"]
    old_club.restart(hook_hosts=HOOK_HOSTS)
    assert old_club.member("ann").ok("POST", f"{season}/hooks", **ROOM)["secret"] == secret


@since_reviews
def test_a_stored_review_is_read_unless_another_method_has_to_make_it_again(old_club, facts):
    (game, method, then), ann = facts["review"], old_club.member("ann")
    ann.ok("GET", f"/games/{game}/review")
    assert reviewing.make_one(old_club.host) == (method != METHOD)
    same = ("name", "played", *(("best", "loss", "luck", "draws") if method == METHOD else ()))
    turns = [{key: turn[key] for key in same} for turn in then["turns"]]
    assert as_then(ann.ok("GET", f"/games/{game}/review")["turns"], turns) == turns


def test_stored_games_can_be_played_to_an_end_that_verifies(old_club, facts):
    bob = old_club.member("bob")
    running, waiting = facts["unfinished"]
    assert bob.ok("POST", f"/games/{waiting}/join")["status"] == "running"
    old_club.finish(running)
    assert verify(bob.call("GET", f"/games/{running}/record").data).game == running


def test_a_stored_game_knows_since_when_its_turn_waits(old_club):
    listed = old_club.member("ann").ok("GET", "/games")["games"]
    assert {bool(game["turn_since"]) for game in listed if game["status"] == "running"} == {True}


def test_stored_mail_goes_out(old_club):
    assert old_club.mails(status="queued")
    old_club.now += DAY
    old_club.send_mail()
    assert old_club.mails(status="queued") == old_club.mails(status="failed") == []


def test_every_notice_that_could_be_stored_can_still_be_read():
    for name, known in json.loads((STORED[-1] / "facts.json").read_text())["notices"].items():
        assert Notice.kinds[name](**dict.fromkeys(known)), name


def test_a_stored_record_verifies(stored, facts):
    checked = verify((stored / "record.json").read_bytes())
    then = facts["seen by ann"][f"/games/{checked.game}"]
    assert checked.scores == {player["name"]: player["score"] for player in then["players"]}


def test_a_stored_login_still_signs_in(stored, facts, monkeypatch):
    monkeypatch.setenv("EXPACITY_HOME", str(stored))
    assert logins.token_for(logins.current_server()) == facts["tokens"]["ann"]


def test_two_older_names_that_differ_only_in_accents_both_stay(tmp_path):
    folder = shutil.copytree(STORED[0], tmp_path / "stored")
    with closing(sqlite3.connect(folder / "expacity.db")) as database, database:
        for old, new in (("ann", "Ágnes"), ("bob", "Agnes")):
            change = "UPDATE player SET name = ?, name_key = ? WHERE name = ?"
            database.execute(change, (new, new.casefold(), old))
    with closing(Club(folder, database_url=f"sqlite:///{folder / 'expacity.db'}")) as club:
        table = club.member("cleo").ok("POST", "/games", invite=["ágnes", "AGNES"])
        assert [seat["name"] for seat in table["seats"]] == ["cleo", "Ágnes", "Agnes"]
        assert club.stranger.call("POST", "/players", name="Ägnes").status_code == 409


def test_games_from_before_ratings_count_for_whoever_began_them(old_club):
    assert old_club.member("ann").ok("GET", "/players/ann")["bots"][0]["name"] == "bot:easy"
    with old_club.host.read() as tx:
        began = {seat.began_by for seat in tx.all(Seat, name="cy", state="joined")}
        assert began <= {tx.one(Player, name="bob").id}
