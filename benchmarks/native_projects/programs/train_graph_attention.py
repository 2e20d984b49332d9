"""Label the communities of a random graph from a few of its nodes."""

import argparse

import torch
import torch.nn.functional as F
from fast_gat import DenseGraphAttentionNetwork, GraphUtils
from torch import nn

FEATURES, COMMUNITIES = 8, 3


class NodeClassifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.attention = DenseGraphAttentionNetwork(depth=2, heads=3, input_dim=FEATURES, inner_dim=12)
        self.classify = nn.Linear(2 * FEATURES, COMMUNITIES)

    def forward(self, nodes, adjacency):
        mixed = self.attention(F.dropout(nodes, p=0.2, training=self.training), adjacency)
        return F.log_softmax(self.classify(torch.cat([nodes, mixed], 1)), dim=1)


parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=12)
parser.add_argument("--length", type=int, default=30, help="nodes in the graph")
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()
torch.manual_seed(args.seed)

labels = torch.arange(args.length) % COMMUNITIES
nodes = F.normalize(torch.randn(COMMUNITIES, FEATURES)[labels] + torch.randn(args.length, FEATURES), dim=1)
linked = torch.rand(args.length, args.length) < torch.where(labels[:, None] == labels, 0.3, 0.03)
neighbours = {node: set(row.nonzero().view(-1).tolist()) for node, row in enumerate(linked | linked.t())}
adjacency = GraphUtils.list_to_matrix(args.length, neighbours)
known = torch.zeros(args.length, dtype=torch.bool)
known[torch.randperm(args.length)[: args.batch_size]] = True

model = NodeClassifier()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01, weight_decay=5e-4)
for epoch in range(1, 7):
    model.train()
    optimizer.zero_grad()
    loss = F.nll_loss(model(nodes, adjacency)[known], labels[known])
    loss.backward()
    optimizer.step()
    print(f"epoch {epoch:02d}: loss {loss:.4f}")

model.eval()
with torch.no_grad():
    predicted = model(nodes, adjacency).argmax(dim=1)
print(f"accuracy {int(predicted[~known].eq(labels[~known]).sum()) / int((~known).sum()):.3f}")
