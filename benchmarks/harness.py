"""Times one job through the command line and the Python API, on a throwaway server."""

import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

import psutil

from evotrail import Connection

COMMAND = str(Path(sys.executable).with_name("evotrail"))
COLUMNS = ("job", "command (s)", "API (s)", "target (s)", "peer (s)", "Python (MB)", "Neo4j (MB)")


@dataclass
class Bench:
    db: Connection
    scratch: Path
    data: Path  # the real cohorts; their jobs are left out where it is absent
    repeats: int
    sizes: list[int]

    def job(
        self,
        label: str,
        method: str,
        *arguments: Any,
        target: float | None = None,
        peer: float | None = None,
        reset: Callable[[], object] = lambda: None,
        repeats: int | None = None,
        **options: Any,
    ) -> float:
        """Prints the medians. `reset` runs after each call but the last."""
        words = self.words(method, *arguments, **options)
        by_api, by_command = [], []
        for repeat in range(repeats or self.repeats):
            if repeat:
                reset()
            by_api.append(seconds(lambda: attrgetter(method)(self.db)(*arguments, **options)))
            reset()
            by_command.append(self.command(words))
        times, python, neo4j = zip(*by_command, strict=True)
        middle = statistics.median(times)
        report(label, middle, statistics.median(by_api), target, peer, max(python), max(neo4j))
        return middle

    def words(self, method: str, *arguments: Any, **options: Any) -> list[str]:
        words = [COMMAND, *method.split("."), *map(str, arguments)]
        for name, value in options.items():
            flag = "--cancer-type" if name == "cancer_types" else f"--{name.replace('_', '-')}"
            for item in value if isinstance(value, list) else [value]:
                words += [flag] if item is True else [flag, str(item)]
        return words

    def command(self, words: list[str]) -> tuple[float, int, int]:
        """Seconds, and the peak resident megabytes of Python (with its workers) and of Neo4j."""
        server = psutil.Process(int(self.db.db.start()["pid"][0]))
        peaks = [0, 0]
        finished = threading.Event()

        def watch(process: psutil.Process) -> None:
            while not finished.wait(0.05):
                try:
                    family = [process, *process.children(recursive=True)]
                    peaks[0] = max(peaks[0], sum(member.memory_info().rss for member in family))
                    peaks[1] = max(peaks[1], server.memory_info().rss)
                except psutil.Error:
                    continue

        start = time.perf_counter()
        process = psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        threading.Thread(target=watch, args=[process]).start()
        messages = process.communicate()[1]
        elapsed = time.perf_counter() - start
        finished.set()
        if process.returncode:
            raise RuntimeError(messages)
        return elapsed, peaks[0] >> 20, peaks[1] >> 20

    def cohort(self, seed: int, patients: int) -> Path:
        """Simulated studies share one truth."""
        design = {"truth_seed": 0, "drivers": 40, "subtypes": 4, "same_clone": 0.2, "off_tree": 0.1}
        folder = self.scratch / f"{patients}-{seed}"
        if not folder.exists():
            self.db.simulate(folder, patients=patients, seed=seed, **design)
        return folder / "alterations.tsv"

    def clear(self) -> None:
        for run in self.db.runs()["run"]:
            self.db.drop(run=run)
        for study in self.db.studies()["study"]:
            self.db.drop(study=study)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(*cells: object) -> None:
    def text(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:.3g}" if cell < 1000 else f"{cell:,.0f}"
        return f"{cell:,}" if isinstance(cell, int) else str(cell or "")

    padded = [*cells, *[None] * (len(COLUMNS) - len(cells))]
    print("| " + " | ".join(map(text, padded)) + " |", flush=True)
