import pytest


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


@pytest.mark.parametrize("option", ["--replace", "--clear"])
def test_a_note_is_replaced_whole(shell, game, mover, option):
    shell("notes one", mover)
    shell(f"notes {option} two", mover)
    assert shell("notes", mover).out == "two\n"


def test_replacing_a_note_with_nothing_erases_nothing(shell, game, mover):
    shell("notes one", mover)
    assert "--clear" in shell("notes --replace", mover, status=2).err
    assert shell("notes", mover).out == "one\n"
