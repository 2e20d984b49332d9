"""`torch.nn.NAME` and `torch.nn.functional.NAME`. All go to the runtime; a row says what Paddle's does otherwise."""

from .rows import Row, Runtime, each

LAYERS: dict[str, Row] = {
    "Module": Runtime("Paddle's Layer treats attributes, buffers, hooks and state dicts in its own way"),
    "Linear": Runtime("Paddle's weight is transposed, and starts from another distribution"),
    "Embedding": Runtime("Paddle starts from another distribution, and looks up `padding_idx` as zeros"),
    **each("Conv1d Conv2d Conv3d", Runtime('Paddle starts from another distribution, and pads "same" in its own way')),
    **each(
        "BatchNorm1d BatchNorm2d BatchNorm3d",
        Runtime("Paddle keeps a biased running variance, under another name, and reverses `momentum`"),
    ),
    **each("LSTM GRU RNN", Runtime("Paddle puts the batch first, and names the weights in its own way")),
}

FUNCTIONAL: dict[str, Row] = {
    "pad": Runtime("Paddle orders the paddings from the first dimension, where torch starts at the last"),
    "linear": Runtime("Paddle's weight is transposed"),
    "dropout": Runtime("Paddle's third parameter is an axis, where torch's is `training`"),
    "one_hot": Runtime("Paddle returns floats"),
    "cross_entropy": Runtime("Paddle looks for the classes in the last dimension"),
    "smooth_l1_loss": Runtime("Paddle computes the Huber loss"),
    "interpolate": Runtime("Paddle samples other points, and lacks some modes"),
    "scaled_dot_product_attention": Runtime("Paddle puts the heads after the sequence"),
    "relu": Runtime("Paddle turns NaN into 0"),
}
