"""How fast converted code runs: `python -m benchmarks.runtime_speed [models|growth|small|import|operations|calls]`.

Words after `growth`, `operations` or `calls` keep only the rows that contain one of them.
For `models`, see `models.run`.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from . import growth, models, operations
from .race import ONE_THREAD, race

PROGRAMS = Path(__file__).parent / "programs"
IMPORTS = """
import time
clock = [time.process_time()]
for statement in ("import paddle", "import paddleport_rt", "from paddleport_rt.nn import Linear, Module, functional"):
    exec(statement)
    clock.append(time.process_time())
print(*(after - before for before, after in zip(clock, clock[1:])))
"""


def _report(name, ours, theirs, note=""):
    print(f"{ours / theirs:6.2f}x {ours * 1e3:8.2f} ms {theirs * 1e3:8.2f} ms  {name}{note}", flush=True)


def _race_programs(stem, names, rounds, budget):
    sources = [(PROGRAMS / f"{stem}_{side}.py").read_text() for side in ("torch", "paddle")]
    for row in race(*sources, names, rounds, budget):
        _report(*row)


def small():
    print("Loops of small operations, converted and by hand (goal for the whole: 1.2x)")
    parts = ["arithmetic", "views", "subscripts", "reductions", "joining", "in_place", "whole"]
    _race_programs("small", parts, rounds=60, budget=1)


def imports():
    print("What importing adds to importing Paddle (goal: 10%)")
    environment = {**os.environ, **ONE_THREAD, "PYTHONDONTWRITEBYTECODE": ""}
    runs = [subprocess.check_output([sys.executable, "-W", "ignore", "-c", IMPORTS], env=environment) for _ in range(4)]
    paddle, runtime, nn = (min(map(float, times)) for times in zip(*(run.split()[-3:] for run in runs)))
    print(f"{runtime / paddle:7.1%} the runtime\n{nn / paddle:7.1%} nn, after it")


def _rows_with(words):
    return [name for name in operations.TABLE if not words or any(word in name for word in words)]


def calls(*words):
    print("Ten calls of each operation on a few hundred elements, converted and the nearest in Paddle")
    rows = list(race(*operations.programs(operations.SMALL, 10), _rows_with(words), rounds=12, budget=0.1))
    for row in rows:
        _report(*row)
    ratios = [ours / theirs for _, ours, theirs in rows]
    print(f"{len(rows)} operations: median {median(ratios):.2f}x; {sum(ratio > 3 for ratio in ratios)} above 3x")


def large(*words):
    print("Operations on large inputs, converted and the nearest in Paddle (goal: 3x, or a reason)")
    names = _rows_with(words)
    ratios = {}
    for name, ours, theirs in race(*operations.programs(operations.LARGE), names, rounds=7, budget=0.15):
        ratios[name] = ours / theirs
        reason = operations.REASONS.get(name, "NO REASON GIVEN")
        _report(name, ours, theirs, f"  [{reason}]" if ratios[name] > 3 else "")
    slow = [name for name in names if ratios[name] > 3]
    unexplained = set(slow) - set(operations.REASONS)
    print(f"{len(names)} operations: median {median(ratios.values()):.2f}x", end="; ")
    print(f"{len(slow)} above 3x, {len(unexplained)} of them without a reason")


PARTS = {
    "models": models.run,
    "growth": growth.run,
    "small": small,
    "import": imports,
    "operations": large,
    "calls": calls,
}

if __name__ == "__main__":
    for part in sys.argv[1:2] or PARTS:
        PARTS[part](*sys.argv[2:])
