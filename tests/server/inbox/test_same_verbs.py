"""A verb has the same limits and the same meaning by mail as at the other doors."""

import hashlib
import json

import pytest

from expacity_server import limits
from tests.server.operations.tools import sql


def spent(club):
    return sorted(count for (count,) in sql(club.host, "SELECT spent FROM rate_counter"))


@pytest.mark.parametrize(
    ("rate", "path", "typed"),
    [
        (limits.ORDERS, "orders", "{turn}"),
        (limits.ORDERS, "orders", "preview\n{turn}"),
        (limits.ORDERS, "orders", "plan {turn}"),
        (limits.HINTS, "hint", "hint"),
    ],
)
def test_mail_shares_a_limit_with_the_api(post, rate, path, typed):
    post.club.restart(rate_limits="on")
    body = {"orders": "take"} if path == "orders" else {}
    post.mover.call("POST" if body else "GET", f"/games/{post.game}/{path}", **body)
    sql(post.club.host, f"UPDATE rate_counter SET spent = {rate.most}")
    typed = typed.format(turn=post.whole_turn)
    assert f"the limit is {rate.most} {rate.what}" in str(post.reply(typed).notice.error)
    post.club.now += rate.seconds
    assert post.reply(typed).kind == "receipt"


def test_refused_orders_count_once_at_each_door(post):
    post.club.restart(rate_limits="on")
    assert post.mover.play(post.game, "take").status_code == 422
    assert post.waiter.call("GET", f"/games/{post.game}/hint").status_code == 409
    assert spent(post.club) == [1, 1]
    assert post.reply("take").kind == "refusal"
    assert spent(post.club) == [1, 1, 2]  # The third counts answers to replies that play nothing.


def entropy(club, game):
    with club.host.read() as tx:
        bodies = tx.connection.exec_driver_sql("SELECT game_id, body FROM game_event ORDER BY seq")
        events = [json.loads(body) for its_game, body in bodies if its_game == game]
    return [event["entropy"] for event in events if event["type"] == "joined"]


def test_a_join_by_mail_adds_entropy_that_its_sender_can_check(post):
    game = post.mover.ok("POST", "/games", invite=[post.waiter.name], entropy="mine")["id"]
    post.reply("join", post.club.mails(kind="invitation")[-1], Message_ID="<1f3@example.org>")
    assert entropy(post.club, game) == ["mine", hashlib.sha256(b"1f3@example.org").hexdigest()]


def test_whoever_says_nothing_of_entropy_gets_some(post):
    assert len(set(filter(None, entropy(post.club, post.game)))) == 2
    assert entropy(
        post.club, post.mover.ok("POST", "/games", invite=["bot"], entropy="")["id"]
    ) == [
        "",
        "",
    ]


def test_mail_and_the_api_can_each_add_to_a_note_and_replace_it(post):
    path = f"/games/{post.game}/note"
    post.reply("notes Roof N1")
    assert post.mover.ok("POST", path, text="Mind the bar")["text"] == "Roof N1\nMind the bar"
    post.reply("Notes: then the bank")
    assert post.mover.ok("GET", path)["text"] == "Roof N1\nMind the bar\nthen the bank"
    [told] = post.reply("note Start again").notice.done
    assert "in place of “Roof N1 Mind the bar then the bank”" in str(told).replace("\u034f", "")
    assert post.mover.ok("GET", path)["text"] == "Start again"


def test_a_line_that_makes_a_note_too_long_leaves_it_as_it_was(post):
    path = f"/games/{post.game}/note"
    post.mover.ok("PUT", path, text="x" * 1995)
    assert post.mover.call("POST", path, text="one more").json["code"] == "too-long"
    assert "at most 2000" in str(post.reply("notes one more").notice.error)
    assert post.mover.ok("GET", path)["text"] == "x" * 1995
