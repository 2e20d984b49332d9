import copy

import torch
from torch import nn
import abc
from dataclasses import dataclass


def error_of(action):
    try:
        action()
    except Exception as error:
        return type(error).__name__


class Named:
    def __init__(self, name="none"):
        self.name = name

    def backward(self):
        return "the mixin's"


class Cooperative(nn.Module, Named):
    call_super_init = True


class Abstract(nn.Module, abc.ABC):
    @abc.abstractmethod
    def forward(self): ...


@dataclass(eq=False)
class Configured(nn.Module):
    width: int

    def __post_init__(self):
        super().__init__()
        self.layer = nn.Linear(self.width, 1)

    @property
    def _dtype(self):
        return self.layer.weight.dtype


class Wrapper(nn.Module):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner

    def __getattr__(self, name):
        try:
            return super().__getattr__(name)
        except AttributeError:
            return getattr(self.inner, name)


module = Cooperative("given")
result = [module.name, module.backward(), error_of(Abstract), Configured(3).double()._dtype]
result += [Wrapper(Configured(4)).width, copy.deepcopy(Configured(2)).width]
