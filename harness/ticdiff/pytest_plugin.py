"""The pytest plugin. docs/ci.md is its manual.

pytest loads this in every project that has ticdiff installed, so all that is slow to import
is loaded only once a test asks for a fixture.
"""

import hashlib
import json
import os
import re
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pytest

from ticdiff.errors import InputError, TicdiffError
from ticdiff.targets.ports.descriptors import DEFAULT_REFERENCES
from ticdiff.targets.ports.runners import RUNNERS

if TYPE_CHECKING:
    from ticdiff.differential import Compared, Differential
    from ticdiff.targets.base import Target

T = TypeVar("T")

_SETTINGS = {
    "target": "the engine under test: cmd:COMMAND, build:PATH or any other target",
    "target_arg": "an argument for the port under test",
    "target_config": "a configuration file for the port under test",
    "against": f"a reference (default: {' and '.join(DEFAULT_REFERENCES)}, or a complevel's two)",
    "complevel": "the rules of searches and of demo files (default: vanilla's, and a demo's own)",
    "ignore": "a field to leave out, or with FIELD:MASK some of its bits",
    "allow": "a known deviation to accept, or a port for all of its own",
    "deviations": "a file of the project's own deviations, which are accepted",
    "iwad": "the IWAD of demos that name none, and of generated cases (default: Freedoom)",
    "runner": "what runs the ports: auto, docker or local",
    "timeout": "the seconds that a program may take for one demo",
    "cases": "how many cases a search plays (default: Hypothesis's max_examples)",
    "seed": "the seed of searches (default: --hypothesis-seed, or else 0)",
    "shrink": "the seconds that shrinking a failure may take (default: 30)",
    "baseline": "a file of the bugs that do not fail a search",
    "out": "the folder for findings (default: reports)",
}
_LISTS = ("target_arg", "against", "ignore", "allow")
_SYNC_ONLY = "accept a mismatch that does not desync"
_TICS, _PAGE, _VERDICT = "ticdiff tics", "ticdiff report", "ticdiff verdict: "
_SCOPE, _STATISTICS = "ticdiff scope", "ticdiff statistics"
_DIFFERENTIAL = pytest.StashKey["Differential"]()
_UNREPORTED = pytest.StashKey[list[tuple[str, Any]]]()
"""The properties of a test that Ctrl-C ended. pytest makes no report of such a test."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ticdiff", "differential tests of a Doom engine")
    for name, meaning in _SETTINGS.items():
        action = "append" if name in _LISTS else "store"
        option = f"--ticdiff-{name.replace('_', '-')}"
        group.addoption(option, action=action, metavar=name.upper(), help=meaning)
        if name in _LISTS:
            parser.addini(f"ticdiff_{name}", meaning, "linelist")
        else:
            parser.addini(f"ticdiff_{name}", meaning)
    group.addoption("--ticdiff-sync-only", action="store_true", help=_SYNC_ONLY)
    parser.addini("ticdiff_sync_only", _SYNC_ONLY, "bool", default=False)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "differential: compares a Doom engine with its references")


def pytest_itemcollected(item: pytest.Item) -> None:
    if "differential" in getattr(item, "fixturenames", ()):
        item.add_marker("differential")


def _setting(config: pytest.Config, name: str) -> Any:
    """From the command line, or else from the configuration file."""
    try:
        return config.getoption(f"ticdiff_{name}") or config.getini(f"ticdiff_{name}")
    except (TypeError, ValueError) as error:
        raise InputError(f"ticdiff_{name}", str(error)) from None


def _words(config: pytest.Config, name: str) -> tuple[str, ...]:
    return tuple(" ".join(_setting(config, name)).replace(",", " ").lower().split())


def _number(config: pytest.Config, name: str, kind: Callable[[str], T], default: T) -> T:
    given = _setting(config, name)
    try:
        return default if given == "" else kind(given)
    except ValueError:
        raise InputError(f"ticdiff_{name}", f"{given!r} is not a valid number") from None


def _seed(config: pytest.Config) -> int:
    """Hypothesis's option outranks our configuration, and takes any word for a seed."""
    word = config.getoption("--hypothesis-seed", None)
    if word is None or config.getoption("ticdiff_seed"):
        return _number(config, "seed", int, 0)
    return int(word) if re.fullmatch("-?[0-9]+", word) else zlib.crc32(os.fsencode(word))


