"""Listing each independent divergence, and exempting lines."""

from paddleport.verify import verify

TRAINING = """
    import torch
    from torch import nn

    model = nn.Sequential(nn.Linear(300, 300), nn.LeakyReLU(0.11), nn.Linear(300, 2))
    optimizer = torch.optim.SGD(model.parameters(), 0.012)
    scale = 13 / 10
    for step in range(8):
        x = torch.randn(300, 300) * 14
        hidden = model(x * scale)
        loss = hidden.square().mean() / 1500
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        if step > 5:
            report = hidden.max().item() * 2
"""


def test_keep_going_lists_each_fault_once_and_nothing_that_follows_from_one(program):
    run = program(TRAINING, keep_going=True)
    faults = [("0.11", "0.2"), ("0.012", "0.02"), ("13 /", "14 /"), ("* 14", "* 15"), ("1500", "1600"), ("> 5", "> 6")]
    found = run.compare(*faults).divergences
    assert [each.original.line for each in found] == [5, 6, 7, 9, 11, 15]


def test_a_comment_or_a_setting_exempts_a_line(work, program):
    settings = '[tool.paddleport]\nno-verify = ["run.py:7"]\n'
    run = program(TRAINING, {"src/pyproject.toml": settings})
    assert [each.original.line for each in run.assert_same(("13 /", "14 /")).exempted] == [7]

    # The comment may stand in the output alone, and the line may draw in its own way.
    work.replace("out/run.py", "rt.randn(300, 300) * 14", "paddle.rand([300, 300])  # paddleport: no-verify")
    work.replace("out/run.py", "import paddleport_rt as rt", "import paddle, paddleport_rt as rt")
    said = work.run("verify", "src", "out", "--", "run.py")
    assert "Exempted out/run.py:7: value is 1.4 on Paddle and 1.3 on torch (the line is exempt)" in said
    assert "Exempted out/run.py:9" in said

    work.replace("out/run.py", "1500", "1600")
    (divergence,) = verify(work / "src", work / "out", ["run.py"]).divergences
    assert divergence.original.line == 11
