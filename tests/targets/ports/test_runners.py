"""Choosing a runner, setting it up, and what the two have to have in common."""

import hashlib
import re
import subprocess
import sys

import docker
import pytest

from ticdiff.errors import InputError, SetupError
from ticdiff.loading import load_case
from ticdiff.targets.ports.descriptors import (
    FREEDOOM_HASHES,
    FREEDOOM_PACKAGE,
    PORT_NAMES,
    pinned_port,
)
from ticdiff.targets.ports.ports_folder import SOURCES
from ticdiff.targets.ports.runners.cache import cache_folder, cached_folder
from ticdiff.targets.ports.runners.choice import choose_runner, iwad_folder
from ticdiff.targets.ports.runners.debian import PrivateApt
from ticdiff.targets.ports.target import PortTarget
from ticdiff.targets.registry import open_target

SLOW_SET_UP = """
import time
from ticdiff.targets.ports.runners.cache import cached_folder

def fill(folder):
    print("filled")
    time.sleep(0.3)
    (folder / "done").touch()

assert (cached_folder("shared", fill) / "done").exists()
"""


@pytest.fixture
def stopped_docker(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/docker.sock")


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("TICDIFF_CACHE", str(tmp_path / "cache"))


def test_auto_prefers_docker():
    assert choose_runner("auto").name == "docker"


def test_auto_falls_back_and_says_so(stopped_docker):
    command = [sys.executable, "-c", "from ticdiff.cli import main; main()", "ports", "setup"]
    result = subprocess.run([*command, "--runner", "auto"], capture_output=True, text=True)
    assert result.returncode == 0
    assert re.search("using the local runner.*the Docker engine does not answer", result.stderr)
    assert re.findall(r"(?m)^(\w+) +(\w+) +ready", result.stdout) == [
        ("local", "chocolate"),
        ("local", "prboom"),
    ]


def test_a_stopped_docker_engine_is_one_message(stopped_docker, cli):
    result = cli("trace", "DEMO1", "--target", "chocolate", "--runner", "docker")
    assert result.exit_code == 2
    assert "the Docker engine does not answer: start it" in result.stderr


def test_with_no_runner_the_message_says_what_to_install(stopped_docker, empty_cache, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(SetupError, match=r"(?s)Docker engine.*install gcc.*--against python"):
        choose_runner("auto")


def test_listing_sets_nothing_up(stopped_docker, empty_cache, cli):
    listed = cli("ports", "list", "--runner", "auto", "--json").json
    assert [(it["runner"], it["ready"], bool(it["problem"])) for it in listed] == [
        *[("docker", False, True)] * 6,
        *[("local", False, False)] * 6,
    ]
    assert not cache_folder().exists()


def test_set_up_takes_the_names_of_ports(monkeypatch, tmp_path, cli):
    choose_runner("local", ["woof"])
    for folder in (*cache_folder().glob("debian-*"), *cache_folder().glob("probe-*")):
        (tmp_path / folder.name).symlink_to(folder)
    monkeypatch.setenv("TICDIFF_CACHE", str(tmp_path))
    assert cli("ports", "setup", "woof", "--runner", "local").exit_code == 0
    listed = cli("ports", "list", "--runner", "local", "--json").json
    assert [it["port"] for it in listed if it["ready"]] == ["woof"]
    refused = cli("ports", "setup", "zdoom")
    assert (refused.exit_code, "zdoom: no such port" in refused.stderr) == (2, True)


def test_an_unknown_target_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"zdoom: no such target.*crispy.*build:PATH"):
        open_target("zdoom")


def test_processes_that_set_up_at_once_do_it_once(empty_cache):
    command = [sys.executable, "-c", SLOW_SET_UP]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    outputs = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0] * 3
    assert "".join(outputs) == "filled\n"


def test_an_interrupted_set_up_leaves_nothing_that_looks_done(empty_cache):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached_folder("step", interrupted)
    assert [path.name for path in cached_folder("step", lambda folder: None).iterdir()] == []


def test_a_file_of_the_cache_that_cannot_be_written_is_named(empty_cache):
    def fill(folder):
        (folder / "sources.list").symlink_to("/dev/full")
        PrivateApt(folder)

    with pytest.raises(SetupError, match=r"sources\.list: cannot be written: No space.*_CACHE"):
        cached_folder("step", fill)


