"""What each kind of mail says, and that what it offers works."""

import re
from io import BytesIO

import pytest
from PIL import Image, ImageColor

from expacity_engine import board
from expacity_server.mail.picture import draw_city
from expacity_server.times import DAY
from tests.server.mail.post import after, html, text


@pytest.fixture
def game(club, post):
    return club.game("ann", "bob")


def code_in(mail):
    return re.search(r"expacity (?:login --code|confirm) (\w+)", text(mail))[1]


def test_a_turn_mail_is_enough_to_decide_on(club, post, game):
    first, second = club.mover(game), club.waiter(game)
    second.ok("PATCH", "/me", timezone="Europe/Budapest")
    for _ in range(3):
        club.mover(game).take_turn(game)
    mail, view = post.last(second, "turn"), second.view(game)
    events = second.ok("GET", f"/games/{game}/events")["events"]
    *older, latest = (event["text"] for event in events if event["type"] == "zoned")
    cards = [card["id"] for card in view["you"]["contracts"] + view["goals"]]
    for part in (text(mail), html(mail)):
        for wanted in (latest, *cards, *view["you"]["hand"], view["commitment"], first.name):
            assert wanted in part
        assert view["fingerprint"] in part
        assert "Thu 07 Jan 2027 13:00 CET" in part
        assert not any(re.search(rf"{each}\b", part) for each in older)
    assert board.plain(view, 72) in text(mail)
    assert second.play(game, after("Suggested", mail)[0], dry_run=True).status_code == 200


def test_no_mail_shows_a_rivals_contracts(club, post, game):
    while not club.waiter(game).view(game)["you"]["contracts"]:
        club.mover(game).take_turn(game)
    mail = post.last(club.mover(game), "turn")
    for card in club.waiter(game).view(game)["you"]["contracts"]:
        assert not re.search(rf"(?<![\w-]){card['id']}(?![\w-])", text(mail))


