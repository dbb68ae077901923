"""The system's Chromium or Firefox, driven by Playwright, with axe-core to check each page."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
"""From `npm install --no-save --no-package-lock axe-core`."""

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@contextmanager
def chromium(require):
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    program = require(found, "Chromium")
    require(AXE.exists(), "axe-core")
    with sync_playwright() as playwright:
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS + sandbox)


@contextmanager
def firefox(require):
    """Debian's own build, over WebDriver BiDi. It takes a phone's size, but no taps."""
    program = require(shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox")
    require(AXE.exists(), "axe-core")
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(channel="moz-firefox", executable_path=program)


def link_in(mail, kind):
    return re.search(rf"http\S+/{kind}/\w+", mail.get_body(("plain",)).get_content())[0]


class Device:
    """One person's browser. `faults` has each error in its console."""

    def __init__(self, browser, **options):
        if browser.browser_type.name == "firefox":
            options = {"viewport": options["viewport"]}
        self.page = browser.new_page(reduced_motion="reduce", **options)
        self.page.set_default_timeout(60_000)
        self.has_touch, self.faults = options.get("has_touch"), []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))

    def tap(self, selector):
        target = self.page.locator(selector).first
        target.tap() if self.has_touch else target.click()

    def order(self, selector):
        """Tap something that plays an order, and wait for the answer."""
        moves = self.page.get_attribute("#game", "data-pulse").partition(".")[0]
        self.tap(selector)
        # `wait_for_selector` would hold on to each version of the page, and slow the browser down.
        self.page.locator(f"#game:not([data-pulse^='{moves}'])").wait_for()

    def tap_at(self, point):
        """Whatever is there, with no waiting for it to be ready."""
        (self.page.touchscreen.tap if self.has_touch else self.page.mouse.click)(*point)

    def middle_of(self, selector):
        self.page.locator(selector).first.scroll_into_view_if_needed()
        box = self.page.locator(selector).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def shows(self, selector):
        """Whether all of it is on the screen, once it is there."""
        target = self.page.locator(selector).first
        target.wait_for()
        box, size = target.bounding_box(), self.page.viewport_size
        ends = box["x"] + box["width"] - size["width"], box["y"] + box["height"] - size["height"]
        return min(box["x"], box["y"]) > -1 and max(ends) < 1

    def show_tab(self, is_shown):
        """Come back to the tab, or leave it. A headless browser never hides one by itself."""
        script = """value => {
            Object.defineProperty(document, "hidden", {value, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }"""
        self.page.evaluate(script, not is_shown)

    def has(self, selector):
        return self.page.locator(selector).count() > 0

    def audit(self):
        """The page fits the screen, and axe-core finds nothing serious in it."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        serious = {
            each["id"]: [(node["html"], node["failureSummary"]) for node in each["nodes"][:3]]
            for each in found["violations"]
            if each["impact"] in ("serious", "critical")
        }
        assert not serious, (self.page.url, serious)
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width <= self.page.viewport_size["width"], self.page.url
