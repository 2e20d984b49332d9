import torch
from torch import nn

areas, rooms = 40 + 200 * torch.rand(500), torch.randint(1, 7, (500,)).float()
prices = 2e5 + 3500 * areas + 2e4 * torch.randn(500)
rate = torch.tensor([0.031, 0.034, 0.029]).mean()
table = torch.stack([prices, areas, rooms / 2], 1)
per_metre = prices / areas
standard = (table - table.mean(0)) / table.std(0)
model = nn.Linear(2, 1)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for _ in range(5):
    predicted = model(standard[:, 1:]).squeeze(1)
    in_money = predicted * prices.std() + prices.mean()
    loss = (predicted - standard[:, 0]).square().mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
errors = (in_money - prices).abs().detach()
share = errors.median() / prices.median()
print(share.item(), (rate * 100).numpy())
