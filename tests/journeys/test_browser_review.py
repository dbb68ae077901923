"""From a finished game to its review, on a phone."""

import pytest

from expacity_server.jobs import reviewing
from expacity_server.people import links
from tests.support.browser import PHONE, Device
from tests.support.hamlet import VILLAGE, pass_turn
from tests.support.tabs import mint
from tests.support.wire import Wire


@pytest.fixture
def site(club):
    """With no worker, so that the test decides when the review is made."""
    wire = Wire(club)
    club.restart(public_url=wire.url)
    wire.app = club.app
    yield wire
    wire.close()


def test_a_player_asks_for_the_review_steps_through_it_and_tries_a_turn(
    browser, site, club, tmp_path
):
    game = club.game("ann", "bob", rules=VILLAGE)
    for _ in range(6):
        pass_turn(club, game)
    club.finish(game)
    device = Device(browser, **PHONE, base_url=site.url)
    page = device.page
    page.goto(mint(club, "ann", links.game, game))
    device.tap("text=See the review")
    page.wait_for_url("**/review")
    device.audit()
    assert reviewing.make_one(club.host)
    page.wait_for_url("**/history?turn=*")
    assert device.has(".tag.played")
    assert device.has(".tag.other")
    device.audit()
    page.screenshot(path=tmp_path / "review.png", full_page=True)
    turn = int(page.input_value("#turn")) + 1
    device.tap("#later")
    page.wait_for_selector(f"#verdict >> text=Turn {turn} ")
    device.tap("text=Try it")
    assert device.shows("#trial .message.good")
    page.fill("#trial textarea", "zone R N9")
    device.tap("text=Try it")
    assert device.shows(".message.bad")
    assert page.input_value("#trial textarea") == "zone R N9"
    device.tap("#earlier")
    page.wait_for_selector(f"#verdict >> text=Turn {turn - 1} ")
    assert not device.has(".message")
    assert page.input_value("#trial textarea") != "zone R N9"
