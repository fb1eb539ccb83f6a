"""--vary: the settings and the drawing that the port under test is given with each case."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from ticdiff.case import Case, Settings
from ticdiff.errors import InputError
from ticdiff.generate.backend import Sampler
from ticdiff.generate.settings import port_settings
from ticdiff.targets.base import Target
from ticdiff.targets.registry import is_port

SETTINGS, DRAWING = "settings", "drawing"


@dataclass(frozen=True)
class Vary:
    settings: bool = False
    drawing: bool = False

    @classmethod
    def of(cls, words: Sequence[str], target: str) -> Self:
        if unknown := set(words) - {SETTINGS, DRAWING}:
            raise InputError(min(unknown), f"--vary takes {SETTINGS}, {DRAWING} or both")
        if words and not is_port(target):
            raise InputError(target, "--vary needs a packaged port or a build: as --target")
        return cls(SETTINGS in words, DRAWING in words)

    def __bool__(self) -> bool:
        return self.settings or self.drawing


NOTHING = Vary()


class Variations:
    """Gives cases the settings that Hypothesis draws, the same ones for the same seed."""

    def __init__(self, vary: Vary, target: Target, seed: int, cases_per_draw: int = 1) -> None:
        self._vary, self._target, self._seed = vary, target, seed
        self._cases_per_draw, self._cases = cases_per_draw, 0
        self.options: Mapping[str, Sequence[int]] = {}
        """Those that are varied. They are read when the first case comes."""
        self._sampler: Sampler[tuple[Settings, Settings]] | None = None
        self._drawn: list[Settings] = []
        self._settings: Settings = ()
        self._left_alone: set[str] = set()

    def applied_to(self, case: Case) -> Case:
        """A finding's case keeps the settings or the drawing that it has."""
        if self._vary.settings and not case.settings:
            if self._cases % self._cases_per_draw == 0:
                self._settings = self._draw(case)
            self._cases += 1
            settings = tuple(it for it in self._settings if it[0] not in self._left_alone)
            case = replace(case, settings=settings)
        return replace(case, drawing=True) if self._vary.drawing else case

    def leave_alone(self, names: Iterable[str]) -> None:
        """An option that has been found to change play would hide what the others do."""
        self._left_alone.update(names)

    def _draw(self, case: Case) -> Settings:
        if self._sampler is None:
            from ticdiff.targets.ports.target import PortTarget

            assert isinstance(self._target, PortTarget)
            self.options = self._target.options_to_vary(case.iwad, self._vary.drawing)
            self._sampler = Sampler(port_settings(self.options), self._seed)
        self._drawn = self._drawn or [*self._sampler.draw().value]
        return self._drawn.pop()
