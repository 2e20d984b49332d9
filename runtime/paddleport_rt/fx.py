"""The part of `torch.fx` that models use so that they can be traced. Tracing itself is not supported."""

from .compiler import unchanged as wrap

__all__ = ["Proxy", "wrap"]


class Proxy:
    """For `isinstance` checks; no value is one."""
