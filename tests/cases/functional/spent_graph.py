import torch
import torch.nn.functional as F

x = torch.tensor([-1.0, 2.0], requires_grad=True)
shared = F.leaky_relu(x)
(shared * 2).sum().backward()
try:
    (shared * 3).sum().backward()
    result = "ran"
except RuntimeError as error:
    result = "a second time" in str(error)
