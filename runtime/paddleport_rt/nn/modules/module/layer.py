"""Makes a module a working `paddle.nn.Layer`, while Layer's member names stay free for the model's own attributes."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from paddle.base import unique_name
from paddle.jit.marker import unified
from paddle.nn import Layer
from paddle.nn.layer.layers import LayerObjectHelper, LayerOpsRecorder

from ...._core.registry import RUNTIME

REGISTRIES = ("_parameters", "_buffers", "_modules")

# Layer.__init__ takes longer than building a small module, so its fields are made when Paddle asks for them.
LAZY_FIELDS: dict[str, Callable[[Any], Any]] = {
    "_full_name": lambda module: unique_name.generate(type(module).__name__.lower()),
    "_helper": lambda module: LayerObjectHelper(module._full_name),
    "_init_in_dynamic_mode": lambda module: True,
    "_cast_to_low_precision": lambda module: True,
    "_op_recorder": lambda module: LayerOpsRecorder(ops=[], hooks=[]),
    "_loaddict_holder": lambda module: {},
    "_customized_attrs": lambda module: {},
    "_original_funcs": lambda module: {},
}

# Paddle's names for fields that torch has too.
FIELD_ALIASES = {
    "_sub_layers": "_modules",
    "_non_persistable_buffer_names_set": "_non_persistent_buffers_set",
    "_forward_post_hooks": "_forward_hooks",
    "_forward_post_hooks_with_kwargs_flag": "_forward_hooks_with_kwargs",
    "_forward_post_hooks_always_called": "_forward_hooks_always_called",
    "_forward_pre_hooks_with_kwargs_flag": "_forward_pre_hooks_with_kwargs",
    "register_forward_post_hook": "register_forward_hook",
}

# Paddle never calls these on a layer, and torch code may probe for them with hasattr.
_HIDDEN = {"backward", "full", "_modules", "_non_persistent_buffers_set", "register_forward_post_hook"}
LAYER_ONLY = _HIDDEN | {
    "_build_once", "_transform", "add_parameter", "add_sublayer", "astype", "clear_gradients", "create_parameter",
    "create_tensor", "create_variable", "float16", "full_name", "get_sublayer", "load_dict", "named_sublayers",
    "set_dict", "set_state_dict", "set_sublayer", "sharded_state_dict", "sublayers",
}  # fmt: skip


class _LastResort:
    """A member of Layer that gives way to a child, parameter, buffer or later base class of the same name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, module: Any, owner: type) -> Any:
        later_bases = super(Layer, owner if module is None else module)
        if hasattr(later_bases, self.name):
            return getattr(later_bases, self.name)
        if module is not None and (
            self.name in _HIDDEN or any(self.name in vars(module).get(registry, ()) for registry in REGISTRIES)
        ):
            raise AttributeError(self.name)  # on to __getattr__
        return getattr(Layer, self.name).__get__(module, owner)


class LayerMixin(Layer):
    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # to_static rewrites the outermost forward even in an exempt package, unless it is marked.
        if "forward" in vars(cls) and cls.__module__.startswith(f"{RUNTIME}."):
            unified(cls.forward, for_sot=False)
        # __call__ is _call_impl itself, which saves a frame on every call.
        if "_call_impl" in vars(cls) and "__call__" not in vars(cls):
            cls.__call__ = cls._call_impl

    def _state_dict_impl(
        self,
        destination: Any = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        include_non_persistable_buffer: bool = False,
        use_hook: bool = True,
        keep_vars: bool = True,
    ) -> Any:
        """How Paddle collects tensors, for a parent layer or for export. Hooks here have torch's signature."""
        destination = OrderedDict() if destination is None else destination
        return super()._state_dict_impl(
            destination, include_sublayers, structured_name_prefix, include_non_persistable_buffer, False, keep_vars
        )

    def _dygraph_call_func(self, *args: Any, **kwargs: Any) -> Any:
        return self._call_impl(*args, **kwargs)


for _name in LAYER_ONLY:
    setattr(LayerMixin, _name, _LastResort(_name))
