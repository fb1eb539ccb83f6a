"""Passes over what a case has only from Boom on. None of them changes its complevel."""

from collections.abc import Sequence

from ticdiff.formats.boom_options import default_options
from ticdiff.formats.demo import with_options
from ticdiff.shrink.candidate import Candidate, changed_options, generalised_fields
from ticdiff.shrink.shrinker import Shrinker


def plain_options(shrinker: Shrinker) -> None:
    """Put the header's options, and its seed, back to their defaults."""

    def with_defaults(names: Sequence[str]) -> Candidate:
        demo = shrinker.best.demo
        assert demo.boom
        default = default_options(demo.boom.complevel)
        options = demo.boom.with_values({name: default.value(name) for name in names})
        return shrinker.best.with_base(demo=with_options(demo, options))

    shrinker.remove(lambda: changed_options(shrinker.best.demo), with_defaults)


def plain_generalised(shrinker: Shrinker) -> None:
    """Clear the fields of generalised lines and the bits of sectors' specials."""

    def cleared(fields: Sequence[tuple[str, int, int]]) -> Candidate:
        level = shrinker.best.map
        records = {name: list(getattr(level, name)) for name in ("lines", "sectors")}
        for name, number, mask in fields:
            old = records[name][number]
            records[name][number] = old._replace(special=old.special & ~mask)
        return shrinker.best.with_map(**{name: tuple(it) for name, it in records.items()})

    if shrinker.best.demo.boom:
        shrinker.remove(lambda: generalised_fields(shrinker.best.map), cleared)


def _assignments(text: bytes | None) -> list[int]:
    """A new frame without its `Next frame` leads to itself, and can hang a port."""
    lines = enumerate((text or b"").splitlines())
    return [n for n, line in lines if b"=" in line and not line.lower().startswith(b"next frame")]


def _without_lines(text: bytes, gone: Sequence[int]) -> bytes:
    lines = text.splitlines(keepends=True)
    return b"".join(line for number, line in enumerate(lines) if number not in gone)


def drop_patch_lines(shrinker: Shrinker) -> None:
    """Remove single fields and code pointers. Each try restarts the ports, so this comes late."""

    def lines() -> list[int]:
        patch = shrinker.best.base.deh or b""
        header = patch.partition(b"\n\n")[0].count(b"\n") if patch.startswith(b"Patch File") else -1
        return [number for number in _assignments(patch) if number > header]

    if shrinker.best.demo.boom and shrinker.thorough:
        shrinker.remove(
            lines,
            lambda gone: shrinker.best.with_base(
                deh=_without_lines(shrinker.best.base.deh or b"", gone)
            ),
        )


def drop_map_info(shrinker: Shrinker) -> None:
    """Do without the UMAPINFO lump, or without some of its keys."""
    shrinker.attempt(shrinker.best.with_map(map_info=b""))
    shrinker.remove(
        lambda: _assignments(shrinker.best.map.map_info),
        lambda gone: shrinker.best.with_map(
            map_info=_without_lines(shrinker.best.map.map_info, gone)
        ),
    )
