# Each of these differed from torch with no error, or ended the process.
import copy
import pickle

import torch

result = {}
x = torch.arange(6.0).reshape(2, 3)
result["an unpickled dtype"] = pickle.loads(pickle.dumps(x.dtype)) is x.dtype

w = torch.ones(3, requires_grad=True)
with torch.inference_mode(), torch.enable_grad():
    result["no graph in inference mode"] = (w * 2).requires_grad
    with torch.inference_mode(False):
        result["a graph outside it"] = (w * 2).requires_grad

for dtype in (torch.float16, torch.bfloat16):
    half = torch.ones(3, dtype=dtype, requires_grad=True)
    result[f"filled, {dtype.itemsize}, {dtype == torch.float16}"] = (half * 2).fill_(3), (half * 2).zero_()

copied = copy.deepcopy(w)
copied.register_hook(lambda gradient: gradient * 2)
copied.sum().backward()
result["a hook on a copy"] = copied.grad

held = copied.grad
(copied % 3).sum().backward(retain_graph=True)
result["a held gradient follows"] = held
result["the same tensor"] = torch.broadcast_tensors(x, w)[0] is x

base = torch.zeros(3)
earlier = base.expand(2, 3)
array = base.numpy()
later = base.expand(2, 3)
array[0] = 7
result["expanded views follow the array"] = earlier, later
result["a mask that picks nothing"] = torch.ones(2, 3, 4)[:, torch.zeros(3, dtype=torch.bool), [3]]

y = w * 2
y.retain_grad()
y.sum().backward(retain_graph=True)
y.grad = None
result["a retained gradient is reset"] = y.grad
