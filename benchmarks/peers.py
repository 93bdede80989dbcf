"""The peers on this machine, at reduced rounds. Each label says what is multiplied out.

The R packages are found through `Rscript` on PATH. MASTRO_HOME names a checkout of MASTRO, which
runs under this Python and so needs its libraries here. Times are wall-clock; those of the R
packages leave out starting R.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import Bench, report, seconds

RESAMPLES = 100  # in one ASCETIC model
ROUNDS = 100  # of its confidence
PERMUTATIONS = 1000
BREAST_PATIENTS = 10


def run(bench: Bench) -> None:
    if not bench.data.is_dir():
        return
    for name, installed, measure in (
        ("MASTRO", bool(os.environ.get("MASTRO_HOME")), mastro),
        ("ASCETIC", has_package("ASCETIC"), ascetic),
        ("revolver", has_package("revolver"), revolver),
    ):
        if installed:
            measure(bench)
        else:
            report(f"{name}: not installed")


def mastro(bench: Bench) -> None:
    # It takes its input from beside its scripts and writes there too, so it runs in a copy.
    folder = bench.scratch / "peer-mastro"
    shutil.copytree(Path(os.environ["MASTRO_HOME"]) / "MASTRO", folder, dirs_exist_ok=True)
    shutil.copyfile(bench.data / "aml-morita-trees/mastro/trees-aml.txt", folder / "trees.txt")
    # Its steps call `python3` by name.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    words = [sys.executable, "run_MASTRO.py", "-g", "trees.txt", "-s", "2", "-p", "1"]
    elapsed = seconds(lambda: call(words, folder, PATH=path))
    # It exits with 0 even when a step fails.
    result = folder / "trees_final.txt"
    if not result.exists() or len(result.read_text().splitlines()) < 2:
        raise RuntimeError("MASTRO found no trajectories: check that it runs under this Python")
    label = "MASTRO aml-morita-trees: mine and test once"
    row(f"{label}, measured", elapsed)
    row(f"{label}, ×{PERMUTATIONS:,} permutations", elapsed * PERMUTATIONS)


def ascetic(bench: Bench) -> None:
    # A round sees 80% of the patients, so it is timed apart from the model. Scaling the resamples
    # also scales the one network search that follows them, which overstates by a few percent.
    for study, resamples, rounds in (
        ("benchmark-single-biopsy", 20, 1),
        ("ascetic-tracerx", 100, 2),
    ):
        folder = (bench.data / study).resolve()
        model, confidence = script(bench, "ascetic", folder, resamples, rounds)
        scale, repeats = RESAMPLES / resamples, ROUNDS / rounds
        label = f"ASCETIC {study}: model and {rounds} of {ROUNDS} rounds at {resamples} resamples"
        row(f"{label}, measured", model + confidence)
        factors = f"rounds ×{repeats:g}" + (f", resamples ×{scale:g}" if scale > 1 else "")
        row(f"{label}, {factors}", (model + confidence * repeats) * scale)


def revolver(bench: Bench) -> None:
    # Nothing is multiplied out: patients differ widely in cost, and the distance is quadratic.
    table = (bench.data / "breast-yates/alterations.tsv").resolve()
    patients, trees, fit = script(bench, "revolver", table, BREAST_PATIENTS)
    label = f"revolver breast-yates, {patients:.0f} patients only"
    row(f"{label}: reading and trees, measured", trees)
    row(f"{label}: one fit and groups, measured", fit)


def row(label: str, elapsed: float) -> None:
    report(label, None, None, None, elapsed)


def has_package(name: str) -> bool:
    if not shutil.which("Rscript"):
        return False
    check = f"quit(status = !requireNamespace('{name}', quietly = TRUE))"
    return not subprocess.run(["Rscript", "-e", check], capture_output=True, check=False).returncode


def script(bench: Bench, peer: str, *arguments: object) -> list[float]:
    """The numbers on the last line that the peer's script prints."""
    source = Path(__file__).resolve().with_name(f"peers_{peer}.R")
    output = call(["Rscript", str(source), *map(str, arguments)], bench.scratch)
    return [float(word) for word in output.splitlines()[-1].split()]


def call(words: list[str], folder: Path, **variables: str) -> str:
    done = subprocess.run(
        words, cwd=folder, env=os.environ | variables, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout
