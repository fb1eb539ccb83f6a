"""The seven ways in which a comparison can end."""

from enum import StrEnum


class Verdict(StrEnum):
    """What a comparison says about the target. docs/verdicts.md gives the rules."""

    AGREE = "agree"
    MISMATCH = "mismatch"
    CRASH = "crash"
    TIMEOUT = "timeout"
    REFERENCES_DISAGREE = "references-disagree"
    UNDEFINED = "undefined"
    UNSUPPORTED = "unsupported"

    @property
    def is_failure(self) -> bool:
        """Whether the target is to blame."""
        return self in (Verdict.MISMATCH, Verdict.CRASH, Verdict.TIMEOUT)

    @property
    def exit_code(self) -> int:
        if self is Verdict.AGREE:
            return 0
        return 1 if self.is_failure else 3