def test_the_headers_name_the_mail_and_keep_a_game_in_one_thread(club, post, game):
    mover = club.mover(game)
    turn = post.last(mover, "turn")
    receipt = post.reply(turn, "board")
    secret = club.mails(kind="turn")[0].secret
    assert turn["Reply-To"] == f"expacity+{secret}@localhost"
    assert turn["Message-ID"] == f"<{secret}@localhost>" == receipt["In-Reply-To"]
    assert receipt["References"].split() == [turn["References"], turn["Message-ID"]]
    assert turn["Auto-Submitted"] == "auto-generated"
    assert receipt["Auto-Submitted"] == "auto-replied"
    assert turn["Date"].datetime.timestamp() == club.now
    assert turn["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link = dict(turn.raw_items())["List-Unsubscribe"].strip("<>")
    club.app.test_client().post(link, data={"List-Unsubscribe": "One-Click"})
    assert mover.ok("GET", "/me")["mail"] == "off"


def test_the_link_to_the_suggestion_plays_it(club, post, game):
    mover = club.mover(game)
    mail = post.last(mover, "turn")
    assert post.follow(mail, *after("Send the suggestion", mail)) == "receipt"
    assert club.match(game).table.turn == 2
    assert "Your turn is played" in text(post.last(mover, "receipt"))


def test_with_advice_off_nothing_is_suggested(club, post):
    mail = post.last(club.mover(club.game("ann", "bob", advice=False)), "turn")
    assert "suggest" not in (text(mail) + html(mail)).lower()


def test_without_an_inbox_nobody_is_told_to_reply(club, post, game):
    club.restart(inbox_url=None)
    club.member("ann").ok("POST", "/games", invite=["zed@example.org"])
    turn, invitation = post.send()
    assert not re.search("reply|mailto", text(turn) + text(invitation) + html(turn))
    assert after("In a shell", turn)[0].startswith("expacity play 'zone ")


def test_a_receipt_shows_the_draw_and_links_to_each_choice(club, post, game):
    mover = club.mover(game)
    receipt = post.reply(post.last(mover, "turn"), mover.plain_turn(game).rpartition(";")[0])
    one, two = mover.view(game)["you"]["offer"]
    assert f"No. 1, {one}" in text(receipt)
    assert f"No. 2, {two}" in text(receipt)
    post.follow(receipt, after(f"Choose {two}", receipt)[0])
    assert two in mover.view(game)["you"]["hand"]
    assert club.match(game).table.turn == 2


def test_a_refusal_names_the_order_and_says_what_stands(club, post, game):
    mover = club.mover(game)
    orders = mover.plain_turn(game).replace("keep 1", "build N9")
    refusal = post.reply(post.last(mover, "turn"), orders)
    assert after("Refused", refusal)[0].startswith("build N9: ")
    assert "3 orders stand" in text(refusal)


def test_a_preview_reveals_no_draw_and_can_be_sent(club, post, game):
    mover = club.mover(game)
    preview = post.reply(post.last(mover, "turn"), f"preview\n{mover.plain_turn(game)}")
    assert "took 3 blocks" in text(preview)
    assert not re.search("drew|YOUR DRAW", text(preview))
    post.follow(preview, *after("Send these orders", preview))
    assert club.match(game).table.turn == 2


def test_hint_and_help_get_more_than_a_turn_mail_has(club, post, game):
    answer = post.reply(post.last(club.mover(game), "turn"), "hint\nhelp")
    assert len(after("Or else", answer)) == 2
    assert after("To stop your clocks", answer) == ["vacation 7d"]


def test_talk_comes_once_and_stays_text(club, post, game):
    first, second = club.mover(game), club.waiter(game)
    first.ok("POST", f"/games/{game}/talk", text="<b>good luck</b>")
    first.take_turn(game)
    assert "&lt;b&gt;good luck&lt;/b&gt;" in html(post.last(second, "turn"))
    second.take_turn(game)
    first.ok("POST", f"/games/{game}/talk", text="well played")
    first.take_turn(game)
    assert re.findall("“(.*)”", text(post.last(second, "turn"))) == ["well played"]


def test_a_turn_mail_says_why_a_plan_was_dropped(club, post, game):
    waiter = club.waiter(game)
    waiter.ok("POST", f"/games/{game}/plan", orders="zone R N9; take 3; end; keep 1")
    club.mover(game).take_turn(game)
    assert "Your plan no longer fitted" in text(post.last(waiter, "turn"))


def test_the_late_are_reminded_and_then_told_what_was_played(club, post, game):
    mover = club.mover(game)
    post.send()
    club.wait("60h")
    assert "Deadline: Thu 07 Jan 2027 12:00 UTC" in text(post.last(mover, "reminder"))
    club.wait("12h")
    assert re.search(f"{mover.name} zoned .* adviser", text(post.last(mover, "timeout")))


def test_an_open_keep_is_no_missed_turn(club, post, game):
    mover = club.mover(game)
    mover.play(game, mover.plain_turn(game).rpartition(";")[0])
    club.wait("1h")
    assert re.search(f"no missed turn.*{mover.name} kept", text(post.last(mover, "kept")), re.S)


def test_a_result_breaks_the_scores_down(club, post):
    game, ann = club.game("ann", "bot:easy"), club.member("ann")
    club.finish(game)
    mail, view = post.last(ann, "result"), ann.view(game)
    for player in view["players"]:
        sums = "{buildings} from buildings + {contracts} from contracts + {goals} from goals"
        assert f"{player['score']} points: {sums.format(**player['points'])}" in text(mail)
    assert view["fingerprint"] in text(mail)


def test_notices_and_a_cancelled_game_are_told(club, post):
    ann = club.member("ann")
    game = ann.ok("POST", "/games", invite=[club.member("bob").name])["id"]
    assert "You have declined" in text(post.reply(*post.send(), "decline"))
    assert "bob has declined" in text(post.last(ann, "notice"))
    ann.ok("POST", f"/games/{game}/cancel")
    assert "its creator called it off" in text(post.last(ann, "result"))


def test_a_stranger_can_join_by_mail_or_sign_in_from_an_invitation(club, post):
    game = club.member("ann").ok("POST", "/games", invite=["zed@example.org"])["id"]
    (mail,) = post.send()
    assert "ann invites you" in text(mail)
    assert club.stranger.ok("POST", "/tokens", code=code_in(mail))["token"]
    post.follow(mail, *after("Accept by mail", mail))
    assert club.match(game).table.status == "running"


def test_an_invitation_names_the_house_rules(club, post):
    ann = club.member("ann")
    ann.ok("POST", "/games", invite=["cy@example.org"], rules="short", height_cap="city")
    ann.ok("POST", "/games", invite=["di@example.org"])
    own, usual = map(text, post.send())
    for term in "rule set “short”", "anyone’s roofs":
        assert term in own
        assert term not in usual


def test_an_invitation_is_repeated_once(club, post):
    club.member("ann").ok("POST", "/games", invite=[club.member("bob").name])
    post.send()
    club.wait("3d")
    assert after("To accept, reply", post.last(club.member("bob"), "reminder")) == ["join"]


def test_a_substitute_is_shown_the_city_but_no_hand(club, post, game):
    club.member("ann").ok("POST", f"/games/{game}/substitute", who=club.member("cy").name)
    said = text(post.last(club.member("cy"), "invitation"))
    assert "ann invites you to take over" in said
    assert "THE CITY" in said
    assert "YOUR HAND" not in said


def test_only_the_latest_new_address_gets_a_code(club, post):
    ann = club.member("ann")
    ann.ok("PATCH", "/me", email="typo@example.org")
    ann.ok("PATCH", "/me", email="new@example.org")
    (mail,) = post.send()
    club.stranger.ok("POST", "/confirm", code=code_in(mail))
    assert mail["To"] == ann.ok("GET", "/me")["email"] == "new@example.org"


def test_a_sign_in_code_lasts_from_its_sending(club, post):
    club.stranger.ok("POST", "/sign-in", who=club.member("ann").name)
    club.now += DAY
    assert club.stranger.ok("POST", "/tokens", code=code_in(*post.send()))["token"]


def test_an_alias_is_confirmed_from_the_address_on_file(club, post, game):
    mover = club.mover(game)
    warning = post.reply(post.last(mover, "turn"), "board", sender="other@example.org")
    assert warning["To"] == mover.email
    club.stranger.ok("POST", "/confirm", code=code_in(warning))
    assert mover.ok("GET", "/me")["aliases"] == ["other@example.org"]


def test_a_digest_is_one_mail_that_plays_each_game(club, post):
    ann = club.member("ann")
    ann.ok("PATCH", "/me", mail="digest")
    stale, *games = (club.game("ann", "bot:easy") for _ in range(3))
    club.tick()
    ann.ok("POST", f"/games/{stale}/orders", orders=ann.plain_turn(stale))
    assert post.send() == []
    club.now += DAY
    (digest,) = post.send()
    assert digest["X-Expacity-Kind"] == "digest"
    assert stale not in text(digest)
    assert all(club.match(game).game.deadline == club.now + 3 * DAY for game in games)
    assert post.reply(digest, "take")["X-Expacity-Kind"] == "refusal"
    links = after("Send the suggestion", digest)
    assert [post.follow(digest, link) for link in links] == ["receipt", "receipt"]
    assert all(club.match(game).mover.bot for game in games)


def test_the_picture_is_inside_the_mail_and_shows_the_owners_colour(club, post, game):
    builder = club.mover(game)
    while not any(tile["roofed"] for tile in builder.view(game)["tiles"]):
        builder = club.mover(game)
        builder.take_turn(game)
    mail = post.last(club.mover(game), "turn")
    (part,) = (part for part in mail.walk() if part.get_content_type() == "image/png")
    assert re.findall('src="(.*?)"', html(mail)) == [f"cid:{part['Content-ID'][1:-1]}"]
    assert "HALL" in html(mail)  # For those who see no pictures.
    colours = {rgb for _, rgb in Image.open(BytesIO(part.get_content())).convert("RGB").getcolors()}
    assert ImageColor.getrgb(board.COLOURS[builder.view(game)["you"]["seat"]]) in colours


@pytest.mark.parametrize("length", [1, 15, 200])
def test_a_city_of_any_length_makes_a_picture_of_bounded_size(club, game, length):
    view = club.member("ann").view(game)
    lot = {"tile": "residential", "owner": "ann", "floors": 12, "roofed": False}
    view["tiles"] += [lot | {"at": f"N{n}E{n}"} for n in range(1, length + 1)]
    assert max(Image.open(BytesIO(draw_city(view).png)).size) < 2600


def test_help_that_was_asked_for_stands_above_the_position(club, post):
    game = club.game("ann", "bob", advice=False)
    mail = post.reply(post.last(club.mover(game), "turn"), "help")
    assert "here is what you can write" in mail["Subject"]
    assert text(mail).index("WHAT TO TYPE") < text(mail).index("YOUR HAND")
