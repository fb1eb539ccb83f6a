"""The gameplay random numbers: one fixed table, read in a circle."""

from typing import Final

from mypy_extensions import i64

from ticdiff.engine.core import recorder
from ticdiff.engine.core.log import Log

_TABLE: Final = bytes.fromhex(
    "00086ddcdef1956b4bf8fe8c10424a15d32f50f29a1bcd80a1594d245f6e5530"
    "d48cd3f9164fc8321cbc348cca7844913e46b8be5bc598e0956819b2fcb6cab6"
    "8dc50451b5f2912a27e39cc6e1c1db5d7aaff900af8f46ef2ef6a335a36da887"
    "02eb195c14918a4d45a64eb0add4a6715ea12932ef316fa4463c0225ab4b889c"
    "0b382a928ae549924d3d62c4876a3fc5c35660cb7165aaf7b57150fa6c07ffed"
    "81e24f6b70a667f118dfef78c63a3c528003b8428fe091e051cea32d3f5aa872"
    "3b219f5f1c8b7b627dc40f46c2fd360e6de24711a15dba57f48a14347bfb1a24"
    "112e34e7e84c1fdd5425d8a5d46ac5f2622b27affe91be5476debb8878a3ecf9"
)


class Rng:
    """A position in the table (prndindex). Menus and sounds have their own, which is not here."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self.index: i64 = 0

    def draw(self, caller: str, use: i64 = 0) -> i64:
        """The next number, from 0 to 255 (P_Random).

        `caller` is the C function that asks, and `use` is 1 for the second of two purposes that it
        has. Boom keeps a generator for each purpose.
        """
        return self.draw_for(None, caller, use)

    def draw_for(self, thing: object, caller: str, use: i64 = 0) -> i64:
        """A draw that decides something about another thing than the one that is acting."""
        self.index = (self.index + 1) & 0xFF
        number = self.next_number(caller, use)
        self._log.step("P_Random")
        self._log.step(caller)
        if self._log.wants(recorder.DRAW):
            self._log.record(recorder.DRAW, None, thing, number, caller)
        return number

    def next_number(self, caller: str, use: i64) -> i64:
        return _TABLE[self.index]

    def spread(self, caller: str, use: i64 = 0) -> i64:
        """One draw minus the next (P_SubRandom)."""
        first = self.draw(caller, use)
        return first - self.draw(caller, use)

    def roll(self, sides: i64, caller: str, use: i64 = 0) -> i64:
        """A die: from 1 to `sides`."""
        return self.draw(caller, use) % sides + 1
