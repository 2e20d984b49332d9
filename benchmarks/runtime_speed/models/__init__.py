"""Whole models on torch, converted in both ways, and in hand-written Paddle.

`torch_side/` and `paddle_side/` have a file for each model, with functions that build it and return one step.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from .side import Side

HERE = Path(__file__).parent
MODELS = [
    "resnet.train",
    "mobilenet.train",
    "gpt.train",
    "vit.train",
    "lstm.train",
    "mamba.train",
    "graph.train",
    "vae.train",
    "resnet.infer",
    "unet.infer",
    "bert.infer",
    "llama.generate",
    "llama.generate_bfloat16",
    "policy.sample",
]
HELD_OUT = ["convnext.train", "dcgan.train", "wavenet.train", "speech.generate"]
_ROUNDS = 5
_SECONDS = 0.6  # for which a side goes on taking turns after its second

_RUN_ALL = """
import importlib
for name in {names!r}:
    module, function = name.split(".")
    getattr(importlib.import_module(module), function)()()
"""


def _convert(folder, side, names):
    source, output = folder / f"{side}_source", folder / side
    source.mkdir()
    for module in {"steps", *(name.split(".")[0] for name in names)}:
        (source / f"{module}.py").write_bytes((HERE / "torch_side" / f"{module}.py").read_bytes())
    (source / "run.py").write_text(_RUN_ALL.format(names=names))
    options = ["--native", "--", "run.py"] if side == "native" else ["--runtime", "installed"]
    command = [sys.executable, "-m", "paddleport", "convert", source, "-o", output, *options]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        print(done.stdout, done.stderr)
    return output


def race(sides, name, clock, rounds=_ROUNDS):
    """For each side that runs the model, its least time and its peak memory."""
    running = {label: side for label, side in sides.items() if side.start(name)}
    times = {label: [] for label in running}
    for turn in range(rounds):
        for label, side in running.items():
            if turn < 2 or sum(times[label]) < _SECONDS:
                times[label].append(side.step()[clock])
    return {label: (min(times[label]), *side.finish()) for label, side in running.items()}


def _ratios(found):
    def ratio(top, bottom, column=0):
        return found[top][column] / found[bottom][column] if top in found and bottom in found else None

    times = ratio("exact", "torch"), ratio("by hand", "exact"), ratio("by hand", "native")
    return [*times, ratio("exact", "torch", 1), ratio("exact", "torch", 2)]


def _print_row(name, cells, note=""):
    print(f"{name:24}", *(f"{cell:12.2f}" if cell else " " * 12 for cell in cells), note, flush=True)


def _table(folders, names, variables, clock):
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")} | variables
    with contextlib.ExitStack() as stack:
        sides = {label: stack.enter_context(Side(label, folder, environment)) for label, folder in folders.items()}
        titles = "exact/torch", "hand/exact", "hand/native", "step memory", "all memory"
        print(" " * 24, *(f"{title:>12}" for title in titles), " torch ms, MiB")
        rows = []
        for name in names:
            found = race(sides, name, clock)
            rows.append(_ratios(found))
            _print_row(name, rows[-1], f"{found['torch'][0] * 1e3:8.1f} {found['torch'][1]:5.0f}")
    columns = [list(filter(None, column)) for column in zip(*rows)]
    _print_row("geometric mean", [column and geometric_mean(column) for column in columns])


def run(*words):
    """Words choose models by their names, and `held-out` those that were not tuned on.

    `one` or `all` chooses the threads, and `exact` leaves out native output and hand-written Paddle.
    """
    names = HELD_OUT if "held-out" in words else MODELS
    names = [name for name in names if any(name.startswith(word) for word in words)] or names
    with tempfile.TemporaryDirectory() as scratch:
        folders = {"torch": HERE / "torch_side", "exact": _convert(Path(scratch), "exact", names)}
        if "exact" not in words:
            folders |= {"native": _convert(Path(scratch), "native", names), "by hand": HERE / "paddle_side"}
        if "all" not in words:
            print("One thread, CPU time")
            _table(folders, names, {"OMP_NUM_THREADS": "1"}, clock=0)
        if "one" not in words:
            print(f"Default settings on {len(os.sched_getaffinity(0))} cores, wall time")
            _table(folders, names, {}, clock=1)
