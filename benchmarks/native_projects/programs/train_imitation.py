"""Learn a system's dynamics by imitating an expert through a differentiable model-predictive controller."""

import argparse

import torch
from mpc import mpc
from mpc.mpc import LinDx, QuadCost

STATES, CONTROLS = 3, 2

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=4)
parser.add_argument("--length", type=int, default=4, help="planning horizon")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

weights = torch.cat((torch.ones(STATES), 0.5 * torch.ones(CONTROLS)))
cost = QuadCost(
    torch.diag(weights).repeat(args.length, args.batch_size, 1, 1),
    torch.zeros(args.length, args.batch_size, STATES + CONTROLS),
)
controller = mpc.MPC(
    STATES, CONTROLS, args.length, u_lower=-1.0, u_upper=1.0, lqr_iter=5, eps=1e-3, verbose=-1, exit_unconverged=False
)


def plan(start, drift, gain):
    dynamics = torch.cat((drift, gain), dim=1).repeat(args.length - 1, args.batch_size, 1, 1)
    _, controls, _ = controller(start, cost, LinDx(dynamics, None))
    return controls


true_drift = torch.eye(STATES) + 0.2 * torch.randn(STATES, STATES)
true_gain = torch.randn(STATES, CONTROLS)
drift = torch.eye(STATES).requires_grad_()
gain = (true_gain + 0.3 * torch.randn(STATES, CONTROLS)).requires_grad_()
optimizer = torch.optim.RMSprop([drift, gain], lr=1e-2)

for step in range(4):
    start = torch.randn(args.batch_size, STATES)
    loss = (plan(start, drift, gain) - plan(start, true_drift, true_gain)).pow(2).mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"step {step}: imitation loss {loss.item():.5f}")

with torch.no_grad():
    start = torch.randn(args.batch_size, STATES)
    gap = (plan(start, drift, gain) - plan(start, true_drift, true_gain)).abs().mean()
    print(f"control error {gap.item():.5f}, model error {torch.dist(drift, true_drift).item():.4f}")
