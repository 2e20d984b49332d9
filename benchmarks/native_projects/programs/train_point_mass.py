"""Steer many point masses to the origin at once, with PPO and a recurrent Gaussian policy."""

import argparse

import torch
from rsl_rl.algorithms import PPO
from rsl_rl.modules import ActorCriticRecurrent, EmpiricalNormalization


class PointMasses:
    def __init__(self, count, device):
        self.state = torch.randn(count, 4, device=device)
        self.age = torch.randint(0, 6, (count,), device=device)

    def step(self, actions):
        self.state[:, 2:] += 0.1 * actions.clip(-1.0, 1.0)
        self.state[:, :2] += 0.1 * self.state[:, 2:]
        self.age += 1
        rewards = -torch.norm(self.state[:, :2], dim=1)
        dones = self.age >= 10
        finished = dones.nonzero(as_tuple=False).flatten()
        self.state[finished] = torch.randn(len(finished), 4, device=self.state.device)
        self.age[finished] = 0
        return self.state.clone(), rewards, dones, {"time_outs": dones}


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=8)
parser.add_argument("--length", type=int, default=8, help="steps in a rollout")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)
device = "cuda:0" if torch.cuda.is_available() else "cpu"

env = PointMasses(args.batch_size, device)
policy = ActorCriticRecurrent(4, 4, 2, [16], [16], rnn_type="gru", rnn_hidden_size=16)
normalizer = EmpiricalNormalization(shape=[4]).to(device)
ppo = PPO(policy, num_mini_batches=2, gamma=0.99, entropy_coef=0.01, schedule="adaptive", device=device)
ppo.init_storage(args.batch_size, args.length, [4], [4], [2])

obs = normalizer(env.state.clone())
for iteration in range(3):
    with torch.inference_mode():
        for _ in range(args.length):
            obs, rewards, dones, extras = env.step(ppo.act(obs, obs))
            obs = normalizer(obs)
            ppo.process_env_step(rewards, dones, extras)
        ppo.compute_returns(obs)
    value_loss, surrogate_loss, *_ = ppo.update()
    print(f"iteration {iteration}: value loss {value_loss:.4f}, surrogate loss {surrogate_loss:.4f}")

policy.eval()
normalizer.eval()
env = PointMasses(args.batch_size, device)
obs, total = env.state.clone(), torch.zeros(args.batch_size, device=device)
with torch.no_grad():
    for _ in range(args.length):
        obs, rewards, _, _ = env.step(policy.act_inference(normalizer(obs)))
        total += rewards
print(f"mean return {total.mean().item():.4f}")
