"""The page keeps what you did, and does only what you meant: at phone size, on a slow line."""

import re
import threading
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from expacity_server.people import links
from tests.support.browser import PHONE, Device, chromium, firefox
from tests.support.hamlet import HAMLET, pass_turn, turn_at
from tests.support.tabs import mint
from tests.support.wire import Wire

DELAY = 0.1
LONG_NAMES = ("Maximiliane Wolkenstein", "WWWWWWWWWWWWWWWWWWWWWWWW", "Alexandra", "Bartholomew")
ROOF = "zone R N1; build N1; take 2; roof N1"


@pytest.fixture(scope="module", params=[chromium, firefox], ids=lambda launch: launch.__name__)
def browser(request, require):
    with request.param(require) as launched:
        yield launched


class Line:
    """The club behind a delay. While it `hangs`, a form is carried out and never answered."""

    def __init__(self, club):
        self.club, self.hangs, self.mended = club, False, threading.Event()
        self.arrived = threading.Event()

    def __call__(self, environ, start_response):
        hangs = self.hangs and environ["REQUEST_METHOD"] == "POST"
        answer = self.club.app(environ, start_response)
        if hangs:
            self.arrived.set()
            self.mended.wait()
        time.sleep(0 if "/static/" in environ["PATH_INFO"] else DELAY)
        return answer


@pytest.fixture
def line(club):
    with closing(Wire(club)) as wire:
        wire.app = slow = Line(club)
        slow.url = wire.url
        yield slow
        slow.mended.set()


@pytest.fixture
def game(club):
    return club.game("ann", "bob", rules=HAMLET, public=True)


@pytest.fixture
def phone(browser, club, line):
    """Opens a game as a player, by default the one who is to move."""
    devices = []

    def open_game(game, name=None, *, fake_clock=False):
        devices.append(device := Device(browser, **PHONE))
        if fake_clock:
            device.page.clock.install()
        device.page.goto(line.url + mint(club, name or club.mover(game).name, links.game, game))
        return device

    yield open_game
    for device in devices:
        device.page.context.close()


def rival_talks(club, game, device, words="your move"):
    club.waiter(game).ok("POST", f"/games/{game}/talk", text=words)
    device.show_tab(True)
    device.page.locator(f"#remarks :text('{words}')").wait_for(state="attached")


def test_a_tile_that_is_tried_and_taken_back_is_seen_by_nobody(club, game, phone):
    device, before = phone(game), club.stranger.view(game)
    device.tap("[data-tile]")
    device.order("#at-N1")
    device.page.reload()
    assert device.page.inner_text("#so-far") == "zone residential N1"
    assert club.stranger.view(game) == before
    device.order("#tap-undo")
    device.tap("[data-tile]")
    for control in ("#at-S1", "#tap-take-3", "#tap-end"):
        device.order(control)
    events = club.stranger.ok("GET", f"/games/{game}/events?after={before['version']}")["events"]
    assert [event["type"] for event in events] == ["zoned", "took", "ended"]
    assert events[0]["at"] == "S1"


@pytest.mark.parametrize(
    ("orders", "control", "phase"),
    [("take", "#tap-take", "completion"), ("take 2", "#tap-end", "planning")],
)
def test_a_second_tap_does_nothing_however_late_it_comes(club, game, phone, orders, control, phase):
    club.mover(game).play(game, f"zone R N1; build N1; {orders}")
    device = phone(game)
    point, shown = device.middle_of(control), device.page.inner_text("#prompt")
    device.tap_at(point)
    device.tap_at(point)
    device.page.locator(f"#prompt:not(:text-is('{shown}'))").wait_for()
    under = "([x, y]) => document.elementFromPoint(x, y).closest('button').id"
    assert "#" + device.page.evaluate(under, point) == control
    assert device.page.is_disabled(control)
    device.tap_at(point)
    assert device.page.get_attribute("#game", "aria-busy") != "true"
    assert (club.match(game).table.phase == "planning") == (phase == "planning")


