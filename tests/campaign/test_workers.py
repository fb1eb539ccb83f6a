"""Real processes: workers that die, campaigns that are killed, and a Dask cluster."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from campaign.fakes import DiesWhileSending, Listener, plan_for, run
from ticdiff.campaign.finding_folder import load_finding
from ticdiff.campaign.finding_record import read_record
from ticdiff.campaign.pools.local import LocalPool
from ticdiff.campaign.start import open_pool
from ticdiff.errors import SetupError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_worker_is_replaced_and_its_cases_are_played(tmp_path):
    plan = plan_for("slow_left", tmp_path)
    pool, killed = LocalPool(plan, 2), []

    def kill_one(phase, outcome):
        if outcome.findings and not killed:
            killed.append(next(iter(pool._workers.values())).process)
            killed[0].kill()

    outcome = run(plan, cases=100, pool=pool, listener=Listener(kill_one))
    assert (outcome.lost_workers, outcome.tally.cases) == (1, 100)
    assert {item.record.verdict for item in outcome.findings} == {"mismatch"}


def test_a_worker_that_dies_while_it_sends_a_result_is_noticed(tmp_path):
    pool = LocalPool(plan_for("twin", tmp_path), 1)
    try:
        (worker,) = pool.workers()
        error = pool.submit(worker, DiesWhileSending()).exception(timeout=60)
        assert "signal 9" in pool.remove(worker, error).how
    finally:
        pool.close()


@pytest.mark.parametrize(("fault", "verdict"), [("segfault", "crash"), ("endless_loop", "timeout")])
def test_a_case_that_takes_its_worker_with_it_is_a_finding(tmp_path, fault, verdict):
    plan = plan_for(fault, tmp_path, patience=0.3)
    outcome = run(plan, cases=1000, findings=1, pool=LocalPool(plan, 1))
    (item,) = outcome.findings
    assert (item.record.verdict, outcome.exit_code) == (verdict, 1)
    assert item.record.summary.startswith((f"{fault} crashed", f"{fault} timed out"))
    assert sum(load_finding(outcome.folder_of(item))[0].demo.body) % 10 == 0


@pytest.mark.differential
@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_campaign_leaves_no_process_and_resumes(tmp_path, cli, how, status):
    arguments = ["fuzz", "--target", "python+split-negative", "--features", "movement"]
    arguments += ["--runner", "local", "--jobs", "1", "--seed", "1", "--out", str(tmp_path)]
    command = [sys.executable, "-m", "ticdiff", *arguments, "--time", "100"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as campaign:
        try:
            wait_until(lambda: any(tmp_path.glob("findings/[!.]*")))
            family = psutil.Process(campaign.pid).children(recursive=True)
            os.killpg(campaign.pid, how)
            assert b"Traceback" not in campaign.communicate(timeout=60)[1]
        finally:
            campaign.kill()
    assert campaign.returncode == status
    assert len(family) > 3
    wait_until(lambda: all(map(is_gone, family)))

    before = {str(path) for path in tmp_path.glob("findings/[!.]*") if read_record(path)}
    resumed = cli(*arguments, "--cases", "0", "--shrink-time", "0", "--json")
    assert resumed.exit_code == 1
    assert {finding["path"] for finding in resumed.json["findings"]} == before


def test_a_dask_campaign_finds_the_bug_though_a_worker_is_killed(tmp_path):
    from distributed import LocalCluster

    plan, killed = plan_for("slow_left", tmp_path), []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:

        def kill_one(phase, outcome):
            if phase == "searching" and not killed:
                killed.append(next(iter(cluster.workers.values())).pid)
                os.kill(killed[0], signal.SIGKILL)

        pool = open_pool(plan, scheduler=cluster.scheduler_address)
        outcome = run(plan, cases=100, shrink=20, pool=pool, listener=Listener(kill_one))
    assert (outcome.workers, outcome.lost_workers, outcome.tally.cases) == (2, 1, 100)
    assert outcome.findings[0].record.size.tics == 1


def test_a_scheduler_that_cannot_be_reached_gets_one_message(tmp_path):
    with pytest.raises(SetupError, match="no Dask scheduler answers"):
        open_pool(plan_for("twin", tmp_path), scheduler="nonsense://")
