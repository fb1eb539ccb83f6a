"""Digests with some bits left out, as the probe and the engine fold them."""

import pytest

from ticdiff.case import cut_case
from ticdiff.formats.masks import EFFECTS, SECTORS, THINGS, Among, Mask, digest_masks
from ticdiff.formats.trace import COLUMNS, THING_COLUMNS
from ticdiff.loading import load_case

TICS = 400
SHOOTABLE = 4


def fold(values):
    digest = 2166136261
    for value in values:
        digest = (digest ^ value & 0xFFFFFFFF) * 16777619 & 0xFFFFFFFF
        digest ^= digest >> 15
    return digest


@pytest.fixture(scope="module")
def fight(freedoom2):
    return cut_case(load_case("DEMO1", freedoom2), TICS)


@pytest.mark.parametrize("name", ["chocolate", "prboom", "engine"])
def test_a_masked_digest_is_the_fold_of_what_chocolate_lists(name, request, fight, chocolate):
    listed = chocolate.play(fight, detail=range(TICS, TICS + 1))
    things, sectors = listed.things.frame(), listed.sectors.frame()
    masks = [Mask(THINGS, field, 1 << place) for place, field in enumerate(THING_COLUMNS[3:], 3)]
    masks += [
        Mask(THINGS, "health", among=Among.UNSHOOTABLE),
        Mask(THINGS, "state", among=Among.BODIES),
        Mask(SECTORS, "light", 0xF0),
    ]
    things.loc[things["flags"] & SHOOTABLE == 0, "health"] = 0
    things.loc[things["type"] == 0, "state"] = 0
    for place, field in enumerate(THING_COLUMNS[3:], 3):
        things[field] &= ~(1 << place)
    sectors["light"] &= ~0xF0

    rows = request.getfixturevalue(name).play_masked(fight, digest_masks(masks)).frame()

    last = rows.iloc[-1]
    assert last["things_masked"] == fold(map(fold, things.iloc[:, 2:].to_numpy().tolist()))
    assert last["sectors_masked"] == fold(map(fold, sectors.iloc[:, 2:6].to_numpy().tolist()))
    stored = ["things_v1", "sectors_v1"]
    assert rows[stored].equals(listed.frame()[stored])


@pytest.mark.parametrize("name", ["chocolate", "engine"])
def test_effects_can_be_left_out_whole(name, request, fight, chocolate):
    things = chocolate.play(fight, detail=range(1, TICS + 1)).things.frame()
    kept = things[things["flags"] & 0x10010 != 0x10]
    assert len(kept) < len(things)

    rows = request.getfixturevalue(name).play_masked(fight, digest_masks([EFFECTS])).frame()

    for tic, listed in [*kept.groupby("tic")][::20]:
        expected = fold(map(fold, listed.iloc[:, 2:].to_numpy().tolist()))
        assert rows["things_masked"][tic - 1] == expected


def test_the_next_case_has_no_masks(fight, chocolate):
    chocolate.play_masked(fight, digest_masks([Mask(THINGS, "flags")]))
    trace = chocolate.play(fight)
    assert (trace.rows.columns, trace.tics) == (COLUMNS, TICS)
