import json
import shutil
import sys

import pytest

import paddleport
from paddleport.verify import compare, record
from tests.verify.faults import FAULTS, PROGRAMS, SMALL_FAULTS, edits_hidden, is_placed_rightly, plant

ONE_OF_EACH_KIND = list({fault.kind: fault for fault in reversed(FAULTS)}.values())


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    for program in ("train.py", "simulate.py", "mixed.py", "prices.py"):
        record(PROGRAMS, [program], folder / program)
    return folder


@pytest.fixture
def converted(work):
    shutil.copytree(PROGRAMS, work / "src")
    work.convert()
    return work


def test_an_unseeded_training_with_dropout_is_the_same(converted, recordings):
    said = converted.run("verify", "src", "out", "--against", recordings / "train.py", "--report", "r.json")
    facts = json.loads(converted.read("r.json"))
    unused = converted.read("out/train.py").splitlines().index("def unused(x):") + 2
    assert facts["never_ran"] == {"train.py": [unused], "mixed.py": None, "prices.py": None, "simulate.py": None}
    assert f"train.py: {unused}" in said
    assert facts["steps"] == len(facts["losses"]) == 6
    assert all(facts["compared"][what] for what in ("tensors", "module outputs", "gradients", "parameter updates"))
    assert "Net.stem.1" in facts["layer_errors"]


@pytest.mark.parametrize("program", ["simulate.py", "mixed.py", "prices.py"])
def test_rounding_is_no_fault(program, converted, recordings):
    verification = compare(converted / "src", converted / "out", recordings / program)
    assert verification.ok, verification.divergences


@pytest.mark.parametrize("fault", ONE_OF_EACH_KIND, ids=lambda fault: fault.kind)
def test_a_planted_fault_is_placed(fault, recordings, tmp_path):
    (divergence,) = compare(PROGRAMS, plant(fault, tmp_path), recordings / fault.program).divergences
    assert is_placed_rightly(fault, divergence), divergence


@pytest.mark.parametrize("fault", SMALL_FAULTS[::10], ids=lambda fault: fault.new)
def test_a_fault_of_one_percent_is_placed_without_a_hint(fault, recordings, tmp_path):
    with edits_hidden():
        (divergence,) = compare(PROGRAMS, plant(fault, tmp_path), recordings / fault.program).divergences
    assert is_placed_rightly(fault, divergence), divergence


def test_a_divergence_shows_both_lines_and_source_stays_text(converted, recordings):
    converted.replace(
        "out/train.py", "return self.out(mixed)", "mixed = mixed * 2  # <script>\n        return self.out(mixed)"
    )
    said = converted.run("verify", "src", "out", "--against", recordings / "train.py", "--report", "r.html", status=1)
    line = converted.read("out/train.py").splitlines().index("        mixed = mixed * 2  # <script>") + 1
    for part in (
        f"out/train.py:{line}: mixed = mixed * 2",
        "src/train.py:",
        "Net.attention",
        "float32 [8, 16, 16]",
        "relative",
    ):
        assert part in said
    assert "&lt;script&gt;" in converted.read("r.html")
    assert "<script" not in converted.read("r.html")


def test_bad_recordings_are_refused(converted, recordings):
    whole = (recordings / "train.py").read_bytes()
    newer = whole.replace(b"recording 2", b"recording 3", 1)
    damaged = [(whole[:-9], "cut short"), (whole.replace(b'"files"', b'"filez"'), "damaged")]
    for data, message in (*damaged, (b"\x80\x04.", "not a paddleport recording"), (newer, "newer")):
        converted.write({"bad": data})
        assert message in converted.run("verify", "src", "out", "--against", "bad", status=2)
    against = ("verify", "src", "out", "--against", recordings / "train.py")
    assert "another command" in converted.run(*against, "--", "simulate.py", status=2)
    converted.replace("src/train.py", "0.05", "0.06")
    assert "record it again" in converted.run(*against, status=2)


def test_a_stored_recording_of_format_1_still_verifies(tmp_path):
    stored = PROGRAMS.with_name("recording_format_1")
    paddleport.convert(stored, tmp_path, runtime="installed")
    assert compare(stored, tmp_path, stored / "run.recording").compared["parameter updates"] == 4
    verification = compare(stored, tmp_path, stored / "loaded.recording")
    assert verification.ok, verification.divergences
    assert verification.compared["parameter updates"] == 16
    (tmp_path / "loaded.py").write_text((tmp_path / "loaded.py").read_text().replace("* 2", "* 3"))
    assert compare(stored, tmp_path, stored / "loaded.recording").divergences


