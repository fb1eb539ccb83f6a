"""Counts and labelled lines, as every description writes them."""

import textwrap

_LABEL_WIDTH = 11


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def labelled(label: str, text: str) -> str:
    """One entry of a description."""
    body = textwrap.indent(text, " " * (_LABEL_WIDTH + 2))
    return f"  {label:{_LABEL_WIDTH}}{body.lstrip()}"
