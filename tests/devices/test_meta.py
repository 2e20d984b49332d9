from tests.support.parity import run_converted

ONE_WEIGHT_LEFT_ON_META = """
import torch
from torch import nn

layers = [
    (nn.Linear(4, 4), (2, 4)),
    (nn.Linear(4, 4), (2, 3, 4)),
    (nn.Conv1d(2, 2, 1), (2, 2, 4)),
    (nn.Conv2d(2, 2, 1), (2, 2, 4, 4)),
    (nn.ConvTranspose2d(2, 2, 1), (2, 2, 4, 4)),
    (nn.LayerNorm(4), (2, 4)),
    (nn.RMSNorm(4), (2, 4)),
    (nn.GroupNorm(1, 2), (2, 2, 4)),
    (nn.BatchNorm1d(2).eval(), (2, 2, 4)),
    (nn.InstanceNorm1d(2, affine=True), (2, 2, 4)),
    (nn.PReLU(), (2, 4)),
    (nn.GRUCell(4, 4), (2, 4)),
    (nn.TransformerEncoderLayer(4, 2, 4), (2, 3, 4)),
]
gave_numbers = []
for layer, shape in layers:
    for name, parameter in list(layer.named_parameters()):
        try:
            output = torch.func.functional_call(layer, {name: parameter.to("meta")}, torch.ones(shape))
        except (RuntimeError, ValueError):
            continue
        if not output.is_meta:
            gave_numbers.append(f"{type(layer).__name__}.{name}")
result = gave_numbers
"""


def test_a_weight_left_on_meta_never_gives_numbers():
    """Not a case, because some of torch's own kernels give numbers here."""
    assert run_converted(ONE_WEIGHT_LEFT_ON_META) == []
