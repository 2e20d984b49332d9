"""GraphSAGE on a list of edges."""

import paddle
import paddle.nn.functional as F
from paddle import nn
from steps import training

NODES, EDGES = 5000, 40000


class Sage(nn.Layer):
    def __init__(self, edges):
        super().__init__()
        self.source, self.target = edges[0], edges[1]
        self.degree = paddle.bincount(self.target, minlength=NODES).clip(min=1).astype("float32").unsqueeze(1)
        self.own = nn.LayerList(nn.Linear(64, 64) for _ in range(3))
        self.neighbours = nn.LayerList(nn.Linear(64, 64) for _ in range(3))
        self.head = nn.Linear(64, 10)

    def forward(self, x):
        for own, neighbours in zip(self.own, self.neighbours):
            total = paddle.index_add(paddle.zeros_like(x), self.target, 0, paddle.gather(x, self.source))
            x = F.normalize(F.relu(own(x) + neighbours(total / self.degree)), axis=-1)
        return self.head(x)


def train():
    model = Sage(paddle.randint(0, NODES, (2, EDGES)))
    optimizer = paddle.optimizer.Adam(1e-3, parameters=model.parameters())
    return training(model, optimizer, paddle.randn([NODES, 64]), paddle.randint(0, 10, (NODES,)))
