"""Which port defines what is right for a case, and which ports it is compared with by default."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from ticdiff.case import Case, is_limit_removing
from ticdiff.formats.boom_options import BoomOptions
from ticdiff.targets.base import Target
from ticdiff.targets.ports.descriptors import AUTHORITY, BOOM_AUTHORITY, DEFAULT_REFERENCES
from ticdiff.targets.ports.families import FAMILIES

LIMIT_REMOVING_REFERENCES = (BOOM_AUTHORITY, "prboom")


def model_of(case: Case) -> str:
    """The port that the engine follows under the case's rules, and from which others deviate."""
    return BOOM_AUTHORITY if case.demo.boom else AUTHORITY


def authority_of(case: Case) -> str:
    """Chocolate Doom cannot load a map beyond vanilla's limits, so there dsda-doom decides."""
    return BOOM_AUTHORITY if is_limit_removing(case) else model_of(case)


def references_for(options: BoomOptions | None) -> tuple[str, str]:
    """The authority for a demo's rules, and a second port that has them."""
    if options is None:
        return DEFAULT_REFERENCES
    return BOOM_AUTHORITY, "prboom" if FAMILIES["woof"].cannot_play(options) else "woof"


def default_references(case: Case) -> tuple[str, str]:
    return LIMIT_REMOVING_REFERENCES if is_limit_removing(case) else references_for(case.demo.boom)


class DefaultReferences(list[Target]):
    """The ports that the cases so far have needed. Each is opened when one first does."""

    def __init__(self, open_target: Callable[[str], Target]) -> None:
        super().__init__()
        self._open_target = open_target

    def named(self, names: Sequence[str]) -> list[Target]:
        opened = {target.name: target for target in self}
        for name in names:
            if name not in opened:
                opened[name] = self._open_target(name)
                self.append(opened[name])
        return [opened[name] for name in names]


@contextlib.contextmanager
def opening_defaults(open_target: Callable[[str], Target]) -> Iterator[DefaultReferences]:
    with contextlib.ExitStack() as stack:
        yield DefaultReferences(
            lambda name: stack.enter_context(contextlib.closing(open_target(name)))
        )


def references_of(case: Case, references: Sequence[Target]) -> Sequence[Target]:
    """Those that were named, or else the case's own two."""
    if isinstance(references, DefaultReferences):
        return references.named(default_references(case))
    return references
