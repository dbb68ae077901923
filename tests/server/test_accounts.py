"""Accounts, with their codes read from the mails that a real sender writes."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from sqlmodel import SQLModel

from expacity_server import limits
from expacity_server.store.tables import Player
from tests.support.club import Member
from tests.support.codes import enter, mailed_code
from tests.support.hamlet import HAMLET, code_of, pass_turn, verified


@pytest.fixture
def code(club, smtp):
    """`code(address, kind)` sends what is due, and gives the code in the latest such mail."""
    club.restart(mail_url=smtp.url)
    return partial(mailed_code, club, smtp)


def everything_stored(club):
    with club.host.read() as tx:
        tables = SQLModel.metadata.tables.values()
        return repr([tx.connection.execute(table.select()).all() for table in tables])


def test_an_address_gets_no_game_mail_until_it_is_confirmed(club, code):
    ann = enter(club, "/players", name="ann", email="Ann@Example.org")
    club.member("bob").ok("POST", "/games", invite=["ann"])
    assert ([mail.kind for mail in club.mails()], ann.ok("GET", "/me")["email"]) == (
        ["confirm"],
        None,
    )
    club.stranger.ok("POST", "/confirm", code=code(ann.email, "confirm").upper())
    assert ann.ok("GET", "/me")["email"] == ann.email
    assert [mail.address for mail in club.mails(kind="invitation")] == [ann.email]


def test_an_offered_seat_is_mailed_once_the_address_is_confirmed(club, code):
    cy, game = (
        enter(club, "/players", name="cy", email="cy@example.org"),
        club.game("ann", "bot:easy"),
    )
    club.member("ann").ok("POST", f"/games/{game}/substitute", who="cy")
    club.stranger.ok("POST", "/confirm", code=code(cy.email, "confirm"))
    assert [mail.address for mail in club.mails(kind="invitation")] == [cy.email]


def test_claiming_an_address_neither_blocks_its_owner_nor_gets_their_invitations(club, code):
    squatter = enter(club, "/players", name="eve", email="ann@example.org")
    game = club.member("bob").ok("POST", "/games", invite=["ann@example.org"])["id"]
    assert squatter.call("GET", f"/games/{game}").status_code == 404
    ann = enter(club, "/players", name="ann", email="ann@example.org")
    club.stranger.ok("POST", "/confirm", code=code(ann.email, "confirm"))
    assert ann.ok("POST", f"/games/{game}/join")["status"] == "running"
    assert squatter.ok("GET", "/me")["email"] is None


def test_no_answer_tells_whether_an_address_has_an_account(club):
    club.member("ann")
    known, unknown = "ann@example.org", "zed@example.org"
    asked = [club.stranger.call("POST", "/sign-in", who=who) for who in (known, unknown)]
    assert [(each.status_code, each.data) for each in asked] == [(202, asked[0].data)] * 2
    assert enter(club, "/players", name="eve", email=known).ok("GET", "/me")["email"] is None
    assert [(mail.kind, mail.address) for mail in club.mails()] == [("login", known)] * 2


def test_a_guest_gets_a_few_invitations_and_the_rest_once_they_answer(club, code):
    few, bob = limits.GUEST_INVITATIONS.most, club.member("bob")
    games = [bob.ok("POST", "/games", invite=["cy@example.org"]) for _ in range(few + 2)]
    club.wait("4d")
    assert [mail.kind for mail in club.mails()] == ["invitation"] * few
    cy = enter(club, "/tokens", code=code("cy@example.org", "invitation"))
    invited_to = sorted(mail.game_id for mail in club.mails(kind="invitation"))
    assert invited_to == sorted(game["id"] for game in games)
    assert cy.ok("POST", f"/games/{games[0]['id']}/join")["you"]["name"] == "cy"


def test_a_guest_gives_way_to_someone_who_chooses_their_name(club):
    bob = club.member("bob")
    game = bob.ok("POST", "/games", invite=["cy@example.org"])["id"]
    assert enter(club, "/players", name="cy").call("GET", f"/games/{game}").status_code == 404
    assert [seat["name"] for seat in bob.view(game)["seats"]] == ["bob", "cy-2"]


def test_a_sign_in_code_works_once_within_an_hour_and_for_nothing_else(club, code):
    ann, codes = club.member("ann"), []
    for _ in range(2):
        club.stranger.ok("POST", "/sign-in", who="ANN")
        codes.append(code(ann.email, "login"))
    assert Member(club, "ann", codes[0]).call("GET", "/me").status_code == 401
    assert code_of(club.stranger.call("POST", "/confirm", code=codes[0])) == (422, "bad-code")
    assert enter(club, "/tokens", code=codes[0]).ok("GET", "/me")["name"] == "ann"
    assert code_of(club.stranger.call("POST", "/tokens", code=codes[0])) == (422, "bad-code")
    club.wait("61m")
    assert code_of(club.stranger.call("POST", "/tokens", code=codes[1])) == (422, "bad-code")


def test_codes_that_went_to_an_old_address_die_with_it(club, code):
    ann = club.member("ann")
    club.stranger.ok("POST", "/sign-in", who="ann")
    old = code(ann.email, "login")
    assert ann.ok("PATCH", "/me", email="new@example.org")["email"] == ann.email
    club.stranger.ok("POST", "/confirm", code=code("new@example.org", "confirm"))
    assert code_of(club.stranger.call("POST", "/tokens", code=old)) == (422, "bad-code")
    assert ann.ok("GET", "/me")["email"] == "new@example.org"


def test_tokens_are_stored_hashed_and_can_be_revoked(club, code):
    ann, others = club.member("ann"), []
    for _ in range(2):
        club.wait(1)
        club.stranger.ok("POST", "/sign-in", who="ann")
        others.append(enter(club, "/tokens", code=code(ann.email, "login")))
    stored, listing = everything_stored(club), ann.ok("GET", "/me/tokens")
    assert not any(each.token in stored for each in (ann, *others))

    def statuses():
        return [each.call("GET", "/me").status_code for each in (ann, *others)]

    second = f"/me/tokens/{listing['tokens'][1]['id']}"
    assert code_of(club.member("bob").call("DELETE", second)) == (404, "no-such-token")
    ann.ok("DELETE", second)
    assert statuses() == [200, 401, 200]
    ann.ok("DELETE", "/me/tokens/all")
    assert statuses() == [401] * 3


def test_a_name_cannot_pose_as_anything_else(club):
    club.member("ann")
    bad = ["", "a,b", "x" * 25, "bot:easy", "Anyone", "a@b", "-rf", "a\x1b[2J", "a\nb", "a\u202eb"]
    expected = dict.fromkeys(bad, (422, "bad-name"))
    expected |= dict.fromkeys(["ANN", "\uff41nn"], (409, "name-taken"))
    expected |= dict.fromkeys(["Zoë", "李明", "j.r-2"], (201, None))
    assert {
        n: code_of(club.stranger.call("POST", "/players", name=n)) for n in expected
    } == expected


def test_a_new_name_shows_in_running_games(club):
    game = club.game("ann", "bob")
    club.member("ann").ok("PATCH", "/me", name="Anna")
    assert {each["name"] for each in club.member("bob").view(game)["players"]} == {"Anna", "bob"}


def test_of_those_who_race_for_a_name_one_gets_it(club):
    rivals = [club.member(f"p{number}") for number in range(6)]
    for name in ("ace", "king", "queen"):
        with ThreadPoolExecutor(6) as pool:
            answers = pool.map(lambda each, name=name: each.call("PATCH", "/me", name=name), rivals)
        assert sorted(answer.status_code for answer in answers) == [200] + [409] * 5


def test_settings_are_read_as_people_type_them(club):
    me = club.member("ann").ok("PATCH", "/me", timezone="america/new york", quiet="22-7:30")
    assert (me["timezone"], me["quiet"]) == ("America/New_York", "22:00-07:30")
    for typed, kept in ("10pm-7am", "22:00-07:00"), ("12:30 a.m. to 12 PM", "00:30-12:00"):
        assert club.member("ann").ok("PATCH", "/me", quiet=typed)["quiet"] == kept


def test_a_bad_setting_changes_nothing_and_names_the_way_out(club):
    ann = club.member("ann")
    before = ann.ok("GET", "/me")
    for bad, way_out in (
        ({"timezone": "Europe/Pariss"}, "europe/paris"),
        ({"quiet": "08-23"}, "12 hours"),
        ({"quiet": "25-07"}, "22:00-07:00"),
        ({"quiet": "1-3pm"}, "10pm-7am"),
        ({"autokep": True}, "autokeep"),
        ({"mail": "weekly"}, "digest"),
        ({"email": "ann"}, "ann@example.org"),
    ):
        response = ann.call("PATCH", "/me", name="anna", **bad)
        assert (response.status_code, way_out in response.json["detail"].lower()) == (422, True)
    assert ann.ok("GET", "/me") == before


@pytest.mark.parametrize(("signup", "invited"), [("invitation", 201), ("closed", 403)])
def test_sign_up_can_be_by_invitation_or_closed(club, signup, invited):
    club.restart(signup=signup)
    assert code_of(club.stranger.call("POST", "/players", name="eve")) == (403, "signup-closed")
    assert club.member("ann").call("POST", "/games", invite=["cy@x.org"]).status_code == invited


def leave_traces(club):
    game, zelda = club.game("zelda", "bob", rules=HAMLET), club.member("zelda")
    pass_turn(club, game)
    zelda.ok("POST", f"/games/{game}/talk", text="my remark")
    zelda.ok("PUT", f"/games/{game}/note", text="my note")
    zelda.ok("POST", f"/games/{game}/plan", orders="zone R S9")
    zelda.ok("POST", f"/games/{game}/cancel")
    club.member("bob").ok("PUT", f"/games/{game}/note", text="his note")
    return game, zelda


def test_an_export_holds_ones_own_data_and_nobody_elses(club):
    game, zelda = leave_traces(club)
    exported = json.dumps(zelda.ok("GET", "/me/export"))
    assert all(own in exported for own in (game, zelda.email, "my remark", "my note", "S9"))
    assert not any(other in exported for other in ("his note", "bob", zelda.token))


def test_erasing_leaves_no_trace_and_the_games_still_verify(club):
    bob, finished = club.member("bob"), club.game("zelda", "bob", rules=HAMLET)
    club.finish(finished)
    running, zelda = leave_traces(club)
    hosted = zelda.ok("POST", "/games", invite=["bob"])["id"]
    invited = bob.ok("POST", "/games", invite=["zelda"])["id"]
    zelda.ok("DELETE", "/me", headers={"Idempotency-Key": "once"})
    stored = everything_stored(club)
    assert not [trace for trace in ("zelda", "my remark", "my note") if trace in stored]
    assert zelda.call("GET", "/me").status_code == 401
    assert bob.view(hosted)["status"] == "cancelled"
    assert bob.view(invited)["seats"][1]["state"] == "declined"
    club.finish(running)
    for game in (finished, running):
        assert set(verified(bob, game).scores) == {"erased:1", "bob"}


@pytest.mark.parametrize("is_sent", [False, True])
@pytest.mark.parametrize(("giver", "taker"), [("zelda", "cy"), ("cy", "zelda")])
def test_erasing_after_a_hand_over_leaves_the_name_in_no_table(club, giver, taker, is_sent):
    game = club.game(giver, "bob", rules=HAMLET)
    pass_turn(club, game)
    club.member(giver).ok("POST", f"/games/{game}/substitute", who=club.member(taker).name)
    club.member(taker).ok("POST", f"/games/{game}/join")
    assert club.mails(kind="notice")
    if is_sent:
        club.send_mail()
    club.member("zelda").ok("DELETE", "/me")
    assert "zelda" not in everything_stored(club)
    club.send_mail()
    assert "failed" not in {mail.status for mail in club.mails()}


def test_erasing_while_others_act_strands_no_seat(club):
    bob = club.member("bob")
    for number in range(5):
        leaver = club.member(f"p{number}")
        game = club.game(leaver.name, "bob")
        with ThreadPoolExecutor(4) as pool:
            calls = [
                pool.submit(leaver.call, "POST", "/games", invite=["bob"]),
                pool.submit(leaver.call, "DELETE", "/me"),
                pool.submit(bob.call, "POST", "/games", invite=[leaver.name]),
                pool.submit(bob.call, "POST", f"/games/{game}/cancel"),
            ]
        assert all(call.result().status_code < 500 for call in calls)
    for listed in bob.ok("GET", "/games")["games"]:
        match = club.match(listed["id"])
        stranded = [s for s in match.seats if s.state != "declined" and not (s.player_id or s.bot)]
        assert listed["status"] == "cancelled" or not stranded


def test_a_newcomer_does_not_get_the_id_of_an_erased_player(club):
    def id_of(member):
        with club.host.read() as tx:
            return tx.one(Player, name=member.name).id

    erased = id_of(club.member("ann"))
    club.member("ann").ok("DELETE", "/me")
    assert id_of(club.member("bob")) != erased
