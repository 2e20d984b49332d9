"""Swing up a pendulum with TD3, from a replay buffer."""

import argparse

import gymnasium as gym
import torch
from rl_replicas.algorithms import TD3
from rl_replicas.evaluator import Evaluator
from rl_replicas.networks import MLP
from rl_replicas.policies import DeterministicPolicy, RandomPolicy
from rl_replicas.q_function import QFunction
from rl_replicas.replay_buffer import ReplayBuffer
from rl_replicas.samplers import BatchSampler
from rl_replicas.utils import set_seed_for_libraries
from torch import nn


def make_critic(inputs):
    network = MLP([inputs, 32, 32, 1], activation_function=nn.ReLU)
    return QFunction(network, torch.optim.Adam(network.parameters(), lr=1e-3))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=16)
    parser.add_argument("--length", type=int, default=24, help="steps in an episode")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    set_seed_for_libraries(args.seed)

    env = gym.make("Pendulum-v1", max_episode_steps=args.length)
    env.action_space.seed(args.seed)
    observations, actions = env.observation_space.shape[0], env.action_space.shape[0]
    actor = MLP([observations, 32, 32, actions], activation_function=nn.ReLU, output_activation_function=nn.Tanh)
    policy = DeterministicPolicy(actor, torch.optim.Adam(actor.parameters(), lr=1e-3))
    evaluator = Evaluator(args.seed)
    agent = TD3(
        policy,
        RandomPolicy(env.action_space),
        make_critic(observations + actions),
        make_critic(observations + actions),
        env,
        BatchSampler(env, args.seed, is_continuous=True),
        ReplayBuffer(1000),
        evaluator,
    )
    agent.learn(
        num_epochs=2,
        batch_size=2 * args.length,
        minibatch_size=args.batch_size,
        num_start_steps=2 * args.length,
        num_steps_before_update=0,
        num_train_steps=1,
        output_dir="runs",
    )

    policy.eval()
    with torch.no_grad():
        returns, _ = evaluator.evaluate(policy, env, num_episodes=2)
    print(f"mean return {sum(returns) / len(returns):.3f}")


if __name__ == "__main__":
    main()
