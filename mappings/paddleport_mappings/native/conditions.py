"""The facts that rules ask for."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable

from ..kinds import BOOL_TENSOR, FLOAT_TENSOR, INT, NONE, NUMBER, OTHER_TENSOR, SEQUENCES, TENSOR, only
from ..rows import NOT_LITERAL, Argument, Call, Condition
from .habits import DIFFERENTIATES_TWICE, GETS_A_MASK, MIXES_DTYPES

HALF = frozenset({"float16", "bfloat16"})
COMPLEX = frozenset({"complex64", "complex128"})
SMALL = frozenset({"uint8", "int8", "int16"})
UNUSUAL = HALF | COMPLEX | SMALL
FLOATING = frozenset({"float32", "float64"}) | HALF
INTEGRAL = frozenset({"int32", "int64", "bool"}) | SMALL
_GIVE_USUAL_DTYPES = ("float", "double", "long", "int", "bool", "eq", "ne", "gt", "ge", "lt", "le")


def _if_given(name: str, description: str, holds: Callable[[Argument], bool]) -> Condition:
    return Condition(description, lambda call: name not in call.arguments or holds(call.arguments[name]))


def given(*names: str) -> Condition:
    return Condition(f"{' and '.join(names)} is given", lambda call: all(name in call.arguments for name in names))


def literal(name: str, *values: object) -> Condition:
    """Or left out."""
    shown = " or ".join(map(repr, values))
    return _if_given(name, f"{name} is {shown}", lambda it: it.literal is not NOT_LITERAL and it.literal in values)


def other_than(name: str, *values: object) -> Condition:
    def holds(it: Argument) -> bool:
        return not any(each.literal in values for each in it.items or (it,))

    return _if_given(name, f"{name} is not written as {' or '.join(map(repr, values))}", holds)


def of_kind(name: str, kind: int, noun: str) -> Condition:
    return _if_given(name, f"{name} is {noun}", lambda it: only(it.kind, kind))


def number(name: str) -> Condition:
    return of_kind(name, NUMBER | NONE, "a number")


def integer(name: str) -> Condition:
    return of_kind(name, INT, "an integer")


def tensor(name: str) -> Condition:
    return of_kind(name, TENSOR | NONE, "a tensor")


def not_tensor(name: str) -> Condition:
    return _if_given(name, f"{name} is not known to be a tensor", lambda it: not only(it.kind, TENSOR))


def not_number(name: str) -> Condition:
    return _if_given(name, f"{name} is not known to be a number", lambda it: not only(it.kind, NUMBER))


def sort(name: str, *sorts: str) -> Condition:
    """By what a run saw, such as "ndarray" or "module"."""
    return _if_given(name, f"{name} is a {' or a '.join(sorts)}", lambda it: bool(it.sorts) and it.sorts <= set(sorts))


def rank(name: str, *ranks: int) -> Condition:
    shown = " or ".join(map(str, ranks))
    return _if_given(name, f"{name} has {shown} dimensions", lambda it: bool(it.ranks) and it.ranks <= set(ranks))


def not_rank(name: str, value: int) -> Condition:
    return _if_given(name, f"{name} is not known to have {value} dimensions", lambda it: value not in it.ranks)


def _is_floating(it: Argument) -> bool:
    return it.dtypes <= FLOATING if it.dtypes else only(it.kind, FLOAT_TENSOR | NONE)


def floating(name: str) -> Condition:
    return _if_given(name, f"{name} is floating", _is_floating)


def not_integral(name: str) -> Condition:
    def holds(it: Argument) -> bool:
        return not it.dtypes & INTEGRAL and not only(it.kind, BOOL_TENSOR | OTHER_TENSOR)

    return _if_given(name, f"{name} is not known to hold integers", holds)


def not_bool(name: str) -> Condition:
    return _if_given(name, f"{name} is not a mask", lambda it: "bool" not in it.dtypes and it.kind != BOOL_TENSOR)


def dtype_among(name: str, *dtypes: str) -> Condition:
    return _if_given(
        name, f"{name} is {' or '.join(sorted(dtypes))}", lambda it: bool(it.dtypes) and it.dtypes <= set(dtypes)
    )


def _has_usual_dtype(node: ast.expr | None) -> bool:
    """If it is a tensor at all."""
    return isinstance(node, ast.Compare) or getattr(getattr(node, "func", None), "attr", "") in _GIVE_USUAL_DTYPES


def never(dtypes: frozenset[str], noun: str, name: str = "input") -> Condition:
    """Where a line's dtypes are not known, it may get those that the project names."""

    def holds(call: Call) -> bool:
        it = call.arguments.get(name, Argument())
        is_other = only(it.kind, BOOL_TENSOR) or (not dtypes & (HALF | COMPLEX) and only(it.kind, FLOAT_TENSOR))
        return is_other or _has_usual_dtype(it.node) or not (it.dtypes or call.named_dtypes) & dtypes

    return Condition(f"{name} cannot hold {noun}", holds)


