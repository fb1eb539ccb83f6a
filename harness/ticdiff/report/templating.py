"""The template environment that every page shares."""

import base64
import os
import shlex
import subprocess
from collections.abc import Sequence
from functools import cache
from importlib import resources
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from ticdiff.compare.scope_description import scope_phrases
from ticdiff.compare.wording import counted as counted
from ticdiff.tricks.phrases import game_time


@cache
def asset(name: str) -> Markup:
    """A style sheet or a script of ours, to be inlined."""
    return Markup(resources.files(__package__).joinpath("assets", name).read_text("utf-8"))


def data_url(data: bytes, media_type: str = "application/octet-stream") -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def relative_url(path: str) -> str:
    """A link to a file beside the page. Quoting keeps a name from being read as a scheme."""
    return quote(path.lstrip("/"), errors="surrogateescape")


def shell_command(words: Sequence[str]) -> str:
    """A command as it is typed in this platform's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def path_argument(path: object) -> str:
    """A path as a command's argument, which must not look like an option."""
    return f"./{path}" if str(path).startswith("-") else str(path)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ticdiff.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals["asset"] = asset
    environment.filters |= {
        "counted": counted,
        "data_url": data_url,
        "game_time": game_time,
        "grouped": "{:,}".format,
        "relative_url": relative_url,
        "scope_phrases": scope_phrases,
        "shell_command": shell_command,
    }
    return environment


def render(template: str, /, **context: object) -> str:
    """A whole page, which can always be written as UTF-8. Everything but Markup is escaped."""
    page = _environment().get_template(template).render(context)
    # A file name that is not valid UTF-8 reaches us with lone surrogates in it.
    return page.encode("utf-8", "backslashreplace").decode("utf-8")
