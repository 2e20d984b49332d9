"""What two right runs may do differently."""


def test_clocks_and_unseeded_generators_are_replayed(program):
    verification = program("""
        import datetime, os, random, secrets, tempfile, time, timeit
        from time import perf_counter as clock
        import numpy as np
        import torch

        class Meter:
            now = time.monotonic

        start, turns = clock(), 0
        while clock() - start < 0.01:
            turns += 1
        times = [time.time() % 1, Meter().now() % 1, timeit.default_timer() % 1, datetime.datetime.now().microsecond]
        folder = time.strftime("%H%M%S") + datetime.datetime.now(datetime.timezone.utc).strftime("%f")
        os.mkdir(folder)
        random.seed()
        np.random.seed()
        draws = [random.random(), random.Random().random(), np.random.rand(), np.random.RandomState().rand()]
        draws += [np.random.default_rng().random(), np.random.Generator(np.random.PCG64()).random()]
        draws += [secrets.randbelow(1000), os.urandom(1)[0], torch.seed() % 1000]
        assert len(set(draws[:6])) == 6
        torch.save(torch.tensor([turns, *times, *draws], dtype=torch.float64), f"{folder}/all.pt")
        with tempfile.NamedTemporaryFile() as file:
            file.write(b"1")
    """).assert_same()
    assert verification.compared["saved files"] == 1
    assert not verification.exempted + verification.traces.outside


def test_what_comes_from_the_machine_is_listed_and_does_not_count(program, work):
    verification = program(f"""
        import os
        import torch

        def show(number):
            shown = number
            return shown

        pid = os.getpid()
        show(pid)
        address = id(torch.ones(1))
        if not os.path.exists({str(work / "results")!r}):
            os.mkdir({str(work / "results")!r})
        x = torch.ones(1)
    """).assert_same()
    assert {each.original.line for each in verification.exempted} == {6, 7, 9, 12}


CLOSE_CALLS = """
    import torch
    import torch.nn.functional as F

    x, labels = torch.randn(300, 400), torch.arange(400.0)
    ranked = labels[(F.gelu(x).sigmoid().log().exp() / F.gelu(x).sigmoid()).argsort(1, descending=True)]
    best = labels[(F.gelu(x).sigmoid().log().exp() / F.gelu(x).sigmoid()).topk(3).indices].sum(1)
    first = labels[(F.gelu(x).sigmoid().log().exp() / F.gelu(x).sigmoid()).argmax(0)]
    above = (F.gelu(x).sigmoid().log().exp() / F.gelu(x).sigmoid() >= 1).sum(0)
    whole = (F.gelu(x).sigmoid().log().exp() / F.gelu(x).sigmoid()).floor().sum(0)
    unordered = labels[x.topk(5, sorted=False).indices]
    tied = labels[(labels % 2).long().sort().indices]
    stable = labels[(labels % 2).sort(stable=True).indices]
    apart = labels[(x * 2).argsort(1)]
    reached = (labels >= 7).sum()
"""


def test_near_ties_are_checked_for_what_is_defined(program):
    run = program(CLOSE_CALLS)
    run.assert_same()
    assert "apart" in run.divergence("x * 2", "x * 2 + (labels == 7)").original.text
    assert "reached" in run.divergence(">= 7", "> 7").original.text
    assert "stable" in run.divergence("stable=True", "stable=True, descending=True").original.text


def test_free_signs_of_vectors_are_followed_with_their_gradients(program):
    run = program("""
        import torch

        torch.manual_seed(0)
        x = torch.randn(2, 9, 5, dtype=torch.float64, requires_grad=True)
        values, vectors = torch.linalg.eigh(x.mT @ x * 11)
        u, s, vh = torch.linalg.svd(x * 12, full_matrices=False)
        q, r = torch.linalg.qr(x)
        (vectors.sum() + u[..., 0].sum() + vh.exp().sum() + q.sum() + r.sum()).backward()
        plain = x.detach()[0].float()
        projected = plain @ torch.svd(plain).V[:, :2] + plain @ torch.pca_lowrank(plain, 2)[2]
        null_space = torch.linalg.svd(plain).U[:, 5:]
        repeated = torch.linalg.eigh(torch.eye(4) + 1).eigenvectors
        general = torch.linalg.eig(plain[:5]).eigenvectors
        hermitian = torch.linalg.eigh(general + general.mH).eigenvectors
    """)
    assert run.assert_same().compared["decompositions"] == 9
    assert "the result of eigh differs" in run.divergence("* 11", "* 11.01").text
    assert "the result of svd differs" in run.divergence("* 12", "* -12").text


