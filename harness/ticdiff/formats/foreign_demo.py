"""Names for the files that people take for demos that ticdiff reads."""

from ticdiff.formats.encoding import decode_text

_SIGNATURES = {
    b"IWAD": "a WAD",
    b"PWAD": "a WAD",
    b"PK\x03\x04": "a zip",
    b"FORM": "a ZDoom demo",
    b"ZCLD": "a Zandronum demo",
    b"ODAD": "an Odamex demo",
    b"\xffETERN": "an Eternity Engine demo",
}
_VERSIONS = {
    101: "a Strife demo",
    **dict.fromkeys((200, 201), "a demo of Boom 2.00 or 2.01, complevel 8"),
    **dict.fromkeys(range(222, 225), "an ID24 demo"),
}
_HIGHEST_SKILL = 4
_SAMPLE_BYTES = 1 << 14


def is_text(data: bytes) -> bool:
    """Whether a file starts as text does."""
    return all(letter >= " " or letter in "\t\r\n" for letter in decode_text(data[:256]))


def is_lxdoom_demo(data: bytes) -> bool:
    """It has MBF's version byte and Boom's signature."""
    return data.startswith(b"\xcb\x1dB")


def name_foreign_demo(data: bytes) -> str | None:
    """What a file that ticdiff does not read as a demo is instead, if its first bytes tell."""
    if is_lxdoom_demo(data):
        return "an LxDoom demo, complevel 10"
    for signature, name in _SIGNATURES.items():
        if data.startswith(signature):
            return name
    if data[0] in _VERSIONS:
        return f"{_VERSIONS[data[0]]} (version {data[0]})"
    if data[0] <= _HIGHEST_SKILL and 1 <= data[1] <= 9 and data[2] and any(data[3:19]):
        return _name_versionless_demo(data[:_SAMPLE_BYTES])
    return None


def _name_versionless_demo(data: bytes) -> str:
    """Doom 1.2 and Heretic share a header; their ticcmds have four and six bytes.

    Players hold their keys, so bytes repeat best at the distance of one true tic.
    """
    players = max(1, sum(map(bool, data[3:7])))
    body = data[7:].partition(b"PWAD")[0]

    def changes(size: int) -> int:
        return sum(a != b for a, b in zip(body[:-48], body[size * players :], strict=False))

    def ends_after_whole_tic(size: int) -> bool:
        return body.endswith(b"\x80") and (len(body) - 1) % size == 0

    if (changes(6), not ends_after_whole_tic(6)) < (changes(4), not ends_after_whole_tic(4)):
        return "a Heretic or Hexen demo"
    return "a Doom 1.2 demo"
