"""One small configuration for each module of vit-pytorch that defines a model."""

from .programs import Definition

PREAMBLE = """
import os

import vit_pytorch.vit
from vit_pytorch.{module} import *

plain = dict(num_classes=10, dim=16, depth=2, heads=2, mlp_dim=32)
dropout = dict(dropout=0.1, emb_dropout=0.1)
small = dict(plain, image_size=16, patch_size=4, dim_head=8)
usual = dict(small, **dropout)
video = dict(image_size=16, image_patch_size=8, frames=4, frame_patch_size=2, dim_head=8)
vivit = dict(video, num_classes=10, dim=16, spatial_depth=1, temporal_depth=1, heads=2, mlp_dim=32, **dropout)
volume = dict(plain, ndim=3, input_shape=(4, 8, 8), patch_size=(2, 4, 4), dim_head=12, causal_dims=(0,), **dropout)
stages = dict(num_classes=10, dim=(8, 8, 16, 16), depth=1, attn_dropout=0.1, ff_dropout=0.1)
actor = dict(dim=16, depth=2, heads=2, dim_head=8, dim_action=3, mlp_dim=32, action_chunk_len=4, dropout=0.1)
compact = dict(img_size=16, embedding_dim=16, num_layers=2, num_heads=2, num_classes=10)
student = dict(image_size=16, projection_hidden_size=16, num_classes_K=32, projection_layers=2)


def each_stage(count, **settings):
    return {{f"s{{stage + 1}}_{{key}}": value for stage in range(count) for key, value in settings.items()}}


def encoder(**options):
    return vit_pytorch.vit.ViT(**usual, **options)


def deep_encoder():
    from vit_pytorch.deepvit import DeepViT

    return DeepViT(**usual)


def without_flex_attention(model):
    # The package reads this. On a CPU, torch has no gradient for flex_attention.
    os.environ["ATEN_CPU_CAPABILITY"] = "default"
    return model()


def images(side=16):
    return torch.randn(4, 3, side, side)


def clips():
    return torch.randn(2, 3, 4, 16, 16)
"""

_RAGGED = "model([torch.randn(3, 16, 16), torch.randn(3, 8, 12), torch.randn(3, 12, 4)])"
_SERIES = "model(torch.randn(4, 3, 32))"
_VOLUMES = "model(torch.randn(2, 3, 4, 8, 8))"
_PICTURES = "model(torch.rand(4, 3, 16, 16))"

