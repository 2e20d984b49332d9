"""The differential test over torch's op_db: `python -m tests.opinfo [NAME_OR_GLOB...] [-v]`.

Each sample is written as source text, converted, run on Paddle and compared with torch in value, dtype, shape and
gradient. A name also selects its variants (`div` selects `div.floor_rounding`). The status is 1 if a call is wrong
or crashes, if an entry outside gaps.py raises, or if a listed gap passes.

With `--engine numpy` there are no gradients, and a call that needs what the engine lacks is "unchecked": its entry
does not pass, and is no fault. With `--device`, each result and gradient must also lie on that device; on "meta" a
call may raise.
"""

import argparse
import fnmatch
import glob
import json
import os
import pickle
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path

from paddleport.verify.api import ENGINES, engine_folder
from paddleport.verify.probe.engines import load_numpy_engine
from tests.devices import stand_in
from tests.support.isolation import forbid_torch

from .cache import cache_folder, entry_file
from .gaps import GAPS
from .tolerances import UNSOUND_TWICE


def record(folder, extent, patterns):
    subprocess.run([sys.executable, "-m", "tests.opinfo.record", folder, extent, *patterns], check=True)


def select(folder, patterns):
    if not (folder / "names.json").exists():
        record(folder, "all", [])
    names = json.loads((folder / "names.json").read_text())
    return [n for n in names if any(fnmatch.fnmatchcase(n, p) or fnmatch.fnmatchcase(n, f"{p}.*") for p in patterns)]


def tally(calls, verdicts):
    """For all calls, and for the 0-size, bool and complex ones apart: how many end in each verdict."""
    groups = {
        "all": lambda call: True,
        "0-size": lambda call: call.has_no_elements,
        "bool": lambda call: call.dtype == "bool",
        "complex": lambda call: call.dtype == "complex64",
    }
    return {key: Counter(v for call, (v, _) in zip(calls, verdicts) if has(call)) for key, has in groups.items()}


def show_failures(calls, verdicts, limit):
    distinct = {}
    for call, (verdict, detail) in zip(calls, verdicts):
        if verdict != "match":
            distinct.setdefault((verdict, "".join(c for c in detail[:60] if not c.isdigit())), (call, detail))
    for (verdict, _), (call, detail) in sorted(distinct.items(), key=lambda item: item[0][0] == "raised")[:limit]:
        inputs = " ".join(f"{given.array.dtype}{list(given.array.values.shape)}" for given in call.inputs)
        print(
            f"    {verdict} ({call.form}) {call.body.removesuffix('; return r'):.200} | {inputs:.150}\n      {detail}"
        )


def check_native(folder, names, extent, options):
    """Paddle may refuse a call, but not answer in another way."""
    from .replay import replay_natively

    total = Counter()
    for name in names:
        recorded = pickle.loads(entry_file(folder, name, extent).read_bytes())
        calls, verdicts = replay_natively(name, recorded, options.native == "facts")
        counts = Counter(verdict for verdict, _ in verdicts)
        total += counts
        if counts["wrong"] or counts["crashed"] or (options.verbose > 1 and counts["raised"]):
            print(f"{name}: {dict(counts)}", flush=True)
            shown = [each for each in zip(calls, verdicts) if options.verbose > 1 or each[1][0] != "raised"]
            show_failures(*zip(*shown), 3 * options.verbose)
    print(", ".join(f"{count} {verdict}" for verdict, count in total.items()))
    return bool(total["wrong"] or total["crashed"] or not total["match"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"])
    parser.add_argument(
        "-v", "--verbose", action="count", default=0, help="show 3 kinds of failure an entry for each -v"
    )
    parser.add_argument("--slice", action="store_true", help="a seeded few samples of each entry and dtype")
    parser.add_argument("--second", action="store_true", help="second derivatives, which may stop but not be wrong")
    parser.add_argument("--shard", default="1/1", help="K/N: every Nth entry, starting at the Kth")
    parser.add_argument("--json", type=Path, help="write each entry's counts here")
    parser.add_argument("--engine", choices=ENGINES, default="paddle")
    parser.add_argument("--native", choices=("facts", "blind"), help="native output, with a run's facts or without")
    parser.add_argument("--device", choices=(*stand_in.MODES, "meta"), help="the stand-in accelerator, or meta")
    options = parser.parse_args()
    if options.device in stand_in.MODES and not os.environ.get("CUSTOM_DEVICE_ROOT"):
        os.execve(sys.executable, sys.orig_argv, stand_in.environment(options.device))
    folder, extent = cache_folder(), "second" if options.second else "slice" if options.slice else "all"
    first, step = map(int, options.shard.split("/"))
    names = select(folder, options.patterns)[first - 1 :: step]
    if missing := [name for name in names if not entry_file(folder, name, extent).exists()]:
        record(folder, extent, map(glob.escape, missing))

    os.environ.setdefault("GLOG_minloglevel", "3")
    warnings.simplefilter("ignore")
    forbid_torch()
    if options.engine == "numpy":
        load_numpy_engine(engine_folder()).install()
    from .replay import replay

    if options.device:
        import paddleport_rt  # noqa: F401

    if options.native:
        return check_native(folder, names, extent, options)

    counts, passed, faults = {}, 0, []
    for name in names:
        calls = pickle.loads(entry_file(folder, name, extent).read_bytes())
        if options.second and (not calls or name in UNSOUND_TWICE):
            continue
        verdicts = replay(name, calls, gradients=options.engine == "paddle", device=options.device)
        counts[name] = tally(calls, verdicts)
        total = counts[name]["all"]
        listed = any(fnmatch.fnmatchcase(name, gap) for gap in GAPS)
        passes = set(total) == {"match"}
        passed += passes
        fails = (
            not passes and set(total) - {"match"} != {"unchecked"} and not (options.second or options.device == "meta")
        )
        if total["wrong"] or total["crashed"] or (fails and not listed) or (passes and listed and extent == "all"):
            faults.append(name)
            print(f"{name}: {dict(total) or 'no samples'}{' (listed as a gap)' * listed}", flush=True)
            show_failures(calls, verdicts, 3 * options.verbose)
        elif options.verbose and not passes and not listed:
            print(f"{name}: {next(detail for verdict, detail in verdicts if verdict != 'match')}", flush=True)
    print(f"{passed} of {len(counts)} entries pass; {len(faults)} faults")
    if options.json:
        options.json.write_text(json.dumps(counts))
    return bool(faults or not names)


sys.exit(main())
