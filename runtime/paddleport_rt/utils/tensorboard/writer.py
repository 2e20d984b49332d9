"""`SummaryWriter`."""

from __future__ import annotations

import os
import socket
import time
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.event_file_writer import EventFileWriter

from ..._core.errors import refuse
from . import _summaries

__all__ = ["SummaryWriter"]

Step = Any
Time = float | None
_NOT_COVERED = """
    add_audio add_custom_scalars add_embedding add_graph add_histogram_raw add_image_with_boxes add_mesh add_onnx_graph
    add_pr_curve_raw add_tensor add_video
"""


class SummaryWriter:
    def __init__(
        self,
        log_dir: Any = None,
        comment: str = "",
        purge_step: int | None = None,
        max_queue: int = 10,
        flush_secs: int = 120,
        filename_suffix: str = "",
    ) -> None:
        self.log_dir = log_dir or os.path.join(
            "runs", f"{time.strftime('%b%d_%H-%M-%S')}_{socket.gethostname()}{comment}"
        )
        self.max_queue, self.flush_secs, self.filename_suffix = max_queue, flush_secs, filename_suffix
        self._files: dict[str, Any] = {}
        own = self._file("")
        if purge_step is not None:
            for fields in ({"file_version": "brain.Event:2"}, {"session_log": SessionLog(status=SessionLog.START)}):
                own.add_event(Event(step=purge_step, wall_time=time.time(), **fields))

    def _file(self, run: str) -> Any:
        if run not in self._files:
            folder = os.path.join(self.log_dir, run)
            self._files[run] = EventFileWriter(folder, self.max_queue, self.flush_secs, self.filename_suffix)
        return self._files[run]

    def _write(self, summary: Any, step: Step, walltime: Time, run: str = "") -> None:
        when = time.time() if walltime is None else walltime
        self._file(run).add_event(Event(summary=summary, step=None if step is None else int(step), wall_time=when))

    def get_logdir(self) -> Any:
        return self.log_dir

    def add_scalar(
        self,
        tag: str,
        scalar_value: Any,
        global_step: Step = None,
        walltime: Time = None,
        new_style: bool = False,
        double_precision: bool = False,
    ) -> None:
        self._write(_summaries.scalar(tag, scalar_value, new_style, double_precision), global_step, walltime)

    def add_scalars(
        self, main_tag: str, tag_scalar_dict: dict[str, Any], global_step: Step = None, walltime: Time = None
    ) -> None:
        for tag, value in tag_scalar_dict.items():
            self._write(
                _summaries.scalar(main_tag, value), global_step, walltime, f"{main_tag.replace('/', '_')}_{tag}"
            )

    def add_histogram(
        self,
        tag: str,
        values: Any,
        global_step: Step = None,
        bins: Any = "tensorflow",
        walltime: Time = None,
        max_bins: int | None = None,
    ) -> None:
        self._write(_summaries.histogram(tag, values, bins, max_bins), global_step, walltime)

    def add_image(
        self, tag: str, img_tensor: Any, global_step: Step = None, walltime: Time = None, dataformats: str = "CHW"
    ) -> None:
        self._write(_summaries.image(tag, img_tensor, dataformats), global_step, walltime)

    def add_images(
        self, tag: str, img_tensor: Any, global_step: Step = None, walltime: Time = None, dataformats: str = "NCHW"
    ) -> None:
        self.add_image(tag, img_tensor, global_step, walltime, dataformats)

    def add_figure(
        self, tag: str, figure: Any, global_step: Step = None, close: bool = True, walltime: Time = None
    ) -> None:
        from matplotlib import pyplot
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        drawn = []
        for each in figure if isinstance(figure, list) else [figure]:
            (canvas := FigureCanvasAgg(each)).draw()
            drawn.append(np.asarray(canvas.buffer_rgba())[..., :3])
            if close:
                pyplot.close(each)
        self.add_image(tag, np.stack(drawn), global_step, walltime, "NHWC")

    def add_text(self, tag: str, text_string: str, global_step: Step = None, walltime: Time = None) -> None:
        self._write(_summaries.text(tag, text_string), global_step, walltime)

    def add_pr_curve(
        self,
        tag: str,
        labels: Any,
        predictions: Any,
        global_step: Step = None,
        num_thresholds: int = 127,
        weights: Any = None,
        walltime: Time = None,
    ) -> None:
        self._write(_summaries.pr_curve(tag, labels, predictions, num_thresholds, weights), global_step, walltime)

    def add_hparams(
        self,
        hparam_dict: dict[str, Any],
        metric_dict: dict[str, Any],
        hparam_domain_discrete: dict[str, list[Any]] | None = None,
        run_name: str | None = None,
        global_step: Step = None,
    ) -> None:
        summaries = _summaries.hparams(hparam_dict, metric_dict, hparam_domain_discrete or {})
        summaries += [_summaries.scalar(name, value) for name, value in metric_dict.items()]
        run = run_name or str(time.time())
        for summary in summaries:
            self._write(summary, global_step, None, run)
        self._files.pop(run).close()

    def flush(self) -> None:
        for file in self._files.values():
            file.flush()

    def close(self) -> None:
        while self._files:
            self._files.popitem()[1].close()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _not_covered(name: str) -> Callable[..., NoReturn]:
    why = "this kind of summary is not written here; remove the call, which changes no result"
    return lambda *args, **kwargs: refuse(f"SummaryWriter.{name}", why)


for _name in _NOT_COVERED.split():
    setattr(SummaryWriter, _name, _not_covered(_name))
