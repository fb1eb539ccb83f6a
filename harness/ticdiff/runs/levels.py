"""The figures of each level that a run finishes, and dsda-doom's levelstat.txt."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ticdiff.engine.core.options import SECOND

if TYPE_CHECKING:
    from ticdiff.case import Case
    from ticdiff.formats.trace import Trace

_SHARE = r"(-?\d+)/(\d+) *(?:\(([-+\d]+)\))? *"
_LINE = re.compile(rf"(\w+?)(s?) - +(\d+):([\d.]+) \(.*?\) +K: +{_SHARE}I: +{_SHARE}S: +{_SHARE}")


class Share(NamedTuple):
    """Of a level's monsters, items or secrets."""

    by_player: tuple[int, ...]
    total: int

    @property
    def got(self) -> int:
        return sum(self.by_player)


class LevelFigures(NamedTuple):
    map: str
    tics: int
    kills: Share
    items: Share
    secrets: Share
    secret_exit: bool = False

    @property
    def shares(self) -> dict[str, Share]:
        return {"kills": self.kills, "items": self.items, "secrets": self.secrets}

    def as_json(self) -> dict[str, object]:
        got = {name: share.got for name, share in self.shares.items()}
        totals = {f"total_{name}": share.total for name, share in self.shares.items()}
        return {"map": self.map, "tics": self.tics, **got, **totals}


def levelstat(levels: Sequence[LevelFigures]) -> str:
    """A line for each level. The running total leaves out each level's fraction of a second."""
    rows, seconds = [], 0
    for level in levels:
        seconds += level.tics // SECOND
        row = {"minutes": level.tics // (60 * SECOND), "all": seconds // 60}
        cells = {name: str(number) for name, number in row.items()}
        for name, share in level.shares.items():
            each = "+".join(map(str, share.by_player))
            cells[name], cells[f"total {name}"] = str(share.got), str(share.total)
            cells[f"each {name}"] = f" ({each})" if len(share.by_player) > 1 else ""
        rows.append((level, seconds % 60, cells))

    def padded(cells: dict[str, str], name: str, align: str = ">") -> str:
        return f"{cells[name]:{align}{max(len(row[2][name]) for row in rows) or ''}}"

    def share_of(cells: dict[str, str], name: str, gap: str = "") -> str:
        counts = f"{padded(cells, name)}/{padded(cells, f'total {name}', '<')}"
        return f"{name[0].upper()}: {counts}{gap}{padded(cells, f'each {name}')}"

    return "".join(
        f"{level.map}{'s' * level.secret_exit} - "
        f"{padded(cells, 'minutes')}:{level.tics % (60 * SECOND) / SECOND:05.2f} "
        f"({padded(cells, 'all')}:{rest:02})  "
        f"{share_of(cells, 'kills')}  {share_of(cells, 'items')}  "
        f"{share_of(cells, 'secrets', ' ')}\n"
        for level, rest, cells in rows
    )


def parse_levelstat(text: str) -> list[LevelFigures]:
    levels = []
    for name, secret, minutes, seconds, *counts in _LINE.findall(text):
        kills, items, secrets = (
            Share(tuple(map(int, (each or got).split("+"))), int(total))
            for got, total, each in zip(counts[::3], counts[1::3], counts[2::3], strict=True)
        )
        tics = round((int(minutes) * 60 + float(seconds)) * SECOND)
        levels.append(LevelFigures(name, tics, kills, items, secrets, bool(secret)))
    return levels


def levels_in_trace(case: "Case", trace: "Trace") -> list[LevelFigures]:
    """By the first tic of each intermission or text screen. A trace does not tell which exit."""
    from ticdiff.case import case_changes
    from ticdiff.formats.version import map_name

    rows = trace.frame()
    has_left = rows["game_state"].ne(0) & rows.groupby("player")["game_state"].shift().eq(0)
    levels = []
    for _, players in rows[has_left].groupby("tic"):
        first = {name: int(value) for name, value in players.iloc[0].items()}
        kills, items, secrets = (
            Share(tuple(players[name].tolist()), first[f"total_{name}"])
            for name in ("kills", "items", "secrets")
        )
        name = map_name(case.iwad, first["episode"], first["map"], case_changes(case))
        levels.append(LevelFigures(name, first["level_time"], kills, items, secrets))
    return levels
