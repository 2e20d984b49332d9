import pytest

from tests.support import ROOT
from tests.support.parity import run_converted, run_text

TRAIN_FROM_FIXED_WEIGHTS = """
model, rng = Model(), np.random.default_rng(1)
with torch.no_grad():
    for name, parameter in model.named_parameters():
        if "norm" not in name:
            parameter.copy_(torch.from_numpy(rng.normal(0, 0.2, tuple(parameter.shape))))
result = train(model)
"""


@pytest.mark.parametrize("name", ["cnn.py", "transformer.py"])
def test_converted_example_trains_with_torchs_losses(name):
    source = (ROOT / "examples" / name).read_text().partition('if __name__ == "__main__":')[
        0
    ] + TRAIN_FROM_FIXED_WEIGHTS
    expected = run_text("torch", source)
    assert expected[-1] < expected[0] / 2
    # Rounding differences grow with each step of training.
    assert run_converted(source) == pytest.approx(expected, rel=1e-3)
