"""Pretrain a tiny BERT on masked words and sentence order, then evaluate its checkpoint."""

import argparse

import torch
import torch.nn as nn
from bert_pytorch.model import BERT, BERTLM
from bert_pytorch.trainer.optim_schedule import ScheduledOptim

VOCAB, HIDDEN, PAD, MASK = 100, 32, 0, 4


def make_batch(size, length):
    tokens = torch.randint(5, VOCAB, (size, length))
    segments = torch.ones_like(tokens)
    segments[:, length // 2 :] = 2
    padding = torch.arange(length).unsqueeze(0) >= torch.randint(length - 3, length + 1, (size, 1))
    hidden = torch.bernoulli(torch.full(tokens.shape, 0.3)).bool() & ~padding
    labels = tokens.clone()
    labels[~hidden] = PAD
    tokens[hidden] = MASK
    return {
        "tokens": tokens.masked_fill(padding, PAD),
        "segments": segments.masked_fill(padding, PAD),
        "labels": labels,
        "is_next": torch.randint(2, (size,)),
    }


def build():
    return BERTLM(BERT(VOCAB, hidden=HIDDEN, n_layers=2, attn_heads=4, dropout=0.1), VOCAB)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--length", type=int, default=16, help="tokens in a sentence pair")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    device = torch.device("cuda:0" if torch.cuda.is_available() else "cpu")

    model = build().to(device)
    schedule = ScheduledOptim(torch.optim.Adam(model.parameters(), weight_decay=0.01), HIDDEN, n_warmup_steps=100)
    word_loss, order_loss = nn.NLLLoss(ignore_index=PAD), nn.NLLLoss()
    for step in range(5):
        batch = {key: value.to(device) for key, value in make_batch(args.batch_size, args.length).items()}
        order, words = model(batch["tokens"], batch["segments"])
        loss = order_loss(order, batch["is_next"]) + word_loss(words.transpose(1, 2), batch["labels"])
        schedule.zero_grad()
        loss.backward()
        schedule.step_and_update_lr()
        print(f"step {step}: loss {loss.item():.4f}")
    torch.save(model.state_dict(), "bert.pt")

    restored = build()
    restored.load_state_dict(torch.load("bert.pt", map_location="cpu"))
    restored.eval()
    with torch.no_grad():
        batch = make_batch(args.batch_size, args.length)
        _, words = restored(batch["tokens"], batch["segments"])
        print(f"perplexity {word_loss(words.transpose(1, 2), batch['labels']).exp().item():.2f}")


if __name__ == "__main__":
    main()
