"""Finding the first rule that holds for a use of a torch name or a tensor's method, and writing it."""

from __future__ import annotations

import ast
import contextlib
import functools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from paddleport_mappings import signatures
from paddleport_mappings.kinds import TENSOR, UNKNOWN
from paddleport_mappings.native import RULES, habits
from paddleport_mappings.native.conditions import TYPE_ONLY, UNUSUAL, family
from paddleport_mappings.native.methods import TAKE_TORCHS_KEYWORDS
from paddleport_mappings.native.rules import MODULES, Rule, parse_call
from paddleport_mappings.rows import Argument, Call

from ...helper_library import library
from ..job import Job
from ..scopes import Scope, Variable
from ..shapes import method_to_call
from ..usage import callee
from . import devices, hints, training, writing
from .knowledge import Knowledge

# These have a helper that is right for any dtypes.
_PROMOTING = ("cat", "concat", "stack", "outer", "maximum", "minimum")
_MODULE = re.compile(rf"(?<![\w.])(?:{'|'.join(MODULES)})\.")


class Site(NamedTuple):
    name: str
    # The name as it is written, such as `torch.cat` or `x.sum`.
    node: ast.expr
    scope: Scope
    receiver: ast.expr | None = None
    # False where the receiver may be no tensor, so that only what any object can take may be written.
    is_certain: bool = True
    instead_of: Variable | None = None


