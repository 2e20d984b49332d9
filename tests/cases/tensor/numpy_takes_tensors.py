"""NumPy's functions give tensors back, and some constructors share an array's memory."""
import numpy as np
import torch

x = torch.tensor([[4.0, 1.0], [9.0, 16.0]])
result = [np.sqrt(x), np.maximum(x, 5), np.isnan(x), np.exp(x[0, 1]), np.float64(2) * x, np.ones(2, "f") / x]
result += [np.argsort(x), np.clip(x, 2, 5), np.transpose(x, (1, 0)), np.repeat(x, 2), np.linalg.inv(x), np.round(x)]
result += [np.argmax(x), np.argmax(x, axis=1), np.nonzero(x > 5), np.cumsum(x, 0), np.delete(x, 0, 0), np.take(x, [1])]
np.asarray(x)[0, 0] = 7
state = np.ones(2, np.float32)
shared, converted = torch.FloatTensor(state), torch.Tensor(state.astype(float))
state += 1
result += [x, shared, converted]
