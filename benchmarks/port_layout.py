"""Find the layout of a stripped binary, and print it as a descriptor's `layout` tables.

Usage: python benchmarks/port_layout.py BUILD STRIPPED

BUILD is the same source built by the same compiler and flags, with debug information. That gives
the offsets in its structures. Its addresses differ, so both programs are disassembled (objdump),
and their code is compared with every address blanked out. A run of instructions that occurs once
in each is the same code, and so refers to the same things. Each such reference is a vote for where
a global or a function lies in the stripped binary.
"""

import bisect
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from ticdiff.errors import TicdiffError
from ticdiff.targets.ports.build_descriptor import missing_names, read_build
from ticdiff.targets.ports.debug_info import Binary, Symbol
from ticdiff.targets.ports.descriptors import Layout

RUN_LENGTH = 8
LEAST_MATCHED = 0.9
"""Offsets are part of the instructions, so with other structures much less code would match."""
LEAST_MAJORITY = 0.9

_LINE = re.compile(r"^ *([0-9a-f]+):\t(.*)$", re.MULTILINE)
_ADDRESS = re.compile(r"(?:-?0x[0-9a-f]+(\(%rip\).*?) *# | +)([0-9a-f]+) <.*")
_FILLER = re.compile(r"\bnop|^xchg +%ax,%ax")


class Instruction(NamedTuple):
    address: int
    text: str
    """Without the address that it refers to."""
    target: int | None


class Match(NamedTuple):
    share: float
    """Of the build's distinctive runs, those that the stripped binary has too."""
    votes: dict[int, Counter[int]]
    """For an address in the build, how often each distance to its twin was seen."""


def disassemble(program: Path) -> list[Instruction]:
    command = ["objdump", "--disassemble", "--section=.text", "--no-show-raw-insn", str(program)]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    instructions = []
    for address, text in _LINE.findall(listing):
        if found := _ADDRESS.search(text):
            blanked = text[: found.start()] + (found[1] or "")
            instructions.append(Instruction(int(address, 16), blanked, int(found[2], 16)))
        elif not _FILLER.search(text):
            instructions.append(Instruction(int(address, 16), text, None))
    return instructions


def unique_runs(code: list[Instruction]) -> dict[tuple[str, ...], int]:
    """Where each run that occurs only once begins."""
    texts = [instruction.text for instruction in code]
    runs = [tuple(texts[n : n + RUN_LENGTH]) for n in range(len(texts) - RUN_LENGTH + 1)]
    counts = Counter(runs)
    return {run: n for n, run in enumerate(runs) if counts[run] == 1}


def match_code(build: Path, stripped: Path) -> Match:
    ours, theirs = disassemble(build), disassemble(stripped)
    our_runs, their_runs = unique_runs(ours), unique_runs(theirs)
    shared = our_runs.keys() & their_runs.keys()
    twins = {(our_runs[it] + n, their_runs[it] + n) for it in shared for n in range(RUN_LENGTH)}
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for our, their in ((ours[left], theirs[right]) for left, right in twins):
        votes[our.address][their.address - our.address] += 1
        if our.target is not None and their.target is not None:
            votes[our.target][their.target - our.target] += 1
    return Match(len(shared) / len(our_runs), votes)


def locate(name: str, address: int, symbols: list[Symbol], match: Match) -> int:
    """Where something of the build lies in the stripped binary. Its whole symbol votes."""
    start, size = symbols[bisect.bisect(symbols, address, key=lambda it: it.address) - 1]
    votes = sum((match.votes.get(it, Counter()) for it in range(start, start + size)), Counter())
    if not votes:
        sys.exit(f"{name}: no matching code refers to it")
    (distance, count), *_ = votes.most_common()
    if count < LEAST_MAJORITY * votes.total():
        sys.exit(f"{name}: only {count} of {votes.total()} references agree")
    print(f"{name}: {count} of {votes.total()} references agree", file=sys.stderr)
    return address + distance


def find_layout(build: Path, stripped: Path) -> Layout:
    port = read_build(f"build:{build}")
    if missing := missing_names(port):
        sys.exit(f"{build} has no {', '.join(missing.values())}")
    match = match_code(build, stripped)
    print(f"{match.share:.1%} of the build's code matches", file=sys.stderr)
    if match.share < LEAST_MATCHED:
        sys.exit("that is too little: build the same source with the same compiler and flags")
    with build.open("rb") as file:
        symbols = sorted(it for it in Binary(file).symbols.values() if it.size)
    addresses: dict[str, int | list[int]] = {}
    for name, value in port.layout["symbols"].items():
        address, *size = [value] if isinstance(value, int) else value
        address = locate(name, address, symbols, match)
        addresses[name] = [address, *size] if size else address
    return {**port.layout, "symbols": addresses}


def as_toml(layout: Layout) -> str:
    tables = []
    for group, values in layout.items():
        show = hex if group == "symbols" else str
        lines = [
            f"{name} = {show(it) if isinstance(it, int) else f'[{show(it[0])}, {it[1]}]'}\n"
            for name, it in values.items()
        ]
        tables.append("".join([f"[layout.{group}]\n", *lines]))
    return "\n".join(tables)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        print(as_toml(find_layout(*map(Path, sys.argv[1:]))), end="")
    except TicdiffError as error:
        sys.exit(str(error))
