import gc
import weakref

import numpy as np
import torch

result = []
for part in (lambda array: array, lambda array: array.T, lambda array: array[1:, ::2], lambda array: array[1, 2, ...]):
    array = np.arange(12.0).reshape(3, 4).copy()
    watched = weakref.ref(array)
    first, second = torch.from_numpy(part(array)), torch.from_numpy(part(array))
    first += 1
    total = array.sum()
    del array, first
    result += [total, second.clone(), watched() is None]
    del second
    gc.collect()
    result.append(watched() is None)
