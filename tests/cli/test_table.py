def test_new_prints_only_the_id_and_passes_every_option(shell, club, wire):
    ann = club.member("ann")
    options = "--turn-time 12h --on-timeout wait --height-cap city --no-advice --public"
    view = ann.view(shell(f"new bot:easy {options}", ann).out.removesuffix("\n"))
    assert view["height_cap"] == "city"
    assert view["options"] == {
        "turn_time": "12h",
        "on_timeout": "wait",
        "advice": False,
        "public": True,
        "rules": "standard",
    }


def test_new_and_join_add_entropy_unasked(shell, club, wire):
    ann, bob = club.member("ann"), club.member("bob")
    game = shell("new bob", ann).out.strip()
    assert "invited: join or decline" in shell("games", bob).out
    assert "The game is on" in shell("join", bob).err
    events = [player.ok("GET", f"/games/{game}/events")["events"] for player in (ann, bob)]
    shares = {event["entropy"] for seen in events for event in seen if "entropy" in event}
    assert [len(share) for share in shares] == [32, 32]


def test_a_game_with_house_rules_lists_its_own_cards(shell, club, wire):
    ann = club.member("ann")
    mine = shell("cards --toml").out.replace("park-view", "duck-pond").encode("utf-16")
    game = shell("new bot:easy --rules -", ann, stdin=mine).out.strip()
    assert "duck-pond" in shell(f"cards --game {game}", ann).out
    assert "duck-pond" not in shell("cards", ann).out


def test_the_creator_replaces_one_who_declines_and_starts_without_another(shell, club, wire):
    ann, bob, _ = map(club.member, ["ann", "bob", "cy"])
    game = shell("new bob cy", ann).out.strip()
    shell(f"decline {game}", bob)
    assert "bob (declined)" in shell("board", ann).out
    shell("replace bob bot:easy", ann)
    shell("start", ann)
    assert {player["name"] for player in ann.view(game)["players"]} == {"ann", "bot:easy"}


def test_an_open_game_is_found_and_joined(shell, club, wire):
    ann, bob = club.member("ann"), club.member("bob")
    game = shell("new anyone", ann).out.strip()
    assert shell("games --open", bob).out.startswith(game)
    assert shell(f"join {game} --json", bob).json["status"] == "running"


def test_a_game_is_cancelled_when_all_ask_and_can_be_played_again(shell, game, mover, waiter):
    assert f"{mover.name} asked to cancel" in shell("cancel", mover).err
    shell("cancel --withdraw", mover)
    assert shell("cancel --json", waiter).json["status"] == "running"
    assert "was cancelled" in shell("cancel", mover).err
    again = shell("rematch", mover).out.strip()
    assert waiter.view(again)["status"] == "waiting"


def test_resigning_needs_a_yes(shell, game, mover):
    assert "--yes" in shell("resign", mover, status=2).err
    assert not any(player["resigned"] for player in mover.view(game)["players"])
    assert "Your turn" not in shell("resign --yes", mover).err
    assert f"{mover.name} (resigned)" in shell("board", mover).out


def test_a_seat_is_handed_to_a_substitute(shell, club, game, mover):
    cy = club.member("cy")
    shell("hand-over cy", mover)
    shell("hand-over --withdraw", mover)
    assert not any(seat.substitute_id for seat in club.match(game).seats)
    shell("hand-over cy", mover)
    shell("join", cy)
    assert cy.view(game)["to_move"] == "cy"


def test_a_player_who_was_away_comes_back(shell, club, game, mover, waiter):
    for _ in range(3):
        club.accept_mail()
        club.wait("4d")
        waiter.take_turn(game)
    assert "A bot stands in for you" in shell("board", mover).out
    assert "Your turn" in shell("back", mover).err


def test_talk_is_said_read_and_erased(shell, game, mover, waiter):
    shell("talk Nice tower.", mover)
    number, heard = shell("talk", waiter).out.strip().split("  ", 1)
    assert heard == f"{mover.name}:  Nice tower."
    shell(f"talk --erase {number}", mover)
    assert shell("talk", waiter).out == ""


def test_notes_grow_by_the_line_and_stay_private(shell, game, mover, waiter):
    shell("notes one", mover)
    shell("notes two", mover)
    assert shell("notes", mover).out == "one\ntwo\n"
    assert shell("notes", waiter).out == ""
    assert shell("notes --clear", mover).out == ""


def test_a_vacation_that_ends_early_gives_its_days_back(shell, game, mover):
    assert "until Mon 11 Jan 12:00 UTC, with 23 days left" in shell("vacation 7d", mover).out
    assert "until Mon 11 Jan" in shell("vacation", mover).out
    assert "none now, with 30 days left" in shell("vacation off", mover).out


def test_an_exported_game_verifies_until_it_is_changed(shell, club, game, mover):
    view = mover.view(game)
    shell("export", mover, status=1)
    club.finish(game)
    record = shell("export", mover).out.encode()
    proof = f"--commitment {view['commitment']} --fingerprint {view['fingerprint']}"
    assert f"{game} is sound" in shell(f"verify - {proof}", stdin=record).out
    assert "commitment" in shell("verify - --commitment 00", status=1, stdin=record).err
    forged = record.replace(b'"floors": 1', b'"floors": 2', 1)
    assert "(built)" in shell("verify -", status=1, stdin=forged).err


def test_a_duration_may_spell_out_its_unit(shell, game, mover):
    assert shell("vacation 2 Weeks --json", mover).json["vacation_days_left"] == 16
    assert "one unit" in shell("vacation 1 month", mover, status=1).err
    made = shell("new bot:easy --turn-time '1 day' --json", mover).json
    assert made["options"]["turn_time"] == "1d"
