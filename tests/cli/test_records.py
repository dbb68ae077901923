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


def test_standard_input_is_called_by_its_name(shell):
    assert shell("verify -", status=1, stdin=b"{}").err.startswith("Standard input fails")
