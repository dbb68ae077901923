"""All that a player reads on a page goes through their language."""

import re
from contextlib import closing
from pathlib import Path

import pytest

from expacity_engine.phrase import ENGLISH, Language
from expacity_engine.rulebook import standard_rules
from expacity_engine.wording.clubs import HOOK_NAMES
from expacity_server import pages
from expacity_server.games import match
from expacity_server.people import links
from tests.support.club import Club
from tests.support.hamlet import pass_turn, turn_at
from tests.support.leagues import invite, play_out
from tests.support.pseudo import PSEUDO, english_in
from tests.support.tabs import Tab, mint

BOX = standard_rules()
NAMES = [
    "Expacity",
    "API",
    "ann",
    "bob",
    "cleo",
    "anyone",
    "UTC",
    "Winter",
    "org",
    *HOOK_NAMES.values(),
]
IDS = [*BOX.modifiers, *BOX.goals, *BOX.contracts, BOX.name, "residential", "commercial"]
HAMLET_IDS = ["hamlet", "most-floors", "first-home", "foothold", "pair", "trio"]
TO_TYPE = (
    r"\w+@example\.org|'(zone|build|roof|take|keep|claim|end|undo)\b[^']*'|\b(zone|take)\b[\w ]*:"
)
"""An address, an order in quotes, and the order with which a refusal opens."""
READ = """//text()[not(ancestor::code or ancestor::textarea or ancestor::*[@lang!='qps'])]
    | //@aria-label[not(ancestor::*[@lang='en'])] | //@title | //@alt
    | //@placeholder[not(parent::*[@class='code'])]
    | //@*[starts-with(name(), 'data-say')]"""
"""All that is shown or spoken, but for things to type."""


@pytest.fixture
def club(database_url, tmp_path):
    with closing(Club(tmp_path, language=PSEUDO, database_url=database_url)) as service:
        yield service


def check(tab, shows):
    """The page has something at this XPath, and no English."""
    assert tab.find(shows), tab.text
    assert tab.page.get("lang") == PSEUDO.code
    games = re.findall(r"/(?:games|leagues)/([\w-]+)", tab.html)
    # An id counts only as a whole, so that "first-home" does not excuse "home".
    known = sorted([*NAMES, *IDS, *HAMLET_IDS, *games], key=len, reverse=True)
    text = re.sub(rf"{TO_TYPE}|\b({'|'.join(known)})\b", "", " ".join(tab.find(READ)))
    assert " ".join(english_in(text)) == ""


def play(tab, game, orders, **more):
    version = tab.find("//@data-version")[0]
    return tab.post(f"/games/{game}/orders", orders=orders, version=version, **more)


def signed_in(club, name):
    club.member(name)
    return Tab(club).post(mint(club, name, links.sign_in))


def test_a_game_that_waits_and_is_called_off(club):
    bob, cleo = club.member("bob"), club.member("cleo")
    game = club.member("ann").ok("POST", "/games", invite=["bob", "cleo", "anyone"])["id"]
    cleo.ok("POST", f"/games/{game}/decline")
    check(Tab.from_mail(club, bob.name, game), "//form[contains(@action, 'decline')]")
    tab = Tab.from_mail(club, "ann", game)
    check(tab, "//*[@id='replace-2']")
    check(tab.post(f"/games/{game}/cancel", is_warned="on"), "//main[@class='game cancelled']")


def test_each_phase_and_each_draw(game, tab):
    check(tab, "//*[@data-tile]")
    check(play(tab, game, "zone R N1"), "//*[@id='tap-take-3']")
    check(play(tab, game, "build N1; take 2"), "//dialog")
    check(play(tab, game, "roof N1"), "//*[@class='offer']")
    check(play(tab, game, "keep best"), "//*[starts-with(@id, 'tap-claim')]")
    check(play(tab, game, "claim all; undo; claim all; end"), "//button[@value='keep residential']")
    check(play(tab, game, "keep 1"), "//*[@id='so-far']")


def test_hints_and_a_preview(game, tab):
    check(tab.post(f"/games/{game}/hint"), "//*[@class='option hint']")
    previewed = play(tab, game, "zone R N1; build N1; take 2; roof N1", dry_run="on")
    check(previewed, "//section//*[@class='told']")


def test_refusals_and_notices(club, game, tab):
    check(play(tab, game, "zone R N5"), "//*[@role='alert']")
    check(play(tab, game, "zone R N1; build N1; take 2; roof N1; take"), "//*[@role='alert']")
    check(tab.post(f"/games/{game}/orders", orders="end", version="1"), "//*[@role='alert']")
    check(tab.post(f"/games/{game}/plan", plan=turn_at("N2")), "//*[@class='message good']")
    check(tab.post(f"/games/{game}/note", note="ann"), "//*[@class='message good']")
    check(signed_in(club, "ann").open("/games/none"), "//*[@role='alert']")
    check(tab.open("/nothing-here"), "//*[@role='alert']")


def test_a_rivals_turn_with_talk_a_plan_and_a_hand_over(club, game):
    mover, waiter, cleo = club.mover(game), club.waiter(game), club.member("cleo")
    mover.play(game, "zone R N1; build N1")
    waiter.ok("POST", f"/games/{game}/talk", text="ann")
    waiter.ok("POST", f"/games/{game}/plan", orders=turn_at("S1"))
    waiter.ok("POST", f"/games/{game}/cancel")
    check(Tab.from_mail(club, waiter.name, game), "//*[@class='talk']")
    mover.ok("POST", f"/games/{game}/substitute", who="cleo")
    tab = Tab.from_mail(club, cleo.name, game)
    check(tab, "//form[contains(@action, 'join')]")
    check(tab.post(f"/games/{game}/join"), "//*[@id='typing']")


