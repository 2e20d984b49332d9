import torch
from torchaudio import transforms

torch.manual_seed(0)
wave = torch.linspace(0, 900, 8000).sin()[None] + torch.randn(1, 8000) / 10
wave = transforms.Resample(8000, 16000)(wave)
mel = transforms.AmplitudeToDB()(transforms.MelSpectrogram(16000, n_mels=40)(wave))
print(list(mel.shape), mel.mean().item(), transforms.MFCC(melkwargs={"n_mels": 40})(wave).std().item())
