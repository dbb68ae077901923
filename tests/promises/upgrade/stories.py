"""What a host of the release has in its database. Only the release's own code can run this.

`python stories.py FOLDER PAST_URL QUEUE_URL` fills two empty databases. In `past`, no mail is
due. In `queue`, mail of every kind waits. For each, FOLDER gets a backup, and a pickle of what
the players know.

Each game has a name that says what it is for, and people of its own: `ann-GAME`, who makes it
and moves first, and `bob-GAME`.
"""

import logging
import os
import pickle
import secrets
import shutil
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

from post import LATER, SETTINGS, Post, link, reply_to, submit

from expacity_cli.main import run
from expacity_server import limits, outbox
from expacity_server.games import ids
from expacity_server.inbox import answers
from expacity_server.mail import queue, sender
from expacity_server.mail.relay import Unreachable, relay_for
from expacity_server.store.tables import Mail, Player
from expacity_server.times import DAY, HOUR
from tests.support.club import Club
from tests.support.hamlet import HAMLET, turn_at
from tests.support.smtp import Smtp

START = datetime(2024, 1, 8, 12, tzinfo=UTC).timestamp()
"""Before any real clock, so a real server and `admin restore` come after it."""
SEED = f"{7:064x}"
"""With it, two or three seats move in the order of their numbers."""
SHORT = HAMLET.replace("residential = 24", "residential = 8")


class Story(Post):
    def __init__(self, home, url, smtp):
        club = Club(home, database_url=url, mail_url=smtp.url, **SETTINGS)
        super().__init__(club, smtp, sender.send_due)
        club.now, smtp.messages, smtp.answers = START, [], {}
        self.game, self.games, self.kept = None, {}, {}

    def invite(self, game, *guests, **options):
        self.game, self.games[game] = game, f"ann-{game}"
        ids.candidates = lambda: iter([game])
        ann = self.club.member(f"ann-{game}")
        usual = {"rules": HAMLET, "turn_time": "30d", "advice": False}
        ann.ok("POST", "/games", invite=list(guests), **usual | options)
        return ann

    def lobby(self, game, **options):
        bob = self.club.member(f"bob-{game}")
        return self.invite(game, bob.name, **options), bob

    def table(self, game, **options):
        ann, bob = self.lobby(game, **options)
        assert self.do(bob, "join")["to_move"] == ann.name
        return ann, bob

    def do(self, member, verb, **body):
        return member.ok("POST", f"/games/{self.game}/{verb}", **body)

    def play(self, member, place):
        self.do(member, "orders", orders=turn_at(place))

    def offer(self, member):
        cleo = self.club.member(f"cleo-{self.game}")
        self.do(member, "substitute", who=cleo.name)
        return cleo

    def deliver(self, member):
        """Try one player's queued mail and nobody else's. Gives the last that has arrived."""
        host = self.club.host
        with closing(relay_for(host.settings)) as relay:
            for mail in self.club.mails(status="queued", address=member.email, digest=False):
                sender._record(host, sender._attempt(host, relay, mail))
        return (self.smtp.to(member.email) or [None])[-1]

    def answer(self, member, typed, sender=None):
        return self.reply(self.deliver(member), typed, sender)

    def id_of(self, member):
        with self.club.host.read() as tx:
            return tx.one(Player, name=member.name).id

    def bundle(self, member):
        player = self.id_of(member)
        with self.club.host.write() as tx:
            queue.bundle(tx, player)

    def wait_for_noon(self):
        self.club.wait(DAY - (self.club.now - START) % DAY)


def notices(s):
    """Every sentence that names someone. It is always bob."""
    s.lobby("expired")
    s.invite("unclaimed", "anyone")
    s.club.wait("7d")
    s.do(s.lobby("declined")[1], "decline")
    s.do(s.table("resigned")[1], "resign")
    s.do(s.table("cancelling")[1], "cancel")
    s.do(s.offer(s.table("left")[1]), "join")
    for game, verb in (("took-over", "join"), ("would-not", "decline")):
        bob, dan = s.club.member(f"bob-{game}"), s.club.member(f"dan-{game}")
        ann = s.invite(game, dan.name)
        s.do(dan, "join")
        s.games[game] = dan.name
        s.do(ann, "substitute", who=bob.name)
        s.do(bob, verb)
    ann, _ = s.table("not-your-turn")
    mail = s.deliver(ann)
    s.play(ann, "N1")
    assert s.reply(mail, turn_at("S1")) == "refusal"


