import io

import torch

torch.save(torch.nn.Sequential(torch.nn.LazyLinear(2), torch.nn.LazyBatchNorm1d()), file := io.BytesIO())
file.seek(0)
model = torch.load(file, weights_only=False)
result = [torch.nn.parameter.is_lazy(model[0].weight), model(torch.ones(4, 3)).shape, model[1].running_var.shape]
