"""Linear algebra and Fourier transforms."""

from __future__ import annotations

from ..rows import Condition
from .conditions import (
    HAS_DIMS,
    NOT_INTEGRAL,
    UNPROMOTED,
    alike,
    given,
    integer,
    literal,
    no_gradient,
    other_than,
)
from .rules import Rule, both, rule, table

_TWO_LISTS = Condition(
    "dims is written as two lists",
    lambda call: [bool(each.items) for each in call.arguments["dims"].items or ()] == [True, True],
)
_CRASHES = "Paddle's crashes where only one of them needs a gradient"


def _exponential(matrix: str) -> list[str | Rule]:
    return [
        rule(f"paddle.linalg.matrix_exp(x={matrix})", no_gradient(matrix)),
        rule("helpers.matrix_exp", why="Paddle's backward pass raises for some matrices"),
    ]


RULES = both(
    {
        "matrix_power": rule("paddle.linalg.matrix_power(x=input, n)", NOT_INTEGRAL),
        "pinverse": rule("paddle.linalg.pinv(x=input)", no_gradient("input")),
        "matrix_exp": _exponential("input"),
        "matmul": rule("@matmul(x=input, y=other)", NOT_INTEGRAL, any_dtype=True),
        "mm bmm": rule("@$(input, mat2)", NOT_INTEGRAL),
        "mv": rule("@mv(x=input, vec)", NOT_INTEGRAL),
        "dot": rule("@dot(x=input, y=tensor)", NOT_INTEGRAL),
        "outer ger": [rule("@outer(x=input, y=vec2)", alike("input", "vec2")), rule("helpers.outer", why=UNPROMOTED)],
        "slogdet logdet": rule("helpers.$", why="Paddle's gives one tensor"),
        "cross": [
            rule("@cross(x=input, y=other, axis=dim)", given("dim"), no_gradient("input"), no_gradient("other")),
            rule("helpers.cross", given("dim"), why=_CRASHES),
        ],
        "kron": rule("@kron(x=input, y=other)", alike("input", "other")),
        "addmm": rule("@addmm(input, x=mat1, y=mat2, beta, alpha)", NOT_INTEGRAL),
        "inverse": "@inverse(x=input)",
        "trace": rule("@trace(x=input)", NOT_INTEGRAL),
        "det": rule("paddle.linalg.det(x=input)"),
    }
)
RULES |= table(
    "torch.",
    {
        "einsum": rule("paddle.einsum", Condition("it is called", lambda call: call.is_called), any_dtype=True),
        "tensordot": [rule("paddle.tensordot(x=a, y=b, axes=dims)", each) for each in (integer("dims"), _TWO_LISTS)],
        "linalg.cross": rule("helpers.cross", why=_CRASHES),
        "linalg.matrix_exp": _exponential("A"),
        "linalg.svdvals": rule("helpers.svdvals", why="Paddle's joins the dimensions of a batch"),
        "linalg.eigvalsh": rule("paddle.linalg.eigvalsh(x=A, UPLO)", no_gradient("A")),
        "baddbmm": rule("paddle.baddbmm(input, x=batch1, y=batch2, beta, alpha)", NOT_INTEGRAL),
        "fft.fft fft.ifft fft.rfft fft.irfft": rule(
            "paddle.$(x=input, n, axis=dim, norm)", other_than("norm", None), any_dtype=True
        ),
        "fft.fft2 fft.ifft2 fft.rfft2 fft.irfft2 fft.fftn fft.ifftn fft.rfftn fft.irfftn": rule(
            "paddle.$(x=input, s, axes=dim, norm)", HAS_DIMS, other_than("norm", None), any_dtype=True
        ),
        "fft.fftshift fft.ifftshift": rule("paddle.$(x=input, axes=dim)", any_dtype=True),
        "fft.fftfreq fft.rfftfreq": rule("paddle.$(n, d, *, dtype, device)"),
        "stft": rule(
            "paddle.signal.stft(x=input, n_fft, hop_length, win_length, window, center, pad_mode, "
            "normalized, onesided, ~return_complex)",
            given("return_complex"),
            literal("return_complex", True),
            NOT_INTEGRAL,
        ),
        "istft": rule(
            "paddle.signal.istft(x=input, n_fft, hop_length, win_length, window, center, normalized, *, length)",
            any_dtype=True,
        ),
        "linalg.inv linalg.det linalg.cholesky": rule("paddle.$(x=A)"),
        "linalg.solve": rule("helpers.solve", why=_CRASHES),
        "linalg.solve_triangular": rule("helpers.solve_triangular", why=_CRASHES),
        **{
            f"linalg.{name}": rule(f"helpers.{name}", why="Paddle's results have no names")
            for name in ("slogdet", "eigh", "qr")
        },
    },
)
