"""Importing this gives Paddle its own default device back, for native output that needs the runtime in places."""

import paddle

from ._core import places

paddle.set_device(places.PADDLES_DEFAULT)
