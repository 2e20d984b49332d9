"""A program finds its own labels among a profile's events, in any of the usual ways."""

import torch
from torch.profiler import profile, record_function

with profile() as profiler:
    for _ in range(2):
        with record_function("my step"):
            torch.ones(2, 2) @ torch.ones(2, 2)
events = profiler.key_averages()
result = [
    [each.count for each in events if each.key == "my step"],
    {each.key: each for each in events}["my step"].count,
    [each.name for each in profiler.events() if each.name.startswith("my ")],
    [each.key for each in events if "my st" in each.key.lower()],
    "never entered" in [each.key for each in events],
    max(events, key=lambda each: each.cpu_time_total).key,
    "my step" in events.table(sort_by="cpu_time_total"),
]
