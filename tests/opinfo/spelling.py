"""Writing an op_db sample as source text, in each form that a program could use."""

import enum
import inspect
import math
import operator
from functools import cache

import numpy as np
import torch
from torch.fx.operator_schemas import get_signature_for_torch_op

# Entries whose sample lists its arguments in another order than the function takes them.
_SWAPPED = {"einsum", "polygamma", "special.polygamma", "where", "nn.functional.embedding"}
_SWAPPED |= {"nn.functional.embedding_bag", "normal.number_mean"}
_SAMPLERS = {"cauchy", "exponential", "geometric", "log_normal", "uniform", "normal.in_place"}
_METHODS_ONLY = {"bfloat16", "bool", "double", "float", "half", "int", "long", "short", "cdouble", "cfloat", "chalf"}
_REFLECTED = {"radd": "+", "rsub": "-", "rmul": "*", "rdiv": "/", "rmod": "%", "rpow": "**", "rmatmul": "@"}
_REFLECTED |= {"rand": "&", "ror": "|", "rxor": "^"}
_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "true_divide": "/", "floor_divide": "//", "remainder": "%"}
_OPERATORS |= {"pow": "**", "matmul": "@", "bitwise_and": "&", "bitwise_or": "|", "bitwise_xor": "^"}
_OPERATORS |= {"bitwise_left_shift": "<<", "bitwise_right_shift": ">>"}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_WHOLE_EXPRESSIONS = {
    **{name: f"{{0}}.{name}" for name in ("T", "H", "mT", "mH")},
    "__getitem__": "{0}[{1}]",
    "resize_": "{0}.clone().resize_({1})",
    "resize_as_": "torch.resize_as_({0}.clone(), {1})",
    "zero_": "torch.zero_({0}.clone())",
    "linalg.lstsq.grad_oriented": "torch.linalg.lstsq({0}, {1}, {last})[:2]",
    "svd_lowrank": "torch.svd_lowrank({0} @ {1}.mT, {keywords})",
    "pca_lowrank": "torch.pca_lowrank({0} @ {1}.mT, {keywords})",
    "linalg.pinv.singular": "torch.linalg.pinv({0} @ {1}.mT)",
}


def spell(value, tensors):
    """Source text for a value. Tensors become the parameters t0, t1... and are added to `tensors`."""
    if isinstance(value, torch.Tensor):
        tensors.append(value)
        return f"t{len(tensors) - 1}"
    if isinstance(value, (list, tuple)):
        items = ", ".join(spell(item, tensors) for item in value)
        if isinstance(value, torch.Size):
            return f"torch.Size([{items}])"
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, (torch.dtype, torch.layout, torch.memory_format)):
        return str(value)
    if isinstance(value, torch.device):
        return f"torch.{value!r}"
    if isinstance(value, torch.nn.Module):
        return f"torch.nn.{value!r}"
    if isinstance(value, (np.generic, np.ndarray)):
        return spell(value.tolist(), tensors)
    if isinstance(value, enum.Enum):
        return spell(value.value, tensors)
    if isinstance(value, complex):
        return f"complex({spell(value.real, tensors)}, {spell(value.imag, tensors)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if hasattr(value, "__dataclass_fields__"):
        fields = ", ".join(f"{name}={spell(getattr(value, name), tensors)}" for name in value.__dataclass_fields__)
        return f"torch.nn.{type(value).__name__}({fields})"
    return repr(value)


def _subscript(index, tensors):
    if isinstance(index, tuple) and index:
        return ", ".join(_subscript(item, tensors) for item in index) + "," * (len(index) == 1)
    if isinstance(index, slice):
        return ":".join("" if part is None else spell(part, tensors) for part in (index.start, index.stop, index.step))
    return "..." if index is Ellipsis else spell(index, tensors)


@cache
def _function(name):
    try:
        return operator.attrgetter(name)(torch)
    except AttributeError:
        return None


@cache
def _parameter_names(function):
    try:
        signatures = [inspect.signature(function)]
    except (TypeError, ValueError):
        signatures = get_signature_for_torch_op(function) or []
    return [[p.name for p in each.parameters.values() if p.kind == p.POSITIONAL_OR_KEYWORD] for each in signatures]


def forms(entry, sample):
    """The sample's tensors, and {form: function bodies to try}. The first form is the usual one."""
    name, tensors = entry.name.removeprefix("torch."), []
    args = [spell(sample.input, tensors)]
    args += [(_subscript if name == "__getitem__" else spell)(value, tensors) for value in sample.args]
    keywords = [f"{key}={spell(value, tensors)}" for key, value in sample.kwargs.items()]

    if template := _WHOLE_EXPRESSIONS.get(entry.full_name):
        return tensors, {
            "expression": ["r = " + template.format(*args, last=[*args, *keywords][-1], keywords=", ".join(keywords))]
        }
    receiver = args[0] if isinstance(sample.input, torch.Tensor) else None
    rest = ", ".join([*args[1:], *keywords])
    if entry.full_name in _SAMPLERS:
        return tensors, {"in-place": [f"r = t0.clone().{name}_({rest})"]}
    if symbol := _REFLECTED.get(name.strip("_")):
        return tensors, {"operator": [f"r = ({args[1]}) {symbol} {args[0]}"], "method": [f"r = t0.{name}({rest})"]}

    found = {}
    function = None if name in _METHODS_ONLY else _function(name)
    if function is None and not hasattr(torch.Tensor, name):
        found["function"] = [f"r = torch.ops.aten.{name}({', '.join([*args, *keywords])})"]
    if function is not None:
        ordered = [args[1], args[0], *args[2:]] if {name, entry.full_name} & _SWAPPED and args[1:] else args
        positional = ", ".join([*ordered, *keywords])
        found["function"] = [f"r = torch.{name}({positional})"]
        found["keywords"] = [
            f"r = torch.{name}({', '.join(reversed([*map('{}={}'.format, names, ordered), *keywords]))})"
            for names in _parameter_names(function)
            if len(names) >= len(ordered)
        ]
        if entry.supports_out:
            found["out"] = [f"o = OUT; r = torch.{name}({positional}, out=o); r = [r, o]"]
    if receiver and hasattr(torch.Tensor, name):
        found["method"] = [f"r = t0.{name}({rest})"]
        found["annotated method"] = found["method"]
    if receiver and hasattr(torch.Tensor, f"{name}_"):
        found["in-place"] = [f"x = t0.clone(); r = x.{name}_({rest}); r = [x, r is x]"]
    if receiver and len(args) == 2 and not keywords:
        if symbol := _OPERATORS.get(name) or _COMPARISONS.get(name):
            found["operator"] = [f"r = t0 {symbol} ({args[1]})"]
        if name in _OPERATORS:
            found["augmented"] = [f"x = y = t0.clone(); x {symbol}= {args[1]}; r = [x, y]"]
    if not name.startswith(("as_strided", "view")):
        found["strided"] = next(iter(found.values()))
    return tensors, found
