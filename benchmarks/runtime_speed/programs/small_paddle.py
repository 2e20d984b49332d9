"""Ordinary operations on small tensors, as they are written in Paddle."""

import paddle
import paddle.nn.functional as F

x, y, weight = paddle.randn([8, 16]), paddle.randn([8, 16]), paddle.randn([16, 16])
rows = paddle.to_tensor([0, 3, 5])


def arithmetic(x, y):
    z = (x + y) * 0.5 - x * y / 3
    z = paddle.tanh(z @ weight) + paddle.exp(-z) ** 2
    return paddle.where(z > 0, z, y).abs().sqrt().clip(0.1, 2.0)


def views(x, y):
    z = x.reshape([x.shape[0], 4, 4]).transpose([0, 2, 1]).reshape([8, -1])
    return z.unsqueeze(0).transpose([0, 2, 1]).squeeze(0).flatten(), y.t()


def subscripts(x, y):
    z = paddle.zeros([8, 16])
    z[0] = x[1]
    z[:, 2:4] = y[:, :2]
    return z[2, 3], x[..., None], y[rows]


def reductions(x, y):
    return x.sum(), x.mean(axis=1), y.sum(0, keepdim=True), y.max(), x.argmax(1), F.softmax(x, -1), y.norm().item()


def joining(x, y):
    first, second = paddle.concat([x, y], axis=1).chunk(2, axis=1)
    return paddle.stack([first, second])


def in_place(x, y):
    z = x.clone()
    z.add_(y)
    z.scale_(0.5)
    z.add_(x)
    z.clip_(-1, 1)
    return z.zero_()


def loop(*parts):
    def run():
        for _ in range(20):
            for part in parts:
                part(x, y)

    return run


PARTS = arithmetic, views, subscripts, reductions, joining, in_place
CASES = {part.__name__: loop(part) for part in PARTS} | {"whole": loop(*PARTS)}
