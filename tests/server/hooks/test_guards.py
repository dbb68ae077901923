"""Where a hook may lead, who learns its URL, and what happens when it fails."""

from contextlib import closing
from email.utils import formatdate

import pytest

from expacity_server.hooks import managing
from expacity_server.operations.outbox import report
from expacity_server.settings import Settings
from expacity_server.times import DAY, HOUR
from tests.server.mail.post import Post, text
from tests.support.chat import DELETED, PATHS, Chat
from tests.support.hamlet import code_of
from tests.support.processes import free_port


@pytest.fixture
def ann(club):
    return club.member("ann")


def queue(ann, chat, kind="discord", posts=1):
    hook = ann.ok("POST", "/me/hooks", **chat.hook(kind))["id"]
    for _ in range(posts):
        ann.ok("POST", f"/me/hooks/{hook}/test")
    return hook


def state(ann):
    return ann.ok("GET", "/me/hooks")["hooks"][0]["state"]


@pytest.mark.parametrize(
    "url",
    [
        "https://127.0.0.1:PORT/a",
        "http://127.0.0.1/a",
        "http://127.0.0.1:1PORT/a",
        "http://127.0.0.1:PORT.invalid/a",
        "http://127.0.0.1:PORT@other.invalid/a",
        "http://other.invalid\\@127.0.0.1:PORT/a",
        "http://other.invalid#@127.0.0.1:PORT/a",
        "http://user:word@127.0.0.1:PORT/a",
        "http://127.0.0.1:PORT/a\r\nX: y",
        "ftp://127.0.0.1:PORT/a",
        "127.0.0.1:PORT/a",
        "",
    ],
)
def test_a_url_that_is_not_of_an_allowed_origin_is_refused_and_not_repeated(ann, chat, url):
    refused = ann.call(
        "POST", "/me/hooks", kind="json", url=url.replace("PORT", chat.origin.rpartition(":")[2])
    )
    assert code_of(refused) == (422, "bad-hook")
    assert "/a" not in refused.json["detail"]


@pytest.mark.parametrize(
    ("kind", "url", "status"),
    [
        ("discord", "HTTPS://Discord.com:443/api/webhooks/1/a-b_c?thread_id=2", 201),
        ("discord", "https://discord.com/channels/1/2", 422),
        ("discord", "https://discord.com.invalid/api/webhooks/1/a", 422),
        ("discord", "https://hooks.slack.com/services/T/B/c", 422),
        ("slack", " https://hooks.slack.com/services/T/B/c\n", 201),
        ("ntfy", "https://ntfy.sh/topic/", 201),
        ("ntfy", "http://ntfy.sh/topic", 422),
        ("ntfy", "https://ntfy.sh/topic?email=bob@example.org", 422),
    ],
)
def test_by_default_only_the_services_own_urls_are_taken(ann, kind, url, status):
    """Adding a hook posts nothing, and no sender runs here."""
    assert ann.call("POST", "/me/hooks", kind=kind, url=url).status_code == status


def test_the_setting_takes_hosts_and_origins():
    origins = Settings(hook_hosts=" A.example , http://127.0.0.1:9000/,b.example:8443").hook_origins
    assert list(map(str, origins)) == [
        "https://a.example",
        "http://127.0.0.1:9000",
        "https://b.example:8443",
    ]
    assert Settings(hook_hosts="off").hook_origins == []
    with pytest.raises(ValueError, match="no paths"):
        Settings(hook_hosts="a.example/hooks")


