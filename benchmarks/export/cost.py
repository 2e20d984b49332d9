"""What torch's answers for NaN, kinks and indices cost a saved model: `python -m benchmarks.export.cost [MODEL...]`."""

import sys
import tempfile
import time

import paddle
import paddle.inference

import paddleport_rt as rt
from paddleport_rt.vision import models

ROUNDS = 15


def engines(path):
    config = paddle.inference.Config(f"{path}.json", f"{path}.pdiparams")
    config.disable_glog_info()
    predictor = paddle.inference.create_predictor(config)
    return {"paddle.jit.load": paddle.jit.load(path), "Paddle Inference": lambda images: predictor.run([images])}


def milliseconds(run, images):
    start = time.process_time()
    with paddle.no_grad():
        run(images)
    return (time.process_time() - start) * 1000


def main(names):
    images, spec = rt.randn(1, 3, 224, 224), paddle.static.InputSpec([None, 3, 224, 224])
    for name in names:
        model = getattr(models, name)().eval()
        with tempfile.TemporaryDirectory() as folder:
            paddle.jit.save(model, f"{folder}/exact", [spec])
            paddle.jit.save(model, f"{folder}/plain", [spec], plain_kernels=True)
            exact, plain = engines(f"{folder}/exact"), engines(f"{folder}/plain")
        for engine in exact:
            rounds = [[milliseconds(each[engine], images) for each in (exact, plain)] for _ in range(ROUNDS)]
            slow, quick = map(min, zip(*rounds))
            print(f"{name}, {engine}: {slow:.1f} ms; with plain_kernels {quick:.1f} ms ({slow / quick:.2f} times)")


if __name__ == "__main__":
    main(sys.argv[1:] or ["resnet18", "resnet50", "mobilenet_v2"])
