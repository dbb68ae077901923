"""The page does only what was meant, and says what became of it. JavaScript is off."""

import re
from itertools import product

import pytest

from tests.support.hamlet import HAMLET, pass_turn, turn_at
from tests.support.leagues import invite
from tests.support.tabs import Tab


def tap(tab, order):
    form = tab.page.get_element_by_id("move")
    return tab.post(form.action, **dict(form.fields) | {"tap": order})


def go_away(club, game, name):
    while not next(s for s in club.match(game).seats if s.name == name).bot:
        if club.mover(game).name == name:
            club.send_mail()
            club.wait("3d")
            club.wait("1d")
        else:
            pass_turn(club, game)


def test_taps_are_played_with_the_first_draw_and_not_before(club, game, tab):
    before = club.waiter(game).view(game), club.mover(game).view(game)
    for order in ("zone residential S1", "undo", "zone residential N1", "build N1", "take 2"):
        tap(tab, order)
    assert (club.waiter(game).view(game), club.mover(game).view(game)) == before
    assert Tab.signed_in(club, club.mover(game).name).open(tab.path).find("//*[@id='tap-roof-N1']")
    tab.press("Roof N1")
    assert club.match(game).table.version == before[0]["version"] + 4


def test_typed_orders_and_hints_follow_what_was_tapped(club, game, tab):
    tap(tab, "zone residential N1").press("Hint").press("Preview").press("Play these orders")
    assert list(club.match(game).table.city) == ["0", "N1"]
    assert club.match(game).table.turn == 2


def test_what_is_tried_gives_way_to_a_move_from_elsewhere(club, game, tab):
    tap(tab, "zone residential N1")
    club.mover(game).play(game, "zone R S1")
    assert "played nothing" in tab.press("Take a block").alert
    assert tab.page.get_element_by_id("so-far").text == "zone residential S1"


def test_what_is_played_is_told_apart_from_what_is_tried_or_previewed(tab):
    tap(tab.press("Play", orders="zone R N1"), "take")
    assert "Of these, you are only trying take." in tab.text
    assert "end your turn." not in tab.press("Preview", orders="take 2").find(
        "string(//*[@id='previewed'])"
    )
    assert "That would end your turn." in tab.press("Preview", orders="take 2; end").text


def test_a_mistyped_new_address_can_be_taken_back(club, ann):
    ann.open("/settings").press("Save", email="amm@example.org").press("Stay with ann@example.org")
    assert club.member("ann").ok("GET", "/me")["pending_email"] is None


def test_a_form_that_is_sent_twice_takes_one_block(game, tab):
    form = tap(tab, "zone residential N1").page.get_element_by_id("move")
    for _ in range(2):
        tab.post(form.action, **dict(form.fields) | {"tap": "take"})
    assert "2 actions left" in tab.text


def test_a_tried_tile_says_what_it_changes_and_a_lot_why_it_takes_no_block(club, game):
    rival = club.mover(game)
    rival.play(game, "zone R N1; build N1; take 2; end; keep 1")
    tab = tap(Tab.from_mail(club, club.mover(game).name, game), "zone residential N2")
    assert f"For {rival.name}, N1 gets −1 a floor: 1 floor scores 0, not 1." in tab.text
    assert "a rival has built on that lot" in tab.find("//*[@id='at-N1']/@aria-label")[0]
    assert "Unseen tiles (in the bag, or held by a rival)21 R" in tab.text


def test_a_plan_that_was_dropped_is_explained_until_the_next_move(club, game):
    planner = club.waiter(game)
    planner.ok("PATCH", "/me", mail="off")
    planner.ok("POST", f"/games/{game}/plan", orders=turn_at("N1"))
    club.mover(game).play(game, turn_at("N1"))
    tab = Tab.from_mail(club, planner.name, game)
    assert re.search("plan no longer fitted.*already lies there", tab.text)
    assert "no longer fitted" not in tab.press("Play", orders="zone R S1").text


def test_an_offer_of_the_seat_is_shown_until_it_is_taken_back(club, game, tab):
    club.member("cy")
    tab.press("Offer", who="cy").open(f"/games/{game}")
    assert "Your seat is offered to cy" in tab.find("string(//*[contains(@class, 'dock')])")
    assert "no longer on offer" in tab.press("Take it back").text
    assert club.member("cy").call("POST", f"/games/{game}/join").status_code >= 400


