"""The pages around a game, and what all pages have in common."""

import pytest
from flask import render_template_string
from markupsafe import Markup

from expacity_engine import board
from expacity_engine.phrase import ENGLISH, Listed, Phrase
from expacity_server.api import openapi
from expacity_server.pages.figures import lessons
from tests.support.hamlet import HAMLET, pass_turn
from tests.support.leagues import invite
from tests.support.tabs import Tab


def test_games_that_wait_for_me_come_first(club, ann):
    waiting, other = club.game("ann", "bob"), club.game("ann", "bob")
    for game, mover in ((waiting, "ann"), (other, "bob")):
        if club.mover(game).name != mover:
            pass_turn(club, game)
    assert ann.open("/games").find("//li//a/text()") == [waiting, other]
    assert ann.find("//li//span/text()") == ["Your turn", "bob to move"]


def test_a_new_game_gets_its_options(club, ann):
    options = {"turn_time": "12h", "on_timeout": "wait", "advice": None, "public": "on"}
    ann.open("/new").press("Create the game", invite1="bot:easy", rules=HAMLET, **options)
    view = club.member("ann").view(ann.path.rpartition("/")[2])
    assert view["options"] == options | {
        "advice": False,
        "public": True,
        "rated": False,
        "rules": "hamlet",
    }


def test_a_refused_form_keeps_what_was_typed(ann):
    ann.open("/new").press("Create the game", invite1="nobody-here", turn_time="2d")
    assert "Player 2: nobody here is called" in ann.alert
    assert ann.find("//input[@name='invite1' or @name='turn_time']/@value") == ["nobody-here", "2d"]


def test_the_creator_replaces_one_who_declines_and_anyone_takes_the_open_seat(club, ann):
    club.member("bob"), club.member("cy")
    game = club.member("ann").ok("POST", "/games", invite=["bob"])["id"]
    assert "not in this game" in Tab.from_mail(club, "bob", game).press("Yes, decline").text
    ann.open(f"/games/{game}").press("Invite", who="anyone")
    cy = Tab.signed_in(club, "cy").open("/games?scope=open")
    cy.open(cy.find("//li//a/@href")[0]).press("Join")
    assert club.match(game).table.status == "running"


def test_settings_are_saved_and_an_unchanged_address_gets_no_mail(club, ann):
    ann.open("/settings").press("Save", timezone="europe/budapest", autokeep="on", mail="digest")
    me = club.member("ann").ok("GET", "/me")
    assert (me["timezone"], me["autokeep"], me["mail"]) == ("Europe/Budapest", True, "digest")
    assert club.mails() == []
    assert "no time zone" in ann.press("Save", timezone="Mars").alert


def test_a_vacation_starts_and_ends(club, ann):
    assert "23 days left" in ann.open("/settings").press("Start now", days="7").text
    assert "30 days left" in ann.press("I am back").text
    assert "whole number" in ann.press("Start now", days="-1").alert


def test_erasing_the_account_needs_its_name(club, ann):
    assert ann.open("/settings").press("Erase my account", sure="yes").status == 422
    assert club.member("ann").call("GET", "/me").status_code == 200
    assert "Your account is erased" in ann.press("Erase my account", sure="Ann").text
    assert club.member("ann").call("GET", "/me").status_code == 401


def test_the_rules_page_works_its_examples_out_with_the_engine(club):
    roofs = [
        cell.roof for name in ("good", "bad") for cell in lessons(ENGLISH)[name].cells if cell.roof
    ]
    assert [roof["points"] for roof in roofs] == [9, -4]
    assert all(roof["text"] in Tab(club).open("/rules").text for roof in roofs)


def test_the_city_uses_the_symbols_of_the_terminal(club):
    tab = Tab(club).open("/")
    assert {"/R\\", "/C\\", ":C:"} <= set(tab.find("//text/text()"))
    assert set(board.COLOURS) <= set(tab.find("//@fill"))


def test_the_api_page_lists_every_route_and_its_links_lead_somewhere(club):
    tab = Tab(club).open("/docs")
    paths = openapi.document()["paths"].values()
    ids = set(tab.find("//@id"))
    assert {operation["operationId"] for path in paths for operation in path.values()} <= ids
    assert {href[1:] for href in tab.find("//a/@href[starts-with(., '#')]")} <= ids


@pytest.mark.parametrize("path", ["/", "/rules", "/settings", "/nothing-here", "/static/no.css"])
def test_pages_and_their_errors_are_html_with_strict_headers(club, path):
    response = Tab(club).open(path).response
    assert response.mimetype == "text/html"
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in response.headers["Content-Security-Policy"]
    assert response.headers["Referrer-Policy"] == "no-referrer"
    assert response.headers["Cache-Control"] == "no-store"


def test_a_phrases_fields_stay_text_on_a_page(club):
    phrase = Phrase("{name} < {text}", name=Markup("<b>ann</b>"), text=Listed(["<i>", "{name}"]))
    with club.app.test_request_context():
        shown = render_template_string("{{ phrase }}", phrase=phrase, language=ENGLISH)
    assert shown == "<b>ann</b> &lt; &lt;i&gt; and {name}"


def test_the_api_keeps_its_problem_documents(club):
    assert club.stranger.call("GET", "/nothing-here").mimetype == "application/problem+json"


@pytest.mark.parametrize("junk", ["", "\x00", "9" * 5000, "²", "{{7}}\u202e\n"])
def test_no_junk_in_any_field_makes_a_page_fail(club, ann, junk):
    game = club.game("ann", "bob")
    names = "name email who mail timezone quiet days address token sure invite1 turn_time rules"
    names += " players roster table absent add drop kind url discord slack set"
    league = invite(club, "bob", "cy", organiser="ann").rpartition("/")[2]
    fields = dict.fromkeys(f"{names} entropy version orders plan remark id note".split(), junk)
    urls, parts = club.app.url_map.bind("localhost"), {"secret": junk or "x", "step": "back"}
    parts |= {"league": league, "name": junk or "x"}
    for rule in club.app.url_map.iter_rules():
        if rule.endpoint.startswith("pages.") and rule.endpoint not in (
            "pages.static",
            "pages.sign_out",
        ):
            method = "POST" if "POST" in rule.methods else "GET"
            query = {"game": game, "turn": junk, "page": junk, **parts}
            path = urls.build(rule.endpoint, query, method)
            answer = ann.post(path, **fields).response if method == "POST" else ann.client.get(path)
            assert answer.status_code < 500, path
    tab = Tab.from_mail(club, "cy", club.game("cy", "bot:easy"))
    assert tab.press("Add", line=junk).status < 500
