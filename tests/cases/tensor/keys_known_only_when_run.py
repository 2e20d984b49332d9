import itertools

import torch

x, index = torch.arange(120).view(2, 3, 4, 5), torch.tensor([1, 0])
parts = {"i": 1, "t": index, ":": slice(None), "n": None, "l": [0, 1], "z": index[0]}
keys = {"".join(names): tuple(map(parts.get, names)) for names in itertools.product(parts, repeat=3)}
keys |= {"lists": [[0, 1], [2, 0]], "tensors": [index, index], "slices": [slice(None), index], "0-d": list(index)}
result = {name: x[keys.get(name)] for name in keys}
