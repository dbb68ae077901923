"""Leagues, ratings and hooks on the page."""

import io

import pytest

from expacity_server.people import links
from tests.support.leagues import TINY, invite, league, play_out, rated_game
from tests.support.tabs import Tab, mint


def from_mail(club, name, path, tab=None):
    return (tab or Tab(club)).open(mint(club, name, links.league, path.rpartition("/")[2]))


def test_a_league_is_made_from_a_pasted_list_and_a_file(club, ann):
    club.member("bob")
    pasted = 'bob, "Lee, Cy" <cy@example.org>;\ndee@example.org eve@example.org\n'
    roster = io.BytesIO(b"Fay,fay@example.org\nGus,\n"), "club.csv"
    typed = {"name": "Winter", "players": pasted, "roster": roster, "playing": "on", "set": "short"}
    assert "'Gus' is left out" in ann.open("/leagues/new").press("Invite them", **typed).text
    ann.open(ann.find("//a[@class='button primary']/@href")[0])
    assert ann.find("//li//span[@class='pill']/text()") == ["joined", *["invited"] * 5]
    assert "A game of 36 turns lasts 108 days" in ann.text


def test_a_refused_league_keeps_what_was_typed(ann):
    ann.open("/leagues/new").press("Invite them", name="Winter", players="nobody-here\nx@y.org")
    assert "one to a line: nobody here is called" in ann.alert
    assert ann.find("//textarea[@name='players']/text()") == ["nobody-here\nx@y.org"]


def test_a_guest_joins_by_the_mails_link_under_a_name_of_their_choice(club):
    path = invite(club, "ann", "new@example.org")
    tab = from_mail(club, "new", path).press("Join", name="Newt")
    assert (tab.path, "You have joined." in tab.text) == (path, True)
    assert (
        tab.open("/settings").status
        == tab.open(invite(club, "new@example.org", "ann")).status
        == 401
    )


def test_a_guest_is_offered_only_the_games_that_will_open(club):
    path = league(club, "ann", "bob")
    first, second = (f"/games/{it}" for it in club.member("ann").ok("GET", path)["games"])
    tab = Tab(club).open(mint(club, "ann", links.game, first.rpartition("/")[2]))
    tab.open(*tab.find("//div[@class='heading']//a[.='League']/@href"))
    assert (first in tab.find("//a/@href"), second in tab.find("//a/@href")) == (True, False)


def test_a_page_that_is_not_there_keeps_the_menu(club, ann):
    assert "/settings" in ann.open("/leages").find("//nav//a/@href")
    assert "/settings" not in Tab(club).open("/leages").find("//nav//a/@href")


def test_the_organisers_link_manages_nothing(club):
    path = invite(club, "ann", "bob")
    tab = from_mail(club, "org", path)
    assert "Sign in to manage" in tab.text
    assert {tab.post(f"{path}/{step}").status for step in ("cancel", "start", "hooks")} == {401}


def test_a_link_to_another_address_joins_with_the_account_that_is_signed_in(club, ann):
    path = invite(club, "bob", "work@example.org")
    assert "You have joined." in from_mail(club, "work", path, ann).press("Join as ann").text
    assert club.member("bob").ok("POST", f"{path}/join")["status"] == "running"


def test_my_games_shows_an_invitation_to_a_league(club, ann):
    path = invite(club, "ann", "bob")
    assert path in ann.open("/games").find("//a/@href")
    assert "You have declined" in ann.open(path).press("Yes, decline").text


def test_the_organiser_names_a_substitute_and_starts_the_next_season(club):
    path, org = league(club, "ann", "bob"), Tab.signed_in(club, "org")
    games = club.member("org").ok("GET", path)["games"]
    club.member("bob").ok("POST", f"/games/{games[0]}/resign")
    assert "cannot be a substitute" in org.open(path).press("Ask them", who="org").alert
    assert "cy is asked to take over" in org.press("Ask them", who=club.member("cy").name).text
    assert "organiser asks you" in Tab.from_mail(club, "cy", games[0]).text
    assert "You are watching" in org.open(f"/games/{games[1]}").text
    for game in games:
        play_out(club, game, "ann")
    assert org.client.get(f"{path}/standings.csv").text.splitlines()[1].startswith("1,ann,2,2,")
    assert "Winter, season 2" in org.open(path).press("Invite them", add="cy").text