def test_hooks_are_limited_in_number_and_adding_one_twice_makes_one(ann, chat):
    ids = [ann.ok("POST", "/me/hooks", **chat.hook("json", str(n // 2)))["id"] for n in range(10)]
    assert len(set(ids)) == managing.MOST_OWN
    assert code_of(ann.call("POST", "/me/hooks", **chat.hook("json"))) == (409, "too-many-hooks")
    assert code_of(ann.club.member("bob").call("DELETE", f"/me/hooks/{ids[0]}")) == (
        404,
        "no-such-hook",
    )


def test_a_redirect_is_not_followed(club, ann, chat, send):
    with closing(Chat()) as elsewhere:
        chat.answers["json"].append((307, {"Location": elsewhere.hook("json")["url"]}, ""))
        queue(ann, chat, "json")
        send()
    assert (elsewhere.tries, state(ann)) == ([], "off")


def test_a_host_that_is_no_longer_allowed_gets_nothing(club, ann, chat, send):
    queue(ann, chat)
    club.restart(hook_hosts="off")
    assert (send(), chat.tries, state(ann)) == ([], [], "off")


@pytest.mark.parametrize("kind", PATHS)
def test_a_deleted_hook_is_tried_once_and_its_owner_is_told_though_their_mail_is_off(
    club, ann, chat, send, smtp, kind
):
    post = Post(club, smtp)
    ann.ok("PATCH", "/me", mail="off")
    chat.answers[kind].append(DELETED[kind])
    hook = queue(ann, chat, kind, posts=3)
    for _ in range(2):
        send()
        club.now += HOUR
    assert (len(chat.tries), state(ann)) == (1, "off")
    [mail] = post.send()
    assert f"HTTP {DELETED[kind][0]}" in text(mail)
    assert "set mail each" in text(mail)
    ann.ok("POST", f"/me/hooks/{hook}/test")
    assert (len(send()), state(ann)) == (1, "on")


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"Retry-After": 65}, "", 65),
        ({"Retry-After": 1}, '{"retry_after": 1336.57, "global": false}', 1337),
        ({"Retry-After": "DATE"}, "[", 600),
        ({"Retry-After": "soon"}, '{"retry_after": "NaN"}', 2),
    ],
)
def test_all_of_a_hooks_posts_wait_as_long_as_the_service_asks(
    club, ann, chat, send, headers, body, seconds
):
    date = formatdate(club.now + seconds, usegmt=True)
    chat.answers["discord"].append(
        (429, {k: str(v).replace("DATE", date) for k, v in headers.items()}, body)
    )
    hook = queue(ann, chat, posts=2)
    send()
    club.now += seconds - 1
    ann.ok("POST", f"/me/hooks/{hook}/test")
    ann.ok("POST", f"/me/hooks/{queue(ann, chat, 'json', posts=0)}/test")
    assert ([post.kind for post in send()], len(chat.tries), state(ann) != "off") == (
        ["json"],
        2,
        True,
    )
    club.now += 30
    assert len(send()) == 3


def test_posts_keep_to_slacks_pace_and_to_discords_bucket(club, ann, chat, send):
    spent = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 100.5}
    chat.answers["discord"].append((200, spent, "{}"))
    for kind in ("slack", "discord"):
        queue(ann, chat, kind, posts=2)
    rounds = []
    for wait in (0.5, 60, 100, 0):
        rounds.append(sorted(post.kind for post in send()))
        club.now += wait
    assert rounds == [["discord", "slack"], [], ["slack"], ["discord"]]


def test_a_hook_that_fails_for_a_day_is_switched_off_and_the_clock_then_starts(
    club, ann, chat, send, caplog
):
    dead = f"http://127.0.0.1:{free_port()}"
    club.restart(hook_hosts=dead)
    ann.ok("PATCH", "/me", mail="off")
    ann.ok("POST", "/me/hooks", kind="json", url=f"{dead}/SECRETtoken")
    game = club.game("ann", "bot:easy")
    club.tick()
    for _ in range(DAY // HOUR):
        send()
        club.now += HOUR + 1
    assert (state(ann), club.match(game).game.clock_runs) == ("failing", False)
    with club.host.read() as tx:
        outbox = "\n".join(report(tx))
    assert "post to hook" in outbox
    send()
    assert (state(ann), club.match(game).game.clock_runs) == ("off", True)
    shown = [ann.call("GET", path).text for path in ("/me/hooks", "/me/export", f"/games/{game}")]
    assert "SECRET" not in " ".join([outbox, caplog.text, *shown, str(club.mails()[-1].notice)])


def test_removing_a_failing_hook_starts_the_clock_that_waited_for_it(club, ann, chat, send):
    ann.ok("PATCH", "/me", mail="off")
    chat.answers["discord"].append((429, {"Retry-After": 9000}, ""))
    hook, game = queue(ann, chat, posts=0), club.game("ann", "bot:easy")
    club.tick()
    send()
    ann.ok("DELETE", f"/me/hooks/{hook}")
    assert (send(), club.match(game).game.clock_runs) == ([], True)


def test_a_clock_waits_for_mail_when_the_hook_has_failed(club, ann, chat, send):
    chat.answers["discord"].append(DELETED["discord"])
    queue(ann, chat, posts=0)
    game = club.game("ann", "bot:easy")
    club.tick()
    send()
    assert (club.match(game).game.clock_runs, ann.ok("GET", "/me")["bounce"]) == (False, None)
    club.send_mail()
    assert club.match(game).game.clock_runs
