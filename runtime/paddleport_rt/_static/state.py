"""The Python attributes of modules. Tracing must restore them, and must not store a changing one as a constant."""

from __future__ import annotations

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import paddle

from .._core.dtypes import Tensor
from .._core.errors import Placeholder
from .._core.kernels import map_tensors, tensors_in
from ..nn.modules.module.layer import LAZY_FIELDS, REGISTRIES

MISSING = object()
_CONTAINERS = (list, dict, OrderedDict, defaultdict)
_PLAIN = (bool, int, float, complex, str, bytes)


class NotStored(Placeholder):
    """The placeholder for an attribute to which a traced forward pass assigned a tensor.

    Programs store no attributes.
    """

    def __init__(self, name: str, before: Any) -> None:
        super().__init__(name, "a traced forward pass does not store tensors on its module; return this one instead")
        vars(self)["before"] = before


def _entries(container: Any) -> dict[Any, Any]:
    return dict(enumerate(container)) if isinstance(container, list) else dict(container)


def is_same(one: Any, other: Any) -> bool:
    if type(one) is tuple and type(other) is tuple:
        return len(one) == len(other) and all(map(is_same, one, other))
    return (
        one is other or type(other) is NotStored or (type(one) in _PLAIN and type(one) is type(other) and one == other)
    )


class Change(NamedTuple):
    name: str
    container: Any
    key: Any
    before: Any
    after: Any


class Snapshot:
    """The attributes of some modules, and the lists and dicts among them."""

    def __init__(self) -> None:
        self._held: dict[int, tuple[str, Any, dict[Any, Any]]] = {}
        self.buffer_tables: list[Any] = []

    def add(self, module: Any, stand_in: Callable[[Tensor], Any] | None = None) -> None:
        """Until `restore`, each tensor that is neither a parameter nor a buffer gives way to its stand-in."""
        self.buffer_tables.append(module._buffers)
        waiting = [(type(module).__name__, vars(module), stand_in)]
        for name, container, replace in waiting:
            if id(container) in self._held:
                continue
            for key, item in _entries(container).items():
                if isinstance(item, NotStored):
                    container.pop(key) if item.before is MISSING else container.update({key: item.before})
            entries = _entries(container)
            self._held[id(container)] = name, container, entries
            for key, item in entries.items():
                if type(item) in _CONTAINERS and key not in LAZY_FIELDS and "_hook" not in str(key):
                    waiting.append((name, item, None) if key in REGISTRIES else (f"{name}.{key}", item, replace))
                elif replace and isinstance(item, (Tensor, tuple)) and tensors_in(item):
                    container[key] = map_tensors(replace, item)

    def changes(self, stand_in: Callable[[Any], Any] = lambda tensor: tensor) -> Iterator[Change]:
        for name, container, entries in self._held.values():
            now = _entries(container)
            for key in {**entries, **now}:
                before, after = entries.get(key, MISSING), now.get(key, MISSING)
                if before is after or key in LAZY_FIELDS or is_same(before, after):
                    continue
                if not isinstance(before, (Tensor, tuple)) or not is_same(map_tensors(stand_in, before), after):
                    yield Change(f"{name}.{key}", container, key, before, after)

    def tensors(self) -> list[Tensor]:
        items = [item for _, _, entries in self._held.values() for item in entries.values()]
        found = tensors_in([item for item in items if isinstance(item, (Tensor, tuple))])
        return list({id(tensor): tensor for tensor in found if isinstance(tensor, paddle.Tensor)}.values())

    def restore(self) -> None:
        for _, container, entries in self._held.values():
            container.clear()
            container.extend(entries.values()) if isinstance(container, list) else container.update(entries)
