"""The differences that a project knows of already, so that only new ones fail its checks."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ticdiff.compare.finding import Finding
from ticdiff.errors import InputError
from ticdiff.formats.output import replacing
from ticdiff.formats.text import decode_text

FORMAT = 1


def finding_key(finding: Finding, name: str | None = None) -> str:
    """The exact difference in the case called `name`; without a name, the kind of bug."""
    if name is None:
        return finding.signature
    if finding.first is None:
        return f"{name}: {finding.verdict} after tic {finding.tics}"
    first = finding.first
    return f"{name}: {finding.verdict} on tic {first.tic}, {first.object} {first.field}"


@dataclass
class Baseline:
    """A set of keys in a JSON file, sorted and one to a line so that changes review well."""

    path: Path
    keys: set[str]

    @classmethod
    def load(cls, path: Path, *, create: bool = False) -> Self:
        """A missing file is an error unless `create`: a mistyped path must not pass for one."""
        try:
            stored = json.loads(decode_text(path.read_bytes()))
        except FileNotFoundError:
            if create:
                return cls(path, set())
            raise InputError(str(path), "no such baseline; --update-baseline writes it") from None
        except OSError as error:
            raise InputError(str(path), f"cannot be read: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(str(path), f"not a baseline: it is not JSON ({error})") from None
        match stored:
            case {"format": version} if version != FORMAT:
                raise InputError(str(path), f"its format is {version}; this ticdiff reads {FORMAT}")
            case {"format": _, "known": list(keys)} if all(isinstance(key, str) for key in keys):
                return cls(path, set(keys))
        raise InputError(str(path), "not a baseline: it needs 'format' and a list 'known'")

    def knows(self, key: str) -> bool:
        return key in self.keys

    def add(self, key: str) -> None:
        self.keys.add(key)

    def about(self, name: str) -> list[str]:
        """What is known about the case called `name`."""
        return sorted(key for key in self.keys if key.startswith(f"{name}: "))

    def forget(self, name: str) -> None:
        """Drop what is known about the case called `name`."""
        self.keys.difference_update(self.about(name))

    def save(self) -> None:
        text = json.dumps({"format": FORMAT, "known": sorted(self.keys)}, indent=2)
        with replacing(self.path) as file:
            file.write(text.encode() + b"\n")
