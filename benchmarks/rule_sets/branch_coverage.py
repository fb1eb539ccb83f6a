"""What the cases that campaigns kept reach of each rule set."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from corpus_cases import corpus_cases
from ticdiff.engine.marks import MARKS

from rule_sets import RULE_SETS, Branch, Sites, level_of
from ticdiff.case import Case
from ticdiff.engine.core.aborts import VanillaAbortError
from ticdiff.engine.observe.labels import reachable
from ticdiff.formats.boom_options import default_options, free_options
from ticdiff.targets.python import EngineTarget

WANTED_SHARE = 0.95
_KINDS = {
    "line:": "line specials",
    "generalised:": "values of generalised fields",
    "action:": "code pointers",
    "option:": "options, both at their default and away from it",
}


def _replay(cases: Iterable[Case]) -> set[str]:
    """The labels that they reach, with the options that they have."""
    engine, reached = EngineTarget(), set()
    for case in cases:
        playback, options = engine.playback(case), case.demo.boom
        with suppress(VanillaAbortError):
            playback.game.start()
            playback.run_to(playback.length)
        reached |= playback.game.session.log.reached
        usual = default_options(options.complevel)
        for name in free_options(options.complevel):
            is_usual = options.value(name) == usual.value(name)
            reached.add(f"option:{name}={'usual' if is_usual else 'other'}")
    return reached


def _wanted(level: int) -> set[str]:
    names = set(free_options(level)) - {"seed"}
    options = (f"option:{name}={value}" for name in names for value in ("usual", "other"))
    return {*reachable(level), *options}


def _taken(sites: Sites) -> set[Branch]:
    """Since the last call. A branch that runs as its module is imported is taken once."""
    taken = set()
    for number, branch in enumerate(sites.branches, 1 + len(sites.mutants)):
        if MARKS[number]:
            MARKS[number] = 0
            taken.add(branch)
    return taken


def _share(taken: set[Branch], branches: Sequence[Branch]) -> str:
    count = len(taken.intersection(branches))
    return f"{count} of {len(branches)} branches, {count / len(branches):.1%}"


def report(sites: Sites, folders: Sequence[Path], missing: bool) -> Iterator[tuple[str, bool]]:
    """Lines of text, each with whether its figure is as high as is wanted.

    Some of a rule set's branches are only for other levels, so in the end all cases count.
    """
    cases = [case for folder in folders for case in corpus_cases(folder)]
    taken: set[Branch] = set()
    for level in RULE_SETS:
        own = [case for case in cases if case.complevel == level]
        if not own:
            yield f"No campaign of complevel {level} has kept cases there.", False
            continue
        reached, wanted = _replay(own), _wanted(level)
        branches = [it for it in sites.branches if level_of(it.file) == level]
        taken |= (by_own := _taken(sites))
        yield f"Complevel {level}: {len(own):,} cases take {_share(by_own, branches)}", True
        for kind, name in _KINDS.items():
            if labels := {it for it in wanted if it.startswith(kind)}:
                never = sorted(labels - reached)
                count = f"{len(labels) - len(never)} of {len(labels)}"
                yield f"  {count} {name}{''.join(f'; not {it}' for it in never)}", not never
    _replay(case for case in cases if case.complevel not in (None, *RULE_SETS))
    taken |= _taken(sites)
    for level in RULE_SETS:
        branches = [it for it in sites.branches if level_of(it.file) == level]
        is_enough = len(taken.intersection(branches)) >= WANTED_SHARE * len(branches)
        yield f"All cases together, of the rules of {level}: {_share(taken, branches)}", is_enough
        yield from ((f"  {it}", True) for it in branches if missing and it not in taken)
