"""A game's page, with JavaScript off."""

import pytest

from expacity_server.games import creation
from expacity_server.games.match import Match
from tests.support.hamlet import HAMLET, pass_turn, turn_at
from tests.support.tabs import Tab

ROOF = "zone R N1; build N1; take 2; roof N1"
TWO_KINDS = HAMLET.replace("24, commercial = 0", "12, commercial = 12")


def so_far(tab):
    return tab.page.get_element_by_id("so-far").text


def test_the_text_box_plays_a_whole_turn(club, game, tab):
    tab.press("Play", orders="zone R N1\r\ntake 3\r\nend\r\nkeep 1")
    assert club.match(game).table.turn == 2
    assert so_far(tab) == "zone residential N1; take 3; end; keep residential"


def test_the_page_offers_exactly_the_legal_orders(club, game, tab):
    mover = club.mover(game)
    for order in ("zone R N1", "take", "build N1", "take", "roof N1", "keep 1", "claim all", "end"):
        on_places = ";".join(tab.find("//@data-orders")).split(";")
        offered = {*on_places, *tab.find("//button[@name='tap']/@value")} - {"", "take 2", "take 3"}
        assert offered == set(mover.ok("GET", f"/games/{game}/legal")["orders"])
        tab.press("Play", orders=order)


def test_undo_works_until_a_draw_and_the_page_warns_of_it(tab):
    tab.press("Play", orders="zone R N1; take").press("Undo")
    assert so_far(tab) == "zone residential N1"
    tab.press("Play", orders="build N1").press("Take 2")
    assert "1 × 1 floor = 1A roof draws contracts, so it cannot be taken back." in tab.text
    assert tab.press("Roof N1").find("//*[@id='tap-undo'][@disabled]")


def test_a_preview_shows_the_points_and_plays_nothing(club, game, tab):
    version = club.match(game).table.version
    tab.press("Preview", orders=f"{ROOF}; keep 1")
    assert "roofed N1 for 1 × 1 floor = 1." in tab.text
    assert (club.match(game).table.version, tab.find("//@data-orders")) == (version, [])
    assert so_far(tab.press("Play these orders")).startswith("zone residential N1; build N1")


def test_a_stale_tab_is_told_so_and_plays_nothing(club, game, tab):
    club.mover(game).play(game, "zone R N1")
    version = club.match(game).table.version
    tab.press("Play", orders="take")
    assert (tab.status, club.match(game).table.version) == (409, version)
    assert "played nothing" in tab.alert
    assert "3 actions left" in tab.text


def test_orders_without_a_version_are_refused(game, tab):
    assert tab.post(f"/games/{game}/orders", orders="zone R N1").status == 422


def test_refused_orders_stay_in_the_box(tab):
    tab.press("Play", orders="zone R N5; take 3")
    assert "share an edge" in tab.alert
    assert tab.page.get_element_by_id("orders").text == "zone R N5; take 3"


def test_a_draw_stands_when_a_later_order_fails(club, game, tab):
    tab.press("Play", orders=f"{ROOF}; take")
    assert "The first 4 orders stand" in tab.alert
    assert club.match(game).table.city["N1"].roofed


def test_contracts_show_how_near_they_are(club, game, tab):
    mover = club.mover(game)
    tab.press("Play", orders=ROOF)
    shown = tab.find("//*[@class='progress']/small/text()")
    offered = mover.view(game)["you"]["offered"]
    assert shown == ["ready" if card["claimable"] else f"1 of {card['need']}" for card in offered]
    assert len(shown) == 2


def test_a_hint_can_be_previewed_and_played(club, game, tab):
    tab.press("Hint").press("Preview").press("Play these orders")
    assert club.match(game).table.turn == 2


def test_the_pulse_changes_with_a_move_and_with_talk_that_the_viewer_may_hear(club, game, tab):
    def pulses():
        return [each.client.get(f"/games/{game}/pulse").text for each in (tab, Tab(club))]

    first = pulses()
    assert first[0] == tab.find("//@data-pulse")[0]
    club.member("bob").ok("POST", f"/games/{game}/talk", text="hello")
    second = pulses()
    assert (second[0] != first[0], second[1] != first[1]) == (True, False)
    pass_turn(club, game)
    assert set(pulses()).isdisjoint(second)


