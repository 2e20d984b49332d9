"""Further packages, of other kinds. For each: a preamble, and its models with how to call them."""

DIFFUSION = (
    """
from denoising_diffusion_pytorch import *


def unet(**options):
    return Unet(8, dim_mults=(1, 2), attn_heads=2, attn_dim_head=4, dropout=0.1, **options)


def both_ways(data, **options):
    return model(data) if model.training else model.sample(batch_size=2, **options)


def pictures():
    return torch.rand(2, 3, 8, 8)
""",
    {
        "ddpm": ("GaussianDiffusion(unet(self_condition=True), image_size=8, timesteps=4)", "both_ways(pictures())"),
        "ddim": (
            "GaussianDiffusion(unet(), image_size=8, timesteps=50, sampling_timesteps=3, immiscible=True)",
            "both_ways(pictures())",
        ),
        "series": (
            "GaussianDiffusion1D(Unet1D(8, dim_mults=(1, 2), channels=2), seq_length=16, timesteps=4)",
            "both_ways(torch.rand(2, 2, 16))",
        ),
        "elucidated": (
            "ElucidatedDiffusion(unet(random_fourier_features=True), image_size=8, num_sample_steps=3)",
            "both_ways(pictures())",
        ),
        "continuous": (
            """ContinuousTimeGaussianDiffusion(
        unet(learned_sinusoidal_cond=True), image_size=8, noise_schedule="learned", num_sample_steps=3,
        learned_schedule_net_hidden_dim=8)""",
            "both_ways(pictures())",
        ),
        "karras": (
            """KarrasUnet(
        image_size=8, dim=8, dim_max=16, num_classes=3, num_downsamples=1, num_blocks_per_stage=1, attn_res=(4,),
        attn_dim_head=4)""",
            "model(torch.randn(2, 4, 8, 8), torch.rand(2), class_labels=torch.randint(3, (2,)))",
        ),
    },
)

_VECTORS = "model(torch.randn(2, 24, 8))"
QUANTIZERS = (
    "from vector_quantize_pytorch import *",
    {
        "ema": ("VectorQuantize(8, 16, codebook_dim=4, kmeans_init=True, threshold_ema_dead_code=2)", _VECTORS),
        "cosine": (
            "VectorQuantize(8, 16, codebook_dim=4, heads=2, use_cosine_sim=True, orthogonal_reg_weight=1)",
            _VECTORS,
        ),
        "residual": (
            """ResidualVQ(
        dim=8, codebook_dim=4, num_quantizers=3, codebook_size=16, quantize_dropout=True,
        stochastic_sample_codes=True)""",
            _VECTORS,
        ),
        "fsq": ("FSQ([5, 4, 3], dim=8)", _VECTORS),
        "residual_fsq": ("ResidualFSQ(dim=8, levels=[5, 4, 3], num_quantizers=2)", _VECTORS),
        "lfq": ("LFQ(dim=8, codebook_size=16, num_codebooks=1, commitment_loss_weight=0.5)", _VECTORS),
        "sim_vq": ("SimVQ(8, 16)", _VECTORS),
        "latent": ("LatentQuantize([5, 4, 3], 8)", "model(torch.randn(2, 8, 4, 4))"),
    },
)

ROTARY = (
    "from rotary_embedding_torch import *",
    {
        "learned": ("RotaryEmbedding(4, learned_freq=True)", "model.rotate_queries_or_keys(torch.randn(2, 2, 6, 8))"),
        "axial": (
            "RotaryEmbedding(4, freqs_for='pixel', learned_freq=True)",
            "apply_rotary_emb(model.get_axial_freqs(3, 4), torch.randn(2, 3, 4, 8))",
        ),
        "xpos": (
            "torch.nn.Sequential(torch.nn.Linear(8, 8), RotaryEmbedding(4, use_xpos=True))",
            "model[1].rotate_queries_and_keys(*model[0](torch.randn(2, 2, 2, 6, 8)))",
        ),
    },
)

_FIELD = """
from torchdiffeq import odeint, odeint_adjoint, odeint_event


class Field(torch.nn.Sequential):
    def __init__(self):
        super().__init__(torch.nn.Linear(3, 8), torch.nn.Tanh(), torch.nn.Linear(8, 3))

    def forward(self, t, y):
        return super().forward(y) * torch.cos(t) - 0.5
"""
_SOLVE = "{}(model, torch.randn(4, 3), torch.linspace(0, 1, 4), method='{}', rtol=1e-5, atol=1e-6)".format
DIFFERENTIAL_EQUATIONS = (
    _FIELD,
    {
        **{method: ("Field()", _SOLVE("odeint", method)) for method in ("rk4", "dopri5", "bosh3", "implicit_adams")},
        "adjoint": ("Field()", _SOLVE("odeint_adjoint", "dopri5")),
        "event": (
            "Field()",
            "odeint_event(model, torch.randn(3), torch.tensor(0.0), event_fn=lambda t, y: t + y.sum().tanh() / 4 - 1)",
        ),
    },
)

