"""Autograd, optimizers, schedulers, data, mixed precision, distributions and checkpoints."""

from __future__ import annotations

from ..kinds import STRING
from ..rows import Call, Condition
from .conditions import CHECKED, family, gets, given, literal, not_tensor, number, of_kind, other_than, sort, tensor
from .rules import Rule, rule, table
from .traits import DISTRIBUTIONS, LAYERS, OPTIMIZERS

_OPTIMIZERS = family(OPTIMIZERS)
_SPEED_ONLY = "~foreach, ~fused"
_GROUPS = "Paddle's groups have other keys, and multiply the learning rate"


def _is_flat(call: Call) -> bool:
    parameters = call.arguments["params"]
    return parameters.sorts == {"parameters"} or (bool(parameters.dtypes) and "dict" not in parameters.sorts)


_FLAT = Condition("the parameters are not in groups", _is_flat)


def _optimizer(name: str, settings: str, *when: Condition) -> list[str | Rule]:
    write = f"paddle.optimizer.{name}(*, parameters=PARAMETERS, learning_rate=lr|0.001, {settings}, {_SPEED_ONLY})"
    conditions = (_OPTIMIZERS, not_tensor("lr"), *when)
    return [
        rule(write.replace("PARAMETERS", "params"), *conditions, _FLAT),
        rule(write.replace("PARAMETERS", "helpers.groups({params}, {lr})"), *conditions, given("lr"), why=_GROUPS),
    ]


_ADAM = "beta1={betas.0}, beta2={betas.1}, epsilon=eps, weight_decay, amsgrad"
_SCHEDULERS = "StepLR MultiStepLR ExponentialLR CosineAnnealingLR CosineAnnealingWarmRestarts LambdaLR LinearLR"
_AMP = (literal("device_type", "cuda"), literal("device", "cuda"))

RULES = table(
    "torch.",
    {
        "no_grad enable_grad set_grad_enabled is_grad_enabled": "paddle.$",
        "inference_mode": "paddle.no_grad()",
        "autograd.grad": [
            rule("paddle.grad(outputs, inputs, grad_outputs, retain_graph, create_graph, only_inputs, allow_unused)", CHECKED),
        ],
        "autograd.Variable": rule("= {data}.detach()", Condition("the tensor has no gradient", lambda call: call.arguments["data"].has_gradient is False)),
        "nn.utils.clip_grad_norm_": rule("nn.utils.clip_grad_norm_(parameters, max_norm, norm_type, ~foreach)", literal("norm_type", 2)),
        "nn.utils.clip_grad_value_": "nn.utils.clip_grad_value_(parameters, clip_value, ~foreach)",
        "optim.Optimizer": rule("paddle.optimizer.Optimizer", Condition("it is an annotation", lambda call: call.is_type)),
        "optim.SGD": [
            *_optimizer("SGD", "weight_decay"),
            *_optimizer("Momentum", "momentum, use_nesterov=nesterov, weight_decay", given("momentum")),
            rule("helpers.SGD", _OPTIMIZERS),
        ],
        "optim.Adam": [*_optimizer("Adam", _ADAM), rule("helpers.Adam", _OPTIMIZERS)],
        "optim.AdamW": [*_optimizer("AdamW", _ADAM), rule("helpers.AdamW", _OPTIMIZERS)],
        "optim.RMSprop": rule("helpers.RMSprop", _OPTIMIZERS, why="Paddle adds epsilon under the root"),
        **{f"optim.lr_scheduler.{name}": rule(f"helpers.{name}", _OPTIMIZERS, why="in Paddle the optimizer holds its scheduler") for name in (*_SCHEDULERS.split(), "ReduceLROnPlateau")},
        "utils.data.Dataset": "paddle.io.Dataset",
        "utils.data.Subset": "paddle.io.Subset",
        "utils.data.TensorDataset": rule("paddle.io.TensorDataset(tensors=[tensors])", CHECKED),
        "utils.data.DataLoader": [
            rule("paddle.io.DataLoader(dataset, *, batch_size, shuffle, drop_last, num_workers, ~pin_memory)", CHECKED, literal("num_workers", 0), gets("its batches hold tensors", ".*T:.*")),
            rule("paddle.io.DataLoader", Condition("it is an annotation", lambda call: call.is_annotation)),
        ],
        "cuda.amp.autocast": rule("paddle.amp.auto_cast(enable=enabled, *, dtype)"),
        "amp.autocast": [
            rule("paddle.amp.auto_cast(~device_type, *, enable=enabled, dtype)", given("device_type"), *_AMP),
            rule("helpers.autocast", why="Paddle's casts nothing on a CPU"),
        ],
        "cuda.amp.GradScaler amp.GradScaler": rule("helpers.GradScaler", _OPTIMIZERS, *_AMP, why="Paddle's has other names for its settings"),
        "distributions.Normal": rule("helpers.Normal", family(DISTRIBUTIONS), why="Paddle's has other shapes and fewer members"),
        "distributions.Categorical": rule("helpers.Categorical", family(DISTRIBUTIONS), why="Paddle's takes its logits for unnormalised probabilities"),
        "save": rule("paddle.save(obj, path=f)", of_kind("f", STRING, "a string"), family(LAYERS), family(OPTIMIZERS)),
        "load": rule("helpers.load", family(LAYERS), family(OPTIMIZERS), why="Paddle cannot read torch's format, and runs the code in a file"),
    },
)  # fmt: skip
RULES["torch.save"] += (rule("helpers.save", family(LAYERS), family(OPTIMIZERS), why="Paddle's takes no Path"),)
