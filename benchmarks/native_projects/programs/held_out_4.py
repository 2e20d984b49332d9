"""Steer a point to the origin with PPO and generalized advantages."""

import argparse

import cherry
import torch
from cherry.algorithms import PPO
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=2)
parser.add_argument("--length", type=int, default=8, help="steps in an episode")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

actor = nn.Sequential(nn.Linear(2, 16), nn.Tanh(), nn.Linear(16, 2))
critic = nn.Sequential(nn.Linear(2, 16), nn.Tanh(), nn.Linear(16, 1))
optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], lr=3e-3)


def policy(state):
    return torch.distributions.Normal(actor(state), 0.5)


for update in range(3):
    replay = cherry.ExperienceReplay()
    with torch.no_grad():
        for _ in range(args.batch_size):
            state = torch.randn(1, 2)
            for step in range(args.length):
                action = policy(state).sample()
                following = state + 0.1 * action
                extras = {"log_prob": policy(state).log_prob(action).sum(1, keepdim=True), "value": critic(state)}
                replay.append(state, action, -following.norm().item(), following, step == args.length - 1, **extras)
                state = following
        advantages = cherry.generalized_advantage(
            0.99, 0.95, replay.reward(), replay.done(), replay.value(), torch.zeros(1)
        )
        returns = cherry.discount(0.99, replay.reward(), replay.done())
    log_probs = policy(replay.state()).log_prob(replay.action()).sum(1, keepdim=True)
    loss = PPO.policy_loss(log_probs, replay.log_prob(), cherry.normalize(advantages))
    loss = loss + PPO.state_value_loss(critic(replay.state()), replay.value(), returns)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"update {update}: loss {loss.item():.4f}")
