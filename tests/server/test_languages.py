"""Who gets which language, and a whole game between two people who each have their own."""

import io
import re

import pytest
from PIL import Image

from expacity_engine.rulebook import standard_rules
from expacity_server.delivery import sender
from expacity_server.hooks.channel import HookChannel
from expacity_server.mail import picture
from expacity_server.people import links
from expacity_server.refusals import CannotStart
from expacity_server.settings import load_settings
from tests.server.mail.post import Post, after, html, html_to_text, text
from tests.support.club import Member
from tests.support.tabs import Tab, mint
from tests.support.tongues import english_in, hungarian_in

SHOWN = """//text()[not(ancestor::*[@lang and @lang != /html/@lang])]
    | //@aria-label | //@alt | //@placeholder | //@*[starts-with(name(), 'data-say')]"""
FOREIGN = {"hu": english_in, "en": hungarian_in}


@pytest.fixture
def post(club, smtp):
    return Post(club, smtp)


@pytest.fixture
def eva(club):
    club.member("eva").ok("PATCH", "/me", language="hu")
    return club.member("eva")


def check_mail(mail, code, *known):
    assert mail["Content-Language"] == code
    assert f'<html lang="{code}">' in html(mail)
    for words in (mail["Subject"], text(mail), html_to_text(html(mail))):
        assert FOREIGN[code](words, *known) == [], words


def check_page(tab, code, *known):
    assert tab.page.get("lang") == tab.response.headers["Content-Language"] == code
    assert FOREIGN[code](" ".join(tab.find(SHOWN)), *known) == [], tab.text


def browser(club, accepts):
    tab = Tab(club)
    tab.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = accepts
    return tab


def test_a_whole_game_by_mail_and_by_page_in_two_languages(club, post, eva):
    ann, codes = club.member("ann"), {"eva": "hu", "ann": "en"}
    game = ann.ok("POST", "/games", invite=["eva"], rules="short")["id"]
    post.caused_by(post.last(eva, "invitation"), "Szia!\nPersze, benne vagyok.\nÜdv,\nÉva")
    while (table := club.match(game).table).status == "running":
        mover = club.mover(game)
        code, mail = codes[mover.name], post.last(mover, "turn")
        if table.turn % 4 < 2:
            [orders] = after("Javaslat" if code == "hu" else "Suggested", mail)
            quoted = re.sub("(?m)^", "> ", text(mail))
            post.caused_by(mail, f"{orders}\n\n{quoted}")
        else:
            tab = Tab(club).open(re.search(r"/games/\S+/link/\w+", text(mail))[0])
            check_page(tab, code, game, "short")
            check_page(tab.post(f"/games/{game}/hint"), code, game, "short")
            orders = tab.find("//*[@class='option hint']//code/text()")[0]
            tab.press("Meglépem" if code == "hu" else "Play", orders=orders)
            check_page(tab, code, game, "short")
        assert club.match(game).table.version > table.version
    post.send()
    for member in (eva, ann):
        mails = post.smtp.to(member.email)
        assert {"turn", "receipt", "result"} <= {mail["X-Expacity-Kind"] for mail in mails}
        for mail in mails:
            check_mail(mail, codes[member.name], game)
        tab = Tab.from_mail(club, member.name, game)
        for path in (f"/games/{game}", f"/games/{game}/history?turn=20"):
            check_page(tab.open(path), codes[member.name], game, "short")
    records = [member.ok("GET", f"/games/{game}/record") for member in (eva, ann)]
    assert records[0] == records[1]


