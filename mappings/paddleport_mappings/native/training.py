"""Autograd, optimizers, schedulers, data, mixed precision, distributions and checkpoints."""

from __future__ import annotations

from ..kinds import STRING
from ..rows import Call, Condition
from . import habits
from .conditions import (
    AS_TYPE,
    CHECKED,
    UNPACKED,
    family,
    given,
    has,
    lacks,
    literal,
    not_tensor,
    of_kind,
    other_than,
)
from .rules import Rule, rule, table
from .traits import DISTRIBUTIONS, FUNCTIONS, LAYERS, LOADERS, OPTIMIZERS, RECURRENT

_OPTIMIZERS = family(OPTIMIZERS)
_LOADERS = family(LOADERS)
_OTHER_KEYS = "Paddle's keeps other parameters"
_SPEED_ONLY = "~foreach, ~fused"
_NO_GENERATOR = "Paddle's takes no generator"
_OTHER_LOADING = "Paddle's loads in a thread, and converts what is collated"
_LOADING = "dataset, batch_size, shuffle, sampler, batch_sampler, *, collate_fn, pin_memory, drop_last, generator"
_GROUPS = "Paddle's has other groups and saves another state"


def _is_flat(call: Call) -> bool:
    parameters = call.arguments["params"]
    return parameters.sorts in ({"parameters"}, {"some parameters"}) or (
        bool(parameters.dtypes) and "dict" not in parameters.sorts
    )


_FLAT = Condition("the parameters are not in groups", _is_flat)


def _is_listed(call: Call) -> bool:
    sorts, is_paddles = call.arguments["parameters"].sorts, LAYERS not in call.runtime_families
    return "list" in sorts or (sorts == {"parameters"} and is_paddles and "parameters" not in call.own_members)


_LISTED = Condition("the parameters are a list", _is_listed)


def _optimizer(name: str, settings: str, *when: Condition, lr: str = "0.001") -> Rule:
    write = f"paddle.optimizer.{name}(*, parameters=params, learning_rate=lr|{lr}, {settings}, {_SPEED_ONLY})"
    return rule(write, _OPTIMIZERS, not_tensor("lr"), _FLAT, lacks(habits.OPENS_OPTIMIZERS), *when)


def _helper(name: str, settings: str) -> list[str | Rule]:
    """The first drops what only chooses torch's kernels."""
    writes = f"helpers.{name}(params, lr, {settings}, {_SPEED_ONLY})", f"helpers.{name}"
    return [rule(each, _OPTIMIZERS, why=_GROUPS) for each in writes]


def _scheduler(name: str) -> list[str | Rule]:
    helper = rule(f"helpers.{name}", _OPTIMIZERS, why="in Paddle an optimizer holds one scheduler, for all its groups")
    if name not in _SCHEDULERS:
        return [helper]
    write = "paddle.optimizer.lr.{}(learning_rate={{optimizer}}.get_lr(), {})".format(*_SCHEDULERS[name])
    return [rule(write, _OPTIMIZERS, has(habits.STEERS_PADDLES), lacks(habits.OPENS_SCHEDULERS)), helper]


_ADAM = "beta1={betas.0}, beta2={betas.1}, epsilon=eps, weight_decay, amsgrad"
# Paddle's class for each scheduler that has one, and its settings.
_SCHEDULERS = {
    "StepLR": ("StepDecay", "step_size, gamma"),
    "MultiStepLR": ("MultiStepDecay", "milestones, gamma"),
    "ExponentialLR": ("ExponentialDecay", "gamma"),
    "CosineAnnealingLR": ("CosineAnnealingDecay", "T_max, eta_min"),
    "CosineAnnealingWarmRestarts": ("CosineAnnealingWarmRestarts", "T_0, T_mult, eta_min"),
    "LambdaLR": ("LambdaDecay", "lr_lambda"),
    "ReduceLROnPlateau": (
        "ReduceOnPlateau",
        "mode, factor, patience, threshold, threshold_mode, cooldown, min_lr, epsilon=eps",
    ),
}
_OTHER_SCHEDULERS = "OneCycleLR CyclicLR LinearLR ConstantLR PolynomialLR SequentialLR ChainedScheduler LRScheduler"
_OTHER_SCHEDULERS += " MultiplicativeLR"
_GRAD = "paddle.grad(outputs, inputs, grad_outputs, retain_graph, create_graph, only_inputs, allow_unused)"
_FIRST_ORDER_OR_CHECKED = (literal("create_graph", False), CHECKED)
_PLAIN_CHECKPOINT = Condition(
    "it is called with no keyword but use_reentrant and preserve_rng_state",
    lambda call: call.is_called and call.keywords <= {"use_reentrant", "preserve_rng_state"},
)
_AMP = (literal("device_type", "cuda"), literal("device", "cuda"))

