"""Run the steps of action.yml as GitHub would, in a checkout of a port.

    python benchmarks/action_steps.py CHECKOUT TEMP base=HEAD~1 build='...' program=src/doom

The steps that use other actions are stood in for: a cache is a folder that is still in TEMP.
"""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))


def run_steps(checkout: Path, temp: Path, inputs: Mapping[str, str]) -> int:
    """The exit status of the first step that fails. The job's summary is `temp / "summary.md"`."""
    given = {name: it.get("default") for name, it in ACTION["inputs"].items()} | {**inputs}
    known = {f"inputs.{name}": value for name, value in given.items()}
    known |= {"runner.temp": str(temp), "steps.python.outputs.python-path": sys.executable}
    known["github.event.pull_request.base.sha || github.event.before"] = ""

    def filled(text: str) -> str:
        return re.sub(r"\$\{\{ (.+?) \}\}", lambda it: known[it[1]], text)

    temp.mkdir(parents=True, exist_ok=True)
    outputs, summary = temp / "outputs.txt", temp / "summary.md"
    summary.write_text("")
    github = {
        "ACTION_PATH": ROOT,
        "WORKSPACE": checkout,
        "OUTPUT": outputs,
        "STEP_SUMMARY": summary,
    }
    variables = {f"GITHUB_{name}": str(it) for name, it in github.items()}
    for step in ACTION["runs"]["steps"]:
        if step.get("uses", "").startswith("actions/cache/restore"):
            is_hit = Path(filled(step["with"]["path"])).exists()
            known[f"steps.{step['id']}.outputs.cache-hit"] = str(is_hit).lower()
        if "run" not in step:
            continue
        if "if" in step and known[step["if"].removesuffix(" != 'true'")] == "true":
            continue
        own = {name: filled(value) for name, value in step["env"].items()}
        outputs.write_text("")
        environment = {**os.environ, **variables, "RUNNER_TEMP": str(temp), **own}
        done = subprocess.run(["bash", "-e", "-c", step["run"]], cwd=checkout, env=environment)
        if done.returncode:
            return done.returncode
        for name, _, value in (it.partition("=") for it in outputs.read_text().splitlines()):
            known[f"steps.{step['id']}.outputs.{name}"] = value
    return 0


if __name__ == "__main__":
    checkout, temp = (Path(it).resolve() for it in sys.argv[1:3])
    sys.exit(run_steps(checkout, temp, dict(it.split("=", 1) for it in sys.argv[3:])))
