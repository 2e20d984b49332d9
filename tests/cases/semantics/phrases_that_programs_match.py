"""Our messages are our own, but they keep the few words that `except` blocks and warning filters look for."""

import re
import warnings

import torch
import torch.nn.functional as F
from torch import nn
from torch.utils.checkpoint import checkpoint


def leaf(*shape):
    return torch.ones(*shape, requires_grad=True)


def backward_twice():
    loss = leaf(2).exp().sum()
    loss.backward()
    loss.backward()


def write_to_a_saved_tensor():
    saved = torch.ones(2)
    loss = (leaf(2) * saved).sum()
    saved.add_(1)
    loss.backward()


def step_past_the_end():
    schedule = torch.optim.lr_scheduler.OneCycleLR(torch.optim.SGD([leaf(1)], lr=1), 1, total_steps=10)
    for _ in range(12):
        schedule.step()


ERRORS = {
    "a second time": backward_twice,
    "modified by an inplace operation": write_to_a_saved_tensor,
    "does not require grad": lambda: torch.ones(1).backward(),
    "not have been used in the graph": lambda: torch.autograd.grad(leaf(1) * 2, leaf(1)),
    "scalar outputs": lambda: (leaf(2) * 2).backward(),
    "a leaf Variable that requires grad": lambda: leaf(2).add_(1),
    "Dimension out of range": lambda: torch.sum(torch.ones(2), 3),
    "is out of bounds": lambda: torch.ones(2)[5],
    "must match the size of": lambda: torch.broadcast_tensors(torch.ones(2), torch.ones(3)),
    "Sizes of tensors must match": lambda: torch.cat([torch.ones(1, 2), torch.ones(1, 3)]),
    "equal size": lambda: torch.stack([torch.ones(2), torch.ones(3)]),
    "shapes cannot be multiplied": lambda: nn.Linear(2, 2)(torch.ones(1, 3)),
    "Kernel size can't be greater": lambda: nn.Conv1d(1, 1, 3)(torch.ones(1, 1, 2)),
    "Expected more than 1 value per channel": lambda: nn.BatchNorm1d(2)(torch.ones(1, 2)),
    "size mismatch for bias": lambda: nn.Linear(2, 2).load_state_dict(nn.Linear(2, 3).state_dict()),
    "probability tensor contains either": lambda: torch.multinomial(torch.tensor([1.0, torch.nan]), 1),
    "to satisfy the constraint": lambda: torch.distributions.Normal(0.0, -1.0),
    "within the support": lambda: torch.distributions.Exponential(1.0).log_prob(torch.tensor(-1.0)),
    "not positive-definite": lambda: torch.linalg.cholesky(-torch.eye(2)),
    "singular": lambda: torch.linalg.solve(torch.zeros(2, 2), torch.ones(2)),
    "failed to converge": lambda: torch.linalg.svd(torch.full((2, 2), torch.nan)),
    "Default process group has not been initialized": lambda: torch.distributed.get_rank(),
    "Tried to step": step_past_the_end,
}
# A warning filter matches the start of the text.
WARNINGS = {
    "None of the inputs have requires_grad=True": lambda: checkpoint(torch.sin, torch.ones(1), use_reentrant=True),
    "Implicit dimension choice for softmax": lambda: F.softmax(torch.ones(2, 2)),
    "Using a target size": lambda: F.mse_loss(torch.ones(2, 1), torch.ones(2)),
    "size_average and reduce args": lambda: F.mse_loss(torch.ones(2), torch.ones(2), size_average=False),
    "Default grid_sample and affine_grid behavior": lambda: F.affine_grid(torch.ones(1, 2, 3), [1, 1, 2, 2]),
}

result = {}
for phrase, call in {**ERRORS, **WARNINGS}.items():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.filterwarnings("error", re.escape(phrase))
        try:
            call()
        except Exception as error:
            result[phrase] = phrase in str(error) or str(error)
assert list(result) == [*ERRORS, *WARNINGS], result
