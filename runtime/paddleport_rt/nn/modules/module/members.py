"""A module's attributes: which assignments register a parameter, a buffer or a child."""

from __future__ import annotations

import functools
from collections import OrderedDict
from typing import Any

from paddle.base.framework import global_var
from paddle.jit.dy2static.program_translator import StaticFunction
from paddle.nn import Layer

from ...._core.dtypes import TENSOR_TYPES, Tensor
from ...._core.tracing import read_traced
from ....utils.hooks import Hook, Hooks, RemovableHandle, add_hook
from ...parameter import Buffer, Parameter
from .layer import FIELD_ALIASES, LAYER_ONLY, LAZY_FIELDS, REGISTRIES, LayerMixin

SCRIPTED_METHODS: dict[str, Any] = {}  # what `jit.script` gives a module; `jit` fills it in

_HOOK_TABLES = (
    "_backward_pre_hooks", "_backward_hooks", "_forward_hooks", "_forward_hooks_with_kwargs",
    "_forward_hooks_always_called", "_forward_pre_hooks", "_forward_pre_hooks_with_kwargs", "_state_dict_hooks",
    "_state_dict_pre_hooks", "_load_state_dict_pre_hooks", "_load_state_dict_post_hooks",
)  # fmt: skip
_NOUNS = {"_parameters": "parameter", "_buffers": "buffer", "_modules": "module"}
_registration_hooks: dict[str, Hooks] = {registry: OrderedDict() for registry in REGISTRIES}


def register_module_parameter_registration_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_registration_hooks["_parameters"], hook)


def register_module_buffer_registration_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_registration_hooks["_buffers"], hook)


def register_module_module_registration_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_registration_hooks["_modules"], hook)


def _new_fields() -> dict[str, Any]:
    return {
        "training": True,
        **{registry: {} for registry in REGISTRIES},
        "_non_persistent_buffers_set": set(),
        "_is_full_backward_hook": None,
        **{table: OrderedDict() for table in _HOOK_TABLES},
    }


def _registry(module: Any, registry: str) -> dict[str, Any]:
    if registry not in module.__dict__:
        raise AttributeError(f"cannot assign {_NOUNS[registry]} before Module.__init__() call")
    return module.__dict__[registry]


def _check_name(module: Any, registry: str, name: str) -> None:
    noun, members = _NOUNS[registry], _registry(module, registry)
    if not isinstance(name, str):
        raise TypeError(f"{noun} name should be a string. Got {type(name).__name__}")
    if not name or "." in name:
        raise KeyError(f'{noun} name can\'t be empty or contain ".", got: {name!r}')
    if name in members:
        return
    if name in LAYER_ONLY or name in LAZY_FIELDS or name in FIELD_ALIASES:
        taken = any(name in module.__dict__[each] for each in REGISTRIES)
    else:
        taken = hasattr(module, name)
    if taken:
        raise KeyError(f"attribute '{name}' already exists")


def _store(module: Any, registry: str, name: str, value: Any, expected: Any) -> None:
    if value is not None and not isinstance(value, expected):
        noun = _NOUNS[registry]
        wanted = "Tensor" if registry == "_buffers" else f"nn.{noun.title()}"
        raise TypeError(f"cannot assign '{type(value).__name__}' as {noun} '{name}' ({wanted} or None expected)")
    for hook in _registration_hooks[registry].values():
        replacement = hook(module, name, value)
        value = value if replacement is None else replacement
    module.__dict__[registry][name] = value


def _make_room(module: Any, registry: str, name: str) -> None:
    """Remove the name from the attributes, parameters, buffers and children, except where it will now be held."""
    keep, fields = _registry(module, registry), module.__dict__
    for table in (fields, *(fields[each] for each in REGISTRIES)):
        if table is not keep and name in table:
            del table[name]
    fields["_non_persistent_buffers_set"].discard(name)


class MembersMixin(LayerMixin):
    dump_patches = False
    call_super_init = False
    _version = 1

    training: bool
    _parameters: dict[str, Any]
    _buffers: dict[str, Any]
    _modules: dict[str, Any]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if (args or kwargs) and not self.call_super_init:
            raise TypeError(f"{type(self).__name__}.__init__() got unexpected arguments: {[*args, *kwargs]}")
        self.__dict__.update(_new_fields())
        if self.call_super_init:
            super(Layer, self).__init__(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        fields = self.__dict__
        try:
            if name in fields["_parameters"]:
                tensor = fields["_parameters"][name]
            elif name in fields["_buffers"]:
                tensor = fields["_buffers"][name]
            else:
                return fields["_modules"][name]
        except KeyError:
            pass
        else:
            return read_traced(tensor) if global_var._in_to_static_mode_ else tensor
        if name in FIELD_ALIASES:
            return getattr(self, FIELD_ALIASES[name])
        if name in LAZY_FIELDS:
            return fields.setdefault(name, LAZY_FIELDS[name](self))
        if name in SCRIPTED_METHODS and "_is_scripted" in fields:
            return functools.partial(SCRIPTED_METHODS[name], self)
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def __setattr__(self, name: str, value: Any) -> None:
        fields = self.__dict__
        if isinstance(value, Parameter):
            _make_room(self, "_parameters", name)
            self.register_parameter(name, value)
        elif name in fields.get("_parameters", ()):
            self.register_parameter(name, value)
        elif isinstance(value, Layer):
            _make_room(self, "_modules", name)
            _store(self, "_modules", name, value, Layer)
        elif name in fields.get("_modules", ()):
            _store(self, "_modules", name, value, Layer)
        elif isinstance(value, Buffer):
            self.register_buffer(name, value, value.persistent)
        elif name not in fields.get("_buffers", ()):
            if isinstance(value, StaticFunction):
                value._patched_name = name  # lets to_static undo itself
            object.__setattr__(self, name, value)
        else:
            _store(self, "_buffers", name, value, TENSOR_TYPES)

    def __delattr__(self, name: str) -> None:
        for registry in REGISTRIES:
            if name in self.__dict__.get(registry, ()):
                del self.__dict__[registry][name]
                self._non_persistent_buffers_set.discard(name)
                return
        object.__delattr__(self, name)

    def __dir__(self) -> list[str]:
        inherited = (name for name in dir(type(self)) if name not in LAYER_ONLY or hasattr(self, name))
        names = {*inherited, *self.__dict__, *self._parameters, *self._buffers, *self._modules}
        return sorted(name for name in names if not name[0].isdigit())

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__.copy()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update({**_new_fields(), **state})

    def register_parameter(self, name: str, param: Any) -> None:
        _check_name(self, "_parameters", name)
        _store(self, "_parameters", name, param, Parameter)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        _check_name(self, "_buffers", name)
        _store(self, "_buffers", name, tensor, TENSOR_TYPES)
        if persistent:
            self._non_persistent_buffers_set.discard(name)
        else:
            self._non_persistent_buffers_set.add(name)

    def add_module(self, name: str, module: Layer | None) -> None:
        _check_name(self, "_modules", name)
        _store(self, "_modules", name, module, Layer)

    def register_module(self, name: str, module: Layer | None) -> None:
        self.add_module(name, module)
