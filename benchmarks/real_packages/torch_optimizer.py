"""The arguments for each optimizer of torch-optimizer."""

_DECAYING = """
AccSGD AdaBelief AdaBound AdaMod Adahessian AdamP AggMo Apollo DiffGrad Lamb MADGRAD NovoGrad QHAdam RAdam Ranger
RangerQH RangerVA SWATS Yogi
"""

ARGUMENTS = {
    **dict.fromkeys(["A2GradExp", "A2GradInc", "A2GradUni"], "parameters"),
    **dict.fromkeys(_DECAYING.split(), "parameters, lr=0.01, weight_decay=0.1"),
    **dict.fromkeys(["LARS", "PID", "QHM", "SGDP", "SGDW"], "parameters, lr=0.01, momentum=0.9, weight_decay=0.1"),
    # On torch it fails for a convolution's weight.
    "Adafactor": "parameters[1:], beta1=0.9, weight_decay=0.1",
    "Lookahead": "torch.optim.Adam(parameters, lr=0.01), k=3",
    # It multiplies float32's rounding by up to 1 / epsilon in every step.
    "Shampoo": "parameters, epsilon=1.0, lr=0.01, momentum=0.9, weight_decay=0.1",
}
