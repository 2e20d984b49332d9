"""Each helper layer gives the same under `to_static`."""

import copy

import numpy as np
import paddle
import paddleport_helpers as helpers

ROWS, SIGNAL, IMAGE = [5, 4], [3, 4, 4], [3, 4, 6, 7]
for layer, shape in [
    (helpers.Linear(4, 3), ROWS),
    (helpers.Conv1d(4, 2, 3, padding="same"), SIGNAL),
    (helpers.Conv2d(4, 2, 3, padding=1, padding_mode="reflect"), IMAGE),
    (helpers.ConvTranspose2d(4, 2, 3, 2), IMAGE),
    (helpers.BatchNorm2d(4), IMAGE),
    (helpers.InstanceNorm2d(4), IMAGE),
    (helpers.GroupNorm(2, 4, affine=False), IMAGE),
    (helpers.RMSNorm(4), ROWS),
    (helpers.PReLU(4), IMAGE),
    (helpers.ReLU(inplace=True), ROWS),
    (helpers.LogSoftmax(1), ROWS),
    (helpers.Upsample(scale_factor=2, mode="bilinear"), IMAGE),
    (helpers.LSTM(4, 3, 2, batch_first=True), SIGNAL),
    (helpers.GRUCell(4, 3), ROWS),
    (helpers.TransformerEncoderLayer(4, 2, 8, dropout=0.0), SIGNAL),
]:
    print(type(layer).__name__)
    static = paddle.jit.to_static(copy.deepcopy(layer), full_graph=True)
    for mode in ("train", "eval"):
        x, outputs = paddle.randn(shape), []
        for each in (layer, static):
            getattr(each, mode)()
            output = each(x.clone())
            outputs.append((output[0] if isinstance(output, tuple) else output).numpy())
        np.testing.assert_allclose(*outputs, atol=1e-5)
