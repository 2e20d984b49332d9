"""`torch.backends.mha`."""

import functools

from ._switches import switches

__all__ = ["get_fastpath_enabled", "set_fastpath_enabled"]

_fast_path = switches("mha", {}, enabled=True)
get_fastpath_enabled = functools.partial(getattr, _fast_path, "enabled")
set_fastpath_enabled = functools.partial(setattr, _fast_path, "enabled")
