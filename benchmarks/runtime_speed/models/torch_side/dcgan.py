"""A DCGAN: one step of the discriminator and one of the generator."""

import torch
import torch.nn.functional as F
from torch import nn


def up(inputs, outputs, stride, padding):
    return [nn.ConvTranspose2d(inputs, outputs, 4, stride, padding), nn.BatchNorm2d(outputs), nn.ReLU()]


def down(inputs, outputs):
    return [nn.Conv2d(inputs, outputs, 4, 2, 1), nn.BatchNorm2d(outputs), nn.LeakyReLU(0.2)]


def train():
    last = nn.ConvTranspose2d(32, 3, 4, 2, 1), nn.Tanh()
    generator = nn.Sequential(*up(100, 128, 1, 0), *up(128, 64, 2, 1), *up(64, 32, 2, 1), *last)
    critic = nn.Sequential(*down(3, 32), *down(32, 64), *down(64, 128), nn.Conv2d(128, 1, 4), nn.Flatten())
    for_generator = torch.optim.Adam(generator.parameters(), lr=2e-4)
    for_critic = torch.optim.Adam(critic.parameters(), lr=2e-4)
    images, real, fake = torch.randn(32, 3, 32, 32), torch.ones(32, 1), torch.zeros(32, 1)

    def step():
        drawn = generator(torch.randn(32, 100, 1, 1))
        for_critic.zero_grad()
        F.binary_cross_entropy_with_logits(critic(images), real).backward()
        F.binary_cross_entropy_with_logits(critic(drawn.detach()), fake).backward()
        for_critic.step()
        for_generator.zero_grad()
        F.binary_cross_entropy_with_logits(critic(drawn), real).backward()
        for_generator.step()

    return step
