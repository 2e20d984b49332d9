"""The short-time Fourier transform and its inverse."""

from __future__ import annotations

import paddle

from .. import fft
from .._core.autocast import autocasts_to_float32
from .._core.dims import as_int
from .._core.dtypes import COMPLEX, FLOATING, Tensor, kind, real_dtype
from .._core.kernels import by_parts
from .._core.promotion import promote
from .._core.registry import op


def _hop_and_window(
    name: str, n_fft: int, hop_length: int | None, win_length: int | None, window: Tensor | None, like: Tensor
) -> tuple[int, Tensor]:
    """The window is centred in a frame of `n_fft` samples."""
    hop = n_fft // 4 if hop_length is None else as_int(hop_length)
    length = n_fft if win_length is None else as_int(win_length)
    if hop <= 0 or not 0 < length <= n_fft:
        raise RuntimeError(
            f"{name}: expected hop_length > 0 and 0 < win_length <= n_fft, but got {hop}, {length} and {n_fft}"
        )
    window = paddle.ones([length], real_dtype(like.dtype)) if window is None else window
    if list(window.shape) != [length]:
        raise RuntimeError(f"{name}: the window has shape {window.shape}, and win_length asks for [{length}]")
    return hop, _zero_padded(window, (n_fft - length) // 2, (n_fft - length + 1) // 2)


def _zero_padded(signal: Tensor, before: int, after: int) -> Tensor:
    if not before and not after:
        return signal
    left, right = (paddle.zeros([*signal.shape[:-1], size], signal.dtype) for size in (before, after))
    return paddle.concat([left, signal, right] if before else [signal, right], -1)


@op()
@autocasts_to_float32
def stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor:
    from ..nn.functional import pad

    if kind(input.dtype) < FLOATING or input.ndim not in (1, 2):
        raise RuntimeError(
            f"stft: expected a 1D or 2D floating point or complex tensor, but got {input.dtype} {input.shape}"
        )
    if center and align_to_window is not None:
        raise RuntimeError("stft only supports align_to_window for center = False.")
    n_fft = as_int(n_fft)
    hop, window = _hop_and_window("stft", n_fft, hop_length, win_length, window, input)
    signal, window = promote(input, window)
    is_complex = kind(signal.dtype) == COMPLEX
    if return_complex is None and not is_complex:
        raise RuntimeError("stft of a real signal needs return_complex=True or return_complex=False")
    if onesided and is_complex:
        raise RuntimeError("onesided=True needs a real signal and a real window")
    if center:
        signal = by_parts(lambda part: pad(paddle.unsqueeze(part, 0), [n_fft // 2] * 2, pad_mode)[0], signal)
    if 0 <= signal.shape[-1] < n_fft:
        raise RuntimeError(f"stft: expected 0 < n_fft <= {signal.shape[-1]}, but got n_fft={n_fft}")
    if align_to_window:
        margin = (n_fft - (win_length or n_fft)) // 2
        signal = _zero_padded(signal, margin, margin)
    frames = paddle._C_ops.frame(signal, n_fft, hop, -1) * paddle.unsqueeze(window, 1)
    transform = fft.fft if is_complex or (onesided is not None and not onesided) else fft.rfft
    spectrum = transform(frames, dim=-2, norm="ortho" if normalized else None)
    if return_complex is None or return_complex:
        return spectrum
    return paddle.stack([paddle.real(spectrum), paddle.imag(spectrum)], -1)


@op()
def istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    if kind(input.dtype) != COMPLEX or input.ndim not in (2, 3) or 0 in input.shape:
        raise RuntimeError("istft needs a complex spectrum that is not empty, such as stft(return_complex=True) gives")
    n_fft = as_int(n_fft)
    hop, window = _hop_and_window("istft", n_fft, hop_length, win_length, window, input)
    bins, count = input.shape[-2:]
    onesided = bins != n_fft if onesided is None else onesided
    if bins != (n_fft // 2 + 1 if onesided else n_fft) or hop > (win_length or n_fft):
        raise RuntimeError(f"istft: {bins} frequencies and hop_length={hop} do not fit n_fft={n_fft} and the window")
    if (onesided and return_complex) or (kind(window.dtype) == COMPLEX and not return_complex):
        raise RuntimeError("istft: a complex result needs return_complex=True and a two-sided input")
    transform = fft.ifft if return_complex else fft.irfft
    frames, window = promote(transform(input, n_fft, -2, "ortho" if normalized else None), paddle.unsqueeze(window, 1))
    signal = paddle._C_ops.overlap_add(frames * window, hop, -1)
    envelope = paddle._C_ops.overlap_add(paddle.expand(window * window, [n_fft, count]), hop, -1)
    start = n_fft // 2 if center else 0
    end = signal.shape[-1] - start if length is None else start + as_int(length)
    signal, envelope = signal[..., start:end], envelope[start:end]
    if paddle.in_dynamic_mode() and paddle.any(paddle.abs(envelope) < 1e-11):
        raise RuntimeError("istft: window overlap add min: the windows leave a gap, so the signal cannot be recovered")
    return _zero_padded(signal / envelope, 0, end - start - signal.shape[-1])
