"""In a pseudo-language, no English is left in a refusal or a mail: all of it is phrases."""

import ast
import email
import email.policy
import mailbox
import re
from contextlib import closing
from pathlib import Path

import pytest

import expacity_server
from expacity_engine import Unreadable, board
from expacity_engine.bots import LEVELS
from expacity_engine.rulebook import standard_rules
from expacity_server import refusals
from expacity_server.accounts import access
from expacity_server.accounts.preferences import Profile
from expacity_server.games import clocks
from expacity_server.games.creation import NewGame
from expacity_server.games.match import Match
from expacity_server.mail.vocabulary import VERBS
from expacity_server.mail.wording import KINDS
from expacity_server.notices import kinds
from expacity_server.store.tables import Player
from tests.server.inbox.correspondence import Post
from tests.server.inbox.test_our_own_mail import cause_every_kind
from tests.server.inbox.test_receiving import bounce
from tests.server.mail.post import html_to_text
from tests.support.club import Club
from tests.support.pseudo import PSEUDO, english_in
from tests.support.replies import compose

RULES = standard_rules()
IDS = [*RULES.modifiers, *RULES.contracts, *RULES.goals, "residential", "commercial"]
NAMES = ["ann", "bob", "cy", "di", "bot:easy", "erased", "anyone", "org", "jo", "lou", "kit"]
TO_TYPE = [*VERBS, "best", "all", "autokeep", "receipts", "on", "off", "digest", "each"]
RULE_KEYS = ["name pieces modifiers goals contracts"]
_LITERAL = re.compile(
    r"\S+@\S+|(?:https?|mailto):\S+|expacity [a-z]+.*|\b[0-9a-f-]{20,}|\w+: set language \w+|en, hu"
)
"""Addresses, links, shell commands, hashes and the ways to other languages."""


def english(text, *known):
    return english_in(
        _LITERAL.sub("", text.replace("\N{COMBINING GRAPHEME JOINER}", "")),
        [*IDS, *NAMES, *TO_TYPE, *known],
    )


@pytest.fixture
def club(tmp_path):
    with closing(Club(tmp_path, language=PSEUDO, inbox_url="lmtp://127.0.0.1:1")) as club:
        yield club


def cause_the_rarer_mails(club):
    ann, bob, di = (club.member(name) for name in ("ann", "bob", "di"))
    for member in (ann, bob):
        member.ok("PATCH", "/me", mail="each")
    post = Post(club)
    path, waiting = f"/games/{post.game}", ann.ok("POST", "/games", invite=["bob", "di", "anyone"])
    steps = [
        lambda: post.reply("set autokeep on\nvacation 1d\nnotes ann\nsay bob\nback"),
        lambda: post.reply("vacation off\nplan"),
        *(lambda typed=typed: post.reply(typed) for typed in ("ann", "resign", "set mail ann")),
        lambda: post.reply("confirm"),
        lambda: post.reply("games\ncards\nmute\nunmute\nset receipts on"),
        lambda: post.deliver(bytes(compose("ann", headers={"From": bob.email}))),
        lambda: post.waiter.ok("POST", f"{path}/plan", orders="zone R N9"),
        lambda: post.reply(f"{post.zoning}; take 3; end; keep 1; take"),
        lambda: bob.ok("POST", f"/games/{waiting['id']}/decline"),
        lambda: ann.ok("POST", f"{path}/substitute", who="di"),
        lambda: di.ok("POST", f"{path}/decline"),
        lambda: ann.ok("POST", f"{path}/substitute", who="di"),
        lambda: di.ok("POST", f"{path}/join"),
        lambda: di.ok("POST", f"{path}/resign"),
        *[lambda: club.wait("4d")] * 4,
        lambda: renew_link(club, post.game),
        lambda: tell_of_trouble(club, club.game("ann", "bob")),
    ]
    for step in steps:
        step()
        club.send_mail()


def tell_of_trouble(club, game):
    with club.host.write() as tx:
        clocks.tell_table(tx, club.mails(game_id=game, kind="turn")[0].row)
        match = Match.load(tx, game)
        for news in (kinds.Bouncing(), kinds.InvitationLost()):
            match.notify(match.player_at(match.mover), news)


def renew_link(club, game):
    with club.host.write() as tx:
        access.renew_link(Match.load(tx, game), tx.one(Player, name="bob"), "client")