def test_turns_that_were_played_for_someone(club, game):
    waiter = club.waiter(game)
    waiter.ok("POST", f"/games/{game}/plan", orders=turn_at("S1"))
    club.mover(game).play(game, turn_at("N1"))
    for _ in range(12):
        if club.mover(game) is waiter:
            club.send_mail()
            club.wait("3d")
        else:
            pass_turn(club, game)
    check(Tab.from_mail(club, waiter.name, game), "//form[contains(@action, '/back')]")
    waiter.ok("POST", f"/games/{game}/resign")
    check(Tab(club).open(f"/games/{game}"), "//*[@class='told']")
    check(Tab(club).open(f"/games/{game}/history?turn=2"), "//*[@class='told']")


def test_a_standard_game_and_its_history_for_a_player_and_a_spectator(club):
    game = club.game("ann", "bob", public=True)
    for _ in range(12):
        club.mover(game).take_turn(game)
    for tab in (Tab.from_mail(club, club.mover(game).name, game), Tab(club)):
        check(tab.open(f"/games/{game}"), "//use[starts-with(@href, '#icon-')]")
        for turn in (0, 9, 13):
            check(tab.open(f"/games/{game}/history?turn={turn}"), "//*[@class='plot']")


def test_a_finished_game(club, game, tab):
    club.finish(game)
    check(tab.open(f"/games/{game}"), "//main[@class='game finished']")
    check(tab.open(f"/games/{game}/history"), "//*[@class='plot']")
    check(signed_in(club, "ann"), "//*[@class='pill']")


def test_lists_and_settings(club, game):
    club.game("ann", "bob")
    club.member("bob").ok("POST", "/games", invite=["ann", "anyone"])
    pass_turn(club, game)
    tab = signed_in(club, "ann")
    for path in ("/games", "/games?scope=open", "/games?scope=public", "/new", "/settings"):
        check(tab.open(path), "//h1")
    check(signed_in(club, "cleo"), "//li/a[@href='/new']")
    check(tab.post("/settings/vacation", days="2"), "//*[@class='message good']")
    check(tab.post("/settings", email="anna@example.org"), "//*[@class='message good']")
    check(tab.open("/games"), "//form[@action='/games/mail-again']")


@pytest.mark.parametrize("signup", ["open", "invitation", "closed"])
def test_the_front_page(club, signup):
    club.restart(signup=signup)
    check(Tab(club).open("/"), "//*[@class='hero']")


@pytest.mark.parametrize("path", ["/rules", "/sign-in", "/sign-in/old", "/new", "/declined"])
def test_a_page_for_strangers(club, path):
    check(Tab(club).open(path), "//h1")


def test_the_pages_behind_a_mails_links(club, game):
    address = "anna@example.org"
    for link in (
        [links.sign_in],
        [links.confirm, address],
        [links.alias, "annie@example.org"],
        [links.unsubscribe],
    ):
        tab = Tab(club).open(mint(club, "ann", *link))
        check(tab, "//form")
        check(tab.post(tab.path), "//h1")
    expired = mint(club, "ann", links.game, game)
    club.now += 15 * 86400
    check(Tab(club).open(expired), "//form")


def test_the_api_page_says_that_it_is_english(club):
    check(Tab(club).open("/docs"), "//main[@lang='en']")


def test_one_process_serves_each_language_in_turn(club, game, tab, monkeypatch):
    def seen_in(language):
        monkeypatch.setattr(match, "language_of", lambda *_: language)
        return tab.open(f"/games/{game}").find("//*[@id='zoom-in']/@aria-label")[0]

    assert seen_in(ENGLISH) == "Zoom in"
    assert seen_in(PSEUDO) == PSEUDO.gettext("Zoom in")


def test_a_translation_may_hold_quotes(club, game, tab, monkeypatch):
    class Quoting(Language):
        def gettext(self, template):
            return f'"{template}"'

    monkeypatch.setattr(match, "language_of", lambda *_: Quoting())
    assert tab.open(f"/games/{game}").find("//*[@id='zoom-in']/@aria-label") == ['"Zoom in"']


def test_the_scripts_find_each_of_their_words_on_the_page(game, tab):
    scripts = "".join(js.read_text("utf-8") for js in Path(pages.__file__).parent.glob("*/*.js"))
    asked = {name.lower() for name in re.findall(r"words\(\)\.(\w+)", scripts)}
    for path in (f"/games/{game}", f"/games/{game}/history"):
        given = tab.open(path).page.get_element_by_id("game").attrib
        assert {name[5:].replace("-", "") for name in given if name[:8] == "data-say"} == asked
    assert not re.findall(r'"[A-Z]\w* \w', scripts)


def test_a_league_through_its_season_and_the_ratings(club):
    path = invite(club, "ann", "bob", "cleo", rated=True, public=True)
    tab, org = signed_in(club, "org"), club.member("org")
    check(tab.open("/leagues/new"), "//input[@type='file']")
    check(tab.open(path), "//*[@id='replacing']")
    check(signed_in(club, "ann").open(path), "//*[@id='join-form']")
    for name in ("ann", "bob", "cleo"):
        games = club.member(name).ok("POST", f"{path}/join")["games"]
    club.member("bob").ok("POST", f"/games/{games[0]}/resign")
    check(tab.open(path), "//*[@id='pace']//form")
    for game in games:
        play_out(club, game, "ann")
    assert org.ok("GET", path)["status"] == "finished"
    for page, shows in (path, "//*[@id='next']"), ("/leagues", "//li/div"), ("/ratings", "//table"):
        check(tab.open(page), shows)
    check(tab.open("/players/ann"), "//*[@class='plot']")
