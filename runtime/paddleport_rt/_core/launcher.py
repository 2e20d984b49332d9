"""The variables that torchrun sets, for a process that `paddle.distributed.launch` has started."""

from __future__ import annotations

import os

_FROM_PADDLE = {
    "RANK": "PADDLE_GLOBAL_RANK",
    "LOCAL_RANK": "PADDLE_LOCAL_RANK",
    "WORLD_SIZE": "PADDLE_GLOBAL_SIZE",
    "LOCAL_WORLD_SIZE": "PADDLE_LOCAL_SIZE",
}


def set_torchrun_variables() -> None:
    env = os.environ
    if "PADDLEPORT_LAUNCHED" in env or not all(name in env for name in _FROM_PADDLE.values()):
        return
    host, _, port = (env.get("PADDLE_MASTER") or env["PADDLE_TRAINER_ENDPOINTS"].split(",")[0]).rpartition(":")
    env.update({name: env[source] for name, source in _FROM_PADDLE.items()})
    env["GROUP_RANK"] = str(int(env["RANK"]) // int(env["LOCAL_WORLD_SIZE"]))
    env["MASTER_ADDR"] = "127.0.0.1" if env["WORLD_SIZE"] == env["LOCAL_WORLD_SIZE"] else host
    env["MASTER_PORT"] = port
    env["PADDLEPORT_LAUNCHED"] = "1"  # its own children keep whatever it sets for them
