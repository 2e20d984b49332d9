import numpy as np
from torch.utils.data import default_collate

images = [np.arange(24.0).reshape(2, 3, 4).transpose(2, 0, 1)] * 2
batch = default_collate(images)
result = [batch.is_contiguous()]
batch.reshape(-1)[1] = -1
result += [batch]
