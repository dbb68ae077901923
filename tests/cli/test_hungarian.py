"""The shell in Hungarian, and how it comes to speak it."""

import json
import re
import shlex

import pytest

from expacity_cli import logins, terminal
from expacity_cli.commands import review
from expacity_cli.failures import Failure
from expacity_cli.main import COMMANDS, IN_ENGLISH
from expacity_cli.prompt import words
from expacity_server.jobs import reviewing
from tests.support.hamlet import TWO_SCHOOLS
from tests.support.tongues import HUNGARIAN, english_in, hungarian_in

FOR_PLAYERS = [
    name
    for section in COMMANDS.values()
    for module, names in section.items()
    if module not in IN_ENGLISH
    for name in names.split()
]


@pytest.fixture
def game(club, wire):
    game = club.game("ann", "bob", rules="short")
    club.mover(game).ok("PATCH", "/me", language="hu")
    return game


@pytest.fixture
def in_hungarian(monkeypatch):
    monkeypatch.setenv("EXPACITY_LANGUAGE", "hu")


def test_a_whole_game_fits_80_columns_and_its_hints_can_be_pasted(shell, club, game, mover, waiter):
    def check(line):
        with terminal.narrowed(80):  # As on a terminal, where tables wrap.
            done = shell(line, mover)
        assert english_in(done.out + done.err, game, "short") == [], line
        return done.out

    while (table := club.match(game).table).status == "running":
        if club.mover(game) is waiter:
            waiter.take_turn(game)
            continue
        for line in ("board", "board --compact", "log --last 2") if table.turn % 5 == 0 else ():
            assert max(map(len, check(line).splitlines())) <= 80
        check(f"play {shlex.quote(check('hint').splitlines()[0])}")
    for line in "board", "log", "games", "account", f"cards -g {game}", "vacation 2 nap":
        check(line)
    assert hungarian_in(shell("board", waiter).out) == []


def test_each_order_is_a_command_and_legal_keeps_the_strict_forms(shell, club, game, mover):
    tile = mover.view(game)["you"]["hand"][0]
    assert shell("legal", mover).out.startswith("zone ")
    for line in f"lerak {HUNGARIAN.card(tile)} N1", "vesz 3", "vege", "megtart legjobb":
        shell(line, mover)
    assert club.mover(game) is not mover


def test_the_variable_overrides_the_account_both_ways(shell, game, mover, waiter, monkeypatch):
    monkeypatch.setenv("EXPACITY_LANGUAGE", "en")
    assert hungarian_in(shell("board", mover).out) == []
    monkeypatch.setenv("EXPACITY_LANGUAGE", "hu")
    assert english_in(shell("log", waiter).out) == []
    assert shell("plan 'lerak R N1'", waiter).out == "lerak lakótelek N1\n"
    assert waiter.ok("GET", "/me")["language"] == "en"
    assert "EXPACITY_LANGUAGE" in shell("set language en", waiter).err


def test_the_language_is_remembered_for_commands_that_need_no_server(shell, waiter, monkeypatch):
    assert "mostantól: hu" in shell("set language magyar", waiter).err
    assert waiter.ok("GET", "/me")["language"] == "hu"
    assert shell("rules").out.startswith("A játék szabályai")
    monkeypatch.setenv("EXPACITY_LANGUAGE", "en")
    assert shell("rules").out.startswith("The rules")
    monkeypatch.delenv("EXPACITY_LANGUAGE")
    shell("set nyelv angol", waiter)
    assert shell("rules").out.startswith("The rules")


def test_a_change_on_the_page_reaches_a_shell_that_is_signed_in(shell, waiter):
    shell("login --with-token", stdin=waiter.token.encode())
    waiter.ok("PATCH", "/me", language="hu")
    assert "következik" in shell("games").out
    assert shell("rules").out.startswith("A játék szabályai")


def test_it_can_be_set_without_an_account(shell):
    assert "nem vagy bejelentkezve" in shell("set language hu").err
    assert english_in(shell("cards").out, "standard") == []
    assert "en, hu" in shell("set language de", status=2).err


def test_a_new_account_takes_the_locale_and_earlier_settings_stay(shell, wire, monkeypatch):
    logins.folder().mkdir()
    stored = {
        "server": "https://example.org",
        "tokens": {"https://example.org": "x"},
        "earlier": {},
    }
    (logins.folder() / "client.json").write_text(json.dumps(stored))
    monkeypatch.delenv("LANGUAGE")
    monkeypatch.setenv("LC_ALL", "hu_HU.UTF-8")
    assert "Bejelentkeztél" in shell("signup kata").err
    monkeypatch.setenv("LC_ALL", "C")
    assert shell("account --json").json["language"] == logins.remembered_language() == "hu"
    assert logins.token_for("https://example.org") == "x"


