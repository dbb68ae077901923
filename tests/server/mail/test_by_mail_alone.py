"""Everything by mail, as real mails: what a player sends, and what then reaches them."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from expacity_engine import Unreadable
from expacity_engine.rulebook import rules_page, shipped_toml, standard_rules
from expacity_server import limits
from expacity_server.inbox import answers
from expacity_server.inbox.receiving import receive
from expacity_server.mail import info_mail
from expacity_server.mail.channel import MailChannel
from tests.server.inbox.correspondence import FORWARDERS
from tests.server.inbox.reading import asked
from tests.server.mail.post import after, clock_runs, html, html_to_text, text
from tests.server.operations.tools import sql
from tests.support.replies import PLAIN_QUOTES, compose, wrapped


def write(post, sender, typed, **headers):
    """Send a mail, and give all that goes out for it."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    receive(post.club.host, compose(typed, headers={"From": sender} | named).as_bytes())
    return post.send()


def addressed(mail):
    return {"From": mail["To"], "To": mail["Reply-To"]}


def reply(post, mail, typed):
    sent = write(post, mail["To"], typed, To=mail["Reply-To"])
    return [each for each in sent if each["To"] == mail["To"]]


def tap(post, mail, link):
    parts = urlsplit(link)
    [typed] = parse_qs(parts.query)["body"]
    sent = write(post, mail["To"], typed, To=unquote(parts.path))
    return [each for each in sent if each["To"] == mail["To"]]


def kinds(mails):
    return [mail["X-Expacity-Kind"] for mail in mails]


def words(mail):
    return text(mail).replace("\N{COMBINING GRAPHEME JOINER}", "")


def first_mover(club, name, *others, **options):
    """Chance picks who starts, so deal until this player does."""
    while club.mover(game := club.game(name, *others, **options)).name != name:
        for each in (name, *others):
            club.member(each).ok("POST", f"/games/{game}/cancel")
    return game


@pytest.fixture
def table(club, post):
    game = club.game("ann", "bob")
    mover = club.mover(game)
    return game, mover, post.last(mover, "turn")


def stored(club, kind="receipt"):
    return club.mails(kind=kind)[-1]


def zoned(club, game):
    return len(club.member("ann").view(game)["tiles"]) - 1


def test_suggested_plays_what_the_mail_said_even_if_the_adviser_would_now_differ(club, post, table):
    game, mover, turn = table
    assert sql(club.host, "SELECT suggested FROM reply_secret WHERE suggested IS NOT NULL") == [
        tuple(after("Suggested", turn))
    ]
    sql(club.host, f"UPDATE reply_secret SET suggested = '{(orders := mover.plain_turn(game))}'")
    receive(club.host, compose("suggested", headers=addressed(turn)).as_bytes())
    assert (stored(club).notice.played, club.match(game).table.turn) == (orders, 2)
    post.send()
    assert "earlier reply" in words(reply(post, turn, "suggested")[0])


def test_a_reply_that_overtakes_the_senders_record_plays_the_same(club, post, monkeypatch):
    game, send, played = club.game("ann", "bob"), MailChannel.send, []

    def answered_at_once(channel, draft):
        send(channel, draft)
        if not played and (mail := post.smtp.messages[-1])["X-Expacity-Kind"] == "turn":
            receive(club.host, compose("suggested", headers=addressed(mail)).as_bytes())
            played.extend([stored(club).notice.played, *after("Suggested", mail)])

    monkeypatch.setattr(MailChannel, "send", answered_at_once)
    post.send()
    assert (played[0], club.match(game).table.turn) == (played[1], 2)


def test_a_mail_with_no_suggestion_on_file_gets_the_position_and_a_new_one(club, post, table):
    game, _, turn = table
    sql(club.host, "UPDATE reply_secret SET suggested = NULL")  # As the release left it.
    [refusal] = reply(post, turn, "suggested")
    assert ("no suggestion" in words(refusal), zoned(club, game)) == (True, 0)
    assert kinds(reply(post, refusal, "suggested")) == ["receipt"]


def test_a_suggestion_for_an_earlier_turn_is_stale(club, post, table):
    game, _, turn = table
    for _ in range(2):
        club.mover(game).take_turn(game)
    post.send()
    assert "not about this turn" in words(reply(post, turn, "suggested")[0])
    assert zoned(club, game) == 2


