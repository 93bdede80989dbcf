"""Kills the loader or Neo4j at random moments, and races loads against drops.

python -m validation.crashes
"""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import evotrail
from evotrail import Connection
from validation.common import throwaway_graph

COMMAND = Path(sys.executable).with_name("evotrail")


def census(db: Connection) -> frozenset[tuple[str, int]]:
    counts = db.query(
        """MATCH (n:!EvotrailGraph) UNWIND labels(n) AS what RETURN what, count(*) AS n
           UNION MATCH ()-[e]->() RETURN type(e) AS what, count(*) AS n"""
    )
    return frozenset(map(tuple, counts.values))


def _versions(db: Connection, folder: Path, patients: int) -> list[Path]:
    for seed in (1, 2):
        db.simulate(folder / str(seed), patients=patients, seed=seed, truth_seed=0, passengers=3)
    return [folder / str(seed) / "alterations.tsv" for seed in (1, 2)]


def kill_server(db: Connection) -> None:
    """Returns once it has ended, as a signal takes a moment to land."""
    pid = int(db.db.status()["pid"][0])
    psutil.Process(pid).kill()
    while db.db.status()["pid"][0] == pid:
        time.sleep(0.01)


def kills(
    db: Connection, folder: Path, victims: list[str], seed: int = 0, patients: int = 600
) -> Counter[str]:
    """Kills `loader` or `server` during a replacement, and counts what the next command finds."""
    rng = random.Random(seed)
    files = _versions(db, folder, patients)
    environment = os.environ | {"EVOTRAIL_HOME": str(Path(db.db.status()["folder"][0]).parent)}
    whole = []
    for file in files:
        start = time.monotonic()
        subprocess.run(
            [COMMAND, "load", file, "--study", "s", "--replace"],
            env=environment,
            capture_output=True,
            check=True,
        )
        duration = time.monotonic() - start
        whole.append(census(db))

    outcomes: Counter[str] = Counter()
    while outcomes.total() < len(victims):
        victim = victims[outcomes.total()]
        old = whole.index(census(db))
        words = [COMMAND, "load", files[1 - old], "--study", "s", "--replace"]
        loader = subprocess.Popen(
            words, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        time.sleep(rng.uniform(0.3, 1) * duration)
        if loader.poll() is not None:  # too late to be a trial
            loader.communicate()
            duration *= 0.8
            continue
        if victim == "loader":
            loader.kill()
        else:
            kill_server(db)
        traceback = "Traceback" in loader.communicate()[1]
        found = census(db)
        if traceback or found not in whole:
            return outcomes + Counter(["broken"])
        outcomes["old" if found == whole[old] else "new"] += 1
    return outcomes


def races(db: Connection, folder: Path, count: int) -> Counter[str]:
    """One study is dropped while another, with the same alterations and orders, is loaded."""
    files = _versions(db, folder, 10)
    home = Path(db.db.status()["folder"][0]).parent
    db.load(files[0], "s0")
    alone = [census(db)]
    db.drop(study="s0")
    db.load(files[1], "s1")
    alone.append(census(db))
    outcomes: Counter[str] = Counter()
    with ThreadPoolExecutor() as pool, evotrail.connect(home=home) as other:
        for race in range(count):
            coming = race % 2
            loading = pool.submit(other.load, files[coming], f"s{coming}")
            time.sleep(race % 10 * 0.005)
            db.drop(study=f"s{1 - coming}")
            loading.result()
            outcomes["whole" if census(db) == alone[coming] else "broken"] += 1
    return outcomes


def main() -> None:
    with throwaway_graph() as db, TemporaryDirectory() as folder:
        for victim in ("loader", "server"):
            print(
                f"20 kills of the {victim}:", dict(kills(db, Path(folder, victim), [victim] * 20))
            )
        db.drop(study="s")
        print("100 races:", dict(races(db, Path(folder), 100)))


if __name__ == "__main__":
    main()
