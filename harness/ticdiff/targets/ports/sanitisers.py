"""The options with which a build's AddressSanitizer and UBSan run."""

from collections.abc import Mapping

COMMONPLACE = frozenset(("signed-integer-overflow", "invalid-shift-base", "misaligned-pointer-use"))
"""UBSan's errors that Doom's arithmetic and its way of reading WADs are built on."""

# The reports must come where and as crash_log.py reads them. Symbols are looked up once, on the
# host: a sanitiser would load the debug information again in each case.
_NEEDED = (
    "log_path=stderr:color=never:print_summary=1:symbolize=0:stack_trace_format=DEFAULT"
    ":strip_path_prefix=''"
)


def sanitiser_environment(given: Mapping[str, str]) -> dict[str, str]:
    """The user's own options outrank our defaults, but not what is needed."""
    options = {
        "ASAN_OPTIONS": (
            # A port frees little on its way out. Without frame pointers, only the slow unwinder
            # can tell who called Z_Free. The probe halts a case, but not the start-up.
            "detect_leaks=0:fast_unwind_on_malloc=0:malloc_context_size=8:halt_on_error=0",
            # It would refuse to be loaded after the probe.
            f"{_NEEDED}:verify_asan_link_order=0",
        ),
        "UBSAN_OPTIONS": ("", f"{_NEEDED}:print_stacktrace=1:report_error_type=1"),
    }
    return {
        name: ":".join(filter(None, (defaults, given.get(name), needed)))
        for name, (defaults, needed) in options.items()
    }
