"""Text as editors, shells and spreadsheets save it."""

import codecs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def guess_encoding(start: bytes) -> str:
    """The codec for a file that starts with these bytes. PowerShell's `>` writes UTF-16."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) >= 8 and all(start[0:8:2]) and not any(start[1:8:2]):
        return "utf-16-le"
    if len(start) >= 8 and all(start[1:8:2]) and not any(start[0:8:2]):
        return "utf-16-be"
    return "utf-8-sig"


def decode_text(data: bytes) -> str:
    """Our text formats keep their meaning in ASCII, so other bytes may be replaced."""
    return data.decode(guess_encoding(data), errors="replace")
