"""`torch.nn.functional` and `torch.nn.init`."""

from ..rows import Call, Condition
from .conditions import (
    CHECKED,
    SAFE_WRITE,
    TRUSTED,
    UNCALLED,
    UNUSED,
    alike,
    dtype_among,
    given,
    literal,
    naturals,
    no_gradient,
    not_float64,
    not_rank,
    not_tensor,
    other_than,
    rank,
)
from .rules import rule, table

_NOT_IN_PLACE = literal("inplace", False)
_NUMERIC_PADDING = other_than("padding", "same", "valid")
_LOSS = "input, label=target"
_MATRIX_OF_SCORES = (rank("input", 2), dtype_among("target", "int64"))
NO_TARGET_GRADIENT = "Paddle gives the target no gradient"
IGNORED_LABEL = "for an ignored label, Paddle's gradient writes outside its memory"
LAST_WINDOW = "with `ceil_mode`, Paddle also starts a window in the padding"
NO_WEIGHT = "with no weight, Paddle's gradient is wrong"
_REPLACES = "Paddle's gives the tensor new memory, which its base does not see, and returns None"


def _is_attribute(call: Call) -> bool:
    """Its `.data` is dropped."""
    node = call.arguments["tensor"].node
    return getattr(node.value if getattr(node, "attr", "") == "data" else node, "attr", "data") != "data"


_IS_ATTRIBUTE = Condition("the tensor is an attribute", _is_attribute)
_OF_A_PARAMETER = (UNUSED, _IS_ATTRIBUTE)
_CLASSES_LAST = "Paddle looks for the classes in the last dimension"

