"""Visiting every site of a file, outer ones first, since a rule may drop what is inside its call."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterator
from functools import partial

from paddleport_mappings import attributes, resolve
from paddleport_mappings.index import method_support
from paddleport_mappings.kinds import BOOL_TENSOR, TENSOR, is_tensor
from paddleport_mappings.libraries import HELPERS
from paddleport_mappings.methods import COMMON_ELSEWHERE, SHARED_WITH_OTHERS
from paddleport_mappings.native import RULES, usual_name
from paddleport_mappings.rows import Plain
from paddleport_mappings.signatures import tensor_members

from ...helper_library import library
from .. import members, operators, torch_names
from ..evidence import looks_like_tensor
from ..job import Job
from ..meanings import replaceable
from ..other_functions import edit_other_functions
from ..project import NativeContext
from ..scopes import Scope
from ..shapes import attribute_to_call
from ..usage import callee, is_pattern
from . import by_name, devices, training
from .calls import CallEditor, Site
from .knowledge import Knowledge
from .learned import EXACT
from .operators import OTHER_ANSWER, OperatorEditor
from .writing import bracketed

# A node; the edit for native output, which gives None or why it cannot be made; and the edit for exact output.
_Visit = tuple[ast.expr | ast.stmt, Callable[[], str | None], Callable[[], None]]
_OF_LAYERS = ("to", "type", "requires_grad_", "float", "double", "half", "bfloat16", "cpu", "cuda")
_OF_DTYPES = ("is_floating_point", "is_complex")
_CALLED_BY_NAME = {f"__{side}{name}__" for side in ("", "r") for name in ("div", "truediv", "floordiv", "pow")}
_TORCHS_KEYWORDS = {"dim", "keepdim", "dims", "start_dim", "end_dim", "unbiased", "descending", "as_tuple", "dim1"}


def _is_other_member(name: str, member: str) -> bool:
    """Of a class, unless its helper defines that member."""
    own = name.rpartition(".")[2]
    is_defined = own in library() and any(each.member == member for each in library()[own].parts)
    is_helpers = is_defined and all(each.write == f"helpers.{own}" for each in RULES.get(name, ()))
    return own[:1].isupper() and not member.startswith("__") and not is_helpers


class NativeEditor:
    def __init__(self, job: Job, context: NativeContext) -> None:
        self._job, self._knowledge = job, Knowledge(job, context)
        self._calls, self._operators = CallEditor(job, self._knowledge), OperatorEditor(job, self._knowledge)
        self._devices = devices.DeviceEditor(job, self._knowledge)
        self._training = training.TrainingEditor(job, self._knowledge)

    def edit(self) -> None:
        job, knowledge = self._job, self._knowledge
        uses, others = torch_names.find_uses(job)
        self._edit_device_choices(uses)
        visits: list[_Visit] = [
            (use.node, partial(self._name, use), partial(torch_names.edit_use, job, use)) for use in uses
        ]
        if uses or job.holds_torch_tensors:
            visits += self._tensor_visits()
        for node, native, exact in sorted(visits, key=lambda each: (job.text.start(each[0]), -job.text.end(each[0]))):
            if node in self._calls.gone or job.is_skipped(node):
                continue
            is_moved, found = knowledge.level(node) == EXACT, knowledge.difference(node)
            if why := is_moved or native():
                with self._through_runtime(node, f"`verify` found: {found}" if found else str(why), is_moved):
                    exact()
        with self._through_runtime(None, "it is found by a string, or through NumPy"):
            torch_names.edit_strings(job, others)
            if job.holds_torch_tensors:
                edit_other_functions(job)
        self._edit_einops_layers()
        reached = knowledge.reached_lines()
        job.uses[:] = [use._replace(was_reached=use.line in reached) for use in job.uses]

    def _edit_device_choices(self, uses: list[torch_names.Use]) -> None:
        for use in (each for each in uses if each.found.name == "torch.cuda.is_available"):
            call = self._job.parents[use.node]
            choice = self._job.parents[call]
            is_trusted = self._knowledge.level(call) != EXACT and not self._job.is_skipped(use.node)
            if isinstance(choice, ast.IfExp) and choice.test is call and is_trusted:
                replaced = self._devices.any_accelerator(choice, use.scope)
                self._calls.gone.update(ast.walk(replaced) if replaced else ())

    @contextlib.contextmanager
    def _through_runtime(self, node: ast.expr | ast.stmt | None, why: str, is_moved: bool = False) -> Iterator[None]:
        """Exact output may leave a site as it is, since importing the runtime mends much of Paddle's tensor."""
        job, before = self._job, len(self._job.uses)
        yield
        if node and len(job.uses) == before and not (is_moved and job.runtime_line):
            job.record("torch.Tensor", "runtime", job.text.start(node))
        for place in range(before, len(job.uses)):
            use = job.uses[place]
            if use.outcome == "runtime" or (use.outcome == "paddle" and node and use.name.startswith("torch.Tensor.")):
                job.uses[place] = use._replace(outcome="runtime", reason=why)
            if job.uses[place].outcome == "runtime":
                job.runtime_line = min(job.runtime_line or use.line, use.line)

    def _name(self, use: torch_names.Use) -> str | None:
        job, parent = self._job, self._job.parents[use.node]
        is_called = isinstance(parent, ast.Call) and parent.func is use.node
        if use.found.name == "torch.Tensor" and not is_called:
            if not torch_names.is_used_as_type(job, use):
                return "Paddle's class is not called or extended in torch's way"
            torch_names.edit_use(job, use)
            return None
        if not use.found.exists and use.node is not use.root and isinstance(getattr(use.node, "ctx", 0), ast.Load):
            quote = "'" if job.text.token_around(start := job.text.start(use.node)).startswith(b'"') else '"'
            absent = f"{job.module(HELPERS, use.scope, use.node.lineno)}.absent({quote}{use.found.name}{quote})"
            job.text.replace(start, job.text.end(use.node), absent)
            job.record(use.found.name, "helper", start)
            return None
        if use.found.why_marked:
            torch_names.edit_use(job, use)
            return None
        if callee(parent) == "hasattr" and isinstance(asked := getattr(parent.args[-1], "value", 0), str):
            found = resolve(f"{use.found.name}.{asked}")
            if found.written.endswith(f".{asked}") and not found.why_marked:
                job.text.replace(job.text.start(parent), job.text.end(parent), str(found.exists))
                job.record(found.name, "paddle", job.text.start(parent))
                return None
        name, node = usual_name(use.found.name), use.node
        if name == "torch.channels_last" and self._devices.channels_last(node, use.scope):
            return None
        if (
            name in by_name.MODULES
            and isinstance(parent, ast.Compare)
            and isinstance(parent.ops[0], (ast.Is, ast.IsNot))
        ):
            job.text.replace(
                job.text.start(node), job.text.end(node), job.spell(by_name.MODULES[name], use.scope, node.lineno)
            )
            job.record(name, "paddle", job.text.start(node))
            return None
        if (namespace := by_name.helper_for(name, parent, node)) and not self._knowledge.runtime_families:
            helpers = job.module(HELPERS, use.scope, node.lineno)
            job.text.replace(job.text.start(node), job.text.end(node), f"{helpers}.{namespace}")
            job.record(name, "helper", job.text.start(node))
            return None
        if isinstance(parent, ast.Attribute) and f"{name}.{parent.attr}" in RULES:
            name, node = f"{name}.{parent.attr}", parent
        elif isinstance(parent, ast.Attribute) and _is_other_member(name, parent.attr):
            return "Paddle's class has other members"
        # An import that may not run is replaced where it stands. The others are gathered at the first.
        variable = replaceable(job, use.origin)
        statements = (job.parents[node] for node, _ in variable.bindings) if variable else ()
        is_at_top = all(job.parents[each] is job.outline.tree for each in statements)
        site = Site(name, node, use.scope, instead_of=None if is_at_top else variable)
        return self._calls.edit(site)

    def _tensor_visits(self) -> Iterator[_Visit]:
        job, (method_names, attribute_names) = self._job, tensor_members()
        for scope in job.outline.scopes:
            for node in (each for each in scope.attributes if each not in job.claimed):
                is_of_dtype = node.attr in _OF_DTYPES and getattr(node.value, "attr", "") == "dtype"
                is_of_dtype = is_of_dtype and self._may_be_tensor(node.value.value, scope)  # type: ignore[attr-defined]
                if is_of_dtype and not job.is_skipped(node):
                    self._ask_the_tensor(node)
                elif node.attr in training.MEMBERS or node.attr in devices.OF_LAYERS:
                    yield node, partial(self._of_a_layer, node, scope), partial(members.edit_method, job, node, scope)
                elif node.attr in method_names and self._may_be_tensor(node.value, scope):
                    yield node, partial(self._method, node, scope), partial(members.edit_method, job, node, scope)
                elif node.attr in _CALLED_BY_NAME and self._may_be_tensor(node.value, scope):
                    yield node, lambda: OTHER_ANSWER, partial(operators.through_proxy, job, node.value, node, scope)
                elif node.attr in attribute_names and self._may_be_tensor(node.value, scope):
                    yield node, partial(self._attribute, node, scope), partial(members.edit_attribute, job, node, scope)
            for each in scope.operators:
                native = self._operators.augmented if isinstance(each, ast.AugAssign) else self._operators.arithmetic
                yield each, partial(native, each, scope), partial(operators.edit_operator, job, each, scope)  # type: ignore[arg-type]
            for item in scope.subscripts:
                yield (
                    item,
                    partial(self._operators.subscript, item, scope),
                    partial(operators.edit_subscript, job, item, scope),
                )
            for name in scope.loads:
                if name.id in ("float", "int") and not scope.find(name.id, name.lineno):
                    self._edit_number_of(name, scope)
                elif isinstance(job.parents[name], (ast.If, ast.While, ast.IfExp)) and job.parents[name].test is name:
                    yield name, partial(self._truth, name, scope), lambda: None

    def _of_a_layer(self, node: ast.Attribute, scope: Scope) -> str | None:
        if node.attr in training.MEMBERS:
            self._training.member(node, scope)
        elif not self._devices.move_layer(node, scope) and self._may_be_tensor(node.value, scope):
            return self._method(node, scope)
        return None

    def _ask_the_tensor(self, node: ast.Attribute) -> None:
        """`x.dtype.is_complex` becomes `x.is_complex()`, since Paddle's dtypes have no such attribute."""
        text = self._job.text
        text.replace(text.end(node.value) - len("dtype"), text.end(node), f"{node.attr}()")

    def _may_be_tensor(self, node: ast.expr, scope: Scope) -> bool:
        return bool(self._job.inference.kind(node, scope) & TENSOR)

    def _truth(self, node: ast.expr, scope: Scope) -> str | None:
        kind = self._job.inference.kind(node, scope)
        return "to Paddle a negative tensor is false" if is_tensor(kind) and kind & TENSOR != BOOL_TENSOR else None

    def _is_certain(self, node: ast.Attribute, call: ast.Call, scope: Scope) -> bool:
        """What only a tensor has, and the project does not define, is taken to be a tensor's."""
        if is_tensor(self._job.inference.kind(node.value, scope)):
            return True
        before = getattr(node.value, "func", None)
        is_chained = (
            isinstance(before, ast.Attribute) and before.attr in tensor_members()[0] and before.attr not in _OF_LAYERS
        )
        if is_chained and before.attr not in COMMON_ELSEWHERE and self._is_certain(before, node.value, scope):  # type: ignore[union-attr,arg-type]
            return True
        is_one_size = node.attr == "size" and len(call.args) == 1
        is_torchs = (
            is_one_size
            or node.attr not in SHARED_WITH_OTHERS
            or any(each.arg in _TORCHS_KEYWORDS for each in call.keywords)
        )
        return is_torchs and node.attr not in _OF_LAYERS and node.attr not in self._knowledge.traits.members

    def _method(self, node: ast.Attribute, scope: Scope) -> str | None:
        job, call = self._job, self._job.parents[node]
        if not isinstance(call, ast.Call) or call.func is not node:
            is_bound = is_tensor(job.inference.kind(node.value, scope)) and members.differs(node.attr)
            return "the method is called elsewhere" if is_bound and isinstance(node.ctx, ast.Load) else None
        site = Site(f"torch.Tensor.{node.attr}", node, scope, node.value, self._is_certain(node, call, scope))
        if not is_tensor(job.inference.kind(node.value, scope)):
            is_numpys = any(each.arg == "keepdims" for each in call.keywords)
            is_likely = node.attr not in COMMON_ELSEWHERE or looks_like_tensor(job, node.value, scope)
            is_own = node.attr in self._knowledge.traits.members and not method_support(node.attr).in_paddle
            if is_numpys or is_own or not is_likely or not job.inference.bind(site.name, call, scope):
                return None
        why = self._calls.edit(site)
        return None if why and node.attr == "copy_" and self._assign_item(node, call, scope) else why

    def _assign_item(self, node: ast.Attribute, call: ast.Call, scope: Scope) -> bool:
        """`x[i].copy_(y)` becomes `x[i] = y`, which Paddle's autograd can follow."""
        job, item, text = self._job, node.value, self._job.text
        is_plain = isinstance(job.parents[call], ast.Expr) and len(call.args) == 1 and not call.keywords
        if not is_plain or not isinstance(item, ast.Subscript) or call.lineno != call.end_lineno:
            return False
        value, indices = call.args[0], getattr(item.slice, "elts", [item.slice])
        is_view = not any(looks_like_tensor(job, each, scope) or isinstance(each, ast.List) for each in indices)
        is_bare = text.start(item) == text.start(call) and not isinstance(value, (ast.Starred, ast.NamedExpr))
        if not is_view or not is_bare or self._knowledge.writes_a_view(item.value, scope, value):
            return False
        job.record("torch.Tensor.copy_", "paddle", text.start(node))
        text.replace(text.end(item), text.start(value), " = ")
        text.replace(text.end(value), text.end(call), "", text.end(call) - text.start(call))
        return True

    def _attribute(self, node: ast.Attribute, scope: Scope) -> str | None:
        job, parent = self._job, self._job.parents[node]
        is_certain = is_tensor(job.inference.kind(node.value, scope))
        if not isinstance(node.ctx, ast.Load):
            return "in Paddle it is a method" if is_certain and node.attr in ("real", "imag") else None
        if is_pattern(job, node):
            return None
        if node.attr in ("real", "imag"):
            job.record(f"torch.Tensor.{node.attr}", "helper", job.text.start(node))
            attribute_to_call(job.text, node, f"{job.module(HELPERS, scope, node.lineno)}.{node.attr}")
        elif node.attr in ("device", "is_cuda"):
            self._devices.attribute(node, scope)
        elif node.attr == "grad":
            self._training.gradient(node, scope)
        elif node.attr == "shape":
            # Paddle's is a list, which shows only where it is hashed or its type is tested.
            is_key = node is getattr(parent, "slice", None) or node in getattr(parent, "keys", ())
            if is_key or callee(parent) in ("isinstance", "hash", "add", "get", "setdefault", "str"):
                self._wrap(node, "tuple(", ")")
        elif not isinstance(attributes.READ.get(node.attr), Plain) and is_certain:
            return "Paddle lacks it, or means something else by it"
        return None

    def _wrap(self, node: ast.expr, before: str, after: str) -> None:
        start, end = self._job.text.start(node), self._job.text.end(node)
        self._job.text.surround(start, end, before, after, end - start + 1)

    def _edit_number_of(self, function: ast.Name, scope: Scope) -> None:
        """Paddle makes a number only of a tensor with no dimensions."""
        call = self._job.parents[function]
        if getattr(call, "func", None) is function and len(call.args) == 1 and not self._job.is_skipped(call):
            given = self._knowledge.argument(call.args[0], scope)
            if is_tensor(given.kind) and given.ranks - {0}:
                opening, closing = bracketed(self._job, call.args[0], as_operand=True)
                self._wrap(call.args[0], opening, f"{closing}.item()")

    def _edit_einops_layers(self) -> None:
        """einops works on Paddle's tensors by itself, and has its layers for Paddle too."""
        text = self._job.text
        for statement, _ in self._job.outline.imports:
            if getattr(statement, "module", "") == "einops.layers.torch" and not self._job.is_skipped(statement):
                at = text.data.index(b"torch", text.start(statement))
                text.replace(at, at + len("torch"), "paddle")
