"""Opening and closing all that a campaign holds: its folder, its pool and the signal handlers."""

import contextlib
import importlib.util
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence

from ticdiff.campaign.campaign_outcome import Outcome
from ticdiff.campaign.folder import Folder
from ticdiff.campaign.plan import Limits, Plan
from ticdiff.campaign.pools import Pool
from ticdiff.campaign.pools.local import LocalPool
from ticdiff.campaign.run import Campaign, Observer
from ticdiff.compare.baseline import Baseline
from ticdiff.errors import SetupError
from ticdiff.formats.wad import Wad
from ticdiff.loading.wad_refs import WadCache, WadRef, tiny_iwads


def open_pool(plan: Plan, jobs: int | None = None, scheduler: str | None = None) -> Pool:
    """A worker for each core of this machine, or for each process of a Dask cluster."""
    if scheduler is None:
        return LocalPool(plan, jobs or all_cores())
    if importlib.util.find_spec("distributed") is None:
        raise SetupError("--scheduler needs Dask: pip install 'ticdiff[dask]'")
    from ticdiff.campaign.pools.cluster import ClusterPool

    return ClusterPool(plan, scheduler, jobs)


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_campaign(
    plan: Plan,
    limits: Limits,
    seed: int,
    pool: Pool,
    observer: Observer,
    *,
    wads: Sequence[Wad] = (),
    baseline: Baseline | None = None,
    command: Sequence[str] = (),
) -> Outcome:
    """Run or resume the campaign in `plan.out`, and close the pool."""
    with contextlib.closing(pool), Folder(plan.out).opened() as folder:
        # A user's own engine needs our stand-in IWAD as a file to play a finding by hand.
        for wad in tiny_iwads():
            if WadRef.of(wad) in plan.iwads:
                folder.write(wad.name, wad.data)
        outcome = Outcome(plan, seed, folder.read_totals(), baseline, command)
        campaign = Campaign(outcome, limits, folder, pool, WadCache(wads, plan.runner), observer)
        with _on_interrupt(campaign.interrupt.set):
            return campaign.run()


@contextlib.contextmanager
def _on_interrupt(stop: Callable[[], None]) -> Iterator[None]:
    """Ctrl-C and a polite kill ask for a stop, instead of raising in the middle of a write."""
    names = ("SIGINT", "SIGTERM", "SIGHUP")
    wanted = [getattr(signal, name) for name in names if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        wanted = []
    with contextlib.ExitStack() as stack:
        for number in wanted:
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop()))
        yield
