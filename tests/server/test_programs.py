"""Accounts that declare themselves programs."""

import pytest

from expacity_server.accounts.merging import merge
from expacity_server.refusals import Conflict
from expacity_server.store.tables import Player
from tests.server.mail.post import Post, text
from tests.support.hamlet import code_of
from tests.support.tabs import Tab

REFUSED = (422, "rated-program")


@pytest.fixture
def robo(club):
    club.member("robo").ok("PATCH", "/me", program=True)
    return club.member("robo")


@pytest.fixture
def ann(club):
    return club.member("ann")


def programs_in(member, game):
    return [seat["name"] for seat in member.view(game)["seats"] if seat["program"]]


def test_it_is_shown_as_one_at_each_door(club, smtp, ann, robo):
    post, game = Post(club, smtp), club.game("ann", "robo")
    if club.mover(game) is robo:
        robo.take_turn(game)
    assert programs_in(ann, game) == ["robo"]
    assert "robo (program)" in text(post.last(ann, "turn"))
    assert (
        "program" in Tab.from_mail(club, "ann", game).find("//*[@id='players']")[0].text_content()
    )
    assert ann.ok("GET", "/players/robo")["program"]
    assert ann.ok("GET", "/games")["games"][0]["programs"] == ["robo"]


def test_those_who_are_invited_beside_it_are_told(club, smtp, ann, robo):
    post = Post(club, smtp)
    ann.ok("POST", "/games", invite=["robo", "cy@example.org"])
    ann.ok("POST", "/leagues", name="Cup", players=["robo", "cy@example.org"], rated=False)
    post.send()
    assert ["robo is a program." in text(it) for it in smtp.to("cy@example.org")] == [True] * 2


def test_an_organiser_cannot_offer_it_a_rated_seat(club, ann, robo):
    bob = club.member("bob")
    league = ann.ok("POST", "/leagues", name="Cup", players=["ann", "bob"], rated=True)["id"]
    for step in "join", "resign":
        bob.ok("POST", f"/leagues/{league}/{step}")
    offer = ann.call("POST", f"/leagues/{league}/substitute", name="bob", who="robo")
    assert code_of(offer) == REFUSED


def test_a_game_shows_it_from_the_declaration_on_and_until_the_seat_changes_hands(club, ann):
    game, bob = club.game("ann", "bob"), club.member("bob")
    for is_program in True, False:
        assert bob.ok("PATCH", "/me", program=is_program)["program"] is is_program
        assert programs_in(ann, game) == ["bob"]
    bob.ok("POST", f"/games/{game}/substitute", who=club.member("cy").name)
    club.member("cy").ok("POST", f"/games/{game}/join")
    assert programs_in(ann, game) == []


def test_no_way_leads_into_a_rated_game(club, ann, robo):
    assert code_of(ann.call("POST", "/games", invite=["robo"], rated=True)) == REFUSED
    assert code_of(robo.call("POST", "/games", invite=["ann"], rated=True)) == REFUSED
    waiting = ann.ok("POST", "/games", invite=["anyone"], rated=True)["id"]
    assert code_of(robo.call("POST", f"/games/{waiting}/join")) == REFUSED
    game = club.game("ann", "bob", rated=True)
    assert code_of(ann.call("POST", f"/games/{game}/substitute", who="robo")) == REFUSED
    league = ann.call("POST", "/leagues", name="Cup", players=["ann", "robo"], rated=True)
    assert code_of(league) == REFUSED


def test_nor_does_an_invitation_from_before_the_declaration(club, ann):
    cy, running = club.member("cy"), club.game("ann", "bob", rated=True)
    ann.ok("POST", f"/games/{running}/substitute", who="cy")
    waiting = ann.ok("POST", "/games", invite=["cy"], rated=True)["id"]
    league = ann.ok("POST", "/leagues", name="Cup", players=["ann", "cy"], rated=True)["id"]
    cy.ok("PATCH", "/me", program=True)
    for path in f"/games/{running}", f"/games/{waiting}", f"/leagues/{league}":
        assert code_of(cy.call("POST", f"{path}/join")) == REFUSED


def test_one_who_plays_a_rated_game_cannot_become_one(club, ann, robo):
    game = club.game("ann", "bob", rated=True)
    refusal = ann.call("PATCH", "/me", program=True, autokeep=True)
    assert (refusal.status_code, game in refusal.json["detail"]) == (409, True)
    assert not ann.ok("GET", "/me")["autokeep"]
    with pytest.raises(Conflict), club.host.write() as tx:
        merge(tx, tx.one(Player, name="ann"), tx.one(Player, name="robo"))
    ann.ok("POST", f"/games/{game}/resign")
    assert ann.ok("PATCH", "/me", program=True)["program"]


def test_an_unrated_league_takes_it(ann, robo):
    league = ann.ok("POST", "/leagues", name="Cup", players=["ann", "robo"], rated=False)["id"]
    game = robo.ok("POST", f"/leagues/{league}/join")["games"][0]
    assert programs_in(ann, game) == ["robo"]