def seen_of(tab, game, page):
    return tab.open(f"/games/{game}{page}").lasting_html.replace(game, "")


def test_no_page_depends_on_what_a_rival_keeps_plans_or_notes(club, monkeypatch):
    """Two games differ only in one player's secrets, so all others must get the same bytes."""
    monkeypatch.setattr(creation.secrets, "token_hex", lambda _: "12" * 32)
    games = [club.game("ann", "bob", rules=TWO_KINDS, public=True) for _ in range(2)]
    rival, other = club.mover(games[0]), club.waiter(games[0])
    tabs = {"rival": Tab.signed_in(club, rival.name), "other": Tab.signed_in(club, other.name)}
    tabs["spectator"] = Tab(club)
    for choice, game in enumerate(games, 1):
        rival.ok(
            "POST", f"/games/{game}/orders", orders=f"{ROOF}; keep {choice}; end; keep {choice}"
        )
        rival.ok("POST", f"/games/{game}/plan", orders=f"take {choice}")
        rival.ok("PUT", f"/games/{game}/note", text=f"note {choice}")

    one, two = (rival.view(game)["you"] for game in games)
    assert one["hand"] != two["hand"]
    assert one["contracts"] != two["contracts"]

    def differs(tab, page):
        one, two = (seen_of(tab, game, page) for game in games)
        assert tab.status == 200
        return one != two

    pages = ("", "/history", "/history?turn=0", "/pulse")
    differing = {(who, page) for who, tab in tabs.items() for page in pages if differs(tab, page)}
    assert differing == {("rival", ""), ("rival", "/history")}


def test_a_spectator_sees_the_city_but_no_talk_and_cannot_play(club, game):
    club.mover(game).play(game, turn_at("N1"))
    club.member("ann").ok("POST", f"/games/{game}/talk", text="between us")
    tab = Tab(club).open(f"/games/{game}")
    assert tab.find("//*[@id='at-N1']/@aria-label") == ["N1: empty residential lot; a last move"]
    assert "between us" not in tab.text
    assert tab.post(f"/games/{game}/orders", orders="zone R S1", version="8").status == 401


def test_a_private_game_looks_like_one_that_does_not_exist(club):
    game, _ = club.game("ann", "bob"), club.member("eve")
    for tab in (Tab(club), Tab.signed_in(club, "eve")):
        for page in ("", "/history", "/pulse", "/record"):
            assert seen_of(tab, game, page) == seen_of(tab, "no-such-table", page)


def test_talk_notes_and_house_rules_stay_text(club):
    markup = "</textarea><img src=x>"
    rules = HAMLET.replace('"hamlet"', f'"{markup}"')
    tab = Tab.from_mail(club, "ann", club.game("ann", "bob", rules=rules))
    tab.press("Say", remark=markup).press("Save the note", note=markup)
    assert tab.html.count("&lt;/textarea&gt;&lt;img src=x&gt;") == 4
    assert markup not in tab.html


def test_a_line_is_added_to_the_note_and_saving_replaces_it(tab):
    tab.press("Add", line="one").press("Add", line="two")
    assert tab.page.get_element_by_id("note").text == "one\ntwo"
    assert tab.press("Add", line="x" * 2000).status == 422
    assert tab.page.get_element_by_id("note").text == "one\ntwo"
    assert tab.page.get_element_by_id("line").value == "x" * 2000
    assert tab.press("Save the note", note="three").page.get_element_by_id("note").text == "three"


def test_a_told_turn_sets_only_the_name_in_bold(club, game, tab):
    name = club.mover(game).name
    tab.press("Play", orders="zone R N1; take")
    told = tab.find("//*[@class='told']/p")[0]
    assert told.text_content() == f"{name} zoned residential at N1; took 1 block."
    assert [bold.text for bold in told] == [name]


