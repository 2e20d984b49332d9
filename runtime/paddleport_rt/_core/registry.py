"""The decorators that turn a short function into a torch operation."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from . import layout_rules, layouts, meta, operand_checks, overlaps, overriding
from .cuda_autocast import cast_on_cuda
from .dtypes import is_tensor
from .errors import refuse
from .flat_gradients import noted_if_flat
from .kernels import call_widened, missing_kernel_dtype
from .new_memory import write_out
from .places import on_place_of_inputs
from .sparse_operand import SparseOperand, sparse_among
from .writes import call_in_place, write

Operation = Callable[..., Any]
Definition = TypeVar("Definition", bound=Operation)  # a decorator that keeps this type keeps the signature for editors

FUNCTIONS: dict[str, Operation] = {}
METHODS: dict[str, Operation] = {}
# For the runtime's own use: functions without the checks and notes that are meant for the program's calls.
INTERNAL_FORMS: dict[str, Operation] = {}
DEFINITIONS: dict[Operation, Operation] = {}  # the function that each operation wraps

RUNTIME = __name__.removesuffix("._core.registry")
# NumPy's keywords, and `self`, which names the first operand where that may be a number.
OTHER_KEYWORDS = {"axis": "dim", "keepdims": "keepdim", "x2": "other"} | dict.fromkeys(
    ("x", "a", "x1", "self"), "input"
)


def after_failure(error: Exception, operation: Operation, args: Any, kwargs: dict[str, Any]) -> Any:
    """The result of a call that Paddle refused for a sparse, meta or foreign operand, or its dtype. Or it raises."""
    definition = DEFINITIONS[operation]
    if (sparse := sparse_among(*args, *kwargs.values())) is not None:
        return sparse._take_over(definition.__name__, args, kwargs)
    foreign = [each for each in overriding.overriders(args, kwargs) if not is_tensor(each)]
    if (result := overriding.first_answer(foreign, operation, args, kwargs)) is not NotImplemented:
        return result
    if meta.is_among(args, kwargs) and not isinstance(error, meta.NoValues):
        return meta.call(definition.__name__, operation, args, kwargs)
    if "Invalid dimension to be accessed" in str(error):
        refuse(f"torch.{definition.__name__}", "Paddle's tensors have at most 9 dimensions; merge some with reshape")
    if not isinstance(error, RuntimeError) or (narrow := missing_kernel_dtype(error)) is None:
        raise error
    result = call_widened(definition, narrow, args, kwargs)
    # An in-place operation has written into the widened copy.
    return write(args[0], result) if definition.__name__.endswith("_") and result is not args[0] else result


def operation(function: Operation) -> Operation:
    """Add what every operation has: `out=`, NumPy's keyword names, and dtypes that have no kernel."""
    is_checked = function.__name__ in operand_checks.REFUSES_NUMBERS
    return _operation(operand_checks.refusing_numbers(function) if is_checked else function)


def _fill_out(name: str, is_pointwise: bool, out: Any, result: Any) -> Any:
    if name in operand_checks.EXACT_OUT:
        operand_checks.check_out_dtype(name, out, result)
    if (is_pointwise or name in operand_checks.DISTINCT_OUT) and is_tensor(out):
        overlaps.check_distinct(out)
    return write_out(out, result)


def _operation(function: Operation) -> Operation:
    code = inspect.unwrap(function).__code__
    own_keywords = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    function = cast_on_cuda(function.__name__, on_place_of_inputs(noted_if_flat(function)))
    rule = layout_rules.rule_for(function)
    renamed = {old: new for old, new in OTHER_KEYWORDS.items() if old not in own_keywords}

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if overriding.in_use and (result := overriding.take_over(call, args, kwargs)) is not NotImplemented:
            return result
        if kwargs:
            if "out" in kwargs and "out" not in own_keywords:
                out = kwargs.pop("out")
                result = call(*args, **kwargs)
                return result if out is None else _fill_out(function.__name__, rule is layouts.pointwise, out, result)
            if not renamed.keys().isdisjoint(kwargs):
                kwargs = {renamed.get(name, name): value for name, value in kwargs.items()}
        try:
            result = function(*args, **kwargs) if kwargs else function(*args)
        except Exception as error:
            result = after_failure(error, call, args, kwargs)
        if kwargs and rule:
            args += (*kwargs.values(),)
            if "memory_format" in kwargs:
                return rule(result, *args, memory_format=kwargs["memory_format"])
        return layout_rules.following(rule, result, args)

    DEFINITIONS[call] = function
    return call


def in_place(function: Operation) -> Operation:
    """The variant of an operation that stores its result in the first argument."""
    is_pointwise = layout_rules.rule_for(DEFINITIONS.get(function, function)) is layouts.pointwise

    def call(input: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(input, SparseOperand):
            return input._take_over(call.__name__, (input, *args), kwargs)
        if meta.is_meta(input):
            return meta.call(call.__name__, call, (input, *args), kwargs)
        overlaps.check_in_place(function.__name__, is_pointwise, input, args)
        return call_in_place(function, input, args, kwargs)

    call.__name__ = call.__qualname__ = f"{function.__name__}_"
    call.__module__ = function.__module__
    return on_place_of_inputs(call)


def register(name: str, implementation: Operation, *, function: bool = True, method: bool = True) -> None:
    takes_tensors = (method and name not in ("data_ptr", "as_subclass")) or name.endswith("_like")
    if takes_tensors and implementation not in DEFINITIONS:
        implementation = overriding.overridable(implementation)
    for wanted, table in ((function, FUNCTIONS), (method, METHODS)):
        if wanted:
            if name in table:
                raise ValueError(f"{name} is registered twice")
            table[name] = implementation
    if function and inspect.isfunction(implementation) and implementation.__module__.startswith(RUNTIME):
        if FUNCTIONS.get(implementation.__qualname__) is not implementation:
            implementation.__qualname__ = name
        implementation.__module__ = RUNTIME  # where pickle will look for it


def op(
    *, name: str = "", aliases: Sequence[str] = (), function: bool = True, method: bool = True, inplace: bool = False
) -> Callable[[Definition], Definition]:
    """Register `torch.NAME` and `Tensor.NAME`; with `inplace`, `NAME_` too."""

    def decorate(definition: Definition) -> Definition:
        definition.__name__ = name or definition.__name__
        implementation = operation(definition)
        for each in (definition.__name__, *aliases):
            register(each, implementation, function=function, method=method)
            if inplace:
                register(f"{each}_", in_place(implementation), function=function, method=method)
        if definition.__name__ in operand_checks.REFUSES_NUMBERS:
            implementation = _operation(definition)
            INTERNAL_FORMS.update(dict.fromkeys((definition.__name__, *aliases), implementation))
        return cast(Definition, implementation)

    return decorate
