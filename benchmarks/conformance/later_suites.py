"""Make the suites of `ticdiff conform --complevel N` anew.

    python benchmarks/conformance/later_suites.py [--cases 5000] [LEVEL]...

Each has the first cases of vanilla's rungs, and a generated case for each subject (subjects.py)
that plays differently without it. The engine only chooses them. Every trace is recorded from
dsda-doom, and a case is taken only if the engine does the same and nothing in it is undefined.
"""

import argparse
import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from arrange import plainest_first
from given import features_of
from packing import pack_suite
from subjects import Edit, Subject, subjects_in

from ticdiff.campaign.case_size import case_size
from ticdiff.case import Case, cut_case
from ticdiff.compare import NoReferenceError, Verdict, judge
from ticdiff.engine.observe.labels import reachable
from ticdiff.errors import InputError
from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import with_options
from ticdiff.formats.trace import Trace
from ticdiff.generate.feedback import CaseSource
from ticdiff.loading.wad_refs import tiny_iwads
from ticdiff.studies.conform import suite
from ticdiff.studies.conform.ladder import ALL_RUNGS
from ticdiff.studies.conform.suite import SuiteCase
from ticdiff.targets.base import Target
from ticdiff.targets.python import EngineTarget
from ticdiff.targets.registry import open_target

FOLDER = Path(__file__).parents[2] / "harness/ticdiff/studies/conform"

_PLACES = {name: place for place, name in enumerate(ALL_RUNGS)}
_FROM_EACH_OF_VANILLAS_RUNGS = 3
_ONLY_VANILLAS = ("trick", "overrun", "version")
_MOST_TRIES = 60
_TAIL, _TAIL_OF_A_MOVE = 35, 160
"""Tics played after a subject has first shown."""


@lru_cache(maxsize=64)
def _play(case: Case) -> Trace:
    return EngineTarget().play(case)


def differences(case: Case, edit: Edit | None) -> dict[str, int]:
    """The first tic on which each column differs, once the case is edited."""
    try:
        own, other = (_play(it).rows for it in (case, edit(case) if edit else case))
    except InputError:  # The edit has left a patch that dsda-doom refuses.
        return {}
    ours, theirs = (it.stored(0, min(len(own), len(other))) for it in (own, other))
    unequal = ours != theirs
    columns = np.flatnonzero(unequal.any(axis=0))
    return {own.columns[it]: int(ours[unequal[:, it].argmax(), 0]) for it in columns}


def _first_tic_of(label: str, case: Case) -> int:
    playback = EngineTarget().playback(case)
    playback.game.start()
    while label not in playback.game.session.log.reached:
        playback.step()
    return playback.game.session.tics


def _shows_from(case: Case, subject: Subject) -> int | None:
    """The tic by which the subject has changed the game, if it does."""
    if subject.without is None:
        return _TAIL
    if subject.label and subject.label not in _play(case).reached:
        return None
    tics = [_first_tic_of(subject.label, case)] if subject.label else []
    for edit in filter(None, (subject.without, subject.varied)):
        # Any draw shows in the seeds, and any thing's first look in the digest of things.
        hidden = ("seeds_v1", "things_v1") if subject.rung == "random" else ()
        if not (seen := [n for it, n in differences(case, edit).items() if it not in hidden]):
            return None
        tics.append(min(seen))
    return max(tics)


def _without(subjects: Iterable[Subject], case: Case) -> Case:
    for subject in subjects:
        case = subject.without(case)
    return case


def _needs(case: Case) -> dict[str, int]:
    """For each rung that bears on the case, the first tic on which it does."""
    needs, subjects = {}, subjects_in(case)
    for rung in {it.rung for it in subjects}:
        own = [it for it in subjects if it.rung == rung]
        if not own[0].without:
            needs[rung] = 1
        elif tics := differences(case, partial(_without, own)).values():
            needs[rung] = min(tics)
    return needs


def _stripped(case: Case, subject: Subject, others: Iterable[Subject]) -> Case | None:
    """The case without some other subjects, if it still shows its own."""
    case = _without(others, case)
    with contextlib.suppress(InputError):
        is_kept = subject[:2] in (it[:2] for it in subjects_in(case))
        return case if is_kept and not _play(case).events and _shows_from(case, subject) else None
    return None


def _plainest(case: Case, subject: Subject) -> Case | None:
    """Without the other rungs that it can do without, and no longer than it takes to show."""
    tail = _TAIL_OF_A_MOVE if subject.label.startswith(("line", "generalised")) else _TAIL
    if (tic := _shows_from(case, subject)) is None:
        return None
    others = [it for it in subjects_in(case) if it.without and it.is_optional]
    later = [it for it in others if _PLACES[it.rung] > _PLACES[subject.rung]]
    if not (case := _stripped(cut_case(case, tic + tail), subject, later)):
        return None
    for rung in reversed([*ALL_RUNGS][: _PLACES[subject.rung] + 1]):
        if group := [it for it in others if it.rung == rung and it.about != subject.about]:
            case = _stripped(case, subject, group) or case
    return cut_case(case, _shows_from(case, subject) + tail)


