"""The quick checks, against what torchvision answered in `python -m tests.vision --store`."""

import json

from .running import ANSWERS, QUICK, from_sketch, problem, results, sketch


def test_quick_checks_give_torchvisions_answers():
    stored, actual = json.loads(ANSWERS.read_text()), results("paddle", QUICK)
    assert list(actual) == list(stored)
    found = (problem(name, from_sketch(stored[name]), from_sketch(sketch(actual[name]))) for name in stored)
    assert list(filter(None, found)) == []
