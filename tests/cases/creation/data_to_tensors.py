"""Tensors from Python data and NumPy: inferred dtypes, shared memory and errors."""

import array

import numpy as np
import torch


def outcome(make):
    try:
        return make()
    except (RuntimeError, TypeError, ValueError) as error:
        return type(error).__name__


DATA = [1, 2.5, True, 1j, [], [[], []], [True, 2], [1, 2.5], (1, 2j), range(3), [range(2), (3, 4)], 2**63 - 1, [2**63]]
DATA += [np.float64(1), np.uint8(3), np.bool_(True), [np.float64(1), 2.0], [np.float16(1), 2.0], [np.int32(1), 2]]
DATA += [np.arange(6).reshape(2, 3).T, np.arange(3.0)[::2], np.array(2.5), np.zeros((0, 2), "float16")]
DATA += [[np.ones(2, "float32"), np.zeros(2, "float32")], [np.ones(2), [1, 2]], [[np.ones(1, "uint8")]], torch.Size([2, 3])]
DATA += [[torch.tensor(1), torch.tensor(2.5)], [torch.tensor([1]), torch.tensor([2])], [torch.ones(2), torch.ones(2)]]
DATA += [[[1], [2, 3]], [[1], 2], [1, [2]], None, [None], np.array(["a"]), [0.1, float("inf"), float("nan")]]
result = {"inferred": [outcome(lambda: torch.tensor(data)) for data in DATA]}
result["as_tensor"] = [outcome(lambda: torch.as_tensor(data)) for data in DATA]
for number, dtype in enumerate([torch.bool, torch.uint8, torch.int64, torch.bfloat16, torch.float64, torch.complex64]):
    given = [[0, 1, -1], [1.7, 0.1], 300, [True], np.array([1.5, 2.0]), np.array([7], "uint16"), torch.tensor([2.5])]
    result[f"dtype {number}"] = [outcome(lambda: torch.tensor(data, dtype=dtype)) for data in given]

values = np.zeros((2, 3), "float32")
shared = [torch.from_numpy(values), torch.from_numpy(values.T), torch.from_numpy(values[:, 1:]), torch.as_tensor(values)]
shared += [torch.asarray(values), torch.from_numpy(values[None, 1])]
copies = [torch.tensor(values), torch.as_tensor(values, dtype=torch.float64), torch.asarray(values, copy=True)]
copies += [torch.tensor(shared[0]), shared[0].new_tensor(values)]
values[1, 1] = 5
shared[1][2, 0] = 7
shared[0].add_(1)
buffer = array.array("i", [1, 2, 3])
window = torch.frombuffer(buffer, dtype=torch.int32, offset=4)
window[0] = 9
result["memory"] = [shared, copies, values.tolist(), window, list(buffer), torch.as_tensor(window) is window]
result["from a temporary"] = [torch.from_numpy(np.arange(5.0) * n) for n in range(3)]
result["reversed"] = outcome(lambda: torch.from_numpy(values[::-1]))

weight = torch.ones(2, requires_grad=True)
torch.as_tensor(weight, dtype=torch.float64).sum().backward()
result["gradients"] = [weight.grad, torch.tensor(weight).requires_grad, torch.tensor([1.0], requires_grad=True).is_leaf]
result["new"] = [weight.new(2, 3).shape, weight.new([2, 3]), weight.new(), weight.new(weight.shape).shape]
