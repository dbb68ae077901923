"""A season of twelve on a real server, by mail and HTTP, with timeouts, a dropout and kills."""

import random
import re
import smtplib
import threading
import time
import uuid
from contextlib import closing, suppress

import requests

from tests.server.mail.post import text
from tests.support.chat import Chat
from tests.support.club import Club
from tests.support.leagues import (
    NAMES,
    TINY,
    expected_ratings,
    expected_standings,
    outcome_of,
    turn_in,
)
from tests.support.processes import free_port, until
from tests.support.replies import compose

BY_MAIL, DROPOUT, ERASED = NAMES[:4], "kit", "lou"


class Season:
    def __init__(self, server, smtp, chat):
        self.server, self.smtp, self.lmtp, self.dice = server, smtp, free_port(), random.Random(16)
        server.env |= {
            "EXPACITY_MAIL_URL": smtp.url,
            "EXPACITY_MAIL_FROM": "expacity@example.org",
            "EXPACITY_INBOX_URL": f"lmtp://127.0.0.1:{self.lmtp}",
            "EXPACITY_HOOK_HOSTS": chat.origin,
        }
        self.tokens = {name: server.add_player(name) for name in (*NAMES, "org", "sub")}
        self.kills = 0
        server.start()

    def call(self, caller, method, path, headers=(), **body):
        answer = self.server.call(self.tokens[caller], method, path, headers, **body)
        assert answer.ok, answer.text
        return answer.json()

    def reply(self, mail, words):
        reply = compose(words, headers={"From": mail["To"], "To": mail["Reply-To"]})
        with until(self._lmtp) as door:
            door.send_message(reply)

    def play(self, game):
        """One turn, if a person is to move. False once the game is over."""
        view = self.call("org", "GET", f"/games/{game}")
        if view["status"] != "running":
            return False
        name = view["to_move"]
        if next(seat for seat in view["seats"] if seat["name"] == name)["bot"]:
            until(lambda: self._turn(game) != (view["turn"], "running"))
            return True
        orders = turn_in(view, self.dice.random() < 0.6)
        if name in BY_MAIL:
            self.reply(until(lambda: self._turn_mail(name, game, view["turn"])), orders)
            assert self._turn(game) != (view["turn"], "running")
        elif view["turn"] == view["turns"] and self.kills < 4:
            self._play_through_a_kill(name, game, orders)
        else:
            self.call(name, "POST", f"/games/{game}/orders", orders=orders)
        return True

    def let_every_turn_run_out(self):
        """Three days pass for the scheduler of this process, while the server is dead."""
        self.server.kill()
        settings = {
            "database_url": self.server.env["EXPACITY_DATABASE_URL"],
            "mail_url": self.smtp.url,
        }
        with closing(Club(self.server.home, **settings)) as club:
            club.now = time.time() + 60
            club.restart(mail_from="expacity@example.org", inbox_url="lmtp://127.0.0.1:1")
            club.send_mail()
            club.wait("73h")
        self.server.start()

    def _play_through_a_kill(self, name, game, orders):
        key, path = {"Idempotency-Key": uuid.uuid4().hex}, f"/games/{game}/orders"

        def send():
            with suppress(requests.RequestException):
                self.server.call(self.tokens[name], "POST", path, key, orders=orders)

        (first := threading.Thread(target=send)).start()
        first.join(0.008 * self.kills)
        self.server.kill()
        first.join()
        self.kills += 1
        self.server.start()
        self.call(name, "POST", path, key, orders=orders)

    def _turn(self, game):
        view = self.call("org", "GET", f"/games/{game}")
        return view["turn"], view["status"]

    def _turn_mail(self, name, game, turn):
        mails = self.smtp.to(f"{name}@example.org", "turn")
        return next((it for it in mails if f"({game}, turn {turn})" in it["Subject"]), None)

    def _lmtp(self):
        with suppress(ConnectionError):
            return smtplib.LMTP("127.0.0.1", self.lmtp, "test")


def test_a_season_of_twelve_comes_to_what_a_separate_calculation_gives(server, smtp):
    with closing(Chat()) as chat:
        season = Season(server, smtp, chat)
        call = season.call
        made = call("org", "POST", "/leagues", name="Winter", players=NAMES, rules=TINY, rated=True)
        path = f"/leagues/{made['id']}"
        call("org", "POST", f"{path}/hooks", **chat.hook("json"))
        for name in BY_MAIL:
            season.reply(smtp.wait_for(f"{name}@example.org", "invitation"), "sure, count me in")
        for name in NAMES[len(BY_MAIL) :]:
            games = call(name, "POST", f"{path}/join")["games"]
        began = {
            it: [s["name"] for s in call("org", "GET", f"/games/{it}")["seats"]] for it in games
        }
        assert [sorted(seat) for seat in zip(*began.values(), strict=True)] == [sorted(NAMES)] * 4

        for game in games * 2:
            season.play(game)
        season.let_every_turn_run_out()
        left = [game for game in games if DROPOUT in began[game]]
        for game in left:
            call(DROPOUT, "POST", f"/games/{game}/resign")
        call("org", "POST", f"{path}/substitute", name=DROPOUT, who="sub")
        for game in left[:2]:
            call("sub", "POST", f"/games/{game}/join")
        for game in games[:6]:
            while season.play(game):
                pass
        call(ERASED, "DELETE", "/me")
        for game in games[6:]:
            while season.play(game):
                pass

        records = [call("org", "GET", f"/games/{game}/record") for game in games]
        assert sum(any(e["by"] == "timeout" for e in it["events"]) for it in records) == 12
        outcomes = [outcome_of(record, began[record["id"]]) for record in records]
        check_standings(call("org", "GET", path), outcomes)
        ratings = expected_ratings(outcomes)
        del ratings[ERASED]
        rated = call("org", "GET", "/ratings")["ratings"]
        assert {it["name"]: (it["rating"], it["games"]) for it in rated} == ratings
        assert (season.kills, server.admin("check").returncode) == (4, 0)

        winner = call("org", "GET", path)["standings"][0]["name"]
        assert f"1. {winner}:" in text(smtp.wait_for("ann@example.org", "standings"))
        until(lambda: len({post.headers["webhook-id"] for post in chat.taken}) == 12 * 13 + 1)
        assert not re.search("SECRET|Traceback", server.log.read_text())


def check_standings(league, outcomes):
    expected = expected_standings(outcomes)
    expected[f"erased:{NAMES.index(ERASED) + 1}"] = expected.pop(ERASED)
    rows = {it["name"]: (it["points"], it["played"], it["share"]) for it in league["standings"]}
    assert (league["status"], rows) == ("finished", expected)
    assert list(rows.values()) == sorted(expected.values(), reverse=True)
    assert len({points for points, _, _ in rows.values()}) > 4
