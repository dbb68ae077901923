"""Signing in, and what each kind of link may and may not do."""

import pytest

from expacity_server import limits
from expacity_server.jobs import pruning
from expacity_server.people import links
from expacity_server.store.tables import Player, Token
from expacity_server.times import DAY
from tests.support.tabs import Tab, mint


def stored(club):
    with club.host.read() as tx:
        return [vars(row) for model in (Player, Token) for row in tx.all(model)], len(club.mails())


def test_a_scanner_that_opens_every_link_changes_nothing(club):
    game = club.game("ann", "bob")
    paths = [
        mint(club, "ann", links.game, game),
        mint(club, "ann", links.sign_in),
        mint(club, "ann", links.confirm, "new@example.org"),
        mint(club, "ann", links.alias, "work@example.org"),
        mint(club, "ann", links.unsubscribe),
    ]
    before = stored(club)
    assert {Tab(club).open(path).status for path in paths * 2} == {200}
    assert stored(club) == before


def test_a_game_link_leaves_the_address_and_never_appears_in_a_page(club):
    game = club.game("ann", "bob")
    path = mint(club, "ann", links.game, game)
    tab = Tab(club).open(path)
    assert tab.path == f"/games/{game}"
    assert "ann (you)" in tab.text
    assert path.rpartition("/")[2] not in tab.html


def test_a_game_link_opens_no_other_game(club):
    game, other = club.game("ann", "bob"), club.game("ann", "bob")
    path = mint(club, "ann", links.game, game)
    tab, secret = Tab(club).open(path), path.rpartition("/")[2]
    assert tab.open(f"/games/{other}").status == 401
    assert tab.open(path.replace(game, other)).status == 410
    tab.client.set_cookie("expacity-games", f"{other}:{secret}")
    assert tab.post(f"/games/{other}/resign").status == 401
    assert not any(player.resigned for player in club.match(other).table.players)


def test_a_game_link_has_no_power_over_the_account(club):
    game = club.game("ann", "bob")
    path = mint(club, "ann", links.game, game)
    tab, secret = Tab(club).open(path), path.rpartition("/")[2]
    tab.client.set_cookie("expacity-session", secret)
    before = stored(club)
    for page in ("/games", "/new", "/settings", "/settings/export"):
        assert tab.open(page).status == 401
    fields = {"email": "eve@example.org", "invite1": "bob", "sure": "ann", "token": "all"}
    forms = [rule.rule for rule in club.app.url_map.iter_rules() if "POST" in rule.methods]
    account_forms = [form for form in forms if form.startswith(("/settings", "/new"))]
    for form in (*account_forms, f"/games/{game}/rematch"):
        assert tab.post(form, **fields).status == 401, form
    assert tab.post(f"/sign-in/{secret}").status == 422
    assert (
        club.stranger.call("GET", "/me", {"Authorization": f"Bearer {secret}"}).status_code == 401
    )
    assert stored(club) == before


def test_an_expired_game_link_offers_to_mail_a_new_one(club):
    game = club.game("ann", "bob")
    path = mint(club, "ann", links.game, game)
    opened = Tab(club).open(path)
    club.now += 15 * DAY
    pruning.prune_some(club.host)
    assert opened.open(f"/games/{game}").status == 401
    tab = Tab(club).open(path)
    assert (tab.status, club.mails(kind="info")) == (410, [])
    assert "on its way" in tab.press("Mail me a new link").text
    assert [(m.address, m.game_id) for m in club.mails(kind="info")] == [("ann@example.org", game)]


def test_a_link_that_is_long_forgotten_offers_to_sign_in(club):
    path = mint(club, "ann", links.game, club.game("ann", "bob"))
    club.now += 200 * DAY
    pruning.prune_some(club.host)
    Tab(club).open(path).press("Mail me a link", who="ann")
    assert len(club.mails(kind="login")) == 1


def test_on_a_shared_device_a_link_shows_its_own_players_seat(club):
    game = club.game("ann", "bob")
    tab = Tab.signed_in(club, "ann").open(mint(club, "bob", links.game, game))
    assert "mailed to bob, and you are signed in as ann" in tab.text
    assert "bob (you)" in tab.press("Go on as bob").text
    assert tab.open("/settings").status == 401


def test_a_sign_in_link_works_once(club):
    club.member("ann")
    path = mint(club, "ann", links.sign_in)
    late = Tab(club).open(path)
    assert Tab(club).open(path).press("Sign in").path == "/games"
    assert "no longer works" in late.press("Sign in").text
    assert late.open("/games").status == 401


