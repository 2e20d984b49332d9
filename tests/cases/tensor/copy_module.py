import copy

import torch

x = torch.tensor([1.0, 2.0])
x.label = "x"
shallow = copy.copy(x)
shallow[0] = 5

w = torch.tensor([1.0, 2.0], requires_grad=True)
(w * w).sum().backward()
deep = copy.deepcopy({"w": w})["w"]
w.grad.zero_()

state = torch.zeros(2, 4)
twin = copy.deepcopy([state.split(2, 1)[1], state.T[0], state, x])
twin[0] += 1
twin[2][:, 0] = 7

parameter = copy.copy(torch.nn.Parameter(x))
result = twin, twin[3].label, state, x, shallow.label, deep.grad, copy.copy(w).requires_grad, copy.copy(w).grad, type(parameter).__name__
