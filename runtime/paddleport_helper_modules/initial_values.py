"""torch's initial values, for weights whose first dimension is the output's."""

import math
from typing import Any

import paddle
from paddle import nn


def fan(tensor: Any, mode: str) -> int:
    return int(tensor.shape[{"fan_in": 1, "fan_out": 0}[mode.lower()]] * math.prod(tensor.shape[2:]))


def fan_in_and_fan_out(tensor: Any) -> tuple[int, int]:
    return fan(tensor, "fan_in"), fan(tensor, "fan_out")


def _kaiming_std(tensor: Any, a: float, mode: str, nonlinearity: str) -> float:
    return float(nn.init.calculate_gain(nonlinearity, a) / math.sqrt(fan(tensor, mode) or 1))


def constant_(tensor: Any, val: Any) -> Any:
    """Paddle's initializers give a tensor new memory, which the base of a view does not see."""
    tensor.detach().unsqueeze(0)[...] = val
    return tensor


def zeros_(tensor: Any) -> Any:
    return constant_(tensor, 0)


def ones_(tensor: Any) -> Any:
    return constant_(tensor, 1)


def uniform_(tensor: Any, a: float = 0.0, b: float = 1.0) -> Any:
    return constant_(tensor, paddle.empty_like(tensor).uniform_(a, b))


def normal_(tensor: Any, mean: float = 0.0, std: float = 1.0) -> Any:
    return constant_(tensor, paddle.empty_like(tensor).normal_(mean, std))


def xavier_uniform_(tensor: Any, gain: float = 1.0) -> Any:
    bound = gain * math.sqrt(6 / math.fsum(fan_in_and_fan_out(tensor)))
    return uniform_(tensor, -bound, bound)


def xavier_normal_(tensor: Any, gain: float = 1.0) -> Any:
    return normal_(tensor, 0, gain * math.sqrt(2 / math.fsum(fan_in_and_fan_out(tensor))))


def kaiming_uniform_(tensor: Any, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu") -> Any:
    bound = math.sqrt(3) * _kaiming_std(tensor, a, mode, nonlinearity)
    return uniform_(tensor, -bound, bound)


def kaiming_normal_(tensor: Any, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu") -> Any:
    return normal_(tensor, 0, _kaiming_std(tensor, a, mode, nonlinearity))


def trunc_normal_(tensor: Any, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0) -> Any:
    """Values outside [a, b] are drawn again."""
    if math.erf((b - mean) / std / 2**0.5) - math.erf((a - mean) / std / 2**0.5) <= 0.6:
        nn.init.trunc_normal_(values := paddle.empty_like(tensor), mean, std, a, b)  # too few draws would land inside
        return constant_(tensor, values)
    values = paddle.empty_like(tensor).normal_(mean, std)
    while (outside := (values < a) | (values > b)).any():
        values = paddle.where(outside, paddle.empty_like(tensor).normal_(mean, std), values)
    return constant_(tensor, values)


def orthogonal_(tensor: Any, gain: float = 1) -> Any:
    drawn = paddle.empty_like(tensor).flatten(1).normal_()
    is_wide = drawn.shape[0] < drawn.shape[1]
    q, r = paddle.linalg.qr(drawn.T if is_wide else drawn)
    q = q * paddle.sign(paddle.diag(r)) * gain  # with these signs, Q is uniformly distributed
    return constant_(tensor, (q.T if is_wide else q).reshape(tensor.shape))


def _reset_uniform(count: int, *parameters: Any) -> None:
    """Within the inverse root of `count`, as most of torch's layers start."""
    bound = count**-0.5 if count else 0
    for parameter in parameters:
        if parameter is not None and 0 not in parameter.shape:
            parameter.detach().uniform_(-bound, bound)
