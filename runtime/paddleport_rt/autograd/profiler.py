"""The older home of the profiler."""

from ..compiler import set_stance as emit_nvtx  # a context that does nothing: the ranges only label a profile
from ..profiler import profile, record_function

__all__ = ["emit_nvtx", "profile", "record_function"]
