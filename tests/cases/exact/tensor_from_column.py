"""A table's column yields Python's numbers when iterated and NumPy's when indexed, as pandas' does."""
import numpy as np
import torch


class Column:
    def __init__(self, values, dtype):
        self.values = np.array(values, dtype)
        self.dtype = self.values.dtype

    def __len__(self):
        return len(self.values)

    def __getitem__(self, index):
        return self.values[index]

    def __iter__(self):
        return iter(self.values.tolist())

    def __array__(self, dtype=None, copy=None):
        return self.values


times = torch.tensor(Column([1700000001.5, 1700000004.0], "float64"))
result = times - times[0], torch.as_tensor(Column([1, 2], "int32")), torch.tensor([Column([1, 2], "float64")] * 2)
