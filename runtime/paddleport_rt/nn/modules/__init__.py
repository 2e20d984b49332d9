"""torch's layers, each family in the module that torch keeps it in."""

# ruff: noqa: F403
from .activation import *
from .adaptive import *
from .batchnorm import *
from .channelshuffle import *
from .container import *
from .conv import *
from .distance import *
from .dropout import *
from .flatten import *
from .fold import *
from .instancenorm import *
from .linear import *
from .linear_cross_entropy_options import *
from .loss import *
from .module import Module as Module
from .normalization import *
from .padding import *
from .pixelshuffle import *
from .pooling import *
from .rnn import *
from .sparse import *
from .transformer import *
from .upsampling import *

_NOT_EXPORTED = ("NonDynamicallyQuantizableLinear", "PackedSequence")
__all__ = [name for name in dir() if name[0].isupper() and name not in _NOT_EXPORTED]
