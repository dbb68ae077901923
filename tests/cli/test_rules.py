from expacity_engine.rulebook import shipped_toml, standard_rules


def test_the_rules_are_the_manuals_page(shell):
    out = shell("rules").out
    assert "unofficial" in out
    assert "Ruling: a line has no gaps" in out
    assert max(map(len, out.splitlines())) <= 80


def test_cards_lists_the_whole_standard_set(shell):
    rules = standard_rules()
    firsts = {line.split()[0] for line in shell("cards").out.splitlines() if line}
    assert {*rules.modifiers, *rules.goals, *rules.contracts} <= firsts
    assert shell("cards --toml").out == shipped_toml()


def test_a_faulty_rule_set_is_named_with_its_entry(shell):
    faulty = shipped_toml().replace("tiles = 6", "tiles = 0").encode()
    assert "modifiers, entry 1 (park)" in shell("cards --rules -", status=1, stdin=faulty).err
