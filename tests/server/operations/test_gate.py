import logging
import re
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from expacity_server import limits
from expacity_server.app import create_app
from expacity_server.host import Host
from expacity_server.operations.logs import Lines
from expacity_server.people.tokens import new_secret
from expacity_server.settings import Settings
from tests.server.operations.tools import sql

TOKEN = "a-token-for-the-scraper"


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "expacity_server")
    caplog.handler.setFormatter(Lines())
    return caplog


def test_a_request_is_one_line_with_its_id_and_its_routes_pattern(club, log):
    answer = club.member("ann").call("DELETE", "/me/aliases/ann@work.example?code=private")
    assert re.fullmatch(
        rf"\S+Z INFO {answer.headers['X-Request-Id']}"
        r" DELETE /api/v1/me/aliases/<address> 200 \d+\.\dms\n",
        log.text,
    )


def test_what_a_caller_makes_up_is_not_logged(club, log):
    club.app.test_client().open("/private", method="PRIVATE", headers={"X-Request-Id": "private!"})
    assert " OTHER unknown 404 " in log.text
    assert "private" not in log.text.lower()


def test_a_proxys_request_id_is_kept_and_ours_differ(club):
    given = club.stranger.call("GET", "/me", headers={"X-Request-Id": "edge-42"})
    assert given.headers["X-Request-Id"] == "edge-42"
    assert len({club.stranger.call("GET", "/me").headers["X-Request-Id"] for _ in range(3)}) == 3


def test_a_failure_is_logged_under_its_request_without_what_it_quotes(club, log):
    secret = new_secret()
    quoted = f"{secret.upper()} <ann@example.org> smtp://ann:hunter2@relay \x1b[2J\nforged"

    @club.app.get("/api/v1/fail")
    def fail():
        raise RuntimeError(quoted)

    answer = club.stranger.call("GET", "/fail")
    assert f"ERROR {answer.headers['X-Request-Id']} a request failed" in log.text
    assert "RuntimeError: [secret] <[address]> smtp://relay ?[2J\n    forged" in log.text


@pytest.mark.parametrize(
    ("proxies", "first", "second", "are_one"),
    [
        (0, "192.0.2.1", "192.0.2.2", True),
        (1, "192.0.2.1", "192.0.2.2", False),
        (1, "made-up, 192.0.2.1", "192.0.2.9, 192.0.2.1", True),
        (2, "192.0.2.1, 198.51.100.1", "192.0.2.2, 198.51.100.1", False),
        (2, "192.0.2.1", "192.0.2.2", True),
        (1, "192.0.2.1:1111", "::ffff:192.0.2.1", True),
        (1, "::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        (1, "2001:db8:0:1::1", "[2001:DB8:0:1:ffff::2]:443", True),
        (1, "2001:db8:0:1::1", "2001:db8:0:2::1", False),
        (1, "nonsense", "other nonsense", True),
    ],
)
def test_limits_count_the_client_that_trusted_proxies_name(club, proxies, first, second, are_one):
    def sign_up(forwarded):
        return club.stranger.call("POST", "/players", {"X-Forwarded-For": forwarded}, name="!")

    club.restart(rate_limits="on", proxies=proxies)
    assert sign_up(first).status_code == 422
    sql(club.host, f"UPDATE rate_counter SET spent = {limits.SIGN_UPS.most}")
    assert sign_up(second).status_code == (429 if are_one else 422)


@pytest.mark.parametrize(
    ("signup", "by_oneself", "by_invitation"),
    [("open", 201, 201), ("invitation", 403, 201), ("closed", 403, 403)],
)
def test_the_host_decides_who_may_sign_up(club, signup, by_oneself, by_invitation):
    club.restart(signup=signup)
    assert club.stranger.call("POST", "/players", name="eve").status_code == by_oneself
    invited = club.member("ann").call("POST", "/games", invite=["gus@example.org"])
    assert invited.status_code == by_invitation
    assert club.match(club.game("ann", "bob")).table.status == "running"


def scrape(app):
    answer = app.test_client().get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    families = text_string_to_metric_families(answer.text)
    return {s.name.removeprefix("expacity_"): s.value for f in families for s in f.samples}


def test_metrics_are_off_until_a_token_is_set_and_then_need_it(club):
    assert club.app.test_client().get("/metrics").status_code == 404
    club.restart(metrics_token=TOKEN)
    for token in ("", "é", club.member("ann").token):
        headers = {"Authorization": f"Bearer {token}"}
        assert club.app.test_client().get("/metrics", headers=headers).status_code == 401


def test_metrics_show_waiting_mail_and_a_late_scheduler(club):
    club.restart(metrics_token=TOKEN)
    club.tick()
    club.game("ann", "bob")
    sql(club.host, "UPDATE game SET remind_at = :soon", soon=club.now + 60)
    club.now += 100
    late = scrape(club.app)
    assert (late["outbox_age_seconds"], late["scheduler_lag_seconds"]) == (100, 40)
    assert (late["pulse_age_seconds"], late["games_running"], late["database_up"]) == (100, 1, 1)
    sql(
        club.host, "UPDATE delivery SET failing_at = send_at, send_at = :later", later=club.now + 60
    )
    assert scrape(club.app)["outbox_age_seconds"] == 100
    club.wait(60)
    club.send_mail()
    caught_up = scrape(club.app)
    assert (caught_up["outbox_age_seconds"], caught_up["scheduler_lag_seconds"]) == (0, 0)


def test_metrics_outlast_the_database(tmp_path):
    host = Host(Settings(database_url=f"sqlite:///{tmp_path / 'gone.db'}", metrics_token=TOKEN))
    with closing(host):
        gauges = scrape(create_app(host))
    assert gauges == {"database_up": 0}
