"""Running the programs on each side, and comparing what they give."""

import fnmatch
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.support import installed, variables_with
from tests.support import ROOT
from tests.support.converting import convert_text
from tests.support.values import Array, difference

from .tolerances import LEVELS, RELATIVE

HERE = Path(__file__).parent
ANSWERS = HERE / "answers.json"
# What `make test` runs.
QUICK = (
    *("transforms/*", "operators/*", "files/*", "annotations/*", "detectors/small *"),
    *(f"models/run {name}" for name in ("resnet18", "mobilenet_v3_small", "small vit", "small swin_v2")),
)


def results(framework, patterns, python=sys.executable):
    with tempfile.TemporaryDirectory() as temporary:
        folder = shutil.copytree(HERE / "programs", Path(temporary, "programs"))
        for program in folder.glob("*.py") if framework == "paddle" else ():
            program.write_text(convert_text(program.read_text()))
        command = [python, "-m", "tests.vision.side", framework, folder, *patterns]
        subprocess.run(command, cwd=ROOT, env=variables_with([installed("pycocotools==2.0.10")]), check=True)
        return pickle.loads((folder / "results.pickle").read_bytes())


def _for(name, table, default):
    return next((value for pattern, value in table.items() if fnmatch.fnmatchcase(name, pattern)), default)


def _arrays(value):
    if isinstance(value, Array):
        yield value
    elif isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _arrays(item)


def problem(name, expected, actual):
    for side in (expected, actual):
        if isinstance(side, dict) and "failed" in side:
            return f"{'torch' if side is expected else 'Paddle'} failed: {side['failed']}"
    for wanted, got in zip(_arrays(expected), _arrays(actual)):
        if wanted.dtype == got.dtype == "uint8" and wanted.values.shape == got.values.shape:
            near = abs(wanted.values.astype(int) - got.values) <= _for(name, LEVELS, 0)
            got.values[near] = wanted.values[near]
    return difference(expected, actual, tolerance=_for(name, RELATIVE, None), where=name)


def sketch(value):
    """As JSON, with a few evenly spread values of each array, and a few items of each long mapping."""
    if isinstance(value, Array):
        flat = value.values.ravel()
        chosen = flat[np.linspace(0, flat.size - 1, min(flat.size, 9)).astype(int)].tolist()
        short = [float(f"{each:.7g}") if isinstance(each, float) else each for each in chosen]
        return {"array": [value.dtype, list(value.values.shape), short]}
    if isinstance(value, dict):
        return {key: sketch(value[key]) for key in list(value)[:: len(value) // 8 + 1]}
    return [sketch(item) for item in value] if isinstance(value, list) else value


def from_sketch(value):
    if isinstance(value, dict) and "array" in value:
        dtype, shape, values = value["array"]
        return [str(shape), Array(dtype, np.array(values))]
    if isinstance(value, dict):
        return {key: from_sketch(item) for key, item in value.items()}
    return [from_sketch(item) for item in value] if isinstance(value, list) else value
