"""What the words in a project's source say about it as a whole.

Layers, or optimizers and schedulers, meet far from where they are made. So where a project does with them what only
the runtime's can, all of that family come from the runtime.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from ..signatures import tensor_members
from . import habits
from .conditions import COMPLEX, SMALL

LAYERS, RECURRENT, OPTIMIZERS, DISTRIBUTIONS = "layers", "recurrent layers", "optimizers", "distributions"
LOADERS, FUNCTIONS, TRANSFORMERS = "data loaders", "autograd functions", "transformer layers"
IMAGES = "image transforms and datasets"
# Nothing native holds: every operation would have to take part.
EVERYTHING = "operations"

# Regular expressions with spaces between them, of which one must match. Each starts with plain text, so that a quick
# search for that text can rule it out.
Signs = str

_HIGHER = r"create_graph\s*=\s*(?!False)"
_CLASS_TEST = r"isinstance\(.*nn\.(?:{0}) type\(\w+\).*nn\.(?:{0})"
_OTHER_DISTRIBUTIONS = "Beta Cauchy Dirichlet Exponential Gamma Laplace Poisson StudentT "
_OTHER_DISTRIBUTIONS += "RankMultivariateNormal LogNormal HalfNormal HotCategorical"
_OTHER_OPTIMIZERS = "Adafactor ASGD LBFGS Muon NAdam Rprop SparseAdam"

# For each family and each reason: the signs, all of which the project must show.
TRAITS: dict[str, dict[str, list[Signs]]] = {
    EVERYTHING: {
        "autocast on a CPU": [r"autocast\(\s*(?:device_type\s*=\s*)?[\"']cpu cpu\.amp"],
        "moves to two cards": [rf"to\([\"']cuda:{card} cuda\({card}" for card in ("0", "[1-9]")],
        "another default dtype": ["set_default_(?:dtype|tensor_type)"],
    },
    LAYERS: {
        "an overridden method that Paddle's Layer does not call": [
            r"_apply\(self,\s*fn _save_to_state_dict get_extra_state"
        ],
        "a member named `backward`, which Paddle's Layer hides": [r"backward\s*=(?!=)(?<=\sself\.backward\s=)"],
        "hooks that Paddle's Layer lacks": [
            r"_backward_pre_hook _state_dict_(?:pre_|post_)?hook register_module_\w+_hook"
        ],
        "tools that rebuild layers": [
            r"utils(?:\.|\simport\s.*)prune parametrizations(?:\.|\simport\s.*)(?:orthogonal|spectral_norm) "
            "ParametrizationList transfer_parametrizations swa_utils functional_call skip_init"
        ],
        "wrappers of torch's modules": [r"DistributedDataParallel SyncBatchNorm jit\.(?:save|trace|load) nn\.Lazy"],
        "torch's private base classes": [
            r"_BatchNorm\( class\s\w+\([\w.,\s]*_BatchNorm\b "
            r"_NormBase _ConvNd _InstanceNorm\b _DropoutNd _ConvTransposeNd"
        ],
        "class tests that must see the layers inside the runtime's": [
            r"torchvision\.(?:models|ops) torchvision\simport.*(?:models|ops)",
            _CLASS_TEST.format("Linear|LayerNorm|Conv|BatchNorm|Embedding|Dropout|ReLU"),
        ],
    },
    RECURRENT: {"what Paddle's recurrent layers lack": ["pack_sequence proj_size RNNBase"]},
    TRANSFORMERS: {"a class that builds on torch's": [r"nn\.(?:Transformer\w*|MultiheadAttention)\):"]},
    LOADERS: {
        "a kind of loading that the helper lacks": [
            r"IterableDataset get_worker_info __getitems__ class\s\w+\([\w.]*DataLoader\)"
        ]
    },
    FUNCTIONS: {"what Paddle's PyLayer lacks": [rf"setup_context vjp\(ctx mark_dirty set_materialize_grads {_HIGHER}"]},
    OPTIMIZERS: {
        "a scheduler that needs torch's own base class": ["SWALR"],
        "an optimizer of the runtime's under a scaler, or in a class test": [
            _OTHER_OPTIMIZERS,
            r"GradScaler isinstance\(.*Optimizer",
        ],
        "hooks on an optimizer": [r"register_(?:optimizer_)?step_\w+_hook"],
    },
    IMAGES: {
        "a class test, a subclass or a function that needs torchvision's own": [
            "torchvision",
            r"isinstance\(.*(?:\b(?:T|transforms|datasets)\.|Compose|Normalize|Crop|ToTensor|MNIST|CIFAR|Folder) "
            r"class\s\w+\([\w.]*(?:Compose|Normalize|Resize|Crop|Flip|Jitter|MNIST|CIFAR\d+|Folder)\) get_params",
        ]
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
        "tensors that Paddle would list as buffers": [r"buffers\(", r"self\.\w+\s=\storch\."],
    },
}

_NAMES_OF_DTYPES = {
    frozenset({"float16"}): r"float16(?<!bfloat16) half\b HalfTensor",
    frozenset({"bfloat16"}): "bfloat16",
    COMPLEX: r"omplex(?!it) cfloat cdouble fft stft j\b(?<=[\d.]j) polar\( eig\(",
    SMALL: r"int8 int16 byte\( short\b char\( ByteTensor ShortTensor CharTensor PIL\b cv2 imread",
}
_BUILT_IN = r"(?:str|int|float|bool|list|tuple|dict|set|bytes|slice|type|complex|range)\b"
_TESTS_CLASSES = (
    rf"isinstance\(\w+,\s*(?:tuple\(|(?:self\.)?(?!{_BUILT_IN})(?:[a-z_]+|[A-Z_]+)\s*\)) "
    r"type\(\w+\)\s(?:==|!=|is|in|not) __class__\s(?:==|!=|is|in|not) isinstance\(.*(?:CrossEntropy|BCE)"
)
_EVALUATES = r"eval\((?<![\w.]eval\()(?<!def\seval\() exec\((?<![\w.]exec\()"
# Comments and docstrings are matched only to pass over them.
_STRING = re.compile(rb"#.*|(?s:\"{3}.*?\"{3}|'{3}.*?'{3})|([\"'])(.*?)(?<!\\)\1")
_UNCALLED_CLASSES = re.compile(rb"nn(?:\.([A-Z]\w+)\b(?![(.])| import (\([^)]*|.*))")
_HABITS: dict[str, Signs] = {
    # Reading the first group's rate is `get_lr()` in Paddle.
    habits.OPENS_OPTIMIZERS: r"param_groups(?!\[0\]\[[\"']lr[\"']\](?!\s*[-+*/]?=[^=])) OneCycleLR CyclicLR "
    rf"opt\w*\.(?:(?:load_)?state_dict|state\b|defaults) add_param_group step\(\w*closure {_OTHER_OPTIMIZERS}",
    habits.OPENS_SCHEDULERS: r"_last_lr get_lr\(\) base_lrs last_epoch SequentialLR ChainedScheduler LRScheduler\b "
    r"sched\w*\.(?:(?:load_)?state_dict|optimizer|best|num_bad) isinstance\(.*(?:LR\b|Plateau)",
    habits.OVERRIDES_TRAIN: r"train\(\s*self,\s*mode",
    habits.OVERRIDES_LOADING: "_load_from_state_dict",
    habits.NAMES_ACCELERATOR: r"cuda(?<=[\"'.]cuda)",
    habits.PLACES_TENSORS: r"to\((?<=\.to\() cuda\((?<=\.cuda\() device=",
    habits.INSPECTS_DEVICES: r"device\.(?:type|index) device\)?\s*[=!]= isinstance\(.*torch\.device cuda[\"']\s+in\s",
    habits.CHOOSES_CARDS: r"cuda\.set_device cuda:[1-9{%\"'] cuda\([1-9]",
    habits.READS_EMBEDDINGS: r"num_embeddings(?<=\.num_embeddings)(?<!self\.num_embeddings) "
    r"embedding_dim(?<=\.embedding_dim)(?<!(?:self|args)\.embedding_dim) "
    r"reset_parameters(?<!(?:self\.|\sdef\s)reset_parameters)",
    habits.DIFFERENTIATES_TWICE: _HIGHER,
    habits.NAMES_TENSOR_TYPES: r"Tensor\b(?<=[a-z]Tensor)(?<!ToTensor)(?![(\]]) type\(\)",
    habits.READS_NORMS: r"normalized_shape(?<!self\.normalized_shape)(?<=\.normalized_shape) norm\w*\.(?:eps|num_)",
}


class Traits(NamedTuple):
    # Each family that comes from the runtime, with the reason.
    runtime_families: tuple[tuple[str, str], ...] = ()
    named_dtypes: frozenset[str] = frozenset()
    # The names of a tensor's methods that the project also gives to members of its own.
    members: frozenset[str] = frozenset()
    habits: frozenset[str] = frozenset()
    # The names that the project's strings and settings could hand to `eval`.
    evaluated_names: frozenset[str] = frozenset()


def _evaluated_names(text: bytes, settings: bytes) -> frozenset[str]:
    strings = b"\n".join(each[2] for each in _STRING.finditer(text) if each[1])
    names = re.findall(rb"(?m)^\w+$|\w+(?=\(|\.[\w{%]|\.$)", strings) + re.findall(rb"\w+", settings)
    return frozenset(map(bytes.decode, names))


def traits_of(text: bytes, is_checked: bool = False, settings: Callable[[], bytes] = bytes) -> Traits:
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
    shown = {each for each, signs in _HABITS.items() if shows(signs)}
    if shows(_TESTS_CLASSES):
        classes = re.findall(rb"\w+", b" ".join(map(b"".join, _UNCALLED_CLASSES.findall(text))))
        shown.update(habits.tests_for(each.decode()) for each in classes)
    evaluated = _evaluated_names(text, settings()) if shows(_EVALUATES) else frozenset()
    return Traits(tuple(sorted(found.items())), dtypes, shared, frozenset(shown), evaluated)
