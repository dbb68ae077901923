"""A league up to its start, and its next season."""

from base64 import b64encode

import pytest

from expacity_server import limits
from expacity_server.accounts import ownership
from expacity_server.clubs import lobby
from expacity_server.jobs.due import RETRY_AFTER
from expacity_server.operations import marks
from expacity_server.store.tables import Player
from expacity_server.times import DAY
from tests.support.hamlet import code_of, verified
from tests.support.leagues import NAMES, TINY, invite, league, play_out
from tests.support.processes import together


def test_all_games_start_with_the_last_answer_in_the_order_that_their_first_event_pins(club):
    path, org = invite(club, *NAMES[:8]), club.member("org")
    for name in NAMES[:7]:
        assert club.member(name).ok("POST", f"{path}/join")["games"] == []
    seen = club.member("hal").ok("POST", f"{path}/decline")
    assert (seen["status"], len(seen["games"])) == ("running", 7)
    views = [org.view(game) for game in seen["games"]]
    assert sorted(view["to_move"] for view in views) == sorted(NAMES[:7])
    assert {(view["you"], view["options"]["advice"]) for view in views} == {(None, False)}
    play_out(club, game := seen["games"][0])
    assert verified(org, game).events > 40
    created, *_ = org.ok("GET", f"/games/{game}/record")["events"]
    assert created["order"] == [0, 1, 2, 3]
    assert [mail.kind for mail in club.mails()].count("invitation") == 8


def test_the_organiser_plays_only_if_listed_and_then_needs_no_invitation(club):
    path = invite(club, "org", "ann")
    assert [mail.address for mail in club.mails()] == ["ann@example.org"]
    seen = club.member("ann").ok("POST", f"{path}/join")
    assert (seen["table"], [row["name"] for row in seen["standings"]]) == (2, ["ann", "org"])
    assert code_of(club.member("org").call("POST", f"{invite(club, 'ann', 'bob')}/join")) == (
        403,
        "not-invited",
    )


def test_each_answer_can_be_given_twice_and_changed_before_the_start(club):
    path, ann = invite(club, "ann", "bob", "cy"), club.member("ann")
    steps = ["join", "join", "decline", "decline", "join"]
    states = [ann.ok("POST", f"{path}/{step}")["you"] for step in steps]
    assert states == ["joined", "joined", "declined", "declined", "joined"]
    club.member("bob").ok("POST", f"{path}/join")
    games = [club.member("org").ok("POST", f"{path}/start")["games"] for _ in range(2)]
    assert games[0] == games[1] == ann.ok("POST", f"{path}/join")["games"]
    assert code_of(ann.call("POST", f"{path}/decline")) == (409, "league-running")
    assert "has started" in club.member("cy").call("POST", f"{path}/join").json["detail"]


def test_the_last_answers_racing_start_it_once(club):
    path = invite(club, *NAMES[:6])
    together(6, lambda n: club.member(NAMES[n]).ok("POST", f"{path}/join"))
    assert len(club.member("org").ok("GET", path)["games"]) == 6


def test_a_league_with_too_few_is_called_off_and_says_so(club):
    path = invite(club, "ann", "bob")
    club.member("ann").ok("POST", f"{path}/join")
    assert code_of(club.member("org").call("POST", f"{path}/start")) == (409, "too-few-players")
    assert club.member("bob").ok("POST", f"{path}/decline")["status"] == "cancelled"
    told = [mail.address for mail in club.mails() if mail.row.kind == "LeagueCalledOff"]
    assert told == ["org@example.org", "ann@example.org"]


def test_silence_brings_a_reminder_then_word_to_the_organiser_and_then_the_end(club):
    path, news = invite(club, "ann", "bob", "new@example.org"), []
    club.member("ann").ok("POST", f"{path}/join")
    for days in (2, 1, 4, 22, 1):
        known = len(club.mails())
        club.wait(days * DAY)
        news.append([(mail.row.kind, mail.address[:3]) for mail in club.mails()[known:]])
    assert news == [
        [],
        [("LeagueReminder", "bob")],
        [("AnswersMissing", "org")],
        [],
        [("LeagueCalledOff", name) for name in ("org", "ann", "bob")],
    ]


