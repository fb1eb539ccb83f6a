"""Leaving bits of fields out of traces, and saying where a digest still holds them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from ticdiff.compare.verdict_rules import ENGINE
from ticdiff.formats.masks import (
    EFFECTS,
    PLAYERS,
    SECTORS,
    THINGS,
    Mask,
    is_effect,
    parse_mask,
)
from ticdiff.formats.trace import MASKED_DIGESTS, Table, Trace
from ticdiff.targets.ports.descriptors import AUTHORITY


def with_masks(traces: Mapping[str, Trace], ignore: Collection[str]) -> dict[str, Trace]:
    """The traces with 0 in the masked bits. A column that is ignored by its name stays as it is."""
    masks = [it for text in ignore for it in parse_mask(text) if text != it.field]
    masked = dict(traces)
    if masks:
        masked = {name: _masked_trace(trace, masks) for name, trace in traces.items()}
    return _without_effects(masked) if EFFECTS.field in ignore else masked


def _masked_trace(trace: Trace, masks: Collection[Mask]) -> Trace:
    return replace(
        trace,
        rows=_masked_table(trace.rows, PLAYERS, masks),
        things=trace.things and _masked_table(trace.things, THINGS, masks),
        sectors=trace.sectors and _masked_table(trace.sectors, SECTORS, masks),
    )


def _masked_table(table: Table, name: str, masks: Collection[Mask]) -> Table:
    own = [mask for mask in masks if mask.table == name and mask.field in table.columns]
    if not own:
        return table
    masked = Table(table.columns, wide=table.wide)
    for rows in table.chunks():
        columns = dict(zip(table.columns, rows.T, strict=True))
        for mask, applies in [(mask, mask.applies_to(columns)) for mask in own]:
            columns[mask.field] &= ~(mask.signed_bits * applies)
        masked.extend(rows)
    return masked


def _without_effects(traces: Mapping[str, Trace]) -> dict[str, Trace]:
    """An effect that only one side spawns shifts all later numbers, so things take vanilla's."""
    frames = {name: it.things.frame() for name, it in traces.items() if it.things is not None}
    if not frames or any("flags" not in frame for frame in frames.values()):
        return dict(traces)
    kept = {name: frame[~is_effect(frame["flags"])] for name, frame in frames.items()}
    ranked = {name: it.assign(rank=it.groupby("tic").cumcount()) for name, it in kept.items()}
    model = next((name for name in (AUTHORITY, ENGINE) if name in ranked), [*ranked][-1])
    numbers = ranked[model].set_index(["tic", "rank"])["thing"]
    result = dict(traces)
    for name, frame in ranked.items():
        frame = frame.join(numbers.rename("number"), on=["tic", "rank"])
        unmatched = frame["rank"] + max(numbers, default=0) + 1
        frame["thing"] = frame["number"].fillna(unmatched).astype("int64")
        things = Table([*frames[name].columns], wide=True)
        things.extend(frame[[*things.columns]].to_numpy())
        result[name] = replace(traces[name], things=things)
    return result


def unmasked_digests(traces: Mapping[str, Trace], ignore: Collection[str]) -> Iterator[str]:
    """A note for each digest that is compared although it holds a field that is left out."""
    (target, own), *references = traces.items()
    for masked, stored in MASKED_DIGESTS.items():
        table = stored.partition("_")[0]
        held = [
            text
            for text in ignore
            if any(it.table == table and it.field != "flat" for it in parse_mask(text))
        ]
        if not held or stored in ignore or stored not in own.rows.columns:
            continue
        having = {name: it for name, it in references if stored in it.rows.columns}
        lacking = [n for n, it in {target: own, **having}.items() if masked not in it.rows.columns]
        if having and lacking:
            yield (
                f"{stored} still holds {', '.join(held)}, since {lacking[0]} cannot supply a masked"
                f" digest; --ignore {stored} leaves the whole digest out"
            )
