"""Each language's folder is whole and up to date, and the checks on it can fail."""

import re
import shutil
import subprocess
import sys
import tomllib
from datetime import UTC, datetime, timedelta

import pytest
from babel import Locale
from babel.dates import format_datetime
from babel.lists import format_list
from babel.messages.catalog import Message
from babel.numbers import format_decimal

from expacity_engine import Unreadable, parse
from expacity_engine.languages import FOLDER, codes, find_language
from expacity_engine.languages.lexicon import folded
from expacity_engine.languages.translation import Translation
from expacity_engine.notation import USAGE
from expacity_engine.phrase import Listed, Moment, Number, Phrase, Plural
from expacity_engine.rulebook import rules_page, standard_rules
from expacity_server.mail.vocabulary import VERBS
from tests.support.tongues import forms
from tests.translating import catalogues, messages

FOLDERS = pytest.mark.parametrize("folder", catalogues.folders(), ids=lambda it: it.name)


@pytest.fixture(scope="module")
def template():
    return messages.extract()


def test_each_folder_is_a_language():
    assert codes() == ("en", *(folder.name for folder in catalogues.folders()))
    assert "hu" in codes()


@FOLDERS
def test_no_message_is_missing_stale_or_faulty_and_all_is_compiled(folder, template):
    catalogue = catalogues.updated(folder, template)
    assert list(catalogues.faults(catalogue)) == []
    files = catalogues.files(folder, catalogue)
    outdated = [name for name, content in files.items() if (folder / name).read_bytes() != content]
    assert outdated == [], "run 'make languages'"


@pytest.mark.parametrize(
    ("english", "translation", "fault"),
    [
        ("{name} won", "", "not translated"),
        ("{name} won", "{nev} nyert", "{name}, {nev} is missing or unknown"),
        ("{name} won", "nyert", "{name} is missing or unknown"),
        ("{most:,} bytes", "{most} bájt", "{most:,}, {most} is missing or unknown"),
        ("{name} won", "{name} nyert {", "a brace or a percent sign stands outside a field"),
        ("Roof it", "100% tető", "a brace or a percent sign stands outside a field"),
        ("<b>%(name)s</b>", "%(name)s", "</b, <b is missing or unknown"),
        ("Add --yes", "Add hozzá: --igen", "--igen, --yes is missing or unknown"),
        (("{n} day", "{n} days"), ("egy nap", "nap"), "{n} is missing or unknown"),
        (("{n} day", "{n} days"), ("egy nap", "{n} nap"), None),
    ],
)
def test_a_wrong_placeholder_is_a_fault(english, translation, fault):
    assert catalogues.fault_in(Message(english, translation)) == fault


def test_a_new_a_stale_and_a_faulty_message_are_reported_and_stay_english(template, tmp_path):
    folder = shutil.copytree(FOLDER / "hu", tmp_path / "hu")
    source = (folder / catalogues.SOURCE).read_text("utf-8")
    source = source.replace('msgid "Your hand"', 'msgid "Your old hand"')
    (folder / catalogues.SOURCE).write_text(
        source.replace('"{name} lépett', '"{x} lépett'), "utf-8"
    )
    catalogue = catalogues.updated(folder, template)
    assert list(catalogues.faults(catalogue)) == [
        "stale, so delete it: 'Your old hand'",
        "not translated: 'Your hand'",
        "{name}, {x} is missing or unknown: '{name} has moved'",
    ]
    for name, content in catalogues.files(folder, catalogue).items():
        (folder / name).write_bytes(content)
    say = Translation(folder).say
    assert say(Phrase("Your hand")) == "Your hand"
    assert say(Phrase("{name} has moved", name="ann")) == "ann has moved"
    assert say(Phrase("Your turn")) == "Rajtad a sor"


