"""Walk to the end of a corridor with advantage actor-critic and masked actions."""

import argparse
from types import SimpleNamespace

import torch
import torch.nn as nn
from prop.algorithms.a2c import Agent
from prop.net.feed_forward import FeedForward


class Corridor:
    action_space_n = 3
    spec = SimpleNamespace(reward_threshold=1.0)

    def __init__(self, cells):
        self.observation_space_n = cells

    @property
    def legal_actions(self):
        return [1, 2] if self.position == 0 else [0, 1, 2]

    def observe(self):
        return [float(cell == self.position) for cell in range(self.observation_space_n)]

    def reset(self):
        self.position = self.moves = 0
        return self.observe()

    def step(self, action):
        self.position += action - 1
        self.moves += 1
        arrived = self.position == self.observation_space_n - 1
        return self.observe(), 1.0 if arrived else -0.05, arrived or self.moves == 2 * self.observation_space_n, {}


class ActorCritic(FeedForward):
    def __init__(self, observations, actions):
        super().__init__()
        self.body = nn.Linear(observations, 16)
        self.actor, self.critic = nn.Linear(16, actions), nn.Linear(16, 1)

    def forward(self, x, mask):
        hidden = torch.tanh(self.body(x)).unsqueeze(0)
        return self.mask_actions(self.actor(hidden), mask).softmax(-1), self.critic(hidden)


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=2)
parser.add_argument("--length", type=int, default=5, help="cells in the corridor")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

agent = Agent(Corridor(args.length), ActorCritic, learning_rate=0.01, eval_episodes_count=2, dev=torch.device("cpu"))
for update in range(4):
    returns, choices, entropy = [], [], 0
    for _ in range(args.batch_size):
        _, rewards, episode_choices, episode_entropy = agent.run_episode()
        returns += agent.calculate_returns(rewards)
        choices += episode_choices
        entropy = entropy + episode_entropy
    loss = agent.optimize(agent.standardize_returns(returns), choices, entropy)
    print(f"update {update}: loss {loss.item():.4f}")

with torch.no_grad():
    _, reward = agent.evaluate_policy(0.0)
print(f"mean reward {reward:.3f}")
