"""UMAPINFO lumps, read as dsda-doom reads them. Only what play can feel is kept."""

import re
from typing import NamedTuple

from ticdiff.errors import InputError
from ticdiff.formats.c_numbers import scanned
from ticdiff.formats.thing_names import THING_NUMBERS

CLEARED = "-"
"""As a text or an ending: none, even where the game has one."""
CAST, BUNNY, USUAL_ENDING = "$CAST", "$BUNNY", "!"

_TOKEN = re.compile(
    r"""(?P<space>[ \t\0\r\n]++ | //[^\r\n]*+ | /\*.*?(?:\*/|\Z))
    | (?P<boolean>(?i:true|false)(?![\w/\\]))
    | (?P<word>[A-Za-z_$][\w/\\]*+)
    | (?P<fraction>(?:[0-9]*+\.[0-9]*+|[0-9]{2,}+(?=e))(?:e[-+0-9]?[0-9]*+)?)
    | (?P<integer>0[xX][0-9A-Fa-f]{1,20}+ | 0[0-7]{0,30}+ | [0-9]{1,30}+)
    | "(?P<string>(?:[^"\\]|\\.)*+)"
    | (?P<sign>.)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_KIND_NAMES = {
    "word": "a name",
    "string": "a string in quotes",
    "integer": "a whole number",
    "fraction": "a number",
    "boolean": "true or false",
}
_ESCAPE = re.compile(r"\\([xX][0-9A-Fa-f]{0,2}|[0-7]{1,3}|.)", re.DOTALL)
_ESCAPED = dict(zip("abfntrv\n", [*"\a\b\f\n\t\r\v", ""], strict=True))
_DOOM_MAP = re.compile(r"E(0|[1-9][0-9]*)M(0|[1-9][0-9]*)")
_DOOM_II_MAP = re.compile(r"MAP(0[0-9]|[1-9][0-9]+)")

_LUMP_KEYS = "levelpic", "skytexture", "music", "exitpic", "enterpic", "interbackdrop", "intermusic"
_ENDING_KEYS = {"endgame": USUAL_ENDING, "endcast": CAST, "endbunny": BUNNY}
_LAST_MAPS = {"MAP30": CAST, "E1M8": "CREDIT", "E2M8": "VICTORY2", "E3M8": BUNNY, "E4M8": "ENDPIC"}
_EXITS = (11, 51, 52, 124)
"""The only specials that a boss can set off without a tag."""


class BossAction(NamedTuple):
    """A line special that goes off when the last thing of a type dies."""

    kind: int
    """One less than the type's number in a patch."""
    special: int
    tag: int


class MapInfo(NamedTuple):
    """One map's entry (MapEntry)."""

    next: tuple[int, int] | None = None
    """The episode, which is 1 in Doom II, and the map."""
    next_secret: tuple[int, int] | None = None
    par_time: int = 0
    """In seconds, or 0 if it is not set."""
    ending: str = ""
    """A picture's name, `CAST`, `BUNNY`, `USUAL_ENDING`, `CLEARED`, or nothing (endpic)."""
    no_intermission: bool = False
    text: str | None = None
    """What is shown after the normal exit, or `CLEARED`."""
    secret_text: str | None = None
    boss_actions: tuple[BossAction, ...] | None = None
    """These replace the map's usual ones, unless they are None."""

    @property
    def ends_game(self) -> bool:
        return self.ending not in ("", CLEARED)


def parse_umapinfo(data: bytes, name: str, commercial: bool) -> dict[str, MapInfo]:
    """Each map's last entry. `name` is what messages call the lump."""
    return _UmapinfoReader(data, name, commercial).entries()


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "xX":
        return chr(int("0" + code[1:], 16))
    return chr(int(code, 8) & 0xFF) if code[0] in "01234567" else _ESCAPED.get(code, code)


class _UmapinfoReader:
    """Reads a whole lump (ParseUMapInfo). What stops dsda-doom is an InputError."""

    def __init__(self, data: bytes, name: str, commercial: bool) -> None:
        self._name = name
        self._commercial = commercial
        self._text = data.decode("latin-1")
        self._tokens = (it for it in _TOKEN.finditer(self._text) if it.lastgroup != "space")
        self._token = next(self._tokens, None)
        self._position = 0

    def _abort(self, why: str) -> InputError:
        line = self._text.count("\n", 0, self._position) + 1
        return InputError(self._name, f"line {line}: {why}")

    def _take(self, kind: str, text: str = "") -> str | None:
        """The next token, if it is of a kind and, where that is given, has a text."""
        token = self._token
        if token is None or token.lastgroup != kind or text not in ("", token[kind].lower()):
            return None
        self._position, self._token = token.start(), next(self._tokens, None)
        return token[kind]

    def _need(self, kind: str, text: str = "") -> str:
        if (taken := self._take(kind, text)) is None:
            raise self._unexpected(repr(text) if text else _KIND_NAMES[kind])
        return taken

    def _unexpected(self, wanted: str) -> InputError:
        self._position = self._token.start() if self._token else len(self._text)
        found = repr(self._token[0][:40]) if self._token else "the end"
        return self._abort(f"expected {wanted}, but found {found}")

    def _string(self) -> str:
        return _ESCAPE.sub(_unescaped, self._need("string").partition("\0")[0]).partition("\0")[0]

    def _lump(self) -> str:
        if len(name := self._string()) > 8:
            raise self._abort(f"the name {name[:40]!r} is longer than 8 characters")
        return name.upper()

    def _boolean(self) -> bool:
        return self._need("boolean").lower() == "true"

    def _sign(self) -> str:
        return self._take("sign", "-") or self._take("sign", "+") or ""

    def _integer(self) -> int:
        return scanned(self._sign() + self._need("integer"))

    def _map(self, name: str) -> tuple[int, int]:
        """G_ValidateMapName."""
        numbers = (_DOOM_II_MAP if self._commercial else _DOOM_MAP).fullmatch(name)
        if not numbers or len(name) > 8:
            example = "MAP01" if self._commercial else "E1M1"
            raise self._abort(f"{name[:40]!r} is no map of this IWAD's form, such as {example}")
        return 1 if self._commercial else int(numbers[1]), int(numbers.groups()[-1])

    def _more(self) -> bool:
        return self._take("sign", ",") is not None

    def entries(self) -> dict[str, MapInfo]:
        entries = {}
        while self._token:
            self._need("word", "map")
            name = self._need("word").upper()
            episode, level = self._map(name)
            self._need("sign", "{")
            info = MapInfo()
            while not self._take("sign", "}"):
                key = self._need("word").lower()
                self._need("sign", "=")
                info = self._with_value(info, key)
            if info.ends_game:
                info = info._replace(next=None)
            elif not info.next and not info.ending:
                ending = _LAST_MAPS.get(name, "")
                info = info._replace(ending=ending, next=None if ending else (episode, level + 1))
            entries[name] = info
        return entries

    def _with_value(self, info: MapInfo, key: str) -> MapInfo:
        match key:
            case "next":
                return info._replace(next=self._map(self._lump()))
            case "nextsecret":
                return info._replace(next_secret=self._map(self._lump()))
            case "partime":
                return info._replace(par_time=self._integer())
            case "endpic":
                return info._replace(ending=self._lump())
            case "endgame" | "endcast" | "endbunny":
                return info._replace(ending=_ENDING_KEYS[key] if self._boolean() else CLEARED)
            case "nointermission":
                return info._replace(no_intermission=self._boolean())
            case "intertext":
                return info._replace(text=self._story())
            case "intertextsecret":
                return info._replace(secret_text=self._story())
            case "bossaction":
                return info._replace(boss_actions=self._boss_actions(info.boss_actions))
        self._pass_over(key)
        return info

    def _story(self) -> str:
        if self._take("word", "clear"):
            return CLEARED
        lines = [self._string()]
        while self._more():
            lines.append(self._string())
        # dsda-doom looks only at the first character for its mark.
        return CLEARED if lines[0].startswith(CLEARED) else "\n".join(lines)

    def _boss_actions(self, before: tuple[BossAction, ...] | None) -> tuple[BossAction, ...] | None:
        name = self._need("word")
        if name.lower() == "clear":
            return ()
        if name.lower() not in THING_NUMBERS:
            raise self._abort(f"there is no type of thing called {name[:40]!r}")
        self._need("sign", ",")
        special = self._integer()
        self._need("sign", ",")
        action = BossAction(THING_NUMBERS[name.lower()], special, self._integer())
        return (*(before or ()), action) if action.tag or special in _EXITS else before

    def _pass_over(self, key: str) -> None:
        """Check the value of a key that changes only what is seen or heard, or is unknown."""
        if key in _LUMP_KEYS:
            self._lump()
        elif key in ("label", "episode") and self._take("word", "clear"):
            pass
        elif key in ("label", "levelname", "author"):
            self._string()
        elif key == "episode":
            self._lump()
            for _ in range(2):
                if self._more():
                    self._string()
        else:
            self._any_value()
            while self._more():
                self._any_value()

    def _any_value(self) -> None:
        kinds = ("integer", "fraction") if self._sign() else _KIND_NAMES
        if all(self._take(kind) is None for kind in kinds):
            raise self._unexpected("a value")
