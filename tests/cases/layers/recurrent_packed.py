import numpy as np
import torch
from torch import nn
from torch.nn.utils import rnn

rng = np.random.default_rng(0)


def data(*shape):
    return torch.tensor(rng.uniform(-1, 1, shape), dtype=torch.float32)


def seeded(module):
    with torch.no_grad():
        for parameter in module.parameters():
            parameter.copy_(data(*parameter.shape))
    return module


def gradients(module):
    return {name: parameter.grad for name, parameter in module.named_parameters()}


def error_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


result = []
for layer in (nn.LSTM(3, 4, 2, bidirectional=True), nn.GRU(3, 4, bidirectional=True), nn.LSTM(3, 4, 2, proj_size=2)):
    x = data(4, 5, 3).requires_grad_()
    packed = rnn.pack_padded_sequence(x, torch.tensor([2, 5, 2, 4]), batch_first=True, enforce_sorted=False)
    output, state = seeded(layer)(packed)
    padded, lengths = rnn.pad_packed_sequence(output, True, -1.0, total_length=6)
    (padded.square().sum() + state[0].sum()).backward()
    result += [packed, padded, lengths, state, x.grad, gradients(layer)]
sequences = [data(2, 2), data(3, 2), data(1, 2)]
result += [rnn.pad_sequence(sequences, padding_side="left"), rnn.pad_sequence([torch.arange(2), torch.arange(0)], True, 7)]
result += [rnn.unpack_sequence(rnn.pack_sequence(sequences, enforce_sorted=False).double())]
result.append(error_of(lambda: rnn.pack_sequence(sequences)))
