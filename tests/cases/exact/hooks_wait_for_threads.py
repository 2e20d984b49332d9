"""Each thread's hook waits for the other's, as batch norm across replicas does."""

import threading

import torch

meeting = threading.Barrier(2, timeout=30)
leaves = [torch.ones(2, requires_grad=True) for _ in range(2)]


def meet(gradient):
    meeting.wait()
    return gradient * 2


def train(leaf):
    y = leaf * 3
    y.register_hook(meet)
    y.sum().backward()


threads = [threading.Thread(target=train, args=(leaf,)) for leaf in leaves]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
result = [leaf.grad for leaf in leaves]