ENDLESS = """\
import torch

model = torch.nn.Linear(2, 1)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
while True:
    model(torch.randn(3, 2)).sum().backward()
    optimizer.step()
"""


def test_steps_end_an_endless_training_and_paddle_failures_are_placed(work):
    work.write({"src/run.py": ENDLESS})
    work.convert()
    work.run(
        "verify", "src", "out", "--steps", "3", "--record", "file", "--torch-python", sys.executable, "--", "run.py"
    )
    against = ("verify", "src", "out", "--against", "file", "--paddle-python", sys.executable)
    assert "Stopped after 3 steps" in work.run(*against)
    good = work.read("out/run.py")
    failures = {
        "import torch": "No module named 'torch'",
        "__import__('os').abort()": "the process died",
        "__import__('time').sleep(999)": "still running",
    }
    for statement, message in failures.items():
        work.write({"out/run.py": good.replace("    optimizer.step()", f"    {statement}")})
        said = work.run(*against, "--timeout", 15 if "sleep" in statement else 300, status=1)
        assert message in said
        assert f"out/run.py:{good.count(chr(10))}: {statement}" in said


def test_an_original_that_fails_or_computes_nothing_does_not_pass(work):
    work.write({"src/fails.py": "import torch\nraise KeyError('why')\n", "src/idle.py": "import torch\n"})
    work.convert()
    assert "KeyError: 'why'" in work.command(
        sys.executable, "-m", "paddleport", "verify", "src", "out", "--", "fails.py", status=2
    )
    assert "Nothing was compared" in work.run("verify", "src", "out", "--", "idle.py", status=1)


LIBRARY = """\
import torch


def doubled(x):
    return torch.roll(x, 1) * 2


def halved(x):
    return torch.roll(x, 1) / 2


def traced(x):
    return torch.fx.symbolic_trace(halved)(x)
"""
SUITE = """\
import torch
import library


def test_doubled():
    assert library.doubled(torch.rand(3)).shape == (3,)


def test_halved():
    assert library.halved(torch.rand(3)).shape == (3,)


def test_traced():
    library.traced(torch.ones(1))


def test_broken():
    assert torch.ones(1) == 0
"""


def test_a_suite_is_compared_test_by_test(work):
    work.write({"src/library.py": LIBRARY, "src/tests/test_it.py": SUITE})
    work.convert(status=1)
    work.replace("out/library.py", "* 2", "* 3")
    work.run("verify", "src", "out", "--report", "r.json", "--", "-m", "pytest", "tests", status=1)
    facts = json.loads(work.read("r.json"))
    assert list(facts["tests"].values()) == ["differs", "passed on both", "differs", "failed on both"]
    assert [each["original"]["line"] for each in facts["divergences"]] == [5, 13]


WITH_FIXTURE = """\
import torch
import library


def test_function(assert_converts):
    assert assert_converts(library.doubled, torch.rand(3, requires_grad=True)).compared["gradients"] == 1


def test_module(assert_converts):
    model = torch.nn.Sequential(torch.nn.Linear(2, 3), torch.nn.Dropout())
    assert assert_converts(model, torch.rand(4, 2)).compared["gradients"] == 2


def test_unsupported(assert_converts):
    assert_converts(library.traced, torch.rand(3))
"""


def test_the_fixture_asserts_that_a_call_survives_conversion(work, suite_command):
    work.write({"library.py": LIBRARY, "test_it.py": WITH_FIXTURE})
    said = work.command(*suite_command, status=1)
    assert "1 failed, 2 passed" in said
    assert "library.py:13" in said


DISCARDS_A_MODEL = """\
import torch
from helper import Scale

for size in (2, 3):
    model = Scale(size)
    checkpoint = {"rng": torch.get_rng_state()}
    model(torch.ones(size)).sum().backward()
"""