def _path(config: pytest.Config, name: str, default: str = "") -> Path:
    """An option is relative to where pytest was started, and a setting to the project's root."""
    if given := config.getoption(f"ticdiff_{name}"):
        return config.invocation_params.dir / str(given)
    return config.rootpath / str(_setting(config, name) or default)


def _runner(config: pytest.Config) -> str:
    runner = str(_setting(config, "runner") or os.environ.get("TICDIFF_RUNNER") or "auto")
    if runner not in RUNNERS:
        raise InputError("ticdiff_runner", f"{runner!r} is none of {', '.join(RUNNERS)}")
    return runner


@contextmanager
def _one_message() -> Iterator[None]:
    """Bad input or a broken set-up fails the test, and never skips it, without a traceback."""
    try:
        yield
    except TicdiffError as error:
        raise pytest.fail.Exception(f"ticdiff: {error}", pytrace=False) from None


def _open(config: pytest.Config, name: str) -> "closing[Target]":
    from ticdiff.targets.registry import open_target

    timeout = _number(config, "timeout", float, 0.0)
    return closing(open_target(name, _runner(config), timeout=timeout or None))


@pytest.fixture(scope="session")
def ticdiff_target(pytestconfig: pytest.Config) -> Iterator["Target"]:
    """The engine under test. Override this fixture to give an object with `name` and `play`."""
    from ticdiff.targets.ports.under_test import TargetSetup, put_under_test

    with _one_message():
        if not (name := _setting(pytestconfig, "target")):
            advice = "set it in pytest's configuration, or give --ticdiff-target"
            raise InputError("ticdiff_target", f"no engine to test is named: {advice}")
        has_config = _setting(pytestconfig, "target_config")
        config = _path(pytestconfig, "target_config") if has_config else None
        setup = TargetSetup.of(_setting(pytestconfig, "target_arg"), config)
        with _open(pytestconfig, name) as target:
            yield put_under_test(target, setup)


@pytest.fixture(scope="session")
def ticdiff_references(pytestconfig: pytest.Config) -> Iterator[Sequence["Target"]]:
    """What the engine is compared with: the default references, or those in ticdiff_against."""
    from ticdiff.campaign.planning import GameOptions
    from ticdiff.targets.references import DefaultReferences

    with _one_message(), ExitStack() as stack:
        if names := _setting(pytestconfig, "against"):
            yield [stack.enter_context(_open(pytestconfig, name)) for name in names]
            return
        defaults = DefaultReferences(lambda name: stack.enter_context(_open(pytestconfig, name)))
        game = GameOptions(complevel=_setting(pytestconfig, "complevel") or None)
        defaults.named(game.default_references())
        yield defaults


