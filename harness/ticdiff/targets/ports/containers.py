"""The `docker` runner: one long-lived, locked-down container per target."""

import contextlib
import functools
import os
import struct
import tarfile
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docker
import docker.errors
import docker.types
from docker.context.api import ContextAPI

from ticdiff.errors import SetupError
from ticdiff.formats.wad import Wad
from ticdiff.targets.ports.catalog import (
    FREEDOOM_FOLDER,
    FREEDOOM_HASHES,
    PORT_NAMES,
    Port,
    pinned_port,
)
from ticdiff.targets.ports.images import PLATFORM, build_image, has_image, image_name
from ticdiff.targets.ports.places import cached_folder
from ticdiff.targets.ports.runner import Invocation
from ticdiff.targets.ports.session import GRACE_SECONDS, Connection

LABEL = "ticdiff"

_MEMORY_CAP = "2g"
_ABANDONED_SECONDS = 120
_READ_SIZE = 1 << 17
_CHUNK = struct.Struct(">B3xI")
_STDOUT = 1


@contextlib.contextmanager
def _explained(purpose: str) -> Iterator[None]:
    """Turn the SDK's errors, and those of `requests` (all OSError), into ours."""
    try:
        yield
    except docker.errors.APIError as error:
        raise SetupError(f"Docker cannot {purpose}: {error.explanation}") from error
    except (docker.errors.DockerException, OSError) as error:
        raise SetupError(
            "the Docker engine does not answer: start it or install it, and check DOCKER_HOST and "
            "your right to use its socket"
        ) from error


class DockerRunner:
    """Works wherever a Docker engine can run linux/amd64 containers."""

    name = "docker"

    @functools.cached_property
    def _api(self) -> docker.APIClient:
        with _explained("be reached"):
            environment = dict(os.environ)
            # The SDK ignores `docker context use`, which Colima and rootless Docker rely on.
            if "DOCKER_HOST" not in environment and (context := ContextAPI.get_current_context()):
                environment["DOCKER_HOST"] = context.Host or ""
            return docker.from_env(timeout=int(GRACE_SECONDS), environment=environment).api

    def check_host(self) -> None:
        with _explained("report its version"):
            system = self._api.version()["Os"]
        if system != "linux":
            raise SetupError(f"the Docker engine runs {system} containers: switch it to Linux")

    def is_installed(self, port: Port) -> bool:
        with _explained("look for an image"):
            return has_image(self._api, image_name(port))

    def install(self, port: Port) -> None:
        if not self.is_installed(port):
            with _explained(f"build {image_name(port)}"):
                build_image(self._api, port)

    def iwad_folder(self) -> Path:
        return cached_folder("freedoom", self._copy_freedoom)

    def connect(self, port: Port) -> Connection:
        with _explained(f"start {image_name(port)}"):
            self._sweep()
            return ContainerConnection(self._api, self._create(port))

    def invocation(self, port: Port, library: str | None) -> Invocation:
        preload = {"LD_PRELOAD": f"/opt/ticdiff/{library}.so"} if library else {}
        return Invocation([f"/{port.program}"], preload)

    def resident_path(self, wad: Wad) -> str | None:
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
                _remove(self._api, container["Id"])

    def _copy_freedoom(self, folder: Path) -> None:
        port = pinned_port(PORT_NAMES[0])
        self.install(port)
        with _explained("copy Freedoom out of an image"), tempfile.TemporaryFile() as archive:
            container = self._create(port)
            try:
                archive.writelines(self._api.get_archive(container, f"/{FREEDOOM_FOLDER}/.")[0])
            finally:
                _remove(self._api, container)
            archive.seek(0)
            with tarfile.open(fileobj=archive) as files:
                for member in files:
                    name = Path(member.name).name
                    if name in FREEDOOM_HASHES and (content := files.extractfile(member)):
                        (folder / name).write_bytes(content.read())


def _remove(api: docker.APIClient, container: str) -> None:
    """The container may be gone or going already, and so may the engine."""
    with contextlib.suppress(docker.errors.DockerException, OSError):
        api.remove_container(container, force=True)


class ContainerConnection:
    """A container's standard input and output."""

    def __init__(self, api: docker.APIClient, container: str) -> None:
        self._api = api
        self.container = container
        self._header = b""
        self._stream = self._left_in_chunk = 0
        try:
            # The wrapper keeps the HTTP response, and so the socket, alive.
            self._wrapper: Any = api.attach_socket(
                container, params={"stdin": 1, "stdout": 1, "stream": 1}
            )
            self._socket = getattr(self._wrapper, "_sock", self._wrapper)
            api.start(container)
        except BaseException:
            _remove(api, container)
            raise

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def receive(self, timeout: float) -> bytes:
        if self._socket.gettimeout() != timeout:
            self._socket.settimeout(timeout)
        while received := self._socket.recv(_READ_SIZE):
            if output := self._strip_headers(memoryview(received)):
                return output
        return b""

    def close(self) -> None:
        _remove(self._api, self.container)
        self._wrapper.close()
        self._socket.close()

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
