"""The longer words of Hungarian, on a phone."""

from tests.support.browser import PHONE, Device
from tests.support.tongues import english_in

CUT_OFF = """() => [...document.querySelectorAll("button, .button, .pill, .phases li, nav a")]
    .filter((it) => it.scrollWidth > it.clientWidth + 1 && it.clientWidth)
    .map((it) => it.textContent)"""


def test_a_hungarian_browser_signs_up_and_taps_a_turn_at_360_pixels(browser, site, tmp_path):
    device = Device(browser, **PHONE, locale="hu-HU", base_url=site.url)
    page = device.page

    def check(name):
        device.audit()
        assert page.evaluate(CUT_OFF) == []
        assert page.locator("header").bounding_box()["height"] < 60
        known = page.url, "anyone standard", page.inner_text("h1")
        assert english_in(page.inner_text("body"), *known) == []
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)

    page.goto("/")
    check("front")
    page.fill("[name=name]", "Ödön")
    page.fill("[name=email]", "odon@example.org")
    device.tap("text=Regisztrálok")
    page.wait_for_url("**/games")
    for path in ("games", "rules", "leagues/new", "new"):
        page.goto(f"/{path}")
        check(path.replace("/", "-"))
    page.fill("[name=invite1]", "bot:easy")
    device.tap("text=A játszma létrehozása")
    device.tap("[data-tile]")
    check("zoning")
    device.order(".cell.lit")
    check("construction")
    device.order("#tap-take-3")
    check("completion")
    device.order("#tap-end")
    check("draw")
    device.order("button[value^=keep]")
    assert device.faults == []