def test_a_league_whose_reminder_fails_is_put_off_and_holds_up_no_other(club, monkeypatch, caplog):
    bad, attend = invite(club, "ann", "bob").rpartition("/")[2], lobby.attend
    club.wait(1)
    invite(club, "cy", "dee")

    def fail_when_all_but_done(season):
        attend(season)
        if season.id == bad:
            raise ZeroDivisionError

    def reminded():
        return [mail.address[:2] for mail in club.mails() if mail.row.kind == "LeagueReminder"]

    with monkeypatch.context() as patch:
        patch.setattr(lobby, "attend", fail_when_all_but_done)
        club.wait(3 * DAY)
    assert f"work on league {bad} failed" in caplog.text
    club.wait(RETRY_AFTER - 1)
    assert reminded() == ["cy", "de"]
    club.wait(1)
    assert reminded() == ["cy", "de", "an", "bo"]


@pytest.mark.parametrize(
    ("wanted", "code"),
    [
        ({"players": ["ann"]}, "too-few-players"),
        ({"players": ["ann", "bob", "ANN"]}, "seated-twice"),
        ({"players": ["ann", "bob", "ann@example.org"]}, "seated-twice"),
        ({"players": ["ann", "new@example.org", "nobody-here"]}, "no-such-player"),
        ({"players": ["ann", "bot:easy"]}, "no-such-player"),
        ({"players": ["ann", "new@"]}, "bad-address"),
        ({"players": [f"p{n}@example.org" for n in range(201)]}, "too-many-players"),
        ({"table": 5}, "bad-request"),
        ({"name": " "}, "bad-request"),
        ({"name": "a\x1b[2Jb"}, "bad-request"),
        ({"rules": "shrot"}, "bad-rules"),
        ({"roster": "not base64"}, "bad-roster"),
        ({"roster": b64encode(b"Cy,cy@example\n").decode()}, "bad-roster"),
    ],
)
def test_a_fault_makes_nothing_and_mails_nobody(club, wanted, code):
    org, usual = (
        club.member("org"),
        {"name": "W", "players": [club.member(n).name for n in NAMES[:2]]},
    )
    assert code_of(org.call("POST", "/leagues", **usual | wanted)) == (422, code)
    assert (org.ok("GET", "/leagues")["leagues"], club.mails()) == ([], [])


def test_a_roster_adds_people_under_their_names_and_says_whom_it_left_out(club):
    club.member("ann")
    roster = "Name;Mail\r\nSzűcs Éva;eva@example.org\r\nAnn;ann@example.org\r\nNo Mail;\r\n"
    encoded = b64encode(roster.encode("utf-16")).decode()
    seen = club.member("org").ok("POST", "/leagues", name="W", players=["ann"], roster=encoded)
    assert [member["name"] for member in seen["members"]] == ["ann", "Szűcs Éva"]
    assert seen["notes"] == ["Row 4: 'No Mail' is left out: it has no address."]
    again = club.member("org").ok("POST", f"/leagues/{seen['id']}/invite", roster=encoded)
    assert (len(again["members"]), len(again["notes"]), len(club.mails())) == (2, 3, 2)


def test_only_new_addresses_cost_invitations(club):
    most, org = limits.INVITATIONS.most, club.member("org")
    known = [club.member(f"p{n}").email for n in range(most + 1)]
    new = [f"new{n}@example.org" for n in range(most + 1)]
    club.restart(rate_limits="on")
    refused = org.call("POST", "/leagues", name="W", players=new)
    assert (refused.status_code, club.mails()) == (429, [])
    assert "import" in refused.json["detail"]
    assert org.ok("POST", "/leagues", name="W", players=known + new[1:])["awaited"] == 2 * most + 1
    assert org.call("POST", "/games", invite=["p1"]).status_code == 429


def test_a_mistyped_address_is_reported_and_can_be_replaced(club, smtp):
    club.restart(mail_url=smtp.url)
    smtp.answers["bob@exampel.org"] = "550 5.1.1 No such user"
    path, org = invite(club, "ann", "bob@exampel.org"), club.member("org")
    club.send_mail()
    assert "did not reach bob" in smtp.to(org.email)[0]["Subject"]
    assert [it["invitation"] for it in org.ok("GET", path)["members"]] == ["sent", "bounced"]
    assert club.member("ann").ok("GET", path)["members"] == []
    org.ok("POST", f"{path}/replace", name="Bob@exampel.org", who="bob@example.org")
    club.send_mail()
    assert len(smtp.to("bob@example.org", "invitation")) == 1
    assert org.ok("GET", path)["awaited"] == 2


