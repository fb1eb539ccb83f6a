"""Text as editors, shells and spreadsheets save it. PowerShell's `>` writes UTF-16."""

import json


def decode_text(data: bytes) -> str:
    """Our text formats keep their meaning in ASCII, so other bytes may be replaced."""
    return data.decode(json.detect_encoding(data), errors="replace")
