"""One of two processes, each with half of a batch: `use_two_processes.py MODULE CHECKPOINT`"""

import importlib
import sys

import numpy as np
import paddle
from loading import load

paddle.distributed.init_parallel_env()
saved, model = load(sys.argv[2]), importlib.import_module(sys.argv[1]).Model()
model.load_state_dict(saved["state"])
model.eval()
parallel = paddle.DataParallel(model)
parallel(saved["inputs"].chunk(2)[paddle.distributed.get_rank()]).square().mean().backward()
for name, parameter in model.named_parameters():
    np.testing.assert_allclose(parameter.grad.numpy(), saved["gradients"][name].numpy(), atol=1e-5)
