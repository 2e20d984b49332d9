"""Hand-written Paddle that uses a natively converted example: `use_tools.py MODULE CHECKPOINT`"""

import importlib
import sys

import numpy as np
import paddle
from loading import load

example = importlib.import_module(sys.argv[1])
saved = load(sys.argv[2])
inputs, expected = saved["inputs"], saved["outputs"].numpy()
shape = [None, *inputs.shape[1:]]


def loaded():
    model = example.Model()
    model.load_state_dict(saved["state"])
    model.eval()
    return model


def check(outputs, tolerance=1e-4):
    np.testing.assert_allclose(outputs.astype("float32").numpy(), expected, atol=tolerance)


check(loaded()(inputs))
# It counts only the parameters of layers that hold no others.
assert 0 < paddle.summary(loaded(), input=inputs)["total_params"] <= saved["parameters"]

static = paddle.jit.to_static(loaded(), [paddle.static.InputSpec(shape, inputs.dtype)], full_graph=True)
check(static(inputs))
paddle.jit.save(static, "exported/model")
check(paddle.jit.load("exported/model")(inputs))

with paddle.amp.auto_cast(dtype="bfloat16"):
    check(loaded()(inputs), 0.1)  # bfloat16 has three digits

labels = saved["outputs"].argmin(-1, keepdim=True)
model = paddle.Model(loaded())
model.prepare(paddle.optimizer.Adam(0.01, parameters=model.parameters()), paddle.nn.CrossEntropyLoss())
data = paddle.io.TensorDataset([inputs, labels])
before = model.evaluate(data, batch_size=4, verbose=0)["loss"][0]
model.fit(data, batch_size=4, epochs=30, verbose=0)
assert model.evaluate(data, batch_size=4, verbose=0)["loss"][0] < before / 2
assert "paddleport_rt" not in sys.modules
