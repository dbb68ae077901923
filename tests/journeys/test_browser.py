"""People play in a real browser, against a real server, starting from the mail's link."""

import pytest

from tests.support.browser import DESKTOP, PHONE, Device, link_in
from tests.support.hamlet import HAMLET, turn_at


def small_game(site, smtp):
    """The link of the player who is to move, and a way to give orders for either player."""
    tokens = {name: site.add_player(name) for name in ("ann", "bob")}
    game = site.call(tokens["ann"], "POST", "/games", invite=["bob"], rules=HAMLET).json()["id"]
    first = site.call(tokens["bob"], "POST", f"/games/{game}/join").json()["to_move"]

    def play(orders=None):
        view = site.call(tokens["ann"], "GET", f"/games/{game}").json()
        if orders:
            token = tokens[view["to_move"]]
            view = site.call(token, "POST", f"/games/{game}/orders", orders=orders).json()["view"]
        return view

    return link_in(smtp.wait_for(f"{first}@example.org", "turn"), "link"), play


def city(device):
    return device.page.locator("#city").bounding_box()


def tap_a_turn(device, seen):
    """Lay a tile, build where that is lit, and roof and claim whatever can be."""
    device.tap("[data-tile]")
    device.order(".cell.lit")
    while device.has(".dock.due"):
        if device.has(".dock button[value^=keep]"):
            step, control = "keep", ".dock button[value^=keep]"
        elif device.has(".cell[data-orders^=roof]"):
            device.tap(".cell[data-orders^=roof]")
            step, control = "roof", "dialog[open] .primary"
        elif device.has(".cell.lit") and not device.has("#tap-take-3[value]"):
            step, control = "build", ".cell.lit"
        else:
            controls = "[id^=tap-claim]", "#tap-take[value]", "#tap-end"
            control = next(filter(device.has, controls))
            step = device.page.locator(control).first.get_attribute("value").split()[0]
        if step not in seen:
            device.audit()
        seen.add(step)
        device.order(control)


def test_a_phone_and_a_desktop_play_a_whole_game_by_tapping(browser, site, smtp):
    ann = Device(browser, **DESKTOP, color_scheme="light")
    ann.page.goto(site.url)
    ann.page.fill("[name=name]", "ann")
    ann.page.fill("[name=email]", "ann@example.org")
    ann.tap("button:text('Sign up')")
    ann.tap("a:text('New game')")
    for seat, who in enumerate(("bob@example.org", "bot:easy", "bot:easy"), 1):
        ann.page.fill(f"[name=invite{seat}]", who)
    ann.tap("button:text('Create the game')")

    bob = Device(browser, **PHONE, color_scheme="dark")
    link = link_in(smtp.wait_for("bob@example.org", "invitation"), "link")
    bob.page.goto(link)
    bob.audit()
    bob.order("button:text('Join')")

    ann.page.wait_for_selector("#game.running")
    names = ann.page.locator(".players .who").all_inner_texts()
    people = sorted(
        (ann, bob), key=lambda d: [n[:3] for n in names].index("ann" if d is ann else "bob")
    )
    seen = {ann: set(), bob: set()}
    for _ in range(15):
        for device in people:
            device.show_tab(True)
            tap_a_turn(device, seen[device])
            device.show_tab(False)

    for device in people:
        device.show_tab(True)
        device.page.wait_for_selector("#game.finished")
        assert device.page.inner_text("#prompt").endswith(" won")
        assert device.page.locator(".cell").count() == 61
        assert seen[device] >= {"take", "build", "roof", "keep", "end"}
        device.audit()
        device.tap("a:text('History')")
        device.tap("#earlier")
        device.page.wait_for_selector("#prompt:text('Turn 59 of 60')")
        device.audit()
        assert device.faults == []
    bob.tap("#zoom-fit")
    assert city(bob)["width"] <= 360
    assert link.rpartition("/")[2] not in site.log.read_text()


