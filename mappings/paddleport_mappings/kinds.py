"""What a value can be, as a set of bits. Signatures, rows and the converter's inference all speak in these."""

FLOAT_TENSOR = 1 << 0  # complex too
BOOL_TENSOR = 1 << 1
OTHER_TENSOR = 1 << 2  # integers
INT = 1 << 3  # bool too
FLOAT = 1 << 4  # complex too
STRING = 1 << 5
NONE = 1 << 6
SIZES = 1 << 7  # a sequence of ints
TENSORS = 1 << 8  # a sequence of tensors
SEQUENCE = 1 << 9  # any other sequence
DTYPE = 1 << 10
FOREIGN = 1 << 11  # an array, a path, a match
OBJECT = 1 << 12

TENSOR = FLOAT_TENSOR | BOOL_TENSOR | OTHER_TENSOR
NUMBER = INT | FLOAT
SEQUENCES = SIZES | TENSORS | SEQUENCE
UNKNOWN = (OBJECT << 1) - 1
ANNOTATED_TENSOR = TENSOR | FOREIGN  # an annotation is no proof

# How generated/signatures.txt spells them.
LETTERS = {
    "T": TENSOR,
    "i": INT,
    "f": FLOAT,
    "s": STRING,
    "n": NONE,
    "z": SIZES,
    "L": TENSORS,
    "l": SEQUENCES,
    "d": DTYPE,
    "o": OBJECT | FOREIGN,
    "?": UNKNOWN,
}


def only(kind: int, allowed: int) -> bool:
    """Whether a value is sure to be one of the allowed kinds."""
    return bool(kind) and not kind & ~allowed


def is_tensor(kind: int) -> bool:
    """Whether a value is sure to be a tensor, wherever it is not None."""
    return bool(kind & TENSOR) and only(kind, TENSOR | NONE)
