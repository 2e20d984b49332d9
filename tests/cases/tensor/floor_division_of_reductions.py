"""`//` keeps a 0-d tensor 0-d."""
import torch


def middle(t):
    span = t.max() - t.min()
    return (t.min() + t.max() + 1) // 2, span // 3, 20 // t.sum()


result = middle(torch.arange(5))
