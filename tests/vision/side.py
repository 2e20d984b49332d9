"""Runs checks on one framework: `python -m tests.vision.side FRAMEWORK FOLDER PATTERN...`.

Each program in FOLDER leaves `CHECKS`, a function for each name. Their results go to FOLDER/results.pickle.
"""

import fnmatch
import os
import pickle
import runpy
import sys
import traceback
import warnings
from pathlib import Path

import numpy as np
from PIL import Image

from tests.support.isolation import forbid_torch
from tests.support.values import freeze

from . import draws


def plain(value):
    if isinstance(value, Image.Image):
        return {"mode": value.mode, "pixels": np.array(value)}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, (list, tuple)) else value


def outcome(name, check):
    draws.restart()
    try:
        return freeze(plain(check()))
    except Exception as error:
        return {"raised": type(error).__name__} if "refuses" in name else {"failed": traceback.format_exc(limit=-3)}


def main(framework, folder, *patterns):
    warnings.simplefilter("ignore")
    if framework == "paddle":
        forbid_torch()
    getattr(draws, f"feed_{framework}")()
    sys.path.insert(0, folder)
    os.chdir(folder)
    results = {}
    for program in sorted(Path(folder).glob("[!_]*.py")):
        for key, check in runpy.run_path(str(program))["CHECKS"].items():
            name = f"{program.stem}/{key}"
            if any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns):
                results[name] = outcome(name, check)
    Path(folder, "results.pickle").write_bytes(pickle.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