RULES = table(
    "torch.",
    {
        "no_grad enable_grad": rule(
            "paddle.$", Condition("it is no bare decorator", lambda call: call.is_called or not call.is_decorator)
        ),
        "set_grad_enabled is_grad_enabled": "paddle.$",
        "inference_mode": "paddle.no_grad()",
        "autograd.grad": [
            *(rule(_GRAD, each, UNPACKED) for each in _FIRST_ORDER_OR_CHECKED),
            *(rule("helpers.grad", each, why="Paddle's gives a list") for each in _FIRST_ORDER_OR_CHECKED),
        ],
        "autograd.backward": "paddle.autograd.backward(tensors, grad_tensors, retain_graph)",
        **{
            f"nn.utils.{name}": rule(f"helpers.{name}", why="Paddle's takes no generator, and passes no gradient")
            for name in ("parameters_to_vector", "vector_to_parameters")
        },
        "autograd.Variable": [
            "= {data}.detach()",
            "= {data}.detach().requires_grad_({requires_grad})",
            rule("paddle.Tensor", AS_TYPE),
        ],
        "autograd.Function": rule("helpers.Function", family(FUNCTIONS), why="Paddle's PyLayer has other conventions"),
        "nn.utils.weight_norm": rule("helpers.weight_norm", family(LAYERS), why=_OTHER_KEYS),
        "nn.utils.remove_weight_norm": rule("helpers.remove_weight_norm", family(LAYERS)),
        "nn.utils.spectral_norm": rule("helpers.spectral_norm", family(LAYERS), why=_OTHER_KEYS),
        "nn.utils.parametrizations.weight_norm": rule("helpers.parametrized_weight_norm", family(LAYERS)),
        **{
            f"nn.utils.parametrize.{name}": rule(
                f"helpers.{name}", family(LAYERS), why="Paddle has no parametrizations"
            )
            for name in ("register_parametrization", "remove_parametrizations", "is_parametrized", "cached")
        },
        "utils.checkpoint.checkpoint": [
            rule(
                "paddle.distributed.fleet.utils.recompute",
                _PLAIN_CHECKPOINT,
                *when,
                why="Paddle's reentrant kind takes only tensors for results",
            )
            for when in ((given("use_reentrant"), literal("use_reentrant", False)), (CHECKED,))
        ],
        "compile": rule("helpers.compiled", family(LAYERS)),
        "autograd.gradcheck": "helpers.gradcheck",
        "autograd.set_detect_anomaly": "helpers.set_detect_anomaly",
        "testing.assert_close": "helpers.assert_close",
        "utils.tensorboard.SummaryWriter": "helpers.SummaryWriter",
        "nn.utils.rnn.pad_sequence": rule("helpers.pad_sequence", any_dtype=True),
        **{
            f"nn.utils.rnn.{name}": rule(f"helpers.{name}", family(LAYERS), family(RECURRENT))
            for name in ("pack_padded_sequence", "pad_packed_sequence", "PackedSequence")
        },
        **{f"nn.modules.utils._{name}": f"helpers.{name}" for name in ("single", "pair", "triple")},
        "nn.utils.clip_grad_norm_": [
            rule("nn.utils.clip_grad_norm_(parameters, max_norm, norm_type, ~foreach)", _LISTED),
            rule("helpers.clip_grad_norm_", why="Paddle's clips nothing of a generator"),
        ],
        "jit.is_scripting jit.is_tracing compiler.is_compiling onnx.is_in_onnx_export": "helpers.is_scripting",
        "jit.script jit.ignore jit.unused jit.export": rule("helpers.uncompiled", family(LAYERS)),
        "nn.DataParallel": rule("helpers.DataParallel", family(LAYERS), why="in Paddle a process drives one device"),
        "nn.utils.clip_grad_value_": "nn.utils.clip_grad_value_(parameters, clip_value, ~foreach)",
        "optim.Optimizer": [
            rule("paddle.optimizer.Optimizer", AS_TYPE),
            rule("helpers.GroupedOptimizer", _OPTIMIZERS, why=_GROUPS),
        ],
        "optim.optimizer.required": rule("helpers.required", _OPTIMIZERS),
        "optim.SGD": [
            _optimizer("SGD", "weight_decay"),
            _optimizer("Momentum", "momentum, use_nesterov=nesterov, weight_decay", given("momentum")),
            *_helper("SGD", "momentum, dampening, weight_decay, nesterov"),
        ],
        "optim.Adam": [_optimizer("Adam", _ADAM), *_helper("Adam", "betas, eps, weight_decay, amsgrad")],
        "optim.AdamW": [_optimizer("AdamW", _ADAM), *_helper("AdamW", "betas, eps, weight_decay, amsgrad")],
        "optim.Adagrad": [
            _optimizer("Adagrad", "epsilon=eps|1e-10, weight_decay", lr="0.01"),
            rule("helpers.Adagrad", _OPTIMIZERS, why=_GROUPS),
        ],
        "optim.Adadelta": [
            _optimizer("Adadelta", "rho=rho|0.9, epsilon=eps, weight_decay", lr="1.0"),
            rule("helpers.Adadelta", _OPTIMIZERS, why=_GROUPS),
        ],
        **{f"optim.{name}": rule(f"helpers.{name}", _OPTIMIZERS, why=_GROUPS) for name in ("Adamax", "RAdam")},
        "optim.RMSprop": rule("helpers.RMSprop", _OPTIMIZERS, why="Paddle adds epsilon under the root"),
        **{
            f"optim.lr_scheduler.{name}": _scheduler(name)
            for name in (*_SCHEDULERS, *_OTHER_SCHEDULERS.split(), "_LRScheduler")
        },
        **{
            f"utils.data.{name}": rule(f"paddle.io.{name}", _LOADERS)
            for name in ("Dataset", "Subset", "ConcatDataset", "Sampler")
        },
        "utils.data.TensorDataset": [
            rule("paddle.io.TensorDataset(tensors=[tensors])", _LOADERS),
            rule("paddle.io.TensorDataset", _LOADERS, AS_TYPE),
        ],
        "utils.data.random_split": [
            rule("paddle.io.random_split(dataset, lengths)", _LOADERS),
            rule("helpers.random_split", _LOADERS, given("generator"), why=_NO_GENERATOR),
        ],
        **{
            f"utils.data.{name}RandomSampler": rule(
                f"helpers.{name}RandomSampler", _LOADERS, why="Paddle's draws from NumPy's generator"
            )
            for name in ("", "Subset", "Weighted")
        },
        "utils.data.SequentialSampler": rule("paddle.io.SequenceSampler", _LOADERS),
        "utils.data.BatchSampler": [
            rule("paddle.io.BatchSampler(*, sampler, batch_size, drop_last)", _LOADERS),
            rule("paddle.io.BatchSampler", _LOADERS, AS_TYPE),
        ],
        "utils.data.default_collate": rule("helpers.default_collate", _LOADERS, why="Paddle's gives arrays"),
        "utils.data.DataLoader": [
            rule("paddle.io.DataLoader", _LOADERS, AS_TYPE),
            *(
                rule(write, _LOADERS, other_than("batch_size", None), *when, why=_OTHER_LOADING)
                for write, *when in (
                    (f"helpers.DataLoader({_LOADING}, ~num_workers)", literal("num_workers", 0)),
                    ("helpers.ParallelDataLoader",),
                )
            ),
        ],
        "cuda.amp.autocast": rule("paddle.amp.auto_cast(enable=enabled, *, dtype)"),
        "amp.autocast": [
            rule("paddle.amp.auto_cast(~device_type, *, enable=enabled, dtype)", given("device_type"), *_AMP),
            rule("helpers.autocast", why="Paddle's casts nothing on a CPU"),
        ],
        "cuda.amp.GradScaler amp.GradScaler": rule(
            "helpers.GradScaler", _OPTIMIZERS, *_AMP, why="Paddle's has other names for its settings"
        ),
        "distributions.Normal": rule(
            "helpers.Normal", family(DISTRIBUTIONS), why="Paddle's has other shapes and fewer members"
        ),
        "distributions.Normal.set_default_validate_args": rule(
            "helpers.Normal.set_default_validate_args", family(DISTRIBUTIONS)
        ),
        "distributions.Categorical": rule(
            "helpers.Categorical", family(DISTRIBUTIONS), why="Paddle's takes its logits for unnormalised probabilities"
        ),
        **{
            f"distributions.{name}": rule(f"helpers.{name}", family(DISTRIBUTIONS), why="Paddle's has other shapes")
            for name in ("Uniform", "Bernoulli", "MultivariateNormal")
        },
        "distributions.Independent": rule(
            "helpers.Independent", family(DISTRIBUTIONS), why="Paddle's has fewer members"
        ),
        "distributions.Distribution": rule("paddle.distribution.Distribution", family(DISTRIBUTIONS), AS_TYPE),
        "distributions.kl_divergence": rule("= {p}.kl_divergence({q})", family(DISTRIBUTIONS)),
        "save": rule("paddle.save(obj, path=f)", of_kind("f", STRING, "a string"), family(LAYERS), family(OPTIMIZERS)),
        "load": rule(
            "helpers.load",
            family(LAYERS),
            family(OPTIMIZERS),
            why="Paddle cannot read torch's format, and runs the code in a file",
        ),
    },
)
RULES["torch.save"] += (rule("helpers.save", family(LAYERS), family(OPTIMIZERS), why="Paddle's takes no Path"),)
