"""What `script`, `trace` and `freeze` return: modules that show what torch's show, and run their source's Python."""

from __future__ import annotations

import copy
import typing
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..nn.modules.module import Module
from ..nn.modules.module.layer import REGISTRIES
from ..nn.modules.module.members import SCRIPTED_METHODS


class Attribute(typing.NamedTuple):
    """Stands for its value on a `ScriptModule`, and on any module once that is scripted."""

    value: Any
    type: Any


class ScriptModule(Module):
    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value.value if type(value) is Attribute else value)

    def save(self, f: Any, _extra_files: dict[str, Any] | None = None) -> None:
        SCRIPTED_METHODS["save"](self, f, _extra_files)


def needs_facade(layer: Any) -> bool:
    """One of Paddle's own layers is held as it is."""
    return isinstance(layer, Module) and not isinstance(layer, ScriptModule)


class Facade(ScriptModule):
    """Has its source's attributes, parameters and buffers, and a facade for each child. It is not of the same class."""

    _source: Any
    _container: Any  # as in torch, a subscript gives a child of the original, and not its facade

    def __init__(self, source: Module, of_child: Callable[[Module], Module] | None) -> None:
        super().__init__()
        name = vars(source).get("original_name", type(source).__name__)
        self.__dict__.update(_source=source, _container=source, original_name=name, training=source.training)
        if of_child:
            self.__dict__.update(
                {key: vars(source)[key] for key in ("_parameters", "_buffers", "_non_persistent_buffers_set")}
            )
            self._modules.update(
                {key: None if each is None else of_child(each) for key, each in source._modules.items()}
            )

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self._source(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        try:
            return super().__getattr__(name)
        except AttributeError:
            if name.startswith("__") or "_source" not in vars(self):
                raise
        return getattr(self._source, name)

    def __getitem__(self, key: Any) -> Any:
        return self._container[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._container)

    def __len__(self) -> int:
        return len(self._container)

    def __contains__(self, key: Any) -> bool:
        return key in self._container

    def __bool__(self) -> bool:
        return bool(self._container)


def _own(value: Any) -> Any:
    if type(value) is Attribute:
        value = value.value
    return copy.copy(value) if isinstance(value, (list, dict, set)) else value


def _twin(module: Module, made: dict[int, Module]) -> Module:
    """A module with the same tensors. Its mode and its other attributes are its own, as are those of its children."""
    if not needs_facade(module):
        return module
    if id(module) not in made:
        made[id(module)] = twin = object.__new__(type(module))
        twin.__dict__.update({name: _own(value) for name, value in vars(module).items()})
        twin._modules.update({key: _twin(each, made) for key, each in module._modules.items() if each is not None})
    return made[id(module)]


class _SourcesForward:
    """`forward` with the signature of the source's own, which `to_static` reads."""

    def __get__(self, module: Any, owner: Any = None) -> Any:
        return Facade.forward if module is None else module._source.forward


class RecursiveScriptModule(Facade):
    forward: Any = _SourcesForward()

    def __init__(self, source: Module, of_child: Callable[[Module], Module]) -> None:
        super().__init__(source, of_child)
        self.__dict__.update({name: table for name, table in vars(source).items() if name.startswith("_forward_")})

    @staticmethod
    def of(module: Module) -> Module:
        twins: dict[int, Module] = {}
        made: dict[int, Module] = {}

        def facade(source: Module) -> Module:
            if needs_facade(source) and id(source) not in made:
                made[id(source)] = RecursiveScriptModule(source, facade)
            return made.get(id(source), source)

        scripted = facade(_twin(module, twins))
        for original in (each for each in module.modules() if id(each) in twins):
            made[id(twins[id(original)])].__dict__["_container"] = original
        return scripted

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self) or name in self._modules or hasattr(type(self), name):
            super().__setattr__(name, value)
        if not hasattr(type(self), name):
            setattr(self._source, name, value)


class FrozenModule(Facade):
    """Its weights are constants, so it lists only those that it was asked to preserve."""

    def __init__(self, source: Module, preserved: Sequence[str]) -> None:
        super().__init__(source, None)
        self.__dict__["_preserved"] = list(preserved)
        for registry in REGISTRIES:
            vars(self)[registry].update({key: each for key, each in vars(source)[registry].items() if key in preserved})

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in self._preserved:
            setattr(self._source, name, value)
