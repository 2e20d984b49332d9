"""A model's initial values, structure and results; and the parameter shapes of every model."""

import contextlib
from functools import partial

import torch
from _inputs import numbers
from torchvision import models
from torchvision.models.swin_transformer import PatchMergingV2, SwinTransformerBlockV2

FAMILIES = """
    resnet18 resnext50_32x4d alexnet vgg11_bn squeezenet1_0 squeezenet1_1 densenet121 mobilenet_v2 mobilenet_v3_small
    mobilenet_v3_large shufflenet_v2_x0_5 mnasnet0_75 efficientnet_b0 efficientnet_v2_s convnext_tiny regnet_x_400mf
    regnet_y_400mf swin_t swin_v2_t googlenet inception_v3
"""
MAKERS = {name: partial(models.get_model, name, num_classes=7) for name in FAMILIES.split()} | {
    "dilated resnet50": partial(
        models.resnet50, replace_stride_with_dilation=[False, True, True], zero_init_residual=True
    ),
    "reduced mobilenet": partial(models.mobilenet_v3_large, reduced_tail=True, dilated=True, width_mult=0.5),
    "small vit": partial(models.VisionTransformer, 64, 16, 2, 2, 8, 12, 0.1, representation_size=6),
    "small swin_v2": partial(
        models.SwinTransformer,
        [4, 4],
        8,
        [2, 2],
        [2, 4],
        [5, 5],
        block=SwinTransformerBlockV2,
        downsample_layer=PatchMergingV2,
    ),
}


def head(tensor):
    return tensor.detach().flatten()[:50].clone()


def run(name):
    model, side = MAKERS[name](), 299 if name == "inception_v3" else 64
    initial = {key: head(value) for key, value in model.state_dict().items()}
    if "vit" in name:
        torch.nn.init.normal_(model.heads.head.weight)
    # In float32, deep untrained networks on so small a batch blow rounding up to the third digit.
    model, x = model.double(), numbers(2, 3, side, side).double()
    trained = model(x)
    # Normalising by the statistics of one batch makes the scores depend on the input, as trained ones do.
    for layer in model.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.momentum = 1.0
    with torch.no_grad():
        model(x)
    scores = model.eval()(x)
    scores.square().sum().backward()
    children = [path for path, _ in model.named_modules()]
    return list(initial), initial, children, trained, scores, head(list(model.parameters())[-2].grad)


@contextlib.contextmanager
def without_weights():
    """The largest models would take minutes to fill."""
    fills = {name: getattr(torch.nn.init, name) for name in dir(torch.nn.init) if name[0] != "_" and name[-1] == "_"}
    vars(torch.nn.init).update(dict.fromkeys(fills, lambda tensor, *args, **kwargs: tensor))
    try:
        yield
    finally:
        vars(torch.nn.init).update(fills)


def shapes(name):
    with without_weights():
        model = models.get_model(name)
    settings = [
        (path, key, float(value))
        for path, layer in model.named_modules()
        for key in ("p", "eps", "momentum")
        if (value := getattr(layer, key, None))
    ]
    return [(key, list(value.shape)) for key, value in model.state_dict().items()], settings


CHECKS = {f"run {name}": partial(run, name) for name in MAKERS}
CHECKS |= {f"shapes {name}": partial(shapes, name) for name in models.list_models(models, exclude="maxvit*")}
CHECKS["names"] = lambda: [name for name in sorted(vars(models)) if name[0].isupper() and "Max" not in name]
