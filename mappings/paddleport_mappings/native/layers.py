"""The classes of `torch.nn`.

A class that projects often pass around, extend or test for has a last rule without conditions, so that it means
one thing in all their files.
"""

from __future__ import annotations

from ..rows import Condition
from . import habits
from .conditions import (
    AS_TYPE,
    CHECKED,
    FIRST_ORDER,
    NO_SECOND_DERIVATIVE,
    TRUSTED,
    UNCALLED,
    family,
    gets,
    given,
    lacks,
    literal,
    other_than,
)
from .functional import IGNORED_LABEL, LAST_WINDOW, NO_TARGET_GRADIENT, NO_WEIGHT
from .rules import Rule, rule, table
from .traits import LAYERS, RECURRENT, TRANSFORMERS

_INITIAL = "Paddle's starts from other values"
_NOT_IN_PLACE = literal("inplace", False)
_FRESH_INPUT = Condition("nothing reads its input afterwards", lambda call: call.gets_new_inputs)
_CLASS_INDICES = gets("it gets a matrix of scores and class indices", r"T:float32:2(:g)?,T:int64:1")
_FIXED_TARGET = gets("its target has no gradient", r"[^,]+,T:\w+:\d+")


def _activation(name: str, parameters: str = "") -> list[str | Rule]:
    """Paddle's has no `inplace`, which matters only where something else reads the input afterwards."""
    write = f"nn.{name}({parameters}{', ' * bool(parameters)}~inplace)"
    rules: list[str | Rule] = [rule(write, each) for each in (_NOT_IN_PLACE, _FRESH_INPUT, CHECKED)]
    return [*rules, rule(f"nn.{name}", AS_TYPE), rule("helpers.$", why="Paddle's has no `inplace`")]


def _pooling(name: str, more: str) -> list[str | Rule]:
    return [
        f"nn.{name}D(kernel_size, stride, padding{more})",
        rule(f"nn.{name}D", AS_TYPE),
        rule("helpers.$", why=LAST_WINDOW),
    ]


