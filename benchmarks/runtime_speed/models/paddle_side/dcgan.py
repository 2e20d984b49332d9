"""A DCGAN: one step of the discriminator and one of the generator."""

import paddle
import paddle.nn.functional as F
from paddle import nn


def up(inputs, outputs, stride, padding):
    return [nn.Conv2DTranspose(inputs, outputs, 4, stride, padding), nn.BatchNorm2D(outputs), nn.ReLU()]


def down(inputs, outputs):
    return [nn.Conv2D(inputs, outputs, 4, 2, 1), nn.BatchNorm2D(outputs), nn.LeakyReLU(0.2)]


def train():
    last = nn.Conv2DTranspose(32, 3, 4, 2, 1), nn.Tanh()
    generator = nn.Sequential(*up(100, 128, 1, 0), *up(128, 64, 2, 1), *up(64, 32, 2, 1), *last)
    critic = nn.Sequential(*down(3, 32), *down(32, 64), *down(64, 128), nn.Conv2D(128, 1, 4), nn.Flatten())
    for_generator = paddle.optimizer.Adam(2e-4, parameters=generator.parameters())
    for_critic = paddle.optimizer.Adam(2e-4, parameters=critic.parameters())
    images, real, fake = paddle.randn([32, 3, 32, 32]), paddle.ones([32, 1]), paddle.zeros([32, 1])

    def step():
        drawn = generator(paddle.randn([32, 100, 1, 1]))
        for_critic.clear_grad(set_to_zero=False)
        F.binary_cross_entropy_with_logits(critic(images), real).backward()
        F.binary_cross_entropy_with_logits(critic(drawn.detach()), fake).backward()
        for_critic.step()
        for_generator.clear_grad(set_to_zero=False)
        F.binary_cross_entropy_with_logits(critic(drawn), real).backward()
        for_generator.step()

    return step