_FUNCTIONS = table(
    "torch.nn.functional.",
    {
        "relu": [
            rule("F.relu(x=input, ~inplace)", _NOT_IN_PLACE),
            rule("F.relu_(x=input, ~inplace)", literal("inplace", True), SAFE_WRITE),
            rule("F.relu(x=input, ~inplace)", CHECKED),
        ],
        "relu6 silu mish hardswish hardsigmoid": [
            rule("F.$(x=input, ~inplace)", _NOT_IN_PLACE),
            rule("F.$(x=input, ~inplace)", CHECKED),
        ],
        "selu": [rule("F.selu(x=input, ~inplace)", each, not_float64("input")) for each in (_NOT_IN_PLACE, CHECKED)],
        "leaky_relu": [
            rule("F.leaky_relu(x=input, negative_slope, ~inplace)", each) for each in (_NOT_IN_PLACE, CHECKED)
        ],
        "elu celu": [rule("F.$(x=input, alpha, ~inplace)", each) for each in (_NOT_IN_PLACE, CHECKED)],
        "hardtanh": rule("F.hardtanh(x=input, min=min_val, max=max_val, ~inplace)", _NOT_IN_PLACE),
        "gelu": [rule("F.gelu(x=input, approximate)"), "F.gelu"],
        "sigmoid tanh softsign tanhshrink": "F.$(x=input)",
        "logsigmoid": "F.log_sigmoid(x=input)",
        "softplus": "F.softplus(x=input, beta, threshold)",
        "glu": "F.glu(x=input, axis=dim)",
        "softmax": rule("F.softmax(x=input, axis=dim, *, dtype)", given("dim"), other_than("dim", None)),
        "log_softmax": [
            rule("F.log_softmax(x=input, axis=dim)", given("dim"), other_than("dim", None), CHECKED),
            rule("helpers.log_softmax", given("dim"), why="Paddle's stops at -64, even for a score of -inf"),
        ],
        "dropout": [rule("F.dropout(x=input, p, *, training, ~inplace)", each) for each in (_NOT_IN_PLACE, CHECKED)],
        "linear": "paddle.compat.nn.functional.linear(input, weight, bias)",
        "conv1d conv2d conv3d": [
            rule("F.$(x=input, weight, bias, stride, padding, dilation, groups)", _NUMERIC_PADDING),
            rule("helpers.convolve", why='Paddle pads "same" as if there were no dilation'),
        ],
        **{
            f"conv_transpose{n}d": rule(
                f"F.conv{n}d_transpose(x=input, weight, bias, stride, padding, *, output_padding, groups, dilation)"
            )
            for n in "123"
        },
        "max_pool1d max_pool2d max_pool3d": [
            rule("F.$(x=input, kernel_size, stride, padding)", other_than("stride", ())),
            rule("helpers.$", literal("dilation", 1), why=LAST_WINDOW),
        ],
        "avg_pool1d avg_pool2d avg_pool3d": [
            "F.$(x=input, kernel_size, stride, padding, *, exclusive=not {count_include_pad}|False)",
            rule("helpers.$", literal("divisor_override", None), why=LAST_WINDOW),
        ],
        "adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d": "F.$(x=input, output_size)",
        "adaptive_max_pool1d adaptive_max_pool2d": "F.$(x=input, output_size)",
        "pad": [
            rule(
                "paddle.compat.nn.functional.pad(input, pad, mode, value)",
                naturals("pad"),
                CHECKED,
                other_than("value", None),
            ),
            rule("helpers.pad", why="Paddle's cannot crop, and orders the paddings in another way", any_dtype=True),
        ],
        "interpolate": [
            rule(
                "F.interpolate(x=input, size, scale_factor, mode, align_corners)",
                literal("mode", "nearest"),
                literal("scale_factor", 2, 4, 8),
                other_than("align_corners", None),
                literal("size", None),
                rank("input", 4, 5),
            ),
            rule(
                "F.interpolate(x=input, size, scale_factor, mode, align_corners)",
                literal("mode", "nearest", "bilinear", "linear", "bicubic", "trilinear"),
                CHECKED,
                other_than("align_corners", None),
                not_float64("input"),
            ),
            rule("helpers.interpolate", not_float64("input"), why="Paddle samples other points for some sizes"),
        ],
        "pixel_shuffle": "F.pixel_shuffle(x=input, upscale_factor)",
        "pixel_unshuffle": "F.pixel_unshuffle(x=input, downscale_factor)",
        "unfold": "paddle.compat.nn.functional.unfold(input, kernel_size, dilation, padding, stride)",
        "grid_sample": rule(
            "F.grid_sample(x=input, grid, mode, padding_mode, align_corners=align_corners|False)",
            literal("mode", "bilinear"),
            other_than("align_corners", None),
        ),
        "affine_grid": rule(
            "F.affine_grid(theta, out_shape=size, align_corners=align_corners|False)", other_than("align_corners", None)
        ),
        "normalize": [
            rule("F.normalize(x=input, p, axis=dim)", not_rank("input", 0)),
            rule("helpers.normalize", not_rank("input", 0), why="Paddle's epsilon changes every gradient"),
        ],
        "layer_norm": [
            rule("F.layer_norm(x=input, normalized_shape, weight, bias, epsilon=eps)", not_rank("input", 1), TRUSTED),
            rule("helpers.$", why="Paddle's needs a batch"),
        ],
        "batch_norm": rule("helpers.$", why="Paddle keeps a biased running variance"),
        "ctc_loss": rule("helpers.$", why="Paddle's takes only padded int32 targets"),
        "prelu": rule("helpers.$", why="Paddle's crashes where only one of the two needs a gradient"),
        "dropout2d": rule("F.dropout2d(x=input, p, training, ~inplace)", _NOT_IN_PLACE),
        "dropout1d threshold rms_norm gumbel_softmax": "helpers.$",
        "softshrink": "F.$(x=input, threshold=lambd)",
        "fold": "F.fold(x=input, output_sizes=output_size, kernel_sizes=kernel_size, *, "
        "strides=stride, paddings=padding, dilations=dilation)",
        "pairwise_distance": rule("F.pairwise_distance(x=x1, y=x2, p, epsilon=eps, keepdim)", not_rank("x1", 0)),
        "margin_ranking_loss": rule(
            "F.margin_ranking_loss(input=input1, other=input2, label=target, margin, *, reduction)",
            not_rank("input1", 0),
        ),
        "group_norm": rule("helpers.$", why=NO_WEIGHT),
        "embedding": "F.embedding(x=input, weight)",
        "one_hot": rule("helpers.one_hot", why="Paddle returns floats"),
        "cosine_similarity": rule(
            "helpers.cosine_similarity", why="Paddle bounds the product of the norms, and torch each"
        ),
        "scaled_dot_product_attention": rule(
            "helpers.scaled_dot_product_attention", why="Paddle puts the heads after the sequence"
        ),
        "cross_entropy": [
            rule(f"F.cross_entropy({_LOSS}, *, ignore_index, reduction)", *_MATRIX_OF_SCORES, why=_CLASSES_LAST),
            rule("helpers.cross_entropy", why=_CLASSES_LAST),
        ],
        "nll_loss": rule("helpers.$", why=IGNORED_LABEL),
        "mse_loss l1_loss": [rule(f"F.$({_LOSS}, *, reduction)", alike("input", "target")), rule("F.$", UNCALLED)],
        "smooth_l1_loss": [
            rule(f"F.smooth_l1_loss({_LOSS}, *, reduction)", alike("input", "target")),
            rule("helpers.$", alike("input", "target"), why="Paddle's has no `beta`"),
        ],
        "huber_loss": rule(f"F.smooth_l1_loss({_LOSS}, reduction, delta)", alike("input", "target")),
        "binary_cross_entropy": [
            rule(f"F.binary_cross_entropy({_LOSS}, weight, *, reduction)", no_gradient("target")),
            rule("helpers.$", why=NO_TARGET_GRADIENT),
        ],
        "binary_cross_entropy_with_logits": [
            rule(
                "F.binary_cross_entropy_with_logits(logit=input, label=target, weight, *, reduction, pos_weight)",
                no_gradient("target"),
            ),
            rule("helpers.$", why=NO_TARGET_GRADIENT),
        ],
        "kl_div": rule("helpers.kl_div", why=NO_TARGET_GRADIENT),
    },
)

