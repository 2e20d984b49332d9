"""Converted modules among plain Paddle layers, optimizers and the exporter."""

import textwrap

import numpy as np
import pytest

from tests.support.parity import run_text


def on_paddle(source):
    return run_text("paddle", "import paddle\nfrom paddleport_rt import nn\n" + textwrap.dedent(source))


def test_paddle_layer_as_a_child():
    result = on_paddle("""
        def build():
            return nn.Sequential(paddle.nn.Sequential(paddle.nn.Linear(2, 3), nn.BatchNorm1d(3))).double().eval()

        model, twin, x = build(), build(), paddle.ones([4, 2], "float64")
        twin.load_state_dict(model.state_dict())
        result = [list(model.state_dict())[:3], bool((model(x) == twin(x)).all()), model[0][1].training]
        result += [model[0][1].num_batches_tracked.dtype, isinstance(model[0][0].weight, nn.Parameter)]
    """)
    assert result == [["0.0.weight", "0.0.bias", "0.1.weight"], True, False, "dtype int64", True]


def test_module_as_a_child_of_a_paddle_layer():
    result = on_paddle("""
        def build():
            model = paddle.nn.Sequential(nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1d(3)), paddle.nn.Linear(3, 1))
            return model.to(dtype="float64")

        model, twin, x = build(), build(), paddle.randn([4, 2], "float64")
        before = model[0][0].weight.clone()
        optimizer = paddle.optimizer.Adam(parameters=model.parameters(), grad_clip=paddle.nn.ClipGradByGlobalNorm(1))
        model(x).square().sum().backward()
        optimizer.step()
        twin.set_state_dict(model.state_dict())
        result = [bool((model[0][0].weight != before).all()), bool((model.eval()(x) == twin.eval()(x)).all())]
        twin[0].set_state_dict(model[0].state_dict())
        result += [len(model.sublayers()), twin[0][1].num_batches_tracked.item(), twin[0][1].num_batches_tracked.dtype]
    """)
    assert result == [True, True, 4, 1, "dtype int64"]


def test_paddles_tools_do_not_pass_over_converted_layers():
    result = on_paddle("""
        model = nn.Sequential(nn.Linear(2, 3), paddle.nn.Sequential(nn.BatchNorm1d(3), paddle.nn.BatchNorm1D(3)))
        weight, keys = model[1][0].weight, list(model.state_dict())
        model = paddle.nn.SyncBatchNorm.convert_sync_batchnorm(model)
        result = [type(model[1][0]) is nn.SyncBatchNorm, type(model[1][1]) is paddle.nn.SyncBatchNorm]
        result += [model[1][0].weight is weight, list(model.state_dict()) == keys]
        result.append(paddle.flops(paddle.nn.Sequential(paddle.nn.Linear(2, 3)), [1, 2]))
        try:
            paddle.flops(model, [4, 2])
        except NotImplementedError as error:
            result.append("would count a converted Linear as 0" in str(error))
    """)
    assert result == [True, True, True, True, 6, True]


MODELS = {
    "cnn": "nn.Sequential(nn.Conv1d(3, 4, 2), nn.BatchNorm1d(4), nn.ReLU(True), nn.Flatten(), nn.Linear(12, 2))",
    "lstm": "nn.LSTM(4, 3, bidirectional=True, batch_first=True)",
    "encoder": "nn.TransformerEncoderLayer(4, 2, 8, batch_first=True)",
}


@pytest.mark.parametrize("name", MODELS)
def test_exported_model_gives_the_eager_result(name):
    eager, loaded = on_paddle(f"""
        model, x = {MODELS[name]}.eval(), paddle.randn([2, 3, 4])
        paddle.jit.save(model, "./model", [paddle.static.InputSpec([None, 3, 4])])
        result = [paddle.utils.flatten(each(x))[0] for each in (model, paddle.jit.load("./model"))]
    """)
    np.testing.assert_allclose(loaded.values, eager.values, atol=1e-5)


def test_training_under_to_static_updates_buffers_and_gives_gradients():
    eager, static = on_paddle(f"""
        import copy
        model, x = {MODELS["cnn"]}, paddle.randn([2, 3, 4])
        result = []
        for each in (model, paddle.jit.to_static(copy.deepcopy(model), full_graph=True, backend=None)):
            each(x).sum().backward()
            result.append([each[0].weight.grad, each[1].running_var, each[1].num_batches_tracked])
    """)
    for expected, actual in zip(eager, static):
        np.testing.assert_allclose(actual.values, expected.values, atol=1e-5)


@pytest.mark.parametrize("full_graph", [True, False])
def test_to_static_keeps_the_control_flow_of_a_child_in_a_container(full_graph):
    result = on_paddle(f"""
        class Branch(nn.Module):
            def forward(self, x):
                if x.sum() > 0:
                    return x * 2
                return x - 1

        model = paddle.jit.to_static(nn.Sequential(nn.Hardtanh(), Branch()), full_graph={full_graph}, backend=None)
        result = [model(paddle.full([1], value)).item() for value in (3.0, -3.0)]
    """)
    assert result == [2.0, -2.0]


def test_to_static_follows_writes_in_place():
    result = on_paddle("""
        import paddleport_rt as rt

        class Counting(nn.Module):
            def __init__(self):
                super().__init__()
                self.register_buffer("total", paddle.zeros([2]))
                self.relu = nn.ReLU(inplace=True)

            def forward(self, x):
                y = x * 2
                self.relu(y)
                self.total = rt.iadd(self.total, y)
                return y + self.total

        model = paddle.jit.to_static(Counting(), full_graph=True, backend=None)
        result = [model(paddle.to_tensor([-1.0, 1.0])).tolist() for _ in range(2)] + [model.total.tolist()]
    """)
    assert result == [[0, 4], [0, 6], [0, 4]]
