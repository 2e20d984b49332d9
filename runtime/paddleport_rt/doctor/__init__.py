"""A seeded check of the runtime on this machine's accelerator, against its CPU: `python -m paddleport_rt.doctor`."""
