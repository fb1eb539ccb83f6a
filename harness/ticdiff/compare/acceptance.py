"""Which differences do not fail a comparison: --allow, --deviations and --sync-only."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from ticdiff.compare.impact import Impact
from ticdiff.errors import InputError
from ticdiff.targets.ports.descriptors import PORT_NAMES, pinned_port
from ticdiff.targets.ports.deviations.deviation import Deviation
from ticdiff.targets.ports.deviations.known import known_deviations, read_deviations


@dataclass(frozen=True)
class Acceptance:
    """An accepted difference keeps its verdict and is shown, but fails nothing."""

    allowed: frozenset[str] = frozenset()
    """The names of deviations."""
    sync_only: bool = False
    own: tuple[Deviation, ...] = ()
    """Those of a project's own files. All of them are allowed."""
    met: frozenset[str] = frozenset()
    """Deviations that have been reported already. A comparison goes on past them if it can."""
    wanted: str = ""
    """A deviation that is never passed, because the case is played to show it."""
    options: tuple[str, ...] = ()
    """The words of a command line that ask for the same."""

    @classmethod
    def of(
        cls,
        allow: Iterable[str] = (),
        *,
        sync_only: bool = False,
        deviations: str | Path | Iterable[str | Path] = (),
    ) -> Self:
        """`allow` names deviations or ports, and `deviations` a project's own files."""
        names = [allow] if isinstance(allow, str) else [*allow]
        paths = (
            [Path(deviations)] if isinstance(deviations, str | Path) else [*map(Path, deviations)]
        )
        own = tuple(it for path in paths for it in read_deviations(path))
        allowed = {it.name for it in own}.union(*(_meant_by(name, own) for name in names))
        options = [word for name in names for word in ("--allow", name)]
        options += [word for path in paths for word in ("--deviations", str(path))]
        options += ["--sync-only"] * sync_only
        return cls(frozenset(allowed), sync_only, own, options=tuple(options))

    def having_met(self, names: Iterable[str]) -> Self:
        return replace(self, met=self.met.union(names))

    def accepts(self, deviation: str, impact: Impact | None) -> bool:
        return deviation in self.allowed or (self.sync_only and impact is Impact.STATE)

    def goes_past(self, deviation: Deviation) -> bool:
        is_known = self.sync_only or deviation.name in self.allowed or deviation.name in self.met
        return is_known and deviation.can_be_passed and deviation.name != self.wanted


STRICT = Acceptance()


def _meant_by(name: str, own: Iterable[Deviation]) -> set[str]:
    """A port stands for its project, so that it serves for a `build:` of any version."""
    names = {it.name.lower(): it.name for it in (*known_deviations(), *own)}
    projects = {port: pinned_port(port).project for port in PORT_NAMES}
    word = name.strip().lower()
    if found := names.get(word) or names.get(word.replace("-", "_")):
        return {found}
    if (project := projects.get(word, word)) in projects.values():
        return {it.name for it in known_deviations() if it.is_in(project)}
    near = difflib.get_close_matches(word, [*names, *projects], 1)
    advice = f"did you mean {near[0]}?" if near else "`ticdiff deviations` lists them"
    raise InputError(name, f"no deviation or port to allow has this name; {advice}")
