import json
from dataclasses import asdict
from typing import get_args

import pytest

from expacity_engine import events as ev
from expacity_engine import evolve, play, read_rules
from expacity_engine.bots import finish_turn
from expacity_engine.cards import Measure, Need, Verb
from expacity_engine.deal import create, deal
from expacity_engine.folding import fold
from expacity_engine.log import canonical, fingerprint, link
from expacity_engine.record import make_record
from expacity_engine.told import Actor
from expacity_engine.verify import MAX_RECORD, BadRecord, verify
from tests.support.cities import NAMES, ids, worded
from tests.support.random_games import SMALL_SET, entries, random_game, random_moves

SMALL = read_rules(SMALL_SET)
EVENTS, MOVES = random_game(2, "d", SMALL)


def record_of(events):
    names = {seat: NAMES[seat] for seat in range(events[0].seats)}
    return make_record("brisk-otter", entries(events), names)


CHOICES = [get_args(each) for each in (Actor, Measure, Verb)]
FORMAT_WORDS = json.dumps([record_of(EVENTS), asdict(Need()), CHOICES, "office"])


@pytest.fixture
def record():
    return record_of(EVENTS)


def rechained(record):
    """What a forger who knows the seed would do after a change."""
    previous = ""
    for seq, event in enumerate(record["events"], 1):
        body = {k: v for k, v in event.items() if k not in ("seq", "time", "by", "link")}
        previous = link(record["seed"], previous, seq, event["time"], event["by"], canonical(body))
        event.update(seq=seq, link=previous)
    return record


def fault(record, **kept):
    with pytest.raises(BadRecord) as caught:
        verify(json.dumps(record), **kept)
    return worded(caught.value, json.dumps([record, kept]), *ids(SMALL), FORMAT_WORDS)


def first(record, kind):
    return next(event for event in record["events"] if event["type"] == kind)


def mark(record, seq):
    return fingerprint(seq, record["events"][seq - 1]["link"])


def changes(value):
    """The value with each of its parts changed in turn."""
    match value:
        case bool() | int():
            yield from (value + 1, float(value))
        case str():
            yield value + "x"
        case list():
            yield value[1:] if value else ["x"]
            for index, part in enumerate(value):
                yield from ([*value[:index], new, *value[index + 1 :]] for new in changes(part))
        case dict():
            yield {**value, "extra": 1}
            for key, part in value.items():
                yield from ({**value, key: new} for new in changes(part))


@pytest.mark.parametrize("game", [(2, "a"), (3, "b", None, "city"), (4, "c")])
def test_a_true_record_gives_its_result(game):
    events, moves = random_game(*game)
    table, verified = moves[-1].after.table, verify(json.dumps(record_of(events)))
    assert (verified.game, verified.events) == ("brisk-otter", len(events))
    assert verified.commitment == table.commitment
    assert verified.scores == {NAMES[seat]: p.score for seat, p in enumerate(table.players)}
    assert verified.winners == [NAMES[seat] for seat in table.winners]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_layout_and_encoding_make_no_difference(record, encoding):
    text = json.dumps(record, indent=2, sort_keys=True).replace("\n", "\r\n")
    assert verify(text.encode(encoding)) == verify("\ufeff" + text) == verify(json.dumps(record))


def test_seats_may_join_in_any_order_stay_empty_and_resign_at_any_time():
    events = [
        create(SMALL, 4, "s"),
        ev.Joined(2, "é"),
        ev.Resigned(2),
        ev.Joined(0, ""),
        ev.Joined(3, ""),
    ]
    events.append(deal(fold(events)))
    move = next(random_moves(fold(events), 1))
    events += [*move.events, ev.Resigned(0)]
    events += [e for m in random_moves(evolve(move.after, ev.Resigned(0)), 1) for e in m.events]
    verified = verify(json.dumps(record_of(events)))
    assert (set(verified.scores), verified.winners) == ({"ann", "cy", "di"}, ["di"])


def test_a_change_to_any_part_of_any_kind_of_event_fails_at_that_event(record):
    events = record["events"]
    for event in {event["type"]: event for event in reversed(events)}.values():
        seq = event["seq"]
        for changed in changes(event):
            forged = {**record, "events": [*events[: seq - 1], changed, *events[seq:]]}
            assert fault(forged).startswith(f"event {seq} "), changed


