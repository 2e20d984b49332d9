"""Recurrent layers, packed batches and attention."""

import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

torch.manual_seed(0)


def differentiate(*outputs):
    sum((each * torch.randn_like(each)).sum() for each in outputs).backward()


for layer in (nn.LSTM(3, 4, 2, batch_first=True, bidirectional=True), nn.LSTM(3, 4, bias=False)):
    x = torch.randn(5, 2, 3, requires_grad=True)
    output, state = layer(x)
    again, (h, c) = layer(x, state)
    differentiate(output, again, h, c)
    gradient = x.grad
    layer(x)[1][0].sum().backward()  # only the last state is used
    layer(x)[0].sum().backward()

    lengths = [2, 5, 3]
    words = [torch.randn(length, 3, requires_grad=True) for length in lengths]
    packed = pack_padded_sequence(pad_sequence(words, batch_first=True), lengths, True, enforce_sorted=False)
    output, (h, c) = layer(packed)
    padded, counts = pad_packed_sequence(output, padding_value=-1.0, total_length=6)
    differentiate(padded, h, c)
    gradients = [each.grad for each in words]

for layer in (nn.GRU(3, 4, 2, bidirectional=True), nn.RNN(3, 4, nonlinearity="relu"), nn.GRU(3, 2, 2, dropout=0.5)):
    differentiate(*layer(torch.randn(5, 2, 3)))
    differentiate(*layer(torch.randn(5, 3)))
    layer.eval()
    differentiate(*layer(torch.randn(5, 2, 3)))

cell, state = nn.LSTMCell(3, 4), None
for _ in range(3):
    state = cell(torch.randn(2, 3), state)
differentiate(state[0])

padding = torch.tensor([[False, False, True, True], [False, False, False, True]])
causal = nn.Transformer.generate_square_subsequent_mask(4)
attention = nn.MultiheadAttention(6, 2, dropout=0.2, batch_first=True)
query, memory = torch.randn(2, 4, 6), torch.randn(2, 4, 6)
differentiate(*attention(query, memory, memory, key_padding_mask=padding))
differentiate(*attention(query, memory, memory, attn_mask=causal, average_attn_weights=False))
differentiate(attention(query, memory, memory, attn_mask=torch.randn(4, 4, 4), need_weights=False)[0])
differentiate(*nn.MultiheadAttention(6, 3, bias=False)(query[0], memory[0], memory[0]))

encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(6, 2, 8, batch_first=True), 2)
decoder = nn.TransformerDecoder(nn.TransformerDecoderLayer(6, 2, 8, batch_first=True), 2)
differentiate(decoder(query, encoder(memory, src_key_padding_mask=padding), causal, memory_key_padding_mask=padding))
encoder.eval()
with torch.no_grad():
    print((encoder(memory, src_key_padding_mask=padding) == 0).sum().item())

heads = torch.randn(2, 2, 4, 3, requires_grad=True)
differentiate(F.scaled_dot_product_attention(heads, heads, heads, is_causal=True))
differentiate(F.scaled_dot_product_attention(heads, heads, heads, ~padding[:, None, None], dropout_p=0.3, scale=0.2))