def test_a_library_that_was_converted_along_is_verified_and_placed(work):
    library = (
        "import torch\n\n\nclass Scale(torch.nn.Linear):\n    def __init__(self, n):\n        super().__init__(n, 1)\n"
    )
    work.write({"src/main.py": DISCARDS_A_MODEL, "site/helper/__init__.py": library})
    env = work.with_site()
    work.convert("--with", "helper", env=env)
    work.run("verify", "src", "out", "--record", "recording", "--", "main.py", env=env)
    # A cycle keeps the first model, and its gradients, alive on Paddle alone.
    work.replace("out/helper/__init__.py", "(n, 1)", "(n, 1); self.cycle = [self]")
    assert "The same" in work.run("verify", "src", "out", "--against", "recording", env=env)
    work.replace("out/helper/__init__.py", "[self]", "1 / 0")
    assert "helper/__init__.py:" in work.run("verify", "src", "out", "--against", "recording", env=env, status=1)


BATCHED_AND_COMPILED = """
import torch
from torch.func import grad, vmap
from torch.nn.attention.flex_attention import create_block_mask, flex_attention

layer = torch.nn.Linear(4, 4)


def energy(row):
    hidden = layer(row).tanh()
    return (hidden * 2).sum()


def causal(b, h, i, j):
    return i >= j


x = torch.randn(3, 4)
forces = vmap(grad(energy))(x)
energies = torch.vmap(energy)(x)
with torch.inference_mode():
    dropped = torch.nn.functional.dropout(x, 0.5) + torch.nn.functional.dropout(x, 0.5, training=False)
    q = torch.randn(1, 2, 5, 16)
    attended = flex_attention(q, q, q, block_mask=create_block_mask(causal, 1, 1, 5, 5, device="cpu"))
    attended = torch.nn.functional.scaled_dot_product_attention(q, q, attended, dropout_p=0.5)
noisy = torch.compile(torch.nn.Sequential(layer, torch.nn.Dropout()))(x)
"""


def test_what_torch_runs_in_another_way_is_no_fault(work):
    work.write({"src/run.py": BATCHED_AND_COMPILED})
    work.convert()
    work.run("verify", "src", "out", "--record", "file", "--", "run.py")
    work.run("verify", "src", "out", "--against", "file")
    work.write({"out/run.py": work.read("out/run.py").replace("hidden * 2", "hidden * 3")})
    assert "differs" in work.run("verify", "src", "out", "--against", "file", status=1)


CALLED_BACK = """
import torch
from torch import nn
from torch.nn.utils import parametrizations, parametrize
from torch.utils.checkpoint import checkpoint


class Waiting(torch.distributions.ExponentialFamily):
    arg_constraints, _mean_carrier_measure = {}, 0

    def __init__(self, rate):
        self.rate = rate
        super().__init__(rate.shape)

    @property
    def _natural_params(self):
        return (-self.rate,)

    def _log_normalizer(self, x):
        return -torch.log(-x)


class Doubled(nn.Module):
    def forward(self, weight):
        return weight * 2


def outer(x):
    return checkpoint(second, first(x), use_reentrant=False)


p, q = Waiting(torch.rand(3) + 1), Waiting(torch.rand(3) + 1)
measures = torch.distributions.kl_divergence(p, q), p.entropy()
with torch.autocast("cpu"):
    pooled = nn.functional.fractional_max_pool3d(torch.randn(1, 2, 6, 6, 6).bfloat16(), 2, output_size=3)
first = nn.Sequential(parametrizations.weight_norm(nn.Linear(3, 3)), nn.Dropout())
second = nn.Sequential(parametrizations.spectral_norm(nn.Linear(3, 3)).eval(), nn.Dropout())
recurrent = nn.GRU(3, 3)
parametrize.register_parametrization(recurrent, "weight_ih_l0", Doubled())
parametrize.register_parametrization(recurrent, "weight_hh_l0", nn.Dropout())
recurrent(checkpoint(outer, torch.randn(4, 3), use_reentrant=False))[0].sum().backward()
"""


def test_code_that_the_runtime_calls_back_runs_as_often_as_on_torch(work):
    work.write({"src/run.py": CALLED_BACK})
    work.convert()
    work.run("verify", "src", "out", "--", "run.py")


CONSTANT_NORMALISED = """
import torch

torch.manual_seed(0)
layers = torch.nn.Sequential(torch.nn.Conv2d(3, 16, 1), torch.nn.BatchNorm2d(16))
noise = layers(torch.ones(4, 3, 7, 7))
shifted = noise + 0.5
"""


