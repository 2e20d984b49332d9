"""torch checks neither dtypes nor indices where there is nothing to compute."""

import torch

x, far = torch.arange(12.0).reshape(3, 4), torch.tensor([9])


def outcome(call):
    try:
        return call()
    except (RuntimeError, IndexError) as error:
        return type(error).__name__


def product(shapes, dtypes, gradients):
    left, right = (
        torch.ones(shape, dtype=dtype, requires_grad=gradients and dtype.is_floating_point)
        for shape, dtype in zip(shapes, dtypes)
    )
    return outcome(lambda: left @ right)


def assigned(tensor, index):
    tensor[index] = 1.0
    return tensor


SHAPES = [
    *(((0, 4), (4, 3)), ((3, 0), (0, 2)), ((0, 4), (2, 4, 3)), ((3, 0), (2, 0, 3)), ((3, 4), (0, 4, 2))),
    *(((2, 0, 4), (4, 3)), ((4,), (0, 4, 2)), ((2, 0, 4), (2, 4, 3)), ((2, 3, 0), (2, 0, 3)), ((1, 3, 0), (2, 0, 3))),
    *(((2, 3, 0), (1, 0, 3)), ((3, 0), (2, 2, 0, 3)), ((2, 3, 4), (2, 4, 3))),
]
DTYPES = [(torch.long, torch.float), (torch.float, torch.long), (torch.float, torch.double)]
CALLS = [
    lambda: torch.bmm(torch.ones(2, 3, 0).long(), torch.ones(2, 0, 3)),
    lambda: torch.baddbmm(torch.ones(1), torch.ones(2, 3, 0).long(), torch.ones(2, 0, 3)),
    lambda: x[:0, [9]],
    lambda: x[[9], :0],
    lambda: x[:0, -far],
    lambda: x[:0, 9],
    lambda: x[:0][[9]],
    lambda: x[[], [9]],
    lambda: torch.zeros(0, 0)[:, [1]],
    lambda: torch.zeros(2, 0, 3)[[9], :, [9]],
    lambda: torch.zeros(2, 0, 0)[[9], :, [0]],
    lambda: assigned(x.clone(), (slice(0), [9])),
    lambda: assigned(torch.zeros(0, 4), [9]),
    lambda: torch.zeros(4, 0).index_put_((far,), torch.tensor(1.0), accumulate=True),
    lambda: torch.zeros(0, 4).index_fill_(1, far, 1.0),
    lambda: torch.zeros(0, 4).index_fill_(0, far, 1.0),
    lambda: torch.zeros(0, 4).index_select(1, far),
    lambda: torch.zeros(4, 0).index_select(0, far),
    lambda: torch.zeros(0, 4).index_add(1, far, torch.zeros(0, 1)),
    lambda: torch.zeros(0, 4).index_copy(1, far, torch.zeros(0, 1)),
    lambda: torch.zeros(0, 4).index_copy(0, far, torch.zeros(1, 4)),
    lambda: torch.zeros(0, 4).index_reduce(1, far, torch.zeros(0, 1), "prod"),
]
result = {
    "products": [product(shapes, dtypes, each) for shapes in SHAPES for dtypes in DTYPES for each in (False, True)],
    "calls": [outcome(call) for call in CALLS],
}
