"""A fair clock. The club's time starts on Monday 4 January 2027 at 12:00 UTC."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from expacity_server.jobs import bot_turns, reminders
from expacity_server.times import DAY, HOUR, stamp
from tests.support.hamlet import HAMLET, actors, code_of, pass_turn, turn_at


def start(club, **options):
    """A game of one day a turn whose first turn mail has gone out, and its mover."""
    game = club.game("ann", "bob", rules=HAMLET, **{"turn_time": "1d", **options})
    club.send_mail()
    return game, club.mover(game)


def both_set(club, **settings):
    for name in ("ann", "bob"):
        club.member(name).ok("PATCH", "/me", **settings)


def deadline(club, game):
    return club.member("ann").view(game)["deadline"]


def turn(club, game):
    return club.match(game).table.turn


def test_the_clock_waits_until_the_turn_mail_is_accepted(club):
    game = club.game("ann", "bob", turn_time="1d")
    club.wait("30d")
    assert (turn(club, game), club.mover(game).view(game)["clock"]) == (1, "stopped")
    assert not club.mails(kind="reminder")
    club.send_mail()
    assert deadline(club, game) == stamp(club.now + DAY)


def test_acting_starts_the_clock_and_a_late_mail_does_not_start_it_again(club):
    game = club.game("ann", "bob", turn_time="1d", rules=HAMLET)
    club.wait("2h")
    club.mover(game).play(game, "zone R N1")
    club.wait("2h")
    club.send_mail()
    assert deadline(club, game) == "2027-01-05T14:00:00Z"


@pytest.mark.parametrize("why", ["no address", "mail off"])
def test_the_clock_starts_at_once_for_a_player_who_takes_no_mail(club, why):
    for name in ("ann", "bob"):
        club.member(name, email=why != "no address")
    if why == "mail off":
        both_set(club, mail="off")
    game = club.game("ann", "bob", turn_time="1d", rules=HAMLET)
    club.wait("1d")
    assert (actors(club, game), club.mails()) == (["timeout"], [])


@pytest.mark.parametrize("seconds", [1, 4, 3 * DAY])
def test_one_reminder_comes_at_three_quarters_however_short_the_turn(club, seconds):
    game, _ = start(club, turn_time=f"{seconds}s")
    club.wait(seconds * 0.74)
    assert not club.mails(kind="reminder")
    club.wait(seconds * 0.02)
    club.wait(seconds * 0.2)
    assert (len(club.mails(kind="reminder")), turn(club, game)) == (1, 1)


def test_a_turn_shorter_than_a_tick_leaves_time_to_send_its_reminder(club):
    game, _ = start(club, turn_time="1s")
    for _ in range(2):
        club.wait(1)
        assert (len(club.mails(kind="reminder")), turn(club, game)) == (1, 1)
    club.wait(1)
    assert turn(club, game) == 2


def test_no_reminder_follows_a_move(club):
    game, _ = start(club)
    pass_turn(club, game)
    club.wait("23h")
    assert not club.mails(kind="reminder")


def test_a_waiting_game_reminds_ever_further_apart_and_times_nobody_out(club):
    game, _ = start(club, on_timeout="wait", turn_time="4d")
    began = club.now
    for _ in range(40):
        club.wait("1d")
        club.send_mail()
    assert [(m.created_at - began) / DAY for m in club.mails(kind="reminder")] == [3, 7, 15, 31]
    assert turn(club, game) == 1


def test_reminders_do_not_pile_up_while_none_can_be_sent(club):
    start(club, on_timeout="wait", turn_time="1d")
    for _ in range(5):
        club.wait("1d")
    assert len(club.mails(kind="reminder")) == 1


@pytest.mark.parametrize(
    "played",
    [
        "",
        "zone R N1",
        "zone R N1; build N1; take 2",
        "zone R N1; build N1; take 2; roof N1",
        "zone R N1; build N1; take 2; roof N1; keep 1",
        "zone R N1; take 3; end",
    ],
)
def test_the_adviser_finishes_a_late_turn_from_wherever_it_stands(club, played):
    game, late = start(club)
    club.wait(DAY - 1)
    assert not played or late.play(game, played).status_code == 200
    assert turn(club, game) == 1
    club.wait(1)
    assert turn(club, game) == 2
    assert [mail.address for mail in club.mails(kind="timeout")] == [late.email]


@pytest.mark.parametrize("on_timeout", ["bot", "wait"])
def test_the_last_keep_is_made_after_an_hour_and_is_no_missed_turn(club, on_timeout):
    game, slow = start(club, on_timeout=on_timeout)
    slow.play(game, "zone R N1; take 3; end")
    club.wait(HOUR - 1)
    assert turn(club, game) == 1
    club.wait(1)
    assert (turn(club, game), [m.address for m in club.mails(kind="kept")]) == (2, [slow.email])
    assert not club.mails(kind="timeout")
    assert [seat.missed for seat in club.match(game).seats] == [0, 0]


def test_a_plan_that_leaves_the_last_keep_open_gets_the_hour_too(club):
    game, first = start(club, on_timeout="wait")
    club.waiter(game).ok("POST", f"/games/{game}/plan", orders="zone R S1; take 3; end")
    first.play(game, turn_at("N1"))
    club.send_mail()
    club.wait("1h")
    assert (turn(club, game), len(club.mails(kind="kept"))) == (3, 1)


def test_a_vacation_neither_shortens_nor_stretches_the_hour_for_a_keep(club):
    game, slow = start(club)
    slow.ok("PUT", "/me/vacation", duration="5d")
    slow.play(game, "zone R N1; take 3; end")
    slow.ok("DELETE", "/me/vacation")
    club.wait("59m")
    assert turn(club, game) == 1
    slow.ok("PUT", "/me/vacation", duration="5d")
    club.wait("1m")
    assert turn(club, game) == 2


def test_quiet_hours_hold_back_mail_and_clock_alike(club):
    both_set(club, timezone="Asia/Tokyo", quiet="20:00-08:00")  # It is 21:00 there.
    game, _ = start(club)
    (mail,) = club.mails(kind="turn")
    assert (mail.status, stamp(mail.send_at)) == ("queued", "2027-01-04T23:00:00Z")
    club.wait("11h")
    club.send_mail()
    assert deadline(club, game) == "2027-01-06T11:00:00Z"  # Two days of 12 hours.


@pytest.mark.parametrize("held", [{"quiet": "11-19"}, {"mail": "digest"}])
def test_held_mail_goes_once_the_player_stops_holding_it(club, held):
    both_set(club, **held)
    game, mover = start(club)
    assert mover.view(game)["clock"] == "stopped"
    mover.ok("PATCH", "/me", quiet="off", mail="each")
    club.send_mail()
    assert mover.view(game)["clock"] == "running"


def test_shifting_quiet_hours_cannot_put_a_turn_off(club):
    both_set(club, quiet="11-13")
    game, mover = start(club)
    mover.ok("PATCH", "/me", quiet="11-23")
    club.wait("1h")
    club.send_mail()
    promised = deadline(club, game)
    mover.ok("PATCH", "/me", quiet="00-12", timezone="Pacific/Auckland")
    assert (mover.view(game)["clock"], deadline(club, game)) == ("running", promised)


@pytest.mark.parametrize(
    ("now", "quiet", "due"),
    [
        ("2027-03-27T12:00Z", "off", "2027-03-28T12:00:00Z"),
        ("2027-10-30T12:00Z", "off", "2027-10-31T12:00:00Z"),
        # The first night has 7 quiet hours in spring and 9 in autumn.
        ("2027-03-27T12:00Z", "23-07", "2027-03-28T19:00:00Z"),
        ("2027-10-30T12:00Z", "23-07", "2027-10-31T21:00:00Z"),
    ],
)
def test_daylight_saving_changes_nobodys_thinking_time(club, now, quiet, due):
    club.now = datetime.fromisoformat(now).timestamp()
    both_set(club, timezone="Europe/Paris", quiet=quiet)
    game, _ = start(club)
    assert deadline(club, game) == due


def test_a_vacation_stops_a_running_clock_and_its_unused_part_comes_back(club):
    game, mover = start(club)
    club.wait("6h")
    assert mover.ok("PUT", "/me/vacation", duration="10d")["vacation_days_left"] == 20
    club.wait("4d")
    assert (turn(club, game), club.mails(kind="reminder")) == (1, [])
    assert mover.ok("DELETE", "/me/vacation")["vacation_days_left"] == 26
    assert deadline(club, game) == stamp(club.now + 18 * HOUR)


def test_a_turn_that_comes_during_a_vacation_has_its_full_time_after_it(club):
    game, _ = start(club)
    club.waiter(game).ok("PUT", "/me/vacation", duration="3d")
    pass_turn(club, game)
    club.send_mail()
    assert deadline(club, game) == stamp(club.now + 4 * DAY)


def test_the_vacation_allowance_runs_out_and_returns_with_the_new_year(club):
    ann = club.member("ann")
    ann.ok("PUT", "/me/vacation", duration="30d")
    club.wait("30d")
    assert code_of(ann.call("PUT", "/me/vacation", duration="1h")) == (422, "no-vacation-left")
    club.wait("340d")
    assert ann.ok("GET", "/me")["vacation_days_left"] == 30


def go_down(club, seconds):
    club.tick()
    club.now += seconds
    club.restart()
    club.tick()


def test_downtime_is_given_back(club):
    game, _ = start(club)
    club.wait("10h")
    go_down(club, 5 * DAY)
    assert (turn(club, game), deadline(club, game)) == (1, stamp(club.now + 14 * HOUR))


def test_no_reminder_goes_before_downtime_has_been_given_back(club):
    start(club)
    club.tick()
    club.now += 5 * DAY
    club.restart()
    assert not reminders.remind_one(club.host)
    club.tick()
    assert not club.mails(kind="reminder")
    club.wait("18h")
    assert len(club.mails(kind="reminder")) == 1


def test_downtime_comes_back_in_waking_hours(club):
    both_set(club, quiet="22-08")
    game, _ = start(club, turn_time="9h")
    go_down(club, 3 * HOUR)
    assert deadline(club, game) == "2027-01-05T10:00:00Z"


def test_nobody_is_timed_out_while_the_inbox_cannot_be_read(club):
    game, _ = start(club)
    club.wait("23h")
    club.timekeeper.missed()
    club.now += 30
    club.tick()
    assert deadline(club, game) == stamp(club.now + HOUR)


def test_a_vacation_taken_during_an_outage_holds(club):
    game, mover = start(club)
    club.wait("23h")
    club.timekeeper.missed()
    club.now += 2 * DAY
    mover.ok("PUT", "/me/vacation", duration="7d")
    club.tick()
    club.wait("7d")
    assert turn(club, game) == 1


def miss_turns(club, game, count):
    """The mover is late so many times, while the other plays."""
    for _ in range(count):
        club.send_mail()
        club.wait("1d")
        pass_turn(club, game)


def is_away(member, game):
    return next(s["away"] for s in member.view(game)["seats"] if s["name"] == member.name)


def test_after_three_missed_turns_a_bot_plays_without_waiting(club):
    game, late = start(club)
    miss_turns(club, game, 2)
    assert not is_away(late, game)
    miss_turns(club, game, 1)
    club.tick()
    assert is_away(late, game)
    assert actors(club, game)[::2] == ["timeout", "timeout", "timeout", "bot"]


def test_a_turn_played_in_between_forgives_missed_ones(club):
    game, late = start(club)
    miss_turns(club, game, 2)
    pass_turn(club, game)
    pass_turn(club, game)
    miss_turns(club, game, 2)
    assert not is_away(late, game)


@pytest.mark.parametrize(
    ("path", "body"), [("back", {}), ("orders", {"orders": "take"}), ("plan", {"orders": "take"})]
)
def test_a_player_who_shows_up_has_their_seat_back_with_a_full_clock(club, path, body):
    game, late = start(club)
    miss_turns(club, game, 3)
    late.call("POST", f"/games/{game}/{path}", **body)
    club.send_mail()
    club.tick()
    assert (is_away(late, game), turn(club, game)) == (False, 7)
    assert deadline(club, game) == stamp(club.now + DAY)


def test_orders_that_arrive_while_the_adviser_thinks_win(club, monkeypatch):
    game, late = start(club)
    think = bot_turns.finish_turn

    def overtaken(*position):
        assert late.play(game, turn_at("N1")).status_code == 200
        return think(*position)

    monkeypatch.setattr(bot_turns, "finish_turn", overtaken)
    club.wait("1d")
    assert (actors(club, game), club.mails(kind="timeout")) == (["player"], [])


def test_a_timeout_that_races_the_player_has_one_winner(club):
    for _ in range(6):
        game, late = start(club)
        club.tick()
        told = len(club.mails(kind="timeout"))
        with ThreadPoolExecutor(2) as pool:
            timeout = pool.submit(club.wait, "1d")
            status = pool.submit(late.play, game, turn_at("N1")).result().status_code
            timeout.result()
        outcome = status, actors(club, game), len(club.mails(kind="timeout")) - told
        assert outcome in [(200, ["player"], 0), (409, ["timeout"], 1)]
        for name in ("ann", "bob"):
            club.member(name).ok("POST", f"/games/{game}/cancel")
