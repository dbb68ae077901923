import codecs

import pytest

TURN = "zone R N1; build N1; take 2; end; keep 1"


def test_a_turn_is_played_one_order_at_a_time(shell, game, mover, waiter):
    assert "zoned residential at N1" in shell("zone r n1", mover).out
    assert "Next: use your 2 actions left" in shell("build N1", mover).out
    assert "took back" in shell("undo", mover).out
    shell("build N1", mover)
    assert "roof N1  1 × 1 floor = 1" in shell("take 2", mover).out
    roofed = shell("roof N1", mover).out
    assert "roofed N1 for 1 × 1 floor = 1" in roofed
    assert "3  complete a home (ready)" in roofed
    assert "claim first-home  3 points" in shell("keep first home or best", mover).out
    assert f"Score: {mover.name} 4, {waiter.name} 0." in shell("claim all", mover).out
    assert "keep 2  residential (R)" in shell("end", mover).out
    assert f"It is {waiter.name}'s turn" in shell("keep best", mover).out


@pytest.mark.parametrize("ending", ["done", "end my turn"])
def test_commands_take_the_looser_forms(shell, game, mover, waiter, ending):
    assert "nothing is drawn to keep" in shell("play 1", mover, status=1).err
    assert "zoned residential at N1" in shell("zone a house on N1", mover).out
    assert "build S9: " in shell("build on N1 and S9", mover, status=1).err
    shell("build on N1", mover)
    shell("take 2 blocks", mover)
    assert "1 × 1 floor = 1" in shell("roof on N1 --dry-run", mover).out
    shell(ending, mover)
    assert f"It is {waiter.name}'s turn" in shell("play 2", mover).out


@pytest.mark.parametrize("words", ["zone R N1, take 3", "'zone R N1' 'take 3'"])
def test_orders_are_given_as_bare_words_or_each_in_quotes(shell, game, mover, words):
    assert shell(f"play {words} --json", mover).json["applied"] == 2


def test_a_refusal_names_the_order_and_plays_nothing(shell, game, mover):
    before = mover.view(game)
    done = shell("play 'zone R N1; build N2'", mover, status=1)
    assert done.out == ""
    assert "build N2: no tile lies there" in done.err
    assert "Nothing was played" in done.err
    assert mover.view(game)["version"] == before["version"]


def test_orders_that_stand_before_a_failure_are_shown(shell, game, mover):
    done = shell("play 'zone R N1; build N1; take 2; roof N1; end'", mover, status=1)
    assert "roofed N1" in done.out
    assert "keep 1" in done.out
    assert "The first 4 orders stand" in done.err


def test_with_json_a_refusal_prints_the_problem_document(shell, game, waiter):
    assert shell("take --json", waiter, status=1).json["code"] == "not-your-turn"


def test_a_dry_run_shows_the_board_and_points_and_stores_nothing(shell, game, mover):
    version = mover.view(game)["version"]
    out = shell("play --dry-run 'zone R N1; build N1; take 2; roof N1; keep 1'", mover).out
    assert out.count("/R\\") == 2  # The building and the legend.
    assert "You would have 1 point (6 with goals)." in " ".join(out.split())
    assert "first-home" not in out
    assert mover.view(game)["version"] == version


TYPED = "• Zone\u00a0R N1\r\n• build N1\r\n• take 2.\r\n"


@pytest.mark.parametrize(
    "content",
    [
        *(TYPED.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")),
        *(TYPED.encode(name) for name in ("utf-16-le", "utf-16-be")),
        codecs.BOM_UTF16_BE + TYPED.encode("utf-16-be"),
        TYPED.replace("\r\n", "\r").encode(),
    ],
    ids=range(9),
)
def test_an_order_file_reads_the_same_however_it_was_saved(shell, game, mover, tmp_path, content):
    (tmp_path / "turn.txt").write_bytes(content)
    from_file = shell(f"play --dry-run --json --file {tmp_path}/turn.txt", mover).json
    from_pipe = shell("play --json --file -", mover, stdin=content).json
    assert from_file["applied"] == from_pipe["applied"] == 3
    assert from_pipe["view"]["phase"] == "completion"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"take\n" * 50_000, "more than 200,000 bytes"), (b"\x89PNG\0\0\0\0\1\2", "not a text file")],
    ids=["long", "picture"],
)
def test_a_file_that_holds_no_orders_is_not_sent(shell, wire, game, mover, content, cause):
    assert cause in shell("play --file -", mover, status=1, stdin=content).err
    assert wire.requests == []


@pytest.mark.parametrize(
    "line",
    ["play", "play take --file x", "play --file absent.txt", "zone R", "keep", "plan --guard"],
)
def test_wrong_usage_has_status_2(shell, game, mover, line):
    assert shell(line, mover, status=2).err


def test_a_hint_can_be_pasted_whole(shell, club, game, mover, waiter):
    first = "\n".join(shell("hint", mover).out.splitlines()[:2])
    shell("play --file -", mover, stdin=first.encode())
    assert club.mover(game) is waiter


def test_a_plan_is_stored_shown_cleared_and_played(shell, club, game, mover, waiter):
    plan = "zone residential N1 or zone residential S1; take 3; end; keep 1\n"
    assert shell("plan 'zone R N1 or S1; take 3; end; keep 1'", waiter).out == plan
    assert shell("plan", waiter).out == plan
    assert shell("plan --clear", waiter).out == ""
    guarded = shell("plan --guard 'zone R S1; build S1; take 2; roof S1'", waiter)
    assert "the roof at S1 would score less than 1" in guarded.err
    shell("plan --file -", waiter, stdin=plan.encode())
    shell(f"play '{TURN}'", mover)
    assert f"{waiter.name} zoned residential at S1 (planned)." in shell("log --last 1", mover).out
    assert club.mover(game) is mover


def test_a_lost_answer_is_asked_for_again_and_plays_once(shell, club, wire, game, mover):
    mover.play(game, "zone R N1")

    def lose_the_first(environ, start_response):
        if len(wire.requests) > 1:
            return club.app(environ, start_response)
        club.app(environ, lambda *_: None)
        start_response("502 Bad Gateway", [])
        return [b""]

    wire.app = lose_the_first
    assert "took 1 block" in shell(f"take --game {game}", mover).out
    assert len(wire.requests) == 2
    assert mover.view(game)["actions_left"] == 2


def test_an_order_whose_fate_is_unknown_says_so(shell, wire, game, mover):
    wire.app = lambda _, start_response: start_response("504 Gateway Timeout", []) and [b""]
    assert "may have arrived" in shell(f"take --game {game}", mover, status=3).err


@pytest.mark.parametrize("text", ["- zone R N1\n- take 3", "-zone R N1; -take 3"])
def test_a_dash_for_a_bullet_is_no_option(shell, game, mover, text):
    shell(f"play '{text}' -n", mover, status=2)
    assert shell(f"plan '{text}' --json", mover).json["orders"] == "zone residential N1; take 3"
    assert shell(f"play '{text}' --json", mover).json["applied"] == 2