_RULES = table(
    "torch.nn.",
    {
        "Module": "nn.Layer",
        "ModuleList": ["nn.LayerList(sublayers=modules)", "nn.LayerList"],
        "ModuleDict": ["nn.LayerDict(sublayers=modules)", "nn.LayerDict"],
        "Sequential Identity Tanh Sigmoid Softsign Tanhshrink LogSigmoid": "nn.$",
        "Parameter": ["nn.Parameter(data, requires_grad)", rule("nn.Parameter", AS_TYPE)],
        "ParameterList": ["nn.ParameterList(parameters=values)", rule("nn.ParameterList", AS_TYPE)],
        "Linear": rule("helpers.Linear", why="Paddle's weight is transposed, and starts from other values"),
        "Conv1d Conv2d Conv3d ConvTranspose1d ConvTranspose2d ConvTranspose3d": rule("helpers.$", why=_INITIAL),
        "Embedding": [
            rule(
                "nn.Embedding(num_embeddings, embedding_dim, *, device, dtype, weight_attr=nn.initializer.Normal())",
                lacks(habits.READS_EMBEDDINGS),
            ),
            rule("nn.Embedding", AS_TYPE),
            rule("helpers.$", why="Paddle's gives zeros for the padding, whatever its row holds"),
        ],
        "Embedding.from_pretrained": "helpers.$",
        "BatchNorm1d BatchNorm2d BatchNorm3d": rule(
            "helpers.$", why="Paddle keeps a biased running variance, under another name"
        ),
        "InstanceNorm1d InstanceNorm2d InstanceNorm3d RMSNorm PReLU": rule(
            "helpers.$", why="Paddle's has other parameters"
        ),
        "LayerNorm": [
            rule(
                "nn.LayerNorm(normalized_shape, epsilon=eps, *, elementwise_affine, bias, device, dtype)",
                lacks(habits.READS_NORMS),
                TRUSTED,
            ),
            rule("nn.LayerNorm", AS_TYPE),
            "helpers.LayerNorm",
        ],
        "GroupNorm": [
            rule(
                "nn.GroupNorm(num_groups, num_channels, epsilon=eps, *, ~affine, device, dtype)",
                literal("affine", True),
                lacks(habits.READS_NORMS),
            ),
            rule("nn.GroupNorm", AS_TYPE),
            rule("helpers.$", why=NO_WEIGHT),
        ],
        "LSTM GRU RNN": rule("helpers.$", family(RECURRENT), why="Paddle puts the batch first, and has other keys"),
        "LSTMCell GRUCell RNNCell": rule("helpers.$", why="Paddle's returns its output beside the state"),
        "MultiheadAttention TransformerEncoderLayer TransformerDecoderLayer "
        "TransformerEncoder TransformerDecoder Transformer": rule(
            "helpers.$", family(TRANSFORMERS), why="Paddle's has other parameters"
        ),
        "Transformer.generate_square_subsequent_mask": "helpers.generate_square_subsequent_mask",
        "Unfold": "paddle.compat.nn.Unfold",
        "CTCLoss KLDivLoss Threshold Dropout1d CosineSimilarity UpsamplingNearest2d UpsamplingBilinear2d": "helpers.$",
        "modules.batchnorm._BatchNorm": rule("helpers._BatchNorm", AS_TYPE),
        "ReLU": _activation("ReLU"),
        "LeakyReLU": _activation("LeakyReLU", "negative_slope"),
        "SiLU": _activation("Silu"),
        "ELU": _activation("ELU", "alpha"),
        "ReLU6": _activation("ReLU6"),
        **{name: _activation(name) for name in ("SELU", "Mish", "Hardswish", "Hardsigmoid")},
        "CELU": _activation("CELU", "alpha"),
        "GELU Softplus": "nn.$",
        "GLU": ["nn.GLU(axis=dim)", rule("nn.GLU", AS_TYPE), "helpers.GLU"],
        "Softmax": [
            rule("nn.Softmax(axis=dim)", given("dim"), other_than("dim", None)),
            rule("nn.Softmax", AS_TYPE),
            rule("helpers.Softmax", why="with no dimension, Paddle takes the last"),
        ],
        "LogSoftmax": [
            rule("nn.LogSoftmax(axis=dim)", given("dim"), other_than("dim", None), CHECKED),
            rule("nn.LogSoftmax", AS_TYPE),
            rule("helpers.LogSoftmax"),
        ],
        "Dropout": ["nn.Dropout(p, ~inplace)", "nn.Dropout"],
        **{f"Dropout{n}d": [f"nn.Dropout{n}D(p, ~inplace)", f"nn.Dropout{n}D"] for n in "23"},
        "Flatten": [
            rule("nn.Flatten(start_axis=start_dim, stop_axis=end_dim)", FIRST_ORDER),
            rule("nn.Flatten", AS_TYPE),
            rule("helpers.Flatten", why=NO_SECOND_DERIVATIVE),
        ],
        "Hardtanh": [
            rule("nn.Hardtanh(min=min_val, max=max_val, ~inplace)", each) for each in (_NOT_IN_PLACE, CHECKED)
        ],
        "modules.loss._Loss": rule(
            "helpers.Loss",
            Condition("it is no class test", lambda call: not call.is_type),
            why="Paddle's losses have no common base",
        ),
        "Unflatten": "nn.Unflatten(axis=dim, shape=unflattened_size)",
        **{f"MaxPool{n}d": _pooling(f"MaxPool{n}", "") for n in "123"},
        **{f"AvgPool{n}d": _pooling(f"AvgPool{n}", ", *, exclusive=not {count_include_pad}|False") for n in "123"},
        **{f"AdaptiveAvgPool{n}d": f"nn.AdaptiveAvgPool{n}D" for n in "123"},
        **{f"AdaptiveMaxPool{n}d": f"nn.AdaptiveMaxPool{n}D(output_size)" for n in "123"},
        **{
            f"{kind}Pad{n}d": rule(f"nn.{kind}Pad{n}D(padding)")
            for kind in ("Reflection", "Replication", "Zero", "Circular")
            for n in "12"
        },
        **{f"ConstantPad{n}d": rule(f"nn.ConstantPad{n}D(padding, value)") for n in "12"},
        "PixelShuffle PixelUnshuffle": "nn.$",
        "Upsample": [
            rule(
                "nn.Upsample(size, scale_factor, mode)",
                literal("mode", "nearest"),
                literal("scale_factor", 2, 4, 8),
                literal("size", None),
                gets("it gets images", r"T:\w+:[45](:g)?"),
            ),
            rule(
                "nn.Upsample(size, scale_factor, mode, align_corners)",
                literal("mode", "nearest", "bilinear", "linear", "bicubic", "trilinear"),
                other_than("align_corners", None),
                CHECKED,
            ),
            rule("nn.Upsample", AS_TYPE),
            rule("helpers.Upsample", why="Paddle samples other points for some sizes"),
        ],
        "CrossEntropyLoss": [
            rule("nn.CrossEntropyLoss(*, ignore_index, reduction)", _CLASS_INDICES),
            rule("helpers.CrossEntropyLoss", why="Paddle looks for the classes in the last dimension"),
        ],
        "MSELoss L1Loss": ["nn.$(*, reduction)", rule("nn.$", UNCALLED)],
        "SmoothL1Loss": ["nn.$(*, reduction)", rule("nn.$", AS_TYPE), rule("helpers.$", why="Paddle's has no `beta`")],
        "HuberLoss": "nn.SmoothL1Loss(reduction, delta)",
        "NLLLoss": rule("helpers.$", why=IGNORED_LABEL),
        "BCELoss": [rule("nn.BCELoss(weight, *, reduction)", _FIXED_TARGET), rule("helpers.$", why=NO_TARGET_GRADIENT)],
        "BCEWithLogitsLoss": [
            rule("nn.BCEWithLogitsLoss(weight, *, reduction, pos_weight)", _FIXED_TARGET),
            rule("helpers.$", why=NO_TARGET_GRADIENT),
        ],
    },
)


def _in_family(name: str, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """Where a name may become Paddle's class or a helper, a test that could tell them apart makes it the helper."""
    has_helper = rules[-1].write.startswith("helpers.")
    paddles = (family(LAYERS), *[lacks(habits.tests_for(name.rpartition(".")[2]))] * has_helper)
    return tuple(
        each._replace(when=(*(paddles if each is not rules[-1] else paddles[:1]), *each.when)) for each in rules
    )


RULES = {name: _in_family(name, rules) for name, rules in _RULES.items()}