def test_text_follows_the_language_and_codes_ids_and_orders_do_not(club, eva):
    game = club.game("eva", "ann")
    while club.mover(game) is not eva:
        club.mover(game).take_turn(game)
    ann, path = club.member("ann"), f"/games/{game}"
    for route, key in ("/events", "events"), ("/cards", "contracts"):
        own, other = (it.ok("GET", path + route)[key][-1] for it in (eva, ann))
        assert english_in(own["text"]) == hungarian_in(other["text"]) == []
        assert own["text"] != other["text"]
        assert own.get("id", own.get("type")) == other.get("id", other.get("type"))
    hint = eva.ok("GET", f"{path}/hint")["hints"][0]
    assert (hint["orders"][:4], hint["typed"][:5], english_in(hint["reason"])) == (
        "zone",
        "lerak",
        [],
    )
    assert all(order.startswith("zone ") for order in eva.ok("GET", f"{path}/legal")["orders"])
    refused = eva.play(game, "épít N1")
    assert (refused.json["code"], refused.headers["Content-Language"]) == ("illegal", "hu")
    assert refused.json["detail"].startswith("épít N1: ez az építkezés fázisába tartozik")
    assert ann.call("POST", f"{path}/plan", orders="lerak R N1").json["code"] == "unreadable"
    eva.ok("POST", f"{path}/orders", orders=hint["typed"])
    plan = eva.ok("POST", f"{path}/plan", orders="lerak iroda S1 vagy S2")
    assert plan["orders"] == "zone commercial S1 or zone commercial S2"
    assert plan["typed"] == "lerak irodatelek S1 vagy lerak irodatelek S2"


@pytest.mark.parametrize(
    ("accepts", "default", "code"),
    [
        ("hu-HU,hu;q=0.9,en;q=0.8", "en", "hu"),
        ("de, hu;q=0.5, en;q=0.4", "en", "hu"),
        ("en-GB, hu;q=0.9", "hu", "en"),
        ("hu;q=0, de", "en", "en"),
        ("de", "hu", "hu"),
        ("*", "hu", "hu"),
        (";;q=x,../hu", "en", "en"),
    ],
)
def test_a_visitor_and_their_new_account_get_the_browsers_language(club, accepts, default, code):
    club.restart(language=default)
    tab = browser(club, accepts)
    for path in ("/", "/rules", "/sign-in", "/nowhere"):
        check_page(tab.open(path), code, "API")
    tab.post("/sign-up", name="kata", email="kata@example.org")
    tab.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "en" if code == "hu" else "hu"
    check_page(tab.open("/games"), code)
    made = club.stranger.call("POST", "/players", {"Accept-Language": accepts}, name="ida").json
    assert Member(club, "ida", made["token"]).ok("GET", "/me")["language"] == code


def test_the_account_comes_before_the_browser_and_a_shell_can_insist(club, eva):
    def spoken(header):
        return eva.call("GET", "/games/none", {header: "en"}).headers["Content-Language"]

    assert (spoken("Accept-Language"), spoken("Expacity-Language")) == ("hu", "en")
    assert eva.call("GET", "/me", {"Expacity-Language": "en"}).json["language"] == "hu"


def test_who_never_chose_follows_the_server(club):
    ann = club.member("ann")
    club.restart(language="magyar")
    assert ann.ok("GET", "/me")["language"] == "hu"


def test_a_language_that_we_lack_is_refused_with_those_that_we_have(club, eva, monkeypatch):
    refused = eva.call("PATCH", "/me", language="de")
    assert (refused.status_code, eva.ok("GET", "/me")["language"]) == (422, "hu")
    assert "en (English), hu (Magyar)" in refused.json["detail"]
    monkeypatch.setenv("EXPACITY_LANGUAGE", "de")
    with pytest.raises(CannotStart, match=r"EXPACITY_LANGUAGE.*en, hu"):
        load_settings()


def test_an_invitation_goes_in_its_senders_language_until_the_guest_chooses(club, post, eva):
    guest, ann = Member(club, "kata", None), club.member("ann")
    eva.ok("POST", "/games", invite=[guest.email, "ann"])
    check_mail(post.last(ann, "invitation"), "en")
    first = post.last(guest, "invitation")
    check_mail(first, "hu", first["X-Expacity-Game"])
    ann.ok("POST", "/games", invite=[guest.email])
    assert after("Magyar", post.last(guest, "invitation")) == ["set language hu"]
    [typed] = after("English", first)
    answer = post.reply(first, f"igen\n{typed}")
    check_mail(answer, "en")
    assert "You have joined" in text(answer)
    eva.ok("POST", "/games", invite=[guest.email])
    check_mail(post.last(guest, "invitation"), "en")


