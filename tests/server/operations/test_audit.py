import pytest

from expacity_server.jobs import recovery
from expacity_server.store.tables import Game
from expacity_server.times import DAY
from tests.server.operations.tools import contents, play_a_turn, sql, tamper

ONE_EVENT = "WHERE game_id = :game AND seq = 6"


@pytest.fixture
def game(club):
    game = club.game("ann", "bob")
    play_a_turn(club, game)
    club.send_mail()
    club.tick()
    return game


def ruin(club, game, body="{"):
    """Make one event unreadable, and give the function that mends it."""
    ((sound,),) = sql(club.host, f"SELECT body FROM game_event {ONE_EVENT}", game=game)
    change = f"UPDATE game_event SET body = :body {ONE_EVENT}"
    tamper(club.host, change, game=game, body=body)
    club.restart()
    return lambda: tamper(club.host, change, game=game, body=sound)


def row(club, game):
    with club.host.read() as tx:
        return tx.one(Game, id=game)


def test_sound_games_of_every_kind_pass_and_need_no_rebuilding(admin, club, game):
    ann = club.member("ann")
    ann.ok("POST", "/games", invite=["bob"])
    ann.ok("POST", f"/games/{club.game('ann', 'bot:easy')}/resign")
    finished = club.game("ann", "bob", "bot:easy", "bot:easy")
    club.finish(finished)
    before = contents(club.host)
    assert admin("check") == 0, admin.out
    assert admin.out == "Games checked: 4. Faults found: 0.\n"
    assert (admin("rebuild"), admin.out) == (0, "Games changed: 0. Games set aside: 0.\n")
    assert contents(club.host) == before


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        (f"DELETE FROM game_event {ONE_EVENT}", "event 6 is missing"),
        (f"UPDATE game_event SET body = '[' {ONE_EVENT}", "event 6 is unreadable"),
        (f"UPDATE game_event SET body = '7' {ONE_EVENT}", "event 6 is unreadable"),
        (f"UPDATE game_event SET actor = 'bot' {ONE_EVENT}", "event 6 does not fit the chain"),
        (f"UPDATE game_event SET body = replace(body, 'took', 'ended') {ONE_EVENT}", "event 6: "),
        ("DELETE FROM game_event WHERE game_id = :game AND seq > 6", "where the log says 6"),
        ("DELETE FROM game_event WHERE game_id = :game", "it has no events"),
    ],
)
def test_check_names_the_game_and_its_first_bad_event(admin, club, game, change, finding):
    club.game("ann", "bob")
    tamper(club.host, change, game=game)
    assert admin("check") == 1
    trouble, total = admin.out.splitlines()
    assert trouble.startswith(f"{game}: ")
    assert finding in trouble
    assert total == "Games checked: 2. Faults found: 1."


@pytest.mark.parametrize(
    "change",
    ["link = ''", "status = 'finished'", "turn = 9", "to_move = NULL", "scores = '[9]'"],
)
def test_rebuild_remakes_a_derived_column(admin, club, game, change):
    before = contents(club.host)
    sql(club.host, f"UPDATE game SET {change}")
    assert admin("check") == 1
    assert f"{game}: {change.split()[0]} is " in admin.out
    assert admin("rebuild") == 0
    assert contents(club.host) == before


def test_a_row_that_is_ahead_of_its_log_is_playable_after_a_rebuild(admin, club, game):
    sql(club.host, "UPDATE game SET version = version + 5")
    club.restart()
    assert club.member("ann").call("GET", f"/games/{game}").status_code == 503
    assert admin("rebuild") == 0
    play_a_turn(club, game)
    assert admin("check") == 0


@pytest.mark.parametrize("body", ["{", "null", '{"type":"took","v":99}', "[" * 5000])
def test_an_unreadable_game_is_set_aside_and_stops_nothing_else(club, game, body, caplog):
    sound = club.game("ann", "bob")
    club.send_mail()
    ruin(club, game, body)
    club.wait("4d")
    recovery.retry_all(club.host)
    assert row(club, game).fault
    assert f"game {game} is set aside" in caplog.text
    assert club.match(sound).table.turn == 2
    ann = club.member("ann")
    answer = ann.play(game, "take")
    assert (answer.status_code, answer.json["code"]) == (503, "damaged-game")
    assert len(ann.ok("GET", "/games")["games"]) == 2
    assert club.member("eve").call("GET", f"/games/{game}").status_code == 404


