"""The Docker images: the ports' own, and the Debian 12 that they are built on."""

import os
import shutil
import tempfile
from pathlib import Path

import docker
import docker.errors

from ticdiff.errors import SetupError
from ticdiff.targets.ports import debian
from ticdiff.targets.ports.catalog import Port
from ticdiff.targets.ports.places import (
    exclusive,
    last_lines,
    run_tool,
    say,
    source_fingerprint,
    source_folder,
)

PLATFORM = "linux/amd64"

_PUBLISHED_BASE = "debian:12-slim"
_BOOTSTRAPPED_BASE = "ticdiff-base:12"
_PROXY_VARIABLES = ("http_proxy", "https_proxy", "no_proxy")


def image_name(port: Port) -> str:
    return f"ticdiff-{port.name}:{source_fingerprint()}"


def has_image(api: docker.APIClient, name: str) -> bool:
    try:
        image = api.inspect_image(name)  # type: ignore[no-untyped-call]
    except docker.errors.NotFound:
        return False
    return bool(image["Architecture"] == "amd64")


def build_image(api: docker.APIClient, port: Port) -> None:
    """Build a port's image, unless another process does it first."""
    with exclusive("images"):
        if has_image(api, image_name(port)):
            return
        base = _base_image(api)
        say(f"building the image {image_name(port)} (once)")
        failure = _build(api, port, base, "default")
        # Some engines give a build's own network no way out.
        if failure and "apt-get" in failure:
            failure = _build(api, port, base, "host")
        if failure:
            raise SetupError(f"cannot build {image_name(port)}:{last_lines(failure)}")


def _build(api: docker.APIClient, port: Port, base: str, network: str) -> str:
    """The end of the build's output if it fails, or nothing."""
    proxies = {name: os.environ[name] for name in _PROXY_VARIABLES if name in os.environ}
    events = api.build(
        path=str(source_folder()),
        dockerfile=f"Dockerfile.{port.name}",
        tag=image_name(port),
        buildargs={"BASE": base, **proxies},
        platform=PLATFORM,
        network_mode=network,
        rm=True,
        forcerm=True,
        decode=True,
    )
    output = ""
    for event in events:
        output = (output + event.get("stream", ""))[-2000:]
        if "error" in event:
            return f"{output}\n{event['error']}"
    return ""


def _base_image(api: docker.APIClient) -> str:
    if chosen := os.environ.get("TICDIFF_BASE_IMAGE"):
        return chosen
    for name in (_PUBLISHED_BASE, _BOOTSTRAPPED_BASE):
        if has_image(api, name):
            return name
    try:
        api.pull(_PUBLISHED_BASE, platform=PLATFORM)
    except docker.errors.APIError:
        say(f"{_PUBLISHED_BASE} cannot be pulled")
    if has_image(api, _PUBLISHED_BASE):
        return _PUBLISHED_BASE
    _bootstrap(api)
    return _BOOTSTRAPPED_BASE


def _bootstrap(api: docker.APIClient) -> None:
    if not shutil.which("mmdebstrap"):
        raise SetupError(
            f"{_PUBLISHED_BASE} cannot be pulled: install mmdebstrap to make a base image from "
            "Debian's packages, or name a Debian 12 image in TICDIFF_BASE_IMAGE"
        )
    say(f"making {_BOOTSTRAPPED_BASE} from Debian's packages (once)")
    unread = [f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "man", "locale")]
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "base.tar")
        options = Path(scratch, "apt.conf")
        options.write_text("\n".join(debian.network_options()) + "\n")
        run_tool(
            "bootstrap Debian 12",
            [
                *("mmdebstrap", "--variant=apt", "--architectures=amd64", *unread),
                *("--dpkgopt=force-unsafe-io", f"--aptopt={options}", debian.SUITE, archive),
                f"deb {debian.find_mirror()} {debian.SUITE} main",
            ],
        )
        repository, tag = _BOOTSTRAPPED_BASE.split(":")
        api.import_image(str(archive), repository=repository, tag=tag)
