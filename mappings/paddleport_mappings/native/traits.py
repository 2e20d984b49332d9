"""What the words in a project's source say about it as a whole.

Layers, or optimizers and schedulers, meet far from where they are made. So where a project does with them what only
the runtime's can, all of that family come from the runtime.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .conditions import COMPLEX, SMALL

LAYERS, RECURRENT, OPTIMIZERS, DISTRIBUTIONS = "layers", "recurrent layers", "optimizers", "distributions"
LOADERS, FUNCTIONS, TRANSFORMERS = "data loaders", "autograd functions", "transformer layers"
# Nothing native holds: every operation would have to take part.
EVERYTHING = "operations"


class Trait(NamedTuple):
    family: str
    # Each must match somewhere in the project.
    patterns: tuple[str, ...]
    why: str
    # Whether the words are only a warning sign, so that a run may decide instead.
    unless_checked: bool = False


_TESTS_A_CLASS = r"(?:isinstance\(|type\(\w+\))[^\n]*nn\.(?:Linear|LayerNorm|Conv|BatchNorm|Embedding|Dropout|ReLU)"
_OF_TWO_CLASSES = "(?:Leaky)?ReLU|SiLU|ELU|LayerNorm|GroupNorm|Upsample|LogSoftmax|CrossEntropy|BCE"
_OTHER_OPTIMIZERS = "Adafactor|Adamax|ASGD|LBFGS|Muon|NAdam|RAdam|Rprop|SparseAdam"
_OTHER_DISTRIBUTIONS = (
    r"Bernoulli|Beta|Cauchy|Dirichlet|Exponential|Gamma|Laplace|Poisson|StudentT|Uniform|\w+(?:Normal|Categorical)"
)
_OTHER_SCHEDULERS = "ChainedScheduler|CyclicLR|MultiplicativeLR|SequentialLR|SWALR|_?LRScheduler"

TRAITS = [
    Trait(EVERYTHING, (r"autocast\(\s*(?:device_type\s*=\s*)?[\"']cpu|cpu\.amp",), "autocast on a CPU"),
    Trait(EVERYTHING, (r"torch\.func\b|functorch|\bvmap\b|forward_ad|autograd\.functional",), "function transforms"),
    Trait(EVERYTHING, (r"set_default_(?:dtype|tensor_type)",), "another default dtype"),
    Trait(EVERYTHING, (r"sparse_(?:coo|csr)_tensor|\.to_sparse|torch\.sparse\b",), "sparse tensors"),
    Trait(EVERYTHING, (r"create_graph\s*=\s*(?!False)",), "higher derivatives, which only a run can check", True),
    Trait(
        LAYERS,
        (r"register_buffer", r"(?:[Mm]odel|[Nn]et|module|\b[A-Z]\w+\([^\n]*\))\.(?:double|half|bfloat16|float)\(\)"),
        "a cast that would reach integer buffers, which only a run can check",
        True,
    ),
    Trait(
        LAYERS,
        (r"\.(?:named_)?buffers\(", r"self\.\w+ = torch\."),
        "tensors that Paddle would list as buffers, which only a run can check",
        True,
    ),
    Trait(
        LAYERS,
        (
            rf"type\(\w+\) (?:==|!=|is|in|not)[^\n]*nn\.(?:{_OF_TWO_CLASSES})"
            r"|isinstance\([^\n]*nn\.(?:CrossEntropy|BCE)",
        ),
        "a test for a class that may be Paddle's or a helper",
    ),
    Trait(LAYERS, (r"getattr\(\s*(?:torch\.)?nn\s*,|\bnn\.__dict__|vars\((?:torch\.)?nn\)",), "layers chosen by name"),
    Trait(
        LAYERS,
        (r"def train\(self,\s*mode|def _(?:apply|load_from_state_dict|save_to_state_dict)\(|def get_extra_state",),
        "an overridden method that Paddle's Layer does not call",
    ),
    Trait(
        LAYERS,
        (r"register_(?:full_)?backward_(?:pre_)?hook|_state_dict_(?:pre_|post_)?hook|register_module_\w+_hook",),
        "hooks that Paddle's Layer lacks",
    ),
    Trait(
        LAYERS,
        (r"utils[. ](?:import [^\n]*)?(?:parametriz|prune)|swa_utils|functional_call|skip_init",),
        "tools that rebuild layers",
    ),
    Trait(
        LAYERS,
        (r"DistributedDataParallel|SyncBatchNorm|jit\.(?:save|trace|load)|nn\.Lazy",),
        "wrappers of torch's modules",
    ),
    Trait(
        LAYERS,
        (r"\b_(?:BatchNorm|NormBase|ConvNd|InstanceNorm|DropoutNd|ConvTransposeNd)\b",),
        "torch's private base classes",
    ),
    Trait(
        LAYERS,
        (r"nn\.Transformer\(|torchvision\.(?:models|ops)", _TESTS_A_CLASS),
        "class tests that must see the layers inside the runtime's",
    ),
    Trait(RECURRENT, (r"pack_sequence|\bproj_size|\bRNNBase",), "what Paddle's recurrent layers lack"),
    Trait(
        TRANSFORMERS,
        (r"nn\.Transformer\(|class \w+\([\w.]*nn\.(?:Transformer|MultiheadAttention)",),
        "a class that builds on torch's",
    ),
    Trait(
        LOADERS,
        (r"IterableDataset|get_worker_info|__getitems__|class \w+\([\w.]*DataLoader\)",),
        "a kind of loading that the helper lacks",
    ),
    Trait(
        FUNCTIONS,
        (r"def (?:setup_context|vjp)\(|mark_dirty|set_materialize_grads|create_graph\s*=\s*(?!False)",),
        "what Paddle's PyLayer lacks",
    ),
    Trait(OPTIMIZERS, (rf"\b(?:{_OTHER_SCHEDULERS})\b",), "a scheduler that Paddle lacks"),
    Trait(
        OPTIMIZERS,
        (
            rf"\b(?:{_OTHER_OPTIMIZERS})\b|class \w+\([\w.]*(?:Optimizer|Adam\w*|SGD)\)|getattr\([\w.]*optim\b",
            r"lr_scheduler|GradScaler",
        ),
        "an optimizer of the runtime's under a scheduler",
    ),
    Trait(
        OPTIMIZERS,
        (r"opt\w*\.(?:state\b|defaults)|add_param_group|\.step\(\w*closure|isinstance\([^\n]*Optimizer",),
        "an optimizer's own state",
    ),
    Trait(
        DISTRIBUTIONS,
        (
            r"\b(?:TransformedDistribution|MixtureSameFamily|register_kl)\b"
            r"|class \w+\([\w.]*(?:Normal|Categorical|Distribution)\)",
        ),
        "distributions built from others",
    ),
    Trait(
        DISTRIBUTIONS,
        (r"\bkl_divergence|\bIndependent\b|isinstance\([^\n]*Distribution", rf"\b(?:{_OTHER_DISTRIBUTIONS})\("),
        "a distribution of the runtime's among them",
    ),
]

_NAMES_OF_DTYPES = {
    frozenset({"float16"}): r"\bfloat16|\.half\b|HalfTensor",
    frozenset({"bfloat16"}): "bfloat16",
    COMPLEX: r"omplex|cfloat|cdouble|\bi?r?fft|stft|\d\.?j\b|\bpolar\(|\.eig\(",
    SMALL: r"u?int8|int16|\.(?:byte|short|char)\b|(?:Byte|Short|Char)Tensor|\bPIL\b|\bcv2\b|imread",
}


class Traits(NamedTuple):
    # Each family that comes from the runtime, with the reason.
    runtime_families: tuple[tuple[str, str], ...] = ()
    named_dtypes: frozenset[str] = frozenset()
    # Methods and attributes that the project defines itself.
    members: frozenset[str] = frozenset()
    # Whether it reaches into an optimizer's groups, or saves its state.
    opens_optimizers: bool = False


def traits_of(text: str, is_checked: bool = False) -> Traits:
    """Of all the project's source. A word in a comment counts too, which only ever sends more to the runtime."""
    wanted = (each for each in reversed(TRAITS) if not (is_checked and each.unless_checked))
    found = {each.family: each.why for each in wanted if all(re.search(p, text) for p in each.patterns)}
    dtypes = (names for names, pattern in _NAMES_OF_DTYPES.items() if re.search(pattern, text))
    members = re.findall(r"def (\w+)\(\s*(?:self|cls)\b", text) + re.findall(r"self\.(\w+) ?[=:]", text)
    opens = bool(re.search(r"param_groups|OneCycleLR|opt\w*\.(?:load_)?state_dict", text, re.IGNORECASE))
    return Traits(tuple(sorted(found.items())), frozenset().union(*dtypes), frozenset(members), opens)
