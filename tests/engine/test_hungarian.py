"""The engine in Hungarian: its grammar, and the orders that it reads."""

from random import Random

import pytest

from expacity_engine import Unreadable, board, legal, new_game, parse, play, read_rules, view
from expacity_engine.documents import describe, describe_cards
from expacity_engine.languages import find_language, named_language
from expacity_engine.languages.lexicon import folded
from expacity_engine.notation import write
from expacity_engine.phrase import ENGLISH, Card, Phrase, Setting, Typed, from_data, to_data
from expacity_engine.plans import read_plan, write_plan
from expacity_engine.rulebook import standard_rules
from tests.support.tongues import HUNGARIAN, english_in

RULES = standard_rules()
HOUSE_RULES = read_rules("""
    pieces = { residential = 10, commercial = 10, goals = 0 }
    modifiers = [
      { id = "school", tiles = 2, residential = 2, commercial = 0 },
      { id = "iskola", tiles = 2, residential = 1, commercial = 0 },
      { id = "haz", tiles = 1, residential = 1, commercial = 0, name = "uszoda" },
      { id = "teto", tiles = 1, residential = 1, commercial = 0 },
    ]
    contracts = [
      { id = "mind", points = 1, needs = [{ verb = "unfinished", type = "office", count = 2, height = 3, next_to = "haz" }] },
      { id = "vege", points = 1, needs = [{ verb = "control", next_to = "iskola", sides = 2, exactly = true }, { type = "home", next_to = "teto" }] },
    ]
""")  # noqa: E501


def read(text, rules=RULES):
    return write(parse(text, rules, HUNGARIAN))


@pytest.mark.parametrize("tag", ["hu", "HU", "hu-HU", "hu_HU.UTF-8", "magyar", "Magyar "])
def test_a_language_is_found_by_its_code_or_its_name(tag):
    assert named_language(tag) is HUNGARIAN
    assert named_language("angol") is named_language("English") is ENGLISH


@pytest.mark.parametrize("tag", ["", None, "C", "de", "*", "../hu", "hun"])
def test_no_other_is_found(tag):
    assert find_language(tag) is None


@pytest.mark.parametrize(
    ("article", "values"),
    [
        ("az", "1 5 50 555 1000 1500 N1 S2E1 E3 iskola ötödik Éva 'end' „irodatelek”"),
        ("a", "0 2 10 15 100 150 10000 W1 park nimble-fox sly-owl Városháza 'vége'"),
    ],
)
def test_the_article_goes_by_how_the_next_word_is_said(article, values):
    for value in values.split():
        assert HUNGARIAN.say(Phrase("the {tile}", tile=value)) == f"{article} {value}"


def test_an_article_keeps_its_capital_and_what_was_typed_stays_text():
    said = HUNGARIAN.say(Phrase("The contract {id} is met", id="a(z) {id}"))
    assert said == "Az a(z) {id} tervkártya feltétele teljesül"


def test_a_stored_phrase_is_worded_later():
    phrase = Phrase("{x}", x=Card("school")), Typed("keep school"), Setting("3d")
    said = [HUNGARIAN.say(from_data(to_data(each))) for each in phrase]
    assert said == ["iskola", "megtart iskola", "3 nap"]


def test_contracts_have_hungarian_grammar():
    texts = {it["id"]: it["text"] for it in describe_cards(RULES, HUNGARIAN)["contracts"]}
    assert texts["mayors-house"] == "fejezz be egy lakóházat a Városháza mellett"
    assert texts["townhouses"] == "fejezz be 2 darab 2 szintes lakóházat"
    assert texts["catchment"] == "birtokolj 2 épületet egy iskola mellett"
    assert texts["on-call"] == "fejezz be egy épületet a kórház mellett"
    assert texts["boom-town"] == "legyen 3 befejezetlen épületed"
    assert texts["portfolio"] == "fejezz be 2 lakóházat és 2 irodát"
    assert english_in(" ".join(texts.values())) == []
    assert [it["text"] for it in describe_cards(HOUSE_RULES, HUNGARIAN)["contracts"]] == [
        "legyen 2 darab 3 szintes befejezetlen irodád az uszoda mellett",
        "birtokolj egy épületet pontosan 2 iskola mellett"
        " és fejezz be egy lakóházat a teto mellett",
    ]


@pytest.mark.parametrize(
    ("typed", "strict"),
    [
        ("lerak R N1; épít N1; vesz 2; vége", "zone residential N1; build N1; take 2; end"),
        ("LERAK ISKOLA s2e1", "zone school S2E1"),
        ("lerakom az irodát az N1-re", "zone commercial N1"),
        ("lerak egy parkot a N2 E1 mezőre", "zone park N2E1"),
        ("zone kórház W1", "zone hospital W1"),
        ("lerak mall W1", "zone mall W1"),
        ("N1-re építek", "build N1"),
        ("építek egy szintet N1-re és W1-re", "build N1; build W1"),
        ("2 elemet veszek", "take 2"),
        ("veszek hármat", "take 3"),
        ("vesz 2-t", "take 2"),
        ("1. vesz\n2. vesz\n3 vesz", "take; take; take"),
        ("tetőt teszek az N1-re", "roof N1"),
        ("teljesítem a parki kilátást", "claim park-view"),
        ("teljesít parki-kilátás", "claim park-view"),
        ("teljesít mindet", "claim all"),
        ("kör vége.", "end"),
        ("aztán kész!", "end"),
        ("megtart ötödik szint vagy bár vagy legjobb", "keep fifth-floor or bar or best"),
        ("a másodikat választom", "keep 2"),
        ("rendőrség", "keep police"),
        ("visszavon", "undo"),
    ],
)
def test_orders_are_read_with_accents_or_without(typed, strict):
    assert read(typed) == read(folded(typed)) == strict


