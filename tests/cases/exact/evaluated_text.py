"""Text that `eval`, `exec` and `compile` run gives tensors torch's members."""

from __future__ import annotations

import ast
import builtins

import torch

x = torch.arange(12.0).reshape(3, 4)
result = {"method": eval("x.max(1)")[0], "indented": eval("  x.split(2)"), "bytes": eval(b"x.numel()")}
result["no builtins"] = eval("[t.min(0)[1] for t in (a, -a)]", {"__builtins__": {}, "a": x})
result["by module"] = builtins.eval("x.median()"), eval("eval('x.max(0)[1]')"), eval("getattr(x, 'numel')()")
result["mapped"] = list(map(eval, ["x.numel()", "x.shape == [3, 4]", "'a b'.split(' ')", "1 + 2"]))


def local(rows):
    return eval("rows.max(1).indices")


names = {"x": x.clone()}
exec(
    """
import torch.nn
from torch.nn import functional as F
alias = x
x += 1
x[0][1] = 9
table = {"a": x}
table["a"] *= 2
def top(t: NotDefined.max) -> AlsoNot:
    best = t.max
    return best(1)[0]
made = F.relu(torch.ones(2)), torch.nn.Identity()(alias), top(x), top.__annotations__["t"]
match made[3]:
    case str.split:
        made = None
""",
    names,
)
result["local"], result["exec"] = local(x), names["made"]
result["compiled"] = eval(compile("x.max(1)[0]", "<text>", "eval"))
result["from a tree"] = eval(compile(ast.parse("x.min(1)[0]", mode="eval"), filename="<tree>", mode="eval"))
result["tree"] = ast.unparse(compile("x.max(1)", "<text>", "eval", ast.PyCF_ONLY_AST))
try:
    eval("x.max(")
except SyntaxError as error:
    result["syntax"] = error.filename, error.lineno
