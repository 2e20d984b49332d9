"""What a value holds that can be compared: tensors, arrays, numbers, and the settings of layers and optimizers."""

from __future__ import annotations

import dataclasses
import inspect
import itertools
import types
import weakref
from collections import deque
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from .frameworks import Framework

Found = Iterator[tuple[str, Any]]

_ITEMS_PER_CONTAINER, _DEPTH, _MOST_NUMBERS = 16, 3, 2**16
_FIELDS_PER_OBJECT = 64
# Larger integers are addresses, hashes or seeds.
_LARGEST_INTEGER = 2**40
_NUMBERS = (bool, int, float, complex, np.number, np.bool_)
_FRAMEWORKS = ("torch", "torchvision", "paddle", "paddleport_rt", "paddleport_helpers")
_NOT_DATA = (type, types.ModuleType, types.FunctionType, types.MethodType, BaseException)
# Marks the label of what an object holds. The two sides' classes may differ in which fields they have.
FIELD = "·"


class Setting(NamedTuple):
    value: str | list[float]
    # The id of the layer or optimizer.
    owner: int = 0


@cache
def _setting_names(layer_type: Any) -> list[str]:
    """Paddle's own layers mean other things by some of torch's names, so only their mode counts."""
    bases = (each for each in inspect.getmro(layer_type) if each.__module__.startswith(("torch.", "paddleport_")))
    return ["training", *inspect.signature(next(bases, object).__init__).parameters]  # type: ignore[misc]


def _settings(owner: Any, prefix: str, values: dict[str, Any]) -> Found:
    for name, value in values.items():
        numbers = value if isinstance(value, (tuple, list)) else [value]
        if isinstance(value, str):
            yield f"{prefix}.{name}", Setting(value, id(owner))
        elif numbers and all(isinstance(number, (bool, int, float)) for number in numbers):
            yield f"{prefix}.{name}", Setting([float(number) for number in numbers], id(owner))


def optimizer_settings(framework: Framework, optimizer: Any, label: str) -> Found:
    for number, group in enumerate(framework.groups_of(optimizer)):
        yield from _settings(optimizer, f"{label}.param_groups[{number}]", {**group, "params": len(group["params"])})


class _Layout(NamedTuple):
    slots: list[Any]
    # A record, such as a dataclass, holds results. Other objects' numbers may be timers or counters.
    is_record: bool


@cache
def _layout(kind: Any) -> _Layout | None:
    if issubclass(kind, _NOT_DATA) or str(kind.__module__).partition(".")[0] in (*_FRAMEWORKS, "builtins"):
        return None
    members = (member for base in kind.__mro__ for member in vars(base).values())
    slots = [each for each in members if isinstance(each, types.MemberDescriptorType) and each.__name__[:2] != "__"]
    return _Layout(slots, dataclasses.is_dataclass(kind) or kind is types.SimpleNamespace)


def _fields(value: Any, layout: _Layout) -> Found:
    """Read without running any code of the object's."""
    for slot in layout.slots:
        try:
            yield slot.__name__, slot.__get__(value)
        except AttributeError:  # not set yet
            continue
    if type(value).__dictoffset__:
        yield from list(object.__getattribute__(value, "__dict__").items())


def _is_number(value: Any) -> bool:
    return issubclass(type(value), _NUMBERS) and not (isinstance(value, int) and abs(value) > _LARGEST_INTEGER)


class Contents:
    def __init__(self, framework: Framework) -> None:
        self._framework = framework
        self._described: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def of(self, value: Any, label: str, numbers: bool = False, depth: int = 0) -> Found:
        """Labelled tensors and settings; with `numbers`, also NumPy's arrays and Python's numbers."""
        kind: Any = type(value)
        framework = self._framework
        if isinstance(value, framework.tensor_type):
            yield label, value
        elif issubclass(kind, (*_NUMBERS, np.ndarray, str)) or value is None:
            if numbers and _is_number(value):
                yield label, complex(value)
            elif numbers and kind is np.ndarray and value.dtype.kind in "biufc":
                yield label, value
            elif value is None and FIELD in label:
                yield label, None
        elif issubclass(kind, (framework.module_type, framework.optimizer_type)):
            if FIELD not in label:
                is_layer = issubclass(kind, framework.module_type)
                yield from self._of_layer(value, label) if is_layer else optimizer_settings(framework, value, label)
        elif depth >= _DEPTH:
            return
        elif issubclass(kind, (list, tuple, dict, deque)):
            yield from self._of_container(value, label, numbers, depth)
        elif (layout := _layout(kind)) and (not depth or layout.is_record or FIELD not in label):
            for name, field in itertools.islice(_fields(value, layout), _FIELDS_PER_OBJECT):
                yield from self.of(field, f"{label}{FIELD}{name}", numbers and layout.is_record, depth + 1)

    def _of_container(self, value: Any, label: str, numbers: bool, depth: int) -> Found:
        # Through the built-in class, because a subclass's own iterator is the program's code.
        base: Any = next(each for each in (dict, list, tuple, deque) if isinstance(value, each))
        pairs = dict.items(value) if base is dict else enumerate(base.__iter__(value))
        for position, (key, item) in enumerate(list(itertools.islice(pairs, _ITEMS_PER_CONTAINER))):
            yield from self.of(item, f"{label}[{key if type(key) is str else position!r}]", numbers, depth + 1)
        if numbers and type(value) in (list, tuple) and len(value) > _ITEMS_PER_CONTAINER:
            rest = value[_ITEMS_PER_CONTAINER:_MOST_NUMBERS]
            if all(map(_is_number, rest)):
                yield f"{label}[{_ITEMS_PER_CONTAINER}:]", np.array(rest) + 0.0

    def _of_layer(self, layer: Any, label: str) -> Found:
        """Settings and initial values, the first time that a layer is seen."""
        if "training" not in vars(layer):  # its __init__ has not run yet
            return
        yield from _settings(layer, label, {"training": layer.training})
        if id(layer) not in self._described:
            self._described[id(layer)] = layer
            names = _setting_names(layer.__class__)
            yield from _settings(layer, label, {name: vars(layer)[name] for name in names if name in vars(layer)})
            for name, tensor in (*layer._parameters.items(), *layer._buffers.items()):
                yield from self.of(tensor, f"{label}.{name}")
            for name, child in layer._modules.items():
                if child is not None and id(child) not in self._described:
                    yield from self.of(child, f"{label}.{name}")