_INITIAL_VALUES = table(
    "torch.nn.init.",
    {
        "zeros_ ones_": [rule("nn.init.$(tensor)", *_OF_A_PARAMETER), rule("helpers.$", why=_REPLACES)],
        "eye_": rule("nn.init.$(tensor)", *_OF_A_PARAMETER),
        "constant_": [
            rule("nn.init.$(tensor, val)", not_tensor("val"), *_OF_A_PARAMETER),
            rule("helpers.$", why=_REPLACES),
        ],
        "uniform_": [rule("nn.init.$(tensor, a, b)", *_OF_A_PARAMETER), rule("helpers.$", why=_REPLACES)],
        "normal_": [rule("nn.init.$(tensor, mean, std)", *_OF_A_PARAMETER), rule("helpers.$", why=_REPLACES)],
        "xavier_uniform_ xavier_normal_": [
            rule("nn.init.$(tensor, gain)", *_OF_A_PARAMETER),
            rule("helpers.$", why=_REPLACES),
        ],
        "_calculate_correct_fan": "helpers.fan",
        "_calculate_fan_in_and_fan_out": "helpers.fan_in_and_fan_out",
        "calculate_gain": "nn.init.calculate_gain",
        "kaiming_uniform_ kaiming_normal_": rule("helpers.$", why="Paddle takes a matrix's rows for its inputs"),
        "trunc_normal_ orthogonal_": rule("helpers.$", why="`verify` could not give Paddle's own the draws of torch"),
    },
)

RULES = _FUNCTIONS | _INITIAL_VALUES
