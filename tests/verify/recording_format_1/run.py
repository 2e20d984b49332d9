import torch

model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.Dropout())
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for _ in range(2):
    loss = model(torch.randn(4, 3)).square().mean()
    loss.backward()
    optimizer.step()
print(loss.item())
