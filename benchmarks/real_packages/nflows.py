"""Ten flows of nflows. Each gives the density of a batch, and samples of its own through the inverse."""

from .programs import Definition

PREAMBLE = """
from nflows import distributions, transforms as T
from nflows.flows import Flow, MaskedAutoregressiveFlow, SimpleRealNVP
from nflows.nn.nets import ConvResidualNet, ResidualNet

splines = dict(num_bins=4, tails="linear", tail_bound=2.0)


def flow(*steps, base=None):
    return Flow(T.CompositeTransform(steps), base or distributions.StandardNormal([4]))


def net(inputs, outputs):
    return ResidualNet(inputs, outputs, 8, num_blocks=1, dropout_probability=0.1)


def convolutions(inputs, outputs):
    return ConvResidualNet(inputs, outputs, 8, num_blocks=1, dropout_probability=0.1)


def both_ways(points, **given):
    density = model.log_prob(points, **given)
    return (density,) if model.training else (density, *model.sample_and_log_prob(3, **given))
"""

_POINTS = "both_ways(torch.randn(16, 4))"

MODELS = {
    "maf": ("MaskedAutoregressiveFlow(4, 8, 2, 1, dropout_probability=0.1, batch_norm_between_layers=True)", _POINTS),
    "real_nvp": ("SimpleRealNVP(4, 8, 2, 1, dropout_probability=0.1, batch_norm_within_layers=True)", _POINTS),
    "spline_coupling": (
        """flow(
        T.PiecewiseRationalQuadraticCouplingTransform([1, 0, 1, 0], net, apply_unconditional_transform=True, **splines),
        T.LULinear(4, identity_init=False), T.RandomPermutation(4))""",
        _POINTS,
    ),
    "spline_autoregressive": (
        """flow(
        T.MaskedPiecewiseRationalQuadraticAutoregressiveTransform(4, 8, dropout_probability=0.1, **splines),
        T.ReversePermutation(4), T.MaskedPiecewiseQuadraticAutoregressiveTransform(4, 8, **splines))""",
        _POINTS,
    ),
    "polynomial_coupling": (
        """flow(
        T.PiecewiseLinearCouplingTransform([1, 0, 1, 0], net, **splines),
        T.PiecewiseQuadraticCouplingTransform([0, 1, 0, 1], net, **splines),
        T.PiecewiseCubicCouplingTransform([1, 1, 0, 0], net, **splines))""",
        _POINTS,
    ),
    "linear": (
        "flow(T.QRLinear(4, 2), T.LeakyReLU(0.5), T.SVDLinear(4, 2), T.HouseholderSequence(4, 2))",
        _POINTS,
    ),
    "elementwise": (
        """flow(
        T.ActNorm(4), T.Sigmoid(), T.PiecewiseRationalQuadraticCDF([4]), T.PiecewiseLinearCDF([4]), T.Logit(),
        T.PointwiseAffineTransform(0.5, 2.0), base=distributions.StandardNormal([4]))""",
        _POINTS,
    ),
    "glow": (
        """flow(
        T.SqueezeTransform(), T.ActNorm(4), T.OneByOneConvolution(4),
        T.AffineCouplingTransform([1, 1, 0, 0], convolutions), T.AdditiveCouplingTransform([0, 0, 1, 1], convolutions),
        base=distributions.StandardNormal([4, 3, 3]))""",
        "both_ways(torch.randn(8, 1, 6, 6))",
    ),
    "conditional": (
        """flow(
        T.MaskedAffineAutoregressiveTransform(4, 8, context_features=3, dropout_probability=0.1),
        base=distributions.ConditionalDiagonalNormal([4], torch.nn.Linear(3, 8)))""",
        "both_ways(torch.randn(16, 4), context=torch.randn(16, 3))",
    ),
    "mixture": (
        """flow(
        T.MaskedAffineAutoregressiveTransform(4, 8, context_features=3, use_residual_blocks=False, random_mask=True),
        base=distributions.MADEMoG(4, 8, 3, num_mixture_components=3, dropout_probability=0.1))""",
        "both_ways(torch.randn(16, 4), context=torch.randn(16, 3))",
    ),
}

DEFINITIONS = {name: Definition(PREAMBLE, *entry) for name, entry in MODELS.items()}
