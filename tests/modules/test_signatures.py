from tests.support.parity import run_text

SIGNATURES = """
import importlib, inspect

def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, "function" if callable(p.default) else repr(p.default)] for p in parameters]

nn = importlib.import_module("{package}.nn")
result = {{}}
for name in nn.modules.__all__:
    layer = getattr(nn, name)
    result[name] = signature(layer)
    if hasattr(layer, "forward"):
        result[name + ".forward"] = signature(layer.forward)
for space in ("init", "utils", "utils.rnn", "utils.parametrize", "utils.parametrizations"):
    module = importlib.import_module(nn.__name__ + "." + space)
    for name in module.__all__:
        if inspect.isfunction(getattr(module, name)):
            result[space + "." + name] = signature(getattr(module, name))
"""


def takes_anything(parameters):
    return any(kind.startswith("VAR") for _, kind, _ in parameters)


def test_every_layer_and_utility_has_torchs_signature():
    expected = run_text("torch", SIGNATURES.format(package="torch"))
    actual = run_text("paddle", SIGNATURES.format(package="paddleport_rt"))
    assert expected.keys() - actual.keys() == set()
    fixed = [name for name in expected if not takes_anything(expected[name]) and not takes_anything(actual[name])]
    assert {name: actual[name] for name in fixed if actual[name] != expected[name]} == {}