class CallEditor:
    def __init__(self, job: Job, knowledge: Knowledge) -> None:
        self._job, self._knowledge = job, knowledge
        self._family_reasons = {
            family(name).description: f"the project's {name} come from the runtime, because of {why}"
            for name, why in knowledge.traits.runtime_families
        }
        # Arguments that were dropped, with all that is inside them.
        self.gone: set[ast.AST] = set()
        # The calls that have become one of Paddle's own optimizers.
        self._paddles_optimizers: set[ast.AST] = set()

    def call_of(self, site: Site) -> ast.Call | None:
        parent = self._job.parents[site.node]
        return parent if isinstance(parent, ast.Call) and parent.func is site.node else None

    def spell(self, template: str, scope: Scope, line: int, instead_of: Variable | None = None) -> str:
        """With each module under the name that this file has for it."""
        return _MODULE.sub(
            lambda found: self._job.module(MODULES[found[0][:-1]], scope, line, instead_of) + ".", template
        )

    def _habits(self, site: Site, call: ast.Call, receiver: Argument | None) -> Iterator[str]:
        job, scope, name = self._job, site.scope, site.name.rpartition(".")[2]
        if site.name == "torch.device" and devices.chooses_the_device(job, call, scope):
            yield habits.CHOOSES_THE_DEVICE
        elif ".lr_scheduler." in site.name and training.steers_paddles(job, call, scope, self._paddles_optimizers):
            yield habits.STEERS_PADDLES
        elif site.name.startswith("torchvision.transforms."):
            yield from [habits.PRECEDES_TO_TENSOR] * hints.precedes_to_tensor(job, call)
        elif receiver and name in devices.MOVES:
            has_cards = habits.CHOOSES_CARDS in self._knowledge.traits.habits
            yield from [habits.MOVES_A_GRADIENT] * devices.moves_a_gradient(job, call, receiver, scope, has_cards)
        elif name in _PROMOTING and not self._knowledge.was_reached(call):
            operands = [item for each in call.args for item in getattr(each, "elts", [each])]
            operands = [site.receiver, *operands] if site.receiver else operands
            is_grown = name.endswith("cat") and any(hints.starts_empty(job, each, scope) for each in operands)
            yield from [habits.MIXES_DTYPES] * (
                is_grown or hints.seem_to_mix_dtypes(job, operands, scope, by_name=False)
            )
        elif (first := site.receiver or next(iter(call.args), None)) and not self._knowledge.was_reached(call):
            yield from [habits.GETS_A_MASK] * hints.is_named_a_mask(first)

    def bindings(self, site: Site, call: ast.Call) -> Iterator[Call]:
        knowledge, scope = self._knowledge, site.scope
        positional = [knowledge.argument(each, scope) for each in call.args]
        keywords = {each.arg: knowledge.argument(each.value, scope) for each in call.keywords if each.arg}
        use = knowledge.use(call, scope, is_called=True)
        own = {}
        if site.receiver:
            receiver = knowledge.argument(site.receiver, scope)
            own["input"] = receiver._replace(kind=receiver.kind & TENSOR if site.is_certain else UNKNOWN)
        use = use._replace(habits=use.habits.union(self._habits(site, call, own.get("input"))))
        if site.name.endswith("_") or "inplace" in keywords:
            target, values = (
                site.receiver or next(iter(call.args), None),
                [*call.args, *(k.value for k in call.keywords)],
            )
            use = use._replace(writes_a_view=bool(target and knowledge.writes_a_view(target, scope, *values)))
        if not signatures.overloads(site.name):
            yield use._replace(arguments=own, complete=False)
        for binding in signatures.bind(site.name, positional, keywords, len(keywords) < len(call.keywords)):
            yield use._replace(arguments=own | binding.arguments, complete=binding.complete)

    def edit(self, site: Site) -> str | None:
        """None if a rule was written; otherwise what kept the nearest one from holding."""
        call, why = self.call_of(site), ""
        uses = [*self.bindings(site, call)] if call else [self._knowledge.use(site.node, site.scope, is_called=False)]
        for rule in (each for each in RULES.get(site.name, ()) if not call or TYPE_ONLY.isdisjoint(each.when)):
            for use in uses:
                if unmet := self._unmet(rule, use):
                    why = why or unmet
                elif write := self._plan(site, rule, use, call):
                    write()
                    self._edit_around(rule, call)
                    is_helper = "helpers." in rule.write
                    self._job.record(site.name, "helper" if is_helper else "paddle", self._job.text.start(site.node))
                    return None
        return why or ("no rule takes these arguments" if site.name in RULES else "Paddle has nothing that is the same")

    def _edit_around(self, rule: Rule, call: ast.Call | None) -> None:
        """What goes with a rule, outside its call or inside an argument."""
        if call and rule.write.startswith("nn.init."):  # Paddle's initializers need the parameter itself
            for given in (*call.args, *(each.value for each in call.keywords if each.arg == "tensor"))[:1]:
                if isinstance(given, ast.Attribute) and given.attr == "data":
                    self._job.text.replace(self._job.text.end(given.value), self._job.text.end(given), "")
        elif call and rule.write.startswith("paddle.optimizer.lr."):
            training.hand_to_optimizer(self._job, call)
        elif call and rule.write.startswith("paddle.optimizer."):
            self._paddles_optimizers.add(call)

    def _unmet(self, rule: Rule, use: Call) -> str:
        unusual = {dtype for each in use.arguments.values() for dtype in each.dtypes} & UNUSUAL
        if unusual and not rule.any_dtype:
            return f"Paddle's is not known to be the same for {' and '.join(sorted(unusual))}"
        for condition in rule.when:
            with contextlib.suppress(KeyError):  # it asks about a parameter of another overload
                if condition.holds(use):
                    continue
            return self._family_reasons.get(condition.description, f"the rule holds only where {condition.description}")
        return ""

    def _plan(self, site: Site, rule: Rule, use: Call, call: ast.Call | None) -> Callable[[], object] | None:
        """The edit, which is not made yet."""
        job, write = self._job, rule.write
        if not write:
            return lambda: None
        if not write.startswith("=") and not write.endswith(")"):
            return self._plan_name(site, write, call)
        if call is None and write.startswith("="):
            return None
        if call is None:
            form, user = parse_call(write), job.parents[site.node]
            bound = {each.arg for each in user.keywords} if callee(user) == "partial" else set()
            is_same = is_same_function(site.name, write) and form.dropped.isdisjoint(bound)
            return self._plan_name(site, form.callee, None) if is_same else None
        is_bare_generator = call.args and job.text.end(call.args[0]) == job.text.end(call)
        if is_bare_generator or (not use.complete and not _only_sizes_are_starred(use, call)):
            return None

        def plan(spell: writing.Spell) -> Callable[[], None] | None:
            if not write.startswith("="):
                arguments = writing.CallPlan(job, call, use.arguments, site.receiver, spell)
                return self._plan_call(site, call, write, arguments)
            parts = site.is_certain and writing.expression(job, call, write[2:], use.arguments, spell)
            return functools.partial(writing.apply, job, call, parts) if parts else None

        # Spelling a module asks for its import, so a plan is first made without it.
        return plan(str) and plan(lambda text: self.spell(text, site.scope, call.lineno, site.instead_of))

    def _plan_name(self, site: Site, name: str, call: ast.Call | None) -> Callable[[], None] | None:
        if name.startswith("helpers."):
            helper, keywords = library()[name.split(".")[1]], [each.arg for each in call.keywords] if call else []
            if not helper.takes(keywords, len(call.args) + bool(site.receiver) if call else 0):
                return None
            if not site.is_certain and not helper.takes_any_object:
                return None
        elif not site.is_certain:
            return None
        return lambda: self._rename(site, name, call)

    def _rename(self, site: Site, name: str, call: ast.Call | None) -> None:
        text, spelled = self._job.text, self.spell(name, site.scope, site.node.lineno, site.instead_of)
        if site.receiver is None:
            text.replace(text.start(site.node), text.end(site.node), spelled)
        elif call and isinstance(site.node, ast.Attribute) and name.startswith("."):
            text.replace(text.end(site.node) - len(site.node.attr), text.end(site.node), name[1:])
        elif call and isinstance(site.node, ast.Attribute):
            self._job.moved_receivers.add(site.node.value)
            method_to_call(text, call, site.node, spelled)

    def _plan_call(self, site: Site, call: ast.Call, write: str, plan: writing.CallPlan) -> Callable[[], None] | None:
        form = parse_call(write)
        if not plan.plan(form):
            return None
        is_same_method = form.callee == f".{getattr(site.node, 'attr', '')}"
        if not site.is_certain and (plan.changes_arguments or not is_same_method):
            may_stay = is_same_method and form.callee[1:] in TAKE_TORCHS_KEYWORDS and plan.only_renames
            return (lambda: None) if may_stay else None

        def edit() -> None:
            self.gone.update(inner for node in plan.dropped for inner in ast.walk(node))
            moves_receiver = site.receiver is not None and not form.callee.startswith(".")
            if plan.changes_arguments and moves_receiver:
                plan.write(self.spell(form.callee, site.scope, call.lineno))
                return
            self._rename(site, form.callee, call)
            if plan.changes_arguments:
                plan.write()

        return edit


def _only_sizes_are_starred(use: Call, call: ast.Call) -> bool:
    sizes: tuple[Argument, ...] = next((each.items or () for each in use.arguments.values() if each.spread), ())
    stars = sum(isinstance(each, ast.Starred) for each in call.args)
    return "**" not in use.keywords and 0 < stars == sum(each.starred for each in sizes)


def is_same_function(name: str, write: str) -> bool:
    """Whether Paddle's takes torch's positional arguments as they are, so that it can be passed around."""
    if not name.rpartition(".")[2].islower() or len(found := signatures.overloads(name)) != 1:
        return False
    form, positional = parse_call(write), found[0].positional
    plain = [each.template.strip("{}") for each in form.parameters if not each.default and not each.by_keyword]
    return len(plain) == len(form.parameters) and plain == [each for each in positional if each not in form.dropped]