def test_no_mail_holds_english(club, tmp_path):
    cause_every_kind(club)
    cause_the_rarer_mails(club)
    assert {type(mail.notice) for mail in club.mails(status="sent")} == set(KINDS)
    games = {mail.game_id or mail.league_id or "" for mail in club.mails()}
    typed = [
        "back",
        "rof",
        "mail",
        "no",
        "standard hamlet village",
        "ntfy",
        "first-home foothold pair trio",
    ]  # As they were typed.
    folder = mailbox.Maildir(tmp_path / "mail")
    for key in folder.iterkeys():
        mail = email.message_from_bytes(folder.get_bytes(key), policy=email.policy.default)
        plain, html = (mail.get_body([form]).get_content() for form in ("plain", "html"))
        alternatives = " ".join(re.findall('alt="([^"]*)"', html))
        for words in (mail["Subject"], plain, html_to_text(html), alternatives):
            assert english(words, *games, *typed, *board_labels()) == [], words


def board_labels():
    return [label for size in (3, 4) for label in board.labels(RULES.modifiers, size).values()]


BAD_REQUESTS = [
    ("GET", "/nowhere", {}),
    ("PUT", "/games", {}),
    ("GET", "/games?page=0", {}),
    ("GET", "/games?page=x&scope=x", {}),
    ("GET", "/games/GAME?turn=99", {}),
    ("GET", "/games/GAME/record", {}),
    ("POST", "/games", {}),
    ("POST", "/games", {"invite": 1}),
    ("POST", "/games", {"invite": []}),
    ("POST", "/games", {"invite": ["bot:x"]}),
    ("POST", "/games", {"invite": ["x"]}),
    ("POST", "/games", {"invite": ["bob"], "turn_time": "x"}),
    ("POST", "/games", {"invite": ["bob"], "advice": "x"}),
    ("POST", "/games", {"invite": ["bob"], "rules": "x = 1"}),
    ("POST", "/games", {"invite": ["bob"], "x": 1}),
    ("POST", "/games/GAME/orders", {"orders": "x"}),
    ("POST", "/games/GAME/orders", {"orders": "take", "version": 1}),
    ("POST", "/games/GAME/orders", {"orders": "take"}),
    ("POST", "/games/GAME/plan", {"orders": "take", "guard": True}),
    ("POST", "/games/GAME/rematch", {}),
    ("POST", "/games/GAME/talk", {"text": "x" * 999}),
    ("POST", "/games/GAME/substitute", {"who": "x@"}),
    ("PATCH", "/me", {"name": "x,y"}),
    ("PATCH", "/me", {"name": "x" * 999}),
    ("PATCH", "/me", {"mail": "x"}),
    ("PATCH", "/me", {"quiet": "x"}),
    ("PATCH", "/me", {"timezone": "x"}),
    ("PUT", "/me/vacation", {"duration": "99d"}),
]


def test_no_refusal_of_the_api_holds_english(club):
    game = club.game("ann", "bob")
    fields = [*NewGame.model_fields, *Profile.model_fields, "page scope mine open public text"]
    fields.append("Europe/Budapest")
    for member in (club.mover(game), club.waiter(game), club.stranger):
        for method, path, body in BAD_REQUESTS:
            problem = member.call(method, path.replace("GAME", game), **body).json
            assert english(problem["detail"], game, *fields, *LEVELS, *RULE_KEYS) == [], problem


@pytest.mark.parametrize("status", ["Status: 5.1.1", "Diagnostic-Code: smtp; no such user"])
def test_the_reason_for_a_mark_holds_no_english(club, status):
    post = Post(club)
    post.deliver(bounce(post.turn_mail, "failed").replace(b"Status: 5.1.1", status.encode()))
    for path in ("/me", "/games"):
        assert english(reason := post.mover.ok("GET", path)["bounce"]) == []
        assert ("5.1.1" in reason) == ("5.1.1" in status)


def sentences_in_refusals():
    """Each place where a refusal is given a string. Its last argument must be a phrase."""
    errors = (refusals.Refusal, *refusals.Refusal.__subclasses__(), refusals.BadValue, Unreadable)
    kinds = {error.__name__ for error in errors} - {"DamagedLog"}  # Its cause is for the host.
    for file in Path(expacity_server.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text())):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in kinds:
                yield (
                    file.name,
                    call.lineno,
                    isinstance(call.args[-1], ast.Constant | ast.JoinedStr),
                )


def test_no_refusal_anywhere_is_given_a_sentence():
    found = list(sentences_in_refusals())
    assert len(found) > 50
    assert [place for *place, is_sentence in found if is_sentence] == []