@pytest.mark.parametrize(
    ("button", "reason"),
    [
        ("End the game", "its only remaining player asked for that"),
        ("Resign and end the game", "no player is left"),
    ],
)
def test_leaving_a_game_of_bots_warns_that_it_ends(club, button, reason):
    tab = Tab.from_mail(club, "ann", club.game("ann", "bot:easy"))
    assert tab.text.count("this ends the game at once") == 2
    assert reason in tab.press(button).text


def test_a_wish_to_cancel_that_has_come_to_end_the_game_asks_again(club, game):
    tab = Tab.from_mail(club, "ann", game)
    go_away(club, game, "bob")
    assert "would end the game, so nothing was done" in tab.press("Yes, ask them").alert
    tab.press("End the game")
    assert "while the rest were away" in Tab.from_mail(club, "bob", game).text


def test_my_games_names_a_stand_in_a_resignation_and_a_vacation(club, ann):
    game = club.game("ann", "bob", "cy", "di", rules=HAMLET, public=True)
    go_away(club, game, "bob")
    club.member("cy").ok("POST", f"/games/{game}/resign")
    Tab.signed_in(club, "di").open("/settings").press("Start now")
    ann.open("/games")
    for shown in r"bob \d+ \(away, a bot stands in", r"cy 0 \(resigned", r"di 0 \(on vacation":
        assert re.search(shown, ann.text)
    assert club.member("eve").ok("GET", "/games?scope=public")["games"][0]["absences"] == {}


def test_a_rematch_that_has_started_is_a_link_and_no_second_game(club, game, ann):
    club.finish(game)
    stale = Tab.signed_in(club, "ann").open(f"/games/{game}")
    again = ann.open(f"/games/{game}").press("Rematch").path
    club.member("bob").ok("POST", f"/games/{game}/rematch")
    assert ann.open(f"/games/{game}").find("//a[contains(., 'Go to the rematch')]/@href") == [again]
    assert stale.press("Rematch").path == again


def test_resigning_taking_over_and_erasing_a_remark_say_that_they_happened(club, game, tab):
    club.member("cy")
    assert "Your remark is erased." in tab.press("Say", remark="oops").press("Yes, erase").text
    assert "The offer is made." in tab.press("Offer", who="cy").text
    tab = Tab.from_mail(club, "cy", game)
    assert "The seat is yours." in tab.press("Take over").text
    assert "You have resigned from" in tab.press("Resign for good").text


@pytest.mark.parametrize("field", ["name", "email"])
def test_a_blank_setting_is_refused_and_an_unchanged_one_is_not_saved(ann, field):
    ann.open("/settings").press("Save", **{field: " "})
    assert "cannot be blank" in ann.alert
    assert "Nothing has changed." in ann.open("/settings").press("Save").text


def test_the_address_of_every_form_can_be_opened_again(club, game, ann):
    forms = [rule.rule for rule in club.app.url_map.iter_rules() if "POST" in rule.methods]
    paths = [re.sub("<any.*>", "resign", path).replace("<game>", game) for path in forms]
    league = invite(club, "bob", "cy", organiser="ann")
    for path in (each.replace("/leagues/<league>", league) for each in paths):
        if not path.startswith("/api") and "<secret>" not in path:
            assert ann.open(path).status == 200, path
    assert club.match(game).table.status == "running"


def test_no_page_shows_a_name_or_a_sentence_of_the_code(club, game, ann):
    internal = re.compile(
        r"expacity_\w|__|Value error|Input should|[a-z]Error\b|pydantic|\bNone\b\W"
    )
    pages = [ann.open(path).text for path in ("/docs", "/games?page=x", "/games?scope=x")]
    pages.append(ann.open(f"/games/{game}/history?turn=x").text)
    for path in ("/new", "/settings", f"/games/{game}"):
        for form in ann.open(path).page.forms:
            if typed := form.xpath(".//textarea/@name | .//select/@name | .//label/input/@name"):
                for name, value in product(typed, ("", "[", "9" * 500)):
                    ann.post(form.action, **dict(form.fields) | {name: value})
                    assert ann.status < 500
                    pages.append(ann.alert)
    assert [found for page in pages for found in internal.findall(page)] == []