@pytest.mark.parametrize(
    ("kind", "change", "why"),
    [
        ("created", {"seed": "another"}, "the seed hashes to"),
        ("created", {"seed": "x" * 65}, "at most 64 bytes"),
        ("created", {"logic": 2}, "version 2 of the rules' logic"),
        ("created", {"seats": 5}, "2 to 4 seats"),
        ("created", {"height_cap": "none"}, "must be own or city"),
        ("created", {"rules": {"pieces": {"hand": 9}}}, "rule set is faulty"),
        ("joined", {"seat": 2}, "there is no seat 2"),
        ("joined", {"entropy": "x" * 10_001}, "at most 10,000 characters"),
        ("started", {"hands": [["bar"], ["bar"]]}, "but the seed gives"),
        ("started", {"deck": []}, "but the seed gives"),
        ("zoned", {"at": "N9"}, "must share an edge"),
        ("zoned", {"at": "n1"}, 'but the rules give "N1"'),
        ("zoned", {"v": 2}, "not those of any event"),
        ("zoned", {"by": "host"}, "'by' must be one of"),
        ("took", {"blocks": True}, "could not play"),
        ("built", {"floors": 3}, "its 'floors' is 3, but the rules give 1"),
        ("built", {"floors": True}, "its 'floors' is true, but the rules give 1"),
        ("roofed", {"points": 99}, "its 'points' is 99"),
        ("roofed", {"drawn": ["pair", "pair"]}, "but the seed gives"),
        ("kept-contract", {"kept": "1"}, "its 'kept' is"),
        ("claimed", {"contracts": {}}, "its 'contracts' is {}"),
        ("ended", {"drawn": ["park"]}, "but the seed gives"),
        ("finished", {"winners": []}, "its 'winners' is []"),
        ("finished", {"awards": [{"goal": "x", "seat": 0, "points": 9}]}, "its 'awards' is"),
    ],
)
def test_a_forgery_fails_even_with_its_chain_made_anew(record, kind, change, why):
    event = first(record, kind)
    event.update(change)
    said = fault(rechained(record))
    assert said.startswith(f"event {event['seq']} ({kind}): ")
    assert why in said


@pytest.mark.parametrize(
    ("seq", "added", "why"),
    [
        (1, [ev.Joined(0, "")], "event 1 (joined): a record starts with"),
        (2, [EVENTS[0]], "event 2 (created): the game has been created already"),
        (2, [ev.Resigned(0)], "seat 0 never joined"),
        (3, [ev.Joined(0, "")], "seat 0 has joined already"),
        (3, [EVENTS[3]], "needs 2 players"),
        (4, [EVENTS[4]], "the game is waiting"),
        (5, [EVENTS[3]], "has started already"),
        (5, [ev.Resigned(0)] * 2, "event 6 (resigned): seat 0 has resigned already"),
        (5, [ev.Undone(1 - EVENTS[4].seat)], "it is not your turn"),
        (5, [EVENTS[-1]], "event 5 (finished): the game is in turn 1 of 10"),
        (5, [ev.Cancelled("x")], "was cancelled"),
        (len(EVENTS), [ev.Resigned(0)], 'but the rules give "finished"'),
        (len(EVENTS) + 1, [ev.Resigned(0)], "nothing follows the end"),
    ],
)
def test_an_event_out_of_its_place_fails(record, seq, added, why):
    record["events"][seq - 1 : seq - 1] = record_of([EVENTS[0], *added])["events"][1:]
    assert why in fault(rechained(record))


def test_a_record_with_any_event_dropped_swapped_or_cut_off_fails_there(record):
    events = record["events"]
    for at in range(len(events) - 1):
        before, (one, two), rest = events[:at], events[at : at + 2], events[at + 2 :]
        for forged in ([*before, two, *rest], [*before, two, one, *rest], before):
            assert fault({**record, "events": forged}).startswith(f"event {at + 1} ")
    assert "stops before the game ends" in fault({**record, "events": events[:-1]})


def test_another_legal_game_from_the_same_seed_is_caught_only_by_a_fingerprint(record):
    fork = MOVES[20].before
    events = EVENTS[: fork.table.version] + [e for m in random_moves(fork, 9) for e in m.events]
    other, early = record_of(events), mark(record, fork.table.version)
    kept = {"commitment": record["commitment"], "fingerprints": [early]}
    assert verify(json.dumps(other), **kept).events == len(events)
    said = fault(other, fingerprints=[mark(record, 60), early, mark(record, 50)])
    assert said.startswith("event 50 ")


