"""Reaching the engine that the `docker` command would use, and saying what went wrong with it."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import docker
import docker.errors
import docker.utils
from docker.tls import TLSConfig

from ticdiff.errors import SetupError

try:
    # What Windows' named pipe raises. It is no OSError, and the SDK lets it through.
    import pywintypes

    PipeError: type[OSError] = pywintypes.error
except ImportError:
    PipeError = BrokenPipeError

PLATFORM = "linux/amd64"
LABEL = "ticdiff"
"""On every container that ticdiff creates."""

_NO_ANSWER = "the Docker engine does not answer: start it or install it"


class _Endpoint(NamedTuple):
    address: str | None
    tls: TLSConfig | bool
    origin: str
    """What chose it, in words."""


def connect(timeout: int) -> docker.APIClient:
    """A client of an engine that has answered."""
    try:
        address, tls, origin = _endpoint()
    except docker.errors.TLSParameterError as error:
        raise SetupError(f"cannot use Docker's certificates: {error.msg}") from error
    place = f"{address} ({origin})" if address else origin
    try:
        return docker.APIClient(address, tls=tls, timeout=timeout)
    except docker.errors.DockerException as error:
        if isinstance(error.__cause__, (OSError, PipeError)):
            raise SetupError(f"{_NO_ANSWER}, and check your right to use {place}") from error
        raise SetupError(f"cannot use {place}: {error}") from error
    except ValueError as error:
        raise SetupError(f"cannot use {place} with {_configuration()}: {error}") from error


@contextlib.contextmanager
def explained(purpose: str) -> Iterator[None]:
    """Turn the SDK's errors, and those of `requests` (all OSError), into ours."""
    try:
        yield
    except docker.errors.APIError as error:
        raise SetupError(f"Docker cannot {purpose}: {error.explanation}") from error
    except (docker.errors.DockerException, OSError, PipeError) as error:
        raise SetupError(f"Docker cannot {purpose}: {error}") from error


def remove_container(api: docker.APIClient, container: str) -> None:
    """The container may be gone or going already, and so may the engine."""
    with contextlib.suppress(docker.errors.DockerException, OSError, PipeError):
        api.remove_container(container, force=True)


def _configuration() -> Path:
    return Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker", "config.json")


def _endpoint() -> _Endpoint:
    """DOCKER_HOST outranks DOCKER_CONTEXT, which outranks `docker context use`.

    The SDK's own contexts will not do: it takes the default engine in place of an unknown context,
    and finds no context at all until a config.json exists.
    """
    if not os.environ.get("DOCKER_HOST"):
        name, origin = os.environ.get("DOCKER_CONTEXT"), "DOCKER_CONTEXT"
        if not name:
            name, origin = _current_context(), str(_configuration())
        if name and name != "default":
            return _context_endpoint(name, f"the context {name!r} that {origin} names")
    settings = docker.utils.kwargs_from_env()
    address = settings.get("base_url")
    origin = "DOCKER_HOST" if address else "its default socket"
    return _Endpoint(address, settings.get("tls", False), origin)


def _current_context() -> Any:
    try:
        return json.loads(_configuration().read_bytes()).get("currentContext")
    except (OSError, ValueError, AttributeError):
        return None  # `docker` too goes on without a configuration that it cannot read.


def _context_endpoint(name: str, origin: str) -> _Endpoint:
    store, key = _configuration().with_name("contexts"), hashlib.sha256(name.encode()).hexdigest()
    path = store / "meta" / key / "meta.json"
    try:
        endpoint = json.loads(path.read_bytes())["Endpoints"]["docker"]
        address = endpoint["Host"]
    except FileNotFoundError:
        raise SetupError(f"Docker does not have {origin}: see `docker context ls`") from None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise SetupError(f"{path} gives no engine for {origin}: {error!r}") from None
    files = {file.stem: str(file) for file in (store / "tls" / key / "docker").glob("*.pem")}
    verify = not endpoint.get("SkipTLSVerify")
    if not address.startswith("tcp://") or (verify and not files):
        return _Endpoint(address, False, origin)
    identity = (files["cert"], files["key"]) if {"cert", "key"} <= files.keys() else None
    return _Endpoint(address, TLSConfig(identity, files.get("ca"), verify), origin)
