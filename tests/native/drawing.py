"""Draws calls for each name that has rules, and stores them with torch's answers: `drawing FILE COUNT PATTERN...`"""

import contextlib
import fnmatch
import pickle
import sys
import warnings

import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from paddleport_mappings import kinds, signatures
from paddleport_mappings.native import OPERATIONS
from tests.opinfo.calls import Call, Input, leaves
from tests.opinfo.record import answer
from tests.support.values import Array

# These depend on the machine or on chance, return no tensor, or need a layer. programs/ has them.
ELSEWHERE = "*cuda* *backends* *init.* *empty* *Tensor *seed* *.set_* *.use_* *hook *backward *.new *pin_memory"
# The strided form of an input is made only on Paddle's side.
ELSEWHERE += " *is_contiguous *.stride"
DTYPES = ["float32"] * 6 + ["int64"] * 2 + ["float64", "bool", "complex64", "uint8", "float16"]
SIZES = [3] * 8 + [2, 2, 4, 1, 0]


def each(names, values):
    return dict.fromkeys(names.split(), values)


WRITTEN = {
    **each("keepdim descending largest stable unbiased as_tuple inplace right return_counts invert", [True, False]),
    **each("non_blocking align_corners count_include_pad log_target return_inverse periodic", [True, False]),
    **each("k n m row col chunks steps length split_size split_size_or_sections step", [1, 2, 3]),
    **each("kernel_size stride output_size upscale_factor downscale_factor window_length", [1, 2, 3]),
    **each("diagonal offset padding start", [0, 1, -1]),
    **each("alpha beta negative_slope lambd delta margin q scale", [0.3, 1, 2]),
    **each("min max value fill_value exponent", [-1, 0, 2, 0.5, True]),
    **each("size shape sizes repeats", [[3, 3], [3, -1], [-1], [3, 3, 3], [2, 1, 3, 3], [0, 3], 2]),
    **each("p ord", [1, 2, 3, 0.5]),
    "num_groups": [1],
    "end": [3, 2.5, 0],
    "shifts": [1, -4, (1, 2)],
    "pad": [(1, 2), (0, 1, 2, 0), (-1, 1)],
    "scale_factor": [2, 1.5],
    "eps": [1e-3],
    "ignore_index": [1],
    "label_smoothing": [0.1],
    "mode": ["constant", "reflect", "replicate", "nearest", "linear", "bilinear"],
    "reduction": ["mean", "sum", "none"],
    "rounding_mode": ["floor", "trunc", None],
    "approximate": ["tanh", "none"],
    "normalized_shape": [[3]],
    "data": [[1, 2], [[0.5]], 3, [True], [], 1j],
}
DIMENSIONS = {"dim", "dim0", "dim1", "dim2", "start_dim", "end_dim", "dimension", "axis0", "axis1", "destination"}
OPTIONAL_TENSORS = {"weight", "bias", "pos_weight", "prepend", "append", "weights"}