def test_a_kept_commitment_and_fingerprints_are_checked(record):
    marks = [f" {mark(record, seq).upper()} " for seq in (1, len(EVENTS))]
    assert verify(json.dumps(record), commitment=record["commitment"].upper(), fingerprints=marks)
    assert "not the one that you gave" in fault(record, commitment="0" * 64)
    assert "event 5 " in fault(record, fingerprints=["5-" + "0" * 20])


def test_a_slip_in_copying_is_not_blamed_on_the_host(record):
    for wrong in (record["commitment"][:-1], ""):
        assert "is no commitment" in fault(record, commitment=wrong)
    for wrong in ("9999-" + "0" * 20, "0-", "", "abc", mark(record, 5)[:-1]):
        assert "is no fingerprint of this record" in fault(record, fingerprints=[wrong])


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"format": "other"}, "not a game's record"),
        ({"format_version": 2}, "format is version 2"),
        ({"seed": "another"}, "its seed is not the one"),
        ({"commitment": "0"}, "its commitment is not the one"),
        ({"winners": ["eve"]}, "'winners' is no part of the format"),
        ({"players": [{"seat": 0, "name": "ann"}]}, "not the seats that played"),
        ({"players": [{"seat": 0, "name": "ann"}] * 2}, "needs its own 'seat'"),
        ({"events": 7}, "'events' a list"),
    ],
)
def test_the_head_of_the_record_is_checked(record, change, why):
    assert why in fault(record | change)


def test_names_and_id_may_change_and_come_out_harmless(record):
    scores = list(verify(json.dumps(record)).scores.values())
    record["id"] = "\x1b[2J"
    for player in record["players"]:
        player["name"] = "gone\n\ud800"
    verified = verify(json.dumps(record))
    assert (verified.game, list(verified.scores.values())) == ("?[2J", scores)
    assert set(verified.scores) == {"gone?? (seat 0)", "gone?? (seat 1)"}


def test_a_key_given_twice_is_refused(record):
    with pytest.raises(BadRecord, match="same key twice"):
        verify(json.dumps(record).replace('"winners":', '"winners": [], "winners":'))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "not a whole JSON document"),
        (b"\xff\x00\x80", "not a whole JSON document"),
        ("9" * 5000, "not a whole JSON document"),
        ("[]", "not a game's record"),
        ("[" * 100_000, "nested too deeply"),
        ("[]," * 200_001, "far more parts"),
        (b"{}," * 200_001, "far more parts"),
        (bytes(MAX_RECORD + 1), "at most 16,000,000 bytes"),
    ],
    ids=range(8),
)
def test_garbage_is_no_record(text, why):
    with pytest.raises(BadRecord, match=why):
        verify(text)


def pinned_record(order):
    events = [create(SMALL, 3, "d", order=order), *(ev.Joined(seat, "") for seat in range(3))]
    events += [deal(fold(events)), ev.Resigned(1), ev.Resumed(1)]
    return record_of(events + rest_of_game(fold(events)))


def rest_of_game(state):
    events = []
    while (seat := state.table.to_move) is not None:
        events += (outcome := play(state, seat, finish_turn(state, "easy", "d"))).events
        state = outcome.state
    return events


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 1, 0]])
def test_an_order_of_turns_that_the_first_event_pins_is_the_one_played(order):
    record = pinned_record(order)
    assert list(verify(json.dumps(record)).scores) == [NAMES[seat] for seat in order]
    record["events"][0]["order"] = order[1:] + order[:1]
    assert "which event 1 pins" in fault(rechained(record))


@pytest.mark.parametrize("order", [[0, 1], [0, 1, 1], [0, True, 2], [], "012", {}])
def test_a_pinned_order_names_each_seat_once(order):
    record = pinned_record([0, 1, 2])
    record["events"][0]["order"] = order
    assert "must name each seat once" in fault(rechained(record))


def test_an_ordinary_game_pins_no_order(record):
    assert "order" not in record["events"][0]


def test_only_a_seat_that_has_resigned_can_be_resumed():
    record = pinned_record([0, 1, 2])
    first(record, "resumed")["seat"] = 0
    assert "seat 0 has not resigned" in fault(rechained(record))