def lateness(s):
    s.lobby("seat-waits")
    s.club.wait("3d")

    ann, bob = s.table("away", turn_time="1h")
    for turn in range(3):
        s.deliver(ann)
        s.club.wait("61m")
        if turn < 2:
            s.do(bob, "orders", orders=bob.plain_turn(s.game))

    for game, turn_time, pause in (
        ("late", "1h", "61m"),
        ("late-keep", "30m", "31m"),
        ("kept", "3d", "61m"),
    ):
        ann, _ = s.table(game, turn_time=turn_time)
        s.deliver(ann)
        if game != "late":
            s.do(ann, "orders", orders="zone R N1; take 3; end")
        s.club.wait(pause)

    s.deliver(s.table("reminded", turn_time="4h", on_timeout="wait")[0])


def invitations(s):
    s.lobby("invited")
    s.invite("guest", "gus@example.org")
    s.offer(s.table("offer-first")[0])
    s.offer(s.table("offer-second")[1])
    _, bob = s.table("withdrawn")
    s.offer(bob)
    bob.ok("DELETE", "/games/withdrawn/substitute")


def turns(s):
    plans = {
        "plan-unfit": turn_at("N1"),
        "plan-short": "zone R S1",
        "plan-stopped": "zone R S1; build S1; take 2; roof S1; keep 1; take; end",
    }
    for game, orders in plans.items():
        ann, bob = s.table(game)
        s.do(bob, "plan", orders=orders)
        s.play(ann, "N1")

    ann, bob = s.table("talk")
    s.do(bob, "talk", text="old words")
    s.deliver(ann)
    s.play(ann, "N1")
    s.play(bob, "S1")
    s.deliver(ann)
    s.do(bob, "talk", text="new words")
    s.play(ann, "E1")
    s.play(bob, "W1")

    s.table("finished", rules=SHORT, advice=True, public=True)
    s.club.finish(s.game)
    s.do(s.lobby("called-off")[0], "cancel")

    ann, _ = s.table("muted")
    ann.ok("PATCH", "/me", mail="off")
    ann, _ = s.table("moved")
    ann.ok("PATCH", "/me", email="moved@example.org")
    ann.email = "moved@example.org"
    ann.ok("POST", "/confirm", code=link(s.deliver(ann), "confirm").rpartition("/")[2])


def replies(s):
    for game, typed in {
        "played": turn_at("N1"),
        "half-played": "zone R N1; build N1; take 2; roof N1",
        "part-refused": "zone R N1; build N1; take 2; roof N1; keep 1; take",
        "refused": "zone R N5",
        "unreadable": "zone R",
        "blank": "Thanks!",
        "preview": "preview\nzone R N1; take 3",
        "hint": "hint",
        "help": "help",
        "words": "say hello\nnote the north\nset autokeep on\nvacation 2d\nplan zone R S1",
        "gave-up": "resign gave-up",
    }.items():
        s.answer(s.table(game, advice=game == "hint")[0], typed)
    s.answer(s.lobby("joined")[1], "join")
    s.answer(s.lobby("said-no")[1], "decline")
    s.answer(s.table("stranger")[0], "board", "other@example.org")


def accounts(s):
    ann = s.club.member("ann-login")
    ann.ok("POST", "/sign-in", who=ann.name)
    s.answer(ann, "set timezone Europe/Budapest")
    ann.ok("POST", "/sign-in", who=ann.name)
    ann = s.club.member("ann-confirm")
    ann.ok("PATCH", "/me", email="mistyped@example.org")
    ann.ok("PATCH", "/me", email="meant@example.org")


