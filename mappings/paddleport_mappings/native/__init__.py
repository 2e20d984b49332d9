"""The rules of native output: for each torch name, what to write in Paddle, tried in order.

A name with no rule that holds goes to the runtime. `rules.py` explains how a rule is written.
"""

from __future__ import annotations

import functools

from ..index import torch_name
from . import (
    creation,
    elementwise,
    functional,
    images,
    indexing,
    layers,
    methods,
    products,
    reductions,
    shapes,
    training,
)
from .rules import Rule

# The families whose names are functions of tensors, and those that make objects.
OPERATIONS = (creation, elementwise, reductions, products, shapes, indexing, methods, functional)
RULES: dict[str, tuple[Rule, ...]] = {
    name: rules for family in (*OPERATIONS, layers, training, images) for name, rules in family.RULES.items()
}


@functools.cache
def usual_name(name: str) -> str:
    """The spelling of a torch name under which its rules stand."""
    known = torch_name(name)
    return next((each for each in (name, *(known.spellings if known else ())) if each in RULES), name)
