"""Computing an operation in another way while tracing. A form is called as `form(plain, *args, **kwargs)`."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Iterator
from typing import Any

from .._core.registry import OTHER_KEYWORDS
from . import half_precision, index_checks, special_values
from .roles import Function

Forms = dict[Function, Function]


def _by_definition(forms: Forms) -> Forms:
    """The program and the runtime may reach one definition through different wrappers."""
    return {inspect.unwrap(plain): form for plain, form in forms.items()}


FOR_TRAINING = _by_definition(half_precision.FORMS | index_checks.FORMS | special_values.FORMS)
FOR_DEPLOYMENT = FOR_TRAINING | _by_definition(special_values.QUICK_FORMS)
_in_use = FOR_TRAINING


@contextlib.contextmanager
def using(forms: Forms) -> Iterator[None]:
    global _in_use
    outer, _in_use = _in_use, forms
    try:
        yield
    finally:
        _in_use = outer


def has_form(function: Any) -> bool:
    return inspect.unwrap(function) in _in_use


def call_form(function: Function, /, *args: Any, **kwargs: Any) -> Any:
    """The form is out of use while it runs, so that it can call the plain operation."""
    others = dict(_in_use)
    form = others.pop(inspect.unwrap(function))
    with using(others):
        return form(function, *args, **{OTHER_KEYWORDS.get(name, name): each for name, each in kwargs.items()})
