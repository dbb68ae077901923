"""Table talk and private notes."""

import pytest

from expacity_server.games import talk
from tests.support.hamlet import code_of


@pytest.fixture
def game(club):
    return club.game("ann", "bob")


def heard(member, game):
    return [
        (each["name"], each["text"]) for each in member.ok("GET", f"/games/{game}/talk")["talk"]
    ]


def test_talk_stays_outside_the_log_and_only_its_speaker_erases_it(club, game):
    ann, bob = club.member("ann"), club.member("bob")
    before = ann.view(game)
    (remark,) = ann.ok("POST", f"/games/{game}/talk", text="Nice tower")["talk"]
    path = f"/games/{game}/talk/{remark['id']}"
    assert code_of(bob.call("DELETE", path)) == (404, "no-such-remark")
    assert (heard(bob, game), ann.view(game)) == ([("ann", "Nice tower")], before)
    ann.ok("DELETE", path)
    assert heard(bob, game) == []


def test_a_remark_is_one_line_that_cannot_act_on_a_terminal(club, game):
    ann = club.member("ann")
    ann.ok("POST", f"/games/{game}/talk", text="hi\x1b[2J\0\r\nend\u202e 👩\u200d🚀")
    assert heard(ann, game) == [("ann", "hi[2J end 👩\u200d🚀")]


def test_text_past_the_limits_is_refused(club, game):
    ann, talk, note = club.member("ann"), f"/games/{game}/talk", f"/games/{game}/note"
    assert code_of(ann.call("POST", talk, text=" \0 ")) == (422, "empty-text")
    assert code_of(ann.call("POST", talk, text="x" * 501)) == (422, "too-long")
    assert code_of(ann.call("PUT", note, text="x" * 2001)) == (422, "too-long")


def test_old_remarks_make_way(club, game, monkeypatch):
    monkeypatch.setattr(talk, "KEPT_REMARKS", 2)
    for text in "abc":
        club.member("ann").ok("POST", f"/games/{game}/talk", text=text)
    assert heard(club.member("bob"), game) == [("ann", "b"), ("ann", "c")]


def test_a_note_is_private_and_erasable(club, game):
    ann, bob, path = club.member("ann"), club.member("bob"), f"/games/{game}/note"
    ann.ok("PUT", path, text="bob wants\r\nthe park")
    assert (ann.ok("GET", path)["text"], bob.ok("GET", path)["text"]) == ("bob wants\nthe park", "")
    assert ann.ok("PUT", path, text="")["text"] == ""


def test_a_misspelt_field_is_named_before_the_one_that_it_leaves_missing(club):
    refused = club.member("ann").call("PUT", f"/games/{club.game('ann', 'bob')}/note", txt="a")
    assert refused.json["detail"] == "txt: there is no such name; did you mean 'text'?"
