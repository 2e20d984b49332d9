"""torch's switches for precision, speed and reproducibility."""

import contextlib
import enum
import warnings
from collections.abc import Iterator
from typing import Any

import paddle

cuda_version = paddle.version.cuda() if paddle.is_compiled_with_cuda() else None


def autocast(device_type: str, dtype: Any = None, enabled: bool = True) -> Any:
    if enabled and device_type == "cpu" and dtype != paddle.float32:
        raise NotImplementedError("Paddle's auto_cast casts nothing on a CPU; convert without --native to use it there")
    enabled = enabled and dtype != paddle.float32
    return paddle.amp.auto_cast(enabled, dtype=dtype if enabled and dtype else "float16")


class _Cudnn:
    benchmark = deterministic = False
    enabled = allow_tf32 = True

    def __setattr__(self, name: str, value: bool) -> None:
        super().__setattr__(name, value)
        flags = {"benchmark": "FLAGS_cudnn_exhaustive_search", "deterministic": "FLAGS_cudnn_deterministic"}
        if paddle.is_compiled_with_cuda() and name in flags:
            paddle.set_flags({flags[name]: bool(value)})
        elif paddle.is_compiled_with_cuda() and name == "allow_tf32":
            paddle.base.core.set_cudnn_switch(bool(value))


cudnn = _Cudnn()


class _Matmul:
    allow_tf32 = False

    def __setattr__(self, name: str, value: bool) -> None:
        super().__setattr__(name, value)
        if paddle.is_compiled_with_cuda() and name == "allow_tf32":
            paddle.base.core.set_cublas_switch(bool(value))


matmul = _Matmul()


def set_float32_matmul_precision(precision: str) -> None:
    matmul.allow_tf32 = precision != "highest"


def set_detect_anomaly(mode: bool) -> Any:
    """Paddle's check covers the forward pass too, where masks of -inf are ordinary, so it is only named."""
    if mode:
        warnings.warn("to find the operation that gives a NaN, set FLAGS_check_nan_inf=1", stacklevel=2)
    return contextlib.nullcontext()


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Paddle has no list of the operations that stay random, so it never warns or stops."""
    if paddle.is_compiled_with_cuda():
        paddle.set_flags({"FLAGS_cudnn_deterministic": bool(mode), "FLAGS_embedding_deterministic": int(mode)})


class SDPBackend(enum.Enum):
    MATH = 0
    FLASH_ATTENTION = 1
    EFFICIENT_ATTENTION = 2
    CUDNN_ATTENTION = 3


@contextlib.contextmanager
def sdpa_kernel(*backends: Any, **switches: Any) -> Iterator[None]:
    """They choose among torch's attention kernels, which changes only speed."""
    yield


def uncompiled(model: Any) -> Any:
    """For `torch.jit.script` and its marks, which change only speed. Paddle's compiler is `paddle.jit.to_static`."""
    return model


def is_scripting() -> bool:
    """Nothing here runs as TorchScript, or under torch's tracer."""
    return False
