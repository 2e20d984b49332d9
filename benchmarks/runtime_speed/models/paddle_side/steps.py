"""What the models share."""

import paddle
import paddle.nn.functional as F


def training(model, optimizer, inputs, targets):
    def step():
        optimizer.clear_grad(set_to_zero=False)
        F.cross_entropy(model(inputs), targets).backward()
        optimizer.step()

    return step


def inference(model, *inputs):
    model.eval()

    def step():
        with paddle.no_grad():
            return model(*inputs)

    return step