def test_a_reply_changes_the_language_and_its_answer_is_in_the_new_one(club, post):
    game = club.game("ann", "bob")
    mover = club.mover(game)
    answer = post.reply(post.last(mover, "turn"), "set language hu")
    check_mail(answer, "hu", game)
    for word in ("súgó\ntipp", "szabályok\nkártyák\njátszmáim", "lerak", "beállít nyugta ki"):
        check_mail(post.reply(answer, word), "hu", game, "standard city")
    mover.ok("PATCH", "/me", language="en")
    assert "Your turn is played" in text(post.reply(answer, "javasolt\nset receipts on"))


def test_whoever_cannot_read_a_page_can_change_its_language(club, eva):
    def change(tab, name):
        return tab.open(tab.find(f"//a[.='{name}']/@href")[0]).press(name)

    visitor = change(browser(club, "en").open("/rules"), "Magyar")
    assert visitor.path == "/rules"
    check_page(visitor.open("/nowhere"), "hu")
    game = club.game("eva", "ann")
    by_link = change(Tab.from_mail(club, "eva", game), "English")
    assert (by_link.path, eva.ok("GET", "/me")["language"]) == (f"/games/{game}", "en")
    saved = Tab.signed_in(club, "eva").open("/settings").press("Save", language="hu")
    assert "Elmentettük." in saved.text
    assert "Semmi sem változott." in saved.press("Mentés").text


def test_every_page_of_an_account_is_hungarian(club, eva):
    tab = Tab(club).open(mint(club, "eva", links.sign_in))
    check_page(tab, "hu")
    tab.press("Bejelentkezés").open("/new").press("A játszma létrehozása", invite1="anyone")
    [game] = eva.ok("GET", "/games")["games"]
    assert game["turn_time"] == "3d"
    league = eva.ok("POST", "/leagues", name="Tél", players=["eva", "x@example.org"])["id"]
    pages = ("games", "new", "settings", "leagues", "leagues/new", "ratings", "players/eva")
    for path in (*pages, f"games/{game['id']}", f"leagues/{league}", "language"):
        check_page(tab.open(f"/{path}"), "hu", game["id"], league, "anyone standard")


def test_a_hook_speaks_its_owners_language(club, chat, eva):
    club.restart(hook_hosts=chat.origin)
    eva.ok("POST", "/me/hooks", **chat.hook("json"))
    game = club.game("eva", "bot:easy")
    club.tick()
    while sender.send_due(club.host, HookChannel):
        pass
    said = chat.taken[-1].text
    assert said.startswith("Rajtad a sor")
    assert english_in(said, game) == []


def test_the_pictures_font_has_the_letters():
    def drawn(name):
        return b"".join(picture._tile(picture._Face("modifier", name), 100))

    names = ("o", "ö", "ő", "u", "ü", "ű", "Ő", "Ű", "", "\uffff")
    assert len(set(map(drawn, names))) == len(names)


def test_the_picture_is_in_its_readers_language(club, post, eva):
    game = club.game("eva", "bot:easy")
    club.tick()
    [part] = (it for it in post.last(eva, "turn").walk() if it.get_content_type() == "image/png")
    english = picture.draw_city(eva.view(game)).png
    assert Image.open(io.BytesIO(part.get_content())).size == Image.open(io.BytesIO(english)).size
    assert part.get_content() != english


def test_each_standard_card_has_a_name(club, eva):
    cards = eva.ok("GET", f"/games/{club.game('eva', 'ann')}/cards")
    names = [it["name"] for kind in ("modifiers", "goals", "contracts") for it in cards[kind]]
    assert len(set(names)) == len(standard_rules().ids) + len(standard_rules().goals)
    assert english_in(" ".join(names)) == []
