"""The rollout of an actor-critic agent: many calls on tiny tensors."""

import paddle
import paddle.nn.functional as F
from paddle import nn

STEPS, WORLDS = 64, 8


def network(outputs):
    return nn.Sequential(nn.Linear(8, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, outputs))


def sample():
    actor, critic, observations = network(4), network(1), paddle.randn([STEPS, WORLDS, 8])
    log_probs, values = paddle.zeros([STEPS, WORLDS]), paddle.zeros([STEPS, WORLDS])

    @paddle.no_grad()
    def step():
        for at in range(STEPS):
            logits = F.log_softmax(actor(observations[at]))
            action = paddle.multinomial(logits.exp())
            log_probs[at] = paddle.take_along_axis(logits, action, 1).flatten()
            values[at] = critic(observations[at]).flatten()
            action.cpu().numpy()

    return step
