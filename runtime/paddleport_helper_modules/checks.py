"""What a project's own tests use."""

from typing import Any

import numpy as np
import paddle


def gradcheck(func: Any, inputs: Any, eps: float = 1e-6, atol: float = 1e-5, rtol: float = 1e-3) -> bool:
    """Compares each derivative of real tensors with a central difference."""
    given = (inputs,) if paddle.is_tensor(inputs) else tuple(inputs)

    def outputs() -> Any:
        found = func(*given)
        every = found if isinstance(found, (tuple, list)) else [found]
        return paddle.concat([each.flatten() for each in every if each.is_floating_point()])

    def moved(values: Any, place: Any, step: float) -> Any:
        old = values[place].clone()
        values[place] = old + step
        found, values[place] = outputs().numpy(), old
        return found

    for tensor in (each for each in given if paddle.is_tensor(each) and not each.stop_gradient):
        values = tensor.detach().unsqueeze(0)
        rises = [moved(values, place, eps) - moved(values, place, -eps) for place in np.ndindex(*values.shape)]
        for row, rise in enumerate(np.transpose(rises)):
            (gradient,) = paddle.grad(outputs()[row], tensor, allow_unused=True)
            if not np.allclose(0 if gradient is None else gradient.numpy().ravel(), rise / (2 * eps), rtol, atol):
                raise RuntimeError(f"the gradient of output {row} is {gradient}, and should be {rise / (2 * eps)}")
    return True


def assert_close(actual: Any, expected: Any, *, rtol: float | None = None, atol: float | None = None) -> None:
    """For tensors and numbers. Without tolerances it takes torch's for the dtype."""
    found, wanted = np.asarray(actual), np.asarray(expected)
    if (found.shape, found.dtype) != (wanted.shape, wanted.dtype):
        raise AssertionError(f"{found.dtype}{list(found.shape)} is not {wanted.dtype}{list(wanted.shape)}")
    usual = {"float16": (1e-3, 1e-5), "float32": (1.3e-6, 1e-5), "complex64": (1.3e-6, 1e-5)}
    exact = (1e-7, 1e-7) if wanted.dtype.kind in "fc" else (0, 0)
    tolerances = usual.get(wanted.dtype.name, exact) if rtol is None or atol is None else (rtol, atol)
    np.testing.assert_allclose(found, wanted, *tolerances, equal_nan=False)
