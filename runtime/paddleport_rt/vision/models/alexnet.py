"""AlexNet."""

from __future__ import annotations

from ... import nn
from ._api import publish
from ._utils import Classifier

__all__ = ["AlexNet"]


class AlexNet(Classifier):
    def __init__(self, num_classes: int = 1000, dropout: float = 0.5) -> None:
        super().__init__()
        self.features = nn.Sequential()
        convs = (3, 64, 11, 4, 2), (64, 192, 5, 1, 2), (192, 384, 3, 1, 1), (384, 256, 3, 1, 1), (256, 256, 3, 1, 1)
        for n, sizes in enumerate(convs):
            self.features.extend([nn.Conv2d(*sizes), nn.ReLU(inplace=True), *[nn.MaxPool2d(3, 2)] * (n in (0, 1, 4))])
        self.avgpool, self.classifier = nn.AdaptiveAvgPool2d((6, 6)), nn.Sequential()
        for inputs in (256 * 36, 4096):
            self.classifier.extend([nn.Dropout(dropout), nn.Linear(inputs, 4096), nn.ReLU(inplace=True)])
        self.classifier.append(nn.Linear(4096, num_classes))


__all__ += publish(globals(), {"alexnet": AlexNet})