@pytest.mark.parametrize(
    ("typed", "kind"), [("preview\nsuggested", "receipt"), ("suggested\ntake 3", "refusal")]
)
def test_suggested_with_a_preview_or_with_orders_plays_nothing(club, post, table, typed, kind):
    game, _, turn = table
    [answer] = reply(post, turn, typed)
    assert (kinds([answer]), zoned(club, game)) == ([kind], 0)
    assert after("Previewed", answer) == after("Suggested", turn) * (kind == "receipt")


def test_each_part_of_a_digest_has_its_own_suggestion(club, post):
    club.member("ann").ok("PATCH", "/me", mail="digest")
    games = [club.game("ann", "bot:easy") for _ in range(2)]
    club.tick()
    club.wait("1d")
    digest = post.last(club.member("ann"), "digest")
    [refusal] = reply(post, digest, "suggested")
    assert all(game in text(refusal) for game in games)
    links = re.findall(r"mailto:(\S+)\?subject=Expacity%20([a-z0-9-]+)", text(digest))
    addresses = {game: address for address, game in links}
    for (game, address), orders in zip(addresses.items(), after("Suggested", digest), strict=True):
        mail = compose("suggested", headers={"To": unquote(address)})
        receive(club.host, mail.as_bytes())
        assert (stored(club).game_id, stored(club).notice.played) == (game, orders)


def test_new_takes_the_options_and_cards_of_the_answered_game(club, post):
    rules = shipped_toml().replace('name = "standard"', 'name = "ours"')
    game = club.game("ann", "bob", turn_time="2h", advice=False, on_timeout="wait", rules=rules)
    mover, waiter = club.mover(game), club.waiter(game)
    typed = f"new {waiter.name} cy@example.org bot:easy"
    [receipt] = reply(post, post.last(mover, "turn"), typed)
    new = mover.view(receipt["X-Expacity-Game"])
    assert [seat["name"] for seat in new["seats"]] == [mover.name, waiter.name, "cy", "bot:easy"]
    assert (new["options"], new["options"]["rules"]) == (mover.view(game)["options"], "ours")
    assert post.smtp.to("cy@example.org", "invitation")


@pytest.mark.parametrize(
    ("who", "why"), [("zed", "nobody here"), ("bot bot bot bot", "2 to 4"), ("bot", "the limit")]
)
def test_new_is_refused_as_at_the_api(club, post, table, who, why):
    _, mover, turn = table
    if why == "the limit":
        club.restart(rate_limits="on")
        mover.ok("POST", "/games", invite=["bot"])
        sql(club.host, f"UPDATE rate_counter SET spent = {limits.NEW_GAMES.most}")
        post.send()
    before = mover.ok("GET", "/games")
    assert why in words(reply(post, turn, f"new {who}")[0])
    assert mover.ok("GET", "/games") == before


def test_rules_and_cards_are_those_of_the_shell(post, table):
    [answer] = reply(post, table[2], "rules\ncards")
    letters = re.sub(r"[\W_]", "", words(answer)).lower()
    lines = (line for line in rules_page().splitlines() if not line.startswith("| Building"))
    assert [line for line in lines if re.sub(r"[\W_]", "", line).lower() not in letters] == []
    box = standard_rules()
    for card in (*box.modifiers, *box.goals, *box.contracts):
        assert f"\n{card} (" in words(answer)


def largest_rules():
    need = '{verb="complete",type="office",count=12,height=12,next_to="m0",sides=2,shape="line"}'
    ids = (f"end-{n:020}" for n in range(150))
    cards = (f'{{id="{each}",points=99,needs=[{need},{need},{need}]}}' for each in ids)
    tiles = (f'{{id="m{n}",tiles=1,residential=9,commercial=-9}}' for n in range(24))
    lists = f"contracts=[{','.join(cards)}]\nmodifiers=[{','.join(tiles)}]"
    return f'name="end; resign"\n{lists}\n[pieces]\ngoals=0'


