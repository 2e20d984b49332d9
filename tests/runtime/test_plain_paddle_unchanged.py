"""Importing the runtime changes no result of plain Paddle code, but for the faults that its table lists."""

import pickle
import subprocess
import sys

import paddle
import pytest

from paddleport_mappings import methods
from paddleport_mappings.rows import Plain
from paddleport_rt._tensor.replaced import REPLACED
from tests.support import ROOT
from tests.support.values import difference

PROGRAM = """
import pickle
import sys

import numpy as np
import paddle
from tests.support.values import freeze


def tensors():
    x = paddle.to_tensor([[1.0, 5, 3], [4, 2, 6]])
    cube, index, flags = paddle.arange(24.0).reshape([2, 3, 4]), paddle.to_tensor([0, 1]), x > 2
    alias = y = x.clone()
    y += 1
    written = x.clone()
    written[0][1] = 9.0
    written[flags] = -1.0
    w = paddle.to_tensor([1.0, 2, 3], stop_gradient=False)
    (w * x).flatten().sum().backward()
    return [
        *(x.max(1), x.median(), x.numel(), x.equal(x), x.flip(0, 1), x.split(2), x.reshape([0, 3]), x.T, x[::-1]),
        *(cube[:, index], cube[index, 1:], flags & (x > 0), index.pow(0.5), list(x)),
        *(alias, y, written, w.grad, w.astype("int64").stop_gradient),
        *(x.sum(0, 'float64'), paddle.ones([300, 300]).sum(1, 'float64', True), x.transpose([1, 0]), x // 2, x**2),
        *(type(x.shape).__name__, x.layout, callable(x.real), x @ x.T, cube @ cube.mT, x.expand([2, 2, 3])),
    ]


def trained(model, batch):
    optimizer = paddle.optimizer.Adam(parameters=model.parameters())
    output = model(batch)
    (output[0] if isinstance(output, tuple) else output).square().mean().backward()
    optimizer.step()
    return [output, model.parameters()[0], model.parameters()[-1]]


def run():
    paddle.seed(0)
    np.random.seed(0)
    images, steps = paddle.randn([2, 3, 32, 32]), paddle.randn([2, 5, 8])
    return freeze([
        tensors(),
        trained(paddle.vision.models.mobilenet_v3_small(scale=0.25, num_classes=4), images),
        trained(paddle.vision.models.shufflenet_v2_x0_25(num_classes=4), images),
        trained(paddle.nn.TransformerEncoderLayer(8, 2, 16), steps),
        trained(paddle.nn.LSTM(8, 4), steps),
    ])


before = run()
import paddleport_rt

with open(sys.argv[1], "wb") as file:
    pickle.dump((before, run()), file)
"""


def test_results_are_the_same_after_the_import(tmp_path):
    subprocess.run([sys.executable, "-W", "ignore", "-c", PROGRAM, tmp_path / "results"], cwd=ROOT, check=True)
    before, after = pickle.loads((tmp_path / "results").read_bytes())
    assert difference(before, after, tolerance=1e-12) is None


def run(program):
    return subprocess.check_output([sys.executable, "-W", "ignore", "-c", program], cwd=ROOT, text=True)


def test_the_table_lists_every_replaced_member():
    program = """
import paddle
before = dict(vars(paddle.Tensor))
from paddleport_rt._tensor.replaced import REPLACED
changed = {name for name, member in before.items() if vars(paddle.Tensor).get(name) is not member}
print(sorted(changed - set(REPLACED)), len(changed) <= 150)
"""
    assert run(program) == "[] True\n"


def test_a_plain_row_names_a_member_that_takes_torchs_calls():
    plain = {name for name, row in methods.ROWS.items() if isinstance(row, Plain)}
    assert plain <= set(REPLACED)


def test_a_call_has_one_meaning_whoever_makes_it():
    program = "import paddle; x = paddle.to_tensor(-1.0); result = bool(x), (x * 1e-20 == 0).item()"
    bare, converted = {}, {}
    exec(program, bare)
    exec(f"import paddleport_rt as rt; {program}", converted)
    assert bare["result"] == converted["result"] == (True, False)


def test_a_method_with_another_meaning_stays_paddles():
    assert len(paddle.ones([6]).split(2)) == 2
    with pytest.raises(ValueError, match="divisible"):
        paddle.ones([5]).split(2)
