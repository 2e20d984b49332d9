"""What autocast does on an accelerator beyond what it does on the CPU, which the decorators of `autocast.py` cover.

Only a call that the program makes is cast: `mean` may be built on `sum`, and yet keeps its dtype. So an operation
that torch builds on a listed one is listed itself.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import paddle

from . import places
from .autocast import call_cast, is_eligible, state
from .kernels import tensors_in

Function = TypeVar("Function", bound=Callable[..., Any])

_IN_FLOAT32 = """
    acos asin cosh erfinv exp expm1 log log10 log1p log2 pow reciprocal rsqrt sinh square tan softplus
    layer_norm native_layer_norm rms_norm group_norm local_response_norm normalize renorm
    cosine_similarity dist pdist pairwise_distance logsumexp frobenius_norm nuclear_norm
    interpolate upsample upsample_bilinear upsample_nearest
    gaussian_nll_loss multilabel_soft_margin_loss triplet_margin_with_distance_loss
    __pow__ __rpow__ __rtruediv__
"""
# These have a `dtype` parameter, and are left alone where it is given.
_IN_FLOAT32_BY_DEFAULT = """
    sum prod cumsum cumprod softmax log_softmax softmin gumbel_softmax norm vector_norm matrix_norm
"""
_IN_LOWER_PRECISION = "addmv addr mv conv_tbc"
_IN_WIDEST_DTYPE = "bilinear cross dot vdot grid_sample index_put scatter_add trace"
CASTS = {
    **dict.fromkeys(_IN_FLOAT32.split(), "float32"),
    **dict.fromkeys(_IN_FLOAT32_BY_DEFAULT.split(), "float32 by default"),
    **dict.fromkeys(_IN_LOWER_PRECISION.split(), "lower"),
    **dict.fromkeys(_IN_WIDEST_DTYPE.split(), "widest"),
}


def _is_exempt(name: str, args: Any, kwargs: dict[str, Any]) -> bool:
    given = (*args, *kwargs.values())
    if name == "interpolate":  # which is a pool in this mode
        return any(type(each) is str and each == "area" for each in given)
    return CASTS[name] == "float32 by default" and any(isinstance(each, paddle.dtype) for each in given)


def cast_on_cuda(name: str, function: Function) -> Function:
    """The operation of this name, obeying autocast on an accelerator."""
    if places.ONLY_CPU or (rule := CASTS.get(name)) is None:
        return function

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if "cuda" not in state.enabled or places.state.place is not None or _is_exempt(name, args, kwargs):
            return function(*args, **kwargs)
        dtypes = {tensor.dtype for tensor in tensors_in((args, kwargs)) if is_eligible(tensor, {"cuda"})}
        if not dtypes:
            return function(*args, **kwargs)
        is_lower = rule == "lower" or (rule == "widest" and dtypes == {state.dtypes["cuda"]})
        return call_cast(function, None if is_lower else paddle.float32, args, kwargs)

    return call  # type: ignore[return-value]