def test_a_roof_asks_from_its_button_too_and_so_does_ending_without_a_claim(club, phone):
    game = club.game("ann", "bob", rules=re.sub(", count = .", "", HAMLET))
    club.mover(game).play(game, "zone R N1; build N1; take 2")
    device = phone(game)
    device.tap("#tap-roof-N1")
    assert device.page.inner_text("dialog[open] h2") == "Roof N1 for 1 point?"
    assert not club.match(game).table.city["N1"].roofed
    device.order("dialog[open] .primary")
    device.order(".pick")
    device.tap("#tap-end")
    assert "You have not claimed" in device.page.inner_text("dialog[open]")


def test_a_second_tap_on_a_place_does_not_build_on_the_tile_just_laid(club, game, phone):
    device = phone(game, fake_clock=True)
    device.page.clock.pause_at(time.time() + 60)
    device.tap("[data-tile]")
    point = device.middle_of("#at-N1")
    device.tap_at(point)
    device.page.locator("#at-N1.lit:not(.free-place)").wait_for()
    device.tap_at(point)
    device.page.clock.run_for(1000)
    device.order("#tap-take")
    assert device.page.inner_text("#so-far") == "zone residential N1; take"
    device.order("#at-N1")


def test_all_that_is_in_hand_stays_while_a_rival_talks(club, game, phone):
    device = phone(game)
    page = device.page
    for card in ("#planning", "#leaving"):
        device.tap(f"{card} > summary")
    page.check("[name=guard]")
    page.fill("#substitute", "cy@exam")

    device.tap("#ask-hint")
    assert device.shows("#hints")
    assert page.inner_text("#announcer").strip().startswith("zone residential")
    rival_talks(club, game, device, "one")
    assert device.has("#hints")

    page.fill("#orders", "zone R N7")
    device.tap("#typed .primary")
    assert device.shows("[role=alert]")
    assert device.shows("#orders")
    assert "share an edge" in page.inner_text("#announcer")
    rival_talks(club, game, device, "two")
    club.waiter(game).ok("POST", f"/games/{game}/cancel")
    page.locator(":text('asked to cancel')").wait_for()
    assert "share an edge" in page.inner_text("[role=alert]")
    assert page.input_value("#orders") == "zone R N7"

    page.fill("#orders", ROOF)
    device.tap("[name=dry_run]")
    assert device.shows("#previewed")
    rival_talks(club, game, device, "three")
    assert "roofed N1" in page.inner_text("#previewed")
    assert page.is_checked("[name=guard]")
    assert page.input_value("#substitute") == "cy@exam"


def test_a_plan_that_is_being_written_outlasts_the_rivals_move(club, game, phone):
    device = phone(game, club.waiter(game).name)
    device.tap("#planning > summary")
    device.page.fill("#plan", "zone R")
    device.page.check("[name=guard]")
    device.tap("button:text('Store the plan')")
    assert device.shows("[role=alert]")
    club.mover(game).play(game, "zone R N1")
    device.page.locator("#at-N1:not(.free-place)").wait_for()
    assert (device.page.input_value("#plan"), device.has("[role=alert]")) == ("zone R", True)
    assert device.page.is_checked("[name=guard]")


def test_what_is_typed_outlasts_a_reload(game, phone):
    device = phone(game)
    device.tap("#noting summary")
    device.page.fill("#note", "not saved yet")
    device.page.reload()
    assert device.page.input_value("#note") == "not saved yet"
    assert device.page.is_visible("#note")


def test_a_lot_says_why_it_takes_no_block_without_being_covered(club, game, phone):
    club.mover(game).play(game, "zone R N1; build N1")
    device = phone(game)
    device.tap("#at-N1")
    assert "at most one block a turn" in device.page.inner_text("#caption")
    lot, caption = (device.page.locator(it).bounding_box() for it in ("#at-N1", "#caption"))
    assert caption["y"] >= lot["y"] + lot["height"]


def test_the_text_outlasts_a_preview_and_an_edit_is_what_plays(club, game, phone):
    device = phone(game)
    device.page.fill("#orders", turn_at("N1"))
    device.tap("[name=dry_run]")
    device.tap("[name=leave]")
    device.page.locator("#typing").wait_for()
    assert device.page.input_value("#orders") == turn_at("N1")
    device.tap("[name=dry_run]")
    device.page.locator("#previewed").wait_for()
    device.page.fill("#orders", turn_at("S1"))
    device.order("button:text('Play these orders')")
    assert list(club.match(game).table.city) == ["0", "S1"]


