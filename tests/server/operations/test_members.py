"""`admin players` and `admin import-players`."""

import io
import json
from pathlib import Path

import pytest

from expacity_server.accounts import access, ownership
from expacity_server.people import names, players, tokens
from expacity_server.rosters import MAX_BYTES, MAX_ROWS
from tests.server.operations.tools import contents

ROSTER = "Név;E-mail\nKovács Béla;bela@example.org\nGyőző;gyozo@example.org\n"
MEMBERS = {"Győző": "gyozo@example.org", "Kovács Béla": "bela@example.org"}


@pytest.fixture
def load(club, admin, tmp_path):
    """`load(text, "--welcome")` imports a file, and gives the exit status."""

    def call(text, *options, encoding="utf-8"):
        (file := tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return admin("import-players", file, *options)

    return call


def members(admin):
    assert admin("players", "--json") == 0
    return {player["name"]: player["email"] for player in json.loads(admin.out)["players"]}


def test_guests_are_no_members(club, admin):
    club.member("bob", email=False)
    club.member("ann").ok("POST", "/games", invite=["guest@example.org"])
    club.stranger.ok("POST", "/players", name="Cy", email="cy@example.org")
    assert members(admin) == {"ann": "ann@example.org", "bob": None, "Cy": None}
    assert admin("players") == 0
    assert admin.out == "ann  ann@example.org\nbob  -\nCy   cy@example.org (not confirmed)\n"


def test_each_is_added_and_welcomed_once(club, admin, load, smtp, monkeypatch):
    monkeypatch.setenv("EXPACITY_MAIL_URL", smtp.url)
    club.restart(mail_url=smtp.url)
    assert load(ROSTER, "--welcome") == 0
    assert "Added: 2. Members already: 0.\nWelcomes queued: 2." in admin.out
    before = contents(club.host)
    assert load(ROSTER.replace("Kovács Béla", "Bélus"), "--welcome") == 0
    assert "Row 2: 'Bélus' is a member already, and stays 'Kovács Béla'." in admin.out
    assert (contents(club.host), members(admin)) == (before, MEMBERS)
    club.now = max(mail.send_at for mail in club.mails())
    club.send_mail()
    assert sorted(mail["To"].addresses[0].addr_spec for mail in smtp.messages) == sorted(
        MEMBERS.values()
    )


def test_a_welcome_that_was_forgotten_goes_to_those_who_have_not_heard_from_us(club, admin, load):
    club.member("ann")
    assert load(ROSTER) == 0
    assert load(ROSTER + "ann,ann@example.org\n", "--welcome") == 0
    assert sorted(mail.address for mail in club.mails(kind="welcome")) == sorted(MEMBERS.values())


def test_it_is_said_when_nobody_gets_mail(club, admin, load):
    assert load(ROSTER) == 0
    assert ("No mail was sent" in admin.out, club.mails()) == (True, [])
    assert load("cy@example.org", "--welcome") == 0
    assert "will reach nobody: mail only goes to the folder" in admin.out


def test_a_dry_run_shows_the_same_and_changes_nothing(club, admin, load):
    club.member("ann").ok("POST", "/games", invite=["bela@example.org"])
    before, roster = contents(club.host), ROSTER + "Ann;other@example.org"
    assert load(roster, "--dry-run", "--welcome") == 0
    preview = admin.out.partition("Dry run: nothing was changed. Would add: 3.")[0]
    assert contents(club.host) == before
    assert load(roster) == 0
    assert admin.out.partition("Added: 3.")[0] == preview


def test_every_row_at_fault_is_named_and_nothing_is_kept(club, admin, load):
    before = contents(club.host)
    assert load(ROSTER + "\x1b[2JCy;cy@example.org\nDi;di.example.org", "--welcome") == 1
    assert admin.err.startswith("Row 4: '?[2JCy' cannot be a name")
    assert "\nRow 5: 'di.example.org' is not a mail address" in admin.err
    assert (admin.out, contents(club.host)) == ("", before)


def test_names_are_made_to_fit_and_each_change_is_told(club, admin, load):
    club.member("agnes")
    long = "Maria Anna Theresa Hohenberg"
    wanted = ["Ágnes", "Al Lee", "Al Lee", "Al Lee", long, long, "x" * 30, "Di (treasurer)", ""]
    assert (
        load("Name;Email\n" + "".join(f"{n};p{i}@example.org\n" for i, n in enumerate(wanted))) == 0
    )
    assert [line for line in admin.out.splitlines() if line.startswith("Row")] == [
        "Row 2: 'Ágnes' is taken, so this one becomes 'Ágnes-2'.",
        "Row 4: 'Al Lee' is taken, so this one becomes 'Al Lee-2'.",
        "Row 5: 'Al Lee' is taken, so this one becomes 'Al Lee-3'.",
        f"Row 6: '{long}' has over 24 characters, and becomes 'Maria A. T. Hohenberg'.",
        f"Row 7: '{long}' has over 24 characters, and becomes 'Maria A. T. Hohenberg-2'.",
        f"Row 8: '{'x' * 30}' has over 24 characters, and becomes '{'x' * 24}'.",
        "Row 9: 'Di (treasurer)' becomes 'Di'.",
        "Row 10: it has no name, so the address gives 'p8'.",
    ]
    assert len(members(admin)) == 1 + len(wanted)


def test_a_guest_keeps_their_invitation_and_an_alias_gets_no_account(club, admin, load):
    game = club.member("ann").ok("POST", "/games", invite=["bela@example.org"])["id"]
    with club.host.write() as tx:
        ownership.add_alias(tx, players.find(tx, "ann"), "gyozo@example.org")
    assert load(ROSTER) == 0
    assert members(admin) == {"ann": "ann@example.org", "Kovács Béla": "bela@example.org"}
    assert "Kovács Béla" in club.match(game).names.values()


def test_whoever_signed_up_with_a_members_address_gains_nothing(club, admin, load):
    token = club.stranger.ok("POST", "/players", name="eve", email="bela@example.org")["token"]
    assert load(ROSTER) == 0
    assert "Row 2: 'eve' signed up with this address and has not confirmed it" in admin.out
    me = club.stranger.call("GET", "/me", {"Authorization": f"Bearer {token}"})
    assert me.json.get("email") is None
    assert members(admin)["Kovács Béla"] == "bela@example.org"


def test_a_sign_up_that_is_confirmed_later_leaves_one_account(club, admin, load):
    club.stranger.ok("POST", "/players", name="Béla", email="bela@example.org")
    assert load(ROSTER) == 0
    with club.host.write() as tx:
        code = tokens.issue(tx, players.find(tx, "Béla"), "confirm", address="bela@example.org")
        access.confirm(tx, code)
    assert members(admin) == MEMBERS


def test_a_code_page_is_shown_or_asked_for(admin, load):
    assert load(ROSTER, encoding="cp1250") == 0
    assert "windows-1250, which gives 'Győző'. If that is wrong, use --encoding." in admin.err
    assert load("Jiří;jiri@example.org", encoding="cp1250") == 1
    assert "gives 'Jiøí'. Name the right one with --encoding" in admin.err
    assert load("Jiří;jiri@example.org", "--encoding", "windows-1250", encoding="cp1250") == 0
    assert members(admin) == MEMBERS | {"Jiří": "jiri@example.org"}


def test_text_can_be_pasted(club, admin, monkeypatch):
    pasted = "To: Kovács Béla <bela@example.org>; Győző <gyozo@example.org>"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(pasted.encode())))
    assert admin("import-players", "-") == 0
    assert members(admin) == MEMBERS


def test_the_help_and_the_manual_state_the_limits(admin):
    manual = (Path(__file__).parents[3] / "docs" / "clubs.md").read_text(encoding="utf-8")
    assert admin("import-players", "--help") == 0
    for limit in (f"{MAX_ROWS:,} people", f"{MAX_BYTES // 10**6} MB"):
        assert limit in " ".join(admin.out.split())
        assert limit in manual
    assert f"over {names.MAX_NAME} characters" in manual
