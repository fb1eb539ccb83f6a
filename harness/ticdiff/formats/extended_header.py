"""What may come before a demo's own header: dsda-doom's extension, or PrBoom+'s for UMAPINFO.

dsda-doom's gives each ticcmd one more byte, and says where the demo ends and how many tics it has.
Those two numbers are kept as their difference from the truth, so that they survive an edit.
"""

import struct

from ticdiff.errors import InputError

_DSDA = b"\xff\x1dDSDA\xe6"
_DSDA_SIZES = {1: 16, 2: 17, 3: 18}
_COUNTS = struct.Struct(">II")
_COUNTS_AT, _FLAGS_AT = 8, 16
_FROM_KEY_FRAME, _CASUAL = 1, 2
_UMAPINFO = b"\xffPR+UM"
_UMAPINFO_START = _UMAPINFO + b"\0\x01\x01\0\x08UMAPINFO"
_UMAPINFO_SIZE = len(_UMAPINFO_START) + 8
_ACTIONS = ("jump", "save", "load", "god mode", "no clipping", "free look")

AIR_CONTROL_HEADER = _DSDA + b"\x02" + bytes(_COUNTS.size) + bytes([_CASUAL])
"""The oldest form that has the flag, which the most releases read."""


def read_extension(data: bytes, name: str) -> bytes:
    """The extension with which a demo begins, if it has one."""
    if data.startswith(_UMAPINFO):
        if not data.startswith(_UMAPINFO_START):
            raise InputError(name, "its PrBoom+ header names an extension other than UMAPINFO")
        size = _UMAPINFO_SIZE
    elif data.startswith(_DSDA):
        version = data[len(_DSDA)] if len(data) > len(_DSDA) else 1
        if version not in _DSDA_SIZES:
            cause = f"its dsda-doom header has version {version}; ticdiff reads versions 1 to 3"
            raise InputError(name, cause)
        size = _DSDA_SIZES[version]
    else:
        return b""
    if len(data) <= size:
        raise InputError(name, "the demo is cut short inside its extended header")
    if _flags(data[:size]) & _FROM_KEY_FRAME:
        raise InputError(name, "it starts from a dsda-doom key frame, which ticdiff cannot load")
    return data[:size]


def has_action_bytes(extension: bytes) -> bool:
    return extension.startswith(_DSDA)


def gives_air_control(extension: bytes) -> bool:
    return bool(_flags(extension) & _CASUAL)


def _flags(extension: bytes) -> int:
    return sum(extension[_FLAGS_AT : _FLAGS_AT + 1]) if has_action_bytes(extension) else 0


def with_counts_added(extension: bytes, end: int, tics: int) -> bytes:
    """dsda-doom's extension, with these added to the end marker's place and the number of tics."""
    stored_end, stored_tics = _COUNTS.unpack_from(extension, _COUNTS_AT)
    counts = _COUNTS.pack((stored_end + end) % 2**32, (stored_tics + tics) % 2**32)
    return extension[:_COUNTS_AT] + counts + extension[_COUNTS_AT + _COUNTS.size :]


def check_actions(actions: bytes, players: int, name: str) -> None:
    """Refuse a demo in which the extra byte of any ticcmd asks for something."""
    if used := actions.lstrip(b"\0"):
        tic = (len(actions) - len(used)) // players + 1
        named = ", ".join(it for bit, it in enumerate(_ACTIONS) if used[0] >> bit & 1)
        raise InputError(
            name,
            f"it uses dsda-doom's extended ticcmds ({named or 'an unknown action'} on tic {tic}), "
            "which ticdiff does not read",
        )


def resize_ticcmds(body: bytes, size: int, new_size: int) -> bytes:
    """Each ticcmd is cut, or filled up with zeros."""
    resized = bytearray(len(body) // size * new_size)
    for offset in range(min(size, new_size)):
        resized[offset::new_size] = body[offset::size]
    return bytes(resized)