@pytest.mark.parametrize("public", [True, False])
def test_only_what_is_public_has_a_link_preview_with_the_city(club, ann, public):
    path = league(club, "ann", "bob", public=public, name='"><b>')
    game = club.member("ann").ok("GET", path)["games"][0]
    for page in (path, f"/games/{game}"):
        assert len(ann.open(page).find("//meta[@property='og:image']")) == public
        assert Tab(club).open(page).status == (200 if public else 401)
    picture = Tab(club).client.get(f"/games/{game}/city.png")
    assert picture.data.startswith(b"\x89PNG") == public
    assert ann.open(path).find("//meta[@property='og:title']/@content") == ['"><b>'] * public


def test_whoever_is_asked_to_a_rated_game_sees_so_before_joining(club):
    made = club.member("ann").ok("POST", "/games", invite=["by:link", "b@example.org"], rated=True)
    for tab in Tab(club).open(made["seats"][1]["invite_url"]), Tab.from_mail(club, "b", made["id"]):
        assert "It is rated" in tab.text
        assert "A game of 60 turns lasts 180 days" in tab.text


def test_ratings_lead_to_a_players_page_with_a_plot(club, ann):
    private = rated_game(club, "ann", "bob", winner="ann")
    outsider = Tab(club).open("/ratings")
    assert "1. ann1605?1" in outsider.text
    outsider.open(outsider.find("//tbody//a/@href")[0])
    assert len(outsider.find("//polyline/@points")[0].split()) == 2
    assert private not in outsider.html
    assert "bob" not in outsider.html
    assert private in ann.open("/players/ann").text


@pytest.mark.parametrize("where", ["/settings", "game", "league"])
def test_a_hook_is_added_tried_and_removed(club, chat, where):
    club.member("ann")
    ann = Tab.signed_in(club, "ann")
    pages = {"game": f"/games/{club.game('ann', 'bob', rules=TINY)}"}
    pages["league"] = invite(club, "bob", "cy", organiser="ann")
    ann.open(pages.get(where, where)).press("Add the hook", kind="json", url="https://a.invalid/")
    assert "hooks here go only to" in ann.alert
    assert "signing secret: whsec_" in ann.press("Add the hook", **chat.hook("json")).text
    assert "SECRET" not in ann.html
    assert "trial post is queued" in ann.press("Try it").text
    assert chat.origin not in ann.press("Remove").text


def test_a_games_link_shows_that_there_is_a_room_and_sets_none(club, chat):
    game = club.game("ann", "bob")
    club.member("ann").ok("POST", f"/games/{game}/hooks", **chat.hook("discord"))
    assert "Each turn is posted to Discord" in Tab.from_mail(club, "bob", game).text
    assert (
        Tab.from_mail(club, "ann", game).post(f"/games/{game}/hooks", **chat.hook("slack")).status
        == 401
    )


def test_a_rating_that_has_never_moved_has_its_plot(club, ann):
    play_out(club, rated_game(club, "ann", "bob"))
    assert ann.open("/players/ann").find("//polyline/@points") == ["0.0,150.0 300.0,150.0"]


def test_two_pasted_columns_are_a_name_and_its_address(club, ann):
    pasted = "Max Wolf\tmax@example.org\nida@example.org Ida Szűcs"
    ann.open("/leagues/new").press("Invite them", name="Winter", players=pasted)
    assert "Max Wolf <max@example.org>" in ann.text
    assert "Ida Szűcs <ida@example.org>" in ann.text


def test_a_games_link_opens_its_league_and_no_other(club):
    path, other = league(club, "ann", "bob"), league(club, "ann", "cy")
    game = club.member("ann").ok("GET", path)["games"][0]
    tab = Tab.from_mail(club, "ann", game).open(path)
    assert f"/games/{game}" in tab.find("//a/@href")
    assert "To open them all from here, sign in" in tab.text
    assert tab.post(f"{path}/resign").status == tab.open(other).status == 401


def test_a_member_drops_out(club, ann):
    path = league(club, "ann", "bob", "cy")
    assert ann.open(path).press("Yes, drop out").text.count("You have resigned from") == 3


def test_a_public_league_tells_one_who_is_left_out_so(club):
    path = invite(club, "ann", "bob", "cy", "dee", public=True)
    for name in ("ann", "bob"):
        club.member(name).ok("POST", f"{path}/join")
    club.member("org").ok("POST", f"{path}/replace", name="dee", who="eve@example.org")
    club.member("org").ok("POST", f"{path}/start")
    assert "It is played without you" in from_mail(club, "cy", path).text
    assert "no longer on its list" in from_mail(club, "dee", path).text
