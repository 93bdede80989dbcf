"""Readers beside writers, a full disk, a restart and Ctrl-C."""

import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

import evotrail
from evotrail.server import local
from tests.conftest import COMMAND, cli
from tests.helpers import chain, snapshot, table


def test_eight_readers_see_only_whole_studies(db, home, tmp_path):
    def version(name, patients, *drivers):
        rows = (row for n in range(patients) for row in chain(f"{name}{n}", *drivers))
        return table(tmp_path, *rows, name=f"{name}.tsv")

    db.load(version("kept", 5, "A", "B"), "kept")
    old, new = version("old", 300, "A", "B"), version("new", 200, "B", "A")
    counting = """MATCH (p:Patient) RETURN count(p) AS patients,
                  count { (:Clone)-[:CARRIES]->() } AS hits, count { ()-[:HAS_ORDER]->() } AS n"""
    questions = [
        (
            lambda own: own.trajectory("A > B")[["assayed", "supporting", "reverse"]].values[-1],
            {(5, 5, 0), (305, 305, 0), (205, 5, 200)},
        ),
        (lambda own: own.query(counting).values[0], {(n, 2 * n, n) for n in (5, 305, 205)}),
        (lambda own: own.studies()["patients"], {(5,), (5, 300), (5, 200)}),
        (
            lambda own: own.trajectories(permutations=0)["supporting"].sort_values(),
            {(5,), (305,), (5, 200)},
        ),
    ] * 2
    finished = threading.Event()

    def keep_asking(ask):
        with evotrail.connect(home=home) as own:
            seen = set()
            while not finished.wait(0.02):
                seen.add(tuple(ask(own)))
            return seen

    with ThreadPoolExecutor(8) as pool:
        readers = [pool.submit(keep_asking, ask) for ask, _ in questions]
        try:
            for _ in range(3):
                db.load(old, "s")
                db.load(new, "s", replace=True)
                db.drop(study="s")
        finally:
            finished.set()
    for reader, (_, whole) in zip(readers, questions, strict=True):
        assert reader.result() <= whole
    assert any(len(reader.result()) > 1 for reader in readers)


@contextmanager
def paused_while_writing(db, file):
    """Yields a replacement that is suspended inside its transaction, so it cannot commit first."""
    graph = db._graph  # now, as the loader may be suspended while it holds the server's lock file
    loader = subprocess.Popen(
        [COMMAND, "load", file, "--study", "s", "--replace"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    storing = "SHOW TRANSACTIONS YIELD activeLockCount AS locks WHERE locks > 500 RETURN locks"
    try:
        while loader.poll() is None:
            # It only moves between looks, so a slow look cannot let it finish.
            loader.send_signal(signal.SIGSTOP)
            with graph.transaction("READ") as tx:
                if tx.run(storing).data():
                    break
            loader.send_signal(signal.SIGCONT)
            time.sleep(0.01)
        yield loader
    finally:
        loader.send_signal(signal.SIGCONT)


@pytest.fixture
def replacement(db, tmp_path):
    db.load(table(tmp_path, *chain("P", "A", "B")), "s")
    db.simulate(tmp_path / "new", patients=700, passengers=3)
    return tmp_path / "new/alterations.tsv"


def test_ctrl_c_keeps_the_old_study(db, replacement):
    before = snapshot(db)
    with paused_while_writing(db, replacement) as loader:
        loader.send_signal(signal.SIGINT)
    message = loader.communicate()[1]
    assert loader.returncode == 130 and "Interrupted" in message and "Traceback" not in message
    assert snapshot(db) == before


def test_a_killed_loader_keeps_the_old_study(db, replacement):
    before = snapshot(db)
    with paused_while_writing(db, replacement) as loader:
        loader.kill()
    loader.communicate()
    assert loader.returncode == -signal.SIGKILL
    assert snapshot(db) == before


def test_a_restart_keeps_the_old_study(db, replacement):
    before = snapshot(db)
    with paused_while_writing(db, replacement) as loader:
        db.db.stop()
    message = loader.communicate()[1]
    assert loader.returncode == 1 and re.search("Nothing was stored|whole or absent", message), (
        message
    )
    assert snapshot(db) == before


def test_a_server_that_hangs_is_still_stopped(db, tmp_path, monkeypatch):
    db.load(table(tmp_path, *chain("P", "A", "B")), "s")
    before = snapshot(db)
    monkeypatch.setattr(local, "STOP_SECONDS", 0.5)
    psutil.Process(int(db.db.status()["pid"][0])).suspend()
    assert db.db.stop()["status"][0] == "stopped"
    assert snapshot(db) == before


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's files")
def test_a_server_that_cannot_write_keeps_the_old_study(db, replacement):
    before = snapshot(db)
    server = psutil.Process(int(db.db.status()["pid"][0]))
    usual = server.rlimit(psutil.RLIMIT_FSIZE)
    server.rlimit(psutil.RLIMIT_FSIZE, (200_000, usual[1]))  # as on a full disk, writes fail
    message = cli("load", replacement, "--study", "s", "--replace", check=False).stderr
    server.rlimit(psutil.RLIMIT_FSIZE, usual)
    cli("db", "stop")
    assert "disk" in message.splitlines()[-1] and "db stop" in message.splitlines()[-1], message
    assert snapshot(db) == before