def test_what_bounced_goes_again_once_the_address_is_unmarked(club, smtp):
    club.restart(mail_url=smtp.url)
    smtp.answers[new := "new@example.org"] = "550 5.1.1 No such user"
    invite(club, "ann", new)
    club.member("ann").ok("POST", f"/games/{club.game('ann', 'bob')}/substitute", who=new)
    club.send_mail()
    smtp.answers.clear()
    with club.host.write() as tx:
        marks.clear(tx, marks.find_marked(tx, new))
    club.send_mail()
    sent = club.mails(address=new, status="sent")
    assert sorted(mail.row.kind for mail in sent) == ["LeagueInvited", "SeatOffered"]


def test_an_invitation_waits_for_its_players_address(club):
    club.stranger.ok("POST", "/players", name="late", email="late@example.org")
    club.member("org").ok("POST", "/leagues", name="W", players=["late", club.member("ann").name])
    assert [mail.kind for mail in club.mails(address="late@example.org")] == ["confirm"]
    with club.host.write() as tx:
        ownership.adopt(tx, tx.one(Player, name="late"), "late@example.org")
    assert club.mails(address="late@example.org")[-1].kind == "invitation"


def finished_by_strength(club, path, strong):
    for game in club.member("org").ok("GET", path)["games"]:
        seated = [seat.name for seat in club.match(game).seats]
        play_out(club, game, min(seated, key=strong.index))
    return club.member("org").ok("GET", path)


def next_season(club, path, **changes):
    seen = club.member("org").ok("POST", f"{path}/next", **changes)
    for member in seen["members"]:
        club.member(member["name"]).ok("POST", f"/leagues/{seen['id']}/join")
    return f"/leagues/{seen['id']}"


def divisions(seen):
    return [[row["name"] for row in seen["standings"] if row["division"] == n] for n in (1, 2)]


def test_later_seasons_have_divisions_and_promotion(club):
    rules, org = TINY.replace("residential = 12", "residential = 8"), club.member("org")
    first = league(club, *NAMES, table=2, rules=rules)
    assert code_of(org.call("POST", f"{first}/next")) == (409, "league-running")
    ranked, nobody = divisions(finished_by_strength(club, first, NAMES))
    second = next_season(club, first)
    assert (nobody, f"/leagues/{org.ok('POST', f'{first}/next')['id']}") == ([], second)
    top, foot = divisions(seen := finished_by_strength(club, second, NAMES[::-1]))
    assert (sorted(top), seen["season"]) == (sorted(ranked[:6]), 2)
    for table in seen["tables"]:
        assert {seat["name"] for seat in table["seats"]} <= set([top, foot][table["division"] - 1])
    third = next_season(club, second, add=[club.member("new").name], drop=[foot[-1]])
    assert list(map(sorted, divisions(org.ok("GET", third)))) == [
        sorted(top[:4] + foot[:2]),
        sorted([*top[4:], *foot[2:5], "new"]),
    ]


def test_every_fault_in_a_list_is_named_at_once(club):
    wanted = {"name": "Winter", "players": ["nemo", "ok@example.org", "bad@@example.org"]}
    detail = club.member("org").call("POST", "/leagues", **wanted).json["detail"]
    assert "'nemo'" in detail
    assert "'bad@@example.org'" in detail


@pytest.mark.parametrize(
    ("who", "name"),
    [
        ("hal@example.org", "Hal Fox"),
        ("Hal Fox <fox@example.org>", "Hal Fox"),
        ("Harold <hal@example.org>", "Harold"),
        ("zoe@exmaple.org", "zoe"),
    ],
)
@pytest.mark.parametrize("what", ["league", "game"])
def test_a_guest_whose_address_is_corrected_keeps_their_name(club, what, who, name):
    org, mistyped = club.member("org"), "Hal Fox <hal@exmaple.org>"
    if what == "league":
        path = invite(club, "ann", mistyped)
    else:
        path = f"/games/{org.ok('POST', '/games', invite=[mistyped])['id']}"
    seen = org.ok("POST", f"{path}/replace", name="hal@exmaple.org", who=who)
    assert (seen.get("members") or seen["seats"])[1]["name"] == name


def test_whoever_is_left_out_is_told_if_their_address_is_confirmed(club):
    path = invite(club, "ann", "bob", "cy", "new@example.org")
    for name in ("ann", "bob"):
        club.member(name).ok("POST", f"{path}/join")
    club.member("org").ok("POST", f"{path}/start")
    assert [it.address for it in club.mails() if it.row.kind == "LeftOut"] == ["cy@example.org"]
