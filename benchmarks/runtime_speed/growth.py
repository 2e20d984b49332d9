"""Time and memory beside torch at ten times the usual size, where a cost that grows faster than torch's shows.

The cases are in growth.txt.
"""

import contextlib
import os
import tempfile
from pathlib import Path

from .models import race
from .models.side import Side

_START = """
import torch
import torch.nn.functional as F
from torch import nn, ones, randn, tensor, zeros
N = range
"""


def _cases(words):
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if line and not line.startswith("#") and (not words or any(word in line for word in words)):
            yield line.split(" | ")


def _function(number, prepared, timed):
    step = timed.replace(" ; ", "\n        ")
    return f"def case_{number}():\n    {prepared}\n    def step():\n        {step}\n    return step\n"


def run(*words):
    from paddleport.source import convert_source

    cases = list(_cases(words))
    source = _START + "".join(_function(number, *case[1:]) for number, case in enumerate(cases))
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    print(f"{'One thread, CPU time':38} exact/torch  exact ms  torch ms  exact MiB  torch MiB")
    with contextlib.ExitStack() as stack:
        sides = {}
        for label, text in ("torch", source), ("exact", convert_source(source).text):
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            (folder / "cases.py").write_text(text)
            sides[label] = stack.enter_context(Side(label, folder, environment))
        for number, (name, *_) in enumerate(cases):
            found = race(sides, f"cases.case_{number}", clock=0, rounds=2)
            (ours, our_memory, _), (theirs, their_memory, _) = found["exact"], found["torch"]
            times = f"{ours / theirs:11.1f} {ours * 1e3:9.1f} {theirs * 1e3:9.1f}"
            print(f"{name:38} {times} {our_memory:10.0f} {their_memory:10.0f}", flush=True)