# The model, and how to call it if not with `images()`.
MODELS = {
    "accept_video_wrapper": (
        "AcceptVideoWrapper(encoder(), add_time_pos_emb=True, time_seq_len=6, dim_emb=10, proj_embed_to_dim=8)",
        "model(clips())",
    ),
    "ats_vit": "ViT(**usual, max_tokens_per_depth=(12, 6))",
    "attn_residual_with_dca_simple_vit": "SimpleViT(**small, head_groups=2, ffn_heads=2)",
    "cait": "CaiT(**dict(usual, depth=3), cls_depth=2, layer_dropout=0.3)",
    "cct": "vit_pytorch.cct.CCT(**compact, dropout_rate=0.1)",
    "cct_3d": (
        "vit_pytorch.cct_3d.CCT(**compact, num_frames=4)",
        "model(clips())",
    ),
    "cross_vit": """CrossViT(
        image_size=16, num_classes=10, sm_dim=16, lg_dim=24, sm_patch_size=4, lg_patch_size=8, lg_enc_depth=1, depth=1,
        sm_enc_heads=2, lg_enc_heads=2, cross_attn_heads=2, sm_enc_mlp_dim=32, lg_enc_mlp_dim=32)""",
    "crossformer": (
        """CrossFormer(
        **dict(stages, dim=(32, 32, 32, 32)), global_window_size=(4, 2, 2, 1), local_window_size=2,
        cross_embed_kernel_sizes=((4, 8), (2, 4), (2, 4), (2, 4)))""",
        "model(images(64))",
    ),
    "cvt": (
        "CvT(num_classes=10, dropout=0.1, **each_stage(3, emb_dim=8, heads=1, depth=1))",
        "model(images(64))",
    ),
    "deepvit": "DeepViT(**usual)",
    "dino": ("Dino(encoder(), hidden_layer='to_latent', **student)", _PICTURES),
    "distill": (
        "DistillWrapper(teacher=encoder(), student=DistillableViT(**usual), temperature=3)",
        "model(images(), torch.randint(10, (4,)))",
    ),
    "efficient": """ViT(
        image_size=16, patch_size=4, num_classes=10, dim=16,
        transformer=torch.nn.TransformerEncoderLayer(16, 2, 32, batch_first=True))""",
    "es_vit": (
        """EsViTTrainer(
        torch.nn.Sequential(torch.nn.Conv2d(3, 8, 4, 4), torch.nn.GELU(), torch.nn.Flatten()), **student)""",
        _PICTURES,
    ),
    "extractor": "Extractor(encoder(), detach=False)",
    "jet_vit": "JetViT(**usual, window_size=2)",
    "jumbo_vit": "JumboViT(**small, jumbo_cls_k=3)",
    "learnable_memory_vit": "Adapter(vit=ViT(**usual), num_memories_per_layer=3)",
    "lejepa": ("LeJEPA(encoder(), hidden_layer='to_latent', **student)", _PICTURES),
    "levit": (
        """LeViT(
        image_size=64, num_classes=10, dim=16, depth=1, heads=2, mlp_mult=2, stages=2, dim_key=8, dim_value=8,
        dropout=0.1, num_distill_classes=5)""",
        "model(images(64))",
    ),
    # On a CPU, torch has no gradient for the encoder's flex_attention, so only the projector trains.
    "levjepa": (
        """LeVJEPA(
        VideoTransformer(
            image_size=16, patch_size=4, frames=4, dim=24, depth=1, heads=2, dim_head=12, mlp_dim=32, block_causal=False
        ).requires_grad_(False),
        image_size=16, local_size=16, num_local_views=2, num_classes_K=16, projection_hidden=16, drop_ratio=0.5)""",
        "model(torch.rand(4, 3, 4, 16, 16))",
    ),
    "levjepa_nd": (
        """without_flex_attention(lambda: LeVJEPAND(
        NDTransformer(ndim=3, input_shape=(4, 8, 8), patch_size=(1, 4, 4), dim=24, depth=1, heads=2, mlp_dim=32),
        input_shape=(4, 8, 8), num_classes_K=16, projection_hidden=16, drop_ratio=0.5,
        augment_src=lambda x: x + torch.randn_like(x), augment_tgt=lambda x: x * torch.rand_like(x)))""",
        "model(torch.randn(4, 3, 4, 8, 8))",
    ),
    # Its norm sees the width of the grid, so on torch it runs only if that equals `dim`.
    "local_vit": "LocalViT(**dict(usual, dim=8, patch_size=2))",
    "look_vit": """LookViT(
        dim=16, image_size=16, num_classes=10, depth=2, patch_size=8, highres_patch_size=4, heads=2, dim_head=8,
        cross_attn_heads=2, cross_attn_dim_head=8)""",
    "looped_vit": (
        """LoopedViT(
        image_size=16, patch_size=4, num_classes=10, dim=16, heads=2, dim_head=8, mlp_dim=32, pre_loop_depth=1,
        num_looped_blocks=1, post_loop_depth=1, loop_depth=3, adaptive_loop=True, **dropout)""",
        "model(images(), return_all_logits=True, return_exit_benefits=True)",
    ),
    "mae": "MAE(encoder=encoder(pool='mean'), decoder_dim=8, decoder_heads=2, decoder_dim_head=8)",
    "max_vit": ("MaxViT(num_classes=10, dim=16, depth=(2, 1), dim_head=8, window_size=2)", "model(images(32))"),
    "max_vit_with_registers": (
        "MaxViT(num_classes=10, dim=16, depth=(2, 1), dim_head=8, window_size=2)",
        "model(images(32))",
    ),
    "mobile_vit": (
        "MobileViT((64, 64), [8, 8, 8], [8, 8, 8, 8, 12, 12, 12, 12, 16, 16, 16], 10, 2, depths=(1, 1, 1))",
        "model(images(64))",
    ),
    "mp3": "MP3(ViT(**small, dropout=0.1), masking_ratio=0.5)",
    "mpp": ("MPP(deep_encoder(), patch_size=4, dim=16, mask_prob=0.3)", _PICTURES),
    "na_vit": ("NaViT(**usual, token_dropout_prob=0.2)", _RAGGED.replace("])", "], group_images=True)")),
    "na_vit_nested_tensor": ("NaViT(**usual, token_dropout_prob=0.2)", _RAGGED),
    "na_vit_nested_tensor_3d": (
        "NaViT(**usual, max_frames=4, frame_patch_size=2, token_dropout_prob=0.2)",
        "model([torch.randn(3, 2, 16, 16), torch.randn(3, 4, 8, 12)])",
    ),
    "nest": """NesT(
        image_size=16, patch_size=2, num_classes=10, dim=8, heads=2, num_hierarchies=2, block_repeats=1,
        dropout=0.1)""",
    "normalized_vit": "nViT(**small, dropout=0.1)",
    "parallel_vit": "ViT(**usual)",
    "pit": "PiT(**dict(usual, depth=(1, 1)))",
    "recorder": "Recorder(encoder())",
    "regionvit": (
        "RegionViT(**dict(stages, dim=(32, 32, 32, 32)), window_size=2, use_peg=True)",
        "model(images(64))",
    ),
    "rvt": "RvT(**usual)",
    "scalable_vit": (
        """ScalableViT(
        num_classes=10, dim=8, depth=(1, 1), heads=2, reduction_factor=(2, 1), window_size=(4, None), dropout=0.1)""",
        "model(images(32))",
    ),
    "sep_vit": (
        "SepViT(num_classes=10, dim=8, depth=(1, 1), heads=2, dim_head=8, dropout=0.1)",
        "model(images(56))",
    ),
    "simmim": "SimMIM(encoder=deep_encoder())",
    "simple_flash_attn_vit": "SimpleViT(**small)",
    "simple_flash_attn_vit_3d": ("SimpleViT(**plain, **video)", "model(clips())"),
    "simple_uvit": "SimpleUViT(**dict(small, depth=3))",
    "simple_vit": "SimpleViT(**small)",
    "simple_vit_1d": ("SimpleViT(**plain, seq_len=32, patch_size=4)", _SERIES),
    "simple_vit_3d": ("SimpleViT(**plain, **video)", "model(clips())"),
    "simple_vit_attn_residual": "SimpleViTAttnResidual(**small)",
    "simple_vit_orthog_residual_update": "SimpleViT(**small)",
    "simple_vit_with_fft": "SimpleViT(**small, freq_patch_size=8)",
    "simple_vit_with_hyper_connections": "SimpleViT(**small, num_residual_streams=3)",
    "simple_vit_with_patch_dropout": "SimpleViT(**small)",
    "simple_vit_with_qk_norm": "SimpleViT(**small)",
    "simple_vit_with_register_tokens": "SimpleViT(**small)",
    "simple_vit_with_relative_proj_pos_bias": "SimpleViT(**small)",
    "simple_vit_with_sparse_gating": ("SimpleViTWithSparseGating(**small)", "model(images(), return_loss=True)"),
    "simple_vit_with_specialized_cls": "SimpleViT(**small, specialize_qkv_depth=1)",
    "simple_vit_with_value_residual": "SimpleViT(**small)",
    "t2t": "T2TViT(**plain, **dropout, image_size=16, t2t_layers=((3, 2), (3, 2)))",
    "twins_svt": (
        """TwinsSVT(
        num_classes=10, dropout=0.1, **each_stage(4, emb_dim=8, patch_size=2, local_patch_size=2, global_k=2,
        depth=1))""",
        "model(images(32))",
    ),
    "vaat": (
        "VAAT(ViT(**usual), AST(**plain, patch_size=4, spec_n_fft=16, spec_win_length=16), **actor)",
        "model(images()[:, None], torch.randn(4, 128), actions=torch.randn(4, 4, 3))",
    ),
    "vat": (
        "VAT(ViT(**usual), **actor, num_tasks=3)",
        "model(images()[:, None], tasks=torch.randint(3, (4,)), actions=torch.randn(4, 4, 3))",
    ),
    "vat_siglip": (
        """SigLIPVAT(
        **actor, siglip_image_size=16, siglip_patch_size=4, siglip_dim=16, siglip_depth=2, siglip_heads=2,
        siglip_mlp_dim=32)""",
        "model(images()[:, None], actions=torch.randn(4, 4, 3))",
    ),
    "vit": "ViT(**usual)",
    "vit_1d": ("ViT(**plain, **dropout, seq_len=32, patch_size=4)", _SERIES),
    "vit_3d": ("ViT(**plain, **video, **dropout)", "model(clips())"),
    "vit_5": "ViT(**usual)",
    "vit_detpool": ("ViTDetPool(**usual)", "model(images(), object_mask=torch.rand(4, 16, 16) > 0.95)"),
    "vit_for_small_dataset": "ViT(**usual)",
    "vit_nd": ("without_flex_attention(lambda: ViTND(**volume))", _VOLUMES),
    # A bias of zeros would sit on the bound of a clamp, where torch 2.14 has another gradient than 2.13.
    "vit_nd_pope": (
        "without_flex_attention(torch.no_grad()(lambda: ViTND(**volume, pope_init_learned_bias_uniform=True)))",
        _VOLUMES,
    ),
    "vit_nd_rotary": ("without_flex_attention(lambda: ViTND(**volume))", _VOLUMES),
    "vit_with_decorr": "ViT(**usual, decorr_sample_frac=0.5)",
    "vit_with_keel_post_ln": "ViT(**usual)",
    "vit_with_patch_dropout": "ViT(**usual)",
    "vit_with_patch_merger": "ViT(**usual, patch_merge_num_tokens=4)",
    "vivit": ("ViViT(**vivit)", "model(clips())"),
    "vivit_with_moss": ("ViViT(**vivit, moss_hidden_dim=8, pool='mean')", "model(clips())"),
    "wwt": "WWT(**small, num_slots=(6, 3), dropout=0.1)",
    "xcit": "XCiT(**usual, cls_depth=1, layer_dropout=0.2)",
}

DEFINITIONS = {
    module: Definition(PREAMBLE.format(module=module), *((entry, "model(images())") if type(entry) is str else entry))
    for module, entry in MODELS.items()
}