def queued(s):
    ann, bob = s.lobby("new-link")
    old_link = link(s.deliver(bob), "link")
    s.do(bob, "join")
    s.club.wait("15d")
    submit(s.club.app.test_client(), old_link)
    notices(s)
    s.club.wait("1d")

    def digest(game):
        """It holds a notice, a turn, and an invitation that has lost its point."""
        s.club.member(f"bob-{game}").ok("PATCH", "/me", mail="digest")
        ann, bob = s.table(game)
        s.play(ann, "N1")
        s.do(ann, "cancel")
        return bob

    bundled = [digest(game) for game in ("digest-bundled", "digest-deferred", "digest-sent")]
    digest("digest-due")
    s.club.wait("1d")
    for bob in bundled:
        s.bundle(bob)
    s.deliver(bundled[2])
    lateness(s)
    s.wait_for_noon()  # The reminder falls due on the way.
    for part in (invitations, turns, replies, accounts):
        part(s)

    digest("digest-held")
    s.club.member("ann-quiet").ok("PATCH", "/me", quiet="11-15")
    s.table("quiet")
    ann, _ = s.table("rejected")
    s.smtp.answers[ann.email] = "550 5.1.1 no such user"
    s.deliver(ann)

    deferred = [bundled[1]]
    for game in ("deferred", "full-a-day", "full-for-good"):
        ann, bob = s.table(game)
        s.do(bob, "talk", text="not heard yet")
        deferred.append(ann)
    since = s.club.now
    for pause in (0, 600):
        s.club.now += pause
        for member in deferred:
            s.smtp.answers[member.email] = LATER
            s.deliver(member)

    s.table("outage")
    s.table("leased")
    with s.club.host.write() as tx:
        for _ in range(5):
            queue.put_off(tx, tx.one(Mail, game_id="outage", kind="turn"), Unreachable("down"))
        leased = tx.one(Mail, game_id="leased", kind="turn")
        tx.update(leased, send_at=tx.now + queue.LEASE)  # As a sender that was killed leaves it.

    full = [member.email for member in deferred[2:]]
    times = {mail.send_at for mail in s.club.mails(status="queued") if mail.send_at > s.club.now}
    moments = sorted({s.club.now, since + DAY, *times, *(each - 1 for each in times)})
    s.kept["steps"] = [
        *((moment, full) for moment in moments),
        (since + 5 * DAY, full[1:]),
        (since + 6 * DAY, []),
    ]
    require_everything(s.club.mails())


def require_everything(mails):
    waiting = [mail for mail in mails if mail.status in ("queued", "bundled")]
    kinds = {*get_args(outbox.News), *get_args(outbox.Asked), "digest"}
    assert {mail.kind for mail in waiting} == kinds
    assert {key for mail in waiting for key in mail.facts} == {
        *answers.Report.__annotations__,
        *("address", "away", "blanks", "chain", "heard", "invitation", "missed", "parts"),
        *("plan", "substitute_for", "text"),
    }
    assert {mail.status for mail in mails} == {"queued", "bundled", "sent", "failed", "dropped"}


