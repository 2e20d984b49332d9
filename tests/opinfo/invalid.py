"""The calls that op_db and module_db list as invalid: `python -m tests.opinfo.invalid [NAME_OR_GLOB...]`.

Converted, each must raise an error that an `except` for torch's catches. The status is 1 if one does not and its
entry is not in GAPS, or if an entry there passes.
"""

import builtins
import fnmatch
import hashlib
import os
import pickle
import subprocess
import sys
import warnings
from pathlib import Path

from tests.support.isolation import forbid_torch

from .cache import cache_folder

# The entries with a call that raises another type of error than torch's, or none.
GAPS = {
    "narrow_copy": "an IndexError for a dimension out of range, as from `narrow`",
    **dict.fromkeys(("hsplit", "vsplit"), "a call that no signature of torch's takes stays Paddle's"),
}


def recorded():
    recipe = hashlib.sha256(Path(__file__).with_name("record_invalid.py").read_bytes()).hexdigest()[:12]
    file = cache_folder() / f"invalid.{recipe}"
    if not file.exists():
        subprocess.run([sys.executable, "-m", "tests.opinfo.record_invalid", file], check=True)
    return pickle.loads(file.read_bytes())


def is_caught(verdict, detail, expected):
    raised = detail.partition(":")[0]
    if verdict != "raised" or raised in (expected, "UnsupportedError"):
        return verdict == "raised"
    return issubclass(getattr(builtins, raised, Exception), getattr(builtins, expected, ()))


def describe(call, verdict, detail):
    shapes = (each.layout[:2] if each.layout else list(each.array.values.shape) for each in call.inputs)
    inputs = " ".join(f"{each.array.dtype}{shape}" for each, shape in zip(call.inputs, shapes))
    found = detail[:90] if verdict == "raised" else "accepted" if verdict == "wrong" else verdict
    return f"    {call.body.removesuffix('; return None'):.150} | {inputs:.100} | {call.result}, not {found}"


def main(*patterns):
    os.environ.setdefault("GLOG_minloglevel", "3")
    warnings.simplefilter("ignore")
    entries = recorded()
    forbid_torch()
    from .replay import replay

    total = missed = faults = 0
    for name in (each for each in entries if any(fnmatch.fnmatchcase(each, one) for one in patterns or "*")):
        outcomes = zip(entries[name], replay(name, entries[name]))
        misses = [describe(call, *outcome) for call, outcome in outcomes if not is_caught(*outcome, call.result)]
        total, missed, faults = (
            total + len(entries[name]),
            missed + len(misses),
            faults + (bool(misses) != (name in GAPS)),
        )
        if misses or name in GAPS:
            print(
                f"{name}: {GAPS.get(name, 'not a listed gap') if misses else 'passes, but is a listed gap'}",
                *misses,
                sep="\n",
            )
    print(f"{total - missed} of {total} invalid calls raise torch's error; {faults} faults")
    return bool(faults or not total)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