def test_all_topics_together_are_not_clipped_and_ask_for_nothing_when_quoted(club, post):
    for _ in range(info_mail.MAX_GAMES):
        club.member("end").ok("POST", "/games", invite=[club.member("say").name])
    sql(club.host, "UPDATE delivery SET status = 'dropped'")
    game = first_mover(club, "say", "end", rules=largest_rules())
    turn = post.last(club.mover(game), "turn")
    [answer] = reply(post, turn, "games\nrules\ncards\nhelp")
    assert re.search(r"\d+ more do not fit", text(answer))
    assert "Only 20 are listed" in text(answer)
    assert len(html(answer).encode()) < 100_000
    [overview] = write(post, turn["To"], "Hello")
    for mail in (answer, overview):
        for quote in ("marked, then wrapped", "marks dropped"):
            assert asked(PLAIN_QUOTES[quote](text(mail), 60)) == []
        lines = {*text(mail).splitlines(), *html_to_text(html(mail)).splitlines()}
        lines = {line for line in lines if "Suggested:" not in line}  # Pasted, it is meant to play.
        pieces = (wrapped(line[:600], width) for line in lines for width in (33, 72))
        assert [piece for piece in pieces if asks(piece)] == []


def asks(typed):
    try:
        return asked(typed)
    except Unreadable:
        return []


def test_a_name_is_chosen_and_a_game_muted_by_reply(club, post, table):
    game, mover, turn = table
    [receipt] = reply(post, turn, "set name Zoe\nset receipts off\nmute")
    me = mover.ok("GET", "/me")
    assert (me["name"], me["receipts"], mover.view(game)["muted"]) == ("Zoe", False, True)
    assert "Your name is now Zoe." in words(receipt)
    reply(post, turn, "unmute")
    assert not mover.view(game)["muted"]
    assert "is taken" in words(reply(post, turn, f"set name {club.waiter(game).name}")[0])


def test_a_receipt_quotes_what_was_said_and_noted_and_keeps_none_of_it(club, post, table):
    game, mover, turn = table
    [receipt] = reply(post, turn, f"say Fine tower\nnote Mind the bar\n{mover.plain_turn(game)}")
    assert "You said “Fine tower”" in words(receipt)
    assert "You noted “Mind the bar”" in words(receipt)
    assert not re.search("tower|bar|zone", str(stored(club).facts))


def test_a_fresh_mail_changes_nothing_and_leads_to_each_game_that_waits(club, post):
    ann = club.member("ann")
    ann.ok("PATCH", "/me", mail="off")  # So there is no earlier mail to answer.
    game = club.game("ann", "bot:easy")
    club.tick()
    offer = club.member("bob").ok("POST", "/games", invite=["ann", "anyone"])["id"]
    before = ann.view(game)
    [info] = write(post, ann.email, f"{ann.plain_turn(game)}\nset name eve")
    assert (kinds([info]), ann.view(game)) == (["info"], before)
    assert "nothing in it was played" in words(info)

    [position] = tap(post, info, *after("Play in this game", info))
    assert kinds(reply(post, position, "suggested")) == ["receipt"]
    assert ann.view(game)["turn"] == before["turn"] + 1
    tap(post, info, *after("Accept", info))
    assert club.match(offer).seats[1].state == "joined"
    [listed] = reply(post, info, "games")
    assert len(after("See this game", listed)) == 2
    assert len(club.mails(kind="info", status="dropped")) == 2


@pytest.mark.parametrize(("typed", "kind"), [("board", "receipt"), ("take 3", "refusal")])
def test_a_plain_reply_to_the_list_gets_the_one_game_that_waits(club, post, table, typed, kind):
    game, mover, _ = table
    [position] = reply(post, *write(post, mover.email, "Hello"), typed)
    assert (kinds([position]), position["X-Expacity-Game"]) == ([kind], game)
    assert kinds(reply(post, position, mover.plain_turn(game))) == ["receipt"]


def test_new_in_reply_to_the_list_takes_the_defaults(club, post):
    club.game("ann", "bob", turn_time="2h")
    post.send()
    [answer] = reply(post, *write(post, "ann@example.org", "Hello"), "new bot:easy")
    assert club.member("ann").view(answer["X-Expacity-Game"])["options"]["turn_time"] == "3d"


def test_a_fresh_mail_is_answered_once_and_at_the_address_on_file(club, post):
    club.member("ann")
    sql(club.host, "INSERT INTO alias SELECT id, 'ann@work.example' FROM player")
    for sender in ("Ann@example.org", "ann+x@example.org", "ann@work.example"):
        [info] = write(post, sender, "Hi", Message_ID="<1@x>", Reply_To="eve@example.org")
        assert info["To"] == "ann@example.org"
        assert write(post, sender, "Hi", Message_ID="<1@x>") == []


