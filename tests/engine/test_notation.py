import pytest

from expacity_engine import Build, Claim, End, Keep, Roof, Take, Undo, Unreadable, Zone, parse
from expacity_engine.grammar import MAX_WISHES
from expacity_engine.notation import MAX_ORDERS, MAX_TEXT, write
from expacity_engine.places import coordinates, place_at, read_place
from expacity_engine.rulebook import standard_rules
from tests.support.cities import ids, worded

RULES = standard_rules()
LINES = ["zone R N2E1", "build N2E1", "take 2", "claim park-view", "end", "keep C or best"]
TURN = [
    Zone("residential", "N2E1"),
    Build("N2E1"),
    Take(2),
    Claim("park-view"),
    End(),
    Keep(("commercial", "best")),
]
TEXT = "\n".join(LINES)


def complaint(text):
    with pytest.raises(Unreadable) as caught:
        parse(text, RULES)
    return worded(caught.value, text, *ids(RULES))


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "; ".join(LINES),
        ",".join(LINES) + ".",
        TEXT.upper(),
        TEXT.replace("\n", "\r\n\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", " .  \n\t "),
        TEXT.replace("\n", " # then; take, perhaps\n"),
        TEXT.replace(" ", "\u00a0"),
        TEXT.replace(" ", " \u202f\t"),
        TEXT.replace("-", "\u2011"),
        TEXT.replace("-", " "),
        TEXT.replace("build", "bu\u00adi\u200bld"),
        TEXT.replace("N2E1", "e1n2"),
        TEXT.replace("2", "\uff12"),
        TEXT.replace("R N2E1", "N2E1 home"),
        TEXT.replace("take 2", "take two"),
        "\ufeff" + TEXT,
    ],
)
def test_a_turn_reads_the_same_however_it_is_typed(text):
    assert parse(text, RULES) == parse(text) == TURN


@pytest.mark.parametrize(
    "bullet",
    ["- ", "-", "* ", "• ", "– ", "\uf0b7\t", "➢ ",
     "1. ", "1.", "12) ", "(3) ", "1.) ", "4 - ", "4- ", "5: ", "6 ", "- 1. "],
)  # fmt: skip
def test_bullets_and_numbers_make_no_difference(bullet):
    assert parse("\n".join(bullet + line for line in LINES), RULES) == TURN


def test_an_empty_bullet_is_no_order_but_a_stray_number_is_an_error():
    assert parse("- take\n- \n- end") == [Take(), End()]
    assert "'2' is not an order" in complaint("take, 2.")


def test_every_order_reads_back_from_its_text():
    orders = [Zone(tile, "S3W4") for tile in set(RULES.tiles)]
    orders += [Claim(card) for card in RULES.contracts]
    orders += [Build("0"), Roof("W12"), Take(), Take(3), Claim(), End(), Undo(), Keep()]
    orders += [Keep(("park", "city-block", "2"))]
    assert parse(write(orders), RULES) == orders


def test_places_are_written_north_or_south_first():
    assert [place_at(*at) for at in [(0, 0), (2, 0), (0, -1), (2, 1), (-3, -4)]] == [
        "0", "N2", "W1", "N2E1", "S3W4"
    ]  # fmt: skip
    assert [read_place(word) for word in ("w4s3", "n0e1", "N01", "n0")] == ["S3W4", "E1", "N1", "0"]
    assert coordinates("S3E4") == (-3, 4)


@pytest.mark.parametrize("word", ["", "N", "1", "N1S1", "E1W1", "N-1", "N1000", "N\u0661", "N1\n"])
def test_what_is_no_place(word):
    assert read_place(word) is None


@pytest.mark.parametrize(
    ("text", "help_"),
    [
        ("rof N1", "rof n1: 'rof' is not an order; did you mean 'roof'?"),
        ("take; bulid N1", "did you mean 'build'?"),
        ("zone prak N1", "there is no tile 'prak'; did you mean 'park'?"),
        ("claim cotages", "did you mean 'cottages'?"),
        ("keep C or bets", "did you mean 'best'?"),
        ("hello", "the orders are zone, build"),
        ("zone R", "write zone TILE PLACE"),
        ("build N1 N2", "one order for each block"),
        ("build X9", "'x9' is not a place"),
        ("take 4", "'take 3'"),
        ("take 0", "'take 3'"),
        ("keep", "'keep 1'"),
        ("keep 3", "'keep 1'"),
        ("> take", "is not an order"),
        ("", "no orders here"),
        (" ;, # take", "no orders here"),
    ],
)
def test_unreadable_text_is_told_the_way_out(text, help_):
    assert help_ in complaint(text)


def test_an_error_repeats_only_a_short_and_harmless_piece_of_the_text():
    said = complaint("\x1b[2J\x00\ud800" + "x" * 5000)
    assert said.isprintable()
    assert len(said) < 200


def test_the_limits_are_exact():
    assert len(parse("take;" * MAX_ORDERS)) == MAX_ORDERS
    assert f"at most {MAX_ORDERS} orders" in complaint("take;" * (MAX_ORDERS + 1))
    assert parse("take".ljust(MAX_TEXT)) == [Take()]
    assert "at most 10,000 characters" in complaint("take".ljust(MAX_TEXT + 1))
    wishes = "keep 1" + " or 2" * (MAX_WISHES - 1)
    assert len(parse(wishes)[0].wishes) == MAX_WISHES
    assert f"at most {MAX_WISHES} wishes" in complaint(wishes + " or 2")


@pytest.mark.parametrize(
    ("text", "second"),
    [("Zone R N1. Take 3. End.", "take"), ("take 3 then end", "end"), ("end keep best", "keep")],
)
def test_orders_that_run_together_are_told_where_to_part(text, second):
    assert complaint(text).endswith(f"between orders, as before '{second}'")
