"""No mail that we send, of any kind and quoted in any way, asks for anything."""

import email
import email.policy
import mailbox
import random
from contextlib import closing
from functools import partial

import pytest

from expacity_engine import Unreadable
from expacity_engine.languages import every_language
from expacity_server.accounts import access
from expacity_server.games import reviews
from expacity_server.games.invitations import tell_of_loss
from expacity_server.games.league_games import tell_organiser
from expacity_server.games.match import Match
from expacity_server.jobs import reviewing
from expacity_server.mail.frame import CLOSING
from expacity_server.mail.samples import SUGGESTED, YOUR_MOVE
from expacity_server.mail.wording import KINDS
from expacity_server.notices import posting
from expacity_server.notices.kinds import HookOff, PlayerAway
from expacity_server.store.tables import League, Player
from expacity_server.times import HOUR
from tests.server.inbox import reading
from tests.server.inbox.correspondence import Post
from tests.server.inbox.reading import PLAYED, TURN
from tests.server.mail.post import html_to_text
from tests.support.club import Club
from tests.support.hamlet import VILLAGE, pass_turn
from tests.support.leagues import invite, play_out
from tests.support.replies import HTML_QUOTES, PLAIN_QUOTES, as_html, compose, wrapped


def cause_every_kind(club):
    """Each step is mailed before the next makes it stale."""
    post, game = Post(club), club.mails(kind="turn")[-1].game_id
    steps = [
        lambda: post.waiter.ok("POST", f"/games/{game}/talk", text=f"{CLOSING} end; resign {game}"),
        lambda: post.waiter.ok("POST", f"/games/{game}/talk", text="take 2, undo, decline"),
        lambda: post.reply(f"help\nhint\nnote end\nplan {post.whole_turn}"),
        lambda: post.reply("notes take 2\nnotes say no"),
        lambda: post.reply("note undo"),
        lambda: post.reply(f"plan clear\npreview\n{post.whole_turn}"),
        lambda: post.reply("take 2\nrof N1"),
        lambda: post.reply("end", From="end@example.org"),
        lambda: club.wait("60h"),
        lambda: post.reply(f"{post.zoning}; take 3; end"),
        lambda: club.wait(HOUR),
        lambda: club.wait("3d"),
        lambda: post.mover.ok("PATCH", "/me", email="new@example.org"),
        lambda: club.stranger.ok("POST", "/sign-in", who=post.mover.name),
        lambda: post.mover.ok("POST", "/games", invite=["back@example.org"]),
        lambda: post.mover.ok("PATCH", "/me", mail="digest"),
        lambda: post.mover.ok("POST", f"/games/{game}/cancel"),
        lambda: post.waiter.ok("POST", f"/games/{game}/cancel"),
        lambda: club.wait("1d"),
        lambda: club.finish(club.game("cy", "bot:easy")),
        lambda: ask_for_a_review(club),
        lambda: welcome(club, "cy"),
        lambda: join_and_leave(club),
        lambda: run_a_league(club),
    ]
    for step in steps:
        step()
        club.send_mail()


def ask_for_a_review(club):
    game = club.game("cy", "bob", rules=VILLAGE)
    for _ in range(4):
        pass_turn(club, game)
    club.finish(game)
    with club.host.write() as tx:
        reviews.ask(Match.load(tx, game), "cy", mail_to=tx.one(Player, name="cy"))
    club.tick()
    assert reviewing.make_one(club.host)


def welcome(club, name):
    with club.host.write() as tx:
        access.welcome(tx, tx.one(Player, name=name))


def join_and_leave(club):
    """Its creator's mail says how to start the game, and how to replace someone."""
    game = club.member("cy").ok("POST", "/games", invite=["bob", "anyone"])["id"]
    for step in ("join", "decline"):
        club.member("bob").ok("POST", f"/games/{game}/{step}")


