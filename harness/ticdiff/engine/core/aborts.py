"""The errors that end a game where vanilla stops, or may."""


class VanillaAbortError(Exception):
    """Vanilla stops here, by I_Error, a crash or an endless loop. `name` is that of the event."""

    def __init__(self, name: str, detail: str) -> None:
        super().__init__(detail)
        self.name = name
        self.detail = detail
        self.certain = not isinstance(self, WildMemoryError)
        self.verb = "aborts" if self.certain else "may crash"


class WildMemoryError(VanillaAbortError):
    """Vanilla goes on by garbage that the engine has no stand-in for. It may or may not crash."""
