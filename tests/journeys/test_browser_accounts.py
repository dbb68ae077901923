"""One person ends up with one account, on phones whose connection is slow."""

import pytest
import requests

from expacity_server import limits
from tests.support.browser import PHONE, Device, link_in
from tests.support.processes import until

CLEO = "cleo@example.org"
SLOW = {"offline": False, "latency": 200, "downloadThroughput": 200e3, "uploadThroughput": 50e3}
"""Milliseconds, and bytes a second."""


class Phone(Device):
    def __init__(self, browser, site):
        super().__init__(browser, **PHONE, timezone_id="Europe/Budapest", base_url=site.url)
        network = self.page.context.new_cdp_session(self.page)
        network.send("Network.enable")
        network.send("Network.emulateNetworkConditions", SLOW)

    def open(self, url):
        self.page.goto(url)
        return self

    def sees(self, words):
        self.page.get_by_text(words).first.wait_for()
        return self

    def press(self, label, **typed):
        self._fill_in(label, typed).tap()
        return self

    def press_twice(self, label, **typed):
        """The server acts on the first tap, whose answer has not arrived at the second."""
        button, answers = self._fill_in(label, typed), []
        button.scroll_into_view_if_needed()
        box = button.bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

        def deliver(route):
            sent, jar = route.request, {c["name"]: c["value"] for c in self.page.context.cookies()}
            options = {"headers": sent.headers, "cookies": jar, "allow_redirects": False}
            answers.append(requests.post(sent.url, sent.post_data_buffer, timeout=60, **options))

        self.page.route("**/*", deliver, times=1)
        self.page.touchscreen.tap(*middle)
        while not answers:
            self.page.wait_for_timeout(20)
        assert answers[0].ok, answers[0].text
        self.page.touchscreen.tap(*middle)
        return self

    def sign_up(self, name="cleo", email=CLEO):
        return self.open("/").press("Sign up", name=name, email=email).sees("My games")

    def new_game(self):
        self.open("/new").press("Create the game", invite1="bot:easy").sees("Turn ")
        return self.page.url.rpartition("/")[2]

    def games(self):
        return sorted(self.open("/games").page.locator(".games .spread a").all_inner_texts())

    def setting(self, name):
        return self.open("/settings").page.input_value(f"[name={name}]")

    def _fill_in(self, label, typed):
        button = self.page.get_by_role("button", name=label, exact=True).first
        button.wait_for()
        self.page.wait_for_load_state()
        for name, value in typed.items():
            self.page.fill(f"[name={name}]", value)
        return button


@pytest.fixture
def phone(browser, site):
    """`phone()` is one more."""
    phones = []
    yield lambda: phones.append(Phone(browser, site)) or phones[-1]
    for each in phones:
        each.page.close()


@pytest.fixture
def link(smtp):
    """`link(kind)` is the one in the first such mail to cleo."""
    paths = {"invitation": "link", "confirm": "confirm", "login": "sign-in"}
    return lambda kind: link_in(smtp.wait_for(CLEO, kind), paths[kind])


@pytest.fixture
def ann(site):
    """`ann(path, **body)` posts to the API as another player."""
    token = site.add_player("ann")
    return lambda path, **body: site.call(token, "POST", path, **body).json()


def test_joining_by_an_invitation_before_confirming_leaves_one_account(phone, link, ann):
    cleo = phone().sign_up()
    own, invited = cleo.new_game(), ann("/games", invite=[CLEO])["id"]
    phone().open(link("invitation")).press("Join").sees("(you)").sees("Turn 1 of")
    cleo.open(link("confirm")).audit()
    cleo.press("Confirm").sees("They are now one, called cleo,")
    assert cleo.games() == sorted([own, invited])
    assert (cleo.setting("name"), cleo.setting("timezone")) == ("cleo", "Europe/Budapest")


def test_signing_up_after_joining_by_a_link_leads_to_the_first_account(phone, link, ann):
    invited = ann("/games", invite=[CLEO])["id"]
    cleo = phone().open(link("invitation")).press("Join", name="Cleo Lee").sees("Turn 1 of")
    own = cleo.sign_up().new_game()
    cleo.open(link("login")).sees("Your address has an account already, Cleo Lee")
    cleo.press("Sign in").sees("My games")
    assert (cleo.games(), cleo.setting("name")) == (sorted([own, invited]), "Cleo Lee")


def test_someone_who_never_confirmed_signs_in_elsewhere(phone, link):
    first = phone().sign_up()
    own = first.new_game()
    second = phone().open("/sign-in").press("Mail me a link", who=CLEO).sees("on its way")
    second.open(link("login")).press("Sign in").sees("My games")
    assert second.games() == [own]
    first.open("/games").sees("This page needs you to sign in")


