"""Every phrase in the source can be extracted for translators, and can be worded."""

import ast
from pathlib import Path
from string import Formatter

import pytest

from expacity_engine.phrase import Phrase, Plural
from tests.support.pseudo import PSEUDO

ROOT = Path(__file__).parents[2]


def calls(source):
    """Each call with a template. A `Joined` that is not imported from `phrase` is the event."""
    nodes = list(ast.walk(ast.parse(source)))
    forms = {"Phrase", "Plural"}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").endswith("phrase"):
            forms |= {"Joined"} & {alias.name for alias in node.names}
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        if (form := ast.unparse(call.func).removeprefix("phrase.")) in forms:
            yield form, call


def fault(form, call):
    given = call.args[: 2 if form == "Plural" else 1]
    if not all(isinstance(each, ast.Constant) for each in given):
        return "its template is not a literal"
    templates = [each.value for each in given]
    if form == "Joined":
        return "its separator has words" if any(map(str.isalpha, templates[0])) else None
    fields = {field for each in templates for _, field, _, _ in Formatter().parse(each)} - {None}
    args = {keyword.arg: 7 for keyword in call.keywords}
    if fields - ({"n"} if form == "Plural" else set()) != args.keys():
        return "its fields are not its arguments"
    if form == "Plural":
        phrases = [Plural(*templates, n, **args) for n in (1, 2)]
    else:
        phrases = [Phrase(*templates, **args)]
    for phrase in phrases:
        if any(map(str.isalpha, str(phrase))) and PSEUDO.say(phrase) == str(phrase):
            return "it stays English"
    return None


def test_each_template_is_a_literal_whose_fields_are_its_arguments():
    found = [
        (f"{path.relative_to(ROOT)}:{call.lineno}", fault(form, call))
        for package in ("engine", "server", "cli")
        for path in (ROOT / package).rglob("*.py")
        for form, call in calls(path.read_text(encoding="utf-8"))
    ]
    assert len(found) > 300
    assert [each for each in found if each[1]] == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('Phrase(f"took {n}")', "not a literal"),
        ('phrase.Phrase("a" if n else "b")', "not a literal"),
        ('Plural("{n} " + noun, "{n} blocks", 2)', "not a literal"),
        ('Phrase("took {blocks}")', "not its arguments"),
        ('Phrase("took", blocks=2)', "not its arguments"),
        ('Phrase("took {}")', "not its arguments"),
        ('Phrase("{seat.name} won", seat=seat)', "not its arguments"),
        ('Phrase("{name} won", **fields)', "not its arguments"),
        ('Plural("{n} block", "{count} blocks", 2)', "not its arguments"),
        ('from .phrase import Joined; Joined(" or ", parts)', "has words"),
    ],
)
def test_the_check_finds_each_kind_of_slip(source, expected):
    ((form, call),) = calls(source)
    assert expected in fault(form, call)
