"""Every program in cases/ gives the same result on torch and, converted, on Paddle."""

from pathlib import Path

import pytest

from tests.support.parity import assert_case_matches

CASES = [
    case
    for case in sorted(Path(__file__).with_name("cases").glob("*/*"))
    if case.suffix == ".py" or (case / "case.py").exists()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_case(case):
    assert_case_matches(case)