def _recorded(draft: SuiteCase, dsda: Target) -> SuiteCase | None:
    """None if it needs a later rung than its own, or if there is any doubt about its trace."""
    case = replace(draft.case, name=draft.name)
    needs = dict(sorted({**draft.needs, **_needs(case)}.items(), key=lambda it: _PLACES[it[0]]))
    if any(_PLACES[rung] > _PLACES[draft.rung] for rung in needs if rung not in draft.needs):
        return None
    try:
        finding = judge(case, EngineTarget(), [dsda])
    except NoReferenceError:
        return None
    if finding.verdict is not Verdict.AGREE or finding.events:
        return None
    rows = finding.traces[dsda.name].rows
    return replace(draft, case=case, needs=needs, rows=rows.packed(0, len(rows)), alias="")


def _from_vanilla(level: int, dsda: Target) -> Iterator[SuiteCase]:
    """Those in which the same things happen under the new rules."""
    taken: Counter[str] = Counter()
    for old in suite.load_suite():
        if old.rung not in _ONLY_VANILLAS and taken[old.rung] < _FROM_EACH_OF_VANILLAS_RUNGS:
            case = replace(old.case, demo=with_options(old.case.demo, default_options(level)))
            is_alike = _play(old.case).reached & reachable(level) <= _play(case).reached
            if is_alike and (new := _recorded(replace(old, case=case), dsda)):
                taken[old.rung] += 1
                yield new


def _candidates(level: int, count: int) -> Iterable[list[tuple[Case, Subject]]]:
    """For each subject the cases that have it, the smallest first."""
    source, found = CaseSource(tiny_iwads(), level, complevel=level), defaultdict(list)
    for _ in range(count):
        trace = _play(case := source.draw())
        source.learn(case, trace.reached)
        size = case_size(case)
        bulk = 2 * size.lines + 6 * size.things + 50 * len(case.demo.players)
        for it in subjects_in(case) if not trace.events else ():
            if not it.label or it.label in trace.reached:
                found[it.rung, it.name].append((bulk + len(case.deh or b"") // 50, case, it))
    return ([it[1:] for it in sorted(each, key=lambda it: it[0])] for each in found.values())


def _about(candidates: list[tuple[Case, Subject]], dsda: Target) -> SuiteCase | None:
    # Most options show in few cases, and seldom in the smallest.
    spread = candidates[_MOST_TRIES :: 1 + len(candidates) // (2 * _MOST_TRIES)]
    for found, subject in (*candidates[:_MOST_TRIES], *spread):
        if case := _plainest(found, subject):
            edits = filter(None, (subject.without, subject.varied))
            shown_by = (plainest_first(differences(case, it), subject.rung) for it in edits)
            draft = SuiteCase(
                f"{subject.rung}/{subject.name}",
                features_of(case),
                f"{subject.about}.",
                case,
                b"",
                read=(*ALL_RUNGS[subject.rung].read, *subject.read),
                shown_by=tuple(dict.fromkeys(shown_by)),
            )
            if recorded := _recorded(draft, dsda):
                return recorded
    return None


def make_suite(level: int, count: int, dsda: Target) -> list[SuiteCase]:
    new, lacking = [], []
    for candidates in _candidates(level, count):
        if suite_case := _about(candidates, dsda):
            new.append(suite_case)
        else:
            lacking.append("/".join(candidates[0][1][:2]))
    print(f"Complevel {level} has no case for:", *sorted(lacking))
    new.sort(key=lambda it: (len(it.needs), sum(case_size(it.case))))
    return sorted([*_from_vanilla(level, dsda), *new], key=lambda it: _PLACES[it.rung])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("levels", type=int, nargs="*", default=suite.LATER_LEVELS)
    parser.add_argument("--cases", type=int, default=5000, help="how many to draw for each")
    parser.add_argument("--out", type=Path, default=FOLDER)
    options = parser.parse_args()
    with contextlib.closing(open_target("dsda", "local")) as dsda:
        for level in options.levels:
            suite_cases = make_suite(level, options.cases, dsda)
            (options.out / suite.suite_file(level)).write_bytes(data := pack_suite(suite_cases))
            tics = sum(it.case.demo.tics for it in suite_cases)
            print(f"{len(suite_cases)} cases, {tics:,} tics, {len(data):,} bytes")
            print("By rung:", dict(Counter(it.rung for it in suite_cases)))


if __name__ == "__main__":
    main()
