"""The errors that a user can cause. Each is one message and exit status 2, never a traceback."""


class TicdiffError(Exception):
    """Base of every error that ticdiff raises on purpose."""


class InputError(TicdiffError):
    """A file or an argument cannot be used. The message names it and the cause."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(source, cause)
        self.source = source
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class SetupError(TicdiffError):
    """A port, a runner or a tool is missing or broken. The message says what to do."""
