"""Users' text in Markdown, where it must stay text."""

import re
import textwrap


def escaped(text: str) -> str:
    """On one line."""
    return re.sub(r"[\\`*_\[\]<>|&~$#@!]", r"\\\g<0>", " ".join(text.split()))


def code_block(text: str) -> str:
    """Indented, since no text can end such a block, as three backticks would a fenced one."""
    return textwrap.indent(text, "    ", lambda _: True)