def test_signing_out_ends_the_session_and_forgets_game_links(club):
    game = club.game("ann", "bob")
    tab = Tab.from_mail(club, "ann", game).open(mint(club, "ann", links.sign_in)).press("Sign in")
    session = tab.client.get_cookie("expacity-session").value
    tab.open("/settings").press("Sign out")
    assert tab.open(f"/games/{game}").status == 401
    tab.client.set_cookie("expacity-session", session)
    assert tab.open("/games").status == 401


def test_a_visitor_signs_up_and_confirms_their_address(club):
    tab = Tab(club).open("/").press("Sign up", name="ann", email="ann@example.org")
    assert (tab.path, [mail.kind for mail in club.mails()]) == ("/games", ["confirm"])
    link = Tab(club).open(mint(club, "ann", links.confirm, "ann@example.org"))
    assert "confirmed for ann" in link.press("Confirm").text
    assert tab.open("/settings").find("//input[@name='email']/@value") == ["ann@example.org"]


def test_a_server_without_open_sign_up_says_so_and_refuses(club):
    club.restart(signup="invitation")
    tab = Tab(club).open("/")
    assert "no open sign-up" in tab.text
    assert tab.post("/sign-up", name="ann", email="ann@example.org").status == 403


def test_asking_for_a_link_does_not_tell_who_has_an_account(club):
    club.member("ann")
    tab = Tab(club)
    known, unknown = (
        tab.open("/sign-in").press("Mail me a link", who=f"{who}@example.org").lasting_html
        for who in ("ann", "nobody")
    )
    assert known == unknown


def test_a_guest_joins_from_the_invitation_and_is_then_confirmed(club):
    game = club.member("ann").ok("POST", "/games", invite=["bob@example.org"])["id"]
    tab = Tab.from_mail(club, "bob", game)
    assert "ann invites you" in tab.text
    assert "Turn 1 of 60" in tab.press("Join").text
    with club.host.read() as tx:
        assert tx.one(Player, name="bob").confirmed


def test_one_click_unsubscribes_with_no_cookie_and_no_redirect(club):
    ann = club.member("ann")
    path = mint(club, "ann", links.unsubscribe)
    answer = club.app.test_client().post(path, data={"List-Unsubscribe": "One-Click"})
    assert (answer.status_code, ann.ok("GET", "/me")["mail"]) == (200, "off")
    assert club.app.test_client().post("/unsubscribe/wrong").status_code == 404


def test_every_form_but_unsubscribing_refuses_a_post_without_its_token(club):
    game = club.game("ann", "bob")
    tab, urls = Tab.signed_in(club, "ann"), club.app.url_map.bind("localhost")
    parts = {"game": game, "league": "x", "secret": "x", "step": "resign"}
    allowed = [
        rule.endpoint
        for rule in club.app.url_map.iter_rules()
        if rule.endpoint.startswith("pages.") and "POST" in rule.methods
        if tab.post(urls.build(rule.endpoint, parts, "POST"), csrf="é").status != 403
    ]
    assert allowed == ["pages.unsubscribe"]


def test_a_form_sent_from_another_site_is_refused_even_with_its_token(club):
    club.member("ann")
    tab = Tab.signed_in(club, "ann")
    assert tab.post("/settings/erase", {"Sec-Fetch-Site": "same-site"}, sure="ann").status == 403


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_cookies_are_secure_exactly_when_the_public_url_is(club, scheme):
    game = club.game("ann", "bob")
    club.restart(public_url=f"{scheme}://127.0.0.1/play")
    path = mint(club, "ann", links.game, game).removeprefix("/play")
    answer = club.app.test_client().get(path)
    cookie = answer.headers["Set-Cookie"]
    assert answer.location == f"/play/games/{game}"
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    assert ("Secure" in cookie) == cookie.startswith("__Host-") == (scheme == "https")


def test_refused_sign_ups_count_towards_the_limit_that_the_api_shares(club):
    club.restart(rate_limits="on")
    tab = Tab(club)
    for _ in range(limits.SIGN_UPS.most):
        assert tab.post("/sign-up", name="no@good", email="a@example.org").status == 422
    assert tab.post("/sign-up", name="ann", email="a@example.org").status == 429
    assert int(tab.response.headers["Retry-After"]) > 0
    assert club.stranger.call("POST", "/players", name="ann").status_code == 429
