"""Objects whose attributes set Paddle's switches on a GPU build."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import paddle


class Switches(ModuleType):
    _effects: dict[str, Callable[[bool], None]] = {}

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in self._effects and paddle.is_compiled_with_cuda():
            self._effects[name](value not in (False, None, "ieee", "none"))


def switches(name: str, effects: dict[str, Callable[[bool], None]], **values: Any) -> Any:
    group = Switches(name)
    vars(group).update(values, _effects=effects)
    return group


@contextlib.contextmanager
def assigned(target: Any, **values: Any) -> Iterator[None]:
    """Set attributes for the length of a block. None leaves one as it is."""
    before = {name: getattr(target, name) for name, value in values.items() if value is not None}
    try:
        for name in before:
            setattr(target, name, values[name])
        yield
    finally:
        for name, value in before.items():
            setattr(target, name, value)
