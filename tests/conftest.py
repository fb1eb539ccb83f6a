"""Fixtures that the tests of every layer share."""

import contextlib
import io
import json
import os
import signal
from dataclasses import dataclass
from pathlib import Path

import pytest

from ticdiff.cli.app import run
from ticdiff.errors import SetupError
from ticdiff.loading import find_iwad, load_case
from ticdiff.targets.ports import deviations
from ticdiff.targets.ports.descriptors import DEFAULT_REFERENCES
from ticdiff.targets.registry import open_target

CASES = Path(__file__).parent / "cases"
DEVIATION_CASES = Path(deviations.__file__).parent / "cases"
RUNNER = os.environ.get("TICDIFF_RUNNER", "auto")


def pytest_configure():
    """A shell starts background jobs with Ctrl-C ignored, and some tests press it."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@contextlib.contextmanager
def needing_ports():
    """A machine that cannot run the ports skips their tests, but CI must run them all."""
    try:
        yield
    except SetupError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's demos and maps, which cannot be part of this repository."""
    if not os.environ.get("TICDIFF_SHARED"):
        pytest.skip("TICDIFF_SHARED does not name the folder with corpus/ and formats/")
    return Path(os.environ["TICDIFF_SHARED"])


@pytest.fixture(scope="session")
def cases():
    return CASES


@pytest.fixture(scope="session")
def stem_of():
    """A case's path without a suffix. Those under `deviations/` are shipped with ticdiff."""

    def find(name):
        folder, _, stem = name.partition("/")
        return DEVIATION_CASES / stem if folder == "deviations" else CASES / name

    return find


@pytest.fixture(scope="session")
def freedoom1():
    with needing_ports():
        return find_iwad("freedoom1.wad", RUNNER)


@pytest.fixture(scope="session")
def freedoom2():
    with needing_ports():
        return find_iwad("freedoom2.wad", RUNNER)


@pytest.fixture(scope="session")
def load(freedoom2, stem_of):
    """Loads a map and demo pair from tests/cases, by a name such as `tricks/run`."""
    return lambda name: load_case(f"{stem_of(name)}.lmp", freedoom2, [f"{stem_of(name)}.wad"])


@pytest.fixture(scope="session", params=["docker", "local"])
def runner(request):
    from ticdiff.targets.ports.runners.choice import choose_runner

    with needing_ports():
        return choose_runner(request.param).name


def _opened(name):
    with needing_ports():
        target = open_target(name, RUNNER)
    with contextlib.closing(target):
        yield target


@pytest.fixture(scope="session")
def chocolate():
    yield from _opened("chocolate")


@pytest.fixture(scope="session")
def prboom():
    yield from _opened("prboom")


@pytest.fixture(scope="session")
def dsda():
    yield from _opened("dsda")


@pytest.fixture(scope="session")
def woof():
    yield from _opened("woof")


@pytest.fixture(scope="session")
def local_ports():
    """The default references in the `local` runner, by name."""
    with contextlib.ExitStack() as stack:
        with needing_ports():
            ports = [stack.enter_context(open_target(it, "local")) for it in DEFAULT_REFERENCES]
        yield {port.name: port for port in ports}


@pytest.fixture(scope="session")
def engine():
    yield from _opened("python")


@pytest.fixture(scope="session")
def ports(chocolate, prboom):
    return [chocolate, prboom]


@dataclass
class Result:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture(scope="session")
def cli():
    """Runs a ticdiff command line in this process."""

    def invoke(*arguments):
        out, err = (
            io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True)
            for _ in range(2)
        )
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = run([str(argument) for argument in arguments])
        return Result(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())

    return invoke


@pytest.fixture
def refuse_to_draw(monkeypatch):
    """Makes every draw of Hypothesis's raise."""

    def refuse(*_, **__):
        raise RuntimeError("drawing is refused")

    monkeypatch.setattr("hypothesis.internal.conjecture.data.ConjectureData.draw", refuse)


@pytest.fixture
def saved(tmp_path):
    """Writes a case that is on a tiny IWAD, and gives the arguments that name it."""

    def save(case, name="run"):
        demo, wad = tmp_path / f"{name}.lmp", tmp_path / f"{name}.wad"
        demo.write_bytes(case.demo.to_bytes())
        wad.write_bytes(case.files[0].data)
        return [demo, "--iwad", case.iwad.name, "--file", wad]

    return save
