"""What torch's `Module` does and Paddle's `Layer` does not: calling overrides, and hooks for the backward pass."""

import types
import warnings
from typing import Any

import paddle
from paddle import nn


def _is_paddles(method: Any) -> bool:
    """Whether no class overrides it."""
    return getattr(method, "__func__", None) is getattr(nn.Layer, getattr(method, "__name__", ""), False)


def train(layer: Any, *args: Any, **kwargs: Any) -> Any:
    """Paddle's calls no sublayer's `train`. The layer may be `super()`."""
    if not _is_paddles(layer.train):
        return layer.train(*args, **kwargs)
    layer = layer.train.__self__
    layer.training = args[0] if args else kwargs.get("mode", True)
    for child in layer.children():
        train(child, layer.training)
    return layer


def evaluate(layer: Any) -> Any:
    """Paddle's `eval` does not call `train`."""
    return train(layer.eval.__self__, False) if _is_paddles(layer.eval) else layer.eval()


def load_own_state(layer: Any, state_dict: Any, prefix: str, *others: Any, **named: Any) -> None:
    """torch's `_load_from_state_dict`, where the layer or its `super()` has none."""
    if hasattr(layer, "_load_from_state_dict"):
        layer._load_from_state_dict(state_dict, prefix, *others, **named)
        return
    given = dict(zip(("local_metadata", "strict", "missing_keys", "unexpected_keys"), others)) | named
    layer, missing, unexpected = layer.state_dict.__self__, given["missing_keys"], given["unexpected_keys"]
    own = layer.state_dict(include_sublayers=False)
    missing += [prefix + name for name in own if prefix + name not in state_dict]
    for key in (key for key in state_dict if key.startswith(prefix)):
        if (name := key.removeprefix(prefix)) in own:
            own[name].set_value(state_dict[key].astype(own[name].dtype))
        elif name.partition(".")[0] not in layer._sub_layers:
            unexpected.append(key)


def load_state_dict(layer: Any, state_dict: Any, *args: Any, **kwargs: Any) -> Any:
    """Paddle's calls no `_load_from_state_dict`."""
    if not _is_paddles(layer.load_state_dict):
        return layer.load_state_dict(state_dict, *args, **kwargs)
    state, errors, keys = dict(state_dict), list[str](), types.SimpleNamespace(missing_keys=[], unexpected_keys=[])
    for path, each in layer.load_state_dict.__self__.named_modules(remove_duplicate=False):
        # The checkpoint's versions are not kept, so each layer is taken to be at its present one.
        about = {"version": getattr(each, "_version", 1)}
        load_own_state(each, state, path and f"{path}.", about, True, keys.missing_keys, keys.unexpected_keys, errors)
    if errors or (kwargs.get("strict", args[0] if args else True) and (keys.missing_keys or keys.unexpected_keys)):
        raise RuntimeError(f"the state does not fit {type(layer).__name__}: {errors or vars(keys)}")
    return keys


class _Watched(paddle.autograd.PyLayer):
    """Passes tensors on, and shows their gradients to a function that may replace them."""

    @staticmethod
    def forward(ctx: Any, on_gradients: Any, *tensors: Any) -> Any:
        ctx.on_gradients = on_gradients
        return tuple(each.clone() for each in tensors)

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        return ctx.on_gradients(gradients)


def _watched(values: tuple[Any, ...], on_gradients: Any) -> tuple[Any, ...]:
    """`on_gradients` gets one for each value, or None."""
    places = [at for at, each in enumerate(values) if paddle.is_tensor(each) and not each.stop_gradient]

    def show(gradients: Any) -> Any:
        every = tuple(map(dict(zip(places, gradients)).get, range(len(values))))
        return tuple(map((on_gradients(every) or every).__getitem__, places))

    if not places or not paddle.is_grad_enabled():
        return values
    passed = _Watched.apply(show, *(values[at] for at in places))
    return tuple(map(dict(zip(places, passed)).get, range(len(values)), values))


def register_full_backward_hook(layer: Any, hook: Any) -> Any:
    calls: list[Any] = []

    def before(_: Any, inputs: Any) -> Any:
        call = types.SimpleNamespace(count=len(inputs), gradients=None)
        watched = _watched(inputs, lambda gradients: hook(layer, gradients, call.gradients))
        call.has_inputs = watched is not inputs
        calls.append(call)
        return watched

    def after(_: Any, inputs: Any, output: Any) -> Any:
        call = calls.pop()

        def keep(gradients: Any) -> None:
            call.gradients = gradients
            if not call.has_inputs:
                hook(layer, (None,) * call.count, gradients)

        return _watched(output, keep) if isinstance(output, tuple) else _watched((output,), keep)[0]

    handles = layer.register_forward_pre_hook(before), layer.register_forward_hook(after)
    return types.SimpleNamespace(remove=lambda: [each.remove() for each in handles])


def register_backward_hook(layer: Any, hook: Any) -> Any:
    """The hook gets None for the inputs' gradients. In torch they are those of the layer's last operation."""

    def call_hook(gradient: Any) -> None:
        if hook(layer, None, (gradient,)) is not None:
            raise NotImplementedError("this hook cannot replace gradients; use register_full_backward_hook")

    def watch(_: Any, inputs: Any, output: Any) -> None:
        first = output[0] if isinstance(output, tuple) else output
        if paddle.is_grad_enabled() and not first.stop_gradient:
            first.register_hook(call_hook)

    return layer.register_forward_hook(watch)


class DataParallel(nn.Layer):
    """On one device. For several, use `paddle.DataParallel` with a process for each."""

    def __init__(self, module: Any, device_ids: Any = None, output_device: Any = None) -> None:
        super().__init__()
        self.module, self.device_ids, self.output_device = module, device_ids, output_device
        if len(device_ids or range(paddle.cuda.device_count())) > 1:
            warnings.warn(f"DataParallel: {DataParallel.__doc__}", stacklevel=2)

    def forward(self, *inputs: Any, **named: Any) -> Any:
        return self.module(*inputs, **named)


class _Compiled(nn.Layer):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self._orig_mod, self.training = model, model.training

    def __getattr__(self, name: str) -> Any:
        inner = vars(self).get("_sub_layers", {}).get("_orig_mod")
        return inner if name == "_orig_mod" else getattr(inner, name)

    def forward(self, *inputs: Any, **named: Any) -> Any:
        return self._orig_mod(*inputs, **named)


def compiled(model: Any = None, *, disable: bool = False, **speed_options: Any) -> Any:
    """For `torch.compile`, whose wrapper shows in a checkpoint's keys. Paddle's compiler is `paddle.jit.to_static`."""
    if model is None:
        return lambda later: compiled(later, disable=disable)
    return _Compiled(model) if isinstance(model, nn.Layer) and not disable else model


def grad_of(value: Any) -> Any:
    """A view of the gradient, to keep. Paddle's `zero_grad` empties the tensor that `grad` gave."""
    return value.grad.detach().unsqueeze(0).squeeze(0) if paddle.is_tensor(value.grad) else value.grad
