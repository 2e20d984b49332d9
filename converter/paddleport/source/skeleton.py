"""What `shapes.py` asks of the libcst transformers."""

from typing import NamedTuple

OPERAND = "_paddleport_operand_"  # holds an operand's place in a skeleton


class Reshape(NamedTuple):
    # What to call, with the receiver as its first argument; "" leaves the callee as it is.
    function: str = ""
    bracket_receiver: bool = False
    # For a new list of arguments: the old one whose layout each takes, or None.
    rearranges: bool = False
    places: tuple[int | None, ...] = ()
