"""The mark by which a waiting shell learns that something has happened."""

import logging

import pytest
import sqlalchemy as sa

from expacity_server.store.database import Database


def pulse(member):
    return member.ok("GET", "/pulse")["pulse"]


def test_it_changes_with_all_that_a_waiting_player_must_notice(club):
    ann, bob, cy = map(club.member, ("ann", "bob", "cy"))
    seen = [pulse(bob)]

    def has_changed():
        seen.append(pulse(bob))
        return seen[-1] != seen[-2]

    game = ann.ok("POST", "/games", invite=["bob"])["id"]
    assert has_changed()
    bob.ok("POST", f"/games/{game}/join")
    assert has_changed()
    club.mover(game).take_turn(game)
    assert has_changed()
    other = club.game("ann", "cy")
    club.mover(other).take_turn(other)
    assert not has_changed()
    cy.ok("POST", f"/games/{other}/substitute", who="bob")
    assert has_changed()
    ann.ok("POST", f"/games/{game}/resign")
    assert has_changed()


def test_it_tells_nothing_of_a_game_that_one_has_declined(club):
    ann, bob, cy = map(club.member, ("ann", "bob", "cy"))
    game = ann.ok("POST", "/games", invite=["bob", "cy"])["id"]
    cy.ok("POST", f"/games/{game}/decline")
    before = pulse(cy)
    bob.ok("POST", f"/games/{game}/join")
    assert pulse(cy) == before


def test_the_route_says_the_same_when_the_short_way_fails(club, monkeypatch):
    club.game("ann", "bob")
    quick = club.member("ann").call("GET", "/pulse")

    def fail(*_):
        raise sa.exc.OperationalError(None, None, OSError())

    monkeypatch.setattr(Database, "glance", fail)
    slow = club.member("ann").call("GET", "/pulse")
    assert (quick.status_code, quick.data) == (slow.status_code, slow.data) == (200, quick.data)
    assert "Content-Language" in slow.headers
    assert "Content-Language" not in quick.headers
    for name in "Cache-Control", "Content-Type", "X-Content-Type-Options":
        assert quick.headers[name] == slow.headers[name]


def test_a_revoked_token_gets_none(club):
    ann = club.member("ann")
    assert pulse(ann)
    ann.call("DELETE", "/me/tokens/all")
    assert ann.call("GET", "/pulse").json["code"] == "not-signed-in"


@pytest.mark.parametrize(("method", "lines"), [("GET", 0), ("POST", 1)])
def test_only_a_failure_is_logged(club, caplog, method, lines):
    ann = club.member("ann")
    with caplog.at_level(logging.INFO, "expacity_server.requests"):
        ann.call(method, "/pulse")
    assert caplog.text.count("/api/v1/pulse") == lines
