"""Strides of results over op_db and module_db: `python -m tests.opinfo.strides [NAME_OR_GLOB...] [-v]`.

Each sample runs with its inputs in several orders of dimensions. Strides of dimensions of one element,
and of empty results, are ignored: no view depends on them. The status is 1 if a call outside STRIDE_GAPS differs.
"""

import argparse
import fnmatch
import glob
import json
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.modules.compare import module_programs
from tests.support.parity import run_converted, run_text

from .cache import cache_folder, entry_file
from .gaps import STRIDE_GAPS

HARNESS = Path(__file__).with_name("strides_harness.py").read_text()
FORMS = ("function", "method", "operator", "expression", "in-place", "out")
ENTRIES_IN_A_PROGRAM = 25


def record(folder, extent, names):
    subprocess.run([sys.executable, "-m", "tests.opinfo.record", folder, extent, *map(glob.escape, names)], check=True)


def chosen_calls(file):
    """Those of one dtype. An entry that has float32 samples has its others in the same shapes."""
    calls = [each for each in pickle.loads(file.read_bytes()) if each.form in FORMS and not each.has_no_elements]
    calls = [each for each in calls if not any(given.layout for given in each.inputs)]
    return [each for each in calls if each.dtype == calls[0].dtype]


def operation_programs(patterns, extent, scratch):
    folder = cache_folder()
    if not (folder / "names.json").exists():
        record(folder, extent, [])
    names = json.loads((folder / "names.json").read_text())
    names = [name for name in names if any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)]
    if missing := [name for name in names if not entry_file(folder, name, extent).exists()]:
        record(folder, extent, missing)
    for number, name in enumerate(names):
        calls, file = chosen_calls(entry_file(folder, name, extent)), Path(scratch, f"{number}.pickle")
        data = [[(given.array.values, given.requires_grad) for given in call.inputs] for call in calls]
        file.write_bytes(pickle.dumps(data))
        parts = [f"DATA = load({str(file)!r})"]
        for index, call in enumerate(calls):
            body = call.body.rpartition("; return ")[0]
            label = f"{name}|{index}: {body} {[list(array.shape) for array, _ in data[index]]}"
            parts.append(f"def call({call.parameters}):\n    {body}; return r\nsweep({label!r}, call, DATA[{index}])")
        yield "\n".join(parts) + "\n"


def layer_programs(patterns, limit, scratch):
    for name, program in module_programs(patterns, limit, scratch).items():
        yield f"LAYER = 'nn.{name}'\n" + program[program.index("DATA = load(") :]


def compare(programs):
    """For each entry, how many calls both sides ran, and the label and a line for each whose strides differ."""
    found = {}
    for start in range(0, len(programs), ENTRIES_IN_A_PROGRAM):
        program = HARNESS + "".join(programs[start : start + ENTRIES_IN_A_PROGRAM])
        expected, actual = run_text("torch", program), run_converted(program)
        for label, strides in expected.items():
            name, _, call = label.partition("|")
            counts = found.setdefault(name, [0, []])
            # The other comparisons judge a call that raises. Here it counts only if another layout of it does not.
            if not isinstance(strides, str) and not isinstance(actual[f"{label.rpartition('|')[0]}|rows"], str):
                counts[0] += 1
                if strides != actual[label]:
                    counts[1].append((label, f"{call:.260}\n      {actual[label]!s:.200}, expected {strides}"))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="names of op_db's entries, or nn.NAME for a layer")
    parser.add_argument("-v", "--verbose", action="count", default=0, help="show 3 calls an entry for each -v")
    parser.add_argument("--slice", action="store_true", help="a seeded few samples of each entry")
    options = parser.parse_args()
    layers = [each.removeprefix("nn.") for each in options.patterns]
    with tempfile.TemporaryDirectory() as scratch:
        programs = list(operation_programs(options.patterns, "slice" if options.slice else "all", scratch))
        found = compare([*programs, *layer_programs(layers, 2 if options.slice else 12, scratch)])
    differing, faults = {name: lines for name, (_, lines) in found.items() if lines}, 0
    for name, lines in differing.items():
        if lines := [line for call, line in lines if not any(fnmatch.fnmatchcase(call, gap) for gap in STRIDE_GAPS)]:
            faults += 1
            print(f"{name}: {len(lines)} of {found[name][0]} calls differ", *lines[: 3 * options.verbose], sep="\n    ")
    calls, wrong = sum(count for count, _ in found.values()), sum(map(len, differing.values()))
    print(f"{wrong} of {calls} calls differ, in {len(differing)} of {len(found)} entries; {faults} faults")
    return bool(faults or not calls)


sys.exit(main())
