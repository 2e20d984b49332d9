"""`torch.backends.mha`."""

import functools

from ._switches import switches

__all__ = ["get_fastpath_enabled", "set_fastpath_enabled"]

_fast_path = switches("mha", {}, enabled=True)
get_fastpath_enabled = functools.partial(getattr, _fast_path, "enabled")


def set_fastpath_enabled(value: bool) -> None:
    _fast_path.enabled = value
