"""The `docker` runner: one long-lived, locked-down container per target."""

import functools
import io
import struct
import tarfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import docker
import docker.types

from ticdiff.errors import SetupError
from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.descriptors import (
    AUTHORITY,
    FREEDOOM_DEBIAN,
    FREEDOOM_FOLDER,
    FREEDOOM_HASHES,
    Port,
    pinned_port,
)
from ticdiff.targets.ports.protocol import GRACE_SECONDS, Connection
from ticdiff.targets.ports.runners.base import Invocation
from ticdiff.targets.ports.runners.cache import cache_folder, cached_folder, write_set_up_file
from ticdiff.targets.ports.runners.docker_client import (
    LABEL,
    PLATFORM,
    PipeError,
    connect,
    explained,
    remove_container,
)
from ticdiff.targets.ports.runners.docker_images import build_image, has_image, image_name

_MEMORY_CAP = "2g"
_ABANDONED_SECONDS = 120
_READ_SIZE = 1 << 17
_CHUNK = struct.Struct(">B3xI")
_STDOUT = 1
_FREEDOOM_COPY = "freedoom"
# The keys whose bytes a session escapes. The SDK would send those of the user's configuration.
_DETACH_KEYS = "ctrl-p,ctrl-q"


class DockerRunner:
    """Works wherever a Docker engine can run linux/amd64 containers."""

    name = "docker"

    @functools.cached_property
    def _api(self) -> docker.APIClient:
        return connect(int(GRACE_SECONDS))

    def check_host(self) -> None:
        with explained("report its version"):
            system = self._api.version()["Os"]
        if system != "linux":
            raise SetupError(f"the Docker engine runs {system} containers: switch it to Linux")

    def is_installed(self, port: Port) -> bool:
        with explained("look for an image"):
            return has_image(self._api, image_name(port))

    def install(self, port: Port) -> None:
        if not self.is_installed(port):
            build_image(self._api, port)

    def iwad_folder(self) -> Path:
        return cached_folder(_FREEDOOM_COPY, self._copy_freedoom)

    def has_iwads(self) -> bool:
        return (cache_folder() / _FREEDOOM_COPY).is_dir()

    def connect(self, port: Port) -> Connection:
        with explained(f"start {image_name(port)}"):
            self._sweep()
            return ContainerConnection(self._api, self._create(port))

    def invocation(self, port: Port, libraries: Sequence[str]) -> Invocation:
        preload = ":".join(f"/opt/ticdiff/{it}.so" for it in libraries)
        return Invocation([f"/{port.program}"], {"LD_PRELOAD": preload})

    def resident_path(self, port: Port, wad: Wad) -> str | None:
        if port.debian != FREEDOOM_DEBIAN:
            return None
        names = [name for name, sha256 in FREEDOOM_HASHES.items() if sha256 == wad.sha256]
        return f"/{FREEDOOM_FOLDER}/{names[0]}" if names else None

    def _create(self, port: Port) -> str:
        limits = self._api.create_host_config(
            auto_remove=True,
            network_mode="none",
            read_only=True,
            tmpfs={"/tmp": "mode=1777"},
            mem_limit=_MEMORY_CAP,
            pids_limit=256,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            # The engine would otherwise write every trace to its disk.
            log_config=docker.types.LogConfig(type="none"),
        )
        # Without `detach`, input is closed when our socket is, however this process ends.
        created = self._api.create_container(
            image_name(port), stdin_open=True, labels=[LABEL], host_config=limits, platform=PLATFORM
        )
        return str(created["Id"])

    def _sweep(self) -> None:
        """Remove containers whose parent was killed between creating and starting them."""
        for container in self._api.containers(filters={"label": LABEL, "status": "created"}):
            if container["Created"] < time.time() - _ABANDONED_SECONDS:
                remove_container(self._api, container["Id"])

    def _copy_freedoom(self, folder: Path) -> None:
        port = pinned_port(AUTHORITY)
        self.install(port)
        with explained("copy Freedoom out of an image"):
            container = self._create(port)
            try:
                archive = b"".join(self._api.get_archive(container, f"/{FREEDOOM_FOLDER}/.")[0])
            finally:
                remove_container(self._api, container)
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                for member in files:
                    name = Path(member.name).name
                    if name in FREEDOOM_HASHES and (content := files.extractfile(member)):
                        write_set_up_file(folder / name, content.read())


class ContainerConnection:
    """A container's standard input and output."""

    def __init__(self, api: docker.APIClient, container: str) -> None:
        self._api = api
        self.container = container
        self._header = b""
        self._stream = self._left_in_chunk = 0
        self._buffer = memoryview(bytearray(_READ_SIZE))
        try:
            # The wrapper keeps the HTTP response, and so the socket, alive.
            self._wrapper: Any = api.attach_socket(
                container, params={"stdin": 1, "stdout": 1, "stream": 1, "detachKeys": _DETACH_KEYS}
            )
            self._socket = getattr(self._wrapper, "_sock", self._wrapper)
            self._socket.settimeout(GRACE_SECONDS)
            api.start(container)
        except BaseException:
            remove_container(api, container)
            raise

    def send(self, data: bytes) -> None:
        try:
            self._socket.sendall(data)
        except PipeError as error:
            raise BrokenPipeError(error.strerror) from error

    def receive(self, timeout: float) -> bytes:
        self._socket.settimeout(timeout)
        while received := self._read():
            if output := self._strip_headers(received):
                return output
        return b""

    def close(self) -> None:
        remove_container(self._api, self.container)
        self._wrapper.close()
        self._socket.close()

    def _read(self) -> memoryview:
        if not hasattr(self._socket, "recv_into"):  # The channel of an ssh:// engine.
            return memoryview(self._socket.recv(_READ_SIZE))
        try:
            # On Windows' named pipe, `recv` would ignore the timeout.
            return self._buffer[: self._socket.recv_into(self._buffer)]
        except PipeError:
            return self._buffer[:0]  # That pipe has no other way to say that it has ended.

    def _strip_headers(self, data: memoryview) -> bytes:
        """The engine cuts the output into chunks, each after a header of its own."""
        parts = []
        while data:
            if self._left_in_chunk:
                size = min(self._left_in_chunk, len(data))
                self._left_in_chunk -= size
                if self._stream == _STDOUT:
                    parts.append(data[:size])
            else:
                size = _CHUNK.size - len(self._header)
                self._header += data[:size]
                if len(self._header) == _CHUNK.size:
                    self._stream, self._left_in_chunk = _CHUNK.unpack(self._header)
                    self._header = b""
            data = data[size:]
        return b"".join(parts)
