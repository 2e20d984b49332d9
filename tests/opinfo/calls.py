"""One recorded call: its source text, its inputs and torch's answer."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tests.support.values import Array, freeze

DTYPES = ("float32", "float64", "int64", "bool", "complex64")

# Source text that the calls may use. It is converted with them.
PRELUDE = """
from __future__ import annotations
import torch

def tensors_in(value):
    return [leaf for item in value for leaf in tensors_in(item)] if isinstance(value, (list, tuple)) else [value]

def slopes(values, inputs, create_graph):
    tracked = [each for each in tensors_in(values) if torch.is_tensor(each) and each.requires_grad]
    flat = [torch.flatten(torch.view_as_real(each) if each.is_complex() else each) for each in tracked]
    loss = sum(torch.sum((each + 0.5) * each * torch.cos(torch.arange(len(each)).double())) for each in flat)
    found = torch.autograd.grad(loss, inputs, create_graph=create_graph, allow_unused=True) if flat else inputs
    return [each if flat and each is not None else torch.zeros_like(input) for each, input in zip(found, inputs)]

def second_derivatives(result, *inputs):
    inputs = [each for each in inputs if each.requires_grad]
    return [each.detach() for each in slopes(slopes(result, inputs, True), inputs, False)]
"""


class Input(NamedTuple):
    array: Array
    requires_grad: bool
    # Set where the operation reads beyond the view: `array` is then the whole storage.
    layout: Any = None


@dataclass
class Call:
    dtype: str
    form: str
    parameters: str
    body: str
    inputs: list[Input]
    shapes_only: bool = False
    # For each input that takes a gradient; None where torch has no backward.
    gradients: Any = None
    result: Any = None
    changed_inputs: Any = None
    differentiable: Any = None

    def definition(self, name):
        return f"def {name}({self.parameters}):\n    {self.body}\n"

    @property
    def has_no_elements(self):
        return any(given.array.values.size == 0 for given in self.inputs)


def leaves(value):
    if isinstance(value, (list, tuple)) and not isinstance(value, Array):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


def output_weights(output):
    """The same uneven gradient on both sides, for a frozen output."""
    values = output.values
    weights = np.cos(np.arange(values.size) * 1.7 + 0.4).reshape(values.shape)
    if values.dtype.kind == "c":
        weights = weights + 1j * np.sin(np.arange(values.size) * 0.9 + 1).reshape(values.shape)
    return Array(output.dtype, np.asarray(weights, values.dtype))


def changed_inputs(call, tensors):
    """The inputs whose values the call changed, by position."""
    after = {str(n): freeze(tensor) for n, tensor in enumerate(tensors) if not call.inputs[n].layout}
    return {n: now for n, now in after.items() if now.values.tobytes() != call.inputs[int(n)].array.values.tobytes()}
