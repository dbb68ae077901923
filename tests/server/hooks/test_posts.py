"""What hooks are told, and when."""

import json
import re
import shutil
import subprocess
import time

import pytest
import requests
from standardwebhooks import Webhook, WebhookVerificationError

from expacity_server import worker
from expacity_server.times import HOUR
from tests.support.chat import PATHS
from tests.support.hamlet import pass_turn
from tests.support.leagues import TINY, invite, play_out
from tests.support.processes import free_port, until

DISCORD_ID, SLACK_ID = "80351110224678912", "U012AB3CD"


def own_hooks(club, chat, kind="json", **settings):
    for name in ("ann", "bob"):
        club.member(name).ok("POST", "/me/hooks", **chat.hook(kind, name))
        club.member(name).ok("PATCH", "/me", **settings)


def room(club, chat, kind, **options):
    ann, bob = club.member("ann"), club.member("bob")
    game = ann.ok("POST", "/games", invite=["bob"], **{"rules": TINY, **options})["id"]
    ann.ok("POST", f"/games/{game}/hooks", **chat.hook(kind))
    assert bob.view(game)["rooms"] == [kind]
    bob.ok("POST", f"/games/{game}/join")
    return game


@pytest.mark.parametrize("kind", PATHS)
def test_a_players_hook_tells_them_of_their_turn_beside_mail_and_starts_the_clock(
    club, chat, send, kind
):
    own_hooks(club, chat, kind)
    game = club.game("ann", "bob")
    [post] = send()
    assert f"Your turn in {game}, turn 1 of 60, due Thu 07 Jan" in post.text.replace("\\", "")
    assert post.path.partition("?")[0].endswith(club.mover(game).name)
    deadline = club.match(game).game.deadline
    assert club.match(game).game.clock_runs
    club.now += 60
    club.send_mail()
    assert (len(club.mails(kind="turn", status="sent")), club.match(game).game.deadline) == (
        1,
        deadline,
    )


def test_without_mail_the_clock_waits_for_the_hook_which_brings_reminders_and_results(
    club, chat, send
):
    own_hooks(club, chat, mail="off")
    game = club.game("ann", "bob", rules=TINY)
    assert (club.match(game).game.clock_runs, club.mails()) == (False, [])
    send()
    for wait in ("60h", "12h"):
        club.wait(wait)
        send()
    play_out(club, game, "ann")
    send()
    assert [post.json["type"] for post in chat.taken] == [
        *("turn.yours", "turn.reminder", "turn.missed", "turn.yours"),
        *("game.finished", "game.finished"),
    ]
    assert {post.json["data"]["game"] for post in chat.taken} == {game}


def test_quiet_hours_hold_a_players_hook_and_a_mention_but_not_the_rooms_post(club, chat, send):
    own_hooks(club, chat, quiet="11-13", discord=DISCORD_ID)
    room(club, chat, "discord")
    assert [(post.kind, post.pings) for post in send()] == [("discord", [])]
    club.now += HOUR
    assert [post.kind for post in send()] == ["json"]


def test_a_room_gets_each_turn_once_and_in_order_however_quickly_they_come(club, chat, send):
    game = room(club, chat, "json")
    club.member("ann").ok("POST", f"/games/{game}/mute")
    play_out(club, game, "ann")
    *turns, result = (post.json for post in send())
    assert [turn["data"]["turn"] for turn in turns] == list(range(1, 13))
    assert turns[0]["data"]["scores"] == {"ann": 0, "bob": 0}
    assert (result["type"], result["data"]["winners"]) == ("game.finished", ["ann"])


def test_a_rooms_post_does_not_count_as_telling_a_player(club, chat, send):
    game = room(club, chat, "json")
    assert (len(send()), club.match(game).game.clock_runs) == (1, False)


def test_a_leagues_hook_gets_every_table_and_the_end_and_goes_on_next_season(club, chat, send):
    path, org = invite(club, "ann", "bob"), club.member("org")
    org.ok("POST", f"{path}/hooks", **chat.hook("json"))
    for name in ("ann", "bob"):
        games = club.member(name).ok("POST", f"{path}/join")["games"]
    org.ok("POST", f"/games/{games[0]}/hooks", **chat.hook("json"))
    assert {
        club.member(it).call("GET", f"/games/{games[0]}/hooks").status_code for it in ("ann", "bob")
    } == {403}
    for game in games:
        play_out(club, game, "ann")
    types = [post.json["type"] for post in send()]
    assert (types.count("turn.started"), types.count("game.finished"), types[-1]) == (
        24,
        2,
        "league.finished",
    )
    assert org.ok("POST", f"{path}/next")["rooms"] == ["json"]


