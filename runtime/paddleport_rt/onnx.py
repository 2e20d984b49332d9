"""The part of `torch.onnx` that models use so that they can be exported. Exporting itself is not supported."""

from .compiler import is_compiling as is_in_onnx_export

__all__ = ["is_in_onnx_export"]