def test_the_rounding_that_a_normalisation_magnifies_is_no_fault(work):
    work.write({"src/run.py": CONSTANT_NORMALISED})
    work.convert()
    work.run("verify", "src", "out", "--record", "file", "--", "run.py")
    work.run("verify", "src", "out", "--against", "file")
    work.write({"out/run.py": work.read("out/run.py").replace("0.5", "0.51")})
    assert "differs" in work.run("verify", "src", "out", "--against", "file", status=1)


FORMS = """\
import torch

pair = torch.zeros(2)
count = pair.numel()
labels = torch.zeros(300_000, dtype=torch.long)
weights = torch.ones(2, requires_grad=True)
sparse = torch.sparse_coo_tensor([[0, 1], [1, 0]], weights * 2, (2, 2))
torch.sparse.mm(sparse, torch.eye(2)).sum().backward()
"""


def test_what_is_a_tensor_on_one_side_only_or_differs_out_of_sight_is_found(work):
    work.write({"src/run.py": FORMS})
    work.convert()
    record(work / "src", ["run.py"], recording := work / "new folder/recording")
    assert compare(work / "src", work / "out", recording).ok
    good = work.read("out/run.py")
    for old, new, said in (
        ("pair = ", "pair = None and ", "is no tensor on Paddle and float32 [2] on torch"),
        ("rt.zeros(2)", "rt.zeros(2).numpy()", "is float32 array [2] on Paddle"),
        ("count = ", "count = paddle.to_tensor(0) + ", "is int64 [] on Paddle and no tensor on torch"),
        ("labels = ", "labels = (paddle.arange(300_000) == 7).long() * 5000 + ", "the mean of one block is 4."),
        ("weights * 2", "weights * 3", "one element is 3.0 on Paddle and 2.0 on torch"),
    ):
        work.write({"out/run.py": good.replace(old, new)})
        (divergence,) = compare(work / "src", work / "out", recording).divergences
        assert said in divergence.text


@pytest.mark.parametrize("kind", ["detached gradient", "optimizer setting"])
def test_a_fault_in_the_first_step_is_said_to_be_there(kind, recordings, tmp_path):
    fault = next(fault for fault in FAULTS if fault.kind == kind)
    (divergence,) = compare(PROGRAMS, plant(fault, tmp_path), recordings / fault.program).divergences
    assert divergence.step == 0


OWN_BACKWARD = """\
import torch


class Sine(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x.sin()

    @staticmethod
    def backward(ctx, gradient):
        return gradient * ctx.saved_tensors[0].cos()


x = torch.rand(3, dtype=torch.float64, requires_grad=True)
loss = (Sine.apply(x) + Sine.apply(x * 2)).sum()
loss.backward()
try:
    loss.backward()
except RuntimeError:
    (x * x).sum().backward()
slopes = torch.autograd.grad((Sine.apply(x) + Sine.apply(x * 2)).sum(), x)
is_right = torch.autograd.gradcheck(Sine.apply, x) and torch.autograd.gradgradcheck(lambda y: y**3, x)

inverse = torch.linalg.pinv(torch.randn(2, 3, dtype=torch.complex128))
grown = torch.zeros(1)
grown.resize_(3).fill_(1)

nn = torch.nn
scores = nn.AdaptiveLogSoftmaxWithLoss(4, 6, [2], 2.0)(torch.rand(3, 4), torch.tensor([0, 3, 5])).loss
encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, batch_first=True), 1).eval()
lazy = nn.Sequential(nn.LazyLinear(4), nn.LazyBatchNorm1d(), nn.RReLU())
with torch.no_grad():
    encoded = encoder(torch.rand(2, 3, 4), src_key_padding_mask=torch.arange(3) >= torch.tensor([[3], [2]]))
    outputs = lazy(encoded), lazy.eval()(encoded)
"""


def test_watching_changes_no_result_and_the_order_of_a_backward_pass_is_no_fault(work):
    work.write({"src/run.py": OWN_BACKWARD})
    work.convert()
    record(work / "src", ["run.py"], work / "recording")
    verification = compare(work / "src", work / "out", work / "recording")
    assert verification.ok, verification.divergences
    work.replace("out/run.py", ".cos()", ".sin()")
    (divergence,) = compare(work / "src", work / "out", work / "recording").divergences
    assert (divergence.kind, divergence.original.line) == ("gradient", 12)