def no_gradient(name: str) -> Condition:
    def holds(it: Argument) -> bool:
        return it.has_gradient is False or not it.kind & FLOAT_TENSOR

    return _if_given(name, f"{name} has no gradient", holds)


def not_float64(name: str) -> Condition:
    return _if_given(name, f"{name} is not known to be float64", lambda it: "float64" not in it.dtypes)


def gets(description: str, pattern: str) -> Condition:
    """What a run saw a layer called with, or a loader give, as `probe/learner.py` writes it."""
    return Condition(
        description, lambda call: bool(call.inputs) and all(re.fullmatch(pattern, each) for each in call.inputs)
    )


def naturals(name: str) -> Condition:
    def holds(it: Argument) -> bool:
        return all(type(each.literal) is int and each.literal >= 0 for each in it.items or (it,))

    return _if_given(name, f"{name} is written as numbers that are not negative", holds)


def alike(*names: str) -> Condition:
    """Paddle refuses most mixed dtypes, so this only has to rule out those that are known."""

    def holds(call: Call) -> bool:
        arguments = [call.arguments[name] for name in names if name in call.arguments]
        parts = [each for it in arguments for each in it.items or (it,)]
        known = {frozenset(each.dtypes) for each in parts if each.dtypes}
        is_mixed = any(len(it.dtypes) > 1 and it.kind & SEQUENCES for it in arguments)
        classes = {each.kind for each in parts if each.kind in (FLOAT_TENSOR, BOOL_TENSOR, OTHER_TENSOR)}
        return len(known) <= 1 and len(classes) <= 1 and not is_mixed and MIXES_DTYPES not in call.habits

    return Condition(f"{' and '.join(names)} are not known to mix dtypes", holds)


def has(habit: str) -> Condition:
    return Condition(habit, lambda call: habit in call.habits)


def lacks(habit: str) -> Condition:
    return Condition(f"it is not so that {habit}", lambda call: habit not in call.habits)


def family(name: str) -> Condition:
    return Condition(f"the project's {name} are Paddle's", lambda call: name not in call.runtime_families)


NOT_COMPLEX, NOT_SMALL = never(COMPLEX, "complex numbers"), never(SMALL, "small integers")
CHECKED = Condition("a run checks this line", lambda call: call.is_checked)
AS_TYPE = Condition("it is used as a type", lambda call: call.is_type)
ANNOTATION = Condition("it is an annotation", lambda call: call.is_annotation)
TYPE_ONLY = frozenset({AS_TYPE, ANNOTATION})
UNWRITTEN = Condition("nothing is written through the result or to its base", lambda call: not call.is_written)
UNPACKED = Condition("the result is unpacked, indexed or iterated", lambda call: call.unpacked)
SAFE_WRITE = Condition("autograd need not follow the write through a view", lambda call: not call.writes_a_view)
UNUSED = Condition("the result is not used", lambda call: call.is_dropped)
HAS_DIMS, NOT_INTEGRAL = not_rank("input", 0), not_integral("input")
TWO_TENSORS = (tensor("other"), alike("input", "other"))
SOME_DIMS = Condition("dim is not an empty tuple", lambda call: getattr(call.arguments.get("dim"), "items", None) != ())
UNCALLED = Condition("it is not called here", lambda call: not call.is_called)
TRUSTED = Condition("`verify` has found no fault here", lambda call: not call.has_failed)
SEEMS_NO_MASK = lacks(GETS_A_MASK)
FIRST_ORDER = lacks(DIFFERENTIATES_TWICE)
NO_SECOND_DERIVATIVE = "Paddle's has no second derivative"
UNPROMOTED = "Paddle does not promote dtypes"
# Why a rule needs UNWRITTEN.
COPIES = "Paddle's result is a copy, where torch's shares memory"
