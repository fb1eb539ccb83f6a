"""A finding as `diff --json` prints it."""

from typing import Any

import msgspec

from ticdiff.compare.crash_description import crash_json
from ticdiff.compare.description import (
    headline,
    reached_exit,
    thing_name,
    wad_records,
    what_it_was_doing,
)
from ticdiff.compare.finding import Difference, Finding
from ticdiff.compare.scope import Scope

FORMAT = 1


def result_json(finding: Finding, scope: Scope | None = None) -> dict[str, Any]:
    """What `diff --json` prints."""
    return {
        "format": FORMAT,
        "verdict": finding.verdict.value,
        "impact": finding.impact,
        "desync_tic": finding.desync_tic if finding.impact else None,
        "accepted": finding.accepted,
        "deviations": [it.name for it in finding.deviations],
        "summary": headline(finding),
        "tics": finding.tics,
        "first": finding.first and _difference_json(finding.first),
        "related": [_difference_json(difference) for difference in finding.related],
        "cause": finding.cause or None,
        "message": finding.message or None,
        "signature": finding.signature,
        "crash": crash_json(finding.traces[finding.target].crash),
        "sanitiser_notes": list(finding.traces[finding.target].sanitiser_notes),
        "doing": list(what_it_was_doing(finding)),
        "random_calls": [{"caller": c.name, "index": c.rng, "by": c.by} for c in finding.callers],
        "origin": msgspec.to_builtins(finding.origin),
        "drift_tic": finding.drift_tic,
        "events": [event._asdict() for event in finding.events],
        "target": finding.target,
        "references": list(finding.references),
        "runs": {
            name: {"ending": trace.ending.value, "tics": trace.tics, "message": trace.message}
            for name, trace in finding.traces.items()
        },
        "demo": finding.case.name,
        "wads": wad_records(finding.case),
        "game_version": finding.case.game_version.value,
        "complevel": finding.case.complevel,
        "settings": dict(finding.case.settings),
        "drawing": finding.case.drawing,
        "target_options": list(finding.target_options),
        "reached_exit": reached_exit(finding),
        "compared": list((finding.rest or finding).compared),
        "ignored": list((finding.rest or finding).ignored),
        "scope": (scope or Scope.of(finding)).to_json(),
        "notes": list(finding.notes),
    }


def _difference_json(difference: Difference) -> dict[str, Any]:
    return {**difference.to_json(), "thing_name": thing_name(difference)}
