import torch

w = torch.tensor([1.0, 2.0, 3.0], requires_grad=True)
array = w.detach().numpy()
rows, other = w.expand(2, 3), w.detach().expand(2, 3)
array[0] = 7
weights = torch.arange(6.0).reshape(2, 3)
loss = (rows.log1p() * weights).sum() + (rows @ rows.T).sum() + rows.softmax(0)[0, 0] + rows.sqrt().exp().mean()
loss.backward()
result = [rows, other, w.grad]
