import numpy as np
import torch


def outcome(actual, expected, **options):
    try:
        torch.testing.assert_close(actual, expected, **options)
    except (AssertionError, TypeError, ValueError) as error:
        return type(error).__name__
    return "close"


x, large, nan = torch.tensor([1.0, 2]), torch.tensor([2**53]), torch.tensor(float("nan"))
result = [
    [outcome(x, x + 1e-6), outcome(x, x + 1e-3), outcome(x, x + 1e-3, rtol=0, atol=1e-2), outcome(x, x, rtol=0)],
    [outcome(x, x.double()), outcome(x, x.double(), check_dtype=False), outcome(x, x[None]), outcome(x, 1.0)],
    [outcome(nan, nan), outcome(nan, nan, equal_nan=True), outcome(large, torch.tensor([2**53 + 1]))],
    [outcome([x, {"a": 1.0}], (x, {"a": 1.0})), outcome([x], [x, x]), outcome({"a": x}, {"b": x})],
    [outcome(np.ones(2), np.ones(2)), outcome(x.bfloat16(), (x + 0.01).bfloat16()), outcome(x > 1, x > 0)],
    [outcome(1, 1.0), outcome(None, None), outcome(x[:0], x[:0])],
]