def test_a_mended_game_comes_back_with_a_whole_turn(club, game):
    mover, turn = club.mover(game), club.match(game).table.turn
    mend = ruin(club, game)
    club.wait("30d")
    mend()
    recovery.retry_all(club.host)
    assert [mail.address for mail in club.mails(kind="turn", status="queued")] == [mover.email]
    club.send_mail()
    club.tick()
    back = row(club, game)
    assert (back.fault, back.turn, back.deadline) == (None, turn, club.now + 3 * DAY)


def test_a_game_that_fails_to_come_back_holds_up_no_other(club, game, monkeypatch, caplog):
    other, resume, tried = club.game("ann", "bob"), recovery.resume, []
    sql(club.host, "UPDATE game SET fault = 'an event is unreadable'")

    def fail_at_first(match):
        resume(match)
        tried.append(match.id)
        if len(tried) == 1:
            raise ZeroDivisionError

    monkeypatch.setattr(recovery, "resume", fail_at_first)
    recovery.retry_all(club.host)
    assert sorted(tried) == sorted([game, other])
    assert [bool(row(club, each).fault) for each in tried] == [True, False]
    assert f"game {tried[0]} could not be brought back" in caplog.text


def test_an_outage_is_given_back_though_an_unreadable_games_mover_is_erased(club, game):
    sound, mover = club.game("cy", "dee"), club.mover(game)
    mover.ok("POST", f"/games/{game}/orders", orders=mover.plain_turn(game).rpartition(";")[0])
    club.send_mail()
    ruin(club, game)
    mover.ok("DELETE", "/me")
    club.now += DAY
    club.timekeeper.beat(club.now)
    assert row(club, sound).deadline == club.now + 3 * DAY


def test_rebuild_sets_a_game_aside_and_brings_it_back(admin, club, game):
    mend = ruin(club, game)
    assert admin("rebuild") == 1
    assert admin.out.startswith(f"{game}: set aside, because")
    assert row(club, game).fault
    mend()
    assert admin("check") == 1
    assert admin("rebuild") == 0
    assert admin.out.startswith(f"{game}: it is back in play")
    assert admin("check") == 0


WIPED = "deadline = NULL, remind_at = NULL, timeout_at = NULL, bot_at = NULL"


@pytest.mark.parametrize("on_timeout", ["bot", "wait"])
@pytest.mark.parametrize(
    ("is_told", "damage"),
    [
        (True, f"UPDATE game SET {WIPED}"),
        (True, f"UPDATE game SET {WIPED}, clock_runs = false"),
        (False, "DELETE FROM delivery"),
    ],
)
def test_a_game_that_nothing_would_move_is_reported_and_mended(
    admin, club, on_timeout, is_told, damage
):
    game = club.game("ann", "bob", on_timeout=on_timeout)
    if is_told:
        club.send_mail()
    assert admin("check") == 0
    sql(club.host, damage)
    assert admin("check") == 1
    assert f"{game}: nothing would ever move it" in admin.out
    assert (admin("rebuild"), admin("check")) == (0, 0)
    club.send_mail()
    assert row(club, game).deadline == club.now + 3 * DAY


def test_a_forgotten_bot_and_a_forgotten_invitation_are_mended_too(admin, club):
    waiting = club.member("ann").ok("POST", "/games", invite=["anyone"])["id"]
    running = club.game("ann", "bot:easy")
    if not club.match(running).mover.bot:
        play_a_turn(club, running)
    turn = row(club, running).turn
    sql(club.host, f"UPDATE game SET {WIPED}")
    assert (admin("check"), admin.out.count("nothing would ever move it")) == (1, 2)
    assert (admin("rebuild"), admin("check")) == (0, 0)
    club.tick()
    assert row(club, running).turn == turn + 1
    assert row(club, waiting).remind_at == club.now + 3 * DAY
