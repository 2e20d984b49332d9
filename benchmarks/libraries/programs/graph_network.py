import torch
from torch_geometric.data import Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import GATConv, GCNConv, SAGEConv, global_mean_pool


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.ModuleList([GCNConv(4, 8), GATConv(8, 4, heads=2), SAGEConv(-1, 2, aggr="max")])

    def forward(self, batch):
        x = batch.x
        for layer in self.layers:
            x = layer(x, batch.edge_index).tanh()
        return global_mean_pool(x, batch.batch)


torch.manual_seed(0)
graphs = [Data(x=torch.randn(n, 4), edge_index=torch.randint(n, (2, 3 * n)), y=n % 2) for n in range(4, 12)]
model = Network()
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
for batch in DataLoader(graphs, batch_size=4, shuffle=True):
    loss = torch.nn.functional.cross_entropy(model(batch), batch.y)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(loss.item())
