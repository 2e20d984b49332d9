"""A variational autoencoder of dense layers."""

import paddle
import paddle.nn.functional as F
from paddle import nn


def train():
    encoder = nn.Sequential(nn.Linear(784, 400), nn.ReLU(), nn.Linear(400, 40))
    decoder = nn.Sequential(nn.Linear(20, 400), nn.ReLU(), nn.Linear(400, 784), nn.Sigmoid())
    optimizer = paddle.optimizer.Adam(1e-4, parameters=[*encoder.parameters(), *decoder.parameters()])
    images = paddle.rand([128, 784])

    def step():
        optimizer.clear_grad(set_to_zero=False)
        mean, log_variance = encoder(images).chunk(2, axis=1)
        decoded = decoder(mean + paddle.randn(mean.shape) * paddle.exp(0.5 * log_variance))
        divergence = -0.5 * paddle.sum(1 + log_variance - mean.pow(2) - log_variance.exp())
        (F.binary_cross_entropy(decoded, images, reduction="sum") + divergence).backward()
        optimizer.step()

    return step
