import pytest

from paddleport.explain import explain
from paddleport_mappings.index import TORCH_NAMES
from paddleport_mappings.signatures import tensor_members


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("torch.index_add", ["rt.index_add (the runtime)", "checks no index"]),
        ("torch.long", ["paddle.int64 (plain Paddle)"]),
        ("torch.zeros", ["rt.zeros", "default device"]),
        ("F.pad", ["torch.nn.functional.pad\n", "rt.nn.functional.pad"]),
        ("Linear", ["torch.nn.Linear\n", "transposed"]),
        ("Tensor.max", ["rt.method.max(x, ...)", "no indices"]),
        ("torch.Tensor.permute", ["as written (plain Paddle)"]),
        ("torch.Tensor.real", ["rt.attr.real(x)", "rt.at(x).real = "]),
        ("torch.quint8", ["TODO(paddleport)", "quantized"]),
        ("timm.create_model", ["--with timm"]),
    ],
)
def test_explain(name, said):
    assert [part for part in said if part not in explain(name)] == []


def test_an_unknown_name_gets_near_ones():
    with pytest.raises(ValueError, match=r"did you mean torch\.nn\.Linear"):
        explain("torch.nn.Lineer")


def test_every_name_has_an_explanation():
    members = [f"torch.Tensor.{name}" for names in tensor_members() for name in names]
    for name in (*members, *(name for name in TORCH_NAMES.names() if name.count(".") == 1)):
        assert "becomes:" in explain(name)
