"""Tag sentences of different lengths with a bidirectional LSTM and a CRF."""

import argparse
import random

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from torch.utils.data import DataLoader
from torchcrf import CRF

WORDS, TAGS = 60, 5


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(WORDS, 16, padding_idx=0)
        self.lstm = nn.LSTM(16, 12, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.3)
        self.emit = nn.Linear(24, TAGS)
        self.crf = CRF(TAGS, batch_first=True)

    def forward(self, words, lengths):
        packed = pack_padded_sequence(self.embedding(words), lengths.cpu(), batch_first=True, enforce_sorted=False)
        hidden, _ = pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        return self.emit(self.dropout(hidden))


def collate(sentences):
    words = pad_sequence([torch.LongTensor(sentence) for sentence in sentences], batch_first=True)
    return words, words % TAGS, torch.tensor([len(sentence) for sentence in sentences])


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=6)
parser.add_argument("--length", type=int, default=12, help="words in the longest sentence")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
random.seed(args.seed)
torch.manual_seed(args.seed)

corpus = [random.choices(range(1, WORDS), k=random.randint(3, args.length)) for _ in range(6 * args.batch_size)]
held_back, training = corpus[: args.batch_size], corpus[args.batch_size :]
model = Tagger()
optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9)

for words, tags, lengths in DataLoader(training, batch_size=args.batch_size, shuffle=True, collate_fn=collate):
    loss = -model.crf(model(words, lengths), tags, mask=words != 0, reduction="mean")
    optimizer.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), max_norm=5.0)
    optimizer.step()
    print(f"loss {loss.item():.4f}")

model.eval()
with torch.no_grad():
    words, tags, lengths = collate(held_back)
    paths = model.crf.decode(model(words, lengths), mask=words != 0)
correct = sum(found == wanted for path, row in zip(paths, tags.tolist()) for found, wanted in zip(path, row))
print(f"tag accuracy {correct / lengths.sum().item():.3f}")
