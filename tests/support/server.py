"""Imports one framework once, then runs each script named on standard input in a forked child."""

import importlib
import os
import pickle
import runpy
import signal
import sys
import traceback
import warnings
from pathlib import Path

from .isolation import forbid_torch
from .values import freeze

SCRIPT_SECONDS = 300


def run_script(script):
    signal.alarm(SCRIPT_SECONDS)
    os.chdir(script.parent)
    sys.path[0], sys.argv = str(script.parent), [str(script)]
    try:
        outcome = "ok", freeze(runpy.run_path(str(script), run_name="__main__")["result"])
    except BaseException:
        outcome = "error", traceback.format_exc(limit=-8)
    script.with_suffix(".outcome").write_bytes(pickle.dumps(outcome))


def serve(framework):
    warnings.simplefilter("ignore")
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    if framework == "paddle":
        forbid_torch()
    # The first optimizer or compiled function of each torch script would import _dynamo, which takes seconds.
    importlib.import_module("paddleport_rt" if framework == "paddle" else "torch._dynamo")
    for line in sys.stdin:
        if (child := os.fork()) == 0:
            try:
                run_script(Path(line.rstrip("\n")))
            finally:
                sys.stdout.flush()
                os._exit(0)
        print(os.waitpid(child, 0)[1], file=replies, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
