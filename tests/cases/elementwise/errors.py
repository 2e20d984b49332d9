import torch

x, integers, nothing = torch.ones(3), torch.tensor([1, 0, 2]), torch.zeros(0, 2)
calls = [
    lambda: torch.add(x, torch.ones(2)),
    lambda: torch.add(integers, integers, alpha=0.5),
    lambda: torch.sub(x > 0, x > 0),
    lambda: torch.floor_divide(integers, integers),
    lambda: torch.fmod(integers, 0),
    lambda: torch.pow(integers, -1),
    lambda: torch.mean(integers),
    lambda: torch.max(nothing),
    lambda: torch.argmax(nothing),
    lambda: torch.amax(nothing, 0),
    lambda: torch.sum(x, 1),
    lambda: torch.where(x, x, x),
    lambda: torch.allclose(x, integers),
    lambda: integers.div_(2),
]
result = []
for call in calls:
    try:
        call()
        result.append("accepted")
    except (RuntimeError, IndexError) as error:
        result.append(isinstance(error, IndexError))