@pytest.mark.parametrize("typed", ["lerak R N1", "vége", "keep iskola", "iskola", "N1-re építek"])
def test_an_english_player_has_no_such_words(typed):
    with pytest.raises(Unreadable):
        parse(typed, RULES)


@pytest.mark.parametrize(
    ("typed", "said", "meant"),
    [
        ("épít É1", "N észak", None),
        ("épít É1-re", "N észak", None),
        ("épít K1", "N észak", None),
        ("lerak iskla N1", "erre gondoltál: 'lerak iskola N1'?", "zone school N1"),
        ("épt N1", "erre gondoltál: 'épít N1'?", "build N1"),
        ("lerak", "így írd: lerak LAPKA MEZŐ", None),
        ("doné", "nem utasítás", None),
        ("szia", "az utasítások: lerak, épít, vesz, tető", None),
        ("a tető az N1-en", "nem utasítás", None),
        ("vége a nyárnak", "'vége', önmagában", None),
    ],
)
def test_what_is_not_read_is_refused_in_hungarian(typed, said, meant):
    with pytest.raises(Unreadable) as refused:
        read(typed)
    assert said in (text := HUNGARIAN.say(refused.value.phrase))
    assert english_in(text) == []
    assert meant in (None, refused.value.meant)


def test_a_rule_sets_own_ids_come_first():
    assert (
        read("lerak iskola N1; lerak iskolát N2", HOUSE_RULES) == "zone iskola N1; zone iskola N2"
    )
    assert read("lerak ház N1; lerak teto N2", HOUSE_RULES) == "zone haz N1; zone teto N2"
    assert read("teljesít mind; teto N1; vége", HOUSE_RULES) == "claim mind; roof N1; end"
    assert read("teto", HOUSE_RULES) == "keep teto"


def test_no_name_is_shown_that_would_be_read_as_another_card():
    language = HUNGARIAN.beside(HOUSE_RULES.ids)
    orders = "zone school N1; zone iskola N2; claim all; keep best"
    assert (
        language.typed(orders) == "lerak school N1; lerak iskola N2; teljesít all; megtart legjobb"
    )
    assert read(language.typed(orders), HOUSE_RULES) == orders
    assert HUNGARIAN.beside(RULES.ids) is HUNGARIAN


@pytest.mark.parametrize("rules", [RULES, HOUSE_RULES], ids=["standard", "house"])
def test_every_legal_order_can_be_typed_as_it_is_shown(rules):
    state, dice, language = new_game(3, "magyar", rules), Random(1), HUNGARIAN.beside(rules.ids)
    verbs = set()
    while (seat := state.table.to_move) is not None:
        orders = legal(view(state, seat))
        for order in orders:
            shown = language.typed(str(order))
            for typed in {shown, folded(shown)} - rules.ids:
                assert parse(typed, rules, language) == [order]
            verbs.add(shown.split()[0])
        state = play(state, seat, [dice.choice([it for it in orders if str(it) != "undo"])]).state
    assert verbs >= {"lerak", "épít", "vesz", "tető", "vége", "megtart", "visszavon"}


def test_a_plan_can_be_typed_as_it_is_shown():
    typed = "lerak R N1 vagy N2 vagy az irodát S1-re; vesz 3; vége\nkülönben\nlerak bár W1, vagy W2"
    strict = write_plan(read_plan(typed, RULES, HUNGARIAN))
    assert strict == (
        "zone residential N1 or zone residential N2 or zone commercial S1; take 3; end;"
        " otherwise; zone bar W1 or zone bar W2"
    )
    assert english_in(HUNGARIAN.typed(strict)) == []
    assert write_plan(read_plan(HUNGARIAN.typed(strict), RULES, HUNGARIAN)) == strict


@pytest.mark.parametrize("width", [40, 80, 160])
def test_the_board_names_its_tiles(width):
    state, dice = new_game(2, "tábla"), Random(2)
    while state.table.turn < 50:
        orders = legal(view(state, state.table.to_move))
        state = play(state, state.table.to_move, [dice.choice(orders)]).state
    position = describe(view(state, 0), {0: "Éva", 1: "Ödön"}, HUNGARIAN)
    text = board.plain(position, width, HUNGARIAN)
    assert max(map(len, text.splitlines())) <= width
    assert english_in(text) == []
    assert "rendőrség" in text