def test_a_language_that_we_lack_is_named(shell, monkeypatch):
    monkeypatch.setenv("EXPACITY_LANGUAGE", "de")
    assert "EXPACITY_LANGUAGE: there is no language 'de'" in shell("rules", status=2).err


@pytest.mark.usefixtures("in_hungarian")
@pytest.mark.parametrize("command", ["", *FOR_PLAYERS, "league new", "hooks add"])
def test_the_help_is_hungarian_and_fits(shell, command):
    said = shell(f"{command} --help").out
    assert said.startswith("Használat: expacity")
    assert max(map(len, said.splitlines())) <= 80
    assert "..." not in said.partition("Parancsok:")[2] + said.partition("Tanulás:")[2]
    assert {"the", "your", "and", "of", "default"}.isdisjoint(english_in(said))


@pytest.mark.usefixtures("in_hungarian")
@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("borad", "erre gondoltál: 'board'?"),
        ("board --fast", "Nincs --fast kapcsoló"),
        ("board --turn x", "hibás: --turn"),
        ("board --turn", "hibás: --turn"),
        ("board x", "ilyet nem fogad el"),
        ("épít", "hibás: MEZŐ"),
    ],
)
def test_wrong_usage(shell, line, said):
    assert said in (told := shell(line, status=2).err)
    assert english_in(told, "board") == []


@pytest.mark.usefixtures("in_hungarian")
def test_a_hosts_commands_stay_english(shell):
    assert shell("admin --help").out.startswith("Usage")
    shell("admin add-player ann")
    assert "'ann' is taken" in shell("admin add-player ann", status=1).err


def test_the_prompt_takes_hungarian_words_and_their_starts(game, mover, monkeypatch):
    monkeypatch.setattr(terminal, "language", HUNGARIAN)
    view = mover.view(game)
    view["you"]["hand"] = ["school", "hospital"]
    typed = {
        "ler r n1; ép n1; ves 2; vég": (None, "zone r n1;build n1;take 2;end"),
        "z isk n1; é n1; e": (None, "zone school n1;build n1;end"),
        "teljesít": (None, "claim all"),
        "N1-re építek": (None, "N1-re építek"),
        "sugo": ("help", ""),
        "tip": ("hint", ""),
        "üzen szia, vége": ("talk", "szia, vége"),
        "előnézet lerak kórház N1": ("preview", "zone kórház N1"),
        "kilép": ("quit", ""),
    }
    assert {line: words.split(line, view) for line in typed} == typed
    with pytest.raises(Failure) as several:
        words.split("te", view)
    assert "tető, teljesít" in terminal.words(several.value.phrase)
    assert words.completions("te", view, []) == ["tető", "teljesít", "terv"]
    assert words.completions("lerak ko", view, []) == ["kórház"]


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("set levél soha", 1, "levél: ezek egyike lehet: mindig, napi, ki"),
        ("set foo bar", 1, "automata, levél, nyugta"),
        ("set levél be", 0, "mindig"),
        ("vacation 1 hét", 0, "jan"),
        ("súgó", 0, "Használat"),
        ("súgó tábla", 0, "expacity board"),
        ("new bob --on-timeout várunk", 2, "bot, wait"),
        ("verify nincs.json", 2, "Nincs ilyen fájl: nincs.json."),
    ],
)
def test_what_a_newcomer_tries_is_answered_in_words_that_they_can_type(
    shell, game, mover, in_hungarian, line, status, said
):
    done = shell(line, mover, status)
    assert said in done.out + done.err


def test_a_card_goes_by_its_id_where_its_name_would_mean_another(
    shell, club, wire, tmp_path, monkeypatch
):
    game = club.game("ann", "bob", rules=TWO_SCHOOLS)
    mover = club.mover(game)
    mover.ok("PATCH", "/me", language="hu")
    assert "school" in mover.view(game)["you"]["hand"]
    assert "school" in shell("board", mover).out
    drawn = shell("play 'zone school N1; take 3; end'", mover).out
    assert "school" in mover.view(game)["you"]["offer"]
    assert re.search(r"megtart \d +school", drawn)

    club.finish(game)
    monkeypatch.setattr(review, "sleep", lambda _: reviewing.make_one(club.host))
    (record := tmp_path / "game.json").write_text(shell("export", mover).out)
    assert "lerak school N1" in shell("review --all", mover).out
    shell("set language hu", mover)
    assert "lerak school N1" in shell(f"review {record} --all").out


@pytest.mark.parametrize("member_id", ["U012AB3BE", "U04XY7KI"])
def test_an_id_that_ends_in_a_hungarian_word_is_stored_as_typed(shell, waiter, member_id):
    assert shell(f"set slack {member_id} --json", waiter).json["slack"] == member_id
