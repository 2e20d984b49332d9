import pytest

from tests.support.parity import ProgramFailed, assert_same, run_converted

MODEL = """
import copy
import io
import torch
from torch import nn

class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Conv1d(2, 3, 2), nn.BatchNorm1d(3), nn.ReLU(inplace=True), nn.Dropout())
        for parameter in self.parameters():
            parameter.data = ramp(*parameter.shape)

    def forward(self, x, shift):
        y = self.body(x) + shift[:, None, None]
        return y.mean(2), {"z": y.argmax(1), "a": y.view(y.size(0), -1)}

def ramp(*shape):
    return torch.arange(float(torch.Size(shape).numel())).view(shape).sin()

model, examples, others = Model().eval(), (ramp(1, 2, 4), ramp(1)), (ramp(3, 2, 7), ramp(3))
"""
PROGRAMS = {
    "trace, save and load": """
traced = torch.jit.trace(model, examples, strict=False)
traced.save("model.pt")
loaded = torch.jit.load("model.pt", map_location="cpu")
result = traced.train()(*others), loaded(*others), loaded(others[0], shift=others[1]), list(traced.state_dict())
result += isinstance(loaded, torch.jit.ScriptModule), dict(loaded.named_parameters())
""",
    "gradients of a loaded module": """
torch.jit.save(torch.jit.trace(model, examples, strict=False), "model.pt")
loaded = torch.jit.load("model.pt")
loaded(others[0].requires_grad_(), others[1])[0].sum().backward()
result = others[0].grad, {name: each.grad for name, each in loaded.named_parameters()}
""",
    "keywords, a buffer and extra files": """
traced = torch.jit.trace(model, example_kwarg_inputs={"x": examples[0], "shift": examples[1]}, strict=False)
torch.jit.save(traced, file := io.BytesIO(), _extra_files={"labels": "cat dog"})
file.seek(0)
extra = {"labels": ""}
result = torch.jit.load(file, _extra_files=extra)(x=others[0], shift=others[1]), extra
""",
    "saved in another dtype": """
torch.jit.trace(model, examples, strict=False).double().save("model.pt")
result = torch.jit.load("model.pt")(*(each.double() for each in others))
""",
    "attributes": """
class Scaled(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.jit.Attribute(2.0, float)

    def forward(self, x):
        return x * self.scale

class Scripted(torch.jit.ScriptModule):
    def __init__(self):
        super().__init__()
        self.scale = torch.jit.Attribute(3.0, float)

result = Scaled().scale.value, Scripted().scale, torch.jit.script(nn.Sequential(Scaled()))(ramp(3))
""",
    "function": """
def function(x):
    return x.softmax(-1) + x.size(0)

torch.jit.trace(function, examples[0]).save("function.pt")
result = torch.jit.load("function.pt")(others[0])
""",
    "script": """
torch.jit.script(model.body).save("model.pt")
result = torch.jit.load("model.pt")(others[0])
""",
    "freeze": """
torch.jit.save(torch.jit.freeze(torch.jit.trace(model.body, examples[0])), "model.pt")
result = torch.jit.load("model.pt")(others[0])
""",
    "a scripted module is another object": """
body = model.body.train()
scripted = torch.jit.script(body)
kinds = torch.jit.ScriptModule, nn.Sequential, nn.Conv1d
result = [[isinstance(each, kind) for kind in kinds] for each in (body, scripted, *scripted, *scripted.children())]
result += scripted.eval()(others[0]), body.training, body[3].training, getattr(scripted, '3').training, len(scripted)
result += scripted[0].weight is body[0].weight, list(scripted.state_dict()), scripted.original_name
result += torch.jit.script(scripted) is scripted, copy.deepcopy(scripted).double()(others[0].double())
""",
    "attributes of a scripted module": """
class Scaled(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale, self.inner = 2.0, torch.jit.script(nn.Dropout())

    def forward(self, x):
        return self.inner(x) * self.scale

    @torch.jit.export
    def twice(self):
        return self.scale * 2

scripted = torch.jit.script(plain := Scaled()).eval()
scripted.scale, plain.scale = 3.0, 4.0
scripted.save("model.pt")
loaded = torch.jit.load("model.pt")
result = scripted(ramp(3)), scripted.twice(), plain.scale, loaded(ramp(3)), loaded.scale, loaded.inner.training
result += isinstance(loaded, torch.jit.ScriptModule), isinstance(loaded, Scaled)
""",
    "kinds of function": """
def function(x):
    return x + 1

functions = function, torch.jit.script(function), torch.jit.trace(function, ramp(2))
result = [(isinstance(f, torch.jit.ScriptFunction), isinstance(f, nn.Module), f(ramp(2))) for f in functions]
""",
    "a frozen module lists nothing": """
result = []
for module in torch.jit.script(model.body), torch.jit.trace(model.body, examples[0]):
    torch.jit.freeze(module).save("model.pt")
    for each in torch.jit.freeze(module), torch.jit.load("model.pt"):
        result += list(each.parameters()), list(each.children()), dict(each.state_dict()), each(others[0]).requires_grad
        result += each.train()(others[0]), isinstance(each, torch.jit.ScriptModule), len(list(module.parameters()))
result += list(dict(torch.jit.freeze(torch.jit.script(model.body[0]), ["bias"]).named_parameters()))
""",
    "modes of a trace": """
body = model.body[:3].train()
body[1].eval()
traced = torch.jit.trace(body, examples[0])
traced.save("model.pt")
modules = [*torch.jit.load("model.pt").named_modules(), *traced.eval().named_modules()]
result = [(name, each.training, each.original_name, isinstance(each, torch.jit.ScriptModule)) for name, each in modules]
result += [each.training for each in body.modules()]
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_gives_torchs_result(name):
    assert_same(MODEL + PROGRAMS[name])


def test_a_size_that_could_not_stay_open_is_checked():
    with pytest.raises(ProgramFailed, match=r"takes paddle.float32 \[-1, 2, 4\]"):
        run_converted(f"""{MODEL}
torch.jit.trace(lambda x: sum(x.unbind(2)) + sum(x.unbind(1)).sum(), examples[0]).save("f.pt")
torch.jit.load("f.pt")(others[0])
""")


def test_other_files_get_a_clear_error(tmp_path):
    import torch

    torch.jit.trace(torch.nn.ReLU(), torch.ones(1)).save(tmp_path / "real.pt")
    torch.save({}, tmp_path / "checkpoint.pt")
    (tmp_path / "cut.pt").write_bytes(b"PK")
    reasons = {"real": "a TorchScript program", "checkpoint": "use torch.load", "cut": "damaged", "no": "not exist"}
    for name, reason in reasons.items():
        with pytest.raises(ProgramFailed, match=rf"{name}\.pt .*{reason}"):
            run_converted(f"import torch\ntorch.jit.load({str(tmp_path / f'{name}.pt')!r})")


def test_a_model_may_hold_one_of_paddles_layers():
    assert run_converted("""
        import paddle, torch

        model, x = torch.nn.Sequential(paddle.nn.Linear(2, 2)), torch.ones(3, 2)
        torch.jit.trace(model, x).save("model.pt")
        modules = torch.jit.script(model), torch.jit.load("model.pt")
        result = all(torch.allclose(each(x), model(x)) for each in modules)
    """)
