"""Comparing what a training program kept. Under "gradients" it keeps a sample and the size of each, by name."""

import numpy as np

from tests.support.values import difference


def gradients_differ(expected, actual):
    """Each gradient is measured against its own size, so that small ones count too.

    One that is zero on paper, such as that of a bias before a norm, holds only rounding. So none is
    taken to be smaller than a hundredth of the model's median.
    """
    tolerance = 1e-6 if all(sample.dtype == "float64" for sample, _ in expected.values()) else 1e-3
    floor = np.median([np.abs(sample.values).max() for sample, _ in expected.values()]) / 100
    errors = {}
    for name, (sample, size) in expected.items():
        scale = max(np.abs(sample.values).max(), floor, 1e-30)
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
    """Rounding can flip a ReLU and so change one gradient a good deal, but the gradient as a whole less.

    For timm's convmixer on four images, torch's own float32 gradient is 17% from its float64 one.
    """
    problem = difference(expected, actual, shapes_only=True)
    problem = problem or difference(*map(without_gradients, (expected, actual)), tolerance=0.05)
    if problem or "gradients" not in expected:
        return problem
    wanted, found = (
        np.concatenate([side["gradients"][name][0].values for name in expected["gradients"]], axis=None)
        for side in (expected, actual)
    )
    return not np.linalg.norm(found - wanted) <= 0.3 * np.linalg.norm(wanted)
