"""Choosing a runner and setting it up."""

import os
from collections.abc import Sequence
from pathlib import Path

from ticdiff.errors import InputError, SetupError
from ticdiff.targets.ports.descriptors import AUTHORITY, DEFAULT_REFERENCES, Port, pinned_port
from ticdiff.targets.ports.ports_folder import source_fingerprint
from ticdiff.targets.ports.runners import RUNNER_NAMES
from ticdiff.targets.ports.runners.base import Runner
from ticdiff.targets.ports.runners.cache import cache_folder, write_set_up_file
from ticdiff.targets.ports.runners.set_up_tools import say_once


def make_runner(name: str) -> Runner:
    """A runner that may not be set up, or even usable here."""
    if name == "docker":
        from ticdiff.targets.ports.runners.docker import DockerRunner

        return DockerRunner()
    if name == "local":
        from ticdiff.targets.ports.runners.local import LocalRunner

        return LocalRunner()
    raise InputError(name, "no such runner: choose auto, docker or local")


def _or_default(name: str | None) -> str:
    return name or os.environ.get("TICDIFF_RUNNER") or "auto"


def choose_runner(name: str | None = None, ports: Sequence[str] = DEFAULT_REFERENCES) -> Runner:
    """A runner with these ports set up and checked. `auto` says on stderr which one it took."""
    name, refusals = _or_default(name), []
    for candidate in RUNNER_NAMES if name == "auto" else (name,):
        runner = make_runner(candidate)
        try:
            runner.check_host()
            for port in ports:
                _set_up(runner, pinned_port(port))
        except SetupError as error:
            refusals.append(f"the {candidate} runner cannot serve: {error}")
            continue
        if name == "auto":
            say_once("; ".join([f"using the {candidate} runner", *refusals]))
        return runner
    advice = "Without a port, --against python compares with ticdiff's own engine."
    raise SetupError("\n".join([*refusals, advice]))


def iwad_folder(runner: str | None = None) -> Path:
    """A folder that holds freedoom1.wad and freedoom2.wad, set up on first use."""
    if _or_default(runner) == "auto":
        # Both have the same files, so a copy that is at hand saves building an image.
        for candidate in map(make_runner, reversed(RUNNER_NAMES)):
            if candidate.has_iwads():
                return candidate.iwad_folder()
    return choose_runner(runner, [AUTHORITY]).iwad_folder()


def is_ready(runner: Runner, port: Port) -> bool:
    """Whether the port is installed and has passed its self-check."""
    return runner.is_installed(port) and _checked_marker(runner, port).exists()


def _checked_marker(runner: Runner, port: Port) -> Path:
    return cache_folder() / "checked" / f"{runner.name}-{port.name}-{source_fingerprint()}"


def _set_up(runner: Runner, port: Port) -> None:
    if is_ready(runner, port):
        return
    from ticdiff.targets.ports.self_check import check_known_case

    runner.install(port)
    check_known_case(runner, port)
    write_set_up_file(_checked_marker(runner, port), b"")
