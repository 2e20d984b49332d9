"""Checks of layers, losses and optimizers, and of a few training steps."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .. import _functions as ops
from .. import autograd, nn, optim
from .._core.dtypes import Tensor
from ..nn import functional as F
from .data import Check, Data

_IMAGES = 4, 4, 9, 8


def _layer(make: Callable[[], nn.Module], *shape: int) -> Check:
    """In training and then in evaluation, which uses the statistics that training left."""

    def check(data: Data) -> list[Any]:
        layer, x = data.layer(make()), data(*shape)
        trained = layer(x)
        with paddle.no_grad():
            return [trained, layer.eval()(x)]

    return check


def _attention(**options: Any) -> Check:
    return lambda data: F.scaled_dot_product_attention(*(data(2, 2, 160, 32) for _ in range(3)), **options)


def _masked_attention(data: Data) -> Tensor:
    mask = data.mask(2, 1, 160, 160) & data.mask(2, 1, 160, 1)  # some queries see no key
    return _attention(attn_mask=mask)(data)


def _packed(data: Data) -> Tensor:
    packed = nn.utils.rnn.pack_padded_sequence(data(5, 3, 4), [2, 5, 3], enforce_sorted=False)
    return data.layer(nn.LSTM(4, 6, bidirectional=True))(packed)[0].data


def _gradient_penalty(data: Data) -> Tensor:
    critic = data.layer(nn.Sequential(nn.Conv2d(4, 2, 3), nn.Tanh(), nn.Flatten(), nn.Linear(84, 1, bias=False)))
    return autograd.grad(ops.sum(critic(x := data(*_IMAGES))), x, create_graph=True)[0]


# These run in half precision too.
LAYERS: dict[str, Check] = {
    "Linear": _layer(lambda: nn.Linear(64, 24), 3, 5, 64),
    "Conv1d": _layer(lambda: nn.Conv1d(4, 6, 3, dilation=2), 2, 4, 12),
    "Conv2d": _layer(lambda: nn.Conv2d(4, 8, 3, 2, 1), *_IMAGES),
    "depthwise Conv2d": _layer(lambda: nn.Conv2d(4, 4, 3, padding=1, groups=4), *_IMAGES),
    "Conv3d": _layer(lambda: nn.Conv3d(2, 3, 2), 2, 2, 4, 4, 4),
    "ConvTranspose2d": _layer(lambda: nn.ConvTranspose2d(4, 2, 3, 2, 1, 1), *_IMAGES),
    "BatchNorm1d": _layer(lambda: nn.BatchNorm1d(5, momentum=1.0), 4, 5),
    "BatchNorm2d": _layer(lambda: nn.BatchNorm2d(4, momentum=1.0), 2, 4, 2, 2),
    "InstanceNorm2d": _layer(lambda: nn.InstanceNorm2d(4, affine=True), *_IMAGES),
    "GroupNorm": _layer(lambda: nn.GroupNorm(2, 4), *_IMAGES),
    "LayerNorm": _layer(lambda: nn.LayerNorm(768), 2, 3, 768),
    "RMSNorm": _layer(lambda: nn.RMSNorm(48, 1e-6), 3, 48),
    "MaxPool2d": _layer(lambda: nn.MaxPool2d(3, 2, 1), 1, 3, 9, 8),
    "AdaptiveMaxPool2d": _layer(lambda: nn.AdaptiveMaxPool2d(3), 1, 3, 9, 8),
    "AvgPool2d": _layer(lambda: nn.AvgPool2d(3, 2, 1), *_IMAGES),
    "AdaptiveAvgPool2d": _layer(lambda: nn.AdaptiveAvgPool2d((2, 3)), *_IMAGES),
    "nearest Upsample": _layer(lambda: nn.Upsample(scale_factor=2), *_IMAGES),
    "bilinear Upsample": _layer(lambda: nn.Upsample((5, 13), mode="bilinear"), *_IMAGES),
    "ReflectionPad2d": _layer(lambda: nn.ReflectionPad2d(2), *_IMAGES),
    "PixelShuffle": _layer(lambda: nn.PixelShuffle(2), *_IMAGES),
    "Unfold": _layer(lambda: nn.Unfold(3), *_IMAGES),
    "Embedding": lambda data: data.layer(nn.Embedding(10, 8, padding_idx=1))(data.index(10, 4, 6)),
    "RNN": _layer(lambda: nn.RNN(4, 6), 5, 3, 4),
    "GRU": _layer(lambda: nn.GRU(4, 6, 2, batch_first=True), 3, 5, 4),
    "LSTM": _layer(lambda: nn.LSTM(4, 6, 2, bidirectional=True), 5, 3, 4),
    "packed LSTM": _packed,
    "attention": _attention(scale=0.25),
    "causal attention": _attention(is_causal=True),
    "masked attention": _masked_attention,
    "TransformerEncoderLayer": _layer(lambda: nn.TransformerEncoderLayer(32, 2, 32, 0.0, "gelu"), 6, 2, 32),
    "cross_entropy": lambda data: F.cross_entropy(data(8, 2000), data.index(9, 8), ignore_index=1, reduction="sum"),
    "smoothed cross_entropy": lambda data: F.cross_entropy(data(2, 5, 3), data.index(5, 2, 3), label_smoothing=0.1),
    "binary_cross_entropy": lambda data: F.binary_cross_entropy_with_logits(data(9), ops.abs(data.constant(9))),
    "regression losses": lambda data: [loss(data(9), data(9) * 2) for loss in (F.mse_loss, F.l1_loss, F.huber_loss)],
}
IN_FLOAT32: dict[str, Check] = {
    "BatchNorm1d of 20000": _layer(lambda: nn.BatchNorm1d(3, momentum=1.0), 20000, 3),
    "layer_norm with a large mean": lambda data: F.layer_norm(data(3, 64) + 128, [64]),
    "grid_sample": lambda data: F.grid_sample(data(*_IMAGES), data(4, 3, 3, 2) * 1.1, align_corners=False),
    "ctc_loss": lambda data: F.ctc_loss(ops.log_softmax(data(9, 2, 5), 2), data.index(4, 2, 3) + 1, [9, 7], [3, 2]),
    "second derivatives": _gradient_penalty,
}


def _optimizing(kind: Any, **options: Any) -> Check:
    def check(data: Data) -> Tensor:
        weight = nn.Parameter(start := data.constant(4, 50))
        optimizer, start = kind([weight], lr=0.1, **options), start.clone()
        for _ in range(3):
            weight.grad = data.constant(4, 50)
            optimizer.step()
        return weight.detach() - start

    return check


def _convolutional(data: Data) -> tuple[nn.Module, Tensor]:
    stem = nn.Conv2d(4, 8, 3, bias=False), nn.BatchNorm2d(8), nn.ReLU(inplace=True), nn.MaxPool2d(2)
    return nn.Sequential(*stem, nn.Flatten(), nn.Linear(72, 5)), data.constant(*_IMAGES)


def _transformer(data: Data) -> tuple[nn.Module, Tensor]:
    block = nn.TransformerEncoderLayer(16, 2, 32, 0.0, "gelu", batch_first=True, norm_first=True)
    return nn.Sequential(nn.Embedding(20, 16), block, nn.Flatten(), nn.Linear(128, 5)), data.index(20, 4, 8)


def _training(make: Callable[[Data], tuple[nn.Module, Tensor]]) -> Check:
    def check(data: Data) -> list[Tensor]:
        model, inputs = make(data)
        optimizer = optim.SGD(data.layer(model).parameters(), 0.1, momentum=0.9)
        labels, losses = data.index(5, 4), []
        for _ in range(3):
            optimizer.zero_grad()
            (loss := F.cross_entropy(model(inputs), labels)).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            losses.append(loss.detach())
        return [*losses, *(each.detach() for each in model.parameters())]

    return check


TRAINING: dict[str, Check] = {
    **{each.__name__: _optimizing(each) for each in (optim.Adagrad, optim.Adadelta, optim.RMSprop, optim.AdamW)},
    "SGD": _optimizing(optim.SGD, momentum=0.9, nesterov=True, weight_decay=0.1),
    "Adam": _optimizing(optim.Adam, amsgrad=True, weight_decay=0.1),
    "a convolutional network": _training(_convolutional),
    "a transformer": _training(_transformer),
}
