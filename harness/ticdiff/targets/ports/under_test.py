"""What the port under test is given, and its references are not."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ticdiff.errors import InputError
from ticdiff.formats.encoding import decode_text
from ticdiff.targets.base import Target

_LARGEST_CONFIG = 1 << 20


@dataclass(frozen=True)
class TargetSetup:
    """--target-arg and --target-config. A finding shows them and never applies them, since a
    port's arguments and configuration can name programs to run and files to write."""

    arguments: tuple[str, ...] = ()
    config: str = ""
    options: tuple[str, ...] = ()
    """The words of a command line that ask for the same."""

    @classmethod
    def of(cls, arguments: Sequence[str] = (), config: Path | None = None) -> Self:
        options = [f"--target-arg={word}" for word in arguments]
        options += [f"--target-config={config}"] if config else []
        return cls(tuple(arguments), _read_config(config) if config else "", tuple(options))


AS_IT_COMES = TargetSetup()


def _read_config(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_CONFIG + 1)
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}") from None
    if len(data) > _LARGEST_CONFIG or "\0" in (text := decode_text(data)):
        raise InputError(str(path), "not a port's configuration, which is text of at most 1 MB")
    return "".join(f"{line}\n" for line in text.splitlines())


def put_under_test(target: Target, setup: TargetSetup = AS_IT_COMES) -> Target:
    """The target. If it is a port, it now heeds the set-up, and a case's settings and drawing."""
    if hasattr(target, "port") and hasattr(target, "setup"):
        target.setup = setup
    elif setup.options:
        option = setup.options[0].partition("=")[0]
        raise InputError(target.name, f"{option} is for a packaged port or a build:")
    return target


def setup_of(target: Target) -> TargetSetup:
    setup = getattr(target, "setup", None)
    return setup if isinstance(setup, TargetSetup) else AS_IT_COMES
