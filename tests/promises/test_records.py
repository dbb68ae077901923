"""Finished games that a release exported check, and come to the same result, in every later one."""

import json
from collections import defaultdict
from pathlib import Path
from typing import get_args

import pytest

from expacity_engine import log, view
from expacity_engine.documents import describe
from expacity_engine.events import Undoable, Undone
from expacity_engine.folding import fold
from expacity_engine.record import events_of, make_record
from expacity_engine.verify import verify
from tests.promises.keep_records import choices

RECORDS = sorted(Path(__file__).with_name("records").glob("*/*.record.json"))
LATEST = [file for file in RECORDS if file.parent == RECORDS[-1].parent]


def each(files):
    return pytest.mark.parametrize("file", files, ids=lambda it: f"{it.parent.name}/{it.name}")


def read(file):
    """A record, its events, and its players' names."""
    record = json.loads(file.read_bytes())
    return record, events_of(record), {it["seat"]: it["name"] for it in record["players"]}


def facts_of(file):
    return json.loads(file.with_name(file.name.replace(".record", ".facts")).read_bytes())


@each(RECORDS)
def test_it_verifies_against_what_its_players_were_shown(file):
    then = facts_of(file)
    checked = verify(
        file.read_bytes(), commitment=then["commitment"], fingerprints=[then["fingerprint"]]
    )
    assert (checked.scores, checked.winners) == (then["scores"], then["winners"])


@each(RECORDS)
def test_it_folds_to_the_same_city_and_scores(file):
    (_, events, names), then = read(file), facts_of(file)
    end = describe(view(fold(events), None), names)
    assert {player["name"]: player["score"] for player in end["players"]} == then["scores"]
    assert {player["name"]: player["points"] for player in end["players"]} == then["points"]
    assert [{key: tile[key] for key in then["tiles"][0]} for tile in end["tiles"]] == then["tiles"]


@each(RECORDS)
def test_its_rules_allow_as_many_orders_as_they_did(file):
    assert choices(read(file)[1]) == facts_of(file)["choices"]


@each(LATEST)
def test_its_game_is_still_written_as_it_was(file):
    """If a new format is meant, keep a new folder of records."""
    record, events, names = read(file)
    entries = []
    for told, event in zip(record["events"], events, strict=True):
        last = entries[-1].link if entries else ""
        entries += log.chain(record["seed"], last, len(entries), told["time"], told["by"], [event])
    assert make_record(record["id"], entries, names) == record


def test_the_latest_records_have_all_that_a_finished_game_can():
    found, undone = defaultdict(set), set()
    for record, events, _ in map(read, LATEST):
        found["players"].add(len(fold(events).table.order))
        found["rules"].add(events[0].rules.name)
        for told in record["events"]:
            for key in {"type", "by", "height_cap"} & told.keys():
                found[key].add(told[key])
        undone |= {type(events[at - 1]) for at, it in enumerate(events) if isinstance(it, Undone)}
    assert undone == set(get_args(Undoable))
    assert found == {
        "players": {2, 3, 4},
        "rules": {"standard", "short", "crossroads"},
        "height_cap": {"own", "city"},
        "by": set(get_args(log.Actor)),
        "type": log.TYPES.keys() - {"cancelled"},
    }
