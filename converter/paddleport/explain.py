"""What a torch name becomes, and why."""

from __future__ import annotations

import difflib
import re

from paddleport_mappings import TENSOR_TYPE, Resolution, attributes, methods, resolve, why_marked
from paddleport_mappings.index import TORCH_NAMES, method_support, torch_name
from paddleport_mappings.libraries import RUNTIME, library_of
from paddleport_mappings.rows import Plain, Row, Runtime
from paddleport_mappings.signatures import tensor_members

from .source import MARK

_SHORTHANDS = ("torch.", "torch.nn.", "torch.nn.functional.", "torch.Tensor.", "torch.optim.")
_USUAL_NAMES = {"F": "torch.nn.functional", "x": "torch.Tensor"}
_METHOD_PREFIX = "torch.Tensor."
_NOT_PROVEN = "Paddle lacks it, or its own is not known to give torch's result for every dtype, shape and gradient"


def explain(name: str) -> str:
    """`name` may be short, as `F.pad`, `nn.Linear` or `Tensor.view` are. Raises ValueError for one torch lacks."""
    name = name.strip().removesuffix("()")
    root, dot, rest = name.partition(".")
    full = _USUAL_NAMES.get(root, root) + dot + rest
    for candidate in (full, *(prefix + full for prefix in _SHORTHANDS)):
        if lines := _explain(candidate):
            lines += _native(candidate)
            return "\n".join([candidate, *(f"  {label + ':' * bool(label):9}{text}" for label, text in lines)])
    raise ValueError(f"torch has nothing called {name!r}{_suggestions(full)}")


def _explain(name: str) -> list[tuple[str, str]]:
    if name.startswith(_METHOD_PREFIX):
        member, (method_names, attribute_names) = name.removeprefix(_METHOD_PREFIX), tensor_members()
        return _method(member) if member in method_names else _attribute(member) if member in attribute_names else []
    found = resolve(name)
    if not library_of(name) or not found.exists or found.written != name:
        return []
    if found.why_marked:
        return _marked(found.why_marked)
    if found.name == "torch.Tensor":
        return [("becomes", f"{TENSOR_TYPE} (plain Paddle) as a type"), ("else", "rt.Tensor (the runtime)")]
    return _function(found)


def _native(name: str) -> list[tuple[str, str]]:
    """Each rule, in the order in which they are tried."""
    from paddleport_mappings.native import RULES, usual_name

    texts = []
    for rule in RULES.get(usual_name(name), ()):
        written = re.sub(r"^= |[{}]|, ~\w+|~\w+(?:, )?", "", rule.write) or "as written"
        when = " and ".join(each.description for each in rule.when)
        texts.append(
            "x" * written.startswith(".") + written + f", where {when}" * bool(when) + f" ({rule.why})" * bool(rule.why)
        )
    return list(zip(["native", *[""] * len(texts)], [*texts, "else as above" if texts else "the same"]))


def _marked(why: str) -> list[tuple[str, str]]:
    return [("becomes", f"a mark, `# {MARK}`, and an error when that line is reached"), ("why", why)]


def _by_row(row: Row | None, plain: str, runtime: str, default: str) -> list[tuple[str, str]]:
    if not isinstance(row, Plain):
        return [("becomes", f"{runtime} (the runtime)"), ("why", row.why if row else default)]
    if not row.when:
        return [("becomes", f"{plain} (plain Paddle)"), ("why", "Paddle's means the same")]
    return [
        ("becomes", f"{plain} (plain Paddle) when {row.when.description}"),
        ("else", f"{runtime} (the runtime)"),
        ("why", row.otherwise),
    ]


def _function(found: Resolution) -> list[tuple[str, str]]:
    row, known = found.row, torch_name(found.name)
    default = (
        _NOT_PROVEN
        if known and known.category in ("function", "builtin")
        else "the runtime keeps torch's names and behaviour"
    )
    plain = found.paddle_path(row) if isinstance(row, Plain) else ""
    return _by_row(row, plain, "rt" + found.path.removeprefix(RUNTIME), default)


def _method(name: str) -> list[tuple[str, str]]:
    row, support = methods.ROWS.get(name), method_support(name)
    if not isinstance(row, Plain) and not support.in_runtime:
        return _marked(why_marked(_METHOD_PREFIX + name))
    if not support.in_paddle:
        return [
            ("becomes", f"x.{name}(...), as written (the runtime)"),
            ("why", "Paddle lacks it, so the runtime adds it"),
        ]
    runtime = f"rt.method.{name}(x, ...)" + f", or rt.{name}(x, ...) for a known tensor" * support.as_function
    runtime = f"rt.at(x).{name}(...)" if name in methods.KEEP_THEIR_RECEIVER else runtime
    return _by_row(
        row, f"x.{name}(...), as written", runtime, "Paddle's is not known to give torch's result every time"
    )


def _attribute(name: str) -> list[tuple[str, str]]:
    lines = [
        ("becomes", f"x.{name}, as written (the runtime)"),
        ("why", "the runtime supplies what Paddle lacks of it"),
    ]
    if row := attributes.READ.get(name):
        lines = _by_row(row, f"x.{name}, as written", f"rt.attr.{name}(x)", "")
    if isinstance(assigned := attributes.ASSIGNED.get(name), Runtime):
        lines.append(("set by", f"rt.at(x).{name} = ..., because {assigned.why}"))
    return lines


def _suggestions(name: str) -> str:
    names = [each for each in TORCH_NAMES.names() if "._" not in each]
    names += [_METHOD_PREFIX + member for members in tensor_members() for member in members]
    by_last_part: dict[str, list[str]] = {}
    for each in names:
        by_last_part.setdefault(each.rpartition(".")[2].lower(), []).append(each)
    close = difflib.get_close_matches(name.rpartition(".")[2].lower(), by_last_part, n=3, cutoff=0.75)
    near = [
        max(by_last_part[part], key=lambda each: difflib.SequenceMatcher(None, each, name).ratio()) for part in close
    ]
    return f"; did you mean {', '.join(near)}?" if near else ""
