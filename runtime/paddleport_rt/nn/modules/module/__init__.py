"""`Module`, built up one concern to a file: layer, members, tree, hooks, state, conversion."""

from .conversion import ConversionMixin
from .hooks import (
    HooksMixin,
    _global_backward_hooks,
    _global_backward_pre_hooks,
    _global_forward_hooks,
    _global_forward_pre_hooks,
    register_module_backward_hook,
    register_module_forward_hook,
    register_module_forward_pre_hook,
    register_module_full_backward_hook,
    register_module_full_backward_pre_hook,
)
from .members import (
    register_module_buffer_registration_hook,
    register_module_module_registration_hook,
    register_module_parameter_registration_hook,
)
from .state import _EXTRA_STATE_KEY_SUFFIX, StateMixin, _IncompatibleKeys
from .tree import _addindent

__all__ = [
    "_EXTRA_STATE_KEY_SUFFIX", "Module", "_IncompatibleKeys", "_addindent", "_global_backward_hooks",
    "_global_backward_pre_hooks", "_global_forward_hooks", "_global_forward_pre_hooks", "register_module_backward_hook",
    "register_module_buffer_registration_hook", "register_module_forward_hook", "register_module_forward_pre_hook",
    "register_module_full_backward_hook", "register_module_full_backward_pre_hook",
    "register_module_module_registration_hook", "register_module_parameter_registration_hook",
]  # fmt: skip


class Module(HooksMixin, StateMixin, ConversionMixin):
    """A `paddle.nn.Layer` that follows the protocol of `torch.nn.Module`."""