@pytest.fixture(scope="session")
def differential(
    pytestconfig: pytest.Config, ticdiff_target: "Target", ticdiff_references: Sequence["Target"]
) -> "Differential":
    """Compares the engine with its references: `.check(demo or case)` and `.search()`."""
    from ticdiff.compare.acceptance import Acceptance
    from ticdiff.compare.baseline import Baseline
    from ticdiff.differential import Differential, Settings
    from ticdiff.formats.masks import parse_masks
    from ticdiff.targets.ports.under_test import setup_of

    config = pytestconfig
    with _one_message():
        is_alone = all(reference.name == ticdiff_target.name for reference in ticdiff_references)
        if is_alone and not setup_of(ticdiff_target).options:
            raise InputError(ticdiff_target.name, "it has no reference other than itself")
        ignore = _words(config, "ignore")
        parse_masks(ignore)
        acceptance = Acceptance.of(
            _words(config, "allow"),
            sync_only=_setting(config, "sync_only"),
            deviations=[_path(config, "deviations")] if _setting(config, "deviations") else [],
        )
        iwad, baseline = _path(config, "iwad"), _path(config, "baseline")
        settings = Settings(
            iwad=str(iwad) if iwad.is_file() else _setting(config, "iwad") or None,
            runner=_runner(config),
            ignore=ignore,
            acceptance=acceptance,
            baseline=Baseline.load(baseline) if _setting(config, "baseline") else None,
            seed=_seed(config),
            cases=_number(config, "cases", int, Settings.cases),
            shrink_seconds=_number(config, "shrink", float, Settings.shrink_seconds),
            statistics=config.getoption("--hypothesis-show-statistics", False),
            complevel=_setting(config, "complevel") or None,
        )
    config.stash[_DIFFERENTIAL] = Differential(ticdiff_target, ticdiff_references, settings)
    return config.stash[_DIFFERENTIAL]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    __tracebackhide__ = True
    if "differential" not in getattr(item, "fixturenames", ()):
        return (yield)
    if (differential := item.config.stash.get(_DIFFERENTIAL, None)) is None:
        return (yield)  # The project has a fixture of its own by that name.
    differential.test_id = item.nodeid
    try:
        with _one_message():
            yield
    except KeyboardInterrupt:
        item.config.stash[_UNREPORTED] = _properties(differential.take_tally())
        raise
    except Exception as failure:
        _write_up(item, differential, failure)
        raise
    finally:
        tally = differential.take_tally()
        item.user_properties += _properties(tally)
        for text in tally.statistics:
            item.user_properties.append((_STATISTICS, f"{item.nodeid}:\n\n{text}\n"))
    if objection := tally.reason_not_to_pass():
        _write_up(item, differential, objection)
        pytest.fail(str(objection), pytrace=False)


def _properties(tally: "Compared") -> list[tuple[str, Any]]:
    """Properties reach the terminal summary from xdist's workers, and JUnit files too."""
    verdicts = [(_VERDICT + name, count) for name, count in tally.verdicts.items()]
    return [*verdicts, (_TICS, tally.tics), (_SCOPE, json.dumps(tally.scope.to_json()))]


def _write_up(item: pytest.Item, differential: "Differential", failure: Exception) -> None:
    from ticdiff.differential import DifferenceError

    for error in _leaves(failure):
        if isinstance(error, DifferenceError):
            page = differential.write_up(error, _folder(item))
            item.user_properties += [(_PAGE, str(page))] if page else []
    if differential.interrupted:
        # Raising the interrupt again would lose the failure. pytest reports it, and then stops.
        item.session.shouldstop = "Ctrl-C ended the shrinking, and the case is kept as it was"


def _leaves(error: BaseException) -> Iterator[BaseException]:
    """Hypothesis reports distinct failures as a group."""
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _leaves(member)
    else:
        yield error


def _folder(item: pytest.Item) -> Path:
    """Each test has its own, so that two workers never write the same finding at once."""
    words = "-".join(re.findall("[A-Za-z0-9_]+", item.name))[:40]
    digest = hashlib.sha256(item.nodeid.encode(errors="replace")).hexdigest()[:6]
    return _path(item.config, "out", "reports") / f"{words}-{digest}"


# The type is quoted because pytest exports it only from 8.4 on.
@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    properties = [
        entry
        for reports in terminalreporter.stats.values()
        for report in reports
        if getattr(report, "when", None) == "call"
        for entry in getattr(report, "user_properties", ())
    ]
    properties += terminalreporter.config.stash.get(_UNREPORTED, [])
    verdicts: Counter[str] = Counter()
    for name, value in properties:
        if str(name).startswith(_VERDICT):
            verdicts[name.removeprefix(_VERDICT)] += value
        elif name == _STATISTICS:
            # Under Hypothesis's own heading. Its plugin knows only of tests that have @given.
            terminalreporter.line(value)
    if not verdicts:
        return
    from ticdiff.differential import describe_scopes

    scopes = [value for name, value in properties if name == _SCOPE]
    tics = sum(json.loads(scope)["tics"] for scope in scopes)
    counts = ", ".join(f"{count:,} {name}" for name, count in sorted(verdicts.items()))
    terminalreporter.section("ticdiff")
    terminalreporter.line(f"Compared {tics:,} tics. Cases: {counts}.")
    terminalreporter.line(describe_scopes(scopes))
    for page in sorted(value for name, value in properties if name == _PAGE):
        terminalreporter.line(f"Report: {page}")
