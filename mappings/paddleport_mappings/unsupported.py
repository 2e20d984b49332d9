"""Why the runtime lacks a name, and what to do. A row covers all the names under it that the runtime lacks."""

from .rows import Marked, each

DEFAULT = Marked("it has no counterpart here; rewrite this use in Paddle")

ROWS: dict[str, Marked] = {
    **each(
        "torch._C torch._ops torch.ops torch.classes torch._library torch.library torch._custom_ops",
        Marked("it reaches into torch's C++ core; call the public operation, or write a Paddle custom operator"),
    ),
    **each(
        "torch._dynamo torch._inductor torch._functorch torch.compiler",
        Marked("it steers torch's compiler; remove it, or compile with paddle.jit.to_static"),
    ),
    **each(
        "torch.fx torch.export torch._export torch.jit torch.package",
        Marked("it works on torch's own graph format; capture the model with paddle.jit.to_static and paddle.jit.save"),
    ),
    "torch.onnx": Marked("it works on torch's own graph; only torch.onnx.export has a counterpart here"),
    **each(
        "torch.ao torch.quantization torch.nn.quantized torch.nn.intrinsic torch.nn.qat torch.qint8 torch.quint8 "
        "torch.qint32 torch.quantize_per_tensor torch.quantize_per_channel",
        Marked("Paddle has no quantized tensors; quantize the converted model with paddle.quantization"),
    ),
    **each(
        "torch.distributed.fsdp torch.distributed.tensor torch.distributed._tensor torch.distributed.device_mesh "
        "torch.distributed.pipelining torch.distributed.checkpoint torch.distributed.rpc",
        Marked("Paddle shards models in another way; port this to paddle.distributed by hand"),
    ),
    **each("torch.profiler torch.autograd.profiler", Marked("it profiles torch's kernels; use paddle.profiler")),
    "torch.utils.cpp_extension": Marked("it builds against torch; port the extension to paddle.utils.cpp_extension"),
    "torch.utils.tensorboard": Marked("only its SummaryWriter has a counterpart here; use the tensorboard package"),
    **each(
        "torchvision.models.video torchvision.models.optical_flow torchvision.models.quantization",
        Marked("this kind of model is not supplied; copy it into the project and convert it"),
    ),
    "torchvision.models.feature_extraction": Marked("it traces with torch.fx; use forward hooks"),
    "torch.hub": Marked("it fetches and runs torch code; copy that code into the project and convert it"),
    "torch.nested": Marked("Paddle has no nested tensors; pad the batch and pass a mask"),
}
