import copy

import torch

names = [torch.device("cuda"), torch.device("cuda", 1), torch.device("mps"), copy.deepcopy(torch.device("cpu"))]
result = [(str(each), repr(each), each.type, each.index) for each in names]

cpu = torch.device("cpu")
with cpu:
    x = torch.ones(2, device=cpu).to(cpu)
result += [x.device == cpu, isinstance(x.device, torch.device), str(torch.get_default_device())]
result += [x.data_ptr() == x.view(2).data_ptr(), x.is_set_to(x), torch.nn.Linear(1, 1).to(cpu).weight.device == cpu]

torch.set_default_device(cpu)
torch.set_printoptions(precision=3, threshold=float("inf"), profile="full")
torch.set_default_tensor_type(torch.DoubleTensor)
result.append(torch.ones(1))
