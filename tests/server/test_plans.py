"""Planned turns."""

import pytest

from tests.support.hamlet import HAMLET, actors, code_of, pass_turn, turn_at

ROOF = "zone R S1; build S1; take 2; roof S1; keep 1; end; keep 1"


@pytest.fixture
def game(club):
    return club.game("ann", "bob", rules=HAMLET)


@pytest.fixture
def first(club, game):
    return club.mover(game)


@pytest.fixture
def planner(club, game):
    return club.waiter(game)


def plan(member, game, orders, **options):
    return member.ok("POST", f"/games/{game}/plan", orders=orders, **options)


def places(member, game):
    return [tile["at"] for tile in member.view(game)["tiles"]][1:]


def report(club):
    """What the latest turn mail says about a plan."""
    return str(club.mails(kind="turn")[-1].notice.plan)


def test_a_plan_plays_the_moment_its_turn_comes(club, game, first, planner):
    plan(planner, game, turn_at("S1"))
    view = first.play(game, turn_at("N1")).json["view"]
    assert (view["turn"], view["to_move"]) == (3, first.name)
    assert actors(club, game) == ["player", "plan"]
    assert {mail.address for mail in club.mails(kind="turn")} == {first.email}


def test_a_plan_can_be_shown_replaced_and_cleared(club, game, first, planner):
    path = f"/games/{game}/plan"
    plan(planner, game, turn_at("S1"))
    plan(planner, game, "ZONE r w1")
    assert code_of(planner.call("POST", path, orders="zome R S1")) == (422, "unreadable")
    assert planner.ok("GET", path)["orders"] == "zone residential W1"
    assert first.ok("GET", path)["orders"] is None
    planner.ok("DELETE", path)
    assert first.play(game, turn_at("N1")).json["view"]["turn"] == 2


@pytest.mark.parametrize(
    "orders",
    [turn_at("N1 or S1"), f"{turn_at('N1')}; otherwise; {turn_at('S1')}"],
)
def test_a_fallback_plays_when_the_first_choice_is_taken(game, first, planner, orders):
    plan(planner, game, orders)
    first.play(game, turn_at("N1"))
    assert (places(first, game), first.view(game)["turn"]) == (["N1", "S1"], 3)


def test_a_plan_that_no_longer_fits_is_dropped_whole_and_the_mail_says_why(
    club, game, first, planner
):
    plan(planner, game, "zone R S1; build N1; take 2; end; keep 1")
    first.play(game, "zone R N1; build N1; take 2; end; keep 1")
    assert (places(first, game), first.view(game)["phase"]) == (["N1"], "zoning")
    assert "a rival has built on that lot" in report(club)
    assert planner.ok("GET", f"/games/{game}/plan")["orders"] is None


def test_an_order_that_fails_after_a_draw_leaves_the_turn_half_played(club, game, first, planner):
    plan(planner, game, ROOF.replace("keep 1; end", "keep 1; take; end"))
    first.play(game, turn_at("N1"))
    view = planner.view(game)
    assert (view["to_move"], view["phase"], len(view["you"]["offer"])) == (
        planner.name,
        "completion",
        2,
    )
    assert "up to a draw, and then stopped (take" in report(club)


def test_fallbacks_end_at_the_first_draw(game, planner):
    orders = ROOF.replace("; end", "; claim pair or claim all; end")
    assert code_of(planner.call("POST", f"/games/{game}/plan", orders=orders))[0] == 422


@pytest.mark.parametrize(
    ("guard", "lot", "is_played"), [(True, "E1", True), (True, "N2", False), (False, "N2", True)]
)
def test_a_guarded_plan_lapses_if_its_roof_would_score_less(
    club, game, first, planner, guard, lot, is_played
):
    first.play(game, turn_at("S1"))
    planner.play(game, "zone R N1; build N1; take 2; end; keep 1")
    plan(planner, game, "zone R W1; take 3; roof N1; keep 1; end; keep 1", guard=guard)
    first.play(game, turn_at(lot))
    assert ("plan" in actors(club, game)) == is_played
    assert is_played or "you planned on" in report(club)


def test_a_plan_belongs_to_one_turn(club, game, first, planner):
    plan(planner, game, turn_at("S1 or S2"))
    first.play(game, turn_at("N1"))
    first.play(game, turn_at("N2"))
    assert actors(club, game) == ["player", "plan", "player"]


def test_a_plan_made_on_ones_own_turn_is_for_the_next_and_says_so(club, game, first):
    stored = plan(first, game, turn_at("S1"))
    assert (stored["turn"], actors(club, game)) == (3, [])
    assert "turn 1 is still yours" in stored["warning"]


def test_a_chain_of_plans_and_bots_runs_on_without_a_person(club):
    game = club.game("ann", "bob", "cy", "bot:easy", rules=HAMLET)
    while not club.match(game).mover.bot:
        pass_turn(club, game)
    played, free = len(actors(club, game)), club.member("ann").view(game)["free"]
    for name in ("ann", "bob", "cy"):
        plan(club.member(name), game, turn_at(" or ".join(free[:4])))
    club.tick()
    assert actors(club, game)[played:] == ["bot", "plan", "plan", "plan", "bot"]


def test_there_is_no_planning_past_the_last_turn(club, game):
    for _ in range(22):
        club.mover(game).take_turn(game)
    late = club.mover(game).call("POST", f"/games/{game}/plan", orders="take")
    assert code_of(late) == (409, "no-next-turn")
    plan(club.waiter(game), game, turn_at(" or ".join(club.mover(game).view(game)["free"][:2])))
    assert club.mover(game).take_turn(game)["status"] == "finished"
    assert len(club.mails(kind="result")) == 2


def test_a_planned_turn_says_no_to_a_wish_to_cancel_as_any_other_does(club, game, first, planner):
    plan(planner, game, turn_at("S1"))
    first.ok("POST", f"/games/{game}/cancel")
    view = pass_turn(club, game)
    assert (view["turn"], [seat["wants_cancel"] for seat in view["seats"]]) == (3, [False, False])
