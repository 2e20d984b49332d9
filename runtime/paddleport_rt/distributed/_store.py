"""The key-value store through which processes find each other.

Paddle's own server listens on every interface whatever address it is given. This one speaks the same protocol, so
that Paddle's process groups can use it, and stays on loopback when that is the address.
"""

from __future__ import annotations

import contextlib
import socket
import struct
import threading
import time
from collections.abc import Sequence
from datetime import timedelta
from io import BufferedIOBase

from ._errors import DistNetworkError, DistStoreError

_ADD, _GET, _CHECK, _SET, _WAIT = range(5)
_STOP_WAIT, _READY, _NOT_READY = range(1, 4)


def is_loopback(host: str) -> bool:
    """Without DNS: a machine's own name often resolves to loopback, yet other machines must reach it."""
    return host == "localhost" or host.startswith("127.")


def _read(stream: BufferedIOBase, size: int) -> bytes:
    if len(data := stream.read(size)) < size:
        raise DistNetworkError("the process that holds the store has ended")
    return data


def _read_number(stream: BufferedIOBase, form: str = "q") -> int:
    return int(struct.unpack(form, _read(stream, struct.calcsize(form)))[0])


def _read_sized(stream: BufferedIOBase) -> bytes:
    return _read(stream, _read_number(stream))


def _sized(data: bytes) -> bytes:
    return struct.pack("q", len(data)) + data


class Server:
    def __init__(self, host: str, port: int) -> None:
        self.values: dict[bytes, bytes] = {}
        self.changed = threading.Condition()
        try:
            self._listener = socket.create_server((host if is_loopback(host) else "", port), backlog=socket.SOMAXCONN)
        except OSError as error:
            raise DistNetworkError(f"cannot listen on {host}:{port}: {error}") from None
        self.port: int = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        """Free the port. Those who are connected are still answered."""
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with contextlib.suppress(OSError, DistNetworkError, ValueError), client, client.makefile("rb") as stream:
            while True:
                client.sendall(self._answer(_read_number(stream, "i"), _read_sized(stream), stream))

    def _answer(self, command: int, key: bytes, stream: BufferedIOBase) -> bytes:
        value = _read_sized(stream) if command == _SET else b""
        amount = _read_number(stream) if command == _ADD else 0
        with self.changed:
            if command == _CHECK:
                return struct.pack("i", _READY if key in self.values else _NOT_READY)
            if command in (_GET, _WAIT):
                self.changed.wait_for(lambda: key in self.values)
                return _sized(self.values[key]) if command == _GET else struct.pack("i", _STOP_WAIT)
            if command == _ADD:
                amount += int(self.values.get(key, 0))
                value = b"%d" % amount
            elif command != _SET:
                raise ValueError("not a client of this store")
            self.values[key] = value
            self.changed.notify_all()
            return struct.pack("q", amount) if command == _ADD else b""


class TCPStore:
    def __init__(
        self,
        host_name: str,
        port: int,
        world_size: int | None = None,
        is_master: bool = False,
        timeout: timedelta = timedelta(seconds=300),
        wait_for_workers: bool = True,
        multi_tenant: bool = False,
        *,
        use_libuv: bool = True,
    ) -> None:
        self._server = Server(host_name, port) if is_master else None
        self.host, self.port, self.timeout = host_name, self._server.port if self._server else port, timeout
        self._connect()
        if world_size is not None and world_size > 0:
            if self.add("paddleport/joined", 1) == world_size:
                self.set("paddleport/complete", "")
            if is_master and wait_for_workers:
                self.get("paddleport/complete")

    def _connect(self) -> None:
        deadline = time.monotonic() + self.timeout.total_seconds()
        while True:
            try:
                self._socket = socket.create_connection((self.host, self.port), self.timeout.total_seconds())
                break
            except OSError as error:
                if time.monotonic() > deadline:
                    raise DistNetworkError(f"timed out connecting to {self.host}:{self.port}: {error}") from None
                time.sleep(0.05)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._stream = self._socket.makefile("rb")

    def _close(self) -> None:
        self._stream.close()
        self._socket.close()
        if self._server:
            self._server.close()

    def _ask(self, command: int, key: str, rest: bytes = b"") -> BufferedIOBase:
        self._socket.sendall(struct.pack("i", command) + _sized(key.encode()) + rest)
        return self._stream

    def _post(self, key: str, value: bytes) -> None:
        self._ask(_SET, key, _sized(value))

    def set(self, key: str, value: str | bytes) -> None:
        self._post(key, value.encode() if isinstance(value, str) else value)
        self.check([key])  # the answer shows that the value has arrived

    def add(self, key: str, amount: int) -> int:
        return _read_number(self._ask(_ADD, key, struct.pack("q", amount)))

    def check(self, keys: Sequence[str]) -> bool:
        return all(_read_number(self._ask(_CHECK, key), "i") == _READY for key in keys)

    def get(self, key: str) -> bytes:
        return self._get(key, self.timeout)

    def wait(self, keys: Sequence[str], timeout: timedelta | None = None) -> None:
        for key in keys:
            self._get(key, timeout or self.timeout)

    def set_timeout(self, timeout: timedelta) -> None:
        self.timeout = timeout

    def _get(self, key: str, timeout: timedelta) -> bytes:
        self._socket.settimeout(timeout.total_seconds())
        try:
            return _read_sized(self._ask(_GET, key))
        except TimeoutError:
            self._connect()  # a late answer would be taken for the next one
            raise DistStoreError(f"wait timeout after {timeout}: no process has set {key!r}") from None
        finally:
            self._socket.settimeout(self.timeout.total_seconds())