def test_magnified_rounding_is_no_fault(program):
    program("""
        import torch

        points = torch.randn(300, 300)
        squares = points.square().sum(1)
        distances = (squares[:, None] + squares - 2 * points @ points.T).clamp(min=0).sqrt()
        waves = torch.sin(torch.arange(5000.0)[:, None] * torch.exp(torch.arange(32.0) * -0.3))
        nearly_singular = torch.ones(20, 20) + 1e-3 * torch.randn(20, 20)
        solved = torch.linalg.solve(nearly_singular, torch.randn(20))
        with torch.inference_mode():
            residual = (points.softmax(1).log() - points.log_softmax(1)).reshape(-1).abs().max()
    """).assert_same()


def test_every_layer_that_draws_draws_as_torch_does(program):
    verification = program("""
        import torch
        import torch.nn.functional as F
        from torch import nn

        x, image = torch.randn(3, 2, 8), torch.randn(2, 3, 6, 6)
        for kind in (nn.Dropout, nn.Dropout1d, nn.AlphaDropout, nn.FeatureAlphaDropout):
            y = kind(0.3)(x), kind(0.3)(x.transpose(0, 2)), kind(0.3)(x[0])
        y = nn.Dropout2d()(image), nn.Dropout3d()(image), nn.Dropout3d()(image[None]), nn.RReLU()(x)
        y = nn.FractionalMaxPool2d(2, 3)(image), nn.FractionalMaxPool3d(2, (1, 3, 3))(image), F.gumbel_softmax(x)
        for options in ({}, {"batch_first": True}, {"add_bias_kv": True, "add_zero_attn": True}):
            attention = nn.MultiheadAttention(8, 2, 0.2, **options)
            y = attention(x, x, x), attention(x, x, x, need_weights=False), attention(x[0], x[0], x[0])
        y = nn.Transformer(8, 2, 1, 1, 16)(x, x), F.scaled_dot_product_attention(image, image, image, dropout_p=0.2)
        packed = nn.utils.rnn.pack_padded_sequence(x, [3, 2])
        for kind in (nn.RNN, nn.GRU, nn.LSTM):
            for options in ({}, {"batch_first": True, "bidirectional": True}):
                recurrent = kind(8, 4, 3, dropout=0.4, **options)
                y = recurrent(x), recurrent(x[0]), recurrent(packed)
        y = nn.utils.spectral_norm(nn.Linear(8, 3))(x), nn.utils.parametrizations.orthogonal(nn.Linear(8, 3))(x)
        with torch.autocast("cpu"):
            y = attention(x, x, x), attention(x, x, x, need_weights=False), nn.Dropout()(x.bfloat16())
    """).assert_same()
    assert verification.compared["random draws"] > 150


def test_a_compiled_model_saves_the_same_names(program):
    verification = program("""
        import torch

        model = torch.compile(torch.nn.Linear(2, 1))
        optimizer = torch.optim.SGD(model.parameters(), 0.1)
        for _ in range(3):
            model(torch.randn(4, 2)).sum().backward()
            optimizer.step()
        torch.save(model.state_dict(), "last.pt")
    """).assert_same()
    assert verification.compared["saved files"] == 1
    assert verification.seconds_per_step.keys() == {"torch", "Paddle"}


def test_an_angle_at_the_cut_and_a_set_of_tensors_are_followed(program):
    program("""
        import torch
        from torch import nn

        spectrum = torch.fft.fft(torch.randn(40, 30))  # some of its real values are negative
        phases = spectrum.angle(), torch.atan2(spectrum.imag, spectrum.real)
        model = nn.Sequential(*(nn.Linear(size, size + 1) for size in range(1, 9)))
        for parameter in set(model.parameters()):
            length = parameter.norm()
    """).assert_same()


def test_what_each_framework_does_in_its_own_way_is_no_fault(program):
    run = program("""
        import inspect, os
        import torch
        import torch.nn.functional as F
        from torch import nn
        from torch.utils.checkpoint import checkpoint

        def block(x):
            hidden = F.dropout(layer(x), 0.2)
            return hidden.tanh() * 1.5

        def in_thousands(number):
            return number / 1000

        layer = nn.Linear(4, 4)
        for _ in range(2):  # torch runs the block three times in each step, and the runtime twice
            x = torch.randn(5, 4, requires_grad=True)
            y = checkpoint(block, checkpoint(block, x, use_reentrant=False), use_reentrant=False)
            (slope,) = torch.autograd.grad(y.sum(), x, create_graph=True)
            (y.mean() + slope.square().mean()).backward()
        with torch.autocast("cpu"):
            grid = F.affine_grid(torch.randn(2, 2, 3), (2, 1, 7, 9), align_corners=False)
            mixed = nn.Bilinear(4, 4, 3)(x, x)
        for name, member in layer.__dict__.items():
            if name.startswith("_forward"):
                continue
        hidden = [1 if name.startswith("_") else 0 for name in dir(layer)]
        for base in inspect.getmro(nn.Linear):
            is_last = base is object
        pid = os.getpid()
        in_thousands(pid)
    """)
    run.assert_same()
    assert "tanh" in run.divergence("* 1.5", "* 1.6").original.text
