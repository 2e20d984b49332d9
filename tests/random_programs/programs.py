"""Growing programs on torch, statement by statement, and comparing their conversions."""

import random
import re
import warnings
from collections import Counter

import torch

from tests.support.parity import ProgramFailed, run_converted, run_text
from tests.support.values import difference

from .statements import statement

HEAD = """
import copy
import math
import warnings

import numpy as np
import torch
import torch.nn.functional as F

warnings.simplefilter("ignore")


def numbers(shape, start):
    return ((torch.arange(math.prod(shape)) + start) % 7).float().reshape(shape).clone()


def loss(x):
    return (x * numbers(list(x.shape), 1)).sum()


def seen(*tensors):
    return [(each.detach().clone(), each.requires_grad, each.grad if each.is_leaf else None) for each in tensors]


def attempt(program):
    try:
        return program()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


result = []
"""
_HELPERS = {}
exec(HEAD, _HELPERS)
# float16 holds every integer up to here.
_LARGEST = 2048
# Known gaps that raise the error which torch raises in other programs.
_LIMITS = ("Paddle frees every", "Paddle saves some")


def _tensors_after(lines):
    """None where torch refuses the lines, or a value is not exact in every dtype."""
    names = dict(_HELPERS)
    try:
        exec("\n".join(lines), names)
        tensors = {name: value for name, value in names.items() if name not in _HELPERS}
        values = [each for tensor, _, grad in names["seen"](*tensors.values()) for each in (tensor, grad)]
        are_exact = all(each is None or (each.to(torch.complex128).abs() <= _LARGEST).all() for each in values)
    except Exception:
        return None
    # torch lets an assignment make an integer tensor require a gradient, which it forbids everywhere else.
    are_valid = all(
        each.is_floating_point() or each.is_complex() or not each.requires_grad for each in tensors.values()
    )
    return tensors if are_exact and are_valid else None


def _is_defined(lines):
    """False if a backward pass reads a saved tensor that was overwritten through `.data` or NumPy.

    torch's gradient is then wrong, in a way that depends on what it saves. Through `detach()` it notices and raises.
    """
    if not re.search(r"backward|autograd", lines[-1]) or not any(re.search(r"\.data|numpy", line) for line in lines):
        return True
    text = "\n".join(line for line in lines if "hook" not in line)
    text = re.sub(r"(v\d+)\.data = .*", r"\g<0>; torch.autograd.graph.increment_version(\1)", text)
    return _tensors_after([re.sub(r"\.data\b(?! [=*])|\.numpy\(\)", ".detach()", text)]) is not None


def program(seed):
    draw, lines, tensors = random.Random(seed), [], {}
    with warnings.catch_warnings(record=True):
        for step in range(draw.randint(8, 26)):
            line = statement(draw, tensors, f"v{step}")
            if (found := _tensors_after([*lines, line])) is not None and _is_defined([*lines, line]):
                lines, tensors = [*lines, line], found
        leaves = [name for name, each in tensors.items() if each.requires_grad and each.is_floating_point()]
        last = f"({' + '.join(f'loss({name})' for name in leaves)}).backward()"
        lines += [last] if leaves and _tensors_after([*lines, last]) is not None and _is_defined([*lines, last]) else []
    return [*lines, f"return seen({', '.join(tensors)})"]


def _source(programs):
    bodies = ("\n    ".join(["def program():", *lines]) for lines in programs)
    return HEAD + "".join(f"{body}\nresult.append(attempt(program))\n" for body in bodies)


def _on_paddle(programs):
    """A process that dies is run again in halves."""
    try:
        return run_converted(_source(programs))
    except ProgramFailed as error:
        half = len(programs) // 2
        return _on_paddle(programs[:half]) + _on_paddle(programs[half:]) if half else [f"Died: {error}"]


def verdicts(programs):
    """For each, "match", "stopped" (it says that it cannot), "crashed" or "wrong"; and why."""
    for expected, actual in zip(run_text("torch", _source(programs)), _on_paddle(programs), strict=True):
        if isinstance(expected, str):
            yield "invalid", expected
        elif isinstance(actual, str):
            says_why = actual.startswith("UnsupportedError") or any(why in actual for why in _LIMITS)
            yield "stopped" if says_why else "crashed", actual
        else:
            yield ("wrong", why) if (why := difference(expected, actual)) else ("match", "")


def shortened(lines, verdict):
    """Without the statements that the fault does not need."""
    while True:
        trials = [lines[:at] + lines[at + 1 : -1] for at in range(len(lines) - 1)]
        with warnings.catch_warnings(record=True):
            trials = [[*each, f"return seen({', '.join(found)})"] for each in trials if (found := _tensors_after(each))]
        shorter = [each for each, (found, _) in zip(trials, verdicts(trials)) if found == verdict]
        if not shorter:
            return lines
        lines = shorter[-1]


def try_seeds(seeds):
    """How many have each verdict, and the seeds of those that crashed or were wrong."""
    counts, faults = Counter(), []
    for start in range(0, len(seeds), 250):
        some = seeds[start : start + 250]
        for seed, (verdict, _) in zip(some, verdicts([program(seed) for seed in some])):
            counts[verdict] += 1
            faults += [(seed, verdict)] if verdict in ("crashed", "wrong") else []
    return counts, faults
