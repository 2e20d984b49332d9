"""Events kept across the profiler's cycles, and compressed traces."""
import gzip
import tempfile
from pathlib import Path

from torch.profiler import profile, record_function, schedule, tensorboard_trace_handler

result = []
for keep in (False, True):
    with tempfile.TemporaryDirectory() as folder:
        cycles, handler = schedule(wait=0, warmup=1, active=1, repeat=2), tensorboard_trace_handler(folder, use_gzip=True)
        with profile(schedule=cycles, on_trace_ready=handler, acc_events=keep) as profiler:
            for _ in range(4):
                with record_function("block"):
                    pass
                profiler.step()
        result.append([b"block" in gzip.decompress(path.read_bytes()) for path in Path(folder).glob("*.gz")])
    result.append([event.count for event in profiler.key_averages() if event.key == "block"])