def test_a_marker_of_a_checked_port_that_cannot_be_written_is_named(monkeypatch, tmp_path):
    choose_runner("local")
    for folder in (*cache_folder().glob("debian-*"), *cache_folder().glob("probe-*")):
        (tmp_path / folder.name).symlink_to(folder)
    (tmp_path / "checked").touch()
    monkeypatch.setenv("TICDIFF_CACHE", str(tmp_path))
    with pytest.raises(SetupError, match=r"checked/local-chocolate-\w+: cannot be written"):
        choose_runner("local")


def test_a_mirror_that_fails_is_a_message(empty_cache, monkeypatch, tmp_path):
    monkeypatch.setenv("TICDIFF_DEBIAN_MIRROR", (tmp_path / "no-mirror").as_uri())
    with pytest.raises(SetupError, match=r"(?s)cannot reach the Debian mirror.*no-mirror"):
        choose_runner("local")


@pytest.mark.parametrize("name", PORT_NAMES)
def test_the_dockerfiles_pin_what_the_local_runner_unpacks(name):
    dockerfile = (SOURCES / f"Dockerfile.{name}").read_text()
    assert pinned_port(name).pinned_package in dockerfile.split()
    assert f"BASE=debian:{pinned_port(name).debian}-slim" in dockerfile.split()
    assert (FREEDOOM_PACKAGE in dockerfile.split()) == (pinned_port(name).debian == 12)


@pytest.mark.parametrize("name", PORT_NAMES)
def test_a_port_plays_alike_in_both_runners(name, freedoom2, assert_same):
    case = load_case("DEMO3", freedoom2)
    with PortTarget.open(name, "docker") as contained, PortTarget.open(name, "local") as local:
        traces = [target.play(case, detail=range(2)) for target in (contained, local)]
    assert traces[0].tics == case.demo.tics
    assert_same(*traces)


@pytest.mark.parametrize("name", PORT_NAMES)
def test_the_dockerfiles_name_their_platform_and_take_a_mirror(name):
    stages = (SOURCES / f"Dockerfile.{name}").read_text().split("\nFROM ")[1:]
    assert [stage.split()[0] for stage in stages] == ["--platform=linux/amd64"] * 2
    assert all("ARG MIRROR" in stage and "apt-get" not in stage for stage in stages)


def test_freedoom_that_is_at_hand_sets_no_runner_up(monkeypatch, tmp_path):
    unpacked = iwad_folder("local")
    root = cache_folder() / unpacked.relative_to(cache_folder()).parts[0]
    (tmp_path / root.name).symlink_to(root)
    monkeypatch.setenv("TICDIFF_CACHE", str(tmp_path))
    assert iwad_folder("auto").samefile(unpacked)
    assert [path.name for path in tmp_path.iterdir()] == [root.name]


def test_the_runners_freedoom_is_the_pinned_one(runner):
    folder = iwad_folder(runner)
    found = {n: hashlib.sha256((folder / n).read_bytes()).hexdigest() for n in FREEDOOM_HASHES}
    assert found == FREEDOOM_HASHES


def test_the_local_runner_loads_none_of_this_machines_libraries(any_port):
    command, _ = any_port.runner.invocation(any_port.port, ["probe"])
    listing = subprocess.run([command[0], "--list", *command[1:]], capture_output=True, text=True)
    libraries = re.findall(r"=> (.*) \(0x", listing.stdout)
    assert len(libraries) > 50
    assert [path for path in libraries if not path.startswith(str(cache_folder()))] == []


def test_a_container_is_locked_down():
    with PortTarget.open("chocolate", "docker") as target:
        connection = target.runner.connect(target.port)
        try:
            facts = docker.from_env().api.inspect_container(connection.container)
        finally:
            connection.close()
    limits = facts["HostConfig"]
    assert facts["Config"]["User"] == "65534:65534"
    assert (limits["NetworkMode"], limits["ReadonlyRootfs"], facts["Mounts"]) == ("none", True, [])
    assert limits["CapDrop"] == ["ALL"]


def test_every_byte_reaches_a_run_and_comes_back(runner):
    data = bytes(range(256)) * 1200 + b"\x10\x11\x1b\x30\x1b\x1b"
    with PortTarget.open("chocolate", runner) as target:
        outcome = target.run(
            ["-iwad", "nowhere.wad", "-nogui"], files={"a b": data}, collect=["a b", "c"]
        )
    assert outcome.files == {"a b": data}
    assert (outcome.status, outcome.timed_out) == (255, False)
    assert "nowhere.wad" in outcome.stderr
