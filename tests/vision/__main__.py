"""Compare with torchvision, which needs an interpreter of its own: `python -m tests.vision [PATTERN...] [--store]`.

`--store` rewrites the answers that `make test` uses.
"""

import argparse
import json
import sys

from benchmarks.support import python_with_torchvision

from .running import ANSWERS, QUICK, problem, results, sketch

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("patterns", nargs="*", help='such as "transforms/*" or "models/run resnet*"')
parser.add_argument("--store", action="store_true")
options = parser.parse_args()

patterns = QUICK if options.store else options.patterns or ["*"]
expected = results("torch", patterns, python_with_torchvision())
if options.store:
    rows = (f"{json.dumps(name)}:{json.dumps(sketch(each), separators=',:')}" for name, each in expected.items())
    ANSWERS.write_text("{\n" + ",\n".join(rows) + "\n}\n")
actual = results("paddle", patterns)
problems = {name: found for name in expected if (found := problem(name, expected[name], actual[name]))}
for name, found in problems.items():
    print(found if found.startswith(name) else f"{name}: {found}")
print(f"{len(expected) - len(problems)} of {len(expected)} checks match")
sys.exit(bool(problems))
