"""The host's end of the protocol that both runners speak with the supervisor (ports/supervisor).

A request is a count of words and then each word with its size, all sizes 32 bits, with the bytes
0x10 and 0x1b escaped. A reply is a run of frames: a kind, a size and a body. Only `play` and `get`
are answered, so a case costs one round trip.
"""

import contextlib
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from ticdiff.errors import SetupError

_SIZE = struct.Struct("<I")
_FRAME = struct.Struct("<cI")
_ENDING = struct.Struct("<4i")
_END, _ERROR = b"E", b"!"
_FIRST_TABLE = ord("P")
_LARGEST_NUMBER = 2**31 - 1

GRACE_SECONDS = 60.0
"""How long the supervisor itself may be silent, beyond the time that it gives a port."""


class Connection(Protocol):
    """A byte stream to a running supervisor."""

    def send(self, data: bytes) -> None:
        """Send all of `data`, or raise OSError."""

    def receive(self, timeout: float) -> bytes:
        """Some bytes, or none at the end of the stream. Raises TimeoutError."""

    def close(self) -> None:
        """End the supervisor and everything that it started."""


class SupervisorLostError(SetupError):
    """The supervisor died or fell silent."""


class Exit(NamedTuple):
    """How one `play` ended."""

    finished: bool
    """Whether the probe saw the last tic."""
    timed_out: bool
    still_serving: bool
    """Whether the process is a fork server that can play another case."""
    status: int
    """The exit status, or minus the signal's number."""
    stderr: str
    """The end of what the port wrote there."""

    def describe_status(self) -> str:
        if self.status >= 0:
            return f"exited with status {self.status}"
        names = {4: "SIGILL", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 9: "SIGKILL", 11: "SIGSEGV"}
        return f"was killed by {names.get(-self.status, f'signal {-self.status}')}"


TableSink = Callable[[int, bytearray], None]
"""Takes whole packed rows of a table: 0 for players, 1 for things, 2 for sectors."""


class Supervisor:
    """Files and processes in one supervisor's scratch folder. Paths are relative to that folder."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._outgoing: list[bytes] = []
        self._incoming = bytearray()

    def close(self) -> None:
        self._connection.close()

    def make_folder(self, path: str) -> None:
        self._request("mkdir", path)

    def put(self, path: str, data: bytes, length: int = 0) -> None:
        """Overwrite a file in place, padding it with zeros to `length`."""
        self._request("put", path, data, max(length, len(data)))

    def link(self, path: str, target: str) -> None:
        self._request("link", path, target)

    def remove(self, path: str) -> None:
        self._request("remove", path)

    def get(self, path: str) -> bytes | None:
        """A file's bytes, if it exists."""
        self._request("get", path)
        _, body = self._frame(GRACE_SECONDS)
        return bytes(body[1:]) if body[0] else None

    def take(self, path: str) -> bytes | None:
        """The same, and the file is then removed."""
        data = self.get(path)
        self.remove(path)
        return data

    def start(
        self, slot: int, folder: str, command: Sequence[str], environment: Mapping[str, str]
    ) -> None:
        """Start a process in `folder`, which is also its home. `play` must follow."""
        variables = (f"{name}={value}" for name, value in environment.items())
        self._request("start", slot, folder, *variables, "", *command)

    def stop(self, slot: int) -> None:
        self._request("stop", slot)

    def play(
        self,
        slot: int,
        patience: float,
        tics: int = 0,
        detail: range = range(0),
        sink: TableSink | None = None,
        masks: Sequence[int] = (),
    ) -> Exit:
        """Let a process play. It is killed once it has gone `patience` seconds without a tic."""
        numbers = (tics, detail.start, detail.stop, round(patience * 1000))
        packed = struct.pack(f"<{len(masks)}I", *masks)
        self._request("play", slot, *(min(number, _LARGEST_NUMBER) for number in numbers), packed)
        while True:
            kind, body = self._frame(patience + GRACE_SECONDS)
            if kind == _END:
                break
            if sink:
                sink(kind[0] - _FIRST_TABLE, body)
        finished, timed_out, serving, wait_status = _ENDING.unpack_from(body)
        status = -(wait_status & 0x7F) or wait_status >> 8
        stderr = body[_ENDING.size :].decode("utf-8", "replace")
        return Exit(bool(finished), bool(timed_out), bool(serving), status, stderr)

    def _request(self, *words: str | int | bytes) -> None:
        self._outgoing.append(_SIZE.pack(len(words)))
        for word in words:
            data = word if isinstance(word, bytes) else str(word).encode("utf-8", "surrogateescape")
            self._outgoing += (_SIZE.pack(len(data)), data)

    def _flush(self) -> None:
        data = b"".join(self._outgoing)
        self._outgoing.clear()
        # If the supervisor has gone, the read that follows gets its last words.
        with contextlib.suppress(OSError):
            # Podman takes 0x10 0x11 on standard input for "detach".
            self._connection.send(data.replace(b"\x1b", b"\x1b\x3b").replace(b"\x10", b"\x1b\x30"))

    def _frame(self, timeout: float) -> tuple[bytes, bytearray]:
        if self._outgoing:
            self._flush()
        kind, size = _FRAME.unpack(self._take(_FRAME.size, timeout))
        body = self._take(size, timeout)
        if kind == _ERROR:
            raise SetupError(f"the ports' supervisor {body.decode('utf-8', 'replace')}")
        return kind, body

    def _take(self, size: int, timeout: float) -> bytearray:
        while len(self._incoming) < size:
            try:
                received = self._connection.receive(timeout)
            except TimeoutError:
                raise SupervisorLostError(f"the runner was silent for {timeout:.0f} s") from None
            except OSError as error:
                raise SupervisorLostError(f"the runner was lost: {error}") from error
            if not received:
                raise SupervisorLostError("the runner stopped")
            self._incoming += received
        taken = self._incoming[:size]
        del self._incoming[:size]
        return taken
