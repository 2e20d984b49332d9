"""One side: `side FRAMEWORK LIBRARY [SCRIPT ANSWER]...` imports both once and runs each script in a forked child."""

import enum
import importlib
import inspect
import os
import pickle
import runpy
import signal
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from tests.support.isolation import forbid_torch
from tests.support.values import framework_of, freeze

SCRIPT_SECONDS = 600
FRAMEWORK, LIBRARY, *PATHS = sys.argv[1:]


def contents(value):
    """A value as plain data. An object is the tensors that it holds."""
    if isinstance(value, Mapping):
        return {str(key): contents(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [contents(item) for item in value]
    try:
        return freeze(value)
    except TypeError:
        pass
    if isinstance(value, type) or inspect.isroutine(value):
        return value.__name__
    held = dict(getattr(value, "__dict__", {}))
    if is_module(value):
        held.update(
            [*value.named_parameters(recurse=False), *value.named_buffers(recurse=False), *value.named_children()]
        )
    return {
        name: contents(item)
        for name, item in held.items()
        if is_module(item) or (framework_of(item) and hasattr(item, "detach")) or is_librarys(item)
    }


def is_librarys(value):
    return type(value).__module__.partition(".")[0] == LIBRARY and not isinstance(value, enum.Enum)


def is_module(value):
    return framework_of(value) and hasattr(value, "named_children")


def record_draws(draws):
    from paddleport.verify.probe.on_torch import Torch

    Torch().catch_draws(lambda distribution, _, drawn, __: draws.append((distribution, drawn.values.copy())))


def replay_draws(answer):
    from paddleport.verify.probe.on_paddle import Paddle

    draws = iter(pickle.loads(answer.read_bytes())["draws"])

    def replay(distribution, parameters, shape, dtype):
        expected, values = next(draws, (None, None))
        if expected != distribution or list(values.shape) != shape:
            raise RuntimeError(f"drew {distribution} {shape}, where torch drew {expected} {np.shape(values)}")
        return values

    Paddle().replay_draws(replay)


def run(script, answer):
    outcome = {"values": {}, "draws": [], "error": None}
    given = {
        "keep": lambda label, value: outcome["values"].update({label: contents(value)}),
        "share_draws": lambda: record_draws(outcome["draws"]) if FRAMEWORK == "torch" else replay_draws(answer),
        "checkpoint": answer.with_suffix(".pt"),
    }
    try:
        runpy.run_path(str(script), given)
    except Exception:
        outcome["error"] = traceback.format_exc(limit=-5).strip()
    return outcome


def main():
    if FRAMEWORK == "paddle":
        forbid_torch()
    importlib.import_module(LIBRARY)
    importlib.import_module(f"paddleport.verify.probe.on_{FRAMEWORK}")
    for script, answer in zip(map(Path, PATHS[::2]), map(Path, PATHS[1::2])):
        saved = answer if FRAMEWORK == "torch" else script.with_suffix(".outcome")
        if (child := os.fork()) == 0:
            signal.alarm(SCRIPT_SECONDS)
            saved.write_bytes(pickle.dumps(run(script, answer)))
            os._exit(0)
        if status := os.waitpid(child, 0)[1]:
            saved.write_bytes(pickle.dumps({"values": {}, "error": f"the process died (status {status})"}))


if __name__ == "__main__":
    main()