def past(s):
    club = s.club
    notices(s)

    ann, bob = s.table("handed-over")
    for member, place in ((ann, "N1"), (bob, "S1"), (ann, "E1"), (bob, "W1")):
        club.wait(HOUR)
        s.play(member, place)
    club.wait(HOUR)
    s.do(cleo := s.offer(bob), "join")
    for member, place in ((ann, "N2"), (cleo, "S2")):
        club.wait(HOUR)
        s.play(member, place)

    s.table("finished", rules=SHORT, advice=True, public=True)
    club.wait(HOUR)
    club.finish(s.game)

    club.member("ann-digest").ok("PATCH", "/me", mail="digest")
    s.table("digest")
    s.invite("digest-too", "ann-digest")
    s.wait_for_noon()

    s.table("turn")
    s.table("shell", advice=True)
    s.lobby("invited")
    s.invite("guest", "gus@example.org")
    s.offer(s.table("offered")[1])
    s.answer(s.table("stranger")[0], "board", "other@example.org")
    ann, bob = s.table("stale")
    s.deliver(ann)
    s.play(ann, "N1")
    s.play(bob, "S1")
    s.kept["handled"] = reply_to(s.deliver(s.table("used")[0]), "zone R N1")
    s.receive(s.kept["handled"])

    for game, typed, times in (("idle", "board", 12), ("blank", "Thanks!", 3)):
        _, bob = s.lobby(game)
        for _ in range(times):
            s.answer(bob, typed)

    _, bob = s.table("planned")
    s.do(bob, "plan", orders=turn_at("N1 or S1"))
    for game in ("guarded", "lapsing"):
        ann, bob = s.table(game)
        s.play(ann, "S1")
        s.do(bob, "orders", orders="zone R N1; build N1; take 2; end; keep 1")
        s.do(bob, "plan", orders="zone R W1; take 3; roof N1; keep 1; end; keep 1", guard=True)

    ann, _ = s.table("key")
    first = ann.play("key", "zone R N1", headers={"Idempotency-Key": "once"})
    s.kept["first answer"] = first.status_code, first.data

    ann, _ = s.table("own")
    s.answer(ann, "board", "second@example.org")
    s.answer(ann, "confirm")
    s.answer(ann, "note the north\nsay hello\nvacation 2d\nset timezone Europe/Budapest")
    s.kept["own"] = {
        path: ann.ok("GET", path)
        for path in ("/me", "/me/tokens", "/games/own/note", "/games/own/talk")
    }

    ann = club.member("ann-login")
    ann.ok("POST", "/sign-in", who=ann.name)
    browser = club.app.test_client()
    submit(browser, link(s.deliver(ann), "sign-in"))
    s.kept["session"] = browser.get_cookie("expacity-session").value
    ann.ok("POST", "/sign-in", who=ann.name)
    club.member("ann-confirm").ok("PATCH", "/me", email="meant@example.org")

    club.member("ann-quiet").ok("PATCH", "/me", quiet="11-15")
    s.table("quiet")

    ann, _ = s.table("limits", advice=True)
    player = s.id_of(ann)
    spenders = {
        limits.SIGN_UPS: "127.0.0.1",
        limits.SIGN_IN_REQUESTS: "127.0.0.1",
        limits.ACCOUNT_MAILS: "flooded@example.org",
        limits.INVITATIONS: s.id_of(club.member("bob-limits")),
        answers.IDLE_ANSWERS: (player, ("limits", 1)),
    }
    own = limits.NEW_GAMES, limits.ORDERS, limits.HINTS, limits.REMARKS, answers.ALIAS_WARNINGS
    with club.host.write() as tx:
        for rate, who in (spenders | dict.fromkeys(own, player)).items():
            while not limits.count(tx, rate, who):
                pass
    s.send()


def tell(story, folder, url, smtp):
    folder.mkdir()
    s = Story(folder, url, smtp)
    with closing(s.club) as club:
        story(s)
        known = s.kept | {
            "now": club.now,
            "tokens": {name: member.token for name, member in club.members.items()},
            "games": s.games,
            "clocks": s.clocks(s.games),
            "secrets": {mail.secret for mail in club.mails()},
            "sent": [bytes(mail) for mail in smtp.messages],
        }
    os.environ["EXPACITY_DATABASE_URL"] = url
    assert run(["admin", "backup", str(folder / "backup.db")]) == 0
    if "steps" in known:
        club.restart(database_url=f"sqlite:///{shutil.copy(folder / 'backup.db', folder / 'c.db')}")
        with closing(club):
            known["would send"] = [bytes(mail) for mail in s.follow(known["steps"])]
            known["clocks afterwards"] = s.clocks(s.games)
    (folder / "known.pickle").write_bytes(pickle.dumps(known))


if __name__ == "__main__":
    for name, module in list(sys.modules.items()):
        if name.startswith(("expacity_", "tests.support.")):
            assert Path(module.__file__).is_relative_to(Path.cwd()), module
    logging.disable(logging.WARNING)
    secrets.token_hex = lambda _: SEED
    with Smtp() as relay:
        tell(past, Path(sys.argv[1], "past"), sys.argv[2], relay)
        tell(queued, Path(sys.argv[1], "queue"), sys.argv[3], relay)
