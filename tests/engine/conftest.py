import numpy as np
import pytest

from ticdiff.demo_diff.one_case import load_listing
from ticdiff.formats.trace import Ending
from ticdiff.loading.manifest import MANIFEST, Listing, read_manifest


@pytest.fixture(scope="session")
def corpus(shared):
    """The corpus's listings, by the demo's path."""
    return {one.name: one for one in read_manifest(shared / "corpus" / MANIFEST, Listing("", ""))}


@pytest.fixture(scope="session")
def corpus_case(corpus):
    return lambda name: load_listing(corpus[name], None)[0]


@pytest.fixture(scope="session")
def follows_chocolate(engine, chocolate):
    """Checks that the engine gives Chocolate Doom's whole trace, and returns the engine's."""

    def check(case, ending=Ending.FINISHED):
        ours, theirs = engine.play(case), chocolate.play(case)
        assert (ours.ending, theirs.ending) == (ending, ending), (ours.message, theirs.message)
        assert ending is not Ending.FINISHED or ours.tics == case.demo.tics
        np.testing.assert_array_equal(ours.rows.rows(), theirs.rows.rows())
        return ours

    return check
