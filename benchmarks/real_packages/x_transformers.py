"""Twenty configurations of x-transformers, which between them switch on most of its options."""

from .programs import Definition

PREAMBLE = """
from x_transformers import *

small = dict(dim=32, depth=2, heads=4, attn_dim_head=16, attn_dropout=0.1, ff_dropout=0.1, verbose=False)


def language(layers, **options):
    return TransformerWrapper(num_tokens=20, max_seq_len=16, attn_layers=layers, emb_dropout=0.1, **options)


def tokens():
    return torch.randint(20, (3, 10))


def padding():
    return torch.arange(10) < torch.tensor([[10], [7], [4]])
"""

_TOKENS, _PADDED = "model(tokens())", "model(tokens(), mask=padding())"

MODELS = {
    "gpt": ("AutoregressiveWrapper(language(Decoder(**small)), mask_prob=0.2)", _TOKENS),
    "bert": ("language(Encoder(**small, pre_norm=False), use_cls_token=True, post_emb_norm=True)", _PADDED),
    "llama": (
        """language(Decoder(
        **small, rotary_pos_emb=True, use_rmsnorm=True, ff_glu=True, ff_swish=True, ff_no_bias=True,
        attn_kv_heads=2))""",
        _TOKENS,
    ),
    "t5": (
        """XTransformer(
        dim=32, tie_token_emb=True, cross_attn_tokens_dropout=0.2,
        **{f"{side}_{key}": value for side in ("enc", "dec") for key, value in dict(
            num_tokens=20, max_seq_len=16, depth=1, heads=2, rel_pos_bias=True, attn_dropout=0.1).items()})""",
        "model(tokens(), tokens(), mask=padding())",
    ),
    "flash": ("language(Decoder(**small, attn_flash=True, attn_one_kv_head=True, rotary_xpos=True))", _TOKENS),
    "alibi": (
        "language(Decoder(**small, alibi_pos_bias=True, alibi_num_heads=2, use_scalenorm=True), tie_embedding=True)",
        _PADDED,
    ),
    "dynamic_bias": (
        "language(Encoder(**small, dynamic_pos_bias=True, macaron=True, sandwich_norm=True), l2norm_embed=True)",
        _PADDED,
    ),
    "talking_heads": (
        """language(Decoder(
        **small, attn_pre_talking_heads=True, attn_post_talking_heads=True, attn_sparse_topk=4,
        attn_head_scale=True))""",
        _TOKENS,
    ),
    "memory": (
        "language(Encoder(**small, attn_num_mem_kv=3, attn_add_zero_kv=True), num_memory_tokens=2)",
        _PADDED,
    ),
    "transformer_xl": (
        """XLAutoregressiveWrapper(language(Decoder(**small, rel_pos_bias=True), max_mem_len=8, shift_mem_down=1))""",
        "model(torch.randint(20, (2, 40)))",
    ),
    "gated": (
        """language(Decoder(
        **small, gate_residual=True, attn_gate_values=True, attn_on_attn=True, shift_tokens=1,
        ff_relu_squared=True))""",
        _TOKENS,
    ),
    "cosine": (
        """language(Encoder(
        **small, attn_qk_norm=True, attn_qk_norm_groups=2, attn_qk_norm_dim_scale=True, residual_attn=True,
        pre_norm=False), scaled_sinu_pos_emb=True)""",
        _PADDED,
    ),
    "cope": ("language(Decoder(**small, attn_use_cope=True, attn_cope_max_pos=8, attn_selective=True))", _TOKENS),
    "forgetting": (
        """language(Decoder(
        **small, attn_data_dependent_alibi=True, attn_softclamp_logits=True, attn_laser=True,
        add_value_residual=True))""",
        _TOKENS,
    ),
    "hyper_connections": (
        "language(Decoder(**small, num_residual_streams=2, use_dynamic_tanh=True), mixture_of_softmax=True)",
        _TOKENS,
    ),
    "latent": (
        """language(Decoder(
        **dict(small, depth=4), attn_use_latent_kv=True, attn_dim_latent_kv=8, attn_use_latent_q=True,
        attn_dim_latent_q=8, polar_pos_emb=True, unet_skips=True, use_layerscale=True, layer_dropout=0.2))""",
        _TOKENS,
    ),
    "conditioned": (
        """ContinuousTransformerWrapper(max_seq_len=16, dim_in=5, dim_out=5, attn_layers=Encoder(
        **small, cross_attend=True, use_adaptive_layernorm=True, use_adaptive_layerscale=True, dim_condition=6))""",
        """model(
        torch.randn(3, 8, 5), condition=torch.randn(3, 6), context=torch.randn(3, 10, 32), context_mask=padding())""",
    ),
    "vision": (
        """ViTransformerWrapper(
        image_size=16, patch_size=4, num_classes=10, num_register_tokens=2,
        attn_layers=Encoder(**small, attn_l2_distance=True, weight_tie_layers=True))""",
        "model(torch.randn(3, 3, 16, 16))",
    ),
    "masked_generation": (
        "NonAutoregressiveWrapper(language(Encoder(**small)), mask_id=19, self_token_critic=True)",
        "model(torch.randint(19, (3, 16)))",
    ),
    "sampling": (
        "AutoregressiveWrapper(language(Decoder(**small, rotary_pos_emb=True, attn_max_attend_past=4)))",
        "model(tokens()), model.generate(tokens()[:, :3], 5, cache_kv=True, filter_kwargs=dict(k=5))",
    ),
}

DEFINITIONS = {name: Definition(PREAMBLE, *entry) for name, entry in MODELS.items()}
