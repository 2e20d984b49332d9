"""A marked file loads, and stops with the mark's text where the name is really used."""

import textwrap

from paddleport.source import convert_source
from tests.support.parity import run_converted

DEFINITIONS = """
    from typing import Optional, Union
    import torch
    from timm.layers import Base, Other, register
    import timm

    class Mine(Base, option=1):
        pass

    class Derived(Mine):
        pass

    @register
    def bare(): ...

    @timm.register("name", strict=True)
    def with_arguments(): ...

    def typed(a: Optional[Base], b: Union[Base, timm.X, int], c: Base | None, d: Other[int], e=torch.quint8): ...

    TABLE = {torch.quint8: timm.create_model}
"""
USES = [
    "Mine()",
    "Derived(1)",
    "bare()",
    "with_arguments()",
    "timm.create_model('resnet')",
    "register(print)",
    "bool(timm.flag)",
    "timm.__version__ >= '1'",
    "timm.size == 3",
    "timm.MEAN[0]",
    "list(timm.MEAN)",
    "setattr(timm.config, 'x', 1)",
]


def test_definitions_load_and_uses_raise():
    program = textwrap.dedent(DEFINITIONS) + textwrap.dedent(f"""
        result = []
        for use in {USES!r}:
            try:
                result.append(eval(use))
            except NotImplementedError as error:
                result.append(str(error))
    """)
    text = convert_source(program).text
    messages = run_converted(program)
    assert len(messages) == len(USES)
    assert all(f"# TODO(paddleport): {message}\n" in text for message in messages)


def test_guards_take_their_fallback():
    program = """
        import torch
        try:
            from apex import amp
            has_apex = True
        except ImportError:
            has_apex = False
        result = [has_apex, isinstance(torch.nn.ReLU(), torch.fx.GraphModule)]
    """
    assert list(run_converted(program)) == [False, False]


def test_a_method_that_the_runtime_lacks_stops_only_for_a_tensor():
    program = """
        import torch
        class Puzzle:
            def solve(self, depth):
                return depth
        def solve(problem):
            try:
                return problem.solve(3)
            except NotImplementedError as error:
                return str(error)
        result = [solve(Puzzle()), solve(torch.ones(2))]
    """
    assert run_converted(program) == [3, "torch.Tensor.solve: it has no counterpart here"]
