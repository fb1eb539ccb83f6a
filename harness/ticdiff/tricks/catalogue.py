"""The 14 tricks, each with a case, a control, a test of success and an explanation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import resources

from ticdiff.case import Case
from ticdiff.errors import InputError
from ticdiff.formats.demo import Demo, parse_demo
from ticdiff.formats.trace import Ending, Trace
from ticdiff.formats.version import detect
from ticdiff.formats.wad import Wad, parse_wad
from ticdiff.tricks import success_criteria as criteria
from ticdiff.tricks.success_criteria import PlayerTrace

MAP = "MAP01"


@cache
def _stored(stem: str) -> tuple[Demo, Wad]:
    folder = resources.files("ticdiff.tricks") / "cases"
    demo, wad = folder / f"{stem}.lmp", folder / f"{stem}.wad"
    return parse_demo(demo.read_bytes(), demo.name), parse_wad(wad.read_bytes(), wad.name)


def stored_case(stem: str, iwad: Wad) -> Case:
    """One of the catalogue's map and demo pairs, on any IWAD of Doom II's kind."""
    if MAP not in iwad.index:
        raise InputError(
            iwad.name, f"the tricks are played on {MAP}, which this IWAD does not have"
        )
    demo, wad = _stored(stem)
    return Case(iwad, demo, (wad,), detect(iwad)[1], name=f"{stem}.lmp")


@dataclass(frozen=True)
class Trick:
    """A quirk of vanilla that a player can use."""

    name: str
    title: str
    explanation: str
    goal: str
    """What `test` looks for."""
    test: Callable[[PlayerTrace], bool]
    control_explanation: str
    """How the control differs, and what comes of it."""
    stem: str = ""
    """The case's files, if not named as the trick."""
    control_stem: str = ""

    def case(self, iwad: Wad) -> Case:
        return stored_case(self.stem or self.name, iwad)

    def control(self, iwad: Wad) -> Case:
        """Nearly the same case, in which vanilla does not perform the trick."""
        return stored_case(self.control_stem or f"{self.stem or self.name}-control", iwad)

    def works(self, case: Case, trace: Trace) -> bool:
        """Whether the trace of a whole case shows the trick. It may raise MissingColumnError."""
        is_whole = trace.ending is Ending.FINISHED and len(trace.rows) == case.demo.tics
        return is_whole and self.test(PlayerTrace(trace))


TRICKS = (
    Trick(
        "sr40",
        "Straferunning (SR40)",
        "Forward and sideways input each add a whole thrust, at right angles. Running at 50 while "
        "strafing at 40 thrusts as 64 would, 38.6 degrees off the way the player faces.",
        "settles above 21 units a tic",
        criteria.outruns_a_runner,
        "Running alone settles at 16.67.",
        control_stem="run",
    ),
    Trick(
        "sr50",
        "SR50",
        "With the strafe toggle held, a turn key strafes too, and adds to the strafe key. The sum "
        "is capped at the forward limit of 50 in place of 40. The price is that nothing can turn.",
        "settles above 23 units a tic",
        criteria.outruns_sr40,
        "Strafing alone settles at 13.33.",
        control_stem="strafe",
    ),
    Trick(
        "skip-glide",
        "Skip glide",
        "A move is a jump: only its end is checked. The player's square cannot slide between two "
        "corners under 32 units apart on both axes, but one fast diagonal move can start before "
        "them and end behind them.",
        "reaches the other room",
        criteria.reaches_the_other_room,
        "At a walk, every move ends between the corners and fails.",
    ),
    Trick(
        "squeeze-glide",
        "Squeeze glide",
        "A gap of 32 units admits the player at exactly one of the 65,536 positions in each unit. "
        "No angle lies exactly along an axis, so a player who pushes at the gap creeps sideways, "
        "and enters if a move happens to end on that position.",
        "passes between the bars",
        criteria.passes_the_bars,
        "The gap is 31 units wide.",
    ),
    Trick(
        "line-skip",
        "Line skip",
        "A line is triggered only if the player's square touches it where the move ends. A move of "
        "over 16 units can start before the line and end clear of it. Northward and eastward moves "
        "that fast are split in two, so there it takes a wallrun.",
        "crosses a teleporter's line and stays",
        criteria.gets_past_the_teleporter,
        "From 9 units further on, the move ends touching the line, and the player is teleported.",
        stem="line-skip-south",
    ),
    Trick(
        "item-bump",
        "Item bump",
        "Items are picked up while a move's end is being checked, before the walls there are "
        "looked at. A fast move into a wall fails, but has already taken what lies behind it.",
        "takes a bonus from the next room",
        criteria.takes_the_bonus_from_outside,
        "At a walk, no move reaches far enough.",
    ),
    Trick(
        "monster-door",
        "Monster door",
        "A monster whose step fails uses every special line that the step touched, from whichever "
        "side. An arch-vile's step of 15 units reaches through a thinner door, and opens it by the "
        "unlocked line on the far side.",
        "gets into a doorway without its key",
        criteria.enters_the_doorway,
        "Both sides of the door are locked.",
    ),
    Trick(
        "wallrun",
        "Wallrun",
        "A move of over 15 units north or east is made in two halves. A half that is blocked "
        "slides along the wall with the whole momentum, so two blocked halves go twice as far.",
        "keeps up over 30 units a tic",
        criteria.outruns_any_input,
        "Southward, the move is not split.",
    ),
    Trick(
        "thingrun",
        "Thingrun",
        "A slide looks only for walls. Blocked by a thing, it falls back on moving along one axis, "
        "again with the whole momentum for each half of a split move.",
        "keeps up over 30 units a tic",
        criteria.outruns_any_input,
        "Southward, the move is not split.",
    ),
    Trick(
        "air-control",
        "Air control",
        "Input does nothing in the air. But a drift into a wall that is too small for the slide to "
        "notice is held back, not lost. Where the wall ends the drift resumes, and the player "
        "seems to turn in mid-air onto a ledge.",
        "lands on the ledge beside the pit",
        criteria.lands_on_the_ledge,
        "One tic of pressing into the wall makes a real slide, which takes the drift away.",
    ),
    Trick(
        "momentum-preservation",
        "Momentum preservation",
        "In a corner, the slide finds the wall ahead and misses the one that the player barely "
        "drifts into. Its approach fails, so it gives up before it has touched the momentum. The "
        "player stands still at full speed, and is off at once when the way opens.",
        "stands still with a momentum of over 10",
        criteria.stands_still_at_speed,
        "Away from the corner the slide works, and stops the player.",
    ),
    Trick(
        "void-glide",
        "Void glide",
        "A slide along a slanted wall measures the momentum by an estimate that is up to 12% too "
        "long. In an acute corner up to four slides fail each tic, and the momentum grows until "
        "one move is longer than the player is wide and ends beyond the wall.",
        "leaves the map",
        criteria.leaves_the_map,
        "A square corner stops the same input.",
    ),
    Trick(
        "elastic-collision",
        "Elastic collision",
        "A short move's search for walls takes each line as endless, so it can hit one that the "
        "player is moving away from. The slide then turns the momentum round, and the player "
        "leaves backwards along that line.",
        "bounces back",
        criteria.bounces_back,
        "From three units further north, the player just stops.",
    ),
    Trick(
        "sleeping-sergeant",
        "Sleeping sergeant",
        "Sight's test for a horizontal line compares a point's x with the line's y. When they "
        "happen to be equal, a step behind the monster is taken to be in between, and blinds it. "
        "Noise still wakes it.",
        "stands unharmed before a sergeant",
        criteria.is_never_shot,
        "The sergeant stands one unit further east, and wakes.",
    ),
)
