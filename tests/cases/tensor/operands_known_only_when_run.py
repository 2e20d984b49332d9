import operator

import numpy as np
import torch


def apply(name, left, right):
    return getattr(operator, name)(left, right)


counts, mask = torch.arange(1, 4), torch.tensor([True, False])
doubles = torch.tensor([1e-20, 0.0, 8.0, float("nan")], dtype=torch.float64)
omega, tiny = doubles[2], torch.tensor([0.0, 1e-20, 3e-20, 3e-20])
weight = torch.ones(3, 3, requires_grad=True)
(torch.ones(0, 3) @ weight).sum().backward()
roots = torch.tensor([0.5 + 0.5j, 0.2 - 0.7j], requires_grad=True)
(apply("pow", roots, 2) + apply("pow", 2, roots)).imag.sum().backward()

result = {
    "numpy": [apply(name, counts, np.float32(1.5)) for name in ("add", "mul", "lt", "eq", "floordiv", "mod")],
    "numpy on the left": apply("sub", np.float32(0.5), counts),
    "mask": [apply("mul", mask, np.int64(3)), apply("and_", 1, mask)],
    "huge": [apply(name, counts, -7046029254386353131) for name in ("add", "sub", "mul", "xor", "mod")],
    "beyond int32": [apply(name, counts.int(), 2654435761) for name in ("add", "mul")],
    "half": apply("mul", torch.tensor([0.0, 1e-3]).half(), -1e6),
    "huge compared": apply("eq", counts + 2**62, 2**62 + 1),
    "root": f"{apply('pow', omega, 1 / 3).item():.13f}",
    "integer power": [apply("pow", 3, counts + 35), apply("pow", counts + 10**9, 2)],
    "0-d": [apply("floordiv", counts.sum(), 4), apply("floordiv", counts.int(), counts[1]), apply("truediv", 1j, omega)],
    "tiny": [apply(name, x, y) for name in ("eq", "ne") for x in (doubles, doubles.float()) for y in (0, x * 2)],
    "tiny apart": [tiny.unique(), tiny.unique_consecutive(), torch.isin(tiny, tiny[:1]), tiny.mode().values * 1e20],
    "epsilon": apply("eq", doubles[1] + 1 + 3e-16, 1),
    "complex gradient": roots.grad,
    "no rows": weight.grad,
    "dtype in an f-string": [f"{tiny.dtype}"[6:], f"{counts.dtype}" == "torch.int64"],
    "size from numpy": torch.arange(6.0).view(np.int64(3), -1),
}
