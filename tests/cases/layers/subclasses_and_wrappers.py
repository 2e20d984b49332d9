"""A program's own lazy and Transformer layers, compiled modules, and the switch for the encoder's fast path."""
import copy

import torch
from torch import nn
from torch.nn.modules.lazy import LazyModuleMixin


class Scaled(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(50)
        self.gain = nn.Parameter(nn.init.constant_(torch.empty(50), 3.0))


class LazyScaled(LazyModuleMixin, Scaled):
    pass


class Recording(nn.TransformerEncoderLayer):
    def _sa_block(self, x, attn_mask, key_padding_mask, **kwargs):
        self.keywords = kwargs
        return x


x = torch.linspace(-1, 1, 24).view(2, 3, 4)
layer = Recording(4, 2, 8)
layer(x)

encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, batch_first=True), 1).eval()
padded_is_zero = []
for enabled in (False, True):
    torch.backends.mha.set_fastpath_enabled(enabled)
    with torch.no_grad():
        output = encoder(x, src_key_padding_mask=torch.tensor([[False, False, True]] * 2))
    padded_is_zero.append(not output[:, 2].any())

inner = nn.Dropout()
compiled = torch.compile(inner)
inner.eval()
modes = [compiled.training, compiled.train().training, inner.training]
twin = copy.deepcopy(compiled)
twin._orig_mod.eval()
compiled.note = 1
del compiled.note

result = [list(LazyScaled().parameters()), layer.keywords, padded_is_zero, modes, twin.training, hasattr(inner, "note")]
result.append(nn.Linear(1, 1).to(complex).weight.dtype)
