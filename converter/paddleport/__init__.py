"""Convert PyTorch source code to PaddlePaddle."""