def test_a_turn_can_be_played_by_keyboard_alone(browser, site, smtp):
    link, play = small_game(site, smtp)
    device = Device(browser, **DESKTOP)
    page = device.page
    page.goto(link)

    def reach(selector, key="Tab"):
        for _ in range(40):
            if device.has(f"{selector}:focus"):
                return page.keyboard.press("Enter")
            page.keyboard.press(key)
        pytest.fail(f"{key} never reaches {selector}")

    reach("[data-tile]")
    reach("#at-S1", "ArrowDown")
    page.wait_for_selector("#tap-take-3")
    page.keyboard.press("Enter")
    page.wait_for_selector("#tap-take-2")
    reach("#tap-take-2")
    page.wait_for_selector("#tap-end:enabled")
    reach("#tap-end")
    page.wait_for_selector("button[value^=keep]")
    reach("button[value^=keep]")
    page.wait_for_selector("#announcer:has-text('It is')")
    assert (
        page.inner_text("#so-far") == "zone residential S1; build S1; take 2; end; keep residential"
    )
    assert (play()["turn"], device.faults) == (2, [])


def test_a_rivals_move_appears_by_itself_and_spares_what_is_being_typed(browser, site, smtp):
    link, play = small_game(site, smtp)
    play(turn_at("N1"))
    device = Device(browser, **PHONE)
    device.page.goto(link)
    device.tap("#talk summary")
    device.page.fill("#remark", "half a sent")
    play(turn_at("S1"))
    device.page.wait_for_selector(".dock.due")
    device.page.keyboard.type("ence")
    assert device.page.input_value("#remark") == "half a sentence"
    assert device.page.title().startswith("Your turn")


def test_a_stale_tab_is_told_so_and_a_lost_connection_loses_nothing(browser, site, smtp):
    link, play = small_game(site, smtp)
    play("zone R N1")
    device = Device(browser, **PHONE)
    device.page.route("**/pulse", lambda route: route.abort())
    device.page.goto(link)
    version = play("take")["version"]
    device.order("#tap-take")
    assert "played nothing" in device.page.inner_text("[role=alert]")
    device.page.context.set_offline(True)
    device.tap("#tap-take")
    device.page.wait_for_selector("[role=alert]:has-text('No answer came')")
    device.page.context.set_offline(False)
    device.order("button:text('Try again')")
    assert device.page.inner_text("#so-far") == "zone residential N1; take; take"
    assert play()["version"] == version


def test_fingers_pinch_the_city_and_a_drag_pans_it_without_playing(browser, site, smtp):
    link, play = small_game(site, smtp)
    version = play("zone R N1")["version"]
    phone, desktop = Device(browser, **PHONE), Device(browser, **DESKTOP)
    phone.page.goto(link)
    before, screen = city(phone)["width"], phone.page.context.new_cdp_session(phone.page)
    for kind, gap in [("touchStart", 30), *(("touchMove", gap) for gap in range(40, 120, 10))]:
        fingers = [{"x": 180 + side * gap, "y": 330} for side in (-1, 1)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert city(phone)["width"] > 1.5 * before

    desktop.page.goto(link)
    desktop.tap("#zoom-in")
    desktop.page.hover("#at-N1.lit")
    lot, top = desktop.page.locator("#at-N1").bounding_box(), city(desktop)["y"]
    desktop.page.mouse.down()
    desktop.page.mouse.move(lot["x"] + 50, lot["y"] + lot["height"] / 2 - 80, steps=5)
    desktop.page.mouse.up()
    assert city(desktop)["y"] < top - 50
    desktop.order("#tap-take")
    assert desktop.page.inner_text("#so-far") == "zone residential N1; take"
    assert play()["version"] == version


def test_the_text_box_works_with_javascript_off(browser, site, smtp):
    link, play = small_game(site, smtp)
    page = Device(browser, **PHONE, java_script_enabled=False).page
    page.goto(link)
    page.fill("#orders", turn_at("N1"))
    page.click("#typing .primary")
    page.wait_for_selector("#so-far")
    assert play()["turn"] == 2


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_pages_around_a_game_suit_a_phone_and_a_screen_reader(browser, site, smtp, theme):
    small_game(site, smtp)
    device = Device(browser, **PHONE, color_scheme=theme)
    device.page.goto(site.url)
    device.audit()
    device.page.fill("[name=who]", "ann")
    device.tap("button:text('Mail me a link')")
    device.page.wait_for_selector(".message.good")
    device.page.goto(link_in(smtp.wait_for("ann@example.org", "login"), "sign-in"))
    device.audit()
    device.tap("button:text('Sign in')")
    device.page.wait_for_url("**/games")
    game = device.page.get_attribute(".games a", "href")
    for path in ("/games", game, "/new", "/settings", "/rules", "/docs"):
        device.page.goto(site.url + path)
        device.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        device.audit()
    assert device.faults == []
