"""A shape is no list, and a method is torch's wherever it is handed to."""

import argparse

import numpy as np
import torch

x = torch.arange(12.0).reshape(3, 4)
hidden = (lambda: x)()


def compared(t, wanted):
    shape = t.size()
    return t.shape == wanted, wanted != t.shape, shape == wanted, t.shape[1:] == wanted[1:], t.shape in [wanted]


def extended(t):
    shape = t.shape
    before = shape
    shape += (1,)
    return len(before), len(shape)


def collected(t):
    seen = set()
    seen.add(t.shape)
    return len(seen), max(t.shape, t.t().shape) == [4, 3]


class Spec:
    def __init__(self):
        self.shape = [3, 4]


def matches(t, spec):
    return t.shape == spec.shape


def apply(function, *args):
    return function(*args)


options, table = argparse.Namespace(max=3, size=2), {"best": hidden.max, "count": hidden.numel}
result = {
    "literal": (x.shape == [3, 4], [3, 4] != x.shape, x.shape == (3, 4), isinstance(x.shape, list), 3 in x.shape),
    "unknown": [compared(x, each) for each in ([3, 4], (3, 4))],
    "others": (extended(x), collected(x), matches(x, Spec())),
    "methods": (table["best"](1)[0], table["count"](), apply(hidden.split, 2), hidden.size == 12),
    "data": (options.max, options.size + 1, (lambda array: array.size)(np.ones(3))),
    "reversed": [(lambda each: each[::-1])(each) for each in ([1, 2], "ab", x.shape)],
}
result["reversed"][2] = tuple(result["reversed"][2])
