"""A real local Dask cluster gives the results of a serial run."""

import os
import socket
import threading
import time

import cloudpickle
import psutil
import pytest
from distributed import Client, LocalCluster

from evotrail import InputError, ServerError
from evotrail.analytics import cluster
from evotrail.analytics.parallel import run_rounds
from evotrail.model.workers import Workers


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as local,
        Client(local) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def graph(module_db, tmp_path_factory):
    for seed in range(3):
        folder = tmp_path_factory.mktemp("cohort")
        module_db.simulate(folder, patients=40, seed=seed, truth_seed=0, off_tree=0.2)
        module_db.load(folder / "alterations.tsv", f"s{seed}")
    return module_db


JOBS = {
    "jackknife": lambda db, **how: db.revolver(
        "s0", name="r", jackknife=30, permutations=49, **how
    ),
    "confidence": lambda db, **how: db.ascetic("s0", name="r", resamples=5, confidence=20, **how),
    "studies": lambda db, **how: db.ascetic(by="study", name="r", resamples=5, confidence=5, **how),
    "permutations": lambda db, **how: db.trajectories(permutations=40, all=True, **how),
}


@pytest.mark.parametrize("job", JOBS)
def test_results_equal_a_serial_run(graph, client, job):
    def fresh(**how):
        found = JOBS[job](graph, **how)
        if len(graph.runs()):
            graph.drop(run="r")
        return found

    def tasks_done():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    serial, before = fresh(jobs=1), tasks_done()
    assert len(serial) and fresh(scheduler=client.scheduler.address).equals(serial)
    assert tasks_done() > before + 2
    assert fresh(jobs=2).equals(serial)


@pytest.mark.parametrize("job", JOBS)
def test_workers_get_no_patient_ids(graph, client, job, monkeypatch):
    class Sent(Exception):
        pass

    def keep(_, work, items):
        raise Sent(cloudpickle.dumps((work, items)))

    monkeypatch.setattr(cluster.Cluster, "spread", keep)
    with pytest.raises(Sent) as sent:
        JOBS[job](graph, scheduler=client.scheduler.address)
    patients = graph.query("MATCH (p:Patient) RETURN p.id")["p.id"]
    assert not [name for name in patients if name.encode() in sent.value.args[0]]


def test_a_killed_worker_changes_nothing(client):
    def slow_round(rng):
        time.sleep(0.02)
        return rng.random()

    def kill_a_busy_worker():
        def state(dask_worker):
            return psutil.Process().pid, dask_worker.state.executed_count

        before = dict(client.run(state).values())
        while not killed:
            killed.extend(p for p, done in client.run(state).values() if done > before[p] + 1)
        psutil.Process(killed[0]).kill()

    killed = []
    threading.Thread(target=kill_a_busy_worker, daemon=True).start()
    found = run_rounds(slow_round, 150, 1, Workers(scheduler=client.scheduler.address), "rounds")
    assert killed and killed[0] not in client.run(os.getpid).values()
    assert found == run_rounds(lambda rng: rng.random(), 150, 1, Workers(jobs=1), "rounds")


def test_an_absent_cluster_is_one_message_and_stores_nothing(graph, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ServerError, match="Dask cluster"):
            graph.revolver("s0", name="r", scheduler=f"127.0.0.1:{closed.getsockname()[1]}")
    assert graph.runs().empty
    with pytest.raises(InputError, match="not both"):
        graph.trajectories(jobs=2, scheduler="127.0.0.1:1")


def test_a_cluster_with_no_worker_says_so(graph, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 8)
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty,
        pytest.raises(ServerError, match="no worker for 8 seconds"),
    ):
        graph.trajectories(scheduler=empty.scheduler_address)
