"""Importing the runtime changes no result of plain Paddle code, but for the `stop_gradient` flag of `.grad`."""

import pickle
import subprocess
import sys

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
        *(cube[0, :, index], cube[:, index, None, index], flags / (x > 0), index.pow(0.5), index.mean(), list(x)),
        *(index * np.float32(2.5), alias, y, written, w.grad, w.astype("int64").stop_gradient),
        *(index + 2**60, index * np.float32(0.5), x * 1e-20 == 0, x.sum() // 2, x.astype('float64') ** 0.3),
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
__import__("paddleport_rt")  # as another file would: one that names it counts as converted
with open(sys.argv[1], "wb") as file:
    pickle.dump((before, run()), file)
"""


def test_results_are_the_same_after_the_import(tmp_path):
    subprocess.run([sys.executable, "-W", "ignore", "-c", PROGRAM, tmp_path / "results"], cwd=ROOT, check=True)
    before, after = pickle.loads((tmp_path / "results").read_bytes())
    assert difference(before, after, tolerance=1e-12) is None


def test_a_negative_tensor_stays_false_in_a_file_of_plain_paddle():
    program = "import paddleport_rt; exec('import paddle; assert not paddle.to_tensor(-1.0)', {})"
    assert subprocess.run([sys.executable, "-W", "ignore", "-c", program], cwd=ROOT).returncode == 0
