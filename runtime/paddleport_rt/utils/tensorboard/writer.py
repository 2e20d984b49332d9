"""`SummaryWriter`."""

from __future__ import annotations

import os
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import quote

import numpy as np
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.plugins.projector.projector_config_pb2 import ProjectorConfig
from tensorboard.summary.writer.event_file_writer import EventFileWriter

from ..._core.errors import refuse
from . import _media, _summaries

__all__ = ["SummaryWriter"]

Step = Any
Time = float | None
_NOT_COVERED = "add_graph add_onnx_graph"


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
        self._projector = ProjectorConfig()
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

    def add_histogram_raw(
        self,
        tag: str,
        min: float,
        max: float,
        num: int,
        sum: float,
        sum_squares: float,
        bucket_limits: Any,
        bucket_counts: Any,
        global_step: Step = None,
        walltime: Time = None,
    ) -> None:
        if len(bucket_limits) != len(bucket_counts):
            raise ValueError("bucket_limits and bucket_counts must have the same length")
        moments = {"min": min, "max": max, "num": num, "sum": sum, "sum_squares": sum_squares}
        self._write(_summaries.raw_histogram(tag, moments, bucket_limits, bucket_counts), global_step, walltime)

    def add_pr_curve_raw(
        self,
        tag: str,
        true_positive_counts: Any,
        false_positive_counts: Any,
        true_negative_counts: Any,
        false_negative_counts: Any,
        precision: Any,
        recall: Any,
        global_step: Step = None,
        num_thresholds: int = 127,
        weights: Any = None,
        walltime: Time = None,
    ) -> None:
        """The counts are weighted already, so `weights` has no effect, as in torch."""
        counts = true_positive_counts, false_positive_counts, true_negative_counts, false_negative_counts
        self._write(_summaries.raw_pr_curve(tag, [*counts, precision, recall], num_thresholds), global_step, walltime)

    def add_tensor(self, tag: str, tensor: Any, global_step: Step = None, walltime: Time = None) -> None:
        self._write(_summaries.tensor(tag, tensor), global_step, walltime)

    def add_custom_scalars(self, layout: dict[str, dict[str, Any]]) -> None:
        self._write(_summaries.charts(layout), None, None)

    def add_audio(
        self, tag: str, snd_tensor: Any, global_step: Step = None, sample_rate: int = 44100, walltime: Time = None
    ) -> None:
        self._write(_media.audio(tag, snd_tensor, sample_rate), global_step, walltime)

    def add_video(
        self, tag: str, vid_tensor: Any, global_step: Step = None, fps: float = 4, walltime: Time = None
    ) -> None:
        self._write(_media.video(tag, vid_tensor, fps), global_step, walltime)

    def add_image_with_boxes(
        self,
        tag: str,
        img_tensor: Any,
        box_tensor: Any,
        global_step: Step = None,
        walltime: Time = None,
        rescale: float = 1,
        dataformats: str = "CHW",
        labels: Any = None,
    ) -> None:
        picture = _media.with_boxes(_summaries.pixels(img_tensor, dataformats), box_tensor, labels, rescale)
        self.add_image(tag, picture, global_step, walltime, "HWC")

    def add_mesh(
        self,
        tag: str,
        vertices: Any,
        colors: Any = None,
        faces: Any = None,
        config_dict: Any = None,
        global_step: Step = None,
        walltime: Time = None,
    ) -> None:
        self._write(_media.mesh(tag, vertices, faces, colors, config_dict), global_step, walltime)

    def add_embedding(
        self,
        mat: Any,
        metadata: Any = None,
        label_img: Any = None,
        global_step: Step = None,
        tag: str = "default",
        metadata_header: Any = None,
    ) -> None:
        step, entry = f"{global_step or 0:05}", self._projector.embeddings.add()
        entry.tensor_name, folder = f"{tag}:{step}", f"{step}/{quote(tag, safe=' ')}"
        _media.write_embedding(entry, Path(self.log_dir), folder, mat, metadata, metadata_header, label_img)
        Path(self.log_dir, "projector_config.pbtxt").write_text(str(self._projector), "utf-8")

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
    why = "it draws torch's own graph; remove the call, which changes no result"
    return lambda *args, **kwargs: refuse(f"SummaryWriter.{name}", why)


for _name in _NOT_COVERED.split():
    setattr(SummaryWriter, _name, _not_covered(_name))
