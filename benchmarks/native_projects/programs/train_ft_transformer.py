"""Classify rows of numbers and categories with an FT-Transformer, keeping the best weights."""

import argparse
import copy

import torch
import torch.nn.functional as F
from rtdl_revisiting_models import FTTransformer

CARDINALITIES = [3, 7]

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=16)
parser.add_argument("--length", type=int, default=5, help="numeric columns")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

rows = 5 * args.batch_size
numbers = torch.randn(rows, args.length, device=device) * 3 + 1
numbers = (numbers - numbers.mean(0)) / numbers.std(0)
categories = torch.column_stack([torch.randint(size, (rows,), device=device) for size in CARDINALITIES])
labels = (numbers[:, 0] + (categories[:, 0] == 1) > 0.3).float()
train_rows, test_rows = torch.randperm(rows, device=device).split([3 * args.batch_size, 2 * args.batch_size])

model = FTTransformer(
    n_cont_features=args.length,
    cat_cardinalities=CARDINALITIES,
    d_out=1,
    n_blocks=2,
    d_block=16,
    attention_n_heads=4,
    attention_dropout=0.2,
    ffn_d_hidden_multiplier=2.0,
    ffn_dropout=0.1,
    residual_dropout=0.0,
).to(device)
optimizer = torch.optim.AdamW(model.make_parameter_groups(), lr=2e-3, weight_decay=1e-5)


@torch.no_grad()
def evaluate():
    model.eval()
    logits = model(numbers[test_rows], categories[test_rows]).squeeze(-1)
    accuracy = (logits.sigmoid().round() == labels[test_rows]).float().mean()
    return F.binary_cross_entropy_with_logits(logits, labels[test_rows]).item(), accuracy.item()


best_loss, best_weights = float("inf"), None
for epoch in range(2):
    model.train()
    for batch in train_rows[torch.randperm(len(train_rows))].split(args.batch_size):
        optimizer.zero_grad()
        logits = model(numbers[batch], categories[batch]).squeeze(-1)
        F.binary_cross_entropy_with_logits(logits, labels[batch]).backward()
        optimizer.step()
    loss, _ = evaluate()
    print(f"epoch {epoch}: validation loss {loss:.4f}")
    if loss < best_loss:
        best_loss, best_weights = loss, copy.deepcopy(model.state_dict())

model.load_state_dict(best_weights)
print(f"accuracy {evaluate()[1]:.3f}")
