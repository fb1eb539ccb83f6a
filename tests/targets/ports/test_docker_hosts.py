"""Docker as users have it, against an engine that stands in for theirs."""

import base64
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from targets.ports.mock_docker import Image, MockEngine
from ticdiff.errors import SetupError
from ticdiff.targets.ports.descriptors import pinned_port
from ticdiff.targets.ports.runners.docker import DockerRunner
from ticdiff.targets.ports.runners.docker_images import image_name

PORT = pinned_port("chocolate")
AMD64 = Image(("amd64",))


@pytest.fixture
def mock(monkeypatch, tmp_path):
    """An engine that DOCKER_HOST names, for a user with an empty configuration and cache."""
    for name in list(os.environ):
        if name.startswith(("DOCKER_", "TICDIFF_BASE", "TICDIFF_DEBIAN")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TICDIFF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    (tmp_path / ".docker").mkdir()
    add_program("mmdebstrap", "echo no base should be made here; exit 1")
    # A socket's path must be short, which pytest's are not.
    with tempfile.TemporaryDirectory() as folder, MockEngine(Path(folder, "socket")) as engine:
        threading.Thread(target=engine.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("DOCKER_HOST", engine.address)
        yield engine
        engine.shutdown()


def configure(**settings):
    (Path.home() / ".docker/config.json").write_text(json.dumps(settings))


def add_context(name, host):
    """As `docker context create` stores one."""
    folder = Path.home() / ".docker/contexts/meta" / hashlib.sha256(name.encode()).hexdigest()
    folder.mkdir(parents=True)
    endpoints = {"docker": {"Host": host, "SkipTLSVerify": False}}
    path = folder / "meta.json"
    path.write_text(json.dumps({"Name": name, "Metadata": {}, "Endpoints": endpoints}))
    return path


def add_program(name, script):
    path = Path.home() / name
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("host", "variable", "current"),
    [
        (None, "running", None),
        (None, None, "running"),
        (None, "running", "stopped"),
        ("", "", "running"),
        ("running", "stopped", "stopped"),
    ],
)
def test_the_engine_is_the_one_that_docker_would_use(mock, monkeypatch, host, variable, current):
    add_context("running", mock.address)
    add_context("stopped", f"{mock.address}.stopped")
    for name, value in (("DOCKER_HOST", host and mock.address), ("DOCKER_CONTEXT", variable)):
        monkeypatch.delenv(name, raising=False)
        if value is not None:
            monkeypatch.setenv(name, value)
    if current:
        configure(currentContext=current)
    DockerRunner().check_host()
    assert mock.asked("/version")


@pytest.mark.parametrize(
    ("context", "message"),
    [
        ("stopped", "does not answer.*socket.stopped.*'stopped' that DOCKER_CONTEXT names"),
        ("unknown", "does not have the context 'unknown'"),
        ("damaged", "meta.json gives no engine for the context 'damaged'"),
        ("strange", "Invalid bind address protocol"),
    ],
)
def test_a_context_that_cannot_serve_is_named(mock, monkeypatch, context, message):
    add_context("stopped", f"{mock.address}.stopped")
    add_context("damaged", mock.address).write_text("{")
    add_context("strange", "pigeon://loft")
    monkeypatch.delenv("DOCKER_HOST")
    monkeypatch.setenv("DOCKER_CONTEXT", context)
    with pytest.raises(SetupError, match=message):
        DockerRunner().check_host()


def test_a_login_that_the_sdk_cannot_read_names_its_file(mock):
    configure(auths={"registry.example": {"auth": "damaged"}})
    with pytest.raises(SetupError, match=r"config\.json"):
        DockerRunner().check_host()


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("script", [None, "echo no keyring; exit 1", "echo not JSON"])
@pytest.mark.parametrize(
    "settings", [{"credsStore": "mock"}, {"credHelpers": {"registry.example": "mock"}}]
)
def test_a_missing_or_broken_credential_store_does_not_stop_set_up(mock, settings, script):
    configure(**settings)
    if script:
        add_program("docker-credential-mock", script)
    DockerRunner().install(PORT)
    assert mock.images[image_name(PORT)] == AMD64


def test_a_login_goes_with_the_pull_and_not_with_the_build(mock, monkeypatch):
    monkeypatch.setenv("TICDIFF_BASE_IMAGE", "registry.example/debian:12")
    configure(credHelpers={"registry.example": "mock"})
    add_program("docker-credential-mock", """echo '{"Username": "me", "Secret": "word"}'""")
    DockerRunner().install(PORT)
    (pull,), (build,) = mock.asked("/images/create"), mock.asked("/build")
    assert b"word" in base64.urlsafe_b64decode(pull.headers["X-Registry-Auth"])
    assert b"word" not in base64.urlsafe_b64decode(build.headers["X-Registry-Config"])


@pytest.mark.parametrize("present", [(), ("arm64",), ("amd64",), ("arm64", "amd64")])
def test_an_arm_host_builds_for_x86_whichever_debian_it_has(mock, present):
    if present:
        mock.images["debian:12-slim"] = Image(present, is_index=True)
    DockerRunner().install(PORT)
    assert mock.images[image_name(PORT)] == AMD64
    assert len(mock.asked("/images/create")) == ("amd64" not in present)
    assert mock.containers == {}


def test_with_no_registry_the_base_is_imported_as_x86_from_the_mirror(mock, monkeypatch, capsys):
    mock.pull_error = "no route to the registry"
    monkeypatch.setenv("TICDIFF_DEBIAN_MIRROR", "http://archive.example/debian")
    script = 'for word; do case $word in *.tar) echo >"$word";; esac; done; echo "$word" >~/line'
    add_program("mmdebstrap", script)
    DockerRunner().install(PORT)
    assert mock.images[image_name(PORT)] == AMD64
    assert "no route to the registry" in capsys.readouterr().err
    assert "http://archive.example/debian bookworm" in (Path.home() / "line").read_text()
    arguments = json.loads(mock.asked("/build")[0].query["buildargs"])
    assert arguments["MIRROR"] == "http://archive.example/debian"


def test_a_port_of_debian_13_gets_that_base_and_the_shared_compiler(mock):
    DockerRunner().install(pinned_port("woof"))
    arguments = json.loads(mock.asked("/build")[0].query["buildargs"])
    assert (arguments["BASE"], arguments["COMPILER_BASE"]) == ("ticdiff-base:13", "ticdiff-base:12")
    assert {"debian:12-slim", "debian:13-slim"} <= mock.images.keys()


def test_a_chosen_base_that_cannot_be_pulled_is_named(mock, monkeypatch):
    mock.pull_error = "access denied"
    monkeypatch.setenv("TICDIFF_BASE_IMAGE", "ours:12")
    with pytest.raises(SetupError, match=r"(?s)TICDIFF_BASE_IMAGE.*ours:12.*access denied"):
        DockerRunner().install(PORT)


@pytest.mark.parametrize(
    ("output", "advice"),
    [
        ("exec /bin/sh: exec format error", "emulation of x86-64"),
        ("Err:1\n\x1b[91mE: The repository does not have a Release file.", "TICDIFF_DEBIAN_MIRROR"),
    ],
)
def test_a_failed_build_says_what_to_do(mock, output, advice):
    mock.build_error = output
    with pytest.raises(SetupError, match=advice):
        DockerRunner().install(PORT)


def test_the_users_detach_keys_cannot_end_a_session(mock):
    configure(detachKeys="ctrl-@")
    mock.images[image_name(PORT)] = AMD64
    DockerRunner().connect(PORT).close()
    assert mock.asked("/attach")[0].query["detachKeys"] == "ctrl-p,ctrl-q"


def test_a_named_pipe_times_out_and_ends_as_a_socket_does(mock, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", "npipe:////./pipe/mock")
    command = [sys.executable, Path(__file__).with_name("named_pipe.py"), mock.server_address]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert mock.containers == {}
