"""Third-party projects the size of a research repository, each with a training script in programs/.

A project's source folder is a copy of its packages with the script beside them. Every script takes --batch-size,
--length and --seed, and runs at its default length and at twice that. Some write files into the working folder.
"""

from typing import NamedTuple

GYMNASIUM = "gymnasium==1.4.0", "cloudpickle==3.1.2", "farama-notifications==0.0.6"
GYM = "gym==0.23.1", "gym-notices==0.0.8", "cloudpickle==3.1.2", "dotmap==1.3.30", "six==1.16.0"
GITPYTHON = "gitpython==3.2.1", "gitdb==4.0.12", "smmap==5.0.3"
MATPLOTLIB = "matplotlib==3.11.2", "contourpy==1.3.3", "cycler==0.12.1", "fonttools==4.69.1", "kiwisolver==1.5.1"
MATPLOTLIB += "pyparsing==3.3.4", "python-dateutil==4.0.0"
TQDM = ("tqdm==4.70.2",)


class Project(NamedTuple):
    requirement: str
    # The top-level folders or .py files of the installed folder that make up the project.
    packages: tuple[str, ...]
    field: str
    # What it imports that the test environment lacks.
    needs: tuple[str, ...] = ()


# By the stem of the script.
PROJECTS: dict[str, Project] = {
    "train_unet": Project("unet==0.8.1", ("unet",), "vision"),
    "train_swin": Project("swin-transformer-pytorch==0.4.1", ("swin_transformer_pytorch",), "vision"),
    "train_dropblock": Project("dropblock==0.3.0", ("dropblock",), "vision"),
    "train_keypoints": Project("dsntnn==0.5.3", ("dsntnn",), "vision"),
    "train_frequency_vae": Project("focal-frequency-loss==0.3.0", ("focal_frequency_loss",), "vision"),
    "train_tagger": Project("pytorch-crf==0.7.2", ("torchcrf",), "language"),
    "train_bert": Project("bert-pytorch==0.0.1a4", ("bert_pytorch",), "language", TQDM),
    "train_mamba": Project("mambapy==1.2.0", ("mambapy",), "language"),
    "train_sparse_seq2seq": Project("entmax==1.3", ("entmax",), "language"),
    "train_feedback": Project("feedback-transformer-pytorch==0.0.11", ("feedback_transformer_pytorch",), "language"),
    "train_conformer": Project("conformer==0.3.2", ("conformer",), "audio"),
    "train_amplifier": Project("auraloss==0.4.0", ("auraloss",), "audio"),
    "train_wavenet": Project("wavenet-vocoder==0.1.1", ("wavenet_vocoder",), "audio"),
    "train_denoiser": Project("julius==0.2.8", ("julius",), "audio"),
    "train_recurrent_ppo": Project("torch-ac==1.4.0", ("torch_ac",), "reinforcement", GYMNASIUM),
    "train_point_mass": Project("rsl-rl-lib==2.2.4", ("rsl_rl",), "reinforcement", GITPYTHON),
    "train_td3": Project("rl-replicas==0.0.7", ("rl_replicas",), "reinforcement", GYMNASIUM),
    "train_imitation": Project("mpc==0.0.6", ("mpc",), "reinforcement"),
    "train_egnn": Project("egnn-pytorch==0.2.8", ("egnn_pytorch",), "scientific"),
    "train_poisson": Project("siren-torch==1.1", ("siren",), "scientific"),
    "train_bayesian": Project("torchbnn==1.2", ("torchbnn",), "scientific"),
    "train_orthogonal": Project("geotorch==0.4.0", ("geotorch",), "scientific"),
    "train_rotations": Project("roma==1.8.0", ("roma",), "scientific"),
    "train_tcn": Project("pytorch-tcn==1.2.3", ("pytorch_tcn",), "time series"),
    "train_ft_transformer": Project("rtdl-revisiting-models==0.0.2", ("rtdl_revisiting_models.py",), "tabular"),
    "train_clicks": Project("torchfm==0.7.0", ("torchfm",), "tabular"),
    "train_graph_attention": Project("fast-gat==0.2.0", ("fast_gat",), "graphs"),
}

# These were held out once. The rules have been extended since, with their results in view.
SEEN: dict[str, Project] = {
    "seen_mobileone": Project("mobileone-pytorch==0.1.0", ("mobileone_pytorch",), "vision"),
    "seen_retnet": Project("yet-another-retnet==0.5.1", ("yet_another_retnet",), "language"),
    "seen_filterbanks": Project("asteroid-filterbanks==0.4.0", ("asteroid_filterbanks",), "audio"),
    "seen_corridor": Project("rlprop==0.0.4", ("prop",), "reinforcement", ("tensorboardx==2.6.5",)),
    "seen_factorization": Project("torchnmf==0.3.5", ("torchnmf",), "scientific", TQDM),
}

# Only for measuring: a converter that was tuned on these says nothing about projects it has not seen.
HELD_OUT: dict[str, Project] = {
    "held_out_1": Project("efficientnet-pytorch==0.7.1", ("efficientnet_pytorch",), "vision"),
    "held_out_2": Project("linformer==0.2.3", ("linformer",), "language"),
    "held_out_3": Project("snac==1.2.1", ("snac",), "audio"),
    "held_out_4": Project("cherry-rl==0.2.0", ("cherry",), "reinforcement", GYM),
    "held_out_5": Project("nflows==0.14", ("nflows",), "scientific", MATPLOTLIB),
}
SETS = {"main": PROJECTS, "seen": SEEN, "held-out": HELD_OUT}
