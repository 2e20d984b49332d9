import numpy as np
import torch
from torch import nn

rng = np.random.default_rng(0)


def data(*shape):
    return torch.tensor(rng.uniform(-1, 1, shape), dtype=torch.float32)


def seeded(module):
    with torch.no_grad():
        for parameter in module.parameters():
            parameter.copy_(data(*parameter.shape))
    return module


encoder = seeded(nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, 0.0, batch_first=True), 2)).eval()
x = data(2, 3, 4)
at_end = torch.tensor([[False, False, True], [False, True, True]])
result = [encoder(x, src_key_padding_mask=at_end)]
with torch.no_grad():
    result += [encoder(x, src_key_padding_mask=mask) for mask in (at_end, at_end.flip(1))]
    result.append(encoder(x, nn.Transformer.generate_square_subsequent_mask(3), at_end))
