"""Calling a method by name, where the receiver may or may not be a tensor."""

from __future__ import annotations

from typing import Any

from . import layout_rules, overriding
from .dtypes import TENSOR_TYPES
from .errors import unsupported
from .registry import DEFINITIONS, METHODS, Operation, after_failure


def _is_paddles(parent: Any, name: str) -> bool:
    """Whether this is a `super()` whose `NAME` is that of Paddle's tensor."""
    if not issubclass(type(parent), super) or not isinstance(parent.__self__, TENSOR_TYPES):
        return False
    classes = type(parent.__self__).__mro__
    return not overriding.is_defined_by_program(classes[classes.index(parent.__thisclass__) + 1 :], name)


def method_call(name: str) -> Operation:
    on_tensor = METHODS.get(name) or unsupported(f"torch.Tensor.{name}", "it has no counterpart here")
    definition = DEFINITIONS.get(on_tensor)
    rule = layout_rules.rule_for(definition) if definition else None

    def call(*args: Any, **kwargs: Any) -> Any:
        if not isinstance(args[0], TENSOR_TYPES):
            if _is_paddles(args[0], name):
                return on_tensor(args[0].__self__, *args[1:], **kwargs)
            return getattr(args[0], name)(*args[1:], **kwargs)
        if overriding.in_use:
            is_own = overriding.is_defined_by_program(type(args[0]).__mro__, name)
            return getattr(args[0], name)(*args[1:], **kwargs) if is_own else on_tensor(*args, **kwargs)
        if kwargs or definition is None:
            if "out" in kwargs:
                raise TypeError(f"the method {name}() takes no out=; the function of that name may")
            return on_tensor(*args, **kwargs)
        try:  # with no keywords to read, the operation's own wrapper would only cost a call
            result = definition(*args)
        except Exception as error:
            result = after_failure(error, on_tensor, args, kwargs)
        return layout_rules.following(rule, result, args)

    return call
