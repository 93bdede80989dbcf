"""Prints a Markdown table of timings."""

import argparse
import logging
import os
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import evotrail
from benchmarks.harness import COLUMNS, Bench, report

GROUPS = ["revolver", "loading", "ascetic", "evidence", "orders", "timing", "pan_cancer"]
GROUPS += ["large", "peers", "scale"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", default=GROUPS, help=f"of {', '.join(GROUPS)}")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="real cohorts")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--sizes", type=int, nargs="+", default=[3_500, 35_000], help="for scale")
    options = parser.parse_args()
    logging.getLogger("evotrail").setLevel(logging.ERROR)

    with TemporaryDirectory() as scratch:
        os.environ.pop("NEO4J_URI", None)
        os.environ["EVOTRAIL_HOME"] = scratch
        with evotrail.connect() as db:
            bench = Bench(db, Path(scratch), options.data, options.repeats, options.sizes)
            report(*COLUMNS)
            report(*["---"] * len(COLUMNS))
            try:
                for group in options.groups:
                    bench.clear()
                    import_module(f"benchmarks.{group}").run(bench)
            finally:
                db.db.stop()


main()
