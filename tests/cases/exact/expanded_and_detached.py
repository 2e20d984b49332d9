"""Writes pass between a base, its expansion and the detached aliases of either, with or without gradients."""
import torch

s = torch.tensor(3.0, requires_grad=True)


def through_the_alias():
    base = torch.arange(3.0)
    expanded = base.expand(2, 3)
    expanded[0].detach().add_(10)
    expanded[1].data.mul_(2)
    return base, expanded


def to_the_alias():
    base = torch.arange(3.0) * s
    alias = base.expand(2, 3).detach()
    base[0] = s * 2
    return base, alias


def to_an_expanded_alias():
    base = torch.arange(3.0) * s
    expanded = base.detach().expand(2, 3)
    base.mul_(s)
    return base, expanded


def transposed_vector():
    vector = torch.arange(3.0)
    transposed = vector.T
    vector.unsqueeze_(0).add_(1)
    return vector, transposed


result = through_the_alias(), to_the_alias(), to_an_expanded_alias(), transposed_vector()
