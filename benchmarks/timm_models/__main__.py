"""Do timm's models give torch's logits and gradients? `python -m benchmarks.timm_models [PATTERN...]`

timm is converted unedited, with `--with timm`. One small model stands for each architecture module. Its weights are
perturbed on torch's side, so that no branch is multiplied by zero, and reach Paddle through a checkpoint. Compared are
the logits, every gradient and the buffers of one training step, and then the logits in evaluation mode.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np

from tests.support.values import difference

from ..support import environment
from ..two_sides import Library, chosen, report
from .programs import OPTIMIZER, OPTIMIZERS, OTHER_PROGRAMS, STEP

# Each line is a model, the side of its images, and the arguments that make it small.
MODELS = Path(__file__).with_name("models.txt")
HUB = "huggingface_hub==2.9.0", "httpx2==2.18.4", "httpcore2==2.18.4", "tqdm==4.70.2", "truststore==0.10.5"


def gradients_differ(expected, actual):
    """Each gradient is measured against its own size, so that small ones count too.

    One that is zero on paper, such as that of a bias before a norm, holds only rounding. So none is
    taken to be smaller than a hundredth of the model's median.
    """
    tolerance = 1e-6 if expected["images"][0].dtype == "float64" else 1e-3
    floor = np.median([np.abs(sample.values).max() for sample, _ in expected.values()]) / 100
    errors = {}
    for name, (sample, size) in expected.items():
        scale = max(np.abs(sample.values).max(), floor)
        gaps = np.abs(sample.values - actual[name][0].values).max(), abs(size.values - actual[name][1].values)
        errors[name] = np.nan_to_num(np.max(gaps) / scale, nan=np.inf)
    worst = max(errors, key=errors.get)
    return f"the gradient of {worst} is off by {errors[worst]:.1e} of its size" if errors[worst] > tolerance else None


def without_gradients(values):
    return {label: value for label, value in values.items() if label != "gradients"}


def compare(expected, actual):
    problem = difference(expected, actual, shapes_only=True) or difference(*map(without_gradients, (expected, actual)))
    return problem or ("gradients" in expected and gradients_differ(expected["gradients"], actual["gradients"])) or None


def compare_roughly(expected, actual):
    """Rounding can flip a ReLU and so change one gradient a good deal, but not the gradient as a whole."""
    problem = difference(expected, actual, shapes_only=True)
    problem = problem or difference(*map(without_gradients, (expected, actual)), tolerance=0.05)
    if problem or "gradients" not in expected:
        return problem
    wanted, found = (
        np.concatenate([side["gradients"][name][0].values for name in expected["gradients"]])
        for side in (expected, actual)
    )
    return not np.linalg.norm(found - wanted) <= 0.1 * np.linalg.norm(wanted)


def main(*patterns):
    reference = environment("reference", "torch==2.14.1", "torchvision==0.29.1") / "python"
    timm = Library("timm==1.0.32", needs=HUB, reference_python=reference)
    rows = (f"{line} ".split(" ", 2) for line in MODELS.read_text().splitlines())
    groups = {
        "Models": {name: partial(STEP.format, name=name, side=side, options=options) for name, side, options in rows},
        "Optimizers": {f"optim.{name}": partial(OPTIMIZER.format, name=name) for name in OPTIMIZERS.split()},
        "Other uses": {f"use.{name}": text.format for name, text in OTHER_PROGRAMS.items()},
    }
    passed = True
    for title, programs in groups.items():
        if names := chosen(programs, patterns):
            print(title, flush=True)
            single, double = ({name: programs[name](dtype=dtype) for name in names} for dtype in ("float32", "float64"))
            passed &= report(timm.judge_settling_rounding(single, double, compare, compare_roughly))
    return passed


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
