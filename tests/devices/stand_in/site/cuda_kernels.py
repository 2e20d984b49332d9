"""Imitations of what Paddle's source says that CUDA's kernels do, where the CPU's kernels do something else."""

import itertools
import math

import paddle
from paddle import _C_ops
from paddle.nn.attention import sdpa as backends
from paddle.nn.functional import sdpa


def _on_cards(imitation):
    usual = getattr(_C_ops, imitation.__name__)

    def kernel(x, *args):
        is_on_card = isinstance(x, paddle.Tensor) and x.place.is_custom_place()
        return imitation(usual, x, *args) if is_on_card else usual(x, *args)

    setattr(_C_ops, imitation.__name__, kernel)


def _zero_below(result, x, least):
    return _C_ops.multiply(result, _C_ops.cast(_C_ops.logical_not(x.detach() < least), result.dtype))


def _shifted(x, axis):
    return x - _C_ops.amax(x.detach(), [axis], True)


@_on_cards
def exp(usual, x):
    return _zero_below(usual(x), x, -87.0) if x.dtype == paddle.float32 else usual(x)


@_on_cards
def softmax(usual, x, axis):
    return _C_ops.exp(_C_ops.log_softmax(x, axis)) if x.shape and all(x.shape) else usual(x, axis)


@_on_cards
def log_softmax(usual, x, axis):
    if not (x.shape and all(x.shape)):
        return usual(x, axis)
    return _shifted(x, axis) - _C_ops.log(_C_ops.sum(_C_ops.exp(_shifted(x, axis)), [axis], None, True))


@_on_cards
def max(usual, x, *args):
    """The reduction starts at the lowest finite value."""
    result = usual(x, *args)
    return _C_ops.clip(result, paddle.finfo(x.dtype).min, math.inf) if x.dtype == paddle.float32 else result


@_on_cards
def layer_norm(usual, x, weight, bias, eps, axis):
    """The variance is the mean square less the squared mean."""
    axes = list(range(axis, x.ndim))
    mean, square = _C_ops.mean(x, axes, True), _C_ops.mean(x * x, axes, True)
    result = (x - mean) * _C_ops.rsqrt(_C_ops.relu(square - mean * mean) + eps)
    result = result if weight is None else result * weight.reshape(x.shape[axis:])
    return result if bias is None else result + bias.reshape(x.shape[axis:])


@_on_cards
def batch_norm(usual, x, mean, variance, weight, bias, is_test, momentum, eps, layout, use_global, *rest):
    """cuDNN's running variance is the unbiased one."""
    before, count = _C_ops.assign(variance), math.prod(x.shape) // variance.shape[0]
    results = usual(x, mean, variance, weight, bias, is_test, momentum, eps, layout, use_global, *rest)
    if not (is_test or use_global) and count > 1:
        unbiased = variance.detach() + (variance.detach() - before.detach() * momentum) / (count - 1)
        variance.detach().copy_(unbiased, False)  # as the kernel's own write, it is no new version to autograd
    return results


@_on_cards
def rnn(usual, x, state, weights, *rest):
    """In inference, it moves weights that do not lie side by side."""
    gaps = (
        after.data_ptr() - each.data_ptr() - each.size * each.itemsize for each, after in itertools.pairwise(weights)
    )
    if rest[-1] and any(gaps):
        for each in weights:
            each.get_tensor()._share_data_with(_C_ops.assign(each).get_tensor())
    return usual(x, state, weights, *rest)


@_on_cards
def flash_attn(usual, query, key, value, seed, mask, dropout, is_causal, *rest):
    assert query.itemsize == 2
    assert mask is None or (mask.dtype == query.dtype and not is_causal)
    assert mask is None or [mask.shape[0], *mask.shape[2:]] == [query.shape[0], query.shape[1], key.shape[1]]
    q, k, v = (_C_ops.transpose(_C_ops.cast(each, paddle.float32), [0, 2, 1, 3]) for each in (query, key, value))
    scores = _C_ops.matmul(q, k, False, True) / math.sqrt(q.shape[-1])
    if is_causal:  # the last query sees the last key
        mask = _C_ops.triu(_C_ops.full(scores.shape[2:], -math.inf, q.dtype, q.place), 1 + k.shape[2] - q.shape[2])
    weights = _C_ops.softmax(scores if mask is None else scores + _C_ops.cast(mask, q.dtype), -1)
    output = _C_ops.matmul(paddle.nn.functional.dropout(weights, dropout), v, False, False)
    return _C_ops.cast(_C_ops.transpose(output, [0, 2, 1, 3]), query.dtype), None, None, None


backends._backend_enabled[backends.SDPBackend.FLASH_ATTENTION] = True
sdpa.check_flash_attention_hardware_support = lambda card: True
paddle.device.is_bf16_supported = lambda including_emulation=True: True
