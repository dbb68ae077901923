import re
from pathlib import Path

from tests.support.selection import IN_ONE_PROCESS, ON_BOTH_DATABASES, SLOWEST_FIRST, matches

ROOT = Path(__file__).parents[1]


def test_no_pattern_is_left_behind_by_a_renamed_test():
    tests = [
        f"{file.relative_to(ROOT).as_posix()}::{name}"
        for file in ROOT.glob("tests/**/test_*.py")
        for name in re.findall(r"(?m)^def (test_\w+)", file.read_text(encoding="utf-8"))
    ]
    patterns = [*ON_BOTH_DATABASES, *SLOWEST_FIRST, IN_ONE_PROCESS]
    assert [each for each in patterns if not any(matches(test, each) for test in tests)] == []