def test_history_steps_through_turns_and_plots_each_score(club, game, tab):
    tab.press("Play", orders=f"{ROOF}; keep 1; end; keep 1")
    club.mover(game).play(game, turn_at("S1"))
    tab.open(f"/games/{game}/history?turn=1")
    assert "roofed N1" in tab.text
    assert "zoned residential at S1" not in tab.text
    assert tab.find("//*[@id='at-S1']/@aria-label") == ["S1: free place"]
    assert tab.find("//polyline[@stroke]/@points") == [
        "0.0,150.0 100.0,120.0 200.0,120.0 300.0,120.0",
        "0.0,150.0 100.0,150.0 200.0,150.0 300.0,150.0",
    ]
    assert {tab.open(f"/games/{game}/history?turn={bad}").status for bad in ("9", "-1", "x")} == {
        422
    }


def test_history_reads_the_whole_log_once(club, game, tab, monkeypatch):
    for _ in range(2):
        pass_turn(club, game)
    starts, entries = [], Match.entries

    def counted(match, after=0):
        starts.append(after)
        return entries(match, after)

    monkeypatch.setattr(Match, "entries", counted)
    assert tab.open(f"/games/{game}/history?turn=1").status == 200
    assert starts.count(0) == 1


def test_history_names_whoever_acted_in_another_players_turn(club, game, tab):
    tab.press("Play", orders="zone R N1")
    waiter = club.waiter(game)
    waiter.ok("POST", f"/games/{game}/resign")
    assert f"{waiter.name} resigned." in tab.open(f"/games/{game}/history?turn=1").text


@pytest.mark.parametrize("button", ["Yes, start", "Yes, call it off"])
def test_a_game_that_not_everyone_joined_has_its_pages(club, button):
    ann, _ = club.member("ann"), club.member("bob")
    game = ann.ok("POST", "/games", invite=["bob", "anyone", "bot:easy"])["id"]
    club.member("bob").ok("POST", f"/games/{game}/decline")
    tab = Tab.from_mail(club, "ann", game)
    assert tab.open(f"/games/{game}/history").status == 200
    assert tab.open(f"/games/{game}").press(button).status == 200
    assert tab.open(f"/games/{game}/history").status == 200
    assert ann.view(game)["status"] != "waiting"


def test_a_plan_is_stored_shown_and_dropped(club, game):
    waiter = club.waiter(game)
    tab = Tab.from_mail(club, waiter.name, game).press("Store the plan", plan=turn_at("N2"))
    assert "stored, but it would not fit" in tab.text
    assert tab.page.get_element_by_id("plan").text.startswith("zone residential N2")
    tab.press("Drop it")
    assert waiter.ok("GET", f"/games/{game}/plan")["orders"] is None


def test_a_seat_is_handed_over_and_then_resigned(club, game):
    club.member("cy")
    Tab.from_mail(club, "ann", game).press("Offer", who="cy")
    tab = Tab.from_mail(club, "cy", game).press("Take over")
    assert "cy (you)" in tab.text
    tab.press("Resign for good")
    assert club.match(game).table.players[0].resigned
    assert "Store the plan" not in tab.text


def test_turns_stay_with_who_played_them_after_a_hand_over(club, game, tab):
    first, _ = club.mover(game).name, club.member("cy")
    tab.press("Play", orders="zone R N1").press("Offer", who="cy")
    tab = Tab.from_mail(club, "cy", game).press("Take over").press("Play", orders="take")
    assert f"Before cy, {first} held that seat." in tab.text
    assert so_far(tab) == "take"
    for page in ("", "/history?turn=1"):
        tab.open(f"/games/{game}{page}")
        assert f"{first} zoned residential at N1." in tab.text
        assert "cy took 1 block." in tab.text


def test_a_finished_game_shows_its_result_and_offers_a_rematch(club, game):
    club.finish(game)
    tab = Tab.signed_in(club, "ann").open(f"/games/{game}")
    assert " and ".join(club.member("ann").view(game)["winners"]) + " won" in tab.text
    record = club.member("ann").call("GET", f"/games/{game}/record").data
    assert tab.client.get(f"/games/{game}/record").data == record
    assert "Waiting for players" in tab.press("Rematch").text


def test_a_refusal_gives_no_capital_to_a_name(tab):
    assert "ann is at this table already" in tab.press("Offer", who="ann").text
