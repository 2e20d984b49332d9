import copy

import numpy as np
import torch
from torch import distributions as D
from torch.distributions import biject_to, constraints, transform_to
from torch.distributions.transforms import AffineTransform, ComposeTransform, ExpTransform, TanhTransform
from torch.distributions.utils import tril_matrix_to_vec, vec_to_tril_matrix

x = torch.tensor(np.random.default_rng(0).normal(size=(2, 3, 3)), requires_grad=True)
scale = torch.tensor([0.5, -2, 3], dtype=torch.float64)
transforms = [
    ExpTransform(cache_size=1),
    TanhTransform(),
    D.SigmoidTransform(),
    D.SoftplusTransform(),
    D.AbsTransform(),
    AffineTransform(1, -2),
    AffineTransform(scale, scale, event_dim=1),
    ComposeTransform([ExpTransform(), D.PowerTransform(scale), ExpTransform().inv]),
    ComposeTransform([AffineTransform(0, 0.5), D.StickBreakingTransform(), AffineTransform(0, 2)]),
    D.IndependentTransform(TanhTransform(), 2),
    D.ReshapeTransform((3, 3), (9,)),
    D.SoftmaxTransform(),
    D.CorrCholeskyTransform(),
    D.LowerCholeskyTransform(),
    D.PositiveDefiniteTransform(),
    D.CatTransform([ExpTransform(), TanhTransform()], -1, [1, 2]),
    D.StackTransform([ExpTransform(), TanhTransform()]),
    D.CumulativeDistributionTransform(D.Normal(scale, 2)),
]
sets = [constraints.real, constraints.positive, constraints.less_than(1), constraints.interval(-1, 3)]
sets += [constraints.unit_interval, constraints.simplex, constraints.real_vector, constraints.corr_cholesky]
transforms += [onto(each) for each in sets for onto in (biject_to, transform_to)]

result = []
for transform in transforms:
    y = transform(x)
    found = [y, transform.inv(y), transform.bijective, transform.domain.event_dim, transform.codomain.event_dim]
    found += [transform.codomain.check(y), tuple(transform.forward_shape(x.shape)), transform.inv.inv is transform]
    if transform.bijective:
        pushed = D.TransformedDistribution(D.Normal(x, 1), transform)
        found += [transform.log_abs_det_jacobian(x, y), tuple(pushed.event_shape), pushed.log_prob(y)]
        found.append(torch.autograd.grad(found[-1].sum(), x))
    result.append(found)

cached = TanhTransform().with_cache()
result += [
    cached.inv(cached(x)) is x,
    [AffineTransform(0, 2) == AffineTransform(0, 2), AffineTransform(0, 2) == AffineTransform(0, scale)],
    [ExpTransform().inv == ExpTransform().inv, ExpTransform() != TanhTransform()],
    copy.deepcopy(ExpTransform()).inv(x.exp()),
    vec_to_tril_matrix(tril_matrix_to_vec(x)),
    vec_to_tril_matrix(x[0, 0], diag=-1),
]