def test_the_next_language_needs_no_code(template, tmp_path):
    """Polish has three forms of the plural, and other signs, lists and dates."""
    (folder := tmp_path / "pl").mkdir()
    (folder / catalogues.WORDS).write_text('[orders]\ntake = "weź"\n', "utf-8")
    catalogue = catalogues.updated(folder, template)
    catalogue["{n} point"].string = ("{n} punkt", "{n} punkty", "{n} punktów", "{n} punktu")
    for name, content in catalogues.files(folder, catalogue).items():
        (folder / name).write_bytes(content)
    polish = Translation(folder)
    points = Listed(Plural("{n} point", "{n} points", n) for n in (1, 22, 5))
    assert (polish.name, polish.say(points)) == ("Polski", "1 punkt, 22 punkty i 5 punktów")
    assert parse("wez 2", standard_rules(), polish) == parse("take 2")
    assert polish.typed("take 2; end") == "weź 2; end"


@FOLDERS
def test_dates_numbers_and_lists_are_babels(folder):
    language, locale = find_language(folder.name), Locale.parse(folder.name)
    for days in range(0, 366, 5):
        when = datetime(2027, 1, 3, days % 24, 5, tzinfo=UTC) + timedelta(days)
        for skeleton, with_year in ("MMMEd", False), ("yMMMEd", True):
            day, time = (locale.datetime_skeletons[it].pattern for it in (skeleton, "Hm"))
            pattern = re.sub("E+", "EEEE", f"{day} {time}")
            assert language.say(Moment(when, with_year=with_year)) == format_datetime(
                when, f"{pattern} 'UTC'", locale=locale
            )
    for number in (2.5, 10_000, 1_234_567):
        assert language.say(Number(number, ",")) == format_decimal(number, locale=locale)
    for length in range(1, 6):
        assert language.say(Listed("abcde"[:length])) == format_list(
            "abcde"[:length], locale=locale
        )


@FOLDERS
def test_each_word_has_a_form_and_no_form_has_two_meanings(folder):
    language = find_language(folder.name)
    assert [word for word in VERBS if not language.forms(word)] == []
    words = tomllib.loads((folder / catalogues.WORDS).read_text("utf-8"))
    for sections in ("orders", "words"), ("orders", "details", "cards"), ("settings",):
        typed = [
            folded(it) for name in sections for x in words[name].values() for it in x.split(", ")
        ]
        assert len(typed) == len(set(typed))
        assert set(typed).isdisjoint(VERBS)
    rules = standard_rules()
    for card in (*rules.modifiers, *rules.contracts):
        assert parse(f"keep {language.card(card)}", rules, language) == parse(f"keep {card}")


def orders_shown(text, language=None):
    """The whole orders that a text quotes."""
    quoted = re.findall(r"(?<!\w)'([^']+)'|`([^`]+)`|<code>(.*?)</code>", text)
    for sample in map("".join, quoted):
        try:
            orders = parse(sample, standard_rules(), *filter(None, [language]))
        except Unreadable:
            continue
        if " " in sample:
            yield sample, orders


@FOLDERS
def test_the_orders_that_a_translation_shows_are_its_own_and_mean_the_same(folder, template):
    language = find_language(folder.name)
    pairs = [
        (forms(message.id)[0], forms(message.string)[0])
        for message in catalogues.updated(folder, template)
        if message.id
    ]
    count = 0
    for english, translated in [*pairs, (rules_page(), rules_page(language))]:
        shown = dict(orders_shown(translated, language))
        assert not [it for it in shown if it.split()[0] in USAGE]
        for _, orders in orders_shown(english):
            assert orders in shown.values() or "first letter" in english, translated
            count += 1
    assert count >= 20


def test_english_loads_no_translation_and_hungarian_no_babel(tmp_path):
    script = (
        "import sys; from expacity_cli.main import run; run(['cards']);"
        " heavy = {'babel', 'expacity_engine.languages.translation'};"
        " print(*heavy & set(sys.modules), file=sys.stderr)"
    )
    for code, loaded in ("en", ""), ("hu", "expacity_engine.languages.translation"):
        env = {"EXPACITY_LANGUAGE": code, "EXPACITY_HOME": str(tmp_path), "PYTHONUTF8": "1"}
        done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True)
        assert (done.returncode, done.stderr.decode().strip()) == (0, loaded)
