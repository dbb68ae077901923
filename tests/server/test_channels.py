"""Deliveries go in batches. `hooks/` has the tests of a second channel."""

import threading
from collections import Counter

import pytest

from expacity_server.delivery import leases, sender
from expacity_server.games import turns
from expacity_server.games.match import Match
from expacity_server.inbox.receiving import receive
from expacity_server.mail.wording import KINDS
from expacity_server.notices import kinds
from tests.server.inbox.correspondence import Post as Correspondence
from tests.server.inbox.correspondence import reply_to
from tests.server.mail.post import Post, text


def test_mail_can_word_every_notice():
    mailed = {kind for kind in kinds.Notice.kinds.values() if not issubclass(kind, kinds.HookPost)}
    assert set(KINDS) == mailed - {kinds.News, kinds.TableNews, kinds.OrganiserNews}


@pytest.fixture
def costs(club, monkeypatch):
    """Counts write transactions, loads of a game and threads."""
    counts = Counter()

    def count(owner, name, what):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: counts.update([what]) or real(*a, **k))

    count(type(club.host), "write", "writes")
    count(Match, "__init__", "loads")
    count(threading.Thread, "start", "threads")
    monkeypatch.setattr(leases, "RECORD_EVERY", 600)
    monkeypatch.setattr(sender, "FRESH_SECONDS", 600)
    return counts


def test_a_batch_takes_two_writes_and_one_thread_and_loads_a_game_to_word_and_to_time_it(
    club, costs
):
    for _ in range(sender.BATCH):
        club.member("ann").ok("POST", "/games", invite=["bot:easy"], advice=False)
    club.tick()
    costs.clear()
    club.send_mail()
    assert len(club.mails(kind="turn", status="sent")) == sender.BATCH
    assert costs == {"writes": 2, "threads": 1, "loads": 2 * sender.BATCH}


def test_what_a_slow_batch_leaves_over_is_drafted_anew(club, smtp, monkeypatch):
    monkeypatch.setattr(sender, "FRESH_SECONDS", 0)
    post, games = Post(club, smtp), [club.game("ann", "bob", advice=False) for _ in range(3)]
    assert [mail["X-Expacity-Game"] for mail in post.send()] == games


def test_talk_comes_once_and_only_a_mail_that_arrives_counts(club, smtp):
    post, game = Post(club, smtp), club.game("ann", "bob", advice=False)
    mover = club.mover(game)
    club.waiter(game).ok("POST", f"/games/{game}/talk", text="good luck")
    smtp.answers[mover.email] = "451 Later"
    post.send()
    smtp.answers.clear()
    club.now += 2
    assert "good luck" in text(post.last(mover, "turn"))
    club.wait("60h")
    assert "good luck" not in text(post.last(mover, "reminder"))


@pytest.mark.parametrize("typed", ["{turn}", "take 3", "say hi\n{turn}"])
def test_a_reply_takes_one_write_and_two_loads_and_is_parsed_once(club, costs, monkeypatch, typed):

    post = Correspondence(club)
    monkeypatch.delattr(turns, "parse")
    costs.clear()
    outcome = receive(club.host, reply_to(post.turn_mail, typed.format(turn=post.whole_turn)))
    assert costs == {"writes": 1, "loads": 2}  # One to read it against, and one under the lock.
    error = club.mails()[-1].notice.error
    assert (outcome, error and "zone" in str(error)) in [("receipt", None), ("refusal", True)]
