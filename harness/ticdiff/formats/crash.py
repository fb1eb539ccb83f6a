"""How and where a port died or hung."""

from dataclasses import dataclass
from pathlib import PurePosixPath

ABORT, HANG, STACK_OVERFLOW = "exit", "hang", "stack-overflow"


@dataclass(frozen=True)
class Frame:
    """One call under way. A call that the compiler inlined has a frame of its own."""

    module: str
    """The file name of the program or the library."""
    offset: int
    """From where the module is loaded, so that it is the same in every run."""
    function: str = ""
    file: str = ""
    line: int = 0
    own: bool = False
    """Whether this is the port's code, and not a library's or a sanitiser's."""

    @property
    def address(self) -> str:
        return f"{self.module}+{self.offset:#x}"

    @property
    def name(self) -> str:
        return self.function or self.address

    @property
    def place(self) -> str:
        """An optimiser can leave code that has a file and no line."""
        file = PurePosixPath(self.file).name
        return f"{file}:{self.line}" if self.line else file or self.address

    def __str__(self) -> str:
        return f"{self.function} ({self.place})" if self.function else self.address


Stack = tuple[Frame, ...]
"""The innermost frame comes first."""


@dataclass(frozen=True)
class Crash:
    kind: str
    """One of the three above, a signal such as `SIGSEGV`, or a sanitiser's name for an error."""
    backtrace: Stack
    freed: Stack = ()
    """Where the memory was freed, if the error is to have used it since."""
    allocated: Stack = ()
    report: str = ""
    """A sanitiser's report in full."""
    last_words: str = ""
    """What the port said last, by which baselines listed a crash before it had a backtrace."""
