import io
import itertools

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

rng = np.random.default_rng(0)


def randn(*shape):
    return torch.from_numpy(rng.standard_normal(shape)).float()


def reseed(model, scale=0.2):
    for name, p in model.named_parameters():
        p.data.copy_(randn(*p.shape) * scale + (1 if p.dim() == 1 and name.endswith("weight") else 0))
    return model


def make_pad_mask(lengths, maxlen=None):
    if not isinstance(lengths, list):
        lengths = lengths.long().tolist()
    seq = torch.arange(0, maxlen or int(max(lengths)), dtype=torch.int64).unsqueeze(0).expand(len(lengths), -1)
    return seq >= seq.new(lengths).unsqueeze(-1)


class Frontend(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("fb", torch.from_numpy(rng.random((8, 17))).float(), persistent=False)
        self.window = torch.hann_window(24)

    @torch.no_grad()
    def forward(self, x, lens):
        x = torch.cat((x[:, 0].unsqueeze(1), x[:, 1:] - 0.97 * x[:, :-1]), dim=1)
        s = torch.stft(x, 32, hop_length=8, win_length=24, window=self.window.to(x), return_complex=True)
        mel = torch.matmul(self.fb.to(x.dtype), s.abs() ** 2).clamp(min=1e-5).log10()
        mel = torch.maximum(mel, mel.max() - 4.0)
        lens = torch.div(lens, 8, rounding_mode="floor") + 1
        for i in range(x.size(0)):
            mel[i] -= mel[i, :, : lens[i]].mean(dim=1, keepdim=True)
            mel[i] /= mel[i, :, : lens[i]].std(dim=1).unsqueeze(1) + 1e-5
            f0 = rng.integers(0, 6)
            mel[i][f0 : f0 + 2, :] = 0
        return mel.transpose(1, 2), lens


class RelAttention(nn.Module):
    def __init__(self, d, h):
        super().__init__()
        self.h, self.d_k = h, d // h
        self.qkv, self.pos = nn.Linear(d, 3 * d), nn.Linear(d, d, bias=False)
        self.u = nn.Parameter(torch.Tensor(h, self.d_k))

    def rel_shift(self, x):
        padded = torch.cat([torch.zeros((*x.size()[:3], 1), device=x.device, dtype=x.dtype), x], dim=-1)
        return padded.view(*x.size()[:2], x.size(3) + 1, x.size(2))[:, :, 1:].view_as(x)

    def forward(self, x, mask):
        n, t, d = x.size()
        pe = torch.zeros(t, d)
        ang = torch.arange(t - 1, -1, -1.0).unsqueeze(1) * torch.exp(torch.arange(0, d, 2) * -(np.log(10000.0) / d))
        pe[:, 0::2], pe[:, 1::2] = torch.sin(ang), torch.cos(ang)
        q, k, v = (y.view(n, -1, self.h, self.d_k).transpose(1, 2) for y in self.qkv(x).chunk(3, -1))
        p = self.pos(pe).view(1, -1, self.h, self.d_k).permute(0, 2, 3, 1)
        scores = (q @ k.transpose(-2, -1) + self.rel_shift((q + self.u[:, None]) @ p)) / np.sqrt(self.d_k)
        low = float(np.finfo(torch.tensor(0, dtype=scores.dtype).numpy().dtype).min)
        self.attn = torch.softmax(scores.masked_fill(mask[:, None, None], low), dim=-1).masked_fill(mask[:, None, None], 0.0)
        return (self.attn @ v).transpose(1, 2).contiguous().view(n, -1, d)


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.front = Frontend()
        self.sub = nn.Sequential(nn.Conv2d(1, 4, 3, 2), nn.Hardtanh(0, 20, inplace=True))
        self.att = RelAttention(12, 2)
        self.conv = nn.Sequential(nn.Conv1d(12, 24, 1), nn.GLU(dim=1), nn.Conv1d(12, 12, 5, padding=2, groups=12, bias=False), nn.BatchNorm1d(12))
        self.rnn = nn.GRU(12, 6, bidirectional=True, batch_first=True)
        self.out = nn.Linear(6, 6)

    def forward(self, wav, lens):
        x, lens = self.front(wav, lens)
        x = self.sub(x.unsqueeze(1))
        x = x.transpose(1, 2).flatten(2)
        lens = ((lens.float() - 3) / 2 + 1).int()
        mask = make_pad_mask(lens, x.size(1))
        x = x + self.att(x, mask)
        y = x.transpose(1, 2).clone()
        y.masked_fill_(mask.unsqueeze(1), 0.0)
        x = x + self.conv(y).transpose(1, 2)
        self.rnn.flatten_parameters()
        x, _ = pad_packed_sequence(self.rnn(pack_padded_sequence(x, lens.cpu(), True, enforce_sorted=False))[0], True)
        return self.out(x.view(x.size(0), x.size(1), 2, -1).sum(2)).log_softmax(2), lens


def collate(batch):
    wavs, texts = zip(*batch)
    return (pad_sequence([torch.FloatTensor(w) for w in wavs], batch_first=True), torch.IntTensor([len(w) for w in wavs]),
            torch.IntTensor(list(itertools.chain(*texts))), torch.IntTensor(list(map(len, texts))))


class Noam(torch.optim.lr_scheduler._LRScheduler):
    def get_lr(self):
        step = self.last_epoch + 1
        return [lr * min(step**-0.5, step * 3**-1.5) for lr in self.base_lrs]


data = [(rng.standard_normal(n).astype("f"), rng.integers(1, 6, n // 60).tolist()) for n in (200, 160, 240, 130)]
loader = torch.utils.data.DataLoader(data, batch_sampler=[[0, 3], [1, 2]], collate_fn=collate)
model = reseed(Model())
opt = torch.optim.Adadelta(model.parameters(), rho=0.95, eps=1e-6)
sched, ctc, history, saved = Noam(opt), nn.CTCLoss(reduction="sum", zero_infinity=True), [], []
for epoch in range(2):
    for wav, lens, ys, ylens in loader:
        lp, olens = model(wav, lens)
        loss = ctc(lp.transpose(0, 1), ys, olens, ylens) / len(wav)
        loss.backward()
        norm = nn.utils.clip_grad_norm_(model.parameters(), 5)
        if torch.isfinite(norm):
            opt.step()
        opt.zero_grad(), sched.step()
        history.append((loss.item(), float(norm), "{:.2f}".format(loss)))
    saved.append(io.BytesIO())
    torch.save(model.state_dict(), saved[-1])
avg = None
for f in saved:
    states = torch.load(io.BytesIO(f.getvalue()), map_location=lambda storage, loc: storage)
    if avg is None:
        avg = states
    else:
        for k in avg:
            avg[k] += states[k]
for k in avg:
    if str(avg[k].dtype).startswith("torch.int"):
        continue
    avg[k] /= 2
model.load_state_dict(avg)
lp, olens = model.eval()(wav, lens)
hyps = [[t.item() for t in torch.unique_consecutive(p[:n].argmax(-1)) if t != 0] for p, n in zip(lp, olens)]
result = history, hyps, avg, model.att.attn
