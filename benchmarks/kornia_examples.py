"""Do kornia's docstring examples give torch's values? `python -m benchmarks.kornia_examples [PATTERN...]`

kornia is converted unedited. An example is the doctest of one docstring; without a pattern, those of filters, color
and geometry run. Everything that one assigns, shows or prints is compared in dtype, shape and value, and both sides
draw the same random numbers.
"""

import ast
import doctest
import sys

from tests.support.values import difference

from .two_sides import Library, chosen, report

USUAL = "filters.*", "color.*", "geometry.*"
SCOPES = (ast.ClassDef, ast.FunctionDef)


def docstrings(node, name):
    yield name, ast.get_docstring(node) or ""
    for child in node.body:
        if isinstance(child, SCOPES):
            yield from docstrings(child, f"{name}.{child.name}")


def names_in(node, context):
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, context)}


def global_names(module):
    imported = {alias.asname or alias.name for alias in ast.walk(module) if isinstance(alias, ast.alias)}
    assigned = [names_in(each, ast.Store) for each in module.body if isinstance(each, (ast.Assign, ast.AnnAssign))]
    return imported.union(*assigned, (each.name for each in module.body if isinstance(each, SCOPES)))


def keeping(statement, number):
    """The lines that run a statement and keep what it computes."""
    if isinstance(statement, ast.Expr):
        value = statement.value
        is_print = isinstance(value, ast.Call) and ast.unparse(value.func) == "print"
        shown = ast.List(value.args) if is_print else value
        return [f"keep('{number}', {ast.unparse(shown)})"]
    targets = statement.targets if isinstance(statement, ast.Assign) else [getattr(statement, "target", ast.Pass())]
    written = sorted(set().union(*(names_in(target, (ast.Store, ast.Load)) for target in targets)))
    return [ast.unparse(statement), *(f"keep('{number} {name}', {name})" for name in written)]


def examples(root):
    """The body of a program for each example. As in doctest, it sees its module's names."""
    for path in sorted((root / "kornia").rglob("*.py")):
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        tree = ast.parse(path.read_bytes())
        for name, text in docstrings(tree, module.removeprefix("kornia.")):
            steps = doctest.DocTestParser().get_examples(text)
            example = ast.parse("".join(each.source for each in steps if not each.options.get(doctest.SKIP)))
            if example.body:
                used = sorted(names_in(example, ast.Load) & global_names(tree) - {"torch", "kornia"})
                lines = [f"from {module} import {each}" for each in used]
                lines += [line for number, each in enumerate(example.body) for line in keeping(each, number)]
                yield name, "\n".join(lines)


def program(body, dtype):
    start = f"torch.set_default_dtype(torch.{dtype})\ntorch.manual_seed(0)\nshare_draws()"
    return f"import kornia\nimport numpy as np\nimport torch\n{start}\n{body}\n"


def differ_roughly(expected, actual):
    """What `allclose` answers can turn on the last digit."""
    numbers = (
        {label: value for label, value in side.items() if not isinstance(value, bool)} for side in (expected, actual)
    )
    return difference(*numbers, tolerance=1e-2)


def main(*patterns):
    kornia = Library("kornia==0.8.1", needs=["kornia_rs==0.1.9"])
    bodies = dict(examples(kornia.original))
    single, double = (
        {name: program(bodies[name], dtype) for name in chosen(bodies, patterns or USUAL)}
        for dtype in ("float32", "float64")
    )
    return report(kornia.judge_settling_rounding(single, double, difference, differ_roughly))


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
