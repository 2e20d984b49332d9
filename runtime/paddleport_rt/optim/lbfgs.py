"""Limited-memory BFGS."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .._core.dtypes import COMPLEX, Tensor, cast, kind
from .._core.writes import write
from ..autograd.grad_mode import enable_grad, no_grad
from ._line_search import Trial, strong_wolfe
from ._update import Options, State, number, options_of
from .optimizer import Optimizer, ParamsT

__all__ = ["LBFGS"]


def _flatten(tensors: list[Tensor]) -> Tensor:
    real = [paddle.as_real(paddle.assign(each)) if kind(each.dtype) == COMPLEX else each for each in tensors]
    widest = max(real, key=lambda each: each.element_size()).dtype
    return paddle.concat([cast(paddle.reshape(each, [-1]), widest) for each in real])


def _largest(vector: Tensor) -> float:
    return paddle.max(paddle.abs(vector)).item()


def _remember(state: State, gradient: Tensor, history_size: int) -> None:
    """Add the last step to the history, if the loss curved upwards along it."""
    change, step = gradient - state["prev_flat_grad"], state["d"] * number(state["t"])
    curvature = paddle.dot(change, step)
    if curvature.item() > 1e-10:
        for name, value in (("old_dirs", change), ("old_stps", step), ("ro", 1 / curvature)):
            state[name] = [*state[name], value][-history_size:]
        state["H_diag"] = curvature / paddle.dot(change, change)


def _direction(state: State, gradient: Tensor) -> Tensor:
    """The two-loop recursion."""
    history = list(zip(state["old_dirs"], state["old_stps"], state["ro"]))
    direction, weights = -gradient, []
    for change, step, inverse in reversed(history):
        weights.append(paddle.dot(step, direction) * inverse)
        direction = direction - change * weights[-1]
    direction = direction * state["H_diag"]
    state["al"][: len(history)] = weights[::-1]
    for (change, step, inverse), weight in zip(history, reversed(weights)):
        direction = direction + step * (weight - paddle.dot(change, direction) * inverse)
    return direction


class LBFGS(Optimizer):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
    ) -> None:
        max_eval = max_iter * 5 // 4 if max_eval is None else max_eval
        super().__init__(params, options_of(locals()))
        if len(self.param_groups) != 1:
            raise ValueError("LBFGS takes only one parameter group")

    @property
    def _params(self) -> list[Tensor]:
        return self.param_groups[0]["params"]

    def _gather_flat_grad(self) -> Tensor:
        gradients = [paddle.zeros_like(each) if each.grad is None else each.grad for each in self._params]
        return _flatten([each if each.is_dense() else each.to_dense() for each in gradients])

    def _move_to(self, position: Tensor) -> None:
        start = 0
        for param in self._params:
            is_complex = kind(param.dtype) == COMPLEX
            values = position[start : (start := start + param.size * (1 + is_complex))]
            values = paddle.as_complex(paddle.reshape(values, [-1, 2]).clone()) if is_complex else values
            write(param, cast(paddle.reshape(values, param.shape), param.dtype))

    def _evaluate(self, closure: Callable[[], Any]) -> Any:
        self.state[self._params[0]]["func_evals"] += 1
        with enable_grad():
            return closure()

    @no_grad()
    def step(self, closure: Callable[[], Any]) -> Any:  # type: ignore[override]
        options = {name: number(value) for name, value in self.param_groups[0].items() if name != "params"}
        if options["line_search_fn"] not in (None, "strong_wolfe"):
            raise RuntimeError("only 'strong_wolfe' is supported")
        state = self.state[self._params[0]]
        state.setdefault("n_iter", 0)
        last_evaluation = state.setdefault("func_evals", 0) + options["max_eval"]
        first_loss = self._evaluate(closure)
        loss, gradient = float(number(first_loss)), self._gather_flat_grad()
        for iteration in range(1, options["max_iter"] + 1):
            if _largest(gradient) <= options["tolerance_grad"]:
                break
            self._aim(state, gradient, options)
            state["prev_flat_grad"], state["prev_loss"] = gradient, loss
            start = Trial(0.0, loss, paddle.dot(gradient, state["d"]).item(), gradient)
            if start.slope > -options["tolerance_change"]:
                break
            origin, reach = _flatten(self._params).clone(), _largest(state["d"])

            def try_length(length: float, origin: Tensor = origin) -> Trial:
                self._move_to(origin + state["d"] * length)
                loss, gradient = float(number(self._evaluate(closure))), self._gather_flat_grad()
                return Trial(length, loss, paddle.dot(gradient, state["d"]).item(), gradient)

            if options["line_search_fn"]:
                trial = strong_wolfe(try_length, start, state["t"], reach, last_evaluation - state["func_evals"])
                self._move_to(origin + state["d"] * trial.length)
            elif iteration < options["max_iter"]:
                trial = try_length(state["t"])
            else:
                self._move_to(origin + state["d"] * state["t"])
                break
            state["t"], loss, _, gradient = trial
            settled = abs(loss - start.loss) < options["tolerance_change"]
            if settled or state["func_evals"] >= last_evaluation or reach * trial.length <= options["tolerance_change"]:
                break
        return first_loss

    def _aim(self, state: State, gradient: Tensor, options: Options) -> None:
        """Choose the direction `d`, and the first length `t` to try along it."""
        state["n_iter"] += 1
        if state["n_iter"] == 1:
            length = options["lr"] * min(1.0, 1 / paddle.sum(paddle.abs(gradient)).item())
            state.update(d=-gradient, t=length, old_dirs=[], old_stps=[], ro=[], H_diag=1)
        else:
            state.setdefault("al", [None] * options["history_size"])
            _remember(state, gradient, options["history_size"])
            state.update(d=_direction(state, gradient), t=options["lr"])