@pytest.mark.parametrize(("kind", "handle"), [("discord", DISCORD_ID), ("slack", SLACK_ID)])
def test_only_the_player_to_move_is_pinged_whatever_a_name_says(club, chat, send, kind, handle):
    name = "@everyone <!channel> <@1> [a](http://e.vil) *b* &"
    path = invite(club, "ann", "bob", name=name)
    club.member("org").ok("POST", f"{path}/hooks", **chat.hook(kind))
    club.member("ann").ok("PATCH", "/me", name="a _b_ c", **{kind: f"<@{handle.lower()}>"})
    for each in ("ann", "bob"):
        club.member(each).ok("POST", f"{path}/join")
    send()
    club.now += 2
    send()
    assert sorted(post.pings for post in chat.taken) == [[], [handle]]
    for post in chat.taken:
        assert not re.search(
            r"@everyone|(?<!\\)<!| _b| \*b" + r"|(?<!\\)\[" * (kind == "discord"), post.text
        )


def test_a_handle_must_be_the_services_own_id(club):
    ann = club.member("ann")
    for wanted in ({"discord": "everyone"}, {"slack": "!channel"}, {"slack": "ursula"}):
        assert ann.call("PATCH", "/me", **wanted).status_code == 422
    assert [ann.ok("PATCH", "/me", slack=it)["slack"] for it in (SLACK_ID, "off")] == [
        SLACK_ID,
        None,
    ]


def test_no_post_has_a_secret_an_undone_order_talk_or_a_link_that_acts(club, chat, send):
    own_hooks(club, chat)
    game = room(club, chat, "discord")
    mover = club.mover(game)
    mover.ok("POST", f"/games/{game}/talk", text="private words")
    orders = "zone R W1; undo; zone R N1; build N1; take 2; roof N1; keep 1; end; keep 1"
    mover.ok("POST", f"/games/{game}/orders", orders=orders)
    posted = " ".join(post.body for post in send())
    assert "roofed N1 for 1" in posted
    assert not re.search("W1|private|first-home|foothold|pair|trio|kept|drew|@example", posted)
    assert set(re.findall(r'http[^"\s]+', posted)) == {f"http://127.0.0.1:8000/games/{game}"}


def test_a_json_post_is_signed_as_standard_webhooks_says_and_keeps_its_id(club, chat, send):
    club.now, ann = time.time(), club.member("ann")
    hook = ann.ok("POST", "/me/hooks", **chat.hook("json"))
    ann.ok("POST", f"/me/hooks/{hook['id']}/test")
    chat.answers["json"].append((500, {}, ""))
    send()
    club.now += 5
    [post] = send()
    assert Webhook(hook["secret"]).verify(post.body, post.headers)["type"] == "hook.trial"
    assert len({each.headers["webhook-id"] for each in chat.tries}) == 1 < len(chat.tries)
    with pytest.raises(WebhookVerificationError):
        Webhook(hook["secret"]).verify(post.body + " ", post.headers)


def test_a_real_ntfy_shows_the_post(club, send, require, tmp_path):
    program, origin = require(shutil.which("ntfy"), "ntfy"), f"127.0.0.1:{free_port()}"
    (config := tmp_path / "ntfy.yml").write_text(f"listen-http: {origin}\n")

    def heard():
        try:
            return requests.get(f"http://{origin}/topic/json?poll=1", timeout=10)
        except requests.ConnectionError:
            return None

    with subprocess.Popen([program, "serve", "-c", config], stderr=subprocess.DEVNULL) as ntfy:
        try:
            until(heard)
            club.restart(hook_hosts=f"http://{origin}")
            club.member("ann").ok("PATCH", "/me", name="Győző")
            club.member("ann").ok("POST", "/me/hooks", kind="ntfy", url=f"http://{origin}/topic")
            game = club.member("ann").ok("POST", "/games", invite=["bot:easy"])["id"]
            club.tick()
            send()
            message = json.loads(heard().content)
        finally:
            ntfy.terminate()
    assert (message["title"], message["click"][-len(game) :]) == (f"Expacity {game}", game)
    assert "Score: Győző 0" in message["message"]


def test_a_hook_that_hangs_delays_no_mail(club, chat, monkeypatch):
    monkeypatch.setattr(worker.sys, "setswitchinterval", lambda _: None)
    club.restart(tick=0.05)
    own_hooks(club, chat)
    chat.answering.clear()
    game = club.game("ann", "bob", advice=False)
    with worker.working(club.host):
        until(lambda: chat.tries)
        pass_turn(club, game)
        until(lambda: club.mails(kind="turn", turn=2, status="sent"))
        assert chat.taken == []
        chat.answering.set()


def test_an_invitation_reaches_one_who_has_only_a_hook(club, chat, send):
    own_hooks(club, chat, mail="off")
    made = club.member("org").ok("POST", "/games", invite=["ann"])
    assert "through a hook" in made["seats"][1]["invitation_text"]
    path = invite(club, "bob", "cy")
    told = [json.loads(post.body)["data"]["text"] for post in send()]
    assert told == [f"You are invited to {it}." for it in (made["id"], path.rpartition("/")[2])]
    assert club.member("org").ok("GET", path)["members"][0]["invitation"] == "held"
