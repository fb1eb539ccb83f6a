"""The engine with continuous collision."""

from ticdiff.models.swept.motion import SweptMotion
from ticdiff.targets.python import EngineTarget


class SweptTarget(EngineTarget):
    def __init__(self) -> None:
        super().__init__("swept", SweptMotion)