class Drawing:
    """The arguments of one call. Tensors mostly share a shape and a dtype, so that torch accepts them."""

    def __init__(self, name, chance):
        self.chance, self.inputs, self.has_one_index = chance, [], name.endswith(("scatter", "scatter_"))
        self.shape = [chance.choice(SIZES) for _ in range(chance.choice([0, 1, 1, 2, 2, 2, 3, 3, 4]))]
        self.shape += [7] * name.endswith("group_norm")  # the gradient of a tiny group is all rounding error
        self.dtype, self.values = chance.choice(DTYPES), np.random.default_rng(chance.getrandbits(32))

    def tensor(self, name):
        chance, is_first = self.chance, not self.inputs
        shape = (
            self.shape
            if is_first or name == "x2" or chance.random() < 0.7
            else self.shape[chance.randint(0, len(self.shape)) :]
        )
        dtype = self.dtype if is_first or chance.random() < 0.85 else chance.choice(DTYPES)
        if name in ("index", "indices") or (name == "target" and chance.random() < 0.4):
            shape = chance.choice([self.shape, self.shape[:1], self.shape[:1] + self.shape[2:]])
            shape = (
                [1] * len(shape) if self.has_one_index else shape
            )  # with a repeated one, torch's result is not defined
            dtype, values = "int64", self.values.integers(0, 2, shape)
        elif name in ("mask", "condition") or dtype == "bool":
            dtype, values = "bool", self.values.random(shape) < 0.5
        elif "int" in dtype:  # no two are equal, since the order of equal values is not defined
            values = self.values.permutation(int(np.prod(shape))).reshape(shape) + (1 if dtype == "uint8" else -2)
        else:
            values = self.values.uniform(0.05 if name == "abs" else chance.choice([0.05, -2]), 0.95, shape)
            values = values + 1j * self.values.uniform(-1, 1, shape) if "complex" in dtype else values
        has_gradient = dtype in ("float32", "float64", "complex64") and chance.random() < 0.6
        self.inputs.append(Input(Array(dtype, np.asarray(values, dtype)), has_gradient))
        return f"t{len(self.inputs) - 1}"

    def text(self, name, accepts, is_required):
        """None for a parameter that is left out."""
        chance, rank = self.chance, len(self.shape) or 1
        if not is_required and chance.random() < 0.5:
            return None
        if name in DIMENSIONS or name == "dims" or (name == "source" and accepts & kinds.INT and self.inputs[:1]):
            some = chance.sample(range(-rank, 0), chance.randint(1, rank))
            is_several = accepts & kinds.SIZES and (name == "dims" or chance.random() < 0.3)
            if name != "source" or accepts & kinds.SIZES:
                return repr(some if is_several else chance.randrange(-rank, rank))
        if name == "dtype":
            return f"torch.{chance.choice(DTYPES)}"
        if name == "tensors":
            return f"[{self.tensor(name)}, {self.tensor(name)}]"
        if name in WRITTEN and ((accepts != kinds.TENSOR and name != "end") or not self.inputs):
            return repr(chance.choice(WRITTEN[name]))
        if name == "other" and accepts & kinds.FLOAT and chance.random() < 0.3:
            return repr(chance.choice([2, 0.5, -3]))
        return self.tensor(name) if is_required or name in OPTIONAL_TENSORS else None


def draw_call(name, chance):
    drawing, signature = Drawing(name, chance), chance.choice(signatures.overloads(name))
    is_method, arguments = name.startswith("torch.Tensor."), []
    receiver, by_position = drawing.tensor("input") if is_method else "", True
    for parameter, accepts in signature.accepts.items():
        text = drawing.text(parameter, accepts, parameter in signature.required or parameter == signature.rest)
        by_position &= text is not None and (parameter == signature.rest or parameter in signature.positional)
        by_position &= parameter in signature.required or parameter == signature.rest or chance.random() < 0.5
        arguments += [] if text is None else [text if by_position else f"{parameter}={text}"]
    if is_method and name.endswith("_"):  # autograd refuses a write to a leaf
        body = f"t0 = t0.clone(); t0.{name.rpartition('.')[2]}({', '.join(arguments)}); return t0"
    else:
        body = f"return {name.replace('torch.Tensor', receiver) if is_method else name}({', '.join(arguments)})"
    parameters = ", ".join(f"t{number}" for number in range(len(drawing.inputs)))
    return Call(drawing.dtype, chance.choice(["whole", "strided"]), parameters, body, drawing.inputs)


def is_finite(call):
    """And not so large that the problem is ill-conditioned."""
    arrays = (each for each in leaves([call.result, call.gradients or []]) if isinstance(each, Array))
    return all((np.abs(each.values.astype(complex)) < 300).all() for each in arrays)


def calls_of(name, count):
    calls = []

    @settings(
        max_examples=count,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.randoms(use_true_random=True))
    def collect(chance):
        call = draw_call(name, chance)
        with contextlib.suppress(Exception):  # native output assumes a program that is valid in torch
            answer(call)
            calls.extend([call] * is_finite(call))

    collect()
    return calls


def main(file, count, *patterns):
    warnings.simplefilter("ignore")
    names = [name for family in OPERATIONS for name in family.RULES if signatures.overloads(name)]
    names = [name for name in names if not any(fnmatch.fnmatchcase(name, each) for each in ELSEWHERE.split())]
    chosen = (name for name in names if any(fnmatch.fnmatchcase(name, each) for each in patterns))
    with open(file, "wb") as stored:
        pickle.dump({name: calls_of(name, int(count)) for name in chosen}, stored)


if __name__ == "__main__":
    main(*sys.argv[1:])
