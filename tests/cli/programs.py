ROLL = "import torch\n\nprint(torch.roll(torch.arange(3), 1).tolist())\n"
UNSUPPORTED = "import torch\n\n\ndef graph():\n    return torch.fx.symbolic_trace(None)\n"
LONG = "import torch\n\nfirst = torch.roll(x, 1)\n" + "".join(f"line{n} = {n}\n" for n in range(9)) + "last = 1\n"
