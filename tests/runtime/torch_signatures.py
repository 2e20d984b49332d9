"""torch's signatures as `inspect.Signature`s, one for each overload.

A function written in Python has its own. A built-in has those of its stub, or else of its operator's schema.
"""

import ast
import functools
import inspect
from collections import defaultdict
from inspect import Parameter, Signature
from pathlib import Path

import torch

UNSTATED = object()  # a default that the stub does not spell out


def _default(node):
    try:
        value = Parameter.empty if node is None else ast.literal_eval(node)
    except ValueError:
        return UNSTATED
    return UNSTATED if value is ... else value


def _from_stub(function):
    given = function.args
    positional = [(each.arg, Parameter.POSITIONAL_ONLY) for each in given.posonlyargs]
    positional += [(each.arg, Parameter.POSITIONAL_OR_KEYWORD) for each in given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    found = [Parameter(name, kind, default=_default(node)) for (name, kind), node in zip(positional, defaults)]
    found += [Parameter(given.vararg.arg, Parameter.VAR_POSITIONAL)] if given.vararg else []
    for each, node in zip(given.kwonlyargs, given.kw_defaults):
        found.append(Parameter(each.arg, Parameter.KEYWORD_ONLY, default=_default(node)))
    return Signature(found)


@functools.cache
def _stubs(file_name, class_name=""):
    body = ast.parse((Path(torch.__file__).parent / file_name).read_text(encoding="utf-8")).body
    if class_name:
        body = next(node.body for node in body if isinstance(node, ast.ClassDef) and node.name == class_name)
    found = defaultdict(list)
    for node in body:
        if isinstance(node, ast.FunctionDef):
            found[node.name].append(_from_stub(node))
    return dict(found)


def _from_schema(schema):
    found = []
    for each in schema.arguments:
        kind = Parameter.KEYWORD_ONLY if each.kwarg_only else Parameter.POSITIONAL_OR_KEYWORD
        default = each.default_value if each.has_default_value() else Parameter.empty
        found.append(Parameter("input" if each.name == "self" else each.name, kind, default=default))
    return Signature(found)


def _schemas(name):
    packet = getattr(torch.ops.aten, name, None)
    schemas = [getattr(packet, overload)._schema for overload in packet.overloads()] if packet else []
    return [_from_schema(each) for each in schemas if not any(argument.is_out for argument in each.arguments)]


def overloads(function):
    """Empty where torch states none."""
    if inspect.ismethoddescriptor(function) and getattr(function, "__objclass__", None) is torch._C.TensorBase:
        return _stubs("_C/__init__.pyi", "TensorBase").get(function.__name__, [])
    if inspect.isbuiltin(function):
        name = function.__name__
        if getattr(torch._C._VariableFunctions, name, None) is function:
            return _stubs("_C/_VariableFunctions.pyi").get(name) or _schemas(name)
        return _schemas(name) or _stubs("_C/__init__.pyi").get(name, [])
    # torch picks one of two functions by a flag, as for `max_pool2d`.
    picked = torch._jit_internal.boolean_dispatched.get(function) if inspect.isfunction(function) else None
    try:
        return [inspect.signature(picked["if_false"] if picked else function)]
    except ValueError:
        return []
