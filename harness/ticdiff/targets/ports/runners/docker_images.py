"""The Docker images: the ports' own, and the releases of Debian that they are built on."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import docker
import docker.auth
import docker.errors

from ticdiff.errors import SetupError
from ticdiff.targets.ports.descriptors import FREEDOOM_DEBIAN, Port
from ticdiff.targets.ports.ports_folder import SOURCES, source_fingerprint
from ticdiff.targets.ports.runners import debian
from ticdiff.targets.ports.runners.cache import set_up_lock, write_set_up_file
from ticdiff.targets.ports.runners.docker_client import LABEL, PLATFORM, explained, remove_container
from ticdiff.targets.ports.runners.set_up_tools import last_lines, run_tool, say

_BASE_VARIABLES = {12: "TICDIFF_BASE_IMAGE", 13: "TICDIFF_BASE_IMAGE_13"}
_BASE_REPOSITORY = "ticdiff-base"
_PROXY_VARIABLES = ("http_proxy", "https_proxy", "no_proxy")


def image_name(port: Port) -> str:
    return f"ticdiff-{port.name.replace('@', '-')}:{source_fingerprint()}"


def has_image(api: docker.APIClient, name: str) -> bool:
    try:
        image = api.inspect_image(name)  # type: ignore[no-untyped-call]
    except docker.errors.NotFound:
        return False
    return bool(image["Architecture"] == "amd64")


def build_image(api: docker.APIClient, port: Port) -> None:
    """Build a port's image, unless another process does it first."""
    with set_up_lock("images"), explained(f"build {image_name(port)}"):
        if has_image(api, image_name(port)):
            return
        bases = {"BASE": _base_image(api, port.debian)}
        if port.debian != FREEDOOM_DEBIAN:
            bases["COMPILER_BASE"] = _base_image(api, FREEDOOM_DEBIAN)
        say(f"building the image {image_name(port)} (once)")
        failure = _build(api, port, bases, "default")
        # Some engines give a build's own network no way out.
        if _apt_failed(failure):
            failure = _build(api, port, bases, "host")
        if failure:
            advice = debian.mirror_advice(port.debian) if _apt_failed(failure) else ""
            if "exec format error" in failure:
                advice = f"\nThe engine cannot run {PLATFORM}: turn its emulation of x86-64 on."
            raise SetupError(f"cannot build {image_name(port)}:{last_lines(failure)}{advice}")


def _apt_failed(failure: str) -> bool:
    return "\nE: " in failure


def _build(api: docker.APIClient, port: Port, bases: dict[str, str], network: str) -> str:
    """The end of the build's output if it fails, or nothing."""
    proxies = {name: os.environ[name] for name in _PROXY_VARIABLES if name in os.environ}
    mirror = os.environ.get(debian.MIRROR_VARIABLE, "")
    _forget_logins(api)
    events = api.build(
        path=str(SOURCES),
        dockerfile=f"Dockerfile.{port.name}",
        tag=image_name(port),
        buildargs={**bases, "MIRROR": mirror, **proxies},
        platform=PLATFORM,
        network_mode=network,
        rm=True,
        forcerm=True,
        decode=True,
    )
    return _failure(events)


def _failure(events: Iterable[dict[str, Any]]) -> str:
    """The engine answers 200 before it starts work, and reports an error in its stream."""
    output = ""
    for event in events:
        # Colours would come between a line's start and its first word.
        output = (output + re.sub(r"\x1b\[\d*m", "", event.get("stream", "")))[-2000:]
        if message := event.get("error") or event.get("errorDetail", {}).get("message"):
            return f"{output}\n{message}"
    return ""


def _forget_logins(api: docker.APIClient) -> None:
    """A build needs none, but the SDK would ask every credential store, and fail if one does."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "config.json")
        # Given no entry at all, the SDK reads the user's file again.
        write_set_up_file(path, json.dumps({"auths": {"none": {}}}).encode())
        api.reload_config(str(path))


def _published_base(release: int) -> str:
    return f"debian:{release}-slim"


def _base_image(api: docker.APIClient, release: int) -> str:
    """An image of a release of Debian that has only our platform."""
    variable, published = _BASE_VARIABLES[release], _published_base(release)
    if chosen := os.environ.get(variable):
        tag = hashlib.sha256(f"{chosen} {source_fingerprint()}".encode()).hexdigest()[:12]
    else:
        tag = str(release)
    base = f"{_BASE_REPOSITORY}:{tag}"
    if not has_image(api, base) and (failure := _copy_image(api, chosen or published, tag)):
        if chosen:
            raise SetupError(f"{variable}: cannot pull {chosen}:{last_lines(failure)}")
        say(f"{published} cannot be pulled:{last_lines(failure)}")
        _bootstrap(api, release)
    return base


def _copy_image(api: docker.APIClient, name: str, tag: str) -> str:
    """Make our platform of an image the base, pulling it if need be. Returns why not, or nothing.

    In containerd's image store one name stands for several platforms. There, inspecting the name
    describes the host's, and the builder that the SDK uses takes the host's or fails. Only
    creating a container heeds the platform on every engine, so the base is committed from one.
    """

    def create() -> str:
        return str(api.create_container(name, ["true"], labels=[LABEL], platform=PLATFORM)["Id"])

    try:
        container = create()
    except docker.errors.NotFound:
        if failure := _pull(api, name):
            return failure
        container = create()
    try:
        api.commit(container, _BASE_REPOSITORY, tag)
    finally:
        remove_container(api, container)
    return ""


def _pull(api: docker.APIClient, name: str) -> str:
    """Why the image cannot be pulled, or nothing."""
    registry, _ = docker.auth.resolve_repository_name(name)
    try:
        with warnings.catch_warnings(action="ignore"):
            login = docker.auth.load_config().resolve_authconfig(registry)
    except (docker.errors.DockerException, ValueError) as error:
        say(f"pulling {name} without a login: {error.__cause__ or error}")
        login = None
    try:
        return _failure(
            api.pull(name, auth_config=login or {}, platform=PLATFORM, stream=True, decode=True)
        )
    except docker.errors.APIError as error:
        return str(error.explanation or error)


def _bootstrap(api: docker.APIClient, release: int) -> None:
    if not shutil.which("mmdebstrap"):
        raise SetupError(
            f"{_published_base(release)} cannot be pulled: install mmdebstrap to make a base image "
            f"from Debian's packages, or name an image in {_BASE_VARIABLES[release]}"
        )
    tag, suite = str(release), debian.SUITES[release]
    base = f"{_BASE_REPOSITORY}:{tag}"
    say(f"making {base} from Debian's packages (once)")
    unread = [f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "man", "locale")]
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "base.tar")
        options = Path(scratch, "apt.conf")
        debian.write_lines(options, debian.network_options())
        run_tool(
            f"bootstrap Debian {release}",
            [
                *("mmdebstrap", "--variant=apt", "--architectures=amd64", *unread),
                *("--dpkgopt=force-unsafe-io", f"--aptopt={options}", suite, archive),
                debian.source_line(release=release),
            ],
        )
        # The SDK's import_image cannot name a platform, and the engine would assume its own.
        with archive.open("rb") as content:
            answer = api.post(
                f"{api.base_url}/v{api.api_version}/images/create",
                params={"fromSrc": "-", "repo": _BASE_REPOSITORY, "tag": tag, "platform": PLATFORM},
                headers={"Content-Type": "application/tar"},
                data=content,
            )
    if not has_image(api, base):
        raise SetupError(f"Docker did not import {base} as {PLATFORM}:{last_lines(answer.text)}")
