"""The rollout of an actor-critic agent: many calls on tiny tensors."""

import torch
from torch import nn
from torch.distributions import Categorical

STEPS, WORLDS = 64, 8


def network(outputs):
    return nn.Sequential(nn.Linear(8, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, outputs))


def sample():
    actor, critic, observations = network(4), network(1), torch.randn(STEPS, WORLDS, 8)
    log_probs, values = torch.zeros(STEPS, WORLDS), torch.zeros(STEPS, WORLDS)

    @torch.no_grad()
    def step():
        for at in range(STEPS):
            choice = Categorical(logits=actor(observations[at]))
            action = choice.sample()
            log_probs[at] = choice.log_prob(action)
            values[at] = critic(observations[at]).flatten()
            action.cpu().numpy()

    return step
