import functools

import pytest
from scipy.stats import ks_2samp

from tests.support.parity import run_converted, run_text

LAYERS = [
    "Linear(90, 400)",
    "Bilinear(9, 4, 400)",
    "Conv2d(8, 400, 3, groups=2)",
    "ConvTranspose1d(6, 400, 3, groups=2)",
    "Embedding(100, 40)",
    "EmbeddingBag(100, 40)",
    "LSTM(10, 100, proj_size=20)",
    "GRUCell(10, 150)",
    "MultiheadAttention(400, 2, add_bias_kv=True, kdim=10)",
    "Transformer(64, 2, 1, 1, 400)",
    "BatchNorm1d(3)",
    "PReLU(3)",
]
FILLS = [
    "uniform_(t, -2, 3)",
    "normal_(t, 1, 2)",
    "trunc_normal_(t, 0.5, 2)",
    "trunc_normal_(t, 0, 1, 1, 3)",
    "xavier_uniform_(t, 2)",
    "xavier_normal_(t)",
    "kaiming_uniform_(t, 0.5)",
    "kaiming_normal_(t, mode='fan_out', nonlinearity='relu')",
    "orthogonal_(t, 3)",
    "sparse_(t.view(60, -1), 0.3)",
]
PROGRAM = "\n".join(
    [
        "import torch\ntorch.manual_seed(0)\nresult = {}",
        *(f"result[{layer!r}] = torch.nn.{layer}.state_dict()" for layer in LAYERS),
        *(f"t = torch.empty(200, 20, 3); torch.nn.init.{fill}; result[{fill!r}] = {{'t': t}}" for fill in FILLS),
    ]
)


@functools.cache
def drawn():
    return run_text("torch", PROGRAM), run_converted(PROGRAM)


@pytest.mark.parametrize("name", LAYERS + FILLS)
def test_initial_values_have_torchs_distribution(name):
    expected, actual = (side[name] for side in drawn())
    assert list(actual) == list(expected)
    for key, tensor in expected.items():
        assert actual[key].values.shape == tensor.values.shape
        wanted, found = tensor.values.ravel(), actual[key].values.ravel()
        if wanted.min() == wanted.max():
            assert (found == wanted).all(), key
        else:
            assert ks_2samp(wanted, found, method="asymp").pvalue > 1e-4, key
            assert found.std() == pytest.approx(wanted.std(), rel=4 / wanted.size**0.5), key
