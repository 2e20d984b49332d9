"""Balance a pole with PPO and a policy that has a memory."""

import argparse

import gymnasium as gym
import numpy as np
import torch
import torch.nn as nn
import torch_ac
from torch.distributions.categorical import Categorical


class Agent(nn.Module, torch_ac.RecurrentACModel):
    memory_size = 32

    def __init__(self, observations, actions):
        super().__init__()
        self.cell = nn.LSTMCell(observations, self.memory_size // 2)
        self.actor = nn.Linear(self.memory_size // 2, actions)
        self.critic = nn.Linear(self.memory_size // 2, 1)
        for head in (self.actor, self.critic):
            nn.init.orthogonal_(head.weight, gain=0.5)
            head.bias.data.fill_(0)

    def forward(self, obs, memory):
        hidden, cell = self.cell(obs, memory.chunk(2, dim=1))
        return Categorical(logits=self.actor(hidden)), self.critic(hidden).squeeze(1), torch.cat([hidden, cell], dim=1)


def preprocess(observations, device=None):
    return torch.tensor(np.array(observations), device=device, dtype=torch.float)


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=8, help="runs of 4 frames in a minibatch")
parser.add_argument("--length", type=int, default=32, help="frames in a rollout, a multiple of 4")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
np.random.seed(args.seed)
torch.manual_seed(args.seed)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

env = gym.make("CartPole-v1")
env.reset(seed=args.seed)
agent = Agent(env.observation_space.shape[0], int(env.action_space.n))
algorithm = torch_ac.PPOAlgo(
    [env], agent, device, args.length, epochs=1, batch_size=4 * args.batch_size, preprocess_obss=preprocess
)
for update in range(4):
    experiences, _ = algorithm.collect_experiences()
    logs = algorithm.update_parameters(experiences)
    print(f"update {update}: policy loss {logs['policy_loss']:.4f}, value loss {logs['value_loss']:.4f}")

agent.eval()
observation, _ = env.reset()
memory = torch.zeros(1, agent.memory_size, device=device)
total, done = 0.0, False
while not done and total < 50:
    with torch.no_grad():
        distribution, _, memory = agent(preprocess([observation], device), memory)
    observation, reward, done, _, _ = env.step(distribution.probs.argmax(dim=1).item())
    total += reward
print(f"return {total}")
