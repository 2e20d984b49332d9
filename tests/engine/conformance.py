"""Runs each case on the engine and on plain Paddle: `python -m tests.engine.conformance [TEXT_IN_THE_CALL] [--all]`.

They agree if values, dtypes, shapes, shared memory and the operand afterwards are the same; or if both refuse, and
name the same narrow dtype where it has no kernel, for the runtime then widens it. A call at which the engine stops is
counted apart: it can pass nothing.
"""

import argparse
import copy
import importlib
import itertools
import logging
import re
import sys
import warnings
from collections import Counter, defaultdict

import numpy as np
import paddle

from paddleport.verify.api import engine_folder
from paddleport.verify.probe.engines import load_numpy_engine

from .cases import MIXED, PLAIN, TIES

load_numpy_engine(engine_folder())
ENGINE = importlib.import_module("paddleport_engine.modules").build()["paddle"]
TABLE = importlib.import_module("paddleport_engine.table")
Unavailable = importlib.import_module("paddleport_engine.missing").Unavailable

DTYPES = [
    "bool",
    "uint8",
    "int8",
    "int16",
    "int32",
    "int64",
    "float16",
    "float32",
    "float64",
    "complex64",
    "complex128",
]
ONE_OF_EACH_KIND = ("bool", "int64", "float32", "complex64")
# A few roundings. Paddle computes `exp` of complex128 in single precision.
TOLERANCES = {"float16": 2e-3, "float32": 2e-6, "complex64": 1e-5, "complex128": 1e-6}
X, Y = np.array([[1.5, -2.25, 0], [3.5, 0.5, 100]]), np.array([[2, 3.25, -1], [1.5, 4, 2.5]])
# Each makes an operand from its values.
LAYOUTS = {
    "matrix": lambda make, values: make(values),
    "strided": lambda make, values: make(np.ascontiguousarray(values.T)).T,
    "0-size": lambda make, values: make(values[:0]),
    "0-d": lambda make, values: make(np.asarray(values[0, 1])),
    "non-finite": lambda make, values: make(values + np.array([[np.nan, 0, 0], [np.inf, -np.inf, 0]], values.dtype)),
}


def typed(values, dtype):
    if dtype.startswith("complex"):
        return (values + 0.5j * values[::-1, ::-1]).astype(dtype)
    return (values if "float" in dtype else values.astype("int64")).astype(dtype)


def described(value, framework, x):
    if isinstance(value, framework.Tensor):
        array = value.numpy()
        layout = (value is x, value._is_shared_buffer_with(x), value.is_contiguous()) if array.size else ()
        return ["tensor", str(value.dtype), list(value.shape), *layout, array]
    if isinstance(value, (list, tuple)):
        return [described(item, framework, x) for item in value]
    return np.asarray(value) if isinstance(value, (float, complex)) else value


def outcome(framework, code, layout, first, second):
    make = framework.to_tensor
    x, y = (LAYOUTS[layout](make, typed(values, dtype)) for values, dtype in ((X, first), (Y, second)))
    scope = {"paddle": framework, "C": framework._C_ops, "np": np, "copy": copy, "x": x, "y": y}
    scope["m"] = LAYOUTS["matrix" if layout == "non-finite" else layout](make, X > 1)
    scope["ints"] = lambda values: make(np.array(values, "int64"))
    scope["form"] = lambda tensor: [str(tensor.dtype), list(tensor.shape)]
    try:
        result = eval(code, scope)
    except Exception as error:
        return ["refused", re.findall(r"(bool|u?int8|int16|float16)\) of kernel `\w+` is not registered", str(error))]
    return [described(result, framework, x), described(x, framework, x)]


def agree(first, second):
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(agree, first, second))
    if not (isinstance(first, np.ndarray) and isinstance(second, np.ndarray)):
        return not isinstance(first, np.ndarray) and not isinstance(second, np.ndarray) and first == second
    if (first.dtype, first.shape) != (second.dtype, second.shape) or first.dtype.kind not in "fc":
        return first.dtype == second.dtype and np.array_equal(first, second)
    tolerance = TOLERANCES.get(first.dtype.name, 1e-12)
    return np.allclose(first, second, rtol=tolerance, atol=tolerance, equal_nan=True)


def runs(wanted, every_pair):
    for call in PLAIN:
        for layout, dtype in itertools.product(LAYOUTS, DTYPES):
            sampled = every_pair or layout == "matrix" or dtype in ONE_OF_EACH_KIND
            if wanted in call and sampled and (layout != "non-finite" or dtype.startswith("float")):
                yield call, layout, dtype, dtype
    yield from ((call, "matrix", "int64", "int64") for call in TIES if wanted in call)
    for call in MIXED:
        yield from ((call, "matrix", *pair) for pair in itertools.permutations(DTYPES, 2) if wanted in call)


def without_a_case(answered):
    """The primitives that are in no call for which both gave an answer."""
    text = " ".join(answered)
    spellings = [
        *(rf"\bC\.{name}\b" for name in TABLE.KERNELS),
        *(rf"\bpaddle\.{name}\b" for name in TABLE.FUNCTIONS),
        *(rf"(?<!paddle)(?<!\bC)\.{name}\b" for name in TABLE.METHODS),
    ]
    return [
        spelling.rpartition(".")[2][:-2] + f" ({spelling})" for spelling in spellings if not re.search(spelling, text)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wanted", nargs="?", default="")
    parser.add_argument("--all", action="store_true", help="every dtype in every layout, not one of each kind")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable()
    counts, answered, differences, compiled = Counter(), set(), defaultdict(list), {}
    for call, *operands in runs(options.wanted, options.all):
        code = compiled.get(call) or compiled.setdefault(call, compile(call, call, "eval"))
        try:
            ours = outcome(ENGINE, code, *operands)
        except Unavailable:
            counts["stopped"] += 1
            continue
        theirs = outcome(paddle, code, *operands)
        if not agree(ours, theirs):
            counts["differ"] += 1
            differences[call].append((operands, ours, theirs))
        elif isinstance(ours[0], str) and ours[0] == "refused":
            counts["both refuse"] += 1
        else:
            counts["the same answer"] += 1
            answered.add(call)
    for call, found in differences.items():
        print(call, sorted({operands[0] for operands, *_ in found}), sorted({operands[1] for operands, *_ in found}))
        for side, seen in zip(("first ", "engine", "Paddle"), found[0]):
            print(f"    {side} {' '.join(str(seen).split()):.250}")
    untried = [] if options.wanted else without_a_case(answered)
    print(*(f"no case: {name}\n" for name in untried), sep="", end="")
    print(
        f"{len(TABLE.KERNELS)} kernels, {len(TABLE.FUNCTIONS)} functions, {len(TABLE.METHODS)} methods: {dict(counts)}"
    )
    return bool(differences or untried)


if __name__ == "__main__":
    sys.exit(main())
