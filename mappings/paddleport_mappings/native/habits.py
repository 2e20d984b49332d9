"""What a project, or one site of it, is seen to do. Rules ask for these with `has` and `lacks`."""

# Of the whole project. `traits.py` has their signs.
OPENS_OPTIMIZERS = "the project uses an optimizer's groups or state"
OPENS_SCHEDULERS = "the project uses a scheduler's members, or combines schedulers"
OVERRIDES_TRAIN = "the project overrides `train`"
OVERRIDES_LOADING = "the project overrides `_load_from_state_dict`"
NAMES_ACCELERATOR = "the project names an accelerator"
PLACES_TENSORS = "the project says where a tensor is to be"
INSPECTS_DEVICES = "the project asks what a device is"
CHOOSES_CARDS = "the project names a card other than the first"
READS_EMBEDDINGS = "the project reads an embedding's sizes, or resets its layers"
READS_NORMS = "the project reads a norm layer's settings"
DIFFERENTIATES_TWICE = "the project takes higher derivatives"
NAMES_TENSOR_TYPES = "the project passes around classes such as `FloatTensor`, or their names"

# Of one site.
MIXES_DTYPES = "the operands seem to mix dtypes, or one starts as an empty vector"
GETS_A_MASK = "its input seems to be a mask"
MOVES_A_GRADIENT = "it may move a gradient to another device, or a layer to another card"
CHOOSES_THE_DEVICE = "it chooses the program's device"
PRECEDES_TO_TENSOR = "`ToTensor` follows it in a list, so it gets PIL images"
STEERS_PADDLES = "it is the only scheduler of one of Paddle's own optimizers"


def tests_for(layer: str) -> str:
    """Of the whole project."""
    return f"the project may test for the exact class {layer}, or hold it in a variable and test for that"