_SIMILARITY = "model[1](model[0](picture := torch.rand(2, 3, {0}, {0})).sigmoid(), picture)".format
SIMILARITY = (
    "from pytorch_msssim import MS_SSIM, SSIM",
    {
        "ssim": ("torch.nn.Sequential(torch.nn.Conv2d(3, 3, 1), SSIM(1.0, size_average=False))", _SIMILARITY(16)),
        "ms_ssim": ("torch.nn.Sequential(torch.nn.Conv2d(3, 3, 1), MS_SSIM(1.0, win_size=3))", _SIMILARITY(41)),
    },
)

EFFICIENTNET = (
    "from efficientnet_pytorch import EfficientNet",
    {
        "b0": (
            "EfficientNet.from_name('efficientnet-b0', num_classes=10, image_size=64, width_coefficient=0.25)",
            "model(torch.randn(4, 3, 64, 64))",
        ),
    },
)

_NET = "torch.nn.Sequential(torch.nn.Linear(3, 8), torch.nn.BatchNorm1d(8), torch.nn.Tanh())"
AVERAGES = (
    "from ema_pytorch import EMA",
    {
        "ema": (
            f"EMA({_NET}, beta=0.9, update_after_step=0, update_every=1)",
            "model.update(), model.online_model(points := torch.randn(8, 3)), model(points)",
        ),
    },
)

_TRANSFORMERS = """
import tempfile

import transformers as T

small = dict(vocab_size=30, hidden_size=16, num_hidden_layers=2, num_attention_heads=2)
wide = dict(small, intermediate_size=32)
grouped = dict(wide, num_key_value_heads=1, head_dim=8)
mask = (torch.arange(8) < torch.tensor([[8], [5]])).long()


def reloaded(model):
    with tempfile.TemporaryDirectory() as folder:
        model.save_pretrained(folder)
        return type(model).from_pretrained(folder, use_kernels=False).train()


def predicting():
    tokens = torch.randint(3, 30, (2, 8))
    output = model(input_ids=tokens, attention_mask=mask, labels=tokens)
    if model.training or not model.can_generate():
        return output.loss, output.logits
    options = dict(max_new_tokens=4, pad_token_id=0)
    return model.generate(tokens, num_beams=2, **options), model.generate(tokens, do_sample=True, top_p=0.9, **options)
"""
TRANSFORMERS = (
    _TRANSFORMERS,
    {
        "bert": ("T.BertForMaskedLM(T.BertConfig(**small, intermediate_size=32))", "predicting()"),
        "gpt2": (
            "T.GPT2LMHeadModel(T.GPT2Config(**small, n_positions=16, bos_token_id=1, eos_token_id=2))",
            "predicting()",
        ),
        "llama": (
            "T.LlamaForCausalLM(T.LlamaConfig(**small, intermediate_size=32, num_key_value_heads=1))",
            "predicting()",
        ),
        "reloaded": (
            "reloaded(T.LlamaForCausalLM(T.LlamaConfig(**grouped, tie_word_embeddings=True)))",
            "predicting()",
        ),
        "gemma2": ("T.Gemma2ForCausalLM(T.Gemma2Config(**grouped, sliding_window=4))", "predicting()"),
        "mixtral": ("T.MixtralForCausalLM(T.MixtralConfig(**grouped, num_local_experts=4))", "predicting()"),
        "mamba": ("T.MambaForCausalLM(T.MambaConfig(**small, state_size=4))", "predicting()"),
        "deberta": ("T.DebertaV2ForMaskedLM(T.DebertaV2Config(**wide, relative_attention=True))", "predicting()"),
        "swin": (
            "T.SwinModel(T.SwinConfig(image_size=32, embed_dim=8, depths=[2, 2], num_heads=[2, 2], window_size=2))",
            "model(torch.randn(2, 3, 32, 32)).to_tuple()",
        ),
        "wav2vec2": (
            """T.Wav2Vec2ForCTC(T.Wav2Vec2Config(
            **wide, conv_dim=(8, 8), conv_stride=(4, 4), conv_kernel=(8, 8), num_conv_pos_embedding_groups=2))""",
            "model(torch.randn(2, 600), labels=torch.randint(1, 30, (2, 5))).to_tuple()",
        ),
        "t5": (
            "T.T5ForConditionalGeneration(T.T5Config(**small, num_layers=2, d_ff=32, decoder_start_token_id=0))",
            "predicting()",
        ),
    },
)
