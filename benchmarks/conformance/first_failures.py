"""For each bug named, the first case of the suite that fails. conform_bugs.py runs it in its copy.

This is `ticdiff conform --fail-fast` without the pages. The engine reads its bug when it is
imported, so all else is loaded once and each bug gets a fork.
"""

import importlib
import multiprocessing
import os
import sys

from ticdiff.studies.conform.suite import SuiteCase, load_suite


def report(suite: list[SuiteCase], variable: str, bug: str) -> None:
    os.environ[variable] = bug
    from ticdiff.studies.conform.grading import Mark, grade
    from ticdiff.targets.registry import open_target

    failing = (it for it in grade(suite, [open_target("python")]) if it.mark is not Mark.PASSED)
    print(next((it.suite_case.name for it in failing), ""), flush=True)


def main(variable: str, *bugs: str) -> None:
    suite = load_suite()
    for module in "pandas", "ticdiff.compare":
        importlib.import_module(module)
    for bug in bugs:
        fork = multiprocessing.get_context("fork").Process(
            target=report, args=(suite, variable, bug)
        )
        fork.start()
        fork.join()
        if fork.exitcode:
            sys.exit(f"{bug}: the run ended with status {fork.exitcode}")


if __name__ == "__main__":
    main(*sys.argv[1:])
