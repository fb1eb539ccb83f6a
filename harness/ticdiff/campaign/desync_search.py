"""Trying, for a bounded time, to turn a difference of state into a desync."""

import time
from dataclasses import replace
from typing import NamedTuple

from ticdiff.campaign.failure_log import Failure
from ticdiff.campaign.worker import Worker
from ticdiff.compare import Finding, NoReferenceError, Verdict
from ticdiff.compare.finding import family_of
from ticdiff.compare.impact import Impact
from ticdiff.errors import InputError
from ticdiff.formats.tic_rows import row_at
from ticdiff.generate.backend import Sampler
from ticdiff.generate.desync_attempts import Lead, desync_attempts

MOST_SECONDS = 15.0
_MOST_ATTEMPTS = 200


class Attempts(NamedTuple):
    """What came of the variations of a case."""

    finding: Finding
    """One in which the same difference changes play, or else the original."""
    note: str
    others: list[Failure]
    """The crashes and the other desyncs that were met on the way."""


def try_to_desync(finding: Finding, worker: Worker, seconds: float) -> Attempts:
    assert finding.first is not None
    deadline, plan = time.monotonic() + seconds, worker.plan
    sampler = Sampler(desync_attempts(_lead(finding), plan.features, plan.patches), 0)
    passed, needed = [it.name for it in finding.passed], finding.needed(worker.references)
    attempts, others = 0, list[Failure]()
    while attempts < _MOST_ATTEMPTS and time.monotonic() < deadline:
        attempts += 1
        case = replace(sampler.draw().value, name=finding.case.name)
        try:
            # Nearly all variations show the same difference again, which needs no explaining.
            other = worker.judge(case, passed, references=needed, explain=False)
            if other.verdict is Verdict.AGREE or other.impact is Impact.STATE:
                continue
            other = worker.judge(case, passed)
        except (InputError, NoReferenceError):
            continue
        if other.impact is Impact.DESYNC and _begins_alike(finding, other):
            note = "This was found as a difference of state, and then made to desync."
            return Attempts(other, note, others)
        if other.fails and other.impact is not Impact.STATE:
            others.append(Failure.of(other))
    note = f"None of {attempts} variations of this case made its difference desync."
    return Attempts(finding, note, others)


def _begins_alike(finding: Finding, other: Finding) -> bool:
    """An action on the state that differs shows as a random draw, on the same tic."""
    was, now = finding.first, other.first
    if not (was and now) or other.deviation:
        return False
    if other.case.deh != finding.case.deh and now.tic == was.tic:
        return True
    return (now.kind, family_of(now.field)) == (was.kind, family_of(was.field))


def _lead(finding: Finding) -> Lead:
    first = finding.first
    assert first is not None
    traces = [(finding.details or finding.traces)[name] for name in finding.between or ()]
    number = first.number if first.kind == "player" else None
    player = finding.case.demo.players[0] if number is None else number
    players = [row_at(it.rows, first.tic, "player", player) for it in traces]
    things = []
    if first.kind == "thing" and first.number is not None:
        things = [row_at(it.things, first.tic, "thing", first.number) for it in traces]
    row = next((it for it in (*things, *players) if {"x", "y"} <= it.keys()), {"x": 0, "y": 0})
    psprites = [f"{it}_state" for it in ("weapon", "flash") if first.field.startswith(it)]
    return Lead(
        finding.case,
        first.tic,
        (row["x"] >> 16, row["y"] >> 16),
        [it["state"] for it in things if "state" in it],
        [it[column] for it in players for column in psprites if column in it],
    )
