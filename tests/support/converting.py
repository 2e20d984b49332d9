"""The converter, as the differential tests call it."""

import os
import re


def convert_text(text):
    if os.environ.get("PADDLEPORT_TEST_DIRECT"):
        text = re.sub(r"^(\s*)import torch$", r"\1import paddleport_rt as torch", text, flags=re.M)
        return re.sub(r"^(\s*(?:from|import)) torch\b", r"\1 paddleport_rt", text, flags=re.M)
    from paddleport.source import convert_source

    return convert_source(text).text
