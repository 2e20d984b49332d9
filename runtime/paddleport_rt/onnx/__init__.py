"""`torch.onnx`."""

from __future__ import annotations

from typing import Any

from .._core.submodules import lazy_submodules

__all__ = ["export", "is_in_onnx_export"]
__getattr__ = lazy_submodules(__name__)

_exporting = False


def is_in_onnx_export() -> bool:
    return _exporting


def export(
    model: Any,
    args: Any = (),
    f: Any = None,
    *,
    kwargs: dict[str, Any] | None = None,
    input_names: Any = None,
    output_names: Any = None,
    opset_version: int | None = None,
    dynamic_axes: dict[str, Any] | None = None,
    **options: Any,
) -> None:
    """Through a Paddle program and paddle2onnx. The file is written only if it gives the eager model's answers."""
    from ._exporting import export_checked

    global _exporting
    _exporting = True
    try:
        names = list(input_names or ()), list(output_names or ())
        export_checked(model, args, kwargs or {}, f, *names, opset_version, dynamic_axes or {}, options)
    finally:
        _exporting = False
