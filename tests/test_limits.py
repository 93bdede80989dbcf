"""Input past a limit is refused with a message, under a cap on memory and on CPU time."""

import gzip
import os
import resource
import subprocess
import sys
import tarfile

import pytest

from evotrail import InputError
from evotrail.model import limits
from evotrail.model.patterns import parse_pattern
from tests.conftest import COMMAND
from tests.helpers import table, write

MEMORY, CPU_SECONDS = 3 << 30, 60


def large_file(folder):
    with (folder / "large.tsv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    return folder / "large.tsv"


def compressed_file(folder):
    (folder / "large.tsv.gz").write_bytes(gzip.compress(b"A\tB\n" * (1 << 22)) * 2000)
    return folder / "large.tsv.gz"


def large_archive(folder):
    member = tarfile.TarInfo("study/data_mutations.txt")
    member.size = 50 << 30
    content = gzip.compress(member.tobuf()) + gzip.compress(bytes(1 << 24)) * 3201
    (folder / "study.tar.gz").write_bytes(content)
    return folder / "study.tar.gz"


def many_clones(folder):
    return table(folder, *(f"P G{n} R1:0.1 {n} TRUE {n == 0} x" for n in range(50_000)))


def many_samples(folder):
    return table(folder, f"P A {';'.join(f'R{n}:1' for n in range(5_000))} 1 TRUE TRUE x")


def deep_tree(folder):
    rows = (f"P G{n} G{n + 1}" for n in range(100_000))
    return write(folder, "trees.tsv", "patient parent child", *rows)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    "make", [large_file, compressed_file, large_archive, many_clones, many_samples, deep_tree]
)
def test_a_load_past_a_limit(make, tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    done = subprocess.run(
        [COMMAND, "load", make(tmp_path), "--study", "s", "--dry-run"],
        capture_output=True,
        text=True,
        preexec_fn=cap,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode == 1 and done.stderr.startswith("Error:"), done.stderr[-500:]
    assert "limit" in done.stderr


def test_a_pattern_past_the_limit():
    with pytest.raises(InputError, match="10 alterations at most"):
        parse_pattern(" > ".join(f"G{n}" for n in range(11)))
