"""The functions of `torch.nn.functional` that Paddle lacks, or computes in another way."""

from typing import Any

import paddle
import paddle.nn.functional as F

from .tensors import broadcast_tensors, norm


def _cropped(input: Any, amounts: list[int]) -> Any:
    for axis, before, after in zip(range(-1, -input.ndim - 1, -1), amounts[::2], amounts[1::2]):
        if before < 0 or after < 0:
            kept = slice(-before if before < 0 else None, after if after < 0 else None)
            input = input[(..., kept, *[slice(None)] * (-axis - 1))]
    return input


def pad(input: Any, pad: Any, mode: str = "constant", value: float | None = None) -> Any:
    """From the last dimension on. A negative amount crops."""
    amounts = [int(each) for each in pad]
    wide, value = (input.astype("int32"), bool(value)) if input.dtype == paddle.bool else (input, value)
    wide = _cropped(wide, amounts) if mode == "circular" else wide
    padded = paddle.compat.nn.functional.pad(wide, [each * (each > 0) for each in amounts], mode, float(value or 0))
    return (padded if mode == "circular" else _cropped(padded, amounts)).astype(input.dtype)


def interpolate(
    input: Any,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
) -> Any:
    """Paddle's kernels take other points for a size of 1, and its nearest needs two dimensions or more."""
    count = input.ndim - 2
    scales = scale_factor if isinstance(scale_factor, (list, tuple)) else [scale_factor] * count
    sizes = size if isinstance(size, (list, tuple)) else [size] * count
    sizes = [int(old * scale if new is None else new) for old, scale, new in zip(input.shape[2:], scales, sizes)]
    if recompute_scale_factor:
        size, scale_factor, scales = sizes, None, [None] * count
    if mode == "area":
        return getattr(F, f"adaptive_avg_pool{count}d")(input, sizes[0] if count == 1 else sizes)
    if not input.is_floating_point() and not mode.startswith("nearest"):
        raise NotImplementedError("Paddle interpolates only floating tensors; cast it first")
    if mode == "bicubic":
        return F.interpolate(input, size, scale_factor, mode, bool(align_corners))
    for axis, (old, new, scale) in enumerate(zip(input.shape[2:], sizes, scales), 2):
        places, step = paddle.arange(new, dtype="float32", device=input.place), 1 / scale if scale else old / new
        if mode.startswith("nearest"):
            nearest = ((places + 0.5 * (mode == "nearest-exact")) * step).astype("int64").clip(max=old - 1)
            input = input.index_select(nearest, axis)
            continue
        places = places.astype(input.dtype)
        source = places * ((old - 1) / (new - 1 or 1)) if align_corners else ((places + 0.5) * step - 0.5).clip(0)
        low = source.astype("int64").clip(max=old - 1)
        share = (source - low.astype(source.dtype)).reshape([-1] + [1] * (input.ndim - axis - 1))
        input = (
            input.index_select(low, axis) * (1 - share) + input.index_select((low + 1).clip(max=old - 1), axis) * share
        )
    return input


def prelu(input: Any, weight: Any) -> Any:
    """Paddle's crashes where only one of the two needs a gradient."""
    slopes = weight.reshape([-1] + [1] * (input.ndim - 2) if input.ndim else [])
    return paddle.where(input > 0, input, input * slopes)


def one_hot(input: Any, num_classes: int = -1) -> Any:
    return F.one_hot(input, int(input.max()) + 1 if num_classes == -1 else num_classes).astype("int64")


def normalize(input: Any, p: float = 2.0, dim: Any = 1, eps: float = 1e-12) -> Any:
    return input / norm(input, p, dim, keepdim=True).clip(eps)


def cosine_similarity(x1: Any, x2: Any, dim: int = 1, eps: float = 1e-8) -> Any:
    """Each norm is at least `eps`, and has the gradient that it would have without that bound."""
    units = []
    for each in broadcast_tensors(x1, x2):
        length = norm(each, 2, dim, keepdim=True)
        units.append(each / (length + (length.clip(eps) - length).detach()))
    return (units[0] * units[1]).sum(dim)


def threshold(input: Any, threshold: float, value: float) -> Any:
    return input.masked_fill(input <= threshold, value)


def dropout1d(input: Any, p: float = 0.5, training: bool = True) -> Any:
    return F.dropout2d(input.reshape([-1, *input.shape[-2:], 1]), p, training).reshape(input.shape)


def rms_norm(input: Any, normalized_shape: Any, weight: Any = None, eps: float | None = None) -> Any:
    mean_square = input.square().mean(list(range(-len(normalized_shape), 0)), keepdim=True)
    output = input * paddle.rsqrt(mean_square + (paddle.finfo(input.dtype).eps if eps is None else eps))
    return output if weight is None else output * weight