def test_a_request_that_hangs_shows_and_can_be_sent_again_to_no_harm(club, game, phone, line):
    device = phone(game, fake_clock=True)
    device.tap("#talk summary")
    device.page.fill("#remark", "hello")
    line.hangs = True
    device.tap("button:text('Say')")
    assert line.arrived.wait(60)
    device.page.clock.run_for(1000)
    assert device.shows("#waiting:text('Waiting for the server')")
    device.page.clock.run_for(10_000)
    assert device.shows("[role=alert]:has-text('No answer came')")
    assert device.page.input_value("#remark") == "hello"
    line.hangs = False
    device.tap("button:text('Try again')")
    expect(device.page.locator("#remark")).to_have_value("", timeout=60_000)
    assert [it["text"] for it in club.mover(game).ok("GET", f"/games/{game}/talk")["talk"]] == [
        "hello"
    ]


def test_a_note_that_is_saved_from_two_devices_keeps_both(club, game, phone):
    one, two = phone(game), phone(game)
    for device, text in ((one, "from the phone"), (two, "from the laptop")):
        device.tap("#noting summary")
        device.page.fill("#note", text)
    for device in (one, two):
        device.tap("button:text('Save the note')")
        assert device.shows(".message.good")
    assert two.page.input_value("#note") == "from the laptop\nfrom the phone"
    assert "gained elsewhere" in two.page.inner_text(".message.good")


def test_quick_taps_in_the_history_add_up(club, game, phone):
    for _ in range(6):
        pass_turn(club, game)
    device, fifth = phone(game), club.mover(game).name
    device.page.goto(f"{device.page.url}/history?turn=0")
    point = device.middle_of("#later")
    for _ in range(5):
        device.tap_at(point)
    device.page.locator(f"#prompt:text-is('Turn 5 of 7: {fifth}')").wait_for()
    assert device.page.inner_text(".players .moving .who").startswith(fifth)
    assert device.page.url.endswith("turn=5")


def test_an_arrow_leads_to_a_lit_place_beyond_the_maps_edge(club, game, phone):
    for east in range(1, 11):
        club.mover(game).play(game, turn_at(f"E{east}"))
    device = phone(game)
    assert not device.has(".beyond:visible")
    device.tap("[data-tile]")
    for _ in range(10):
        if device.page.is_visible("#beyond-west"):
            device.tap("#beyond-west")
    assert device.shows("#at-W1")
    assert device.page.is_visible("#beyond-east")


@pytest.mark.parametrize("text_size", ["100%", "200%"])
def test_long_names_and_large_text_fit_the_screen(club, phone, line, text_size):
    ann = club.member("ann")
    people = [club.member(f"player{number}") for number in range(3)]
    game = club.game("ann", *(each.name for each in people), rules=HAMLET)
    for member, name in zip([ann, *people], LONG_NAMES, strict=True):
        member.ok("PATCH", "/me", name=name)
        club.members[name] = member
        member.ok("POST", f"/games/{game}/talk", text="x" * 80)

    def check(device, path=""):
        device.page.goto(line.url + (path or f"/games/{game}"))
        device.page.evaluate("size => document.documentElement.style.fontSize = size", text_size)
        device.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert device.page.evaluate("document.documentElement.scrollWidth") <= 360, path

    device = phone(game, club.match(game).mover.name)
    for orders in ("zone R N1", "build N1; take 2", "roof N1", "keep 1; end"):
        club.mover(game).play(game, orders)
        check(device)
    club.finish(game)
    check(device)
    for total in device.page.locator(".dock td:first-of-type").all():
        box, frame = total.bounding_box(), device.page.locator(".dock .scroll").bounding_box()
        assert box["x"] + box["width"] <= frame["x"] + frame["width"]
    assert device.page.inner_text(".dock th.number") == "Total"
    device.page.goto(line.url + mint(club, LONG_NAMES[1], links.sign_in))
    device.tap("button:text('Sign in')")
    device.page.wait_for_url("**/games")
    for path in (f"/games/{game}/history", "/games", "/new", "/settings", "/rules"):
        check(device, path)
