"""Files pass between real torch and converted code, in both directions."""

import pytest

from tests.support.parity import ProgramFailed, run_converted, run_text
from tests.support.values import difference

CONTENTS = """
import collections
import torch

base = torch.arange(24.0).reshape(2, 3, 4)
tagged = torch.ones(2)
tagged.note = "kept"
dtypes = [torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64, torch.float16, torch.bfloat16,
          torch.float32, torch.float64, torch.complex64, torch.complex128]
saved = {
    "dtypes": [torch.tensor([0, 1, 3]).to(dtype) for dtype in dtypes],
    "views": collections.OrderedDict(row=base[1], base=base, again=base, turned=base.permute(2, 0, 1)[1:]),
    "odd": [torch.tensor(2.5), torch.ones(0, 3), torch.ones(1).expand(2, 2), torch.tensor([1j]).conj()],
    "tail": torch.arange(9)[5:],
    "trained": [torch.nn.Parameter(torch.ones(2)), torch.ones(1, requires_grad=True)],
    "tagged": tagged,
    "sparse": torch.eye(2).to_sparse(),
    "layout": torch.strided,
    "plain": [1, "é", None, (2.5, b"x"), 2j, torch.float16, torch.Size([2, 3])],
    "device": torch.device("cpu"),
    "counter": collections.Counter(a=2),
}
"""
INSPECT = """
import torch

loaded = torch.load({path!r})
views, (parameter, leaf) = loaded["views"], loaded["trained"]
views["row"].add_(100)
facts = [views["base"] is views["again"], isinstance(parameter, torch.nn.Parameter), leaf.requires_grad]
facts += [loaded.pop("layout") == torch.strided, loaded["sparse"].is_coalesced(), loaded.pop("sparse").to_dense()]
result = [loaded.pop("device").type, loaded["tagged"].note, facts, loaded]
"""
TRAINING = """
import torch
from torch import nn

def build():
    model = nn.Sequential(nn.Conv1d(1, 2, 2), nn.BatchNorm1d(2), nn.ReLU(), nn.Flatten(), nn.Linear(4, 1))
    optimizer = torch.optim.AdamW(model.parameters(), 0.1, eps=1e-3)
    return model, optimizer, torch.optim.lr_scheduler.MultiStepLR(optimizer, [3])

def train(model, optimizer, scheduler):
    for _ in range(2):
        optimizer.zero_grad()
        model(torch.linspace(-1, 2, 9).reshape(3, 1, 3) ** 2).pow(2).mean().backward()
        optimizer.step()
        scheduler.step()
    return model.state_dict()

parts = build()
"""


def on_torch(source):
    return run_text("torch", source)


BOTH_WAYS = pytest.mark.parametrize(("writer", "reader"), [(on_torch, run_converted), (run_converted, on_torch)])


@pytest.mark.parametrize("zipped", [True, False])
def test_contents_survive(tmp_path, zipped):
    outcomes = []
    for writer in (on_torch, run_converted):
        path = str(tmp_path / f"{writer.__name__}.pt")
        writer(f"{CONTENTS}\nresult = torch.save(saved, {path!r}, _use_new_zipfile_serialization={zipped})")
        outcomes += [reader(INSPECT.format(path=path)) for reader in (on_torch, run_converted)]
    assert [difference(outcomes[0], outcome) for outcome in outcomes[1:]] == [None] * 3


@BOTH_WAYS
def test_training_resumes(tmp_path, writer, reader):
    path = str(tmp_path / "state.pt")
    expected = writer(
        f"{TRAINING}train(*parts)\ntorch.save([p.state_dict() for p in parts], {path!r})\nresult = train(*parts)"
    )
    resume = f"for part, state in zip(parts, torch.load({path!r})):\n    part.load_state_dict(state)\n"
    assert difference(expected, reader(f"{TRAINING}{resume}result = train(*parts)")) is None


@pytest.mark.parametrize(
    ("writer", "reader"), [(on_torch, run_converted), (run_converted, on_torch), (run_converted, run_converted)]
)
def test_whole_modules(tmp_path, writer, reader):
    path = str(tmp_path / "model.pt")
    use = "result = model(torch.linspace(0, 1, 24).reshape(2, 3, 4)), model.state_dict(), model.training"
    layers = "nn.Conv1d(3, 2, 1), nn.BatchNorm1d(2), "
    layers += "nn.TransformerEncoderLayer(4, 2, 8, activation='gelu'), nn.GRU(4, 2)"
    build = f"import torch\nfrom torch import nn\nmodel = nn.Sequential({layers}).eval()"
    expected = writer(f"{build}\ntorch.save(model, {path!r})\n{use}")
    actual = reader(f"import torch\nmodel = torch.load({path!r}, weights_only=False)\n{use}")
    assert difference(expected, actual) is None
    with pytest.raises(ProgramFailed, match="Weights only load failed"):
        run_converted(f"import torch\ntorch.load({path!r})")


@BOTH_WAYS
def test_safetensors(tmp_path, writer, reader):
    path = str(tmp_path / "model.safetensors")
    tensors = "{'a': torch.arange(6).reshape(2, 3), 'b': torch.ones(()).bfloat16(), 'c': torch.ones(0, 2) > 0}"
    expected = writer(f"""
        import torch
        from safetensors.torch import save_file
        tensors = {tensors}
        save_file(tensors, {path!r}, {{"k": "v"}})
        result = tensors, {{"k": "v"}}, tensors["a"][:, 1:]
    """)
    actual = reader(f"""
        from safetensors import safe_open
        from safetensors.torch import load_file
        with safe_open({path!r}, framework="pt") as file:
            result = load_file({path!r}), file.metadata(), file.get_slice("a")[:, 1:]
    """)
    assert difference(expected, actual) is None
