"""Naming a crash by its backtrace."""

from ticdiff.compare.crash_site import crash_site
from ticdiff.formats.crash import ABORT, Crash, Frame


def test_a_fault_that_the_port_caught_is_named_by_where_it_happened():
    """This is dsda-doom's stack when a setting makes it divide by zero at start-up."""
    names = ("I_Error", "I_SignalHandler", "", "dsda_SetupStretchParams", "R_ExecuteSetViewSize")
    stack = tuple(Frame("module", 0, name, own=bool(name)) for name in names)
    assert crash_site(Crash(ABORT, stack)).text == "I_Error in dsda_SetupStretchParams"
