"""Writing each entry of torch's module_db as a program. Only the torch side imports this."""

import pickle
import random
from fnmatch import fnmatchcase
from pathlib import Path

import torch
from torch.nn.utils.rnn import PackedSequence
from torch.testing._internal.common_modules import module_db

from tests.opinfo.spelling import spell as spell_plain

DTYPES = (torch.float32, torch.float64, torch.complex64)
HARNESS = Path(__file__).with_name("harness.py").read_text()


def spell(value, tensors):
    if isinstance(value, PackedSequence):
        data, sizes, *orders = (spell(each, tensors) for each in value)
        return f"torch.nn.utils.rnn.PackedSequence({data}, {sizes}.cpu(), {', '.join(orders)})"
    if isinstance(value, torch.nn.TransformerEncoderLayer):
        attention = value.self_attn
        sizes = attention.embed_dim, attention.num_heads, value.linear1.out_features, value.dropout.p
        activation = spell(value.activation, tensors)
        settings = value.norm1.eps, attention.batch_first, value.norm_first, value.linear1.bias is not None
        dtype = value.linear1.weight.dtype
        return f"torch.nn.TransformerEncoderLayer(*{sizes}, {activation}, *{settings}, dtype={dtype})"
    if callable(value) and not isinstance(value, torch.nn.Module):
        return f"torch.nn.functional.{value.__name__}"
    return spell_plain(value, tensors)


def spell_call(call, tensors):
    keywords = [f"{name}={spell(value, tensors)}" for name, value in call.kwargs.items()]
    return ", ".join([*(spell(value, tensors) for value in call.args), *keywords])


def samples(entry, limit):
    torch.manual_seed(0)
    found = [
        (dtype, training, sample)
        for dtype in DTYPES
        if dtype in entry.dtypes
        for training in (True, False)
        for sample in entry.module_inputs_func(entry, device="cpu", dtype=dtype, requires_grad=True, training=training)
        if sample.forward_input is not None
    ]
    return found if limit is None or len(found) <= limit else random.Random(0).sample(found, limit)


def program(entry, limit, data_file):
    """A program whose `result` has one item for each sample. Its tensors go to `data_file`."""
    parts, data = [HARNESS, f"DATA = load({str(data_file)!r})"], []
    for number, (dtype, training, sample) in enumerate(samples(entry, limit)):
        tensors = []
        build = f"torch.{entry.name}({spell_call(sample.constructor_input, tensors)})"
        call = f"module({spell_call(sample.forward_input, tensors)})"
        names = ", ".join(f"t{index}" for index in range(len(tensors)))
        data.append([(tensor.detach().numpy(), tensor.requires_grad) for tensor in tensors])
        label = f"{number}: {build}; {call}; {dtype}, {training=}, shapes {[list(t.shape) for t in tensors]}"
        functions = f"lambda {names}: ({build}, lambda module: {call})"
        parts.append(f"check({label.replace('torch.', '')!r}, {functions}, DATA[{number}], {dtype}, {training})")
    data_file.write_bytes(pickle.dumps(data))
    return "\n".join(parts) + "\n"


def programs(patterns, limit, folder):
    entries = {entry.name.removeprefix("nn."): entry for entry in module_db}
    chosen = [name for name in entries if any(fnmatchcase(name, pattern) for pattern in patterns)]
    return {name: program(entries[name], limit, Path(folder, f"{name}.pickle")) for name in chosen}
