"""What the words in a project's source say about it as a whole.

Layers, or optimizers and schedulers, meet far from where they are made. So where a project does with them what only
the runtime's can, all of that family come from the runtime.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ..signatures import tensor_members
from .conditions import COMPLEX, SMALL

LAYERS, RECURRENT, OPTIMIZERS, DISTRIBUTIONS = "layers", "recurrent layers", "optimizers", "distributions"
LOADERS, FUNCTIONS, TRANSFORMERS = "data loaders", "autograd functions", "transformer layers"
# Nothing native holds: every operation would have to take part.
EVERYTHING = "operations"

# Regular expressions with spaces between them, of which one must match. Each starts with plain text, so that a quick
# search for that text can rule it out.
Signs = str

_HIGHER = r"create_graph\s*=\s*(?!False)"
_CLASS_TEST = r"isinstance\(.*nn\.(?:{0}) type\(\w+\).*nn\.(?:{0})"
_OF_TWO_CLASSES = "(?:Leaky)?ReLU|SiLU|ELU|LayerNorm|GroupNorm|Upsample|LogSoftmax|CrossEntropy|BCE"
_OTHER_DISTRIBUTIONS = "Bernoulli Beta Cauchy Dirichlet Exponential Gamma Laplace Poisson StudentT Uniform "
_OTHER_DISTRIBUTIONS += "variateNormal LogNormal HalfNormal HotCategorical"

# For each family and each reason: the signs, all of which the project must show.
TRAITS: dict[str, dict[str, list[Signs]]] = {
    EVERYTHING: {
        "autocast on a CPU": [r"autocast\(\s*(?:device_type\s*=\s*)?[\"']cpu cpu\.amp"],
        "another default dtype": ["set_default_(?:dtype|tensor_type)"],
    },
    LAYERS: {
        "class tests that must see layers chosen by name": [
            r"getattr\(\s*(?:torch\.)?nn\s*, nn\.__dict__ vars\((?:torch\.)?nn\)",
            _CLASS_TEST.format("(?!Module)"),
        ],
        "a test for a class that may be Paddle's or a helper": [
            rf"type\(\w+\)\s(?:==|!=|is|in|not).*nn\.(?:{_OF_TWO_CLASSES}) isinstance\(.*nn\.(?:CrossEntropy|BCE)"
        ],
        "an overridden method that Paddle's Layer does not call": [
            r"train\(self,\s*mode _apply\(self,\s*fn _load_from_state_dict _save_to_state_dict get_extra_state"
        ],
        "hooks that Paddle's Layer lacks": [
            r"_backward_(?:pre_)?hook _state_dict_(?:pre_|post_)?hook register_module_\w+_hook"
        ],
        "tools that rebuild layers": [
            r"utils(?:\.|\simport\s.*)(?:parametriz|prune) swa_utils functional_call skip_init"
        ],
        "wrappers of torch's modules": [r"DistributedDataParallel SyncBatchNorm jit\.(?:save|trace|load) nn\.Lazy"],
        "torch's private base classes": [r"_BatchNorm\b _NormBase _ConvNd _InstanceNorm\b _DropoutNd _ConvTransposeNd"],
        "class tests that must see the layers inside the runtime's": [
            r"nn\.Transformer\( torchvision\.(?:models|ops) torchvision\simport.*(?:models|ops)",
            _CLASS_TEST.format("Linear|LayerNorm|Conv|BatchNorm|Embedding|Dropout|ReLU"),
        ],
    },
    RECURRENT: {"what Paddle's recurrent layers lack": ["pack_sequence proj_size RNNBase"]},
    TRANSFORMERS: {
        "a class that builds on torch's": [r"nn\.Transformer\( nn\.(?:Transformer\w+|MultiheadAttention)\):"]
    },
    LOADERS: {
        "a kind of loading that the helper lacks": [
            r"IterableDataset get_worker_info __getitems__ class\s\w+\([\w.]*DataLoader\)"
        ]
    },
    FUNCTIONS: {"what Paddle's PyLayer lacks": [rf"setup_context vjp\(ctx mark_dirty set_materialize_grads {_HIGHER}"]},
    OPTIMIZERS: {
        "a scheduler that Paddle lacks": [
            r"ChainedScheduler CyclicLR MultiplicativeLR SequentialLR SWALR LRScheduler\b"
        ],
        "an optimizer of the runtime's under a scheduler": [
            r"Adafactor Adamax ASGD LBFGS Muon NAdam RAdam Rprop SparseAdam getattr\([\w.]*optim\b "
            r"class\s\w+\([\w.]*(?:Optimizer|Adam\w*|SGD)\)",
            "lr_scheduler GradScaler",
        ],
        "an optimizer's own state": [
            r"opt\w*\.(?:state\b|defaults) add_param_group step\(\w*closure isinstance\(.*Optimizer"
        ],
    },
    DISTRIBUTIONS: {
        "distributions built from others": [
            r"TransformedDistribution MixtureSameFamily register_kl "
            r"class\s\w+\([\w.]*(?:Normal|Categorical|Distribution)\)"
        ],
        "a distribution of the runtime's among them": [
            r"kl_divergence Independent\b isinstance\(.*Distribution",
            " ".join(rf"{name}\(" for name in _OTHER_DISTRIBUTIONS.split()),
        ],
    },
}

# These are only warning signs. Where there is a run, it decides instead.
UNCHECKED_TRAITS: dict[str, dict[str, list[Signs]]] = {
    EVERYTHING: {
        "function transforms": [r"torch\.func\b functorch vmap\b forward_ad autograd\.functional"],
        "sparse tensors": [r"sparse_(?:coo|csr)_tensor to_sparse torch\.sparse\b"],
        "higher derivatives": [_HIGHER],
    },
    LAYERS: {
        "a cast that would reach integer buffers": [
            "register_buffer",
            " ".join(rf"{end}\.(?:double|half|bfloat16|float)\(\)" for end in ("odel", "net", "module"))
            + r" double\(\)(?<=\)\.double\(\))",
        ],
        "tensors that Paddle would list as buffers": [r"buffers\(", r"self\.\w+\s=\storch\."],
    },
}

_NAMES_OF_DTYPES = {
    frozenset({"float16"}): r"float16(?<!bfloat16) half\b HalfTensor",
    frozenset({"bfloat16"}): "bfloat16",
    COMPLEX: r"omplex cfloat cdouble fft stft j\b(?<=[\d.]j) polar\( eig\(",
    SMALL: r"int8 int16 byte\( short\b char\( ByteTensor ShortTensor CharTensor PIL\b cv2 imread",
}
_OPENS_OPTIMIZERS = r"param_groups OneCycleLR opt\w*\.(?:load_)?state_dict"


class Traits(NamedTuple):
    # Each family that comes from the runtime, with the reason.
    runtime_families: tuple[tuple[str, str], ...] = ()
    named_dtypes: frozenset[str] = frozenset()
    # The names of a tensor's methods that the project also gives to members of its own.
    members: frozenset[str] = frozenset()
    # Whether it reaches into an optimizer's groups, or saves its state.
    opens_optimizers: bool = False


def traits_of(text: bytes, is_checked: bool = False) -> Traits:
    """Of all the project's source. A word in a comment counts too, which only ever sends more to the runtime."""

    def shows(signs: Signs) -> bool:
        starts = ((sign, text.find(re.split(rb"\W", sign)[0])) for sign in signs.encode().split())
        return any(start >= 0 and re.compile(sign).search(text, start) for sign, start in starts)

    found: dict[str, str] = {}
    for traits, ending in ((TRAITS, ""), ({} if is_checked else UNCHECKED_TRAITS, ", which only a run can check")):
        for family, reasons in traits.items():
            if why := next((why for why, needs in reasons.items() if all(map(shows, needs))), None):
                found.setdefault(family, why + ending)
    dtypes = frozenset().union(*(names for names, signs in _NAMES_OF_DTYPES.items() if shows(signs)))
    members = {*re.findall(rb"def (\w+)\(\s*(?:self|cls)\b", text), *re.findall(rb"self\.(\w+) ?[=:]", text)}
    # Only those that a tensor or a layer has too can be mistaken.
    shared = frozenset(map(bytes.decode, members)) & {*tensor_members()[0], "parameters"}
    return Traits(tuple(sorted(found.items())), dtypes, shared, shows(_OPENS_OPTIMIZERS))
