"""Scenes with a UMAPINFO lump, which decides where exits lead and what a boss's death does."""

from dataclasses import replace

from hypothesis.strategies import DrawFn

from ticdiff.generate.basic_strategies import chance, integers, odds, pick, picks
from ticdiff.generate.boom.special_choice import any_mover
from ticdiff.generate.editor_numbers import Activation
from ticdiff.generate.inputs.player import HALF_TURN, RUN, USE, PlayerInputs
from ticdiff.generate.levels.map_draft import MapDraft
from ticdiff.generate.levels.room_row import LineSpec, RoomRow
from ticdiff.generate.scenes import bosses
from ticdiff.generate.scenes.scene import SQUARE, Scene

_BOSSES = ("BaronOfHell", "Fatso", "Arachnotron", "Cyberdemon", "SpiderMastermind")
_ENDINGS = (
    *("", "", "", "nointermission = true", "partime = 1", "partime = 200"),
    *('intertext = "On."', "intertext = clear", 'intertextsecret = "Aside."'),
    *("intertextsecret = clear", "endgame = false", "endgame = true"),
    "endgame = true\nnointermission = true",
    'endpic = "CREDIT"',
)
_REFUSED_TO_BOSSES = (97, 195, 1, 133, 244)


def _name(draft: MapDraft, episode: int, number: int) -> str:
    return f"MAP{number:02}" if draft.game.commercial else f"E{episode}M{number}"


def _entry(name: str, lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in (f"map {name}", "{", *filter(None, lines), "}", ""))


def rerouted_exits(draw: DrawFn, draft: MapDraft) -> Scene:
    """An exit ahead and a secret one behind, on maps that follow each other in any order."""
    rooms = RoomRow(draft, 64)
    rooms.add(40)
    home = rooms.add(64, entry=LineSpec(pick(draw, (124, 51)), flipped=True), span=(-200, 200))
    rooms.add(48, entry=LineSpec(pick(draw, (52, 11))))
    rooms.close()
    if draft.game.commercial:
        slots = [(1, it) for it in (1, 6, 11, 15, 30, 31)]
    else:
        slots = [(1, 1), (1, 3), (1, 8), (2, 1), (2, 9), (3, 8)]
    names = [_name(draft, *slot) for slot in slots]
    entries = []
    for name in names:
        leads, onward, hides, secret, ending = picks(
            draw, odds(0.85), names, odds(0.5), names, _ENDINGS
        )
        routes = [f'next = "{onward}"' * leads, f'nextsecret = "{secret}"' * hides]
        entries.append(_entry(name, [*routes, ending]))

    def script(player: PlayerInputs) -> None:
        while not player.done:
            player.hold(1, turn=HALF_TURN * draw(chance(0.4)))
            player.tap(draw(integers(20, 60)), 2, USE, RUN)
            player.hold(pick(draw, (0, 0, 0, 150)))

    info = "".join(entries).encode()
    return Scene(script, home, SQUARE, pick(draw, slots), (300, 600), facing=True, map_info=info)


def boss_actions(draw: DrawFn, draft: MapDraft) -> Scene:
    """Bosses who are telefragged in turn, and each set off any line special, or none."""
    scene = bosses.many_bosses(draw, draft)
    assert scene.slot
    lines = ["bossaction = clear"] * draw(chance(0.3))
    for _ in range(pick(draw, (3, 5, 8, 0))):
        mover = any_mover(draw, Activation.WALK, Activation.USE)
        others = (pick(draw, (11, 52, 51, 124)), pick(draw, _REFUSED_TO_BOSSES))
        boss, special, tag = picks(draw, _BOSSES, (mover,) * 8 + others, (666, 667, 666, 667, 0))
        lines.append(f"bossaction = {boss}, {special}, {tag}")
    name = _name(draft, *scene.slot)
    return replace(scene, patch=None, map_info=_entry(name, [*lines, f'next = "{name}"']).encode())
