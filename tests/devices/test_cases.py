"""Each program in cases/device gives on the stand-in accelerator the result that torch gives on its CPU."""

from pathlib import Path

import pytest

from tests.support.parity import assert_case_matches

CASES = sorted((Path(__file__).parents[1] / "cases/device").glob("*.py"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_case(case, accelerator):
    assert_case_matches(case, accelerator)
