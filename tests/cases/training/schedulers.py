"""Every scheduler's rates, momenta and saved state, across a resume."""
import copy

import torch
from torch.optim import lr_scheduler as s
from torch.optim.swa_utils import SWALR


class Warmup(s._LRScheduler):
    def get_lr(self):
        return [base * min(1, (self.last_epoch + 1) / 4) for base in self.base_lrs]


MAKERS = [
    Warmup,
    lambda o, **k: s.LambdaLR(o, [lambda e: 0.9**e, lambda e: 1 / (e + 1)], **k),
    lambda o, **k: s.MultiplicativeLR(o, lambda e: 0.9, **k),
    lambda o, **k: s.StepLR(o, 3, 0.5, **k),
    lambda o, **k: s.MultiStepLR(o, [0, 2, 5, 5, 9], **k),
    lambda o, **k: s.ConstantLR(o, 0.5, 9, **k),
    lambda o, **k: s.LinearLR(o, 0.2, 0.9, 11, **k),
    lambda o, **k: s.ExponentialLR(o, 0.8, **k),
    lambda o, **k: s.PolynomialLR(o, 12, 2.0, **k),
    lambda o, **k: s.CosineAnnealingLR(o, 5, 0.01, **k),
    lambda o, **k: s.CosineAnnealingWarmRestarts(o, 3, 2, 0.01, **k),
    lambda o, **k: s.CyclicLR(o, 0.01, [0.1, 0.2], 3, 2, **k),
    lambda o, **k: s.CyclicLR(o, 0.01, 0.1, 2, mode="triangular2", cycle_momentum=False, **k),
    lambda o, **k: s.CyclicLR(o, 0.01, 0.1, 4, mode="exp_range", gamma=0.9, **k),
    lambda o, **k: s.OneCycleLR(o, [0.1, 0.3], 40, **k),
    lambda o, **k: s.OneCycleLR(o, 0.1, epochs=3, steps_per_epoch=8, three_phase=True, anneal_strategy="linear", **k),
    lambda o, **k: SWALR(o, 0.02, 9, **k),
    lambda o: s.SequentialLR(o, [s.LinearLR(o, 0.1, total_iters=3), s.CosineAnnealingLR(o, 6), s.StepLR(o, 2)], [3, 9]),
    lambda o: s.ChainedScheduler([s.ConstantLR(o, 0.1, 2), s.ExponentialLR(o, 0.9)]),
]


def optimizer_of(kind=torch.optim.Adam):
    groups = [{"params": [torch.nn.Parameter(torch.ones(1))], "lr": lr} for lr in (0.5, 0.1)]
    return kind(groups)


def follow(optimizer, scheduler, steps):
    seen = []
    for _ in range(steps):
        seen.append([[g["lr"] * 1e3, g.get("betas"), g.get("momentum")] for g in optimizer.param_groups])
        seen.append(scheduler.get_last_lr())
        optimizer.step()
        scheduler.step()
    return seen


def run(make, kind):
    optimizer = optimizer_of(kind)
    scheduler = make(optimizer)
    seen = follow(optimizer, scheduler, 7)
    saved = copy.deepcopy([optimizer.state_dict(), scheduler.state_dict()])
    optimizer = optimizer_of(kind)
    scheduler = make(optimizer)
    optimizer.load_state_dict(saved[0])
    scheduler.load_state_dict(dict(saved[1]))
    seen += follow(optimizer, scheduler, 8)
    if make in MAKERS[:-2]:
        seen += follow(optimizer, make(optimizer, last_epoch=5), 4)
    return seen, saved


def by_epoch(make, epochs):
    scheduler = make(optimizer_of())
    return [(scheduler.step(epoch), scheduler.get_last_lr(), scheduler.last_epoch) for epoch in epochs]


plateau = s.ReduceLROnPlateau(optimizer_of(), patience=1, cooldown=1, min_lr=[0.01, 1e-4], threshold=0.1)
metrics = [5, 4.9, 4.8, 4.7, 3, 3, 3, 3, 3, 3, 3]
result = {
    "runs": [run(make, kind) for make in MAKERS for kind in (torch.optim.Adam, torch.optim.SGD)],
    "epochs": [by_epoch(make, [4, 1, 12]) for make in MAKERS[:16]],
    "fractions": by_epoch(MAKERS[10], [0.5, 3.25, 10.5]),
    "plateau": [(plateau.step(torch.tensor(metric)), plateau.get_last_lr()) for metric in metrics],
    "plateau state": plateau.state_dict(),
}
