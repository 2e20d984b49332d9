"""`torch._inductor`: settings of a compiler that never runs."""

from .compiler import CompilerOptions

__all__ = ["config"]

config = CompilerOptions()
