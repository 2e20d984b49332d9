"""Results with several valid answers: checking that Paddle's is valid, and then continuing with torch's."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import choices, differences, factors, sketches
from .differences import Facts, Recorded
from .frameworks import Framework
from .recording import Array
from .tolerance import Bound


def follow_close_calls(framework: Framework, facts: Facts, arrays: list[Array], value: Any) -> None:
    """If Paddle's answer is not equally valid it is kept, so that it is reported as a difference."""
    tensors = [*value[::-1]] if isinstance(value, tuple) else [value]
    result, *rest = (item.values if (item := framework.snapshot(each)) else None for each in tensors)
    if result is None or list(result.shape) != facts["shape"]:
        return
    if facts["kind"] == "ordering":
        followed = choices.past_ties(facts, arrays, result, rest[0] if rest else None)
    else:
        followed = choices.past_threshold(facts["kind"], arrays, result)
    for tensor, values in zip(tensors, followed):
        framework.overwrite(tensor, values)


def follow_factors(framework: Framework, facts: Facts, arrays: list[Array], value: Any) -> tuple[Any, str | None]:
    """The factors with torch's signs, and what is wrong with Paddle's own."""
    name, layout = facts["kind"], facts["layout"]
    expected = [array.reshape(shape) for array, shape in zip(arrays, facts["shapes"])]
    actual = [item.values for each in value if (item := framework.snapshot(each))] if isinstance(value, tuple) else []
    if [(each.shape, each.dtype) for each in actual] != [(each.shape, each.dtype) for each in expected]:
        return value, None
    wanted, got = (factors.invariants(name, layout, each) for each in (expected, actual))
    problem = None
    for what, values in wanted.items():
        relative, floor, *_ = facts["bounds"][what]
        # Each element of a factor depends on the whole matrix.
        bound = Bound(
            relative, floor + relative * sketches.typical_size(wanted["product"] if what == "zeros" else values)
        )
        if said := differences.in_floats(Recorded({}, values.reshape(-1), np.empty(0)), got[what], bound)[1]:
            problem = problem or f"the result of {name} {said}, in the factors' {what}"
    turned = []
    for kind, tensor, ours, theirs in zip(layout, value, actual, expected):
        if kind != "s" and framework.requires_grad(tensor):  # the gradient must turn with the vector
            tensor = framework.scaled(tensor, factors.phases(kind, theirs, ours))
        framework.overwrite(tensor, theirs)
        turned.append(tensor)
    return type(value)(*turned) if hasattr(value, "_fields") else type(value)(turned), problem
