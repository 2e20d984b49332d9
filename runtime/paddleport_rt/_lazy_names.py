"""Top-level torch names that live in a module which loads on first use."""

LAZY_NAMES: dict[str, str] = {
    # Keep one name to a line.
    "enable_grad": ".autograd.grad_mode",
    "inference_mode": ".autograd.grad_mode",
    "is_grad_enabled": ".autograd.grad_mode",
    "is_inference_mode_enabled": ".autograd.grad_mode",
    "no_grad": ".autograd.grad_mode",
    "set_grad_enabled": ".autograd.grad_mode",
    "is_anomaly_check_nan_enabled": ".autograd.anomaly_mode",
    "is_anomaly_enabled": ".autograd.anomaly_mode",
    "set_anomaly_enabled": ".autograd.anomaly_mode",
    "pca_lowrank": ".linalg._lowrank",
    "svd_lowrank": ".linalg._lowrank",
}
