"""One side: `side FRAMEWORK LIBRARY [SCRIPT ANSWER]...` imports both once and runs each script in a forked child."""

import importlib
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


def contents(value):
    """A value as plain data. An object is the tensors that it holds."""
    if isinstance(value, Mapping):
        return {str(key): contents(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [contents(item) for item in value]
    try:
        return freeze(value)
    except TypeError:
        held = dict(getattr(value, "__dict__", {}))
        if isinstance(value, type) or (callable(value) and not framework_of(value)):
            return value.__name__
        if framework_of(value) and hasattr(value, "state_dict"):
            held |= dict(value.named_parameters(recurse=False)) | dict(value.named_buffers(recurse=False))
            held |= dict(value.named_children())
        home = type(value).__module__.partition(".")[0]
        own = {k: v for k, v in held.items() if framework_of(v) or type(v).__module__.partition(".")[0] == home}
        return {name: contents(item) for name, item in own.items() if hasattr(item, "__dict__")}


def record_draws(draws):
    from paddleport.verify.probe.on_torch import Torch

    Torch().catch_draws(lambda distribution, _, drawn: draws.append((distribution, drawn.values.copy())))


def replay_draws(answer):
    from paddleport.verify.probe.on_paddle import Paddle

    draws = iter(pickle.loads(answer.read_bytes())["draws"])

    def replay(distribution, parameters, shape, dtype):
        expected, values = next(draws, (None, None))
        if expected != distribution or list(values.shape) != shape:
            raise RuntimeError(f"drew {distribution} {shape}, where torch drew {expected} {np.shape(values)}")
        return values

    Paddle().replay_draws(replay)


def run(framework, script, answer):
    outcome = {"values": {}, "draws": [], "error": None}
    given = {
        "keep": lambda label, value: outcome["values"].update({label: contents(value)}),
        "share_draws": lambda: record_draws(outcome["draws"]) if framework == "torch" else replay_draws(answer),
        "checkpoint": answer.with_suffix(".pt"),
    }
    try:
        runpy.run_path(str(script), given)
    except Exception:
        outcome["error"] = traceback.format_exc(limit=-5).strip()
    return outcome


def main(framework, library, *paths):
    if framework == "paddle":
        forbid_torch()
    importlib.import_module(library)
    importlib.import_module(f"paddleport.verify.probe.on_{framework}")
    for script, answer in zip(map(Path, paths[::2]), map(Path, paths[1::2])):
        saved = answer if framework == "torch" else script.with_suffix(".outcome")
        if (child := os.fork()) == 0:
            signal.alarm(SCRIPT_SECONDS)
            saved.write_bytes(pickle.dumps(run(framework, script, answer)))
            os._exit(0)
        if status := os.waitpid(child, 0)[1]:
            saved.write_bytes(pickle.dumps({"values": {}, "error": f"the process died (status {status})"}))


if __name__ == "__main__":
    main(*sys.argv[1:])