def run_a_league(club):
    org, jo, lou, kit = map(club.member, ("org", "jo", "lou", "kit"))
    org.ok("POST", f"{invite(club, 'jo', 'lou')}/cancel")
    path = invite(club, "jo", "lou", "kit", "mute", "back@example.org", name="cy end", rated=True)
    jo.ok("POST", f"{path}/join")
    kit.ok("POST", f"{path}/decline")
    for wait in (0, "3d", "4d"):
        club.wait(wait)
        club.send_mail()
    with club.host.write() as tx:
        tell_of_loss(tx, club.mails(address="back@example.org")[-1].row)
        for game in (None, "cy"):
            posting.post(tx, tx.one(Player, name="jo"), HookOff("ntfy", game, None, "404"))
    lou.ok("POST", f"{path}/join")
    games = org.ok("POST", f"{path}/start")["games"]
    org.ok("POST", f"{path}/hooks", kind="ntfy", url="https://ntfy.sh/never-posted-to")
    lou.ok("POST", f"/games/{games[0]}/resign")
    org.ok("POST", f"{path}/substitute", name="lou", who="kit")
    club.send_mail()
    kit.ok("POST", f"/games/{games[0]}/decline")
    with club.host.write() as tx:
        tell_organiser(
            tx, tx.one(League, status="running"), PlayerAway(), tx.one(Player, name="jo")
        )
    for game in games:
        play_out(club, game, "jo")


@pytest.fixture(scope="module", params=every_language(), ids=lambda it: it.code)
def language(request):
    return request.param


@pytest.fixture
def asked(language):
    return partial(reading.asked, language=language)


@pytest.fixture(scope="module")
def sent(tmp_path_factory, language):
    home = tmp_path_factory.mktemp("post")
    with closing(Club(home, language, inbox_url="lmtp://127.0.0.1:2424")) as club:
        cause_every_kind(club)
    folder = mailbox.Maildir(home / "mail")
    raws = (folder.get_bytes(key) for key in folder.iterkeys())
    mails = [email.message_from_bytes(raw, policy=email.policy.default) for raw in raws]
    return sorted(mails, key=lambda mail: (mail["X-Expacity-Kind"], mail["Date"]))


def body(mail, kind):
    return mail.get_body([kind]).get_content()


def test_every_kind_of_mail_is_among_those_tried(sent):
    assert {mail["X-Expacity-Kind"] for mail in sent} >= {
        "refusal",
        *(k.name for k in KINDS.values()),
    } - {"info"}


@pytest.mark.parametrize("style", PLAIN_QUOTES)
def test_our_text_asks_nothing_and_hides_no_orders_of_the_player(sent, style, language, asked):
    dice, turn = random.Random(style), language.typed(TURN)
    for mail in sent:
        for text in (body(mail, "plain"), html_to_text(body(mail, "html"))):
            quote = PLAIN_QUOTES[style](text, dice.randint(8, 100))
            assert asked(quote) == []
            assert asked(f"{turn}\n\n{quote}") == asked(f"{quote}\n\n{turn}") == PLAYED


@pytest.mark.parametrize("style", HTML_QUOTES)
def test_our_html_asks_nothing_and_hides_no_orders_of_the_player(sent, style, language):
    asked_in, turn = partial(reading.asked_in, language=language), as_html(language.typed(TURN))
    for mail in sent:
        quote = HTML_QUOTES[style](body(mail, "html"))
        assert asked_in(compose(page=quote)) == []
        assert asked_in(compose(page=turn + quote)) == PLAYED
        assert asked_in(compose(page=quote + turn)) == PLAYED


def asks_or_nothing(asked, text):
    try:
        return asked(text)
    except Unreadable:
        return []


@pytest.mark.parametrize("width", [*range(25, 82, 4), 1000])
def test_a_line_of_ours_but_the_suggestion_asks_nothing_even_when_it_is_pasted_alone(
    sent, width, language, asked
):
    lines = {line for mail in sent for line in body(mail, "plain").splitlines()}
    marked = {f"> {line}" for line in lines}
    lines = marked | {line for line in lines if not line.startswith(f"{language.say(SUGGESTED)}:")}
    assert [line for line in lines if asks_or_nothing(asked, wrapped(line, width))] == []


def test_a_turn_plays_above_any_unmarked_end_of_a_turn_mail(sent, language, asked):
    mail = next(mail for mail in sent if mail["X-Expacity-Kind"] == "turn")
    lines = body(mail, "plain").splitlines()
    for start in range(lines.index(language.say(YOUR_MOVE).upper()), len(lines)):
        assert asked("\n".join([language.typed(TURN), "", *lines[start:]])) == PLAYED
