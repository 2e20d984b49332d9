"""Greedy generation from a Llama with grouped heads and a cache. Paddle has no bfloat16 product on a CPU."""

import paddle
import paddle.nn.functional as F
from paddle import nn

WORDS, WIDTH, HEADS, SHARED_HEADS, HEAD = 8000, 576, 9, 3, 64


class RMSNorm(nn.Layer):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(paddle.ones([WIDTH]))

    def forward(self, x):
        wide = x.astype(paddle.float32)
        return self.weight * (wide * paddle.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).astype(x.dtype)


def rotated(x, cos, sin):
    return x * cos + paddle.concat((-x[..., HEAD // 2 :], x[..., : HEAD // 2]), axis=-1) * sin


def repeated(x):
    batch, length, _, _ = x.shape
    return x.unsqueeze(3).tile([1, 1, 1, HEADS // SHARED_HEADS, 1]).reshape([batch, length, HEADS, HEAD])


class Layer(nn.Layer):
    def __init__(self):
        super().__init__()
        self.norm1, self.norm2 = RMSNorm(), RMSNorm()
        self.query, self.out = (nn.Linear(WIDTH, WIDTH, bias_attr=False) for _ in range(2))
        self.key, self.value = (nn.Linear(WIDTH, SHARED_HEADS * HEAD, bias_attr=False) for _ in range(2))
        self.gate, self.up = (nn.Linear(WIDTH, 1536, bias_attr=False) for _ in range(2))
        self.down = nn.Linear(1536, WIDTH, bias_attr=False)

    def forward(self, x, cos, sin, cache):
        batch, length, _ = x.shape
        normal = self.norm1(x)
        q, k, v = (each(normal).reshape([batch, length, -1, HEAD]) for each in (self.query, self.key, self.value))
        q, k = rotated(q, cos, sin), rotated(k, cos, sin)
        if cache:
            k, v = paddle.concat([cache[0], k], axis=1), paddle.concat([cache[1], v], axis=1)
        cache[:] = k, v
        y = F.scaled_dot_product_attention(q, repeated(k), repeated(v), is_causal=length > 1)
        x = x + self.out(y.reshape([batch, length, WIDTH]))
        normal = self.norm2(x)
        return x + self.down(F.silu(self.gate(normal)) * self.up(normal))


class Llama(nn.Layer):
    def __init__(self):
        super().__init__()
        self.words, self.norm = nn.Embedding(WORDS, WIDTH), RMSNorm()
        self.layers = nn.LayerList(Layer() for _ in range(4))

    def forward(self, tokens, start, caches):
        x = self.words(tokens)
        positions = paddle.arange(start, start + tokens.shape[1]).astype("float32")
        angles = paddle.outer(positions, paddle.exp(paddle.arange(HEAD / 2) * -0.3)).tile([1, 2]).unsqueeze(1)
        cos, sin = angles.cos().astype(x.dtype), angles.sin().astype(x.dtype)
        for layer, cache in zip(self.layers, caches):
            x = layer(x, cos, sin, cache)
        return paddle.matmul(self.norm(x[:, -1]), self.words.weight, transpose_y=True)


def generation(model):
    prompt = paddle.randint(0, WORDS, (1, 16))

    @paddle.no_grad()
    def step():
        tokens, start, caches = prompt, 0, [[] for _ in model.layers]
        for _ in range(12):
            logits = model(tokens, start, caches)
            start, tokens = start + tokens.shape[1], logits.astype("float32").argmax(-1, keepdim=True)

    return step


def generate():
    return generation(Llama())
