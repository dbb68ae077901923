import pytest

from expacity_engine.conditions import condition
from expacity_engine.rulebook import standard_rules
from tests.support.cities import after, city, refusal, you

CITIES = {  # Where it holds, then where it nearly does.
    "mayors-house": ("hall R1^", "hall R1", "hall C4^", "hall r1^", "hall . / . R1^"),
    "civic-office": ("hall C4^", "hall C4", "hall R1^"),
    "lobbyist": ("R1 hall C4^", "r1 hall C4^", "hall R1 R1"),
    "park-view": ("park R1^", "park R1", "park C4^"),
    "lunch-break": ("park C4^", "park C4", "park R1^"),
    "green-belt": ("R1 park C1 . park R1^", "park R1 park C1 park r1"),
    "school-run": ("school R1^", "school R1", "school C4^"),
    "textbooks": ("school C4^", "school C4", "school R3^"),
    "catchment": ("R1 school . school C4^", "school R1 school", "R1 school c1"),
    "parish-house": ("church R1^", "church R1", "church C4^"),
    "congregation": ("R1 church C1", "R1 church C"),
    "safe-street": ("police R1^", "police R1", "police C4^"),
    "secure-office": ("police C4^", "police C4", "police R1^"),
    "night-watch": ("R1 police C1", "R1 police . C1"),
    "on-call": ("hospital C4^", "hospital R1"),
    "shop-front": ("mall C4^", "mall C4", "mall R1^"),
    "high-street": ("R1 mall C1", "R1 mall r1"),
    "mortgage": ("bank R1^", "bank R1", "bank C4^"),
    "head-office": ("bank C4^", "bank C4", "bank R1^"),
    "last-orders": ("bar R1^", "bar R1", "bar C4^"),
    "after-work": ("bar C4^", "bar C4", "bar R1^"),
    "season-ticket": ("stadium R1^", "stadium C4"),
    "cottages": ("R1^ . R1^ R1^", "R1^ R2^", "R1^ R1"),
    "townhouses": ("R2^ . R2^", "R2^ R3^ R1^", "R2^ R2"),
    "apartments": ("R3^ . R3^", "R3^ R2^", "R3^ R3"),
    "stairway": ("R3^ . R1^ . R2^", "R1^ R2^ R3", "R1^ R3^ R3^", "R2^ R2^ R3^"),
    "twin-offices": ("C4^ . C4^", "C4^ C5^", "C4^ C4"),
    "fifth-floor": ("C5^", "C4^ C6^", "C5"),
    "sixth-floor": ("C6^", "C5^ C7^", "C6"),
    "mixed-use": ("R3^ . C4^", "R3^ C5^", "R2^ C4^", "R3^ C4"),
    "landlord": ("R1^ R1^ . R2^ R3^", "R1^ R1^ R1^ R1 C4^"),
    "magnate": ("C4^ C5^ . C4^", "C4^ C4^ C4 R1^"),
    "portfolio": ("R1^ R2^ . C4^ C5^", "R1^ R1^ R1^ C4^ C4", "R1^ R1 C4^ C4^ C4^"),
    "boom-town": ("R1 C1 . C2", "R1 C1 R1^ r1"),
    "terrace": ("R1 / R1^ / R2", "R1 R1 / R1 .", "R1 R1 C1", "R1 R1 . R1"),
    "office-row": ("C4^ C5^", "C4^ C4", "C4^ . C4^", "C4^ R1^ C4^", "C4^ . / . C4^"),
    "main-street": ("R1 C1 R1^", "R1 c1 R1 R1", "R1 R R1 R1", "R1 R1 / . R1"),
    "boulevard": ("R1 / C1 / R1^ / C4^", "R1 C1 R1 park R1^", "R1 C1 R1 / . . R1^"),
    "grand-parade": ("R1^ C4^ R1^", "R1^ C4 R1^", "R1^ R1^ / R1^ ."),
    "neighbourhood": ("R1 R1^ / . R1", "R1 R1 . / . . R1", "R1 R1 C1 R1^"),
    "business-park": ("C1 C4^ / C1 .", "C1 C1 R1 C4^", "C1 C1 c1"),
    "quarter": ("R1 C1 . / . R1^ R1^ / . . C1", "R1 C1 R1^ R1^ r1 C1"),
    "city-block": ("R1 C1 / R1^ C4^", "R1 C1 / R1^ r1", "R1 C1 . / . R1^ R1^", "R1^ R1 R1 R1"),
    "short-commute": ("R1^ C4^", "R1^ C4", "R1 C4^", "R1^ c4^", "R1^ R1^"),
    "competitor": ("C4^ r1", "C4 r1", "R1^ r1", "C4^ R1", "C4^ R"),
    "good-neighbour": ("r1 R1^ c4^", "r1 R1^ C1", "r1 R1 c1", "r1 C4^ c1", "r1 R1^ . R1^ r1"),
    "amenities": ("park R1^ park", "park R1^ hall", "park R1 bar"),
    "prime-site": (". bar / park C4^ bank", ". bar / park C4^ hall", ". bar / park C4 bank"),
    "downtown": (". R / hall R1^ park / . c1", ". R / hall R1^ park", ". R / R R1 R / . R"),
    "outskirts": ("hall R1^", "hall R1^ R", "hall R1"),
}
CARDS = standard_rules().contracts


def test_every_standard_contract_has_its_cities():
    assert (len(CARDS), set(CARDS)) == (50, set(CITIES))


@pytest.mark.parametrize("card", CITIES)
def test_a_contract_scores_where_it_holds(card):
    state = after(city(CITIES[card][0], contracts=[card]), f"claim {card}")
    assert (you(state).score, you(state).claimed) == (CARDS[card].points, (card,))


@pytest.mark.parametrize("card", CITIES)
def test_a_contract_is_refused_where_it_nearly_holds(card):
    for drawing in CITIES[card][1:]:
        assert "does not hold yet" in refusal(city(drawing, contracts=[card]), f"claim {card}")


@pytest.mark.parametrize(
    ("card", "text"),
    [
        ("mayors-house", "complete a home next to City Hall"),
        ("night-watch", "control 2 buildings next to a police station"),
        ("on-call", "complete a building next to the hospital"),
        ("mixed-use", "complete a home of height 3 and an office of height 4"),
        ("boom-town", "have 3 unfinished buildings"),
        ("terrace", "control 3 homes in a line"),
        ("short-commute", "complete a home next to a complete office of yours"),
        ("good-neighbour", "complete a home next to 2 rival buildings"),
        ("outskirts", "complete a building next to exactly 1 tile"),
    ],
)
def test_a_contracts_text_is_made_from_its_row(card, text):
    assert str(condition(standard_rules(), CARDS[card])) == text
