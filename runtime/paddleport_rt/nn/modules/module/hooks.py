"""Calling a module, with the hooks around its forward and backward passes."""

from __future__ import annotations

import warnings
from collections import OrderedDict
from typing import Any

from paddle.base.framework import global_var
from paddle.jit.dy2static.convert_call_func import convert_call

from ...._core import tracing
from ....utils.hooks import Hook, Hooks, RemovableHandle, add_hook
from .backward_hooks import BackwardHooks, with_last_operation_gradients
from .members import MembersMixin

_global_forward_pre_hooks: Hooks = OrderedDict()
_global_forward_hooks: Hooks = OrderedDict()
_global_forward_hooks_with_kwargs: Hooks = OrderedDict()
_global_forward_hooks_always_called: Hooks = OrderedDict()
_global_backward_pre_hooks: Hooks = OrderedDict()
_global_backward_hooks: Hooks = OrderedDict()


def register_module_forward_pre_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_global_forward_pre_hooks, hook)


def register_module_forward_hook(
    hook: Hook, *, with_kwargs: bool = False, always_call: bool = False
) -> RemovableHandle:
    flags = (_global_forward_hooks_with_kwargs, with_kwargs), (_global_forward_hooks_always_called, always_call)
    return add_hook(_global_forward_hooks, hook, *flags)


def register_module_full_backward_pre_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_global_backward_pre_hooks, hook)


def register_module_full_backward_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_global_backward_hooks, hook)


def register_module_backward_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_global_backward_hooks, with_last_operation_gradients(hook))


def _run_pre_hooks(module: Any, args: Any, kwargs: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    for key, hook in [*_global_forward_pre_hooks.items(), *module._forward_pre_hooks.items()]:
        if key not in module._forward_pre_hooks_with_kwargs:
            if (changed := hook(module, args)) is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        elif (changed := hook(module, args, kwargs)) is not None:
            if not isinstance(changed, tuple) or len(changed) != 2:
                raise RuntimeError(f"a pre-hook with with_kwargs=True returns (args, kwargs) or None, not {changed}")
            args, kwargs = changed
    return args, kwargs


def _backward_hooks(module: Any) -> BackwardHooks | None:
    own = module._backward_hooks.values()
    hooks = [*_global_backward_hooks.values()]
    hooks += own if module._is_full_backward_hook else map(with_last_operation_gradients, own)
    pre_hooks = [*_global_backward_pre_hooks.values(), *module._backward_pre_hooks.values()]
    return BackwardHooks(module, pre_hooks, hooks) if hooks or pre_hooks else None


def _forward_of(module: Any) -> Any:
    """to_static does not look inside the runtime, so it is shown each child here, to capture its control flow."""
    rewrite = tracing.current.rewriting if tracing.current else global_var._in_to_static_mode_
    rewrite = rewrite and "forward" not in vars(module)
    return convert_call(module.forward) if rewrite else module.forward


def _call_with_hooks(module: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    result, called = None, set()
    if tracing.current:
        tracing.current.watch(module)

    def run_forward_hook(key: int, hook: Hook) -> Any:
        called.add(key)
        with_kwargs = key in module._forward_hooks_with_kwargs or key in _global_forward_hooks_with_kwargs
        changed = hook(module, args, kwargs, result) if with_kwargs else hook(module, args, result)
        return result if changed is None else changed

    backward = _backward_hooks(module)
    try:
        args, kwargs = _run_pre_hooks(module, args, kwargs)
        args = backward.watch_inputs(args) if backward else args
        result = _forward_of(module)(*args, **kwargs)
        for key, hook in [*_global_forward_hooks.items(), *module._forward_hooks.items()]:
            result = run_forward_hook(key, hook)
    except Exception:
        always = {*_global_forward_hooks_always_called, *module._forward_hooks_always_called} - called
        for key, hook in [*_global_forward_hooks.items(), *module._forward_hooks.items()]:
            try:
                result = run_forward_hook(key, hook) if key in always else result
            except Exception as error:
                warnings.warn(f"a forward hook with always_call=True failed after another error: {error}", stacklevel=3)
        raise
    return backward.watch_result(result) if backward else result


class HooksMixin(MembersMixin):
    _is_full_backward_hook: bool | None

    def forward(self, *input: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f'Module [{type(self).__name__}] is missing the required "forward" function')

    def _call_impl(self, /, *args: Any, **kwargs: Any) -> Any:
        fields = self.__dict__
        try:
            indirect = (
                fields["_forward_hooks"] or fields["_forward_pre_hooks"]
                or fields["_backward_hooks"] or fields["_backward_pre_hooks"]
                or _global_forward_hooks or _global_forward_pre_hooks
                or _global_backward_hooks or _global_backward_pre_hooks
                or global_var._in_to_static_mode_
            )  # fmt: skip
        except KeyError:
            raise AttributeError(f"{type(self).__name__} was called before Module.__init__()") from None
        if indirect:
            return _call_with_hooks(self, args, kwargs)
        return self.forward(*args, **kwargs)

    __call__ = _wrapped_call_impl = _call_impl

    def compile(self, *args: Any, **kwargs: Any) -> None:
        """Compiling changes speed and not results, so the module goes on running eagerly."""

    def register_forward_pre_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        flag = self._forward_pre_hooks_with_kwargs, with_kwargs
        return add_hook(self._forward_pre_hooks, hook, flag, prepend=prepend)

    def register_forward_hook(
        self, hook: Hook, *, prepend: bool = False, with_kwargs: bool = False, always_call: bool = False
    ) -> RemovableHandle:
        flags = (self._forward_hooks_with_kwargs, with_kwargs), (self._forward_hooks_always_called, always_call)
        return add_hook(self._forward_hooks, hook, *flags, prepend=prepend)

    def register_full_backward_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return add_hook(self._backward_pre_hooks, hook, prepend=prepend)

    def register_full_backward_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return _add_backward_hook(self, hook, full=True, prepend=prepend)

    def register_backward_hook(self, hook: Hook) -> RemovableHandle:
        return _add_backward_hook(self, hook, full=False, prepend=False)


def _add_backward_hook(module: HooksMixin, hook: Hook, full: bool, prepend: bool) -> RemovableHandle:
    if module._is_full_backward_hook not in (None, full):
        raise RuntimeError("a module takes register_backward_hook or register_full_backward_hook, not both")
    module._is_full_backward_hook = full
    return add_hook(module._backward_hooks, hook, prepend=prepend)