def test_an_invitation_to_ones_other_address_offers_a_choice(phone, link, ann):
    cleo = phone().sign_up("Cleo Lee", "work@example.org")
    invited = ann("/games", invite=[CLEO])["id"]
    cleo.open(link("invitation")).sees(f"Go on as {CLEO}").audit()
    cleo.press("Join as Cleo Lee").sees("Turn 1 of")
    assert cleo.games() == [invited]


def test_an_invitation_still_opens_after_signing_up_and_confirming(phone, link, ann):
    invited = ann("/games", invite=[CLEO])["id"]
    invitation, cleo = link("invitation"), phone().sign_up()
    cleo.open(link("confirm")).press("Confirm").sees("The address is confirmed")
    phone().open(invitation).sees("ann invites you to play")
    cleo.open(invitation).press("Join").sees("Turn 1 of")
    assert cleo.games() == [invited]


def test_confirming_in_another_browser_offers_to_sign_in_there(phone, link):
    own = phone().sign_up().new_game()
    other = phone().open(link("confirm")).press("Confirm").sees("This browser is not signed in")
    other.press("Mail me a link").sees("on its way")
    assert other.open(link("login")).press("Sign in").sees("My games").games() == [own]


def test_the_sixth_mail_in_an_hour_says_when_to_try_again(phone, site):
    site.add_player("cleo")
    device = phone()
    for who in (CLEO, "nobody@example.org"):
        for _ in range(limits.SIGN_IN_CODES.most):
            assert site.call("", "POST", "/sign-in", who=who).status_code == 202
        device.open("/sign-in").press("Mail me a link", who=who).sees("try again in 60 minutes")


def test_a_stranger_who_taps_join_signs_up_and_is_back_at_the_game(phone, ann):
    game = ann("/games", invite=["anyone"], public=True)["id"]
    cleo = phone().open(f"/games/{game}").press("Join").sees("Sign in or up to join")
    cleo.audit()
    cleo.press("Sign up", name="cleo", email=CLEO).press("Join").sees("Turn 1 of")
    assert cleo.games() == [game]


def test_a_rematch_from_a_mails_link_signs_in_and_is_back_at_the_game(phone, link, ann):
    game = ann("/games", invite=[CLEO, "anyone"])["id"]
    cleo = phone().open(link("invitation")).press("Join").sees("Leave this game")
    ann(f"/games/{game}/cancel")
    cleo.press("Rematch").sees("Sign in for a rematch").press("Mail me a link", who=CLEO)
    cleo.sees("on its way").open(link("login")).press("Sign in").press("Rematch")
    assert game not in cleo.sees("Waiting for players").page.url


def test_a_second_tap_does_nothing_again_and_shows_the_success(phone, link, smtp):
    cleo = phone().open("/").press_twice("Sign up", name="cleo", email=CLEO).sees("My games")
    cleo.open(link("confirm")).press_twice("Confirm").sees("The address is confirmed for cleo")
    cleo.open("/new").press_twice("Create the game", invite1="by:link").sees("Waiting for players")
    cleo.audit()
    other = phone().open("/sign-in").press_twice("Mail me a link", who=CLEO).sees("on its way")
    other.open(link("login")).press_twice("Sign in").sees("My games")
    assert len(other.games()) == 1
    assert [mail["X-Expacity-Kind"] for mail in smtp.messages] == ["confirm", "login"]


def test_an_organiser_runs_a_league_from_a_phone(browser, site, smtp, tmp_path):
    tokens = {name: site.add_player(name) for name in ("org", "Annabella-Konstantinopol", "bob")}
    phone = Phone(browser, site).open("/sign-in").press("Mail me a link", who="org")
    phone.sees("a mail is on its way")
    phone.open(link_in(smtp.wait_for("org@example.org", "login"), "sign-in")).press("Sign in")
    phone.sees("My games").open("/leagues/new").audit()
    (roster := tmp_path / "club.csv").write_text("".join(f"{it}@example.org\n" for it in tokens))
    phone.page.set_input_files("[name=roster]", roster)
    phone.page.check("[name=rated]")
    phone.press("Invite them", name="W" * 60).sees("Before the start").audit()
    path = "/leagues/" + phone.page.url.rpartition("/")[2]
    for token in tokens.values():
        games = site.call(token, "POST", f"{path}/join").json()["games"]
    for token in tokens.values():
        site.call(token, "POST", f"/games/{games[0]}/resign")
    until(lambda: site.call(tokens["bob"], "GET", "/ratings").json()["ratings"])
    for page in (path, "/leagues", "/ratings", "/players/bob", "/settings", f"/games/{games[1]}"):
        phone.open(page).audit()
    assert phone.page.locator("header").bounding_box()["height"] < 60  # One row, above the map.
    assert phone.faults == []
