"""`python -m benchmarks.export.steps export|reload FOLDER PATTERN...` does one step, in a child for each model.

A step that fails leaves `NAME/problem`. Reloading imports Paddle alone: neither the runtime nor the model's source.
"""

import importlib
import os
import pickle
import signal
import sys
from pathlib import Path

import numpy as np
import paddle
import paddle.inference

from tests.support.isolation import forbid_torch

from ..two_sides import LOUD, WRONG, chosen

# An open first size, and any other open size. Saving checks on other sizes than these.
SIZES = (5, 37), (1, 44)


class Different(Exception):
    pass


def export(models, folder):
    build, *shapes = models[folder.name]
    paddle.seed(0)
    model, rng = build().eval(), np.random.default_rng(1)
    with paddle.no_grad():
        for tensor in model.state_dict().values():
            if tensor.is_floating_point() and tensor.ndim and tensor.min() == tensor.max():  # zeros would hide a branch
                tensor.add_(0.1 * paddle.rand(tensor.shape, tensor.dtype))
    specs = [paddle.static.InputSpec([*shape], "int64" if isinstance(shape, list) else "float32") for shape in shapes]
    paddle.jit.save(model, str(folder / "model"), specs)
    calls = []
    for first, other in SIZES:
        inputs = []
        for shape in shapes:
            size = [each or (other if dim else first) for dim, each in enumerate(shape)]
            inputs.append(rng.integers(0, 50, size) if isinstance(shape, list) else rng.normal(size=size).astype("f"))
        with paddle.no_grad():
            calls.append((inputs, [x.numpy() for x in paddle.utils.flatten(model(*map(paddle.to_tensor, inputs)))]))
    (folder / "calls").write_bytes(pickle.dumps(calls))


def compare(engine, expected, actual):
    if [(x.shape, x.dtype) for x in expected] != [(x.shape, x.dtype) for x in actual]:
        raise Different(f"{engine} gives other shapes or dtypes")
    for number, (want, have) in enumerate(zip(expected, actual)):
        # Fused kernels round in another way, by a share of the largest value.
        share = 1e-4 if want.dtype.kind in "fc" else 0
        if not np.allclose(have, want, 0, share * np.abs(want[np.isfinite(want)]).max(initial=0), equal_nan=True):
            raise Different(f"{engine} gives other values in output {number}")


def reload(folder):
    calls = pickle.loads((folder / "calls").read_bytes())
    loaded = paddle.jit.load(str(folder / "model"))
    for inputs, expected in calls:
        outputs = paddle.utils.flatten(loaded(*map(paddle.to_tensor, inputs)))
        compare("paddle.jit.load", expected, [output.numpy() for output in outputs])
    config = paddle.inference.Config(str(folder / "model.json"), str(folder / "model.pdiparams"))
    config.disable_glog_info()
    predictor = paddle.inference.create_predictor(config)
    for inputs, expected in calls:
        compare("Paddle Inference", expected, [x.numpy() for x in predictor.run(list(map(paddle.to_tensor, inputs)))])


def in_child(step, folder):
    if (child := os.fork()) == 0:
        signal.alarm(300)
        try:
            step(folder)
        except Exception as error:
            reason = " ".join(str(error).split())[:300]
            (folder / "problem").write_text(f"{WRONG if isinstance(error, Different) else LOUD}\n{reason}")
        os._exit(0)
    if status := os.waitpid(child, 0)[1]:
        (folder / "problem").write_text(f"{LOUD}\nthe process died with status {status}")


def main(step, root, *patterns):
    forbid_torch()
    if step == "export":
        models = importlib.import_module("models").MODELS
        for name in chosen(models, patterns):
            (folder := Path(root, name)).mkdir()
            in_child(lambda folder: export(models, folder), folder)
    else:
        assert "paddleport_rt" not in sys.modules
        for calls in Path(root).glob("*/calls"):
            in_child(reload, calls.parent)


if __name__ == "__main__":
    main(*sys.argv[1:])
