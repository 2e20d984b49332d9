import numpy as np
import torch

signal = torch.tensor(np.random.default_rng(0).normal(size=(2, 400)), dtype=torch.float32, requires_grad=True)
window = torch.hann_window(48)
result = []
for options in ({}, {"normalized": True}, {"onesided": False}):
    spectrum = torch.stft(signal, 64, 16, 48, window, return_complex=True, **options)
    restored = torch.istft(spectrum * spectrum.abs(), 64, 16, 48, window, length=410, **options)
    result += [spectrum, restored, torch.autograd.grad(restored[:, :400].square().sum(), signal)]
result += [
    signal.stft(63, window=torch.hamming_window(63), center=False, return_complex=False),
    torch.stft(signal[0], 64, 16, 48, window, center=False, align_to_window=True, return_complex=True),
    torch.stft(signal[0], 32, pad_mode="constant", return_complex=True),
    [torch.fft.fftfreq(n, 0.5) for n in (0, 1, 6, 7)],
    torch.fft.rfftfreq(7, d=1 / 16000, dtype=torch.float64),
    torch.fft.fftshift(torch.fft.fft2(torch.arange(15).reshape(3, 5))),
]

# A spectral convolution, which writes into part of a complex tensor.
weight = torch.full((2, 5), 1 + 2j, requires_grad=True)
modes = torch.zeros(2, 201, dtype=torch.cfloat)
modes[:, :5] = torch.fft.rfft(signal)[:, :5] * weight
result.append(torch.autograd.grad(torch.fft.irfft(modes, n=400).square().sum(), [signal, weight]))
