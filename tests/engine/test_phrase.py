import json
import pickle
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from expacity_engine import BadRules, Illegal, Take, Unreadable
from expacity_engine.errors import BadRecord, did_you_mean
from expacity_engine.phrase import (
    ENGLISH,
    Joined,
    Language,
    Listed,
    Moment,
    Phrase,
    Plural,
    from_data,
    to_data,
)
from tests.support.pseudo import PSEUDO, english_in

WHEN = datetime(2027, 1, 3, 19, 0, tzinfo=ZoneInfo("Europe/Budapest"))


def blocks(n):
    return Plural("{n} block", "{n} blocks", n)


@pytest.mark.parametrize(("n", "text"), [(0, "0 blocks"), (1, "1 block"), (2, "2 blocks")])
def test_a_plural_follows_its_number(n, text):
    assert str(blocks(n)) == text


def test_a_language_chooses_the_plural_form_at_any_depth():
    class AlwaysSingular(Language):
        def ngettext(self, one, many, n):
            return one

    took = Phrase("took {blocks}", blocks=Listed([blocks(2), blocks(3)]))
    assert AlwaysSingular().say(took) == "took 2 block and 3 block"


@pytest.mark.parametrize(
    ("parts", "text"), [("", ""), ("a", "a"), ("ab", "a and b"), ("abc", "a, b and c")]
)
def test_a_list_reads_as_in_a_sentence(parts, text):
    assert str(Listed(iter(parts))) == text


def test_parts_in_a_row_leave_out_the_empty_ones():
    assert str(Joined("; ", ["a", None, "", blocks(1)])) == "a; 1 block"


def test_a_moment_is_told_on_its_own_clock():
    assert str(Moment(WHEN)) == "Sun 03 Jan 2027 19:00 CET"
    assert str(Moment(WHEN, with_year=False)) == "Sun 03 Jan 19:00 CET"


def test_a_sentence_gets_a_capital_and_one_closing_mark():
    assert ENGLISH.capitalised(Phrase("turn 3")) == "Turn 3"
    assert ENGLISH.sentence(Phrase("roof N1")) == "Roof N1."
    assert ENGLISH.sentence("did you mean 'end'?") == "Did you mean 'end'?"


@pytest.mark.parametrize("typed", ["{name}", "{0}", "{", "}}", "{text.__class__}", "%s"])
@pytest.mark.parametrize("language", [ENGLISH, PSEUDO])
def test_what_people_typed_stays_text(typed, language):
    inner = Phrase("“{text}”", text=typed)
    outer = Phrase("{name}: {said}", name="ann", said=Joined(" ", [Listed([inner]), typed]))
    assert language.say(outer) == f"ann: “{typed}” {typed}"


def test_a_phrase_comes_back_from_json_and_can_still_be_translated():
    what = Joined("; ", [Listed([blocks(2), "ann"]), Moment(WHEN)])
    phrase = Phrase("got {what} of {most:,}", what=what, most=10_000)
    back = from_data(json.loads(json.dumps(to_data(phrase))))
    assert back == phrase != blocks(2)
    assert str(back) == "got 2 blocks and ann; Sun 03 Jan 2027 19:00 CET of 10,000"
    assert english_in(PSEUDO.say(back)) == ["ann"]


def test_an_argument_that_json_lacks_is_stored_as_its_text():
    assert str(from_data(to_data(Phrase("'{order}'", order=Take(2))))) == "'take 2'"


@pytest.mark.parametrize("reason", ["2 blocks", blocks(2)])
def test_an_error_reads_as_english_whether_given_a_phrase_or_a_string(reason):
    error = Illegal(Take(2), reason)
    assert (str(error), error.order, error.reason) == ("take 2: 2 blocks", "take 2", "2 blocks")
    assert str(Unreadable("", reason)) == str(BadRules(reason)) == "2 blocks"


@pytest.mark.parametrize(
    "error",
    [Illegal(Take(2), blocks(2)), Unreadable("", "no"), BadRules(blocks(1)), BadRecord("no")],
)
def test_an_error_can_cross_between_processes(error):
    back = pickle.loads(pickle.dumps(error))
    assert (type(back), back.phrase, str(back)) == (type(error), error.phrase, str(error))


def test_a_suggestion_is_made_only_when_a_choice_is_close():
    assert str(did_you_mean("biuld", ["build", "end"])) == "; did you mean 'build'?"
    assert did_you_mean("xyz", ["build", "end"]) is None


def test_a_sentence_gets_a_capital_unless_it_opens_with_a_name():
    won = Phrase("{name} won", name="ann")
    assert ENGLISH.sentence(won) == "ann won."
    assert ENGLISH.sentence(Joined("; ", [won, Phrase("it is over")])) == "ann won; it is over."
    assert (
        ENGLISH.sentence(Phrase("{why}, so wait", why=Phrase("it is late")))
        == "It is late, so wait."
    )
