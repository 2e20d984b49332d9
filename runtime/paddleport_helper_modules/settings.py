"""torch's switches for precision, speed and reproducibility."""

from typing import Any

import paddle


def autocast(device_type: str, dtype: Any = None, enabled: bool = True) -> Any:
    if enabled and device_type == "cpu":
        raise NotImplementedError("Paddle's auto_cast casts nothing on a CPU; convert without --native to use it there")
    return paddle.amp.auto_cast(enabled, dtype=dtype or "float16")


class _Cudnn:
    benchmark = deterministic = False

    def __setattr__(self, name: str, value: bool) -> None:
        super().__setattr__(name, value)
        if paddle.is_compiled_with_cuda():
            flag = {"benchmark": "FLAGS_cudnn_exhaustive_search", "deterministic": "FLAGS_cudnn_deterministic"}[name]
            paddle.set_flags({flag: bool(value)})


cudnn = _Cudnn()


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Paddle has no list of the operations that stay random, so it never warns or stops."""
    if paddle.is_compiled_with_cuda():
        paddle.set_flags({"FLAGS_cudnn_deterministic": bool(mode), "FLAGS_embedding_deterministic": int(mode)})


def uncompiled(model: Any) -> Any:
    """For `torch.jit.script` and its marks, which change only speed. Paddle's compiler is `paddle.jit.to_static`."""
    return model


def is_scripting() -> bool:
    """Nothing here runs as TorchScript, or under torch's tracer."""
    return False
