"""The public methods that a subclass's own `forward` calls."""
import torch
from torch import nn


def outcome(call, *args):
    try:
        return call(*args)
    except (RuntimeError, ValueError) as error:
        return type(error).__name__


result = []
x, h, c = torch.ones(3, 5, 4), torch.arange(12.0).view(2, 3, 2), torch.arange(36.0).view(2, 3, 6)
lstm, gru = nn.LSTM(4, 6, 2, batch_first=True, proj_size=2), nn.GRU(4, 2, batch_first=True, bidirectional=True)
for layer, state, wrong in ((lstm, (h, c), (h, h)), (gru, h, c)):
    result += [outcome(layer.check_input, each, None) for each in (x, x[0], x[..., :2], x.double())]
    result += [outcome(layer.check_forward_args, x, each, None) for each in (state, wrong)]
    result += [outcome(layer.check_forward_args, x[0], state, torch.tensor([3, 2]))]
    result += [outcome(layer.check_hidden_size, each, layer.get_expected_hidden_size(x, None)) for each in (h, c)]
    result += [layer.permute_hidden(state, order) for order in (None, torch.tensor([2, 0, 1]))]
result += [lstm.get_expected_cell_size(x, None)]

attention, padding = nn.MultiheadAttention(4, 2), torch.arange(15).view(3, 5) % 4 == 0
for mask in (None, torch.ones(5, 5).triu(1).bool(), torch.arange(150.0).view(6, 5, 5)):
    result += [attention.merge_masks(mask, each, x) for each in (None, padding)]
