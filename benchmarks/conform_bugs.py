"""Which planted bugs `ticdiff conform` fails.

    python benchmarks/conform_bugs.py [--copy DIR] [NAME]...

There are two lists: the fuzzer's benchmark, and bugs that were written after the suite was frozen.
The second shows how the suite does on bugs that nobody had in mind when making it.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import planted

LISTS = {
    "of the benchmark": planted.BUGS,
    "written afterwards": Path(__file__).with_name("conformance") / "later_bugs.toml",
}


def first_failures(copy: Path, bugs: list[str]) -> Iterator[str]:
    """For each bug, the name of a case or nothing."""
    script = Path(__file__).with_name("conformance") / "first_failures.py"
    command = [sys.executable, str(script), planted.VARIABLE, *bugs]
    with subprocess.Popen(
        command, env=planted.environment(copy), stdout=subprocess.PIPE, text=True
    ) as run:
        yield from map(str.strip, run.stdout or ())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--copy", type=Path, help="keep the compiled copy here, or reuse it")
    parser.add_argument("names", nargs="*", help="only these bugs")
    arguments = parser.parse_args()
    lists = {title: planted.load_bugs(path) for title, path in LISTS.items()}

    with tempfile.TemporaryDirectory() as scratch:
        copy = arguments.copy or Path(scratch)
        if not (copy / "harness").exists():
            planted.build(copy, [bug for bugs in lists.values() for bug in bugs])
        if list(first_failures(copy, [""])) != [""]:
            sys.exit("the copy does not pass with no bug selected")
        for title, bugs in lists.items():
            names = [bug.name for bug in bugs if bug.name in (arguments.names or [bug.name])]
            caught = 0
            for name, case in zip(names, first_failures(copy, names), strict=True):
                caught += bool(case)
                print(f"{name:<34}{case or 'PASSES THE SUITE'}", flush=True)
            print(f"The suite fails {caught} of {len(names)} bugs {title}.\n")


if __name__ == "__main__":
    main()