def test_no_fresh_mail_is_answered_that_a_machine_or_a_stranger_wrote(club, post):
    club.member("ann").ok("POST", "/games", invite=["guest@example.org"])
    club.member("host")
    club.restart(mail_from="host@example.org")
    post.send()
    for sender in ("eve@example.org", "guest@example.org", "host@example.org", "ann@x.example"):
        assert write(post, sender, "Hello") == []
    marks = [b"Auto-Submitted: auto-replied\n", b"Return-Path: <>\n", b"Precedence: bulk\n"]
    for mark in (*marks, FORWARDERS["list"]):
        receive(club.host, mark + compose("Hello").as_bytes())
    assert post.send() == []
    assert kinds(write(post, "ann@example.org", "Hello")) == ["info"]


def test_fresh_mail_is_capped_with_limits_off_and_the_last_answer_says_so(club, post):
    club.member("ann")
    given = [write(post, "ann@example.org", "Hi") for _ in range(answers.OVERVIEWS.most + 1)]
    assert [["last answer" in text(mail) for mail in each] for each in given[-3:]] == [
        [False],
        [True],
        [],
    ]
    assert reply(post, given[-2][0], "games")
    club.wait("1d")
    assert write(post, "ann@example.org", "Hi")


def until_turn_mail(attempt):
    """Chance picks who starts. Whoever does, one mail comes back."""
    for _ in range(40):
        [mail] = attempt()
        if kinds([mail]) == ["turn"]:
            return mail
    raise AssertionError("no turn mail stood for a receipt")


def test_whoever_joins_and_moves_first_gets_one_mail_and_its_delivery_starts_the_clock(club, post):
    def join():
        game = club.member("ann").ok("POST", "/games", invite=[club.member("bob").name])["id"]
        invitation = post.last(club.member("bob"), "invitation")
        receive(club.host, compose("join\nsay Hello", headers=addressed(invitation)).as_bytes())
        assert not clock_runs(club, game)
        return [mail for mail in post.send() if mail["To"] == invitation["To"]]

    turn = until_turn_mail(join)
    assert f"You have joined {turn['X-Expacity-Game']}." in words(turn)
    assert "You said “Hello”" in words(turn)
    assert clock_runs(club, turn["X-Expacity-Game"])
    assert "Hello" not in str(stored(club, "turn").facts)


def test_a_new_game_in_which_one_moves_first_costs_one_mail(post, table):
    turn = until_turn_mail(lambda: reply(post, table[2], "new bot:easy"))
    assert f"You have created {turn['X-Expacity-Game']}." in words(turn)


def test_taking_over_the_seat_that_is_to_move_costs_one_mail(club, post, table):
    game, mover, _ = table
    mover.ok("POST", f"/games/{game}/substitute", who=club.member("cy").name)
    assert kinds(reply(post, post.last(club.member("cy"), "invitation"), "join")) == ["turn"]


@pytest.mark.parametrize(
    ("typed", "setting", "expected"),
    [
        ("back", {}, ["turn"]),
        ("back\nhelp", {}, ["receipt", "turn"]),
        ("back\nmute", {}, ["receipt"]),
        ("back\nset mail off", {}, ["receipt"]),
        ("back", {"mail": "digest"}, ["receipt"]),
        ("back", {"quiet": "11:00-13:00"}, ["receipt"]),
    ],
)
def test_a_turn_mail_stands_for_a_receipt_only_if_nothing_is_lost_or_late(
    club, post, table, typed, setting, expected
):
    _, mover, turn = table
    mover.ok("PATCH", "/me", **setting or {"mail": "each"})
    sql(club.host, "UPDATE seat SET bot = 'easy', missed = 3")
    assert kinds(reply(post, turn, typed)) == expected


def test_without_receipts_the_next_turn_mail_tells_a_clean_turns_draw(club, post, table):
    game, mover, turn = table
    mover.ok("PATCH", "/me", receipts=False)
    assert reply(post, turn, mover.plain_turn(game)) == []
    club.mover(game).take_turn(game)
    told = words(post.last(mover, "turn"))
    assert re.search(r"ended the turn and drew \S+ and \S+.*kept", told, re.DOTALL)


@pytest.mark.parametrize("typed", ["{half}", "{whole}; take", "say Hi\n{whole}", "take", "board"])
def test_without_receipts_anything_else_is_answered(post, table, typed):
    game, mover, turn = table
    mover.ok("PATCH", "/me", receipts=False)
    whole = mover.plain_turn(game)
    assert len(reply(post, turn, typed.format(whole=whole, half=whole.rpartition(";")[0]))) == 1
